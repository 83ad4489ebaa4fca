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
mod children;
mod dfpn;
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
mod shorten;
mod simulation;
mod table;
mod value;

use anyhow::Result;

use crate::board::{Move, Position, Stage};
use dfpn::{Dfpn, Scope};
use limits::Monitor;
pub use limits::{Limits, Progress};
use node::{Counting, Node};
use pv::MatePv;
pub(crate) use resumable::ResumableSolver;
use simulation::SimulationCache;
use table::ProofTable;
use value::{UNBOUNDED, Value};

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

/// The first moves that [`Solver::other_first_moves`] could not refute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FirstMoves {
    pub mating: Vec<Move>,
    pub undecided: Vec<Move>,
}

/// Solves one problem at a time, on the caller's thread. Each search starts from an empty table,
/// so without a time limit its answer and its node count are always the same.
pub struct Solver {
    table: ProofTable,
    simulation: SimulationCache,
    nodes: u64,
}

impl Solver {
    /// A solver whose table may grow to `megabytes`. Memory is touched only as it grows.
    pub fn new(megabytes: usize) -> Result<Self> {
        let bytes = megabytes.saturating_mul(1 << 20);
        let simulation = SimulationCache::new(bytes / 16)?;
        let table = ProofTable::new(bytes.saturating_sub(simulation.bytes()))?;
        Ok(Self { table, simulation, nodes: 0 })
    }

    /// The nodes that the last search took.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Looks for a mate by the side to move.
    pub fn solve(&mut self, position: &Position, limits: Limits) -> Answer {
        let root = Node::root(position, Counting::Book);
        self.run(limits, |search| match search.solve(&root, UNBOUNDED, u64::MAX, Scope::Own) {
            Ok(Value::Proven { checks, .. }) => match MatePv::read(search, &root, checks, &[]) {
                Ok(line) => {
                    search.monitor.limit_nodes(limits.shortening_nodes);
                    Answer::Mate(shorten::shorten(search, line))
                }
                Err(_) => Answer::Unknown,
            },
            Ok(Value::Disproven { cycle: None, .. }) => Answer::NoMate,
            _ => Answer::Unknown,
        })
    }

    /// Tries every first check but `solution` for a mate of any length.
    pub(crate) fn other_first_moves(
        &mut self,
        position: &Position,
        solution: Move,
        limits: Limits,
    ) -> FirstMoves {
        let root = Node::root(position, Counting::Book);
        let mut open: Vec<_> =
            position.moves(Stage::Checks).into_iter().filter(|&mv| mv != solution).collect();
        let mut found = FirstMoves::default();
        self.run(limits, |search| {
            // Turns of growing length, so that one hard move does not starve the others.
            let mut effort: u64 = 1 << 10;
            while !open.is_empty() {
                open.retain(|&mv| {
                    search.unwind(0);
                    match search.solve(&root.after(mv), UNBOUNDED, effort, Scope::Own) {
                        Ok(Value::Open(_)) => return true,
                        Ok(Value::Proven { .. }) => found.mating.push(mv),
                        Ok(Value::Disproven { cycle: None, .. }) => {}
                        _ => found.undecided.push(mv),
                    }
                    false
                });
                effort = effort.saturating_mul(2);
            }
        });
        found
    }

    fn run<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        self.table.clear();
        self.simulation.clear();
        self.run_on(limits, work)
    }

    /// As [`Solver::run`], with what the last search left in the table.
    fn run_on<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Dfpn) -> T) -> T {
        let monitor = Monitor::new(limits);
        let mut search = Dfpn::new(&mut self.table, &mut self.simulation, monitor);
        let result = work(&mut search);
        self.nodes = search.monitor.nodes;
        result
    }
}

#[cfg(test)]
mod tests;
