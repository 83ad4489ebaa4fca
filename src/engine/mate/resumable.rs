//! Mates in a game, where every move counts and a mate that is begun must be finished.

use std::sync::Arc;

use anyhow::Result;

use super::dfpn::{Dfpn, Scope};
use super::lines::pv::MatePv;
use super::nodes::node::{Counting, Node};
use super::nodes::value::{Checks, UNBOUNDED, Value};
use super::{Answer, Limits, Mate, Solver};
use crate::board::{Game, Position};
use crate::engine::host::Host;

/// A solver that keeps its last proof. A fresh search at each move might fail to find the mate
/// again, or find ever longer ones and check in circles.
pub struct ResumableSolver {
    solver: Solver,
    /// The root of the proof in the table, and its length.
    proof: Option<(Node, Checks)>,
}

impl ResumableSolver {
    pub fn new(megabytes: usize, host: Arc<dyn Host>) -> Result<Self> {
        Ok(Self { solver: Solver::new(megabytes)?.with_host(host), proof: None })
    }

    pub fn forget(&mut self) {
        self.proof = None;
    }

    /// The nodes that the last search took.
    pub fn nodes(&self) -> u64 {
        self.solver.nodes
    }

    /// Looks for any mate by the side to move. No defence lasts longer than the line.
    pub fn find(&mut self, position: &Position, limits: Limits) -> Answer {
        let root = Node::root(position, Counting::EveryMove);
        let answer = self.solver.run(limits, |search| first_mate(search, &root, UNBOUNDED));
        self.proof = match &answer {
            Answer::Mate(mate) => Some((root, mate.line.len().div_ceil(2) as Checks)),
            _ => None,
        };
        answer
    }

    /// What is left of the last mate found, if `game` has gone on from there. It is shorter by
    /// the moves played since, whatever they were.
    pub fn resume(&mut self, game: &Game, limits: Limits) -> Option<Mate> {
        self.solver.nodes = 0;
        let (root, checks) = self.proof?;
        let start = game.positions().iter().rposition(|position| *position == root.position)?;
        let played = &game.moves()[start..];
        let budget = checks.checked_sub((played.len() / 2).try_into().ok()?)?;
        let node = played.iter().fold(root, |node, &mv| node.after(mv));
        if !node.attacker_moves {
            return None;
        }
        match self.solver.run_on(limits, |search| first_mate(search, &node, budget)) {
            Answer::Mate(mate) => Some(mate),
            _ => None,
        }
    }
}

fn first_mate(search: &mut Dfpn, node: &Node, budget: Checks) -> Answer {
    match search.solve(node, budget, u64::MAX, Scope::Own) {
        Ok(Value::Proven { checks, .. }) => MatePv::read_within_limits(search, node, checks, &[])
            .map_or(Answer::Unknown, |line| {
                Answer::Mate(Mate { line: line.moves(), is_shortest: false })
            }),
        Ok(Value::Disproven { cycle: None, .. }) => Answer::NoMate,
        _ => Answer::Unknown,
    }
}
