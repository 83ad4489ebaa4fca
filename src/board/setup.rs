//! Arranging pieces freely, and checking that the result is a position.

use super::{Color, Hand, Piece, PieceKind, Position, Square};

/// The highest move number that a position may start from.
pub(super) const MAX_MOVE_NUMBER: u32 = 1_000_000_000;

/// An arrangement of pieces that may be impossible. [`Position::try_from`] checks it.
///
/// ```
/// use hisshi::board::{Color, Piece, PieceKind, Position, Setup};
///
/// let mut setup = Setup::new(Color::Black);
/// setup.place("5a".parse()?, Some(Piece::new(Color::White, PieceKind::King)));
/// setup.hold(Color::Black, PieceKind::Gold, 2);
/// assert_eq!(Position::try_from(&setup)?.to_string(), "4k4/9/9/9/9/9/9/9/9 b 2G 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    board: [Option<Piece>; Square::COUNT],
    held: [[u32; PieceKind::SLOTS]; 2],
    /// The side to move.
    pub turn: Color,
    /// The number of the next move.
    pub move_number: u32,
}

/// Why a setup is not a playable position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum SetupError {
    #[error("{0} has two kings")]
    TwoKings(Color),
    #[error("there are {count} {kind}s, promoted ones included, and a set has {}", .kind.count_in_set())]
    TooMany { kind: PieceKind, count: u32 },
    #[error("a {0} cannot be held in hand")]
    CannotBeHeld(PieceKind),
    #[error("{color} has two pawns on file {file}")]
    TwoPawns { color: Color, file: u8 },
    #[error("the {kind} on {square} could never move")]
    DeadPiece { kind: PieceKind, square: Square },
    #[error("{0} is in check but is not the side to move")]
    WaitingSideInCheck(Color),
    #[error("the move number is past the limit of {MAX_MOVE_NUMBER}")]
    MoveNumberTooLarge,
}

impl Setup {
    /// An empty board and empty hands, at move 1.
    pub fn new(turn: Color) -> Self {
        Self {
            board: [None; Square::COUNT],
            held: [[0; PieceKind::SLOTS]; 2],
            turn,
            move_number: 1,
        }
    }

    /// Puts a piece on `square`, or empties it, and returns what was there.
    pub fn place(&mut self, square: Square, content: Option<Piece>) -> Option<Piece> {
        std::mem::replace(&mut self.board[square.index()], content)
    }

    /// Adds `count` pieces of `kind` to `color`'s hand.
    pub fn hold(&mut self, color: Color, kind: PieceKind, count: u32) {
        let held = &mut self.held[color.index()][kind.index()];
        *held = held.saturating_add(count);
    }

    /// Takes a piece of `kind` from `color`'s hand, if it has one.
    #[cfg(feature = "cli")]
    pub(crate) fn release(&mut self, color: Color, kind: PieceKind) {
        let held = &mut self.held[color.index()][kind.index()];
        *held = held.saturating_sub(1);
    }

    /// Gives `color` every piece that is nowhere else, as the defender of a mating problem has.
    #[cfg(feature = "cli")]
    pub(crate) fn hold_rest_of_set(&mut self, color: Color) {
        for kind in PieceKind::IN_HAND {
            let placed =
                self.pieces().filter(|(_, piece)| piece.kind().unpromoted() == kind).count();
            let used = placed as u32 + self.held[0][kind.index()] + self.held[1][kind.index()];
            self.hold(color, kind, u32::from(kind.count_in_set()).saturating_sub(used));
        }
    }

    fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().filter_map(|square| Some((square, self.board[square.index()]?)))
    }

    fn check_counts(&self) -> Result<(), SetupError> {
        let mut placed = [[0; PieceKind::SLOTS]; 2];
        for piece in self.board.iter().flatten() {
            placed[piece.color().index()][piece.kind().unpromoted().index()] += 1;
        }
        for color in Color::ALL {
            if placed[color.index()][PieceKind::King.index()] > 1 {
                return Err(SetupError::TwoKings(color));
            }
        }
        for kind in PieceKind::ALL {
            let held = self.held[0][kind.index()].saturating_add(self.held[1][kind.index()]);
            if held > 0 && !PieceKind::IN_HAND.contains(&kind) {
                return Err(SetupError::CannotBeHeld(kind));
            }
            let count = held.saturating_add(placed[0][kind.index()] + placed[1][kind.index()]);
            if count > kind.count_in_set().into() {
                return Err(SetupError::TooMany { kind, count });
            }
        }
        Ok(())
    }

    fn check_squares(&self) -> Result<(), SetupError> {
        let mut has_pawn = [[false; 10]; 2];
        for (square, piece) in self.pieces() {
            let (color, kind, file) = (piece.color(), piece.kind(), square.file());
            if square.relative_rank(color) <= kind.dead_ranks() {
                return Err(SetupError::DeadPiece { kind, square });
            }
            let has_pawn = &mut has_pawn[color.index()][usize::from(file)];
            if kind == PieceKind::Pawn && std::mem::replace(has_pawn, true) {
                return Err(SetupError::TwoPawns { color, file });
            }
        }
        Ok(())
    }
}

impl TryFrom<&Setup> for Position {
    type Error = SetupError;

    /// Either king, and any other piece, may be missing.
    fn try_from(setup: &Setup) -> Result<Self, SetupError> {
        setup.check_counts()?;
        setup.check_squares()?;
        if setup.move_number > MAX_MOVE_NUMBER {
            return Err(SetupError::MoveNumberTooLarge);
        }
        let hands = setup.held.map(|held| {
            let mut hand = Hand::default();
            for kind in PieceKind::IN_HAND {
                hand.add(kind, held[kind.index()] as u8);
            }
            hand
        });
        let position = Self::assemble(setup.board, hands, setup.turn, setup.move_number);
        if position.threats_to(!setup.turn).in_check() {
            return Err(SetupError::WaitingSideInCheck(!setup.turn));
        }
        Ok(position)
    }
}

impl From<&Position> for Setup {
    fn from(position: &Position) -> Self {
        let mut setup = Self { move_number: position.move_number(), ..Self::new(position.turn()) };
        for (square, piece) in position.pieces() {
            setup.place(square, Some(piece));
        }
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                setup.hold(color, kind, position.hand(color).count(kind).into());
            }
        }
        setup
    }
}
