//! The rules that differ between tournaments: entering kings and the move limit.

use super::{Bitboard, Color, PieceKind, Position, Square};

/// The tournament rules of a game. The default is the 27-point rule with no move limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// How a king that has entered the enemy camp wins.
    pub entering_king: EnteringKingRule,
    /// The game is drawn once the move with this number is played, even if it mates.
    pub move_limit: Option<u32>,
}

/// How a king that has entered the enemy camp wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EnteringKingRule {
    /// It does not.
    None,
    /// By declaring with 31 points.
    Points24,
    /// As `Points24`, with the pieces missing from the set counted for White.
    Points24Handicap,
    /// By declaring with 28 points as Black, or 27 as White.
    #[default]
    Points27,
    /// As `Points27`, with the pieces missing from the set counted for White.
    Points27Handicap,
    /// By moving to the square where the enemy king starts.
    Try,
}

/// The condition that a declaration does not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum DeclarationError {
    #[error("the rules of this game have no declaration")]
    NotInRules,
    #[error("the king is not in the enemy camp")]
    KingOutsideCamp,
    #[error("the king is in check")]
    InCheck,
    #[error("{0} other pieces are in the enemy camp, and 10 are needed")]
    TooFewPieces(u32),
    #[error("the pieces count {points} points, and {needed} are needed")]
    TooFewPoints { points: u32, needed: u32 },
}

const PIECES_TO_DECLARE: u32 = 10;
const POINTS_IN_SET: u32 = 54;

fn points(kind: PieceKind) -> u32 {
    match kind.unpromoted() {
        PieceKind::King => 0,
        PieceKind::Bishop | PieceKind::Rook => 5,
        _ => 1,
    }
}

impl EnteringKingRule {
    fn points_needed(self, color: Color) -> u32 {
        match (self, color) {
            (Self::Points24 | Self::Points24Handicap, _) => 31,
            (_, Color::Black) => 28,
            (_, Color::White) => 27,
        }
    }
}

impl Rules {
    /// Whether the move limit has ended the game by the time that `position` is reached.
    #[inline]
    pub(crate) fn is_past_limit(&self, position: &Position) -> bool {
        self.move_limit.is_some_and(|limit| position.move_number() > limit)
    }

    /// Whether the side that has just moved has won by the try rule.
    #[inline(always)]
    pub(crate) fn is_try(&self, position: &Position) -> bool {
        let mover = !position.turn();
        let goal = if mover == Color::Black {
            const { Square::new(5, 1) }
        } else {
            const { Square::new(5, 9) }
        };
        self.entering_king == EnteringKingRule::Try && position.king(mover) == goal
    }
}

impl Position {
    /// Tests whether the side to move wins by declaring now.
    ///
    /// # Errors
    ///
    /// The first condition of `rule` that does not hold.
    #[inline(always)]
    pub fn declaration(&self, rule: EnteringKingRule) -> Result<(), DeclarationError> {
        if matches!(rule, EnteringKingRule::None | EnteringKingRule::Try) {
            return Err(DeclarationError::NotInRules);
        }
        if !self.has_entered(self.turn()) {
            return Err(DeclarationError::KingOutsideCamp);
        }
        self.count_declaration(rule)
    }

    /// Whether `color`'s king is in the enemy camp.
    #[inline(always)]
    pub(crate) fn has_entered(&self, color: Color) -> bool {
        self.king(color).is_some_and(|king| Bitboard::promotion_zone(color).contains(king))
    }

    fn count_declaration(&self, rule: EnteringKingRule) -> Result<(), DeclarationError> {
        let us = self.turn();
        let pieces = self.entered_pieces(us).len() as u32;
        if pieces < PIECES_TO_DECLARE {
            return Err(DeclarationError::TooFewPieces(pieces));
        }
        if self.is_in_check() {
            return Err(DeclarationError::InCheck);
        }
        let (points, needed) = (self.declared_points(us, rule), rule.points_needed(us));
        if points < needed {
            Err(DeclarationError::TooFewPoints { points, needed })
        } else {
            Ok(())
        }
    }

    /// The pieces and the points that `color` still needs. A surplus is negative.
    #[cfg(feature = "formats")]
    pub(crate) fn lacks_to_declare(&self, color: Color, rule: EnteringKingRule) -> [i32; 2] {
        let pieces = PIECES_TO_DECLARE as i32 - self.entered_pieces(color).len() as i32;
        [pieces, rule.points_needed(color) as i32 - self.declared_points(color, rule) as i32]
    }

    /// Those in the enemy camp, but for the king.
    fn entered_pieces(&self, color: Color) -> Bitboard {
        let king = self.king(color).map_or(Bitboard::EMPTY, Bitboard::from);
        (self.placement.side(color) & Bitboard::promotion_zone(color)) - king
    }

    fn declared_points(&self, color: Color, rule: EnteringKingRule) -> u32 {
        use EnteringKingRule::*;
        let mut points = self.points_on(self.entered_pieces(color)) + self.points_held(color);
        if color == Color::White && matches!(rule, Points24Handicap | Points27Handicap) {
            let held = self.points_held(color) + self.points_held(!color);
            points += POINTS_IN_SET - held - self.points_on(self.placement.occupied());
        }
        points
    }

    fn points_on(&self, squares: Bitboard) -> u32 {
        squares
            .into_iter()
            .filter_map(|square| self.piece_on(square))
            .map(|piece| points(piece.kind()))
            .sum()
    }

    fn points_held(&self, color: Color) -> u32 {
        let held = |kind| u32::from(self.hand(color).count(kind)) * points(kind);
        PieceKind::IN_HAND.into_iter().map(held).sum()
    }
}
