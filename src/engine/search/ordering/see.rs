//! Static exchange evaluation (SEE): what a move gains once all captures on its square are played out.

use std::hint::select_unpredictable;

use crate::board::{Bitboard, Move, Piece, PieceKind, Position, Square};
use crate::engine::eval::material;
use crate::engine::search::score::Value;

/// More than any exchange can win back, so a king captures only where it is safe.
const KING: Value = 20_000;

/// What `mv` gains at once, by capture and promotion.
#[inline(always)]
pub fn gain(position: &Position, mv: Move) -> Value {
    let promotion = i32::from(mv.is_promotion()) * PROMOTIONS[position.mover(mv).kind_index()];
    STAKES[Piece::slot(position.piece_on(mv.to())) % PieceKind::SLOTS] + promotion
}

/// What the capture of `piece` costs.
#[inline(always)]
pub fn stake(piece: Piece) -> Value {
    STAKES[piece.kind_index()]
}

/// For each kind, what it gains by promoting.
static PROMOTIONS: [Value; PieceKind::SLOTS] = {
    let (mut gains, mut kinds) = ([0; PieceKind::SLOTS], PieceKind::ALL.as_slice());
    while let &[kind, ref rest @ ..] = kinds {
        if let Some(promoted) = kind.promoted() {
            gains[kind.index()] = material::on_board(promoted) - material::on_board(kind);
        }
        kinds = rest;
    }
    gains
};

/// For each kind, what its capture costs.
static STAKES: [Value; PieceKind::SLOTS] = {
    let (mut stakes, mut kinds) = ([0; PieceKind::SLOTS], PieceKind::ALL.as_slice());
    while let &[kind, ref rest @ ..] = kinds {
        (stakes[kind.index()], kinds) = (material::captured(kind), rest);
    }
    stakes[PieceKind::King.index()] = KING;
    stakes
};

/// Whether the legal move `mv` gains at least `threshold`. Pins and later promotions are ignored.
#[inline(always)]
pub fn see_ge(position: &Position, mv: Move, threshold: Value) -> bool {
    // How far ahead of its aim the side that has just captured is.
    let lead = gain(position, mv) - threshold;
    let at_stake = stake(position.arriving(mv));
    if lead < 0 || lead >= at_stake || at_stake == KING {
        return lead >= 0;
    }
    survives_recaptures(position, mv, lead, at_stake)
}

fn survives_recaptures(
    position: &Position,
    mv: Move,
    mut lead: Value,
    mut at_stake: Value,
) -> bool {
    let (placement, us) = (&position.placement, position.turn());
    let mut occupied = placement.occupied() - mv.from().map_or(Bitboard::EMPTY, Bitboard::from);
    let mut ahead = us;
    loop {
        let attackers = placement.attackers_among(mv.to(), !ahead, occupied);
        let Some((value, from)) = cheapest(position, attackers) else { return ahead == us };
        // A tie goes to the first mover, hence the 1.
        (lead, at_stake, ahead) = (at_stake - lead - 1, value, !ahead);
        if lead >= at_stake {
            return ahead == us;
        }
        occupied -= from.into();
    }
}

#[inline(always)]
fn cheapest(position: &Position, pieces: Bitboard) -> Option<(Value, Square)> {
    let mut cheapest = (Value::MAX, pieces.first()?);
    for square in pieces {
        let value = STAKES[Piece::slot(position.piece_on(square)) % PieceKind::SLOTS];
        cheapest = select_unpredictable(value < cheapest.0, (value, square), cheapest);
    }
    Some(cheapest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::PieceKind::*;
    use crate::engine::eval::material::{captured, on_board};

    #[test]
    fn exchanges_have_their_exact_worth() {
        let promotion = on_board(Tokin) - on_board(Pawn);
        for (sfen, mv, worth) in [
            ("k8/9/9/4p4/4S4/9/9/9/K8 b -", "5e5d", captured(Pawn)),
            ("k8/9/4g4/4p4/4S4/9/9/9/K8 b -", "5e5d", captured(Pawn) - captured(Silver)),
            // The lance backs the gold from behind it.
            (
                "k8/9/4s4/4p4/4G4/9/4L4/9/K8 b -",
                "5e5d",
                captured(Pawn) - captured(Gold) + captured(Silver),
            ),
            ("k8/9/9/4p4/9/9/9/9/K8 b G", "G*5e", -captured(Gold)),
            ("k8/9/9/4P4/9/9/9/9/K8 b -", "5d5c+", promotion),
            ("k8/4g4/9/4P4/9/9/9/9/K8 b -", "5d5c+", -captured(Pawn)),
            // A king takes only what is not defended.
            ("4k4/9/9/9/9/9/9/9/K8 b G", "G*5b", -captured(Gold)),
            ("4k4/9/4P4/9/9/9/9/9/K8 b G", "G*5b", 0),
        ] {
            let (position, mv) = (sfen.parse().unwrap(), mv.parse().unwrap());
            let holds = |threshold| see_ge(&position, mv, threshold);
            assert!(holds(worth) && !holds(worth + 1), "{mv} in {sfen}");
        }
    }
}
