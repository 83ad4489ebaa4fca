//! A position in 256 bits: the turn, the kings' squares, then Huffman codes for the board, the hands,
//! and the pieces that a handicap leaves in the box. YaneuraOu and Apery differ only in the codes.

use crate::board::PieceKind::{self, *};
use crate::board::{Color, Piece, Position, Setup, SetupError, Square};

/// Why packed bytes are not what they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnpackError {
    /// The codes are not those of one set of pieces.
    #[error("its bits are not a position")]
    Bits,
    /// The position breaks a rule.
    #[error(transparent)]
    Impossible(#[from] SetupError),
    /// A PackedSfenValue has this for its game's result.
    #[error("its result is {0}, not -1, 0 or 1")]
    GameResult(i8),
    /// An HCPE has this for its game's winner.
    #[error("its result is {0}, not 0, 1 or 2")]
    Winner(u8),
}

const POSITION_BITS: usize = 256;
/// The turn and the two kings.
const HEAD_BITS: usize = 15;
const KINGLESS_SQUARES: usize = Square::COUNT - 2;
/// The order of the pieces off the board, and of the codes that make a [`Huffman`].
const KINDS: [PieceKind; 7] = [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook];
/// The place of a piece off the board is its owner's index, or this.
const BOX: usize = 2;

/// Its first bit is the lowest.
#[derive(Clone, Copy)]
struct Code {
    bits: u8,
    length: u8,
}

impl Code {
    /// `pattern` has the bits in the order of the stream, with `c` for the colour and `p` for promotion.
    const fn new(pattern: &str, color: usize, is_promoted: bool) -> Self {
        let (pattern, mut bits, mut at) = (pattern.as_bytes(), 0, 0);
        while at < pattern.len() {
            bits |= match pattern[at] {
                b'c' => color as u8,
                b'p' => is_promoted as u8,
                digit => digit - b'0',
            } << at;
            at += 1;
        }
        Self { bits, length: at as u8 }
    }

    /// Makes each byte that starts with this code stand for `meaning`.
    const fn enter<T: Copy>(self, table: &mut [(Option<T>, u8); 256], meaning: T) {
        let mut byte = self.bits as usize;
        while byte < table.len() {
            table[byte] = (Some(meaning), self.length);
            byte += 1 << self.length;
        }
    }
}

/// One program's codes, as tables for both directions.
pub struct Huffman {
    on_board: [Code; Piece::SLOTS],
    off_board: [[Code; 3]; KINDS.len()],
    /// What the next eight bits start with, and its length.
    next_on_board: [(Option<Piece>, u8); 256],
    next_off_board: [(Option<(PieceKind, u8)>, u8); 256],
}

impl Huffman {
    /// Each kind has a pattern on the board, in a hand, and in the box. An empty square is 0.
    pub const fn new(patterns: [[&str; 3]; KINDS.len()]) -> Self {
        let blank = Code { bits: 0, length: 0 };
        let mut tables = Self {
            on_board: [blank; _],
            off_board: [[blank; _]; _],
            next_on_board: [(None, 0); _],
            next_off_board: [(None, 0); _],
        };
        let mut step = 0;
        while step < 2 * KINDS.len() {
            let (index, color) = (step / 2, step % 2);
            let (kind, [on_board, in_hand, in_box]) = (KINDS[index], patterns[index]);
            tables.add_on_board(on_board, color, kind);
            if let Some(promoted) = kind.promoted() {
                tables.add_on_board(on_board, color, promoted);
            }
            tables.add_off_board(Code::new(in_hand, color, false), index, color);
            tables.add_off_board(Code::new(in_box, color, false), index, BOX);
            step += 1;
        }
        tables
    }

    const fn add_on_board(&mut self, pattern: &str, color: usize, kind: PieceKind) {
        let code = Code::new(pattern, color, kind.is_promoted());
        let piece = Piece::new(Color::ALL[color], kind);
        self.on_board[piece.index()] = code;
        code.enter(&mut self.next_on_board, piece);
    }

    const fn add_off_board(&mut self, code: Code, index: usize, place: usize) {
        self.off_board[index][place] = code;
        code.enter(&mut self.next_off_board, (KINDS[index], place as u8));
    }

    /// `None` if a king is missing: its square would take a 257th bit.
    pub fn pack(&self, position: &Position) -> Option<[u8; 32]> {
        let [black, white] = [position.king(Color::Black)?, position.king(Color::White)?];
        let head = position.turn().index() | black.index() << 1 | white.index() << 8;
        let mut words = [head as u64, 0, 0, 0, 0];
        let mut write = |at: usize, Code { bits, .. }| {
            let (word, wide) = (at / 64 % 4, u128::from(bits) << (at % 64));
            words[word] |= wide as u64;
            words[word + 1] |= (wide >> 64) as u64;
        };
        // Each square takes one bit, and what its content needs beyond that. A king takes none.
        let (mut offset, mut placed) = (HEAD_BITS, [0; 8]);
        for (square, piece) in position.pieces() {
            let code = self.on_board[piece.index()];
            write(offset + square.index(), code);
            offset = offset + usize::from(code.length) - 1;
            placed[piece.index() % 8] += 1;
        }
        let mut at = offset + Square::COUNT;
        let held = |color: usize, kind| position.hand(Color::ALL[color]).count(kind);
        for place in 0..=BOX {
            for (kind, codes) in KINDS.into_iter().zip(&self.off_board) {
                let count = match place {
                    BOX => {
                        kind.count_in_set() - placed[kind.index()] - held(0, kind) - held(1, kind)
                    }
                    color => held(color, kind),
                };
                for _ in 0..count {
                    write(at, codes[place]);
                    at += usize::from(codes[place].length);
                }
            }
        }
        words.map(u64::to_le_bytes).as_flattened().first_chunk().copied()
    }

    /// The bits do not hold the `move_number`.
    pub fn unpack(&self, bytes: &[u8; 32], move_number: u16) -> Result<Position, UnpackError> {
        let mut setup = Setup::new(Color::ALL[usize::from(bytes[0] & 1)]);
        setup.move_number = move_number.into();
        self.read_pieces(bytes, &mut setup).ok_or(UnpackError::Bits)?;
        Ok(Position::try_from(&setup)?)
    }

    fn read_pieces(&self, bytes: &[u8; 32], setup: &mut Setup) -> Option<()> {
        let mut padded = [0; 40];
        padded[..32].copy_from_slice(bytes);
        // At least 57 bits, with zeros past the end.
        let peek =
            |at: usize| Some(u64::from_le_bytes(*padded.get(at / 8..)?.first_chunk()?) >> (at % 8));
        let head = peek(0)? as usize;
        let kings = [head >> 1 & 127, head >> 8 & 127];
        for (color, king) in Color::ALL.into_iter().zip(kings) {
            if setup.place(Square::at(king)?, Some(Piece::new(color, King))).is_some() {
                return None;
            }
        }
        let (first_king, second_king) = (kings[0].min(kings[1]), kings[0].max(kings[1]));
        let (mut at, mut passed, mut met) = (HEAD_BITS, 0, [0_u8; 8]);
        loop {
            let bits = peek(at)?;
            // No more than leaves a whole code in `bits`.
            let empty = (bits | 1 << 48).trailing_zeros() as usize;
            if passed + empty >= KINGLESS_SQUARES {
                at += KINGLESS_SQUARES - passed;
                break;
            }
            let (piece, length) = self.next_on_board[usize::from((bits >> empty) as u8)];
            (at, passed) = (at + empty + usize::from(length), passed + empty);
            if let Some(piece) = piece {
                let index = passed + usize::from(passed >= first_king);
                setup.place(Square::at(index + usize::from(index >= second_king))?, Some(piece));
                met[piece.index() % 8] += 1;
                passed += 1;
            }
        }
        while at < POSITION_BITS {
            let (next, length) = self.next_off_board[usize::from(peek(at)? as u8)];
            let (kind, place) = next?;
            if let Some(&color) = Color::ALL.get(usize::from(place)) {
                setup.hold(color, kind, 1);
            }
            met[kind.index() % 8] += 1;
            at += usize::from(length);
        }
        KINDS.into_iter().all(|kind| met[kind.index()] == kind.count_in_set()).then_some(())
    }
}
