//! The mate or the escape that a node's settled branches add up to.

use super::branch::Branch;
use super::node::Node;
use super::pieces::Pieces;
use super::value::{Checks, Cycle, Depth, NEVER, UNBOUNDED, Value};

/// Whether a branch of `value` decides `node` for the side to move.
pub fn wins(node: &Node, value: Value) -> bool {
    match value {
        Value::Open(_) => false,
        Value::Mate { .. } => node.attacker_moves,
        Value::Escape { .. } => !node.attacker_moves,
    }
}

/// The value of a node at `depth`, one of whose branches wins or all of whose branches lose.
pub fn conclude(node: &Node, branches: &[Branch], depth: Depth) -> Value {
    let value = if node.attacker_moves {
        let mates = branches.iter().filter_map(|branch| mate_by(node, branch));
        let shortest = mates.min_by_key(|&(checks, hand)| (checks, hand.count()));
        shortest.map_or_else(
            || all_checks_fail(node, branches),
            |(checks, hand)| Value::Mate { checks, hand },
        )
    } else {
        surest_escape(node, branches).unwrap_or_else(|| all_evasions_fail(node, branches))
    };
    match value {
        Value::Escape { checks, cycle: Some(cycle), .. } => {
            // With more in hand the attacker might come back richer, which is no repetition.
            Value::Escape { checks, hand: node.hand(), cycle: cycle.above(depth) }
        }
        _ => value,
    }
}

/// The length and the hand of the mate that starts with the attacker's `branch`.
pub fn mate_by(node: &Node, branch: &Branch) -> Option<(Checks, Pieces)> {
    let Value::Mate { checks, hand } = branch.value else { return None };
    let unused = || node.position.piece_on(branch.mv.to()).is_some_and(|won| !hand.has(won.kind()));
    if branch.is_free || (node.recaptures(branch.mv) && unused()) {
        return Some((checks, hand));
    }
    Some(((checks + 1).min(UNBOUNDED), node.hand_before(branch.mv, hand)))
}

fn all_checks_fail(node: &Node, branches: &[Branch]) -> Value {
    let (mut least, mut most_held, mut cycles) = (NEVER, node.hand_without_new_checks(), None);
    for branch in branches {
        if let Value::Escape { checks, hand, cycle } = branch.value {
            least = least.min(checks.saturating_add(branch.cost(node)));
            let before = if branch.is_free { hand } else { node.hand_before(branch.mv, hand) };
            most_held = most_held.intersection(before);
            cycles = Cycle::join(cycles, cycle);
        }
    }
    Value::Escape { checks: least, hand: most_held, cycle: cycles }
}

/// The escape that depends least on the path, and then on the budget.
fn surest_escape(node: &Node, branches: &[Branch]) -> Option<Value> {
    let escapes = branches.iter().filter_map(|branch| match branch.value {
        Value::Escape { checks, hand, cycle } => Some((checks, hand, cycle)),
        _ => None,
    });
    let (checks, hand, cycle) = escapes.max_by_key(|&(checks, _, cycle)| {
        (cycle.map_or(Depth::MAX, |cycle| cycle.shallowest), checks)
    })?;
    // After a drop the hands hold one piece fewer, so `hand` already leaves it to the defender.
    Some(Value::Escape { checks, hand: hand.intersection(node.both_hands()), cycle })
}

fn all_evasions_fail(node: &Node, branches: &[Branch]) -> Value {
    let (mut longest, mut needed) = (0, node.hand_that_denies_drops());
    for branch in branches {
        if let Value::Mate { checks, hand } = branch.value {
            (longest, needed) = (longest.max(checks), needed.union(hand));
        }
    }
    Value::Mate { checks: longest, hand: needed }
}
