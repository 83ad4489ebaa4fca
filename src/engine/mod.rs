//! The engine: its options, and its searches.
//!
//! [`Engine::analyse`], [`Engine::analyse_with`] and [`Engine::evaluate`] judge a position on the
//! calling thread. [`Engine::go`] plays a move in the background, as a GUI has it do:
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

mod analysis;
mod background;
mod bench;
mod book;
mod engine_option;
mod error;
pub(crate) mod eval;
pub(crate) mod files;
mod host;
mod lag;
pub mod mate;
mod network_cache;
mod network_name;
mod openings;
mod option_files;
mod options;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod tunable;
mod turn;
pub mod usi;
pub(crate) mod vectors;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

pub(crate) use bench::{BENCH_DEPTH, bench};
pub use engine_option::EngineOption;
pub use error::{EngineError, OptionError};
pub use host::{Host, Native};
pub(crate) use openings::{Openings, below, wander};
pub(crate) use options::{EMPTY, Kind, entering_king_names, entering_king_rule};
pub(crate) use search::Level;
pub use search::{Bound, Candidate, Clock, Decision, Event, Limits, PvLine, Score};

use crate::board::{Game, Rules};
use crate::engine::eval::{Evaluator, Model};
use crate::engine::mate::Solver;
use crate::engine::search::{Control, Listener, Owner, Plan, Pool, Signal, Task};
use crate::util::memory::within_reach;
use background::Background;
use book::BookCache;
use host::Stopwatch;
use lag::Lag;
use network_cache::NetworkCache;
use network_name::NetworkName;
use option_files::OptionFiles;
use options::Options;
use turn::{Search, Turn};

/// For guessing the reply to a book move that names none. It takes a few milliseconds.
const REPLY_NODES: u64 = 3000;

/// A network, with its architecture and its scale.
type NetworkSettings = (NetworkName, String, Option<i32>);

/// What a pool was made from. While these stay the same, setting options costs nothing.
#[derive(PartialEq)]
struct PoolSettings {
    threads: usize,
    table_megabytes: usize,
    network: NetworkSettings,
    policy: Option<PathBuf>,
}

/// The engine, with its threads, transposition table, network and book. Dropping it ends a search.
pub struct Engine {
    host: Arc<dyn Host>,
    listener: Listener,
    /// As they were set.
    requested: Options,
    /// The same, with what the option files override.
    options: Options,
    option_files: OptionFiles,
    option_files_are_stale: bool,
    background: Option<Background>,
    /// `None` until it is loaded, and while a turn has it.
    pool: Option<Pool>,
    pool_settings: Option<PoolSettings>,
    /// The version of the file that the pool's policy came from.
    policy_stamp: Option<files::Stamp>,
    /// For [`Engine::evaluate`].
    evaluator: Option<(NetworkSettings, Evaluator)>,
    networks: NetworkCache,
    book: BookCache,
    has_searched: bool,
    lag: Lag,
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Engine {
    /// An engine with the default options. It allocates nothing large until it is loaded.
    ///
    /// `on_event` is called from any thread, and must not call the engine.
    pub fn new(on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self::on(Arc::new(Native), on_event)
    }

    /// As [`Engine::new`], on another system than the operating system.
    pub fn on(host: Arc<dyn Host>, on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            host,
            listener: Arc::new(on_event),
            requested: Options::new(),
            options: Options::new(),
            option_files: OptionFiles::default(),
            option_files_are_stale: true,
            background: None,
            pool: None,
            pool_settings: None,
            policy_stamp: None,
            evaluator: None,
            networks: NetworkCache::default(),
            book: BookCache::default(),
            has_searched: false,
            lag: Lag::default(),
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
        self.requested.has_book_options_per_side =
            option_files::wants_book_options_per_side(&*self.host)?;
        self.options = self.option_files.apply(&self.requested);
        Ok(())
    }

    fn read_option_files(&mut self) -> Result<(), EngineError> {
        if self.option_files_are_stale {
            let outcome = self.option_files.read(&self.requested, &self.listener, &*self.host);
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

    #[cfg(feature = "review")]
    pub(crate) fn host(&self) -> Arc<dyn Host> {
        self.host.clone()
    }

    pub(crate) fn threads(&self) -> usize {
        self.options.threads().min(self.host.max_threads()).max(1)
    }

    /// Loads the network, allocates the table and starts the threads, unless a search is running.
    /// A search does this too, but on its own clock. Only this reads a network or a policy again whose
    /// file has been rewritten, so that none changes in the middle of a game.
    ///
    /// # Errors
    ///
    /// A network, memory or threads that cannot be had.
    pub fn load(&mut self) -> Result<(), EngineError> {
        if !self.background.as_mut().is_some_and(Background::is_running) {
            self.wait();
            let policy = self.policy_file().ok().flatten();
            let policy = policy.and_then(|path| files::Stamp::of(&*self.host, &path));
            if self.networks.forget_if_rewritten(&*self.host) || policy != self.policy_stamp {
                self.pool = None;
            }
            self.pool = Some(self.take_pool()?);
        }
        Ok(())
    }

    /// The pool that the options ask for, which is a new one only if they have changed.
    fn take_pool(&mut self) -> Result<Pool, EngineError> {
        self.read_option_files()?;
        let (threads, table_megabytes) = (self.threads(), self.options.table_megabytes());
        let (host, network) = (self.host.clone(), self.network_settings());
        let policy = self.options.policy().map(PathBuf::from);
        let wanted = Some(PoolSettings { threads, table_megabytes, network, policy });
        // The old table goes first, or both would have to fit.
        if let Some(pool) = self.pool.take().filter(|_| self.pool_settings == wanted) {
            return Ok(pool);
        }
        (self.pool_settings, self.evaluator, self.has_searched) = (wanted, None, false);
        let asked = self.options.threads();
        if asked > threads {
            let note = format!("Threads is {asked}, but this system allows only {threads}");
            (self.listener)(Event::Message(note));
        }
        let model = self.model()?;
        let policy_file = self.policy_file().map_err(EngineError::network)?;
        self.policy_stamp = policy_file.as_ref().and_then(|path| files::Stamp::of(&*host, path));
        let policy = match policy_file {
            Some(path) => files::read_policy(&*host, &path).map_err(EngineError::network)?,
            None => search::policy::Weights::built_in(),
        };
        Pool::new(threads, table_megabytes, &model, &policy, &host).map_err(EngineError::resources)
    }

    fn policy_file(&self) -> Result<Option<PathBuf>> {
        self.options.policy().map(|name| files::locate(&*self.host, "policy", &[name])).transpose()
    }

    fn network_settings(&self) -> NetworkSettings {
        let options = &self.options;
        (options.network(), options.network_architecture().into(), options.network_scale())
    }

    /// A network that cannot be loaded is an error, never a reason to use another evaluation.
    fn model(&mut self) -> Result<Model, EngineError> {
        let (name, architecture, scale) = self.network_settings();
        self.networks
            .get(name, &architecture, scale, &self.listener, &*self.host)
            .map_err(EngineError::network)
    }

    /// Opens the book, which only [`Engine::go`] uses.
    pub(crate) fn prepare_book(&mut self) {
        self.book.prepare(self.options.book(), &self.listener, &*self.host);
    }

    /// Forgets earlier searches, so that the next game does not depend on them.
    pub fn new_game(&mut self) {
        self.stop();
        if let Some(pool) = &mut self.pool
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
        let turn = self.begin(game, limits);
        match Background::start(turn, self.listener.clone(), &*self.host) {
            Ok(background) => self.background = Some(background),
            Err(error) => {
                self.refuse(&format!("cannot start a thread: {error}"), &Limits::default());
                (self.listener)(Event::Decision(Decision::Resign));
            }
        }
    }

    /// As [`Engine::go`] on this thread, for limits that end the search. The decision is returned,
    /// and is no event.
    pub(crate) fn decide(&mut self, game: &Game, limits: Limits) -> Decision {
        let mut turn = self.begin(game, limits);
        let signals = |patience| {
            std::thread::sleep(patience);
            None
        };
        let decision = turn.run(Owner { listener: &*self.listener, signals: &signals });
        self.end(turn);
        decision
    }

    /// Starts the clock of a turn, which is to be run and then given to [`Engine::end`].
    fn begin(&mut self, game: &Game, limits: Limits) -> Turn {
        let stopwatch = Stopwatch::start(&self.host);
        self.stop();
        let pool = match self.take_pool() {
            Ok(pool) => pool,
            Err(error) => return self.refuse(&error.to_string(), &limits),
        };
        let is_free = !limits.infinite && limits.moves.is_empty() && self.options.lines() == 1;
        let plan = if is_free { self.options.plan(game) } else { Plan::default() };
        match self.book_move(game, &limits, plan) {
            // Pondering fills the table for the moves after the book, and needs a reply to start from.
            Some(book_move @ Decision::Move { best, ponder: reply })
                if limits.ponder || (reply.is_none() && self.options.ponders()) =>
            {
                let (ponder, moves) = (limits.ponder, vec![best]);
                let nodes = (!ponder).then_some(REPLY_NODES);
                let limits = Limits { ponder, moves, nodes, ..Limits::default() };
                self.begin_search(pool, (game, limits), Plan::default(), stopwatch).after(book_move)
            }
            Some(decision) => {
                self.pool = Some(pool);
                Turn::known(decision, &limits)
            }
            None => self.begin_search(pool, (game, limits), plan, stopwatch),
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
        self.book.answer((game, limits), (filter, plan), seed, (&self.listener, &*self.host))
    }

    fn begin_search(
        &mut self,
        pool: Pool,
        (game, mut limits): (&Game, Limits),
        plan: Plan,
        stopwatch: Stopwatch,
    ) -> Turn {
        self.lag.begin_move(game.position().move_number(), limits.clock);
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
        let task = Task { game, limits, settings };
        let control = Control::new(&task, stopwatch);
        self.has_searched = true;
        Turn::Search(Box::new(Search { pool, task, control, book_move: None, time_spent: None }))
    }

    /// Answers a `go` that cannot be searched: with `reason` now, and by resigning when a
    /// decision is due.
    fn refuse(&self, reason: &str, limits: &Limits) -> Turn {
        (self.listener)(Event::Message(format!("cannot search: {reason}")));
        Turn::known(Decision::Resign, limits)
    }

    /// Takes back the pool of a turn that has run, and learns from its time.
    fn end(&mut self, turn: Turn) {
        let Turn::Search(search) = turn else { return };
        if let Some(&clock) = search.control.ponder_hit_clock.get() {
            self.lag.begin_move(search.task.game.position().move_number(), Some(clock));
        }
        if let Some(time) = search.time_spent {
            self.lag.end_move(time);
        }
        self.pool = Some(search.pool);
    }

    /// Ends the search, and returns once its decision has been sent.
    pub fn stop(&mut self) {
        self.signal(Signal::Stop);
        self.wait();
    }

    /// Waits for a search that ends by itself: one that is not infinite, and not pondering.
    pub fn wait(&mut self) {
        if let Some(turn) = self.background.take().and_then(Background::wait) {
            self.end(turn);
        }
    }

    /// The opponent has played the move that the search ponders on, so our clock runs. `clock`,
    /// if given, replaces that of the search's limits.
    pub fn ponder_hit(&mut self, clock: Option<Clock>) {
        self.signal(Signal::PonderHit(clock));
    }

    fn signal(&self, signal: Signal) {
        if let Some(background) = &self.background {
            background.signal(signal);
        }
    }

    /// A mate solver. The search gives up its table, so that the two never need memory together.
    pub(crate) fn mate_solver(&mut self) -> Result<Solver> {
        self.stop();
        self.pool = None;
        let megabytes = within_reach(self.options.table_megabytes());
        Ok(Solver::new(megabytes)
            .context("cannot start the mate solver")?
            .with_threads(self.threads())
            .with_host(self.host.clone()))
    }
}
