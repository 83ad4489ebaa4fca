//! What a written move says, and finding the move that it means.

use std::cmp::Ordering;

use super::error::Unresolved;
use crate::board::{Color, IllegalMove, Move, Piece, PieceKind, Position, Square};

/// Where the piece comes from, as its owner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Straight,
    Right,
}

/// Which way the piece goes, as its owner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Forward,
    Sideways,
    Back,
}

impl Side {
    fn of(color: Color, from: Square, to: Square) -> Self {
        match leftness(color, from).cmp(&leftness(color, to)) {
            Ordering::Greater => Self::Left,
            Ordering::Equal => Self::Straight,
            Ordering::Less => Self::Right,
        }
    }
}

impl Motion {
    fn of(color: Color, from: Square, to: Square) -> Self {
        match from.relative_rank(color).cmp(&to.relative_rank(color)) {
            Ordering::Greater => Self::Forward,
            Ordering::Equal => Self::Sideways,
            Ordering::Less => Self::Back,
        }
    }
}

fn leftness(color: Color, square: Square) -> u8 {
    if color == Color::Black { square.file() } else { 10 - square.file() }
}

/// Dragons and horses are left or right of each other; other pieces, of their destination.
fn is_one_of_a_pair(kind: PieceKind) -> bool {
    matches!(kind.unpromoted(), PieceKind::Rook | PieceKind::Bishop)
}

/// Where the side to move has a `kind`.
fn squares_of(position: &Position, kind: PieceKind) -> impl Iterator<Item = Square> {
    let wanted = Piece::new(position.turn(), kind);
    position.pieces().filter(move |&(_, piece)| piece == wanted).map(|(square, _)| square)
}

/// Those of them that bear on `to`. A pinned piece counts.
fn reaching(position: &Position, kind: PieceKind, to: Square) -> Vec<Square> {
    squares_of(position, kind).filter(|&from| position.attacks_from(from).contains(to)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    pub color: Option<Color>,
    /// Before any promotion.
    pub kind: PieceKind,
    /// `None` for where the last move went.
    pub to: Option<Square>,
    pub from: Option<Square>,
    pub side: Option<Side>,
    pub motion: Option<Motion>,
    pub drops: bool,
    /// `None` where there is nothing to say.
    pub promotes: Option<bool>,
}

impl Description {
    pub fn new(kind: PieceKind, to: Option<Square>) -> Self {
        let (from, side, motion) = (None, None, None);
        Self { color: None, kind, to, from, side, motion, drops: false, promotes: None }
    }

    /// The least that tells `mv` from every other move. It must start on a piece or be a drop.
    pub fn of(position: &Position, mv: Move) -> Self {
        let (color, kind, to) = (position.turn(), position.mover(mv).kind(), mv.to());
        let mut description = Self { color: Some(color), ..Self::new(kind, Some(to)) };
        let mut others = reaching(position, kind, to);
        others.retain(|&other| Some(other) != mv.from());
        let Some(from) = mv.from() else {
            return Self { drops: !others.is_empty(), ..description };
        };
        let is_in_zone = [from, to].iter().any(|square| square.relative_rank(color) <= 3);
        if mv.is_promotion() || is_in_zone && kind.promoted().is_some() {
            description.promotes = Some(mv.is_promotion());
        }
        let (side, motion) = (Side::of(color, from, to), Motion::of(color, from, to));
        let alike = others.iter().find(|&&other| Motion::of(color, other, to) == motion);
        let shares_side = others.iter().any(|&other| Side::of(color, other, to) == side);
        (description.side, description.motion) = match alike {
            None => (None, (!others.is_empty()).then_some(motion)),
            Some(&other) if is_one_of_a_pair(kind) => (Some(Side::of(color, from, other)), None),
            Some(_) => (Some(side), (shares_side && side != Side::Straight).then_some(motion)),
        };
        description
    }

    /// The move that is meant. It may be illegal, so that the board can name the rule.
    pub fn resolve(
        &self,
        position: &Position,
        previous: Option<Square>,
    ) -> Result<Move, Unresolved> {
        let (turn, kind) = (position.turn(), self.kind);
        if self.color == Some(!turn) {
            return Err(Unresolved::Turn(turn));
        }
        let to = self.to.or(previous).ok_or(Unresolved::NoPrevious)?;
        let promotes = self.promotes == Some(true);
        if promotes && kind.promoted().is_none() {
            return Err(IllegalMove::CannotPromote(kind).into());
        }
        if self.drops && promotes {
            return Err(Unresolved::PromotingDrop);
        } else if self.drops {
            return Move::drop(kind, to).ok_or(Unresolved::CannotDrop(kind));
        }
        if let Some(from) = self.from {
            let found = position.piece_on(from).ok_or(IllegalMove::NoPiece(from))?.kind();
            if found != kind {
                return Err(Unresolved::OtherPiece { square: from, found, named: kind });
            }
            return Ok(Move::new(from, to, promotes));
        }
        let is_bare = (self.side, self.motion, self.promotes) == (None, None, None);
        let drop = Move::drop(kind, to).filter(|_| is_bare);
        let origins = self.narrow_down(turn, reaching(position, kind, to), to);
        let moves: Vec<_> = origins.iter().map(|&from| Move::new(from, to, promotes)).collect();
        // Some writers do not count a pinned piece, and so leave out what would rule it out.
        let is_legal = |mv: &Move| position.play(*mv).is_ok();
        match moves.iter().copied().filter(is_legal).collect::<Vec<_>>()[..] {
            [mv] => Ok(mv),
            [first, second, ..] => Err(Unresolved::Ambiguous(first, second)),
            [] => drop
                .filter(is_legal)
                .or(moves.first().copied())
                .or_else(|| self.likeliest_illegal(position, to, drop))
                .ok_or(match drop {
                    Some(_) => Unresolved::NoMover(kind, to),
                    None => Unresolved::NoSuchMotion(kind, to),
                }),
        }
    }

    fn narrow_down(&self, color: Color, mut origins: Vec<Square>, to: Square) -> Vec<Square> {
        if let Some(motion) = self.motion {
            origins.retain(|&from| Motion::of(color, from, to) == motion);
        }
        let Some(side) = self.side else { return origins };
        let files = origins.iter().map(|&from| leftness(color, from));
        let outermost = if side == Side::Left { files.max() } else { files.min() };
        origins.retain(|&from| match (side, Side::of(color, from, to)) {
            (Side::Straight, found) => {
                found == side && Motion::of(color, from, to) == Motion::Forward
            }
            (_, found) => {
                Some(leftness(color, from)) == outermost
                    && (found == side || found == Side::Straight || is_one_of_a_pair(self.kind))
            }
        });
        origins
    }

    /// What was probably meant, when no such piece bears on `to`.
    fn likeliest_illegal(
        &self,
        position: &Position,
        to: Square,
        drop: Option<Move>,
    ) -> Option<Move> {
        let promotes = self.promotes == Some(true);
        let moves: Vec<_> =
            squares_of(position, self.kind).map(|from| Move::new(from, to, promotes)).collect();
        let blocked = moves.iter().find(|&&mv| position.play(mv) == Err(IllegalMove::Blocked));
        let only = moves.first().filter(|&&mv| moves.len() == 1 && position.play(mv).is_err());
        let is_held = position.hand(position.turn()).has(self.kind);
        drop.filter(|_| is_held || moves.is_empty()).or(blocked.or(only).copied())
    }
}
