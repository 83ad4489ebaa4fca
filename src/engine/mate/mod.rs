//! The mate solver: df-pn over checks and evasions. `docs/mate.md` explains the method.
//!
//! The side to move attacks, and must check with every move. [`search`] proves or disproves a mate
//! within a budget of checks, [`line`] reads the proof's main line, and [`shorten`] searches again
//! with smaller budgets until that line is the shortest.

mod branch;
mod combine;
mod estimate;
mod key;
mod line;
mod node;
mod path;
mod pieces;
mod precedent;
mod prospect;
mod resumable;
mod search;
mod shorten;
mod table;
mod tally;
mod value;
mod watch;

use anyhow::Result;

use crate::board::{Move, Position, Stage};
use line::Line;
use node::{Counting, Node};
use precedent::Precedents;
pub use resumable::ResumableSolver;
use search::{Scope, Search};
use table::Table;
use value::{UNBOUNDED, Value};
use watch::Watch;
pub use watch::{Limits, Progress};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Mate(Mate),
    /// It is proved that no run of checks mates.
    NoMate,
    /// The search was stopped, or reached a limit.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mate {
    /// Both sides' moves. After the last, the defender has none but futile interpositions.
    pub line: Vec<Move>,
    /// Whether it is proved to be the shortest attack against the longest defence.
    pub is_shortest: bool,
}

/// The first moves that [`Solver::other_first_moves`] could not refute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FirstMoves {
    pub mating: Vec<Move>,
    pub undecided: Vec<Move>,
}

/// Solves one problem at a time, on the caller's thread. Each search starts from an empty table,
/// so without a time limit its answer and its node count are always the same.
pub struct Solver {
    table: Table,
    precedents: Precedents,
    nodes: u64,
}

impl Solver {
    /// A solver whose table may grow to `megabytes`. Memory is touched only as it grows.
    pub fn new(megabytes: usize) -> Result<Self> {
        let bytes = megabytes.saturating_mul(1 << 20);
        let precedents = Precedents::new(bytes / 16)?;
        let table = Table::new(bytes.saturating_sub(precedents.bytes()))?;
        Ok(Self { table, precedents, nodes: 0 })
    }

    /// The nodes that the last search took.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Looks for a mate by the side to move.
    pub fn solve(&mut self, position: &Position, limits: Limits) -> Answer {
        let root = Node::root(position, Counting::Book);
        self.run(limits, |search| match search.solve(&root, UNBOUNDED, u64::MAX, Scope::Own) {
            Ok(Value::Mate { checks, .. }) => match Line::read(search, &root, checks, &[]) {
                Ok(line) => {
                    search.watch.limit_nodes(limits.shortening_nodes);
                    Answer::Mate(shorten::shorten(search, line))
                }
                Err(_) => Answer::Unknown,
            },
            Ok(Value::Escape { cycle: None, .. }) => Answer::NoMate,
            _ => Answer::Unknown,
        })
    }

    /// Tries every first check but `solution` for a mate of any length.
    pub fn other_first_moves(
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
                        Ok(Value::Mate { .. }) => found.mating.push(mv),
                        Ok(Value::Escape { cycle: None, .. }) => {}
                        _ => found.undecided.push(mv),
                    }
                    false
                });
                effort = effort.saturating_mul(2);
            }
        });
        found
    }

    fn run<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Search) -> T) -> T {
        self.table.clear();
        self.precedents.clear();
        self.run_on(limits, work)
    }

    /// As [`Solver::run`], with what the last search left in the table.
    fn run_on<T>(&mut self, limits: Limits, work: impl FnOnce(&mut Search) -> T) -> T {
        let watch = Watch::new(limits);
        let mut search = Search::new(&mut self.table, &mut self.precedents, watch);
        let result = work(&mut search);
        self.nodes = search.watch.nodes;
        result
    }
}

#[cfg(test)]
mod tests;
