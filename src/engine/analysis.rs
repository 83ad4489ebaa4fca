//! Judging a position on the calling thread.

use std::cell::RefCell;
use std::time::Duration;

use super::eval::Evaluator;
use super::eval::material::PAWN;
use super::host::Stopwatch;
use super::search::{Owner, Plan, Signal};
use super::{Engine, EngineError, Event, Limits, PvLine};
use crate::board::{Game, Position};

impl Engine {
    /// Searches the last position of `game`, without the book and without events, and returns as
    /// many lines as [`MultiPv`](super::EngineOption::MultiPv) asks for, the best first. There is
    /// none if the side to move has no move or wins by declaring. If the limits end before any move
    /// is searched, a search of one ply follows.
    ///
    /// # Errors
    ///
    /// Limits that would never end the search, and those of [`Engine::load`].
    pub fn analyse(&mut self, game: &Game, limits: Limits) -> Result<Vec<PvLine>, EngineError> {
        if limits.infinite || limits.ponder || !(limits.is_fixed() || limits.clock.is_some()) {
            return Err(EngineError::NoLimit);
        }
        self.analyse_for_a_line(game, limits, |_| {}, || false)
    }

    /// As [`Engine::analyse_with`], followed by a search of one ply if that found no line.
    pub(crate) fn analyse_for_a_line(
        &mut self,
        game: &Game,
        limits: Limits,
        report: impl FnMut(&PvLine),
        stop: impl FnMut() -> bool,
    ) -> Result<Vec<PvLine>, EngineError> {
        let one_ply = Limits { depth: Some(1), moves: limits.moves.clone(), ..Limits::default() };
        let lines = self.analyse_with(game, limits, report, stop)?;
        if lines.is_empty() {
            self.analyse_with(game, one_ply, |_| {}, || false)
        } else {
            Ok(lines)
        }
    }

    /// As [`Engine::analyse`], but it gives `report` the lines as they are found, and ends as soon as
    /// `stop` says so, perhaps with no line yet. It needs no other limit.
    ///
    /// Both are called on this thread: `stop` every few hundred nodes, and `report` as often as the
    /// option `PvInterval` allows, and for the last lines. A line replaces the last one of its rank.
    ///
    /// ```
    /// use std::cell::Cell;
    ///
    /// use hisshi::engine::{Engine, Limits, PvLine};
    ///
    /// let depth = Cell::new(0);
    /// let report = |line: &PvLine| {
    ///     println!("depth {}: {} at {}", line.depth, line.pv[0], line.score.centipawns());
    ///     depth.set(line.depth);
    /// };
    /// let game = "startpos moves 7g7f".parse()?;
    /// let mut engine = Engine::new(drop);
    /// let lines = engine.analyse_with(&game, Limits::default(), report, || depth.get() >= 5)?;
    /// assert!(lines[0].depth >= 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Engine::load`].
    pub fn analyse_with(
        &mut self,
        game: &Game,
        limits: Limits,
        report: impl FnMut(&PvLine),
        stop: impl FnMut() -> bool,
    ) -> Result<Vec<PvLine>, EngineError> {
        self.stop();
        let pool = self.take_pool()?;
        let (outcome, report, stop) =
            (RefCell::new(Ok(Vec::new())), RefCell::new(report), RefCell::new(stop));
        let listener = |event| {
            let outcome = &mut *outcome.borrow_mut();
            match (event, outcome.as_mut()) {
                (Event::Line(line), Ok(lines)) => {
                    report.borrow_mut()(&line);
                    lines.truncate(line.rank - 1);
                    lines.push(line);
                }
                // A search speaks only of its own failure.
                (Event::Message(failure), _) => *outcome = Err(EngineError::SearchFailed(failure)),
                _ => {}
            }
        };
        // A search that has time to wait is over, and nobody wants its decision.
        let signals = |patience: Duration| {
            (!patience.is_zero() || stop.borrow_mut()()).then_some(Signal::Stop)
        };
        let mut turn =
            self.begin_search(pool, (game, limits), Plan::default(), Stopwatch::start(&self.host));
        turn.run(Owner { listener: &listener, signals: &signals });
        self.end(turn);
        outcome.into_inner()
    }

    /// The static evaluation: what the network makes of `position` with no search, in centipawns for
    /// the side to move. It knows nothing of checks or mates.
    ///
    /// ```
    /// use hisshi::engine::Engine;
    ///
    /// // White moves first, with neither rook nor bishop.
    /// let position = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1".parse()?;
    /// assert!(Engine::new(drop).evaluate(&position)? < -500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A network that cannot be loaded.
    pub fn evaluate(&mut self, position: &Position) -> Result<i32, EngineError> {
        Ok(self.raw_evaluation(position)? * 100 / PAWN)
    }

    /// The same in the search's own units.
    pub(super) fn raw_evaluation(&mut self, position: &Position) -> Result<i32, EngineError> {
        self.read_option_files()?;
        let wanted = self.network_settings();
        let mut evaluator = match self.evaluator.take() {
            Some((settings, evaluator)) if settings == wanted => evaluator,
            _ => Evaluator::new(&self.model()?),
        };
        evaluator.reset(position);
        let value = evaluator.evaluate(position);
        self.evaluator = Some((wanted, evaluator));
        Ok(value)
    }
}
