//! How good each move was, and how well each side played.

use super::analyser::Assessment;
use super::value::percent;
use crate::board::{Color, Move};

/// The least losses of winning chance that get each mark, the worst first.
const THRESHOLDS: [(f64, Mark); 3] =
    [(0.2, Mark::Blunder), (0.1, Mark::Mistake), (NOTABLE_LOSS, Mark::Inaccuracy)];
const NOTABLE_LOSS: f64 = 0.05;
/// A move that loses this much is half as accurate as the best.
const HALVING_LOSS: f64 = 0.1;
/// What a move weighs in a game that is already decided, against 1 in an even one.
const LEAST_WEIGHT: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
    MissedMate,
}

impl Mark {
    const ALL: [Self; 4] = [Self::Inaccuracy, Self::Mistake, Self::Blunder, Self::MissedMate];

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder", "Missed mate"][self as usize]
    }

    fn plural(self) -> &'static str {
        ["Inaccuracies", "Mistakes", "Blunders", "Missed mates"][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??", "?#"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub mover: Color,
    /// The mover's chance of winning.
    pub before: f64,
    pub after: f64,
    is_best: bool,
    misses_mate: bool,
}

impl Judgement {
    pub fn of(mover: Color, mv: Move, before: &Assessment, after: &Assessment) -> Self {
        let is_best = before.line.first() == Some(&mv);
        let misses_mate = before.has_mate && after.escapes && !is_best;
        Self {
            after: after.value.chance(mover),
            is_best,
            misses_mate,
            ..Self::forfeit(mover, before)
        }
    }

    /// Of losing on the spot.
    pub fn forfeit(mover: Color, before: &Assessment) -> Self {
        let (misses_mate, before) = (before.has_mate, before.value.chance(mover));
        Self { mover, before, after: 0.0, is_best: false, misses_mate }
    }

    /// If the value falls after the engine's own choice, the error was the engine's.
    pub fn loss(&self) -> f64 {
        if self.is_best { 0.0 } else { (self.before - self.after).max(0.0) }
    }

    pub fn is_turning_point(&self) -> bool {
        self.loss() >= NOTABLE_LOSS
    }

    /// Whether the move, or else one of the two values, is notably wrong.
    pub fn is_doubtful(&self) -> bool {
        self.before - self.after >= NOTABLE_LOSS
    }

    pub fn mark(&self) -> Option<Mark> {
        let by_loss = THRESHOLDS.iter().find(|(least, _)| self.loss() >= *least);
        self.misses_mate.then_some(Mark::MissedMate).or(by_loss.map(|&(_, mark)| mark))
    }

    fn accuracy(&self) -> f64 {
        (-self.loss() / HALVING_LOSS).exp2()
    }

    /// How much was at stake. Otherwise a lost game, where nothing more can be lost, looks perfect.
    fn weight(&self) -> f64 {
        let nearest_even = 0.5_f64.clamp(self.before - self.loss(), self.before);
        (4.0 * nearest_even * (1.0 - nearest_even)).max(LEAST_WEIGHT)
    }
}

/// One side's play.
pub struct Summary {
    /// From 0 to 1, or `None` with no moves.
    accuracy: Option<f64>,
    moves: usize,
    best_moves: usize,
    marks: [usize; Mark::ALL.len()],
}

impl Summary {
    pub fn of<'a>(judgements: impl Iterator<Item = &'a Judgement>) -> Self {
        let mut summary = Self { accuracy: None, moves: 0, best_moves: 0, marks: [0; _] };
        let (mut earned, mut staked) = (0.0, 0.0);
        for judgement in judgements {
            earned += judgement.weight() * judgement.accuracy();
            staked += judgement.weight();
            summary.accuracy = Some(earned / staked);
            summary.moves += 1;
            summary.best_moves += usize::from(judgement.is_best);
            if let Some(mark) = judgement.mark() {
                summary.marks[mark as usize] += 1;
            }
        }
        summary
    }

    /// Each figure, under its heading.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let overall = [
            ("Accuracy", self.accuracy.map_or("-".to_owned(), percent)),
            ("Best moves", format!("{} of {}", self.best_moves, self.moves)),
        ];
        let counts = Mark::ALL.map(|mark| (mark.plural(), self.marks[mark as usize].to_string()));
        overall.into_iter().chain(counts).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::review::Value;

    fn judged(before: f64, after: f64) -> Judgement {
        Judgement { mover: Color::Black, before, after, is_best: false, misses_mate: false }
    }

    #[test]
    fn a_lead_of_600_is_a_chance_of_73_percent() {
        assert_eq!(Value::Centipawns(-600).to_string(), "White 73% (+600)");
        assert_eq!(percent(Value::Centipawns(-600).chance(Color::Black)), "27%");
    }

    #[test]
    fn marks_follow_the_loss_and_spare_the_best_move() {
        let marks = [0.9, 0.46, 0.44, 0.39, 0.29].map(|after| judged(0.5, after).mark());
        let [small, middling, large, _] = Mark::ALL.map(Some);
        assert_eq!(marks, [None, None, small, middling, large]);
        assert_eq!(Judgement { is_best: true, ..judged(0.5, 0.0) }.mark(), None);
    }

    #[test]
    fn playing_on_in_a_lost_game_does_not_earn_accuracy() {
        let game = [vec![judged(0.5, 0.5), judged(0.5, 0.0)], vec![judged(0.0, 0.0); 20]].concat();
        assert_eq!(Summary::of(game.iter()).figures()[0].1, "56%");
    }

    #[test]
    fn accuracy_is_a_share_whatever_the_values() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut chance = || (random.f64() * 1.4 - 0.2).clamp(0.0, 1.0);
            let game = [(); 3].map(|()| judged(chance(), chance()));
            let accuracy = Summary::of(game.iter()).accuracy.unwrap();
            assert!((0.0..=1.0).contains(&accuracy), "{game:?}");
        }
    }
}
