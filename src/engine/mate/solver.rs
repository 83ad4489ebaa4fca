//! The solver: its memory, and one search at a time in it.

use std::sync::Arc;

use super::answer::Answer;
use super::dfpn::Dfpn;
use super::dfpn::monitor::Monitor;
use super::limits::Limits;
use super::lines::best_line::best_line;
use super::nodes::node::{Counting, Node};
use super::tables::simulation::SimulationCache;
use super::tables::table::SharedTable;
use crate::board::Position;
use crate::engine::host::{Host, Native, Stopwatch};

/// The system refused the memory for a [`Solver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate {megabytes} MB for the mate solver")]
pub struct OutOfMemory {
    pub(crate) megabytes: usize,
}

/// Solves one problem at a time. Each search starts from an empty table, so on one thread and
/// without a time limit its answer and its node count are always the same.
pub struct Solver {
    table: SharedTable,
    simulation: SimulationCache,
    pub(super) bytes: usize,
    threads: usize,
    pub(super) host: Arc<dyn Host>,
    pub(super) nodes: u64,
}

impl Solver {
    /// A solver whose table may grow to `megabytes`. Memory is touched only as it grows.
    ///
    /// # Errors
    /// If the system refuses that much memory.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let bytes = megabytes.saturating_mul(1 << 20);
        let simulation = SimulationCache::new(bytes / 16).map_err(|_| OutOfMemory { megabytes })?;
        let table = SharedTable::new(bytes.saturating_sub(simulation.bytes()))
            .map_err(|_| OutOfMemory { megabytes })?;
        Ok(Self { table, simulation, bytes, threads: 1, host: Arc::new(Native), nodes: 0 })
    }

    /// Lets `threads` threads, the caller's among them, work on each problem.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Takes the time from `host`, and not from the operating system.
    #[must_use]
    pub fn with_host(self, host: Arc<dyn Host>) -> Self {
        Self { host, ..self }
    }

    /// The nodes that the last search took, on all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Looks for a mate by the side to move.
    pub fn solve(&mut self, position: &Position, limits: Limits) -> Answer {
        let root = Node::root(position, Counting::Book);
        self.run(limits, |search| best_line(search, &root, limits.shortening_nodes))
    }

    /// As [`Solver::solve`], but a side that is in check from a side with no king is the defender.
    /// The line then starts with an evasion, and is empty if that side is already mated.
    ///
    /// ```
    /// use hisshi::engine::mate::{Answer, Limits, Solver};
    ///
    /// let checked = "4k4/4G4/4P4/9/9/9/9/9/9 w - 1".parse()?;
    /// let answer = Solver::new(1)?.solve_problem(&checked, Limits::default());
    /// assert!(matches!(answer, Answer::Mate(mate) if mate.line.is_empty()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_problem(&mut self, position: &Position, limits: Limits) -> Answer {
        let root = Node::of_problem(position, Counting::Book);
        self.run(limits, |search| best_line(search, &root, limits.shortening_nodes))
    }

    pub(super) fn run<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        self.table.clear();
        self.simulation.clear();
        self.run_on(limits, work)
    }

    /// As [`Solver::run`], with what the last search left in the table.
    pub(super) fn run_on<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        let monitor = Monitor::new(limits, Stopwatch::start(&self.host));
        let mut search = Dfpn::new(&self.table, &self.simulation, monitor, self.threads);
        let result = work(&mut search);
        self.nodes = search.monitor.nodes;
        result
    }
}
