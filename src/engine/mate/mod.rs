//! The mate solver, for problems (tsume) and for the endings of games.
//!
//! The side to move attacks, and must check with every move. It needs no king.
//!
//! ```
//! use hisshi::engine::mate::{Answer, Limits, Solver};
//!
//! let problem = "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1".parse()?;
//! let mut limits = Limits::default();
//! limits.nodes = Some(100_000);
//! let Answer::Mate(mate) = Solver::new(16)?.solve(&problem, limits) else { panic!("no mate") };
//! assert_eq!((mate.line.len(), mate.is_shortest), (3, true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `dfpn` proves or disproves a mate within a budget of checks, `pv` reads the proof's main line,
// and `shorten` searches again with smaller budgets until that line is the shortest.
mod backup;
pub(crate) mod batch;
mod brinkmate;
mod children;
mod continuation;
mod cooks;
mod dfpn;
mod entry;
mod initial_numbers;
mod key;
mod limits;
mod mate_odds;
mod node;
mod path;
mod proof_numbers;
mod proof_pieces;
mod pv;
mod resumable;
mod rounds;
mod shorten;
mod simulation;
mod table;
mod value;
mod variations;

use crate::board::{Move, Position};
pub(crate) use brinkmate::Refutation;
pub use brinkmate::{Brinkmate, BrinkmateAnswer, MAX_BRINKMATE_PLIES};
pub(crate) use cooks::{OtherMate, OtherMateKind};
use dfpn::{Dfpn, Scope};
use limits::Monitor;
pub use limits::{Limits, Progress};
pub(crate) use node::is_defenders_turn;
use node::{Counting, Node};
use pv::MatePv;
pub(crate) use resumable::ResumableSolver;
use simulation::SimulationCache;
use table::SharedTable;
use value::{UNBOUNDED, Value};
pub(crate) use variations::{DefenceKind, OtherDefence};

/// What a search for a mate found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A mate is proved.
    Mate(Mate),
    /// It is proved that no run of checks mates.
    NoMate,
    /// The search was stopped, or reached a limit.
    Unknown,
}

/// A proved mate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate {
    /// Both sides' moves. After the last, the defender has none but futile interpositions.
    pub line: Vec<Move>,
    /// Whether it is proved to be the shortest attack against the longest defence.
    pub is_shortest: bool,
}

/// The system refused the memory for a [`Solver`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate {megabytes} MB for the mate solver")]
pub struct OutOfMemory {
    megabytes: usize,
}

/// Solves one problem at a time. Each search starts from an empty table, so on one thread and
/// without a time limit its answer and its node count are always the same.
pub struct Solver {
    table: SharedTable,
    simulation: SimulationCache,
    bytes: usize,
    threads: usize,
    nodes: u64,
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
        Ok(Self { table, simulation, bytes, threads: 1, nodes: 0 })
    }

    /// Lets `threads` threads, the caller's among them, work on each problem.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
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

    fn run<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        self.table.clear();
        self.simulation.clear();
        self.run_on(limits, work)
    }

    /// As [`Solver::run`], with what the last search left in the table.
    fn run_on<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        let mut search =
            Dfpn::new(&self.table, &self.simulation, Monitor::new(limits), self.threads);
        let result = work(&mut search);
        self.nodes = search.monitor.nodes;
        result
    }
}

/// Finds a mate from `root`, and spends up to `shortening_nodes` on the line that a book would print.
fn best_line(search: &mut Dfpn, root: &Node, shortening_nodes: Option<u64>) -> Answer {
    search.unwind(0);
    let checks = match search.solve(root, UNBOUNDED, u64::MAX, Scope::Own) {
        Ok(Value::Proven { checks, .. }) => checks,
        Ok(Value::Disproven { cycle: None, .. }) => return Answer::NoMate,
        _ => return Answer::Unknown,
    };
    let Ok(first) = MatePv::read(search, root, checks, &[]) else { return Answer::Unknown };
    let limit = search.monitor.limit_nodes(shortening_nodes);
    let mate = shorten::shorten(search, first);
    search.monitor.restore_limit(limit);
    Answer::Mate(Mate { line: rounds::without_futile_rounds(search, root, mate.line), ..mate })
}

#[cfg(test)]
mod tests;
