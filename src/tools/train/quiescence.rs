//! A plain quiescence search that gives its line, as the search trusts only a quiet position's
//! evaluation, and so only that is worth learning.

use super::sample::Line;
use crate::board::{Move, Position, Stage};
use crate::engine::eval::Evaluator;
use crate::engine::search::see;

/// Beyond every evaluation. A line that ends in mate has this value, and no quiet end.
pub const MATE: i32 = 32_000;

/// The mover's value of `mv`, and the line that starts with it. A value of `floor` or less is only a
/// bound. `evaluator` must be at `position`.
pub fn after_move(
    evaluator: &mut Evaluator,
    position: &Position,
    mv: Move,
    floor: i32,
) -> (i32, Line) {
    play(evaluator, (position, mv), [floor, MATE], Line::new())
}

fn play(
    evaluator: &mut Evaluator,
    (position, mv): (&Position, Move),
    [alpha, beta]: [i32; 2],
    mut line: Line,
) -> (i32, Line) {
    let child = position.after(mv);
    line.push(mv);
    evaluator.push(position, mv, &child);
    let (value, line) = search(evaluator, &child, [-beta, -alpha], line);
    evaluator.pop();
    (-value, line)
}

fn search(
    evaluator: &mut Evaluator,
    position: &Position,
    [alpha, beta]: [i32; 2],
    line: Line,
) -> (i32, Line) {
    let is_forced = position.is_in_check() && !line.is_full();
    let mut best = (if is_forced { -MATE } else { evaluator.evaluate(position) }, line.clone());
    if best.0 >= beta || line.is_full() {
        return best;
    } else if !is_forced && position.mate_in_one().is_some() {
        return (MATE, line);
    }
    let mut moves = position.moves(if is_forced { Stage::All } else { Stage::Captures }).to_vec();
    moves.retain(|&mv| !mv.declines_needlessly(position.mover(mv)));
    moves.sort_by_key(|&mv| -see::gain(position, mv));
    for mv in moves {
        if best.0 > -MATE && !see::see_ge(position, mv, 0) {
            continue;
        }
        let found = play(evaluator, (position, mv), [alpha.max(best.0), beta], line.clone());
        if found.0 > best.0 {
            best = found;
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

    fn line_after(sfen: &str, mv: &str) -> (i32, String) {
        let (value, line) = after_move(
            &mut Evaluator::Material,
            &sfen.parse().unwrap(),
            mv.parse().unwrap(),
            -MATE,
        );
        (value, Vec::from_iter(line.iter().map(Move::to_string)).join(" "))
    }

    #[test]
    fn a_line_ends_once_the_exchange_is_over_and_the_check_is_met() {
        let sfen = "k8/9/4g4/4p4/4P4/9/9/9/K3R4 b - 1";
        assert_eq!(line_after(sfen, "5e5d"), (960 + 90 - 560 + 90, "5e5d".into()));
        assert_eq!(
            line_after("k8/9/4g4/4p4/9/9/9/9/K3R4 b - 1", "5i5d"),
            (90 - 560 - 960, "5i5d 5c5d".into())
        );
        assert_eq!(line_after("k8/9/9/9/9/9/9/9/K8 b G 1", "G*9b"), (-560, "G*9b 9a9b".into()));
        assert_eq!(line_after("k8/9/P8/9/9/9/9/9/K8 b G 1", "G*9b").0, MATE);
    }
}
