//! A plain quiescence search by material, which gives its leaf. The search trusts only a quiet
//! position's evaluation, so only that is worth learning.

use crate::board::{Move, Position, Stage};
use crate::engine::eval::Evaluator;
use crate::engine::search::see;

/// Beyond every evaluation.
const MATE: i32 = 32_000;
const MAX_PLIES: u8 = 8;

/// The quiet position that the exchange which starts with `mv` leads to, unless it ends in mate.
pub fn leaf_after(position: &Position, mv: Move) -> Option<Position> {
    let (value, leaf) = search(&position.play(mv).ok()?, [-MATE, MATE], MAX_PLIES - 1);
    (value.abs() < MATE).then_some(leaf)
}

fn search(position: &Position, [alpha, beta]: [i32; 2], plies: u8) -> (i32, Position) {
    let is_forced = position.is_in_check() && plies > 0;
    let mut best =
        (if is_forced { -MATE } else { Evaluator::Material.evaluate(position) }, *position);
    if best.0 >= beta || plies == 0 {
        return best;
    } else if !is_forced && position.mate_in_one().is_some() {
        return (MATE, *position);
    }
    let mut moves = position.moves(if is_forced { Stage::All } else { Stage::Captures }).to_vec();
    moves.retain(|&mv| !mv.declines_needlessly(position.mover(mv)));
    moves.sort_by_key(|&mv| -see::gain(position, mv));
    for mv in moves {
        if best.0 > -MATE && !see::see_ge(position, mv, 0) {
            continue;
        }
        let (value, leaf) = search(&position.after(mv), [-beta, -alpha.max(best.0)], plies - 1);
        if -value > best.0 {
            best = (-value, leaf);
        }
        if best.0 >= beta {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaf(sfen: &str, mv: &str) -> Option<String> {
        leaf_after(&sfen.parse().unwrap(), mv.parse().unwrap()).map(|leaf| leaf.to_string())
    }

    #[test]
    fn the_leaf_is_where_the_exchange_is_over_and_the_check_is_met() {
        for (sfen, mv, expected) in [
            ("k8/9/4g4/4p4/4P4/9/9/9/K3R4 b - 1", "5e5d", "k8/9/4g4/4P4/9/9/9/9/K3R4 w P 2"),
            ("k8/9/4g4/4p4/9/9/9/9/K3R4 b - 1", "5i5d", "k8/9/9/4g4/9/9/9/9/K8 b Pr 3"),
            ("k8/9/9/9/9/9/9/9/K8 b G 1", "G*9b", "9/k8/9/9/9/9/9/9/K8 b g 3"),
        ] {
            assert_eq!(leaf(sfen, mv), Some(expected.into()));
        }
        assert_eq!(leaf("k8/9/P8/9/9/9/9/9/K8 b G 1", "G*9b"), None);
    }
}
