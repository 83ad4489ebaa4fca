//! SFEN, the one-line notation of a position.

use std::fmt;
use std::str::FromStr;

use once_cell::sync::Lazy;

use super::{Color, Piece, PieceKind, Position, Setup, SetupError, Square, excerpt};

/// Why text is not the SFEN of a playable position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum SfenError {
    #[error("the SFEN ends before its {0}")]
    MissingField(&'static str),
    #[error("the SFEN is followed by {0:?}")]
    TrailingText(String),
    #[error("the SFEN's board has {0} ranks, not 9")]
    RankCount(usize),
    #[error("rank {rank} of the SFEN has {squares} squares, not 9")]
    RankLength { rank: u8, squares: usize },
    #[error("rank {rank} of the SFEN has {text:?}, which is not a piece")]
    UnknownPiece { rank: u8, text: String },
    #[error("the SFEN's side to move is {0:?}, not b or w")]
    Turn(String),
    #[error("the SFEN's hands are {0:?}, not - or pieces with counts, as in R2Pb")]
    Hands(String),
    #[error("the SFEN's move number is {0:?}, not a whole number up to a billion")]
    MoveNumber(String),
    #[error("the position is impossible: {0}")]
    Impossible(SetupError),
}

impl Position {
    /// The start of an even game.
    pub fn start() -> Self {
        const SFEN: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
        static START: Lazy<Position> =
            Lazy::new(|| SFEN.parse().expect("the start position is valid"));
        *START
    }
}

/// Reads SFEN. The move number may be left out.
impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Self, SfenError> {
        // Almost all text is ASCII, which splits several times as fast.
        if text.is_ascii() {
            read(text.split_ascii_whitespace())
        } else {
            read(text.split_whitespace())
        }
    }
}

fn read<'a>(mut fields: impl Iterator<Item = &'a str>) -> Result<Position, SfenError> {
    let mut next = |name| fields.next().ok_or(SfenError::MissingField(name));
    let mut setup = Setup::new(Color::Black);
    read_board(next("board")?, &mut setup)?;
    setup.turn = match next("side to move")? {
        "b" => Color::Black,
        "w" => Color::White,
        other => return Err(SfenError::Turn(excerpt(other))),
    };
    let hands = next("hands")?;
    read_hands(hands, &mut setup).ok_or_else(|| SfenError::Hands(excerpt(hands)))?;
    if let Some(number) = fields.next() {
        setup.move_number = number.parse().map_err(|_| SfenError::MoveNumber(excerpt(number)))?;
    }
    match fields.next() {
        Some(extra) => Err(SfenError::TrailingText(excerpt(extra))),
        None => Position::try_from(&setup).map_err(SfenError::Impossible),
    }
}

#[inline(always)]
fn read_piece(letter: char, promoted: bool) -> Option<Piece> {
    let kind = PieceKind::from_letter(letter.to_ascii_uppercase())?;
    let color = if letter.is_ascii_uppercase() { Color::Black } else { Color::White };
    Some(Piece::new(color, if promoted { kind.promoted()? } else { kind }))
}

fn read_board(text: &str, setup: &mut Setup) -> Result<(), SfenError> {
    let ranks = 1 + text.bytes().filter(|&byte| byte == b'/').count();
    if ranks != 9 {
        return Err(SfenError::RankCount(ranks));
    }
    let mut symbols = text.chars();
    for rank in 1..=9 {
        let mut squares = 0_usize;
        while let Some(symbol) = symbols.next().filter(|&symbol| symbol != '/') {
            if let Some(gap @ 1..) = symbol.to_digit(10) {
                squares += gap as usize;
                continue;
            }
            let promoted = symbol == '+';
            let letter = if promoted { symbols.next() } else { Some(symbol) };
            let piece =
                letter.and_then(|letter| read_piece(letter, promoted)).ok_or_else(|| {
                    let letter = letter.filter(|&letter| letter != '/');
                    let text = promoted.then_some('+').into_iter().chain(letter).collect();
                    SfenError::UnknownPiece { rank, text }
                })?;
            if let Some(square) = Square::new(9_usize.saturating_sub(squares) as u8, rank) {
                setup.place(square, Some(piece));
            }
            squares += 1;
        }
        if squares != 9 {
            return Err(SfenError::RankLength { rank, squares });
        }
    }
    Ok(())
}

fn read_hands(text: &str, setup: &mut Setup) -> Option<()> {
    if text == "-" {
        return Some(());
    }
    for entry in text.split_inclusive(|symbol: char| !symbol.is_ascii_digit()) {
        let (at, letter) = entry.char_indices().next_back()?;
        let piece = read_piece(letter, false)?;
        let count =
            if at == 0 { 1 } else { entry[..at].parse().ok().filter(|&count| count > 0)? };
        setup.hold(piece.color(), piece.kind(), count);
    }
    Some(())
}

/// The text of what a square holds, and its length.
static CONTENTS: [([u8; 2], u8); Piece::SLOTS] = table!(([0; 2], 0); Piece::SLOTS, |slot| match Piece::in_slot(slot) {
    Some(piece) if piece.kind().is_promoted() => ([b'+', piece.letter() as u8], 2),
    Some(piece) => ([piece.letter() as u8, 0], 1),
    None => ([0; 2], 0),
});

/// An SFEN, off the heap. The longest has under 180 bytes.
pub(crate) struct Sfen {
    bytes: [u8; 256],
    length: u8,
}

impl Sfen {
    /// Keeps `byte` only if it is `wanted`. There is no branch, as nothing predicts where pieces stand.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, byte: u8) {
        self.bytes[usize::from(self.length)] = byte;
        self.length += u8::from(wanted);
    }

    #[inline(always)]
    fn push(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push_if(true, byte));
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).expect("SFEN is ASCII")
    }
}

impl Position {
    pub(crate) fn sfen(&self) -> Sfen {
        let mut sfen = Sfen { bytes: [0; _], length: 0 };
        for rank in 0..9 {
            let mut gap = 0;
            for file in (0..9).rev() {
                let ([first, second], length) =
                    CONTENTS[Piece::slot(self.board()[9 * file + rank])];
                sfen.push_if((length > 0) & (gap > 0), b'0' + gap);
                sfen.push_if(length > 0, first);
                sfen.push_if(length > 1, second);
                gap = (gap + 1) * u8::from(length == 0);
            }
            sfen.push_if(gap > 0, b'0' + gap);
            sfen.push(if rank < 8 { b"/" } else { b" " });
        }
        sfen.push(if self.turn() == Color::Black { b"b " } else { b"w " });
        sfen.push_if(Color::ALL.into_iter().all(|color| self.hand(color).is_empty()), b'-');
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                let count = self.hand(color).count(kind);
                sfen.push_if(count >= 10, b'1');
                sfen.push_if(count > 1, b'0' + count % 10);
                sfen.push_if(count > 0, Piece::new(color, kind).letter() as u8);
            }
        }
        sfen.push(b" ");
        let number = self.move_number();
        for place in (0..=number.checked_ilog10().unwrap_or(0)).rev() {
            sfen.push(&[b'0' + (number / 10_u32.pow(place) % 10) as u8]);
        }
        sfen
    }
}

/// Writes SFEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sfen().as_str())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
