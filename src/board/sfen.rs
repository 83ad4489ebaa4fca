//! SFEN, the one-line notation of a position.

use std::fmt;
use std::str::FromStr;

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
        let sfen = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
        sfen.parse().expect("the start position is valid")
    }
}

/// Reads SFEN. The move number may be left out.
impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Self, SfenError> {
        let mut fields = text.split_whitespace();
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
            setup.move_number =
                number.parse().map_err(|_| SfenError::MoveNumber(excerpt(number)))?;
        }
        match fields.next() {
            Some(extra) => Err(SfenError::TrailingText(excerpt(extra))),
            None => Self::try_from(&setup).map_err(SfenError::Impossible),
        }
    }
}

fn read_piece(letter: char, promoted: bool) -> Option<Piece> {
    let kind = PieceKind::from_letter(letter.to_ascii_uppercase())?;
    let color = if letter.is_ascii_uppercase() { Color::Black } else { Color::White };
    Some(Piece::new(color, if promoted { kind.promoted()? } else { kind }))
}

fn read_board(text: &str, setup: &mut Setup) -> Result<(), SfenError> {
    let ranks = text.split('/').count();
    if ranks != 9 {
        return Err(SfenError::RankCount(ranks));
    }
    for (rank, row) in (1..).zip(text.split('/')) {
        let mut files = (1..=9).rev();
        let (mut squares, mut symbols) = (0, row.chars());
        while let Some(symbol) = symbols.next() {
            if let Some(gap @ 1..) = symbol.to_digit(10) {
                files.nth(gap as usize - 1);
                squares += gap as usize;
                continue;
            }
            let promoted = symbol == '+';
            let letter = if promoted { symbols.next() } else { Some(symbol) };
            let piece =
                letter.and_then(|letter| read_piece(letter, promoted)).ok_or_else(|| {
                    let text = promoted.then_some('+').into_iter().chain(letter).collect();
                    SfenError::UnknownPiece { rank, text }
                })?;
            if let Some(square) = files.next().and_then(|file| Square::new(file, rank)) {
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

/// Writes SFEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in 1..=9 {
            let mut gap = 0;
            for square in (1..=9).rev().filter_map(|file| Square::new(file, rank)) {
                let content = self.piece_on(square);
                gap += u8::from(content.is_none());
                if gap > 0 && (content.is_some() || square.file() == 1) {
                    write!(f, "{}", std::mem::take(&mut gap))?;
                }
                if let Some(piece) = content {
                    write!(f, "{piece}")?;
                }
            }
            f.write_str(if rank < 9 { "/" } else { " " })?;
        }
        f.write_str(if self.turn() == Color::Black { "b " } else { "w " })?;
        if Color::ALL.into_iter().all(|color| self.hand(color).is_empty()) {
            f.write_str("-")?;
        }
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                match self.hand(color).count(kind) {
                    0 => {}
                    1 => write!(f, "{}", Piece::new(color, kind))?,
                    count => write!(f, "{count}{}", Piece::new(color, kind))?,
                }
            }
        }
        write!(f, " {}", self.move_number())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
