//! YaneuraOu's binary forms of a position (PackedSfen) and a move (Move16), which its training data
//! and its `.ybb` books share.

use crate::board::PieceKind::{self, *};
use crate::board::{Color, Move, Origin, Piece, Position, Setup, SetupError, Square};

/// A position in 256 bits: the turn, the kings' squares, then Huffman codes for the board, the
/// hands, and the pieces that a handicap leaves in the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackedSfen(pub [u8; 32]);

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
}

const POSITION_BITS: usize = 256;
/// The code of each kind off the board, and its length. On the board a 1 comes first.
const CODES: [(PieceKind, u32, usize); 7] = [
    (Pawn, 0, 1),
    (Lance, 1, 3),
    (Knight, 5, 3),
    (Silver, 3, 3),
    (Gold, 7, 4),
    (Bishop, 15, 5),
    (Rook, 31, 5),
];
/// The kinds that can be dropped, as Move16 and Apery number them.
pub const DROPPED: [PieceKind; 7] = [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold];
const DROP: u16 = 1 << 14;
const PROMOTES: u16 = 1 << 15;

/// A stream of bits, the lowest of each byte first.
struct Bits {
    bytes: [u8; 32],
    next: usize,
}

impl Bits {
    fn write(&mut self, value: u32, count: usize) {
        for bit in 0..count {
            self.bytes[self.next / 8] |= ((value >> bit & 1) as u8) << (self.next % 8);
            self.next += 1;
        }
    }

    fn read(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, bit| {
            let byte = *self.bytes.get(self.next / 8)?;
            self.next += 1;
            Some(value | u32::from(byte >> ((self.next - 1) % 8) & 1) << bit)
        })
    }

    fn write_piece(&mut self, piece: Piece) {
        let kind = piece.kind();
        for (_, code, length) in CODES.into_iter().filter(|code| code.0 == kind.unpromoted()) {
            self.write(code, length);
        }
        self.write(kind.is_promoted().into(), usize::from(kind != Gold));
        self.write(piece.color() as u32, 1);
    }

    fn read_piece(&mut self) -> Option<Piece> {
        let (mut value, mut length) = (0, 0);
        let kind = loop {
            value |= self.read(1)? << length;
            length += 1;
            if let Some(code) = CODES.iter().find(|code| (code.1, code.2) == (value, length)) {
                break code.0;
            }
        };
        let kind = if kind != Gold && self.read(1)? == 1 { kind.promoted()? } else { kind };
        Some(Piece::new(Color::ALL[self.read(1)? as usize], kind))
    }
}

/// A piece that a handicap leaves in the box is coded as what no hand can hold: Black's promoted
/// piece, or for a gold White's promoted silver.
fn in_box(kind: PieceKind) -> Piece {
    let gold = Piece::new(Color::White, PromotedSilver);
    kind.promoted().map_or(gold, |promoted| Piece::new(Color::Black, promoted))
}

/// The pieces of the set that have not been met yet, by kind.
fn whole_set() -> [u8; PieceKind::SLOTS] {
    let mut set = [0; _];
    DROPPED.into_iter().for_each(|kind| set[kind.index()] = kind.count_in_set());
    set
}

impl PackedSfen {
    /// `None` if a king is missing: its square would take a 257th bit.
    pub fn pack(position: &Position) -> Option<Self> {
        let (mut bits, mut left) = (Bits { bytes: [0; _], next: 0 }, whole_set());
        bits.write(position.turn() as u32, 1);
        for color in Color::ALL {
            bits.write(position.king(color)?.index() as u32, 7);
        }
        for content in Square::all().map(|square| position.piece_on(square)) {
            match content {
                Some(piece) if piece.kind() == King => {}
                Some(piece) => {
                    bits.write(1, 1);
                    bits.write_piece(piece);
                    left[piece.kind().unpromoted().index()] -= 1;
                }
                None => bits.write(0, 1),
            }
        }
        for color in Color::ALL {
            for (kind, ..) in CODES {
                let held = position.hand(color).count(kind);
                (0..held).for_each(|_| bits.write_piece(Piece::new(color, kind)));
                left[kind.index()] -= held;
            }
        }
        for (kind, ..) in CODES {
            (0..left[kind.index()]).for_each(|_| bits.write_piece(in_box(kind)));
        }
        Some(Self(bits.bytes))
    }

    /// The position. The bits do not hold its `move_number`.
    pub fn unpack(self, move_number: u16) -> Result<Position, UnpackError> {
        let mut setup = unpack_setup(Bits { bytes: self.0, next: 0 }).ok_or(UnpackError::Bits)?;
        setup.move_number = move_number.into();
        Ok(Position::try_from(&setup)?)
    }
}

fn unpack_setup(mut bits: Bits) -> Option<Setup> {
    let (mut setup, mut left) = (Setup::new(Color::ALL[bits.read(1)? as usize]), whole_set());
    let mut count = |kind: PieceKind| {
        let left = &mut left[kind.unpromoted().index()];
        left.checked_sub(1).map(|fewer| *left = fewer)
    };
    let mut kings = [None; 2];
    for color in Color::ALL {
        let square = Square::all().nth(bits.read(7)? as usize)?;
        kings[color.index()] = Some(square);
        setup.place(square, Some(Piece::new(color, King)));
    }
    for square in Square::all().filter(|&square| !kings.contains(&Some(square))) {
        if bits.read(1)? == 1 {
            let piece = bits.read_piece()?;
            count(piece.kind())?;
            setup.place(square, Some(piece));
        }
    }
    while bits.next < POSITION_BITS {
        let piece = bits.read_piece()?;
        if piece.kind().is_promoted() {
            count(DROPPED.into_iter().find(|&kind| in_box(kind) == piece)?)?;
        } else {
            count(piece.kind())?;
            setup.hold(piece.color(), piece.kind(), 1);
        }
    }
    Some(setup)
}

/// `mv` as YaneuraOu's Move16: the destination in bits 0 to 6, then the origin or the dropped
/// piece, bit 14 for a drop and bit 15 for a promotion.
pub fn pack_move(mv: Move) -> u16 {
    let origin = match mv.origin() {
        Origin::Board(from) => {
            ((from.index() as u16) << 7) | (PROMOTES * u16::from(mv.is_promotion()))
        }
        Origin::Hand(kind) => (kind as u16) << 7 | DROP,
    };
    origin | mv.to().index() as u16
}

/// The move of a Move16, or `None` for the codes that stand for no move, resignation and the like.
pub fn unpack_move(bits: u16) -> Option<Move> {
    let (origin, to) = (usize::from(bits >> 7 & 127), Square::all().nth(usize::from(bits & 127))?);
    if bits & DROP != 0 {
        return Move::drop(*DROPPED.get(origin.checked_sub(1)?)?, to);
    }
    let from = Square::all().nth(origin).filter(|&from| from != to)?;
    Some(Move::new(from, to, bits & PROMOTES != 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;

    #[test]
    fn random_games_from_every_start_survive_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        for start in Handicap::ALL.iter().map(|one| one.position()).chain([Position::start()]) {
            let mut position = start;
            for number in 1..150 {
                let Some(mv) = random.choice(position.legal_moves().to_vec()) else { break };
                let read = PackedSfen::pack(&position).unwrap().unpack(number).unwrap();
                assert_eq!(read.to_string(), position.to_string());
                assert_eq!(unpack_move(pack_move(mv)), Some(mv));
                position = position.after(mv);
            }
        }
    }

    #[test]
    fn the_piece_box_comes_last_and_a_king_cannot_be_in_it() {
        // A rook in the box is 0111111, and a bishop 0101111, read from the highest bit.
        let [.., before, last] = PackedSfen::pack(&Handicap::TwoPieces.position()).unwrap().0;
        assert_eq!(u16::from_le_bytes([before, last]) >> 2, 0b011_1111 << 7 | 0b010_1111);
        assert_eq!(PackedSfen::pack(&"4k4/9/4P4/9/9/9/9/9/9 b G 1".parse().unwrap()), None);
    }
}
