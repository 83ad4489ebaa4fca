//! Futile drops that only send the attack round again, as against a horse's saw.
//!
//! The attacker takes such a drop, and must repeat some moves to stand where he stood, one piece
//! richer. If he never needs that piece, books leave the whole round out.

use std::collections::HashMap;
use std::ops::Range;

use crate::board::Move;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::value::{UNBOUNDED, Value};

/// Checking a cut goes on this long past any limit, and no position of it takes longer.
const GRACE_NODES: u64 = 100_000;

/// The mating `line` from `root`, without its futile rounds.
pub fn without_futile_rounds(search: &mut Dfpn, root: &Node, mut line: Vec<Move>) -> Vec<Move> {
    search.monitor.grant(GRACE_NODES);
    while let Some(shorter) = rounds(&root.along(&line)).into_iter().find_map(|round| {
        let shorter = [&line[..round.start], &line[round.end..]].concat();
        mates(search, root, &shorter, round.start).then_some(shorter)
    }) {
        line = shorter;
    }
    search.monitor.grant(0);
    line
}

/// The stretches of moves that return to a board with a gain which is still in hand at the end,
/// the longest first.
fn rounds(nodes: &[Node]) -> Vec<Range<usize>> {
    let spare = nodes[nodes.len() - 1].hand();
    let (mut visits, mut rounds) = (HashMap::<u64, Vec<usize>>::new(), Vec::new());
    for (end, node) in nodes.iter().enumerate() {
        let earlier = visits.entry(node.position.board_key()).or_default();
        for &start in earlier.iter() {
            if node.hand().gain_over(nodes[start].hand()).is_some_and(|gain| spare.covers(gain)) {
                rounds.push(start..end);
            }
        }
        earlier.push(end);
    }
    rounds.sort_by_key(|round| std::cmp::Reverse(round.len()));
    rounds
}

/// Whether `line` is legal, and from the ply `changed` on still mates against every defence.
fn mates(search: &mut Dfpn, root: &Node, line: &[Move], changed: usize) -> bool {
    if line.iter().try_fold(root.position, |position, &mv| position.play(mv)).is_err() {
        return false;
    }
    let checked = root.along(line).into_iter().enumerate().skip(changed).rev();
    checked.filter(|(_, node)| !node.attacker_moves).all(|(ply, node)| {
        let budget = if ply == line.len() { 0 } else { UNBOUNDED };
        search.unwind(0);
        matches!(search.solve(&node, budget, GRACE_NODES, Scope::Own), Ok(Value::Proven { .. }))
    })
}
