//! Iterative deepening over the length of a brinkmate.

use super::line;
use super::search::BrinkmateSearch;
use super::verdict::{Budget, FIRST_EFFORT, Verdict, more};
use crate::board::{Move, Position};
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::nodes::node::{Counting, Node};

/// The least nodes that the search for one length gets before another has its turn.
const LEAST_TURN: u64 = 20_000;

pub enum Found {
    Nothing,
    Mate,
    Line(Vec<Move>),
}

/// The search for a win within one budget. With 0, it is the search for a mate by checks.
#[derive(Clone, Copy)]
struct Iteration {
    budget: Budget,
    effort: u64,
    nodes: u64,
}

/// Iterative deepening that does not wait for a hard disproof. Once a budget has had one search,
/// the next one starts, and all that are undecided share the nodes equally.
pub struct Deepening {
    root: Node,
    /// By budget.
    open: Vec<Iteration>,
    /// The greatest budget that has started, and that may.
    deepest: Budget,
    most: Budget,
    shortening_nodes: Option<u64>,
    pub found: Found,
    /// The first move of the line found, and the budget after it.
    first_move: Option<(Move, Budget)>,
}

impl Deepening {
    pub fn new(position: &Position, most: Budget, shortening_nodes: Option<u64>) -> Self {
        Self {
            root: Node::keyed_by_board(position, Counting::EveryMove),
            open: vec![Iteration { budget: 0, effort: LEAST_TURN, nodes: 0 }],
            deepest: 0,
            most,
            shortening_nodes,
            found: Found::Nothing,
            first_move: None,
        }
    }

    /// Goes on until every budget is decided.
    pub fn run(&mut self, search: &mut BrinkmateSearch) -> Result<(), Interrupted> {
        while let Some(index) = (0..self.open.len()).min_by_key(|&index| self.open[index].nodes) {
            search.dfpn.count_node()?;
            let Iteration { budget, effort, nodes } = self.open[index];
            let before = search.dfpn.monitor.nodes;
            let limit = search.dfpn.monitor.limit_nodes(Some(nodes.max(LEAST_TURN) + 1));
            search.effort = effort;
            let result = match budget {
                0 => search
                    .mate(&self.root, nodes.max(LEAST_TURN) / 2)
                    .map(|verdict| (verdict, None)),
                _ => search
                    .attack(&self.root, budget, false)
                    .map(|attack| (attack.verdict, attack.mv)),
            };
            search.dfpn.monitor.restore_limit(limit);
            self.open[index].nodes += search.dfpn.monitor.nodes - before;
            // At the end of its turn an iteration stops, and later resumes from the cache.
            let Ok((verdict, first_move)) = result else { continue };
            match verdict {
                Verdict::Proven => self.adopt(search, first_move)?,
                Verdict::Disproven { for_good } => {
                    // Only the search for a mate rules out a mate.
                    self.open.retain(|other| {
                        if other.budget == 0 { budget > 0 } else { other.budget > budget }
                    });
                    if for_good && budget > 0 {
                        self.most = budget;
                    }
                }
                Verdict::Unknown => self.open[index].effort = more(effort),
            }
            if budget == self.deepest && budget < self.most {
                self.deepest += 1;
                self.open.push(Iteration { budget: self.deepest, effort: FIRST_EFFORT, nodes: 0 });
            }
        }
        // Only now is it known which defences last longest.
        match (&self.found, self.first_move) {
            (Found::Line(line), Some((_, left))) if line.len() != 2 * usize::from(left) + 1 => {
                self.adopt(search, self.first_move)
            }
            _ => Ok(()),
        }
    }

    /// Takes the proof that starts with `first_move` as the answer, unless a shorter one is found.
    fn adopt(
        &mut self,
        search: &mut BrinkmateSearch,
        first_move: Option<(Move, Budget)>,
    ) -> Result<(), Interrupted> {
        let is_first = matches!(self.found, Found::Nothing);
        self.found = match first_move {
            None => Found::Mate,
            Some(first) => match line::read(search, &self.root, first)? {
                line if line.len() == 1 && self.root.position.after(line[0]).is_in_check() => {
                    Found::Mate
                }
                line => Found::Line(line),
            },
        };
        (self.first_move, self.most) = (first_move, 0);
        match (&self.found, first_move) {
            (Found::Line(_), Some((_, left))) => {
                self.open.retain(|other| other.budget <= left);
                if is_first && !self.open.is_empty() {
                    search.dfpn.monitor.limit_nodes(self.shortening_nodes);
                }
            }
            _ => self.open.clear(),
        }
        Ok(())
    }
}
