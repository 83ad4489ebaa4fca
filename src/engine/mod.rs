//! The engine: evaluation, search and mate solver, behind the `Engine` that front ends call.

mod bench;
mod book;
pub(crate) mod eval;
mod files;
mod lag;
pub(crate) mod mate;
mod network;
mod openings;
mod options;
pub(crate) mod search;
#[cfg(test)]
mod tests;
mod tunable;
pub(crate) mod usi;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Error, Result};

pub(crate) use bench::{BENCH_DEPTH, bench};
pub(crate) use openings::{Openings, below, wander};
pub(crate) use options::{EMPTY, Kind, OPTIONS, entering_king_names, entering_king_rule};

use crate::board::{Game, Position, Rules};
use crate::engine::eval::{Evaluator, Model};
use crate::engine::mate::Solver;
pub(crate) use crate::engine::search::{
    Bound, Candidate, Clock, Decision, Event, Level, Limits, PvLine,
};
use crate::engine::search::{Listener, Pool, Search, Task};
use crate::util::memory::within_reach;
use book::BookCache;
use lag::Lag;
use network::{NetworkCache, NetworkName};
use options::Options;

/// What a pool was made from. While these stay the same, setting options costs nothing.
#[derive(PartialEq, Eq)]
struct PoolSettings {
    threads: usize,
    table_megabytes: usize,
    network: (NetworkName, i32),
}

pub(crate) struct Engine {
    listener: Listener,
    options: Options,
    // Declared before the pool, so that it is stopped first.
    search: Option<Search>,
    pool: Option<(PoolSettings, Pool)>,
    networks: NetworkCache,
    book: BookCache,
    has_searched: bool,
    lag: Lag,
    /// A decision that needed no search and is not yet due, with the limits of its `go`.
    held: Option<(Decision, Limits)>,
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
            book: BookCache::default(),
            has_searched: false,
            lag: Lag::default(),
            held: None,
        }
    }

    /// Sends the events of later searches to `on_event` instead.
    pub fn listen(&mut self, on_event: impl Fn(Event) + Send + Sync + 'static) {
        self.listener = Arc::new(on_event);
    }

    /// Sets one of [`OPTIONS`], for the searches that start from now on.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.options.set(name, value)
    }

    pub fn level(&self) -> Level {
        self.options.level()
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
        let network = (self.options.network(), self.options.network_scale());
        let settings = PoolSettings { threads, table_megabytes, network };
        let is_searching = self.search.as_ref().is_some_and(Search::is_running);
        if is_searching || self.pool.as_ref().is_some_and(|(made, _)| *made == settings) {
            return Ok(());
        }
        // The old table goes first, or both would have to fit.
        (self.pool, self.has_searched) = (None, false);
        let pool = Pool::new(threads, table_megabytes, &self.model()?)?;
        self.pool = Some((settings, pool));
        Ok(())
    }

    /// A network that cannot be loaded is an error, never a reason to use another evaluation.
    fn model(&mut self) -> Result<Model> {
        let network = self.networks.get(self.options.network(), &self.listener)?;
        let scale = self.options.network_scale();
        Ok(network.map_or(Model::Material, |network| Model::Network { network, scale }))
    }

    /// Opens the book, which only [`Engine::go`] uses.
    pub fn prepare_book(&mut self) {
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
    /// book, or by starting a search. Exactly one [`Event::Decision`] follows.
    pub fn go(&mut self, game: &Game, limits: Limits) {
        let started = Instant::now();
        self.stop();
        if let Err(error) = self.prepare() {
            self.refuse(&format!("{error:#}"), limits);
        } else if let Some(decision) = self.book_move(game, &limits) {
            self.decide(decision, limits);
        } else {
            self.start(game, limits, started, self.listener.clone());
        }
    }

    fn book_move(&mut self, game: &Game, limits: &Limits) -> Option<Decision> {
        let position = game.position();
        let is_analysis = limits.infinite || (limits.clock.is_none() && self.options.lines() > 1);
        let can_declare = position.declaration(self.rules().entering_king).is_ok();
        if is_analysis || can_declare || position.move_number() > self.options.book_moves() {
            return None;
        }
        self.prepare_book();
        let (margin, seed) = (self.options.book_margin(), self.options.seed(position));
        self.book.answer((game, limits), margin, seed, &self.listener)
    }

    /// The pool must be prepared and idle.
    fn start(&mut self, game: &Game, mut limits: Limits, started: Instant, listener: Listener) {
        self.lag.begin_move(game.position().move_number(), limits.clock);
        let mut settings = self.options.search_settings(game.position(), self.lag.average);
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
        self.search = self.pool.as_ref().map(|(_, pool)| pool.start(task, started, listener));
        self.has_searched = true;
    }

    /// Answers a `go` that cannot be searched: with `reason` now, and by resigning when a
    /// decision is due.
    pub fn refuse(&mut self, reason: &str, limits: Limits) {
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
    pub fn think(&mut self, game: &Game, limits: Limits) -> Result<Option<PvLine>> {
        Ok(self.analyse(game, limits)?.into_iter().next())
    }

    /// The best line in about `nodes` nodes, for a game that is not over.
    pub fn best_line(&mut self, game: &Game, nodes: u64) -> Result<PvLine> {
        let mut line = self.think(game, Limits { nodes: Some(nodes), ..Limits::default() })?;
        // In a wild position a few nodes may not be enough for even one move.
        if line.is_none() {
            line = self.think(game, Limits { depth: Some(1), ..Limits::default() })?;
        }
        line.with_context(|| format!("the search could judge no move in {}", game.position()))
    }

    /// As [`Engine::think`], with as many lines as `MultiPV` asks for, the best first.
    pub fn analyse(&mut self, game: &Game, limits: Limits) -> Result<Vec<PvLine>> {
        self.stop();
        self.prepare()?;
        let outcome = Arc::new(Mutex::new(Ok(Vec::new())));
        let slot = outcome.clone();
        let keep_last = move |event| {
            let outcome = &mut *slot.lock().unwrap_or_else(PoisonError::into_inner);
            match (event, outcome.as_mut()) {
                (Event::Line(line), Ok(lines)) => {
                    lines.truncate(line.rank - 1);
                    lines.push(line);
                }
                // A search speaks only of its own failure.
                (Event::Message(failure), _) => *outcome = Err(Error::msg(failure)),
                _ => {}
            }
        };
        self.start(game, limits, Instant::now(), Arc::new(keep_last));
        self.wait();
        let outcome = &mut *outcome.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(outcome, Ok(Vec::new()))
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
        if let Some((decision, _)) = self.held.take() {
            (self.listener)(Event::Decision(decision));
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
        } else if self.held.as_ref().is_some_and(|(_, limits)| !limits.infinite) {
            self.stop();
        }
    }

    /// A mate solver. The search gives up its table, so that the two never need memory together.
    pub fn mate_solver(&mut self) -> Result<Solver> {
        self.stop();
        self.pool = None;
        Solver::new(within_reach(self.options.table_megabytes()))
    }

    /// The static evaluation for the side to move, in the model's own units.
    pub fn evaluate(&mut self, position: &Position) -> Result<i32> {
        let mut evaluator = Evaluator::new(&self.model()?);
        evaluator.reset(position);
        Ok(evaluator.evaluate(position))
    }
}
