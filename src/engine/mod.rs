//! The one face that front ends use: options, go, stop and events.

mod bench;
mod lag;
mod network;
mod openings;
mod options;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Result;

pub use bench::{BENCH_DEPTH, bench};
pub use openings::{Openings, below, wander};
pub use options::{EMPTY, Kind, OPTIONS, entering_king_names, entering_king_rule};

use crate::board::cpu::on_path;
use crate::board::{Game, Position, Rules};
use crate::eval::{Evaluator, Model};
use crate::mate::Solver;
pub use crate::search::{Bound, Clock, Decision, Event, Limits, Line};
use crate::search::{Listener, Pool, Search, Task};
use lag::Lag;
use network::NetworkCache;
use options::Options;

/// What a pool was made from. While these stay the same, setting options costs nothing.
#[derive(PartialEq, Eq)]
struct Recipe {
    threads: usize,
    table_megabytes: usize,
    network: Option<(PathBuf, i32)>,
}

pub struct Engine {
    listener: Listener,
    options: Options,
    // Declared before the pool, so that it is stopped first.
    search: Option<Search>,
    pool: Option<(Recipe, Pool)>,
    networks: NetworkCache,
    has_searched: bool,
    lag: Lag,
    /// The limits of a refused `go`, whose resignation is not yet due.
    held_resignation: Option<Limits>,
}

impl Engine {
    /// `on_event` is called from the search's threads, and must not call the engine.
    pub fn new(on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            listener: Arc::new(on_event),
            options: Options::new(),
            search: None,
            pool: None,
            networks: NetworkCache::default(),
            has_searched: false,
            lag: Lag::default(),
            held_resignation: None,
        }
    }

    /// Sets one of [`OPTIONS`], for the searches that start from now on.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.options.set(name, value)
    }

    pub fn rules(&self) -> Rules {
        self.options.rules()
    }

    pub fn threads(&self) -> usize {
        self.options.threads()
    }

    /// Does the slow work that the options call for, unless a search is running.
    pub fn prepare(&mut self) -> Result<()> {
        let (threads, table_megabytes) = (self.threads(), self.options.table_megabytes());
        let recipe = Recipe { threads, table_megabytes, network: self.options.network() };
        let is_searching = self.search.as_ref().is_some_and(Search::is_running);
        if is_searching || self.pool.as_ref().is_some_and(|(made, _)| *made == recipe) {
            return Ok(());
        }
        // The old table goes first, or both would have to fit.
        (self.pool, self.has_searched) = (None, false);
        let pool = Pool::new(threads, table_megabytes, &self.model()?)?;
        self.pool = Some((recipe, pool));
        Ok(())
    }

    /// A network that cannot be loaded is an error, never a reason to use another evaluation.
    fn model(&mut self) -> Result<Model> {
        let Some((path, scale)) = self.options.network() else { return Ok(Model::Handwritten) };
        Ok(Model::Network { network: self.networks.get(&path, &self.listener)?, scale })
    }

    /// Forgets earlier searches, so that the next game does not depend on them.
    pub fn new_game(&mut self) {
        self.stop();
        if let Some((_, pool)) = &self.pool
            && std::mem::take(&mut self.has_searched)
        {
            pool.forget();
        }
    }

    /// Starts to search the last position of `game`, under the rules that the options give.
    /// Exactly one [`Event::Decision`] follows.
    pub fn go(&mut self, game: &Game, limits: Limits) {
        self.start(game, limits, self.listener.clone());
    }

    fn start(&mut self, game: &Game, mut limits: Limits, listener: Listener) {
        let started = Instant::now();
        self.stop();
        if let Err(error) = self.prepare() {
            return self.refuse(&format!("{error:#}"), limits);
        }
        if !limits.infinite {
            limits.depth = limits.depth.or(self.options.depth_limit());
            limits.nodes = limits.nodes.or(self.options.nodes_limit());
        }
        let mut game = game.clone();
        game.rules = self.options.rules();
        self.lag.begin_move(game.position().move_number(), limits.clock);
        let task = Task { game, limits, settings: self.options.search_settings(self.lag.average) };
        self.search = self.pool.as_ref().map(|(_, pool)| pool.start(task, started, listener));
        self.has_searched = true;
    }

    /// Answers a `go` that cannot be searched: with `reason` now, and by resigning when a
    /// decision is due.
    pub fn refuse(&mut self, reason: &str, limits: Limits) {
        self.stop();
        (self.listener)(Event::Message(format!("cannot search: {reason}")));
        let is_held = limits.infinite || limits.ponder;
        self.held_resignation = Some(limits);
        if !is_held {
            self.stop();
        }
    }

    /// Searches within `limits`, which must end it, and gives the best line instead of events.
    pub fn think(&mut self, game: &Game, limits: Limits) -> Result<Option<Line>> {
        self.stop();
        self.prepare()?;
        let best = Arc::new(Mutex::new(None));
        let slot = best.clone();
        let keep_best = move |event| {
            if let Event::Line(line @ Line { rank: 1, .. }) = event {
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(line);
            }
        };
        self.start(game, limits, Arc::new(keep_best));
        self.wait();
        Ok(best.lock().unwrap_or_else(PoisonError::into_inner).take())
    }

    /// Calls `work` on the thread that searches, so that [`Engine::think`] has no other to wake.
    /// That saves a tenth of the time of very short searches.
    pub fn on_search_thread<R: Send>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<R> + Send,
    ) -> Result<R> {
        self.stop();
        self.prepare()?;
        match self.pool.as_ref().map(|(_, pool)| pool.threads.clone()) {
            Some(threads) => threads.install(|| work(self)),
            None => work(self),
        }
    }

    /// Ends the search, and returns once its decision has been sent.
    pub fn stop(&mut self) {
        if let Some(search) = &self.search {
            search.stop();
        }
        self.wait();
        if self.held_resignation.take().is_some() {
            (self.listener)(Event::Decision(Decision::Resign));
        }
    }

    /// Waits for a search that ends by itself.
    pub fn wait(&mut self) {
        if let Some(thought) = self.search.take().and_then(|search| search.wait()) {
            self.lag.end_move(thought);
        }
    }

    /// The opponent has played the move that the search ponders on, so our clock runs.
    pub fn ponder_hit(&mut self) {
        if let Some(search) = &self.search {
            search.ponder_hit();
        } else if self.held_resignation.as_ref().is_some_and(|limits| !limits.infinite) {
            self.stop();
        }
    }

    /// A mate solver. The search gives up its table, so that the two never need memory together.
    pub fn mate_solver(&mut self) -> Result<Solver> {
        self.stop();
        self.pool = None;
        Solver::new(self.options.table_megabytes())
    }

    /// The static evaluation for the side to move, in the model's own units.
    pub fn evaluate(&mut self, position: &Position) -> Result<i32> {
        let mut evaluator = Evaluator::new(&self.model()?);
        evaluator.reset(position);
        Ok(on_path!(position.code_path(), |cpu| evaluator.evaluate(cpu, position)))
    }
}
