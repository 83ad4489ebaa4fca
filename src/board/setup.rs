//! Arranging pieces freely, and checking that the result is a position.

use super::bitboard::for_squares;
use super::{Bitboard, Color, Hand, Piece, PieceKind, Position, Square};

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
    /// So that the checks need not ask at every square.
    occupied: Bitboard,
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
            occupied: Bitboard::EMPTY,
            held: [[0; PieceKind::SLOTS]; 2],
            turn,
            move_number: 1,
        }
    }

    /// Puts a piece on `square`, or empties it, and returns what was there.
    #[inline]
    pub fn place(&mut self, square: Square, content: Option<Piece>) -> Option<Piece> {
        self.occupied = match content {
            Some(_) => self.occupied | square.into(),
            None => self.occupied - square.into(),
        };
        std::mem::replace(&mut self.board[square.index()], content)
    }

    /// Adds `count` pieces of `kind` to `color`'s hand.
    #[inline]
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
    #[cfg(feature = "formats")]
    pub(crate) fn hold_rest_of_set(&mut self, color: Color) {
        for kind in PieceKind::IN_HAND {
            let placed = self
                .board
                .iter()
                .flatten()
                .filter(|piece| piece.kind().unpromoted() == kind)
                .count();
            let used = placed as u32 + self.held[0][kind.index()] + self.held[1][kind.index()];
            self.hold(color, kind, u32::from(kind.count_in_set()).saturating_sub(used));
        }
    }

    fn check_counts(&self) -> Result<(), SetupError> {
        let mut placed = [0; Piece::SLOTS];
        for_squares!(square in self.occupied => placed[Piece::slot(self.board[square.index()])] += 1);
        let placed = |color, kind| placed[Piece::new(color, kind).index()];
        let held =
            |kind: PieceKind| self.held[0][kind.index()].saturating_add(self.held[1][kind.index()]);
        if let Some(color) =
            Color::ALL.into_iter().find(|&color| placed(color, PieceKind::King) > 1)
        {
            return Err(SetupError::TwoKings(color));
        }
        let (holdable, others) = PieceKind::ALL.split_at(PieceKind::IN_HAND.len());
        for &kind in holdable {
            let both = |kind| placed(Color::Black, kind) + placed(Color::White, kind);
            let count = held(kind).saturating_add(both(kind) + kind.promoted().map_or(0, both));
            if count > kind.count_in_set().into() {
                return Err(SetupError::TooMany { kind, count });
            }
        }
        others
            .iter()
            .find(|&&kind| held(kind) > 0)
            .map_or(Ok(()), |&kind| Err(SetupError::CannotBeHeld(kind)))
    }
}

fn check_squares(position: &Position) -> Result<(), SetupError> {
    for color in Color::ALL {
        let squares = |kind| position.placement.moving_like(Piece::new(color, kind));
        for kind in [PieceKind::Pawn, PieceKind::Lance, PieceKind::Knight] {
            if let Some(square) =
                (squares(kind) & Bitboard::far_ranks(color, kind.dead_ranks())).first()
            {
                return Err(SetupError::DeadPiece { kind, square });
            }
        }
        if let Some(square) = squares(PieceKind::Pawn).without_first_of_each_file().first() {
            return Err(SetupError::TwoPawns { color, file: square.file() });
        }
    }
    Ok(())
}

impl TryFrom<&Setup> for Position {
    type Error = SetupError;

    /// Either king, and any other piece, may be missing.
    fn try_from(setup: &Setup) -> Result<Self, SetupError> {
        setup.check_counts()?;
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
        let position =
            Self::assemble(&setup.board, setup.occupied, hands, setup.turn, setup.move_number);
        check_squares(&position)?;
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
