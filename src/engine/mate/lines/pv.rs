//! Reading the principal variation (PV) of a proof out of the table.

use std::cmp::Reverse;

use crate::board::Move;
use crate::engine::mate::dfpn::backup::mate_by;
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::nodes::children::Child;
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::value::{Checks, Value};

/// Reading a line goes on this long past any limit, so that a proof is not lost for want of it.
/// It takes a node a ply, and more only where garbage collection took part of the proof.
const GRACE_NODES: u64 = 100_000;

pub struct MatePv {
    pub root: Node,
    /// Empty only if the defender is to move at the root, and is mated there.
    pub steps: Vec<Step>,
    /// Where the attacker has mated.
    pub end: Node,
}

pub struct Step {
    pub node: Node,
    /// The shortest mate known from `node`.
    pub checks: Checks,
    pub mv: Move,
    /// The other moves that are as good, as far as is known.
    pub ties: Vec<Move>,
}

impl MatePv {
    /// Follows the shortest known attack and the longest known defence from `root`, which has a
    /// mate within `checks`. Ties go to `preferred`, by ply. The line stays on the search's stack.
    pub fn read(
        search: &mut Dfpn,
        root: &Node,
        checks: Checks,
        preferred: &[Move],
    ) -> Result<Self, Interrupted> {
        search.monitor.grant(GRACE_NODES);
        let line = Self::read_within_limits(search, root, checks, preferred);
        search.monitor.grant(0);
        line
    }

    /// As [`MatePv::read`], but it gives up at a limit.
    pub fn read_within_limits(
        search: &mut Dfpn,
        root: &Node,
        mut checks: Checks,
        preferred: &[Move],
    ) -> Result<Self, Interrupted> {
        search.unwind(0);
        let (mut node, mut steps) = (*root, Vec::<Step>::new());
        loop {
            let expected = checks;
            checks = prove(search, &node, expected)?;
            if checks < expected
                && let Some(step) = steps.pop()
            {
                // The move that led here was chosen for a length that has proved too great.
                search.unwind(steps.len());
                (node, checks) = (step.node, step.checks);
                continue;
            }
            let (mut ties, left) = if node.attacker_moves {
                shortest_attacks(search.children(), &node, checks)
            } else if checks == 0 {
                return Ok(Self { root: *root, steps, end: node });
            } else {
                (longest_defences(search, &node, checks)?, checks)
            };
            let wanted = preferred.get(steps.len());
            let mv = ties.remove(ties.iter().position(|mv| Some(mv) == wanted).unwrap_or(0));
            steps.push(Step { node, checks, mv, ties });
            (node, checks) = (node.after(mv), left);
        }
    }

    pub fn moves(&self) -> Vec<Move> {
        self.steps.iter().map(|step| step.mv).collect()
    }

    /// The length of the mate, without the interpositions that go uncounted.
    pub fn checks(&self) -> Checks {
        self.steps.first().map_or(0, |step| step.checks)
    }

    /// The checks that the line shows.
    pub fn checks_played(&self) -> Checks {
        self.steps.len().div_ceil(2) as Checks
    }

    /// Whether the defender has no move at the end, not even a futile one.
    pub fn ends_in_checkmate(&self) -> bool {
        !self.end.position.has_legal_move()
    }
}

/// Puts `node` on the stack, with the children that show a mate which is known to exist.
fn prove(search: &mut Dfpn, node: &Node, budget: Checks) -> Result<Checks, Interrupted> {
    match search.solve(node, budget, u64::MAX, Scope::Own)? {
        Value::Proven { checks, .. } => Ok(checks),
        // The line has passed the depth limit.
        _ => Err(Interrupted),
    }
}

/// The attacks that mate in `checks`, and how many are left after them.
fn shortest_attacks(children: &[Child], node: &Node, checks: Checks) -> (Vec<Move>, Checks) {
    let moves = |keep: &dyn Fn(&Child) -> bool| -> Vec<_> {
        children.iter().filter(|child| keep(child)).map(|child| child.mv).collect()
    };
    let counted = moves(&|child| {
        !child.is_free && matches!(child.value, Value::Proven { checks: left, .. } if left < checks)
    });
    if counted.is_empty() {
        (moves(&|child| mate_by(node, child).is_some_and(|(length, _)| length == checks)), checks)
    } else {
        (counted, checks - 1)
    }
}

/// The evasions that hold out for `checks`, first those that cost the attacker most pieces. An
/// interposition that goes uncounted is among them only if nothing else holds out so long.
fn longest_defences(
    search: &mut Dfpn,
    node: &Node,
    checks: Checks,
) -> Result<Vec<Move>, Interrupted> {
    let mut longest: Vec<_> = (search.children().iter())
        .filter_map(|child| match child.value {
            Value::Proven { checks: length, hand } if length == checks => Some((child.mv, hand)),
            _ => None,
        })
        .collect();
    longest.sort_by_key(|&(mv, hand)| (mv.from().is_none(), Reverse(hand.count())));
    let (depth, mut counted) = (search.depth(), Vec::new());
    for &(mv, _) in &longest {
        let next = node.after(mv);
        if next.interposed.is_some() {
            let length = prove(search, &next, checks)?;
            let is_futile = search.children().iter().any(|child| {
                next.recaptures(child.mv)
                    && mate_by(&next, child).is_some_and(|(with, _)| with == length)
                    && matches!(child.value, Value::Proven { checks, .. } if checks == length)
            });
            search.unwind(depth);
            if is_futile || length < checks {
                continue;
            }
        }
        counted.push(mv);
    }
    Ok(if counted.is_empty() { longest.iter().map(|&(mv, _)| mv).collect() } else { counted })
}
