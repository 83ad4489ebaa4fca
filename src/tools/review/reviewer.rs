//! Making reviews: the engines that do it, and the games that they refuse.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::analyser::Analyser;
use super::comments;
use super::model::Review;
use super::study::{Progress, study};
use crate::engine::{Engine, EngineError, Host, Native};
use crate::formats::record::Record;

/// In one game. Every position is searched with its whole history.
pub const MAX_MOVES: usize = 2000;

/// How hard a review looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// For each position: 300,000, and never fewer than 1000. Those around a mistake get three
    /// times as many again.
    pub nodes: u64,
    /// How many candidate moves each position gets: 3, and never none.
    pub candidates: usize,
}

impl Settings {
    pub(crate) const MIN_NODES: u64 = 1000;
}

impl Default for Settings {
    fn default() -> Self {
        Self { nodes: 300_000, candidates: 3 }
    }
}

/// Why there is no review.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// The reviewer was given none.
    #[error("there is no engine to review with")]
    NoEngine,
    /// An engine cannot search.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The main line has a pass after this many moves.
    #[error("move {} is a pass, which cannot be reviewed", .0 + 1)]
    Pass(usize),
    /// The main line has more than 2000 moves.
    #[error("the game has more than the limit of {MAX_MOVES} moves")]
    TooLong,
    /// The caller asked for it.
    #[error("the review was stopped")]
    Stopped,
    /// Something else went wrong, as these words say.
    #[error("{0}")]
    Failed(String),
}

impl ReviewError {
    fn of(error: anyhow::Error) -> Self {
        let known = error.downcast().or_else(|error| error.downcast().map(Self::Engine));
        known.unwrap_or_else(|error| Self::Failed(format!("{error:#}")))
    }
}

/// Reviews one game after another. The result is the same with any number of engines.
pub struct Reviewer {
    analysers: Vec<Analyser>,
    nodes: u64,
}

impl Reviewer {
    /// The table is one thread's. The rule is the usual one, with a handicap's pieces counted.
    pub(crate) const OPTIONS: [(&str, &str); 2] =
        [("USI_Hash", "16"), ("EnteringKingRule", "CSARule27H")];

    /// An engine with the options that suit a review. Any may still be changed, such as the network.
    pub fn engine() -> Engine {
        Self::engine_on(Arc::new(Native))
    }

    /// The same, on another system than the operating system.
    pub fn engine_on(host: Arc<dyn Host>) -> Engine {
        let mut engine = Engine::on(host, drop);
        for (name, value) in Self::OPTIONS {
            engine.set_option(name, value).expect("the engine has these options");
        }
        engine
    }

    /// Each of `engines` searches one position at a time, on a thread of its own. A single one is
    /// called from the caller's thread.
    pub fn new(
        engines: impl IntoIterator<Item = Engine>,
        settings: Settings,
    ) -> Result<Self, ReviewError> {
        Self::load(engines, settings).map_err(ReviewError::of)
    }

    /// The same, with an error whose causes can be translated.
    pub(crate) fn load(
        engines: impl IntoIterator<Item = Engine>,
        settings: Settings,
    ) -> anyhow::Result<Self> {
        let analyser = |engine| Analyser::new(engine, settings.candidates.max(1));
        let analysers: Vec<_> = engines.into_iter().map(analyser).collect::<Result<_, _>>()?;
        anyhow::ensure!(!analysers.is_empty(), ReviewError::NoEngine);
        Ok(Self { analysers, nodes: settings.nodes.max(Settings::MIN_NODES) })
    }

    /// Reviews the main line of `record`. `watch` is called on this thread after each search, and
    /// can stop the review.
    pub fn review(
        &mut self,
        record: &Record,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Review, ReviewError> {
        if let Some(plies) = record.first_pass() {
            return Err(ReviewError::Pass(plies));
        } else if record.main.moves.len() > MAX_MOVES {
            return Err(ReviewError::TooLong);
        }
        let mut record = record.clone();
        comments::remove(&mut record);
        let watch = |progress| match watch(progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(ReviewError::Stopped.into()),
        };
        study(record, &mut self.analysers, self.nodes, watch).map_err(ReviewError::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::record::RecordFile;

    fn reviewer(engines: usize) -> Result<Reviewer, ReviewError> {
        let engines = std::iter::repeat_with(Reviewer::engine).take(engines);
        Reviewer::new(engines, Settings { nodes: 0, candidates: 0 })
    }

    fn record(moves: &str) -> Record {
        let file = RecordFile::from_text(&format!("startpos moves {moves}"));
        file.records().next().unwrap().unwrap()
    }

    #[test]
    fn a_stopped_reviewer_goes_on_to_the_same_review_with_any_number_of_engines() {
        let record = record("7g7f 3c3d 8h3c 2b3c");
        let [alone, shared] = [1, 2].map(|engines| {
            let (mut reviewer, mut seen) = (reviewer(engines).unwrap(), Vec::new());
            let stop = |Progress { done, .. }| {
                if done < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            assert_eq!(reviewer.review(&record, stop).err(), Some(ReviewError::Stopped));
            let review = reviewer.review(&record, |progress| {
                seen.push(progress);
                ControlFlow::Continue(())
            });
            let last = seen[seen.len() - 1];
            assert_eq!((seen[0], last.done), (Progress { done: 0, total: 5 }, last.total));
            assert!(last.total > 5 && seen.is_sorted_by_key(|progress| progress.done));
            review.unwrap()
        });
        assert_eq!((alone.turning_points()[0], alone.to_json()), (2, shared.to_json()));
    }

    #[test]
    fn what_cannot_be_reviewed_is_refused() {
        assert_eq!(reviewer(0).err(), Some(ReviewError::NoEngine));
        let mut reviewer = reviewer(1).unwrap();
        let mut refusal = |moves| reviewer.review(&record(moves), |_| ControlFlow::Break(())).err();
        assert_eq!(refusal("7g7f pass 2g2f"), Some(ReviewError::Pass(1)));
        let endless = "5i5h 5a5b 5h5i 5b5a ".repeat(501);
        assert_eq!(refusal(&endless), Some(ReviewError::TooLong));
    }
}
