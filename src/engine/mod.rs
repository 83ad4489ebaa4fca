//! The engine: its options, and searches that run in the background or are waited for.
//!
//! ```
//! use std::sync::mpsc::channel;
//!
//! use hisshi::engine::{Decision, Engine, Event, Limits};
//!
//! let (sender, events) = channel();
//! let mut engine = Engine::new(move |event| drop(sender.send(event)));
//! engine.load()?;
//! engine.new_game();
//!
//! let mut limits = Limits::default();
//! limits.infinite = true;
//! engine.go(&"sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1".parse()?, limits);
//! for event in &events {
//!     match event {
//!         Event::Line(line) if line.score.mate_plies() == Some(1) => engine.stop(),
//!         Event::Decision(Decision::Move { best, .. }) => {
//!             assert_eq!(best.to_string(), "G*5b");
//!             break;
//!         }
//!         _ => {}
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod book;
mod engine_option;
mod error;
pub(crate) mod eval;
mod files;
mod lag;
pub mod mate;
mod network;
mod openings;
mod option_files;
mod options;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod tunable;
pub(crate) mod usi;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result};

pub(crate) use bench::{BENCH_DEPTH, bench};
pub use engine_option::EngineOption;
pub use error::{EngineError, OptionError};
pub(crate) use openings::{Openings, below, wander};
pub(crate) use options::{EMPTY, Kind, entering_king_names, entering_king_rule};
pub(crate) use search::Level;
pub use search::{Bound, Candidate, Clock, Decision, Event, Limits, PvLine, Score};

use crate::board::{Game, Position, Rules};
use crate::engine::eval::{Evaluator, Model};
use crate::engine::mate::Solver;
use crate::engine::search::{Listener, Plan, Pool, Search, Task};
use crate::util::memory::within_reach;
use crate::util::workers::lock;
use book::BookCache;
use lag::Lag;
use network::{NetworkCache, NetworkName};
use option_files::OptionFiles;
use options::Options;

/// What a pool was made from. While these stay the same, setting options costs nothing.
#[derive(PartialEq, Eq)]
struct PoolSettings {
    threads: usize,
    table_megabytes: usize,
    /// With its architecture and its scale.
    network: (NetworkName, String, Option<i32>),
}

/// A search that has been started, and not yet waited for.
struct Running {
    search: Search,
    /// Set just before the decision is sent, so that whoever has heard it sees the search as over.
    has_decided: Arc<AtomicBool>,
    move_number: u32,
    ponder_hit_clock: Arc<OnceLock<Clock>>,
}

/// The engine, with its threads, transposition table, network and book. Dropping it ends a search.
pub struct Engine {
    listener: Listener,
    /// As they were set.
    requested: Options,
    /// The same, with what the option files override.
    options: Options,
    option_files: OptionFiles,
    option_files_are_stale: bool,
    // Declared before the pool, so that it is stopped first.
    running: Option<Running>,
    pool: Option<(PoolSettings, Pool)>,
    networks: NetworkCache,
    book: BookCache,
    has_searched: bool,
    lag: Lag,
    /// A decision that needed no search and is not yet due, with the limits of its `go`.
    held: Option<(Decision, Limits)>,
}

impl Engine {
    /// An engine with the default options. It allocates nothing large until it is loaded.
    ///
    /// `on_event` is called from any thread, and must not call the engine.
    pub fn new(on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            listener: Arc::new(on_event),
            requested: Options::new(),
            options: Options::new(),
            option_files: OptionFiles::default(),
            option_files_are_stale: true,
            running: None,
            pool: None,
            networks: NetworkCache::default(),
            book: BookCache::default(),
            has_searched: false,
            lag: Lag::default(),
            held: None,
        }
    }

    /// Sends the events of later searches to `on_event` instead.
    pub(crate) fn listen(&mut self, on_event: impl Fn(Event) + Send + Sync + 'static) {
        self.listener = Arc::new(on_event);
    }

    /// Sets an option, for the searches that start from now on.
    ///
    /// # Errors
    ///
    /// An unknown name, or a value out of range. Nothing has changed then.
    pub fn set(&mut self, option: EngineOption) -> Result<(), OptionError> {
        if let EngineOption::Named { name, .. } = &option
            && let Some(note) = self.requested.why_unneeded(name)
        {
            (self.listener)(Event::Message(note));
            return Ok(());
        }
        #[cfg(feature = "tune")]
        if let EngineOption::Named { name, value } = &option
            && let Some(tunable) = search::TUNABLES.iter().find(|tunable| tunable.name == name)
        {
            let expected = format!("a whole number from {} to {}", tunable.min, tunable.max);
            let found = crate::board::excerpt(value);
            return tunable.set(value).ok_or(OptionError::Value {
                name: tunable.name,
                expected,
                found,
            });
        }
        option.apply(&mut self.requested)?;
        self.options = self.option_files.apply(&self.requested);
        self.option_files_are_stale = true;
        Ok(())
    }

    /// Sets one of [`options::OPTIONS`].
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        Ok(self.set(EngineOption::Named { name: name.into(), value: value.into() })?)
    }

    /// Obeys `engine_options.txt` from now on, and reads the option files again before a search.
    fn watch_option_files(&mut self) {
        self.option_files.reads_engine_options = true;
        self.option_files_are_stale = true;
    }

    /// Reads `engine_option_profile.txt`, which decides which options there are.
    fn read_option_profile(&mut self) -> Result<()> {
        self.requested.has_book_options_per_side = option_files::wants_book_options_per_side()?;
        self.options = self.option_files.apply(&self.requested);
        Ok(())
    }

    fn read_option_files(&mut self) -> Result<(), EngineError> {
        if self.option_files_are_stale {
            let outcome = self.option_files.read(&self.requested, &self.listener);
            self.options = self.option_files.apply(&self.requested);
            outcome.map_err(EngineError::network)?;
            self.option_files_are_stale = false;
        }
        Ok(())
    }

    pub(crate) fn level(&self) -> Level {
        self.options.level()
    }

    pub(crate) fn rules(&self) -> Rules {
        self.options.rules()
    }

    pub(crate) fn threads(&self) -> usize {
        self.options.threads()
    }

    /// Loads the network, allocates the table and starts the threads, unless a search is running.
    /// A search does this too, but on its own clock.
    ///
    /// # Errors
    ///
    /// A network, memory or threads that cannot be had.
    pub fn load(&mut self) -> Result<(), EngineError> {
        if let Some(Running { search, has_decided, .. }) = &self.running
            && search.is_running()
            && !has_decided.load(SeqCst)
        {
            return Ok(());
        }
        self.wait();
        self.read_option_files()?;
        let (threads, table_megabytes) = (self.threads(), self.options.table_megabytes());
        let network = (
            self.options.network(),
            self.options.network_architecture().into(),
            self.options.network_scale(),
        );
        let settings = PoolSettings { threads, table_megabytes, network };
        if self.pool.as_ref().is_some_and(|(made, _)| *made == settings) {
            return Ok(());
        }
        // The old table goes first, or both would have to fit.
        (self.pool, self.has_searched) = (None, false);
        let model = self.model().map_err(EngineError::network)?;
        let pool = Pool::new(threads, table_megabytes, &model).map_err(EngineError::resources)?;
        self.pool = Some((settings, pool));
        Ok(())
    }

    pub(crate) fn prepare(&mut self) -> Result<()> {
        Ok(self.load()?)
    }

    /// A network that cannot be loaded is an error, never a reason to use another evaluation.
    fn model(&mut self) -> Result<Model> {
        self.networks.get(
            self.options.network(),
            self.options.network_architecture(),
            self.options.network_scale(),
            &self.listener,
        )
    }

    /// Opens the book, which only [`Engine::go`] uses.
    pub(crate) fn prepare_book(&mut self) {
        self.book.prepare(self.options.book(), &self.listener);
    }

    /// Forgets earlier searches, so that the next game does not depend on them.
    pub fn new_game(&mut self) {
        self.stop();
        if let Some((_, pool)) = &self.pool
            && std::mem::take(&mut self.has_searched)
        {
            pool.clear();
        }
    }

    /// Finds a move for the last position of `game`, under the rules that the options give: in the
    /// book, or by starting a search in the background. Any earlier search is stopped first.
    ///
    /// Exactly one [`Event::Decision`] follows. If [`Engine::load`] fails, that is a resignation,
    /// after an [`Event::Message`] with the cause.
    pub fn go(&mut self, game: &Game, limits: Limits) {
        let started = Instant::now();
        self.stop();
        if let Err(error) = self.load() {
            return self.refuse(&error.to_string(), limits);
        }
        let is_free = !limits.infinite && limits.moves.is_empty() && self.options.lines() == 1;
        let plan = if is_free { self.options.plan(game) } else { Plan::default() };
        match self.book_move(game, &limits, plan) {
            Some(decision) => self.decide(decision, limits),
            None => self.start((game, limits), plan, started, self.listener.clone()),
        }
    }

    fn book_move(&mut self, game: &Game, limits: &Limits, plan: Plan) -> Option<Decision> {
        let position = game.position();
        let is_game = limits.clock.is_some() || limits.ponder;
        let is_analysis = limits.infinite || (!is_game && self.options.lines() > 1);
        let can_declare = position.declaration(self.rules().entering_king).is_ok();
        if is_analysis || can_declare || position.move_number() > self.options.book_moves() {
            return None;
        }
        self.prepare_book();
        let (filter, seed) =
            (self.options.book_filter(position.turn()), self.options.seed(position));
        self.book.answer((game, limits), (filter, plan), seed, &self.listener)
    }

    /// The pool must be loaded and idle.
    fn start(
        &mut self,
        (game, mut limits): (&Game, Limits),
        plan: Plan,
        started: Instant,
        listener: Listener,
    ) {
        let move_number = game.position().move_number();
        self.lag.begin_move(move_number, limits.clock);
        let mut settings = self.options.search_settings(game.position(), self.lag.average);
        settings.plan = plan;
        if limits.infinite {
            settings.level = Level::FULL;
        } else {
            limits.depth = limits.depth.or(self.options.depth_limit());
            let asked = limits.nodes.or(self.options.nodes_limit());
            limits.nodes = asked.into_iter().chain(settings.level.nodes()).min();
        }
        let mut game = game.clone();
        game.rules = self.options.rules();
        let (has_decided, ponder_hit_clock) = (Arc::<AtomicBool>::default(), Arc::default());
        limits.ponder_hit_clock = Arc::clone(&ponder_hit_clock);
        let task = Task { game, limits, settings };
        let decided = has_decided.clone();
        let listener = Arc::new(move |event| {
            decided.fetch_or(matches!(event, Event::Decision(_)), SeqCst);
            listener(event);
        });
        let search = self.pool.as_ref().map(|(_, pool)| pool.start(task, started, listener));
        self.running =
            search.map(|search| Running { search, has_decided, move_number, ponder_hit_clock });
        self.has_searched = true;
    }

    /// Answers a `go` that cannot be searched: with `reason` now, and by resigning when a
    /// decision is due.
    pub(crate) fn refuse(&mut self, reason: &str, limits: Limits) {
        self.stop();
        (self.listener)(Event::Message(format!("cannot search: {reason}")));
        self.decide(Decision::Resign, limits);
    }

    /// Sends `decision` when `limits` allow it.
    fn decide(&mut self, decision: Decision, limits: Limits) {
        let is_held = limits.infinite || limits.ponder;
        self.held = Some((decision, limits));
        if !is_held {
            self.stop();
        }
    }

    /// Searches within `limits`, which must end it, and gives the best line instead of events.
    pub(crate) fn think(&mut self, game: &Game, limits: Limits) -> Result<Option<PvLine>> {
        Ok(self.analyse(game, limits)?.into_iter().next())
    }

    /// The best line within `limits`, for a game that is not over.
    pub(crate) fn best_line(&mut self, game: &Game, limits: Limits) -> Result<PvLine> {
        let mut line = self.think(game, limits)?;
        // In a wild position a few nodes may not be enough for even one move.
        if line.is_none() {
            line = self.think(game, Limits { depth: Some(1), ..Limits::default() })?;
        }
        line.with_context(|| format!("the search could judge no move in {}", game.position()))
    }

    /// Searches the last position of `game`, without the book and without events, and returns as
    /// many lines as [`EngineOption::MultiPv`] asks for, the best first. There is none if the side
    /// to move has no move or wins by declaring, or if the limits end before any move is searched.
    ///
    /// # Errors
    ///
    /// Limits that would never end the search, and those of [`Engine::load`].
    pub fn analyse(&mut self, game: &Game, limits: Limits) -> Result<Vec<PvLine>, EngineError> {
        if limits.infinite || limits.ponder || !(limits.is_fixed() || limits.clock.is_some()) {
            return Err(EngineError::NoLimit);
        }
        self.stop();
        self.load()?;
        let outcome = Arc::new(Mutex::new(Ok(Vec::new())));
        let slot = outcome.clone();
        let keep_last = move |event| {
            let outcome = &mut *lock(&slot);
            match (event, outcome.as_mut()) {
                (Event::Line(line), Ok(lines)) => {
                    lines.truncate(line.rank - 1);
                    lines.push(line);
                }
                // A search speaks only of its own failure.
                (Event::Message(failure), _) => *outcome = Err(EngineError::SearchFailed(failure)),
                _ => {}
            }
        };
        self.start((game, limits), Plan::default(), Instant::now(), Arc::new(keep_last));
        self.wait();
        let outcome = &mut *lock(&outcome);
        std::mem::replace(outcome, Ok(Vec::new()))
    }

    /// Calls `work` on the thread that searches, so that [`Engine::think`] has no other to wake.
    /// That saves a tenth of the time of very short searches.
    pub(crate) fn on_search_thread<R: Send>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<R> + Send,
    ) -> Result<R> {
        self.stop();
        self.load()?;
        match self.pool.as_ref().map(|(_, pool)| pool.threads.clone()) {
            Some(threads) => threads.install(|| work(self)),
            None => work(self),
        }
    }

    /// Ends the search, and returns once its decision has been sent.
    pub fn stop(&mut self) {
        if let Some(running) = &self.running {
            running.search.stop();
        }
        self.wait();
        if let Some((decision, _)) = self.held.take() {
            (self.listener)(Event::Decision(decision));
        }
    }

    /// Waits for a search that ends by itself: one that is not infinite, and not pondering.
    pub fn wait(&mut self) {
        if let Some(time) = self.running.take().and_then(|running| running.search.wait()) {
            self.lag.end_move(time);
        }
    }

    /// The opponent has played the move that the search ponders on, so our clock runs. `clock`,
    /// if given, replaces that of the search's limits.
    pub fn ponder_hit(&mut self, clock: Option<Clock>) {
        if let Some(running) = &self.running {
            if clock.is_some_and(|clock| running.ponder_hit_clock.set(clock).is_ok()) {
                self.lag.begin_move(running.move_number, clock);
            }
            running.search.ponder_hit();
        } else if self.held.as_ref().is_some_and(|(_, limits)| !limits.infinite) {
            self.stop();
        }
    }

    /// A mate solver. The search gives up its table, so that the two never need memory together.
    pub(crate) fn mate_solver(&mut self) -> Result<Solver> {
        self.stop();
        self.pool = None;
        let megabytes = within_reach(self.options.table_megabytes());
        Ok(Solver::new(megabytes)
            .context("cannot start the mate solver")?
            .with_threads(self.threads()))
    }

    /// The static evaluation for the side to move, in the model's own units.
    pub(crate) fn evaluate(&mut self, position: &Position) -> Result<i32> {
        self.read_option_files()?;
        let mut evaluator = Evaluator::new(&self.model()?);
        evaluator.reset(position);
        Ok(evaluator.evaluate(position))
    }
}
