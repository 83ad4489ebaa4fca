//! The engine, as an opponent and as an adviser.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Result;

use crate::board::{Game, Position, Rules};
use crate::engine::mate::{self, Answer, Solver};
use crate::engine::{Clock, Decision, Engine, Event, Level, Limits, PvLine};

/// For a hint, and for a move when there is no clock.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);
const SOLVER_MEGABYTES: usize = 16;
/// Enough for the threats that a person can read.
const THREAT_NODES: u64 = 100_000;

pub struct Opponent {
    engine: Engine,
    events: Receiver<Event>,
    solver: Solver,
    move_time: Option<Duration>,
}

impl Opponent {
    /// `move_time` bounds every search. Most levels stop far sooner.
    pub fn new(mut engine: Engine, move_time: Option<Duration>) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        engine.listen(move |event| drop(sender.send(event)));
        engine.load()?;
        Ok(Self { engine, events, solver: Solver::new(SOLVER_MEGABYTES)?, move_time })
    }

    pub fn rules(&self) -> Rules {
        self.engine.rules()
    }

    fn set_level(&mut self, level: Level) -> Result<()> {
        self.engine.set_option("SkillLevel", &level.number().to_string())
    }

    /// What the engine does, and anything that it had to say, such as that a book is missing.
    pub(super) fn decide(
        &mut self,
        game: &Game,
        level: Level,
        clock: Option<Clock>,
    ) -> Result<(Decision, Vec<String>)> {
        self.set_level(level)?;
        let limits = match clock {
            Some(_) => Limits { clock, move_time: self.move_time, ..Limits::default() },
            None => self.fixed_limits(),
        };
        let decision = self.engine.decide(game, limits);
        let message = |event| if let Event::Message(text) = event { Some(text) } else { None };
        Ok((decision, self.events.try_iter().filter_map(message).collect()))
    }

    fn fixed_limits(&self) -> Limits {
        Limits { move_time: self.move_time.or(Some(DEFAULT_MOVE_TIME)), ..Limits::default() }
    }

    /// The best line at full strength, if there is a move to make.
    pub(super) fn hint(&mut self, game: &Game) -> Result<Option<PvLine>> {
        self.set_level(Level::FULL)?;
        let line = self.engine.analyse(game, self.fixed_limits())?.into_iter().next();
        // A weak level would otherwise find the strong reply in the transposition table.
        self.engine.new_game();
        Ok(line)
    }

    /// The length of the mate that threatens the side to move.
    pub(super) fn threat(&mut self, position: &Position) -> Option<usize> {
        let limits = mate::Limits { nodes: Some(THREAT_NODES), ..mate::Limits::default() };
        let Answer::Mate(mate) = self.solver.threat(position, limits) else { return None };
        Some(mate.line.len())
    }
}
