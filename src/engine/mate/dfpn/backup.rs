//! Backing up a proof or a disproof, with its pieces, from a node's settled children.

use crate::engine::mate::nodes::children::Child;
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;
use crate::engine::mate::nodes::value::{Checks, Cycle, Depth, NEVER, UNBOUNDED, Value};

/// Whether a child of `value` decides `node` for the side to move.
pub fn wins(node: &Node, value: Value) -> bool {
    match value {
        Value::Open(_) => false,
        Value::Proven { .. } => node.attacker_moves,
        Value::Disproven { .. } => !node.attacker_moves,
    }
}

/// The value of a node at `depth`, one of whose children wins or all of whose children lose.
pub fn conclude(node: &Node, children: &[Child], depth: Depth) -> Value {
    let value = if node.attacker_moves {
        let mates = children.iter().filter_map(|child| mate_by(node, child));
        let shortest = mates.min_by_key(|&(checks, hand)| (checks, hand.count()));
        shortest.map_or_else(
            || all_checks_fail(node, children),
            |(checks, hand)| Value::Proven { checks, hand },
        )
    } else {
        surest_disproof(node, children).unwrap_or_else(|| all_evasions_fail(node, children))
    };
    match value {
        Value::Disproven { checks, cycle: Some(cycle), .. } => {
            // With more in hand the attacker might come back richer, which is no repetition.
            Value::Disproven { checks, hand: node.hand(), cycle: cycle.above(depth) }
        }
        _ => value,
    }
}

/// The length and the hand of the mate that starts with the attacker's `child`.
pub fn mate_by(node: &Node, child: &Child) -> Option<(Checks, ProofPieces)> {
    let Value::Proven { checks, hand } = child.value else { return None };
    let unused = || node.position.piece_on(child.mv.to()).is_some_and(|won| !hand.has(won.kind()));
    if child.is_free || (node.recaptures(child.mv) && unused()) {
        return Some((checks, hand));
    }
    Some(((checks + 1).min(UNBOUNDED), node.hand_before(child.mv, hand)))
}

fn all_checks_fail(node: &Node, children: &[Child]) -> Value {
    let (mut least, mut most_held, mut cycles) = (NEVER, node.leaf_disproof_pieces(), None);
    for child in children {
        if let Value::Disproven { checks, hand, cycle } = child.value {
            least = least.min(checks.saturating_add(child.cost(node)));
            let before = if child.is_free { hand } else { node.hand_before(child.mv, hand) };
            most_held = most_held.intersection(before);
            cycles = Cycle::join(cycles, cycle);
        }
    }
    Value::Disproven { checks: least, hand: most_held, cycle: cycles }
}

/// The disproof that depends least on the path, and then on the budget.
fn surest_disproof(node: &Node, children: &[Child]) -> Option<Value> {
    let disproofs = children.iter().filter_map(|child| match child.value {
        Value::Disproven { checks, hand, cycle } => Some((checks, hand, cycle)),
        _ => None,
    });
    let (checks, hand, cycle) = disproofs.max_by_key(|&(checks, _, cycle)| {
        (cycle.map_or(Depth::MAX, |cycle| cycle.shallowest), checks)
    })?;
    // After a drop the hands hold one piece fewer, so `hand` already leaves it to the defender.
    Some(Value::Disproven { checks, hand: hand.intersection(node.both_hands()), cycle })
}

fn all_evasions_fail(node: &Node, children: &[Child]) -> Value {
    let (mut longest, mut needed) = (0, node.leaf_proof_pieces());
    for child in children {
        if let Value::Proven { checks, hand } = child.value {
            (longest, needed) = (longest.max(checks), needed.union(hand));
        }
    }
    Value::Proven { checks: longest, hand: needed }
}
