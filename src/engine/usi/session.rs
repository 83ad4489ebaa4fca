//! One conversation with a GUI.

use std::ops::ControlFlow;

use anyhow::{Context, Result};

use super::command::{self, Command, split_word};
use super::job::Job;
use super::output::{self, message, say};
use super::{diagram, go, position};
use crate::board::{Game, Position, excerpt};
use crate::engine::mate::Answer;
use crate::engine::{BENCH_DEPTH, Clock, Engine, Limits, OptionError, bench, options};
use crate::util::text::{LineError, one_line};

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
        let (mut engine, game) = (Engine::new(output::event), Some(Game::new(Position::start())));
        engine.read_option_profile().unwrap_or_else(message);
        engine.watch_option_files();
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
            Command::Usi => output::identify(&self.engine.options),
            Command::IsReady => {
                // Clearing a large table is slow, and after `usinewgame` the clock may be running.
                if std::mem::take(&mut self.game_is_over) {
                    self.engine.new_game();
                }
                self.engine.watch_option_files();
                if !self.mate.as_ref().is_some_and(Job::is_running) {
                    self.mate = None;
                    self.engine.load().unwrap_or_else(message);
                }
                self.engine.prepare_book();
                say("readyok");
            }
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => {
                self.stop();
                self.engine.new_game();
            }
            Command::Position(text) => {
                self.game = None;
                self.game = Some(position::parse(text).context("position refused")?);
            }
            Command::Go(text) => self.go(text)?,
            Command::Stop | Command::Quit => self.stop(),
            Command::PonderHit(text) => self.ponder_hit(text),
            Command::GameOver => {
                self.stop();
                self.game_is_over = true;
            }
            Command::Diagram => say(diagram::draw(&self.position()?)),
            Command::Eval => {
                say(format_args!("eval = {}", self.engine.evaluate(&self.position()?)?))
            }
            Command::Moves => {
                let mut moves = self.position()?.legal_moves();
                moves.sort_by_cached_key(ToString::to_string);
                say(output::joined(&moves));
            }
            Command::GetOption(name) => self.print_options(name)?,
            Command::Bench(depth) => self.bench(depth)?,
            Command::Help => say(command::HELP),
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

    /// In YaneuraOu's form, which scripts read. With no `name`, every option.
    fn print_options(&mut self, name: &str) -> Result<()> {
        self.engine.read_option_files().unwrap_or_else(message);
        let chosen = match name {
            "" => self.engine.options.offered().collect(),
            _ => vec![options::find(name).ok_or_else(|| OptionError::Unknown(excerpt(name)))?],
        };
        for (name, kind) in chosen {
            say(format_args!("Options[{name}] = {}", one_line(&self.engine.options.value(kind))));
        }
        Ok(())
    }

    /// Runs to its end before the next command is read: ShogiBench sends `quit` right after it.
    fn bench(&mut self, depth: &str) -> Result<()> {
        let depth = if depth.is_empty() { BENCH_DEPTH } else { go::number("bench", Some(depth))? };
        self.stop();
        bench(&mut self.engine, depth, |line| {
            say(line);
            Ok(())
        })
    }

    /// With early ponder, ShogiHome sends the clocks here and not with `go ponder`.
    fn ponder_hit(&mut self, text: &str) {
        let Limits { clock, move_time, .. } = self.limits("ponderhit", text);
        let fixed = move_time.map(|byoyomi| Clock { byoyomi, ..Clock::default() });
        self.engine.ponder_hit(clock.or(fixed));
    }

    fn limits(&self, command: &'static str, text: &str) -> Limits {
        let (limits, faults) = go::parse_limits(text, self.game.as_ref().map(Game::position));
        for fault in faults.into_iter().take(MAX_FAULTS_SHOWN) {
            message(fault.context(command));
        }
        limits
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
        // A search reports a fault in the files itself, and the other kinds of `go` need no network.
        _ = self.engine.read_option_files();
        match split_word(text) {
            ("perft", depth) => {
                let depth = go::number("go perft", Some(depth).filter(|depth| !depth.is_empty()))?;
                self.perft = Some(Job::perft(self.position()?, depth, self.engine.threads())?);
            }
            ("mate", time) => self.solve(time).unwrap_or_else(|error| {
                message(error);
                say(output::mate_answer(&Answer::Unknown));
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
        let seeks_brinkmate = self.engine.options.seeks_brinkmate();
        self.mate =
            Some(Job::mate(self.engine.mate_solver()?, self.position()?, time, seeks_brinkmate)?);
        Ok(())
    }

    fn search(&mut self, text: &str) {
        let limits = self.limits("go", text);
        self.is_scripted = limits.is_fixed() && !limits.infinite && !limits.ponder;
        match &self.game {
            Some(game) => {
                if limits.can_declare(game.position(), self.engine.rules()) {
                    output::declaration_score();
                } else if !game.position().has_legal_move() {
                    output::mated_score();
                }
                self.engine.go(game, limits);
            }
            None => self.engine.refuse(NO_POSITION, limits),
        }
    }
}
