//! The engine, as an opponent and as an adviser.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::board::{Game, Rules};
use crate::engine::{Decision, Engine, Event, Level, Limits, PvLine};

pub struct Opponent {
    engine: Engine,
    events: Receiver<Event>,
    limits: Limits,
}

impl Opponent {
    /// `move_time` bounds every search. Most levels stop far sooner.
    pub fn new(mut engine: Engine, move_time: Duration) -> Result<Self> {
        let (sender, events) = channel();
        engine.listen(move |event| drop(sender.send(event)));
        engine.prepare()?;
        Ok(Self {
            engine,
            events,
            limits: Limits { move_time: Some(move_time), ..Limits::default() },
        })
    }

    pub fn rules(&self) -> Rules {
        self.engine.rules()
    }

    fn set_level(&mut self, level: Level) -> Result<()> {
        self.engine.set_option("SkillLevel", &level.number().to_string())
    }

    /// What the engine does, and anything that it had to say, such as that a book is missing.
    pub(super) fn decide(&mut self, game: &Game, level: Level) -> Result<(Decision, Vec<String>)> {
        self.set_level(level)?;
        self.engine.go(game, self.limits.clone());
        self.engine.wait();
        let (mut decision, mut messages) = (None, Vec::new());
        for event in self.events.try_iter() {
            match event {
                Event::Decision(made) => decision = Some(made),
                Event::Message(text) => messages.push(text),
                Event::Line(_) | Event::Candidate(_) => {}
            }
        }
        Ok((decision.context("the engine made no move")?, messages))
    }

    pub(super) fn hint(&mut self, game: &Game) -> Result<PvLine> {
        self.set_level(Level::FULL)?;
        let line = self.engine.think(game, self.limits.clone())?;
        // A weak level would otherwise find the strong reply in the table.
        self.engine.new_game();
        line.context("there was no time to find a hint; raise --movetime")
    }
}
