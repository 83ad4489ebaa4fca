//! How good each move was, and how well each side played.

use super::assessment::Assessment;
use super::value::points;
use crate::board::{Color, Move};

/// The least losses of winning chance that get each mark.
pub const INACCURACY: f64 = 0.05;
pub const MISTAKE: f64 = 0.1;
const BLUNDER: f64 = 0.2;
/// A move that loses this much is half as accurate as the best.
const HALVING_LOSS: f64 = 0.1;
/// What a move weighs in a game that is already decided, against 1 in an even one.
const LEAST_WEIGHT: f64 = 0.01;

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It lost 5 points of the chance of winning, or more.
    Inaccuracy,
    /// It lost 10 or more.
    Mistake,
    /// It lost 20 or more.
    Blunder,
    /// There was a mate, and now there is none.
    MissedMate,
    /// The same for a brinkmate (必至).
    MissedBrinkmate,
    /// A threat of mate (詰めろ) was not met.
    IgnoredThreat,
}

use Mark::*;

impl Mark {
    pub(super) const ALL: [Self; 6] =
        [Inaccuracy, Mistake, Blunder, MissedMate, MissedBrinkmate, IgnoredThreat];

    /// Its name in JSON, such as `missed_mate`.
    pub fn key(self) -> &'static str {
        match self {
            Inaccuracy => "inaccuracy",
            Mistake => "mistake",
            Blunder => "blunder",
            MissedMate => "missed_mate",
            MissedBrinkmate => "missed_brinkmate",
            IgnoredThreat => "ignored_threat",
        }
    }

    /// As it is printed after the move, such as `??`.
    pub fn symbol(self) -> &'static str {
        match self {
            Inaccuracy => "?!",
            Mistake => "?",
            Blunder | IgnoredThreat => "??",
            MissedMate | MissedBrinkmate => "?#",
        }
    }

    /// Whether the solver had a win that the player did not take.
    pub fn is_missed_win(self) -> bool {
        matches!(self, MissedMate | MissedBrinkmate)
    }
}

/// How good one move was.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    /// Who played it.
    pub mover: Color,
    /// The mover's chance of winning before it, from 0 to 1.
    pub before: f64,
    /// The same after it.
    pub after: f64,
    /// Whether the engine would have played it.
    pub is_best: bool,
    /// A mark that the solver gives, which says more than the size of the loss.
    oversight: Option<Mark>,
}

impl Judgement {
    pub(super) fn of(mv: Move, before: &Assessment, after: &Assessment) -> Self {
        let mover = before.turn;
        let chances = [before, after].map(|assessment| assessment.value.chance(mover));
        let is_costly = chances[0] - chances[1] >= INACCURACY;
        // Two searches never agree exactly, so the engine's own choice is allowed a little.
        let is_best =
            before.index_of(mv) == Some(0) || before.first_choice == Some(mv) && !is_costly;
        let is_solution = before.solution().is_some_and(|index| before.index_of(mv) == Some(index));
        let still_wins = after.value.winner() == Some(mover);
        let oversights = [
            (MissedMate, before.mate.is_some() && after.escapes_mate),
            (IgnoredThreat, before.threat.is_some() && after.mate.is_some() && is_costly),
            (MissedBrinkmate, before.brinkmate.is_some() && after.escapes_brinkmate && !still_wins),
        ];
        let oversight =
            oversights.into_iter().find(|&(_, holds)| holds && !is_best && !is_solution);
        let [before, after] = chances;
        Self { mover, before, after, is_best, oversight: oversight.map(|(mark, _)| mark) }
    }

    /// Of losing on the spot.
    pub(super) fn forfeit(before: &Assessment) -> Self {
        let (mover, oversight) = (before.turn, before.mate.as_ref().map(|_| MissedMate));
        Self { mover, before: before.value.chance(mover), after: 0.0, is_best: false, oversight }
    }

    /// The chance of winning that it cost. The best move costs none.
    pub fn loss(&self) -> f64 {
        if self.is_best { 0.0 } else { (self.before - self.after).max(0.0) }
    }

    /// The loss as a reader works it out from the two chances that are shown.
    pub(super) fn points_lost(&self) -> i32 {
        points(self.before) - points(self.after)
    }

    pub(super) fn is_turning_point(&self) -> bool {
        self.loss() >= INACCURACY
    }

    /// What was wrong with it, if anything.
    pub fn mark(&self) -> Option<Mark> {
        let thresholds = [(BLUNDER, Blunder), (MISTAKE, Mistake), (INACCURACY, Inaccuracy)];
        let by_loss = thresholds.into_iter().find(|&(least, _)| self.loss() >= least);
        self.oversight.or(by_loss.map(|(_, mark)| mark))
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
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// From 0 to 1, or `None` with no moves.
    pub accuracy: Option<f64>,
    /// How many were judged.
    pub moves: usize,
    /// How many of those the engine would have played.
    pub best_moves: usize,
    /// In the order of [`Mark::ALL`].
    pub(super) marks: [usize; Mark::ALL.len()],
}

impl Summary {
    /// How many of its moves have `mark`.
    pub fn count(&self, mark: Mark) -> usize {
        self.marks[mark as usize]
    }

    pub(super) fn of<'a>(judgements: impl Iterator<Item = &'a Judgement>) -> Self {
        let mut summary = Self::default();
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::tools::language::Language;
    use crate::tools::review::value::{Value, percent};

    fn judged(before: f64, after: f64) -> Judgement {
        Judgement { mover: Color::Black, before, after, is_best: false, oversight: None }
    }

    #[test]
    fn a_lead_of_600_is_a_chance_of_73_percent() {
        let value = Value::Centipawns(-600);
        let texts = Language::ALL.map(|language| value.describe(language, &Position::start()));
        assert_eq!(texts, ["White 73% (+600)", "後手 73%（+600）"]);
        assert_eq!(percent(value.chance(Color::Black)), "27%");
    }

    #[test]
    fn marks_follow_the_loss_and_spare_the_best_move() {
        let marks = [0.9, 0.46, 0.44, 0.39, 0.29].map(|after| judged(0.5, after).mark());
        assert_eq!(marks, [None, None, Some(Inaccuracy), Some(Mistake), Some(Blunder)]);
        assert_eq!(Judgement { is_best: true, ..judged(0.5, 0.0) }.mark(), None);
    }

    #[test]
    fn the_loss_that_is_shown_is_the_difference_of_the_chances_that_are() {
        let judgement = judged(0.856, 0.474);
        assert_eq!([judgement.before, judgement.after].map(percent), ["86%", "47%"]);
        assert_eq!(judgement.points_lost(), 39);
    }

    #[test]
    fn playing_on_in_a_lost_game_does_not_earn_accuracy() {
        let game = [vec![judged(0.5, 0.5), judged(0.5, 0.0)], vec![judged(0.0, 0.0); 20]].concat();
        assert_eq!(Summary::of(game.iter()).accuracy.map(percent).unwrap(), "56%");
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
