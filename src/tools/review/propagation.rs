//! Making the assessments of a game agree with one another.
//!
//! Each position is searched alone, so neighbours can contradict each other. A proof holds for the
//! next position too, and is carried forward. Then, from the end, each move that was played gets the
//! value of the position after it, and each position that of its best move, as in minimax.

use super::assessment::{Assessment, Candidate};
use super::value::Value;
use crate::board::{Game, Move, Position};

/// `assessments` has one for each position of `game`.
pub fn propagate(game: &Game, mut assessments: Vec<Assessment>) -> Vec<Assessment> {
    for (ply, &mv) in game.moves().iter().enumerate() {
        let [before, after] = assessments.get_disjoint_mut([ply, ply + 1]).expect("two positions");
        carry_forward(before, mv, after);
    }
    for (ply, &mv) in game.moves().iter().enumerate().rev() {
        let played = Candidate::leading_to(mv, &assessments[ply + 1]);
        carry_back(&game.positions()[ply], &mut assessments[ply], played);
    }
    assessments
}

fn carry_forward(before: &Assessment, mv: Move, after: &mut Assessment) {
    if after.value.winner().is_some() || after.candidates.is_empty() {
        return;
    }
    let played = before.index_of(mv).map(|index| &before.candidates[index]);
    let winner = played.and_then(|played| played.value.winner());
    match winner.or(before.value.winner().filter(|&winner| winner != before.turn)) {
        None => {}
        Some(winner) if winner == before.turn => after.mark_as_lost(),
        Some(winner) => {
            // Only the line of a mate is proved move by move.
            let mate =
                played.filter(|played| played.value.mate().is_some() && played.line.len() > 1);
            if let Some(played) = mate {
                after.update(Candidate::new(Value::Winning(winner), played.line[1..].to_vec()));
            }
            after.value = Value::Winning(winner);
        }
    }
}

fn carry_back(position: &Position, assessment: &mut Assessment, played: Candidate) {
    let (turn, own_value) = (assessment.turn, assessment.value);
    let Some(best) = assessment.candidates.first() else { return };
    // A win that was carried forward stands even though the winning move is not known.
    let is_inherited = own_value.winner() == Some(turn) && best.value.winner() != Some(turn);
    for candidate in assessment.verified.clone().into_iter().chain([played]) {
        assessment.update(candidate);
    }
    let has_other_moves = || assessment.candidates.len() < position.legal_moves().len();
    match assessment.value.winner() {
        winner if is_inherited && winner != Some(turn) => assessment.value = own_value,
        // Every candidate loses, but a move that looked worse may last longer.
        Some(winner) if winner != turn && own_value.winner().is_none() && has_other_moves() => {
            assessment.value = Value::Winning(winner);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color::{self, Black, White};
    use crate::tools::review::judgement::{Judgement, Mark};

    /// In each position the move that was played has the first value, and another has the second.
    fn assessed(game: &Game, values: &[[Value; 2]]) -> Vec<Assessment> {
        let assess = |(ply, values): (usize, &[Value; 2])| {
            let position = game.positions()[ply];
            let mut moves = Vec::from_iter(position.legal_moves());
            moves.sort_by_key(|mv| Some(mv) != game.moves().get(ply));
            let candidate = |index: usize| Candidate::new(values[index], vec![moves[index]]);
            let mut assessment = Assessment::new(position.turn(), vec![candidate(0)]);
            assessment.update(candidate(1));
            assessment
        };
        values.iter().enumerate().map(assess).collect()
    }

    fn marks(game: &Game, assessments: &[Assessment]) -> Vec<Option<Mark>> {
        let pairs = game.moves().iter().zip(assessments.windows(2));
        pairs.map(|(&mv, pair)| Judgement::of(mv, &pair[0], &pair[1]).mark()).collect()
    }

    fn mate(winner: Color, plies: usize) -> Value {
        Value::Win { winner, plies }
    }

    #[test]
    fn a_move_is_no_blunder_once_the_better_one_is_refuted_too() {
        let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
        let hopeful = [Value::Centipawns(-900); 2];
        let mut searched = assessed(&game, &[hopeful, hopeful, [mate(Black, 3); 2]]);
        assert_eq!(marks(&game, &propagate(&game, searched.clone())), [None, Some(Mark::Blunder)]);
        let better = searched[1].candidates[1].line.clone();
        searched[1].verified.push(Candidate::new(mate(Black, 6), better));
        let propagated = propagate(&game, searched);
        assert_eq!(marks(&game, &propagated), [None, None]);
        assert_eq!([propagated[0].value, propagated[1].value], [Value::Winning(Black); 2]);
    }

    #[test]
    fn an_estimate_does_not_undo_a_proof() {
        let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
        let even = [Value::Centipawns(0); 2];
        let propagated = propagate(&game, assessed(&game, &[[mate(Black, 9); 2], even, even]));
        let values = Vec::from_iter(propagated.iter().map(|assessment| assessment.value));
        assert_eq!(values, [mate(Black, 9), Value::Winning(Black), Value::Winning(Black)]);
    }

    #[test]
    fn no_move_raises_its_players_chance_whatever_the_searches_said() {
        let game: Game = "startpos moves 7g7f 3c3d 2g2f 8c8d 2f2e 8d8e".parse().unwrap();
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut value = || match (random.u8(..8), [Black, White][random.usize(..2)]) {
                (0, winner) => mate(winner, random.usize(1..20)),
                (1, winner) => Value::Winning(winner),
                _ => Value::Centipawns(random.i32(-2000..2000)),
            };
            let values = [(); 7].map(|()| [value(), value()]);
            for pair in propagate(&game, assessed(&game, &values)).windows(2) {
                let [before, after] = [0, 1].map(|at| pair[at].value.chance(pair[0].turn));
                assert!(after <= before, "seed {seed}");
            }
        }
    }
}
