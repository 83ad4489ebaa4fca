//! One conversation with a GUI.

use std::ops::ControlFlow;

use anyhow::{Context, Result};

use super::command::{self, Command, split_word};
use super::job::Job;
use super::output::{self, message, say};
use super::{diagram, go};
use crate::board::{Game, Position};
use crate::engine::Engine;
use crate::engine::mate::Answer;
use crate::util::text::LineError;

const NO_POSITION: &str = "the last position was refused";
/// More faults in one `go` than this are not worth a line each.
const MAX_FAULTS_SHOWN: usize = 5;

pub struct Session {
    engine: Engine,
    /// `None` after a refused `position`, so that no move is given for an older one.
    game: Option<Game>,
    perft: Option<Job>,
    mate: Option<Job>,
    /// The search has a depth, node or time limit of its own, as a script gives it.
    is_scripted: bool,
    game_is_over: bool,
}

impl Session {
    pub fn new() -> Self {
        let (engine, game) = (Engine::new(output::event), Some(Game::new(Position::start())));
        Self { engine, game, perft: None, mate: None, is_scripted: false, game_is_over: false }
    }

    pub fn handle(&mut self, line: &str) -> ControlFlow<()> {
        match command::parse(line) {
            Ok(Some(Command::Quit)) => {
                self.stop();
                return ControlFlow::Break(());
            }
            Ok(Some(command)) => self.obey(command).unwrap_or_else(message),
            Ok(None) => {}
            Err(error) => message(error),
        }
        ControlFlow::Continue(())
    }

    /// A `position` that cannot be read is a refused one, and a `go` still needs its answer.
    pub fn handle_unreadable(&mut self, error: &LineError) -> ControlFlow<()> {
        message(error);
        let LineError::NotUtf8 { bytes, .. } = error else {
            // Nothing but a position grows so long.
            self.game = None;
            return ControlFlow::Continue(());
        };
        let line = String::from_utf8_lossy(bytes);
        match split_word(&line).0 {
            "go" => return self.handle(&line),
            word if word.contains("position") => self.game = None,
            _ => {}
        }
        ControlFlow::Continue(())
    }

    /// At the end of the input, a search that a script asked for may still finish.
    pub fn finish(&mut self) {
        if self.is_scripted {
            self.engine.wait();
            self.mate = None;
        }
        self.stop();
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        // Scripts send their next command without waiting for a count, and want both answers.
        if let (Some(perft), Command::Stop) = (self.perft.take(), &command) {
            perft.stop();
        }
        match command {
            Command::Usi => output::identify(),
            Command::IsReady => {
                // Clearing a large table is slow, and after `usinewgame` the clock may be running.
                if std::mem::take(&mut self.game_is_over) {
                    self.engine.new_game();
                }
                if !self.mate.as_ref().is_some_and(Job::is_running) {
                    self.engine.prepare().unwrap_or_else(message);
                }
                self.engine.prepare_book();
                say("readyok");
            }
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => self.engine.new_game(),
            Command::Position(text) => {
                self.game = None;
                self.game = Some(text.parse().context("position refused")?);
            }
            Command::Go(text) => self.go(text)?,
            Command::Stop | Command::Quit => self.stop(),
            Command::PonderHit => self.engine.ponder_hit(),
            Command::GameOver => {
                self.stop();
                self.game_is_over = true;
            }
            Command::Diagram => say(diagram::draw(&self.position()?)),
            Command::Eval => {
                say(format_args!("eval = {}", self.engine.evaluate(&self.position()?)?))
            }
        }
        Ok(())
    }

    /// A GUI shows only the number of a level.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let old_level = self.engine.level();
        self.engine.set_option(name, value)?;
        let level = self.engine.level();
        if level != old_level {
            message(format_args!("SkillLevel {} is called {level}", level.number()));
        }
        Ok(())
    }

    /// Ends the search or the mate search, and returns once it has answered.
    fn stop(&mut self) {
        self.engine.stop();
        if let Some(mate) = self.mate.take() {
            mate.stop();
        }
    }

    fn position(&self) -> Result<Position> {
        self.game.as_ref().map(|game| *game.position()).context(NO_POSITION)
    }

    fn go(&mut self, text: &str) -> Result<()> {
        self.stop();
        self.game_is_over = false;
        match split_word(text) {
            ("perft", depth) => {
                let depth = go::number("go perft", Some(depth).filter(|depth| !depth.is_empty()))?;
                self.perft = Some(Job::perft(self.position()?, depth, self.engine.threads())?);
            }
            ("mate", time) => self.solve(time).unwrap_or_else(|error| {
                message(error);
                output::mate_answer(&Answer::Unknown);
            }),
            _ => self.search(text),
        }
        Ok(())
    }

    fn solve(&mut self, time: &str) -> Result<()> {
        let time = match time {
            "" | "infinite" => None,
            _ => Some(go::time("go mate", Some(time))?),
        };
        self.is_scripted = time.is_some();
        self.mate = Some(Job::mate(self.engine.mate_solver()?, self.position()?, time)?);
        Ok(())
    }

    fn search(&mut self, text: &str) {
        let (limits, faults) = go::parse_limits(text, self.game.as_ref().map(Game::position));
        for fault in faults.into_iter().take(MAX_FAULTS_SHOWN) {
            message(fault.context("go"));
        }
        self.is_scripted = limits.is_fixed() && !limits.infinite && !limits.ponder;
        match &self.game {
            Some(game) => self.engine.go(game, limits),
            None => self.engine.refuse(NO_POSITION, limits),
        }
    }
}
