//! One conversation with a GUI.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};

use super::command::{self, Command, split_word};
use super::input::Input;
use super::log::TrafficLog;
use super::output::{self, Output};
use super::{diagram, go, position};
use crate::board::{Game, Perft, Position, excerpt};
use crate::engine::host::{Host, with_deep_stack};
use crate::engine::mate::{self, Answer, MAX_BRINKMATE_PLIES, is_defenders_turn};
use crate::engine::search::{Owner, Signal};
use crate::engine::{BENCH_DEPTH, Clock, Engine, Event, Limits, OptionError, bench, options};
use crate::util::text::one_line;
use crate::util::workers::lock;

const NO_POSITION: &str = "the last position was refused";
/// More faults in one `go` than this are not worth a line each.
const MAX_FAULTS_SHOWN: usize = 5;

/// Speaks USI on this thread, until `quit` or [`Input::End`].
///
/// `receive` gives the next input, if one comes within a time, and may return early with none. The
/// time is zero during a search, which asks every few hundred nodes. `send` gets a line at a time.
///
/// ```
/// use std::sync::{Arc, mpsc};
///
/// use hisshi::engine::Native;
/// use hisshi::engine::usi::{Input, serve};
///
/// let commands = ["position sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1", "go depth 3"];
/// let mut inputs = commands.map(|line| Input::Line(line.into())).into_iter().chain([Input::End]);
/// let (sender, answers) = mpsc::channel();
/// serve(Arc::new(Native), |_| inputs.next(), move |line| drop(sender.send(line.to_owned())));
/// assert_eq!(answers.try_iter().last().unwrap(), "bestmove G*5b");
/// ```
pub fn serve(
    host: Arc<dyn Host>,
    mut receive: impl FnMut(Duration) -> Option<Input> + Send,
    send: impl Fn(&str) + Send + Sync + 'static,
) {
    let mut session = Session::new(host, &mut receive, send);
    with_deep_stack(|| {
        while !session.has_ended {
            if let Some(line) = session.deferred.take().or_else(|| session.receive(Duration::MAX)) {
                session.handle(&line);
            }
        }
    });
}

struct Session<'a> {
    engine: Engine,
    input: &'a mut (dyn FnMut(Duration) -> Option<Input> + Send),
    output: Output,
    log: Arc<Mutex<TrafficLog>>,
    /// `None` after a refused `position`, so that no move is given for an older one.
    game: Option<Game>,
    /// A command that came during a `go`, and waits for its answer. No other is read meanwhile.
    deferred: Option<String>,
    is_searching: bool,
    /// The search has a depth, node or time limit of its own, as a script gives it.
    is_scripted: bool,
    game_is_over: bool,
    has_ended: bool,
}

impl<'a> Session<'a> {
    fn new(
        host: Arc<dyn Host>,
        input: &'a mut (dyn FnMut(Duration) -> Option<Input> + Send),
        send: impl Fn(&str) + Send + Sync + 'static,
    ) -> Self {
        let log = Arc::<Mutex<TrafficLog>>::default();
        let for_output = log.clone();
        let output = Output(Arc::new(move |line| {
            send(line);
            lock(&for_output).write('<', line);
        }));
        let for_engine = output.clone();
        let mut engine = Engine::on(host, move |event| for_engine.event(event));
        engine.read_option_profile().unwrap_or_else(|error| output.message(error));
        engine.watch_option_files();
        Self {
            engine,
            input,
            output,
            log,
            game: Some(Game::new(Position::start())),
            deferred: None,
            is_searching: false,
            is_scripted: false,
            game_is_over: false,
            has_ended: false,
        }
    }

    /// The next line to obey, if one comes within `patience`.
    fn receive(&mut self, patience: Duration) -> Option<String> {
        let input = (self.input)(patience)?;
        if let Input::Line(text) | Input::Unreadable { text, .. } = &input {
            lock(&self.log).write('>', text);
        }
        match input {
            Input::Line(line) => return Some(line),
            Input::Unreadable { cause, text } => {
                self.output.message(cause);
                match split_word(&text).0 {
                    "go" => return Some(text),
                    word if word.contains("position") => self.game = None,
                    _ => {}
                }
            }
            Input::End => self.has_ended = true,
        }
        None
    }

    fn handle(&mut self, line: &str) {
        let command = command::parse(line);
        if let Err(error) = command.and_then(|command| command.map_or(Ok(()), |one| self.obey(one)))
        {
            self.output.message(error);
        }
        self.update_log();
    }

    /// A command or an option file may have named another file.
    fn update_log(&self) {
        let outcome = lock(&self.log).follow(self.engine.options.log_file());
        outcome.unwrap_or_else(|error| self.output.message(error));
    }

    /// Does `work`, which asks for signals. The commands that are none are obeyed meanwhile.
    fn listening<R>(&mut self, work: impl FnOnce(&dyn Fn(Duration) -> Option<Signal>) -> R) -> R {
        self.is_searching = true;
        let session = RefCell::new(&mut *self);
        let result = work(&|patience| session.borrow_mut().hear(patience));
        self.is_searching = false;
        result
    }

    fn hear(&mut self, patience: Duration) -> Option<Signal> {
        if self.deferred.is_some() || (self.has_ended && !self.is_scripted) {
            return Some(Signal::Stop);
        }
        let line = self.receive(patience)?;
        match command::parse(&line) {
            Ok(Some(Command::PonderHit(text))) => Some(Signal::PonderHit(self.clock(text))),
            Ok(Some(command)) if command.ends_search() => {
                self.deferred = Some(line);
                Some(Signal::Stop)
            }
            _ => {
                self.handle(&line);
                None
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Usi => self.output.identify(&self.engine.options),
            Command::IsReady => self.get_ready(),
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => self.engine.new_game(),
            Command::Position(text) => {
                self.game = None;
                self.game = Some(position::parse(text).context("position refused")?);
            }
            Command::Go(text) => self.go(text)?,
            Command::Stop | Command::PonderHit(_) => {}
            Command::GameOver => self.game_is_over = true,
            Command::Quit => self.has_ended = true,
            Command::Diagram => self.output.say(diagram::draw(&self.position()?)),
            Command::Eval => {
                let value = self.engine.raw_evaluation(&self.position()?)?;
                self.output.say(format_args!("eval = {value}"));
            }
            Command::Moves => {
                let mut moves = self.position()?.legal_moves();
                moves.sort_by_cached_key(ToString::to_string);
                self.output.say(output::joined(&moves));
            }
            Command::GetOption(name) => self.print_options(name)?,
            Command::Bench(depth) => self.bench(depth)?,
            Command::Help => self.output.say(command::HELP),
        }
        Ok(())
    }

    fn get_ready(&mut self) {
        self.engine.watch_option_files();
        if !self.is_searching {
            // Clearing a large table is slow, and after `usinewgame` the clock may be running.
            if std::mem::take(&mut self.game_is_over) {
                self.engine.new_game();
            }
            self.engine.load().unwrap_or_else(|error| self.output.message(error));
            self.engine.prepare_book();
        }
        self.update_log();
        self.output.say("readyok");
    }

    /// A GUI shows only the number of a level.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let old_level = self.engine.level();
        self.engine.set_option(name, value)?;
        let level = self.engine.level();
        if level != old_level {
            self.output.message(format_args!("SkillLevel {} is called {level}", level.number()));
        }
        Ok(())
    }

    /// In YaneuraOu's form, which scripts read. With no `name`, every option.
    fn print_options(&mut self, name: &str) -> Result<()> {
        self.engine.read_option_files().unwrap_or_else(|error| self.output.message(error));
        let chosen = match name {
            "" => self.engine.options.offered().collect(),
            _ => vec![options::find(name).ok_or_else(|| OptionError::Unknown(excerpt(name)))?],
        };
        for (name, kind) in chosen {
            let value = one_line(&self.engine.options.value(kind));
            self.output.say(format_args!("Options[{name}] = {value}"));
        }
        Ok(())
    }

    /// Runs to its end before the next command is read: ShogiBench sends `quit` right after it.
    fn bench(&mut self, depth: &str) -> Result<()> {
        let depth = if depth.is_empty() { BENCH_DEPTH } else { go::number("bench", Some(depth))? };
        bench(&mut self.engine, depth, |line| {
            self.output.say(line);
            Ok(())
        })
    }

    /// With early ponder, ShogiHome sends the clocks with `ponderhit` and not with `go ponder`.
    fn clock(&self, text: &str) -> Option<Clock> {
        let Limits { clock, move_time, .. } = self.limits("ponderhit", text);
        clock.or(move_time.map(|byoyomi| Clock { byoyomi, ..Clock::default() }))
    }

    fn limits(&self, command: &'static str, text: &str) -> Limits {
        let (limits, faults) = go::parse_limits(text, self.game.as_ref().map(Game::position));
        for fault in faults.into_iter().take(MAX_FAULTS_SHOWN) {
            self.output.message(fault.context(command));
        }
        limits
    }

    fn position(&self) -> Result<Position> {
        self.game.as_ref().map(|game| *game.position()).context(NO_POSITION)
    }

    fn go(&mut self, text: &str) -> Result<()> {
        self.game_is_over = false;
        // A search reports a fault in the files itself, and the other kinds of `go` need no network.
        _ = self.engine.read_option_files();
        match split_word(text) {
            ("perft", depth) => self.perft(depth)?,
            ("mate", time) => self.solve(time).unwrap_or_else(|error| {
                self.output.message(error);
                self.output.say(output::mate_answer(&Answer::Unknown));
            }),
            _ => self.search(text),
        }
        Ok(())
    }

    fn search(&mut self, text: &str) {
        let limits = self.limits("go", text);
        self.is_scripted = limits.is_fixed() && !limits.infinite && !limits.ponder;
        let mut turn = match &self.game {
            Some(game) => {
                if limits.can_declare(game.position(), self.engine.rules()) {
                    self.output.declaration_score();
                } else if !game.position().has_legal_move() {
                    self.output.mated_score();
                }
                self.engine.begin(game, limits)
            }
            None => self.engine.refuse(NO_POSITION, &limits),
        };
        let listener = self.engine.listener.clone();
        let decision = self.listening(|signals| turn.run(Owner { listener: &*listener, signals }));
        listener(Event::Decision(decision));
        self.engine.end(turn);
    }

    /// Answers with exactly one `checkmate` line. With no `time`, only an answer or a stop ends it.
    fn solve(&mut self, time: &str) -> Result<()> {
        let time = match time {
            "" | "infinite" => None,
            _ => Some(go::time("go mate", Some(time))?),
        };
        self.is_scripted = time.is_some();
        let (position, output) = (self.position()?, self.output.clone());
        let seeks_brinkmate =
            self.engine.options.seeks_brinkmate() && !is_defenders_turn(&position);
        let mut solver = self.engine.mate_solver()?;
        output.say(self.listening(|signals| {
            let limits = mate::Limits {
                time,
                stop: Some(&|| signals(Duration::ZERO) == Some(Signal::Stop)),
                progress: Some(&|progress| output.mate_progress(progress)),
                ..mate::Limits::default()
            };
            if seeks_brinkmate {
                output::brinkmate_answer(solver.brinkmate(&position, MAX_BRINKMATE_PLIES, limits))
            } else {
                output::mate_answer(&solver.solve_problem(&position, limits))
            }
        }));
        Ok(())
    }

    fn perft(&mut self, depth: &str) -> Result<()> {
        let depth = go::number("go perft", Some(depth).filter(|depth| !depth.is_empty()))?;
        let (position, threads) = (self.position()?, self.engine.threads());
        let session = Mutex::new(&mut *self);
        let interrupt = || session.try_lock().is_ok_and(|mut session| session.is_stop_next());
        let perft = Perft { threads, interrupt: Some(&interrupt), ..Perft::default() };
        let counts = perft.run(&position, depth).context("go perft")?;
        self.output.say(output::perft_answer(&counts));
        Ok(())
    }

    /// Any other command waits for a count: scripts send it at once, and want both answers.
    fn is_stop_next(&mut self) -> bool {
        if self.deferred.is_none()
            && let Some(line) = self.receive(Duration::ZERO)
        {
            match command::parse(&line) {
                Ok(Some(_)) => self.deferred = Some(line),
                _ => self.handle(&line),
            }
        }
        self.deferred.as_ref().is_some_and(|line| split_word(line).0 == "stop")
    }
}
