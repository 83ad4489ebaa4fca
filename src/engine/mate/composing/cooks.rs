//! Other mates beside a problem's line (yozume), and whether each is a real cook.

use std::collections::HashSet;

use crate::board::{Move, Position, Stage, attacks};
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::lines::best_line::best_line;
use crate::engine::mate::nodes::node::{Counting, Node};
use crate::engine::mate::nodes::value::{UNBOUNDED, Value};
use crate::engine::mate::{Answer, Limits, Solver};

/// The nodes that each move first gets.
const FIRST_EFFORT: u64 = 1 << 10;
/// The nodes for shortening the line of a cook.
const SHORTENING_NODES: u64 = 20_000;

/// A check that is not the line's, and is not refuted.
pub struct OtherMate {
    /// How many moves of the line come before it.
    pub ply: usize,
    pub kind: OtherMateKind,
    /// It starts with the check. Only a cook's goes on to the mate.
    pub line: Vec<Move>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OtherMateKind {
    /// It mates without coming back to the line.
    Cook,
    /// The line's move with the other choice of promotion, and the same moves after it.
    Promotion,
    /// The line's piece checks from nearer or farther, and the same moves follow.
    Distance,
    /// It mates only by coming back to the line: a change of order, or a detour.
    Order,
    /// Another way to play the last move, which composers allow.
    LastMove,
    /// It mates, but a limit came before its kind was known.
    Unclassified,
    /// A limit came before it was known whether it mates.
    Undecided,
}

impl Solver {
    /// Tries every other check at each of the attacker's turns of `line`, which starts at `start`.
    /// The `limits` apply once to finding the mates, and again to telling their kinds.
    pub(crate) fn other_mates(
        &mut self,
        start: &Position,
        line: &[Move],
        limits: Limits,
    ) -> Vec<OtherMate> {
        let nodes = Node::of_problem(start, Counting::EveryMove).along(line);
        let mut others = Vec::new();
        for (ply, node) in
            nodes[..line.len()].iter().enumerate().filter(|(_, node)| node.attacker_moves)
        {
            let checks =
                node.position.moves(Stage::Checks).into_iter().filter(|&mv| mv != line[ply]);
            others.extend(checks.map(|mv| OtherMate {
                ply,
                kind: OtherMateKind::Undecided,
                line: vec![mv],
            }));
        }
        let after = |other: &OtherMate| nodes[other.ply].after(other.line[0]);

        let mut refuted = HashSet::new();
        self.run(limits, |search| {
            take_turns(others.iter_mut().collect(), |other, effort| {
                let mates = decide(search, &after(other), effort)?;
                match mates {
                    Some(true) => other.kind = OtherMateKind::Unclassified,
                    Some(false) => _ = refuted.insert((other.ply, other.line[0])),
                    None => {}
                }
                Ok(mates.is_some())
            });
        });
        others.retain(|other| !refuted.contains(&(other.ply, other.line[0])));

        // Whatever still mates when the line's own boards count as failures is a cook.
        let mut forbidden = nodes.clone();
        let is_unclassified = |other: &&mut OtherMate| other.kind == OtherMateKind::Unclassified;
        for other in others.iter_mut().filter(is_unclassified) {
            if let Some((kind, twins)) =
                as_twin(&nodes[other.ply], &line[other.ply..], other.line[0])
            {
                other.kind = kind;
                forbidden.extend(twins);
            } else if other.ply + 1 == line.len() && other.ply > 0 {
                other.kind = OtherMateKind::LastMove;
            }
        }
        let first_nodes = self.nodes;
        self.run(limits, |search| {
            take_turns(others.iter_mut().filter(is_unclassified).collect(), |other, effort| {
                classify(search, other, &after(other), &forbidden, effort)
            });
        });
        self.nodes += first_nodes;
        others.sort_by_cached_key(|other| (other.ply, other.line[0].to_string()));
        others
    }

    /// Whether it is proved that no other check mates, at any turn of `line` but the last of
    /// several. It gives up at the first that does, and so is far quicker than [`Self::other_mates`].
    #[cfg(feature = "cli")]
    pub(crate) fn is_only_mate(&mut self, start: &Position, line: &[Move], limits: Limits) -> bool {
        let nodes = Node::root(start, Counting::EveryMove).along(line);
        let turns = nodes.iter().zip(line).take(line.len().saturating_sub(1).max(1)).step_by(2);
        let others = Vec::from_iter(turns.flat_map(|(node, &mv)| {
            let checks = node.position.moves(Stage::Checks).into_iter();
            checks.filter(move |&check| check != mv).map(|check| node.after(check))
        }));
        let (mut open, mut is_cooked) = (others.len(), false);
        self.run(limits, |search| {
            take_turns(others, |other, effort| {
                let mates = if is_cooked { Some(true) } else { decide(search, other, effort)? };
                is_cooked = mates == Some(true);
                open -= usize::from(mates == Some(false));
                Ok(mates.is_some())
            });
        });
        open == 0
    }
}

/// Gives each of `open` turns of growing effort until `finish` says that it is done, so that one
/// hard move does not starve the others.
fn take_turns<T>(
    mut open: Vec<T>,
    mut finish: impl FnMut(&mut T, u64) -> Result<bool, Interrupted>,
) {
    let mut effort = FIRST_EFFORT;
    while !open.is_empty() {
        open.retain_mut(|item| finish(item, effort).is_ok_and(|is_done| !is_done));
        effort = effort.saturating_mul(2);
    }
}

fn decide(search: &mut Dfpn, node: &Node, effort: u64) -> Result<Option<bool>, Interrupted> {
    search.unwind(0);
    match search.solve(node, UNBOUNDED, effort, Scope::Own)? {
        // The line has passed the depth limit.
        Value::Disproven { cycle: Some(_), .. } => Err(Interrupted),
        value => Ok(value.has_mate()),
    }
}

/// Tells a cook from a change of order, if `effort` is enough. `node` follows the other check.
fn classify(
    search: &mut Dfpn,
    other: &mut OtherMate,
    node: &Node,
    forbidden: &[Node],
    effort: u64,
) -> Result<bool, Interrupted> {
    search.count_node()?;
    // Again at each turn, in case garbage collection has dropped some.
    forbidden.iter().for_each(|node| search.forbid(node));
    match decide(search, node, effort)? {
        None => return Ok(false),
        Some(false) => other.kind = OtherMateKind::Order,
        Some(true) => {
            let Answer::Mate(mate) = best_line(search, node, Some(SHORTENING_NODES)) else {
                return Err(Interrupted);
            };
            other.kind = OtherMateKind::Cook;
            other.line.extend(mate.line);
        }
    }
    Ok(true)
}

/// If `other` is the first of `moves` but for its promotion or its distance, and the rest mate
/// after it just the same: which of the two it is, and the nodes of that line.
fn as_twin(node: &Node, moves: &[Move], other: Move) -> Option<(OtherMateKind, Vec<Node>)> {
    let (first, king) = (moves[0], node.position.king(!node.attacker())?);
    let is_beyond = |far: Move, near: Move| attacks::between(king, far.to()).contains(near.to());
    let kind = if (first.from(), first.dropped()) != (other.from(), other.dropped()) {
        return None;
    } else if first.to() == other.to() {
        OtherMateKind::Promotion
    } else if is_beyond(first, other) || is_beyond(other, first) {
        OtherMateKind::Distance
    } else {
        return None;
    };
    let (mut node, mut nodes) = (node.after(other), Vec::new());
    // Until the piece moves again or is taken, the line's square for it means the other one.
    let mut is_displaced = true;
    for &mv in &moves[1..] {
        let shift = |square| if is_displaced && square == first.to() { other.to() } else { square };
        let (from, to) = (mv.from().map(shift), shift(mv.to()));
        let is_same =
            |twin: &Move| (twin.from(), twin.dropped(), twin.to()) == (from, mv.dropped(), to);
        let stage = if node.attacker_moves { Stage::Checks } else { Stage::All };
        let twins = node.position.moves(stage).into_iter().filter(is_same);
        let twin = twins.max_by_key(|twin| twin.is_promotion() == mv.is_promotion())?;
        is_displaced &= mv.from() != Some(first.to()) && mv.to() != first.to();
        nodes.push(node);
        node = node.after(twin);
    }
    nodes.push(node);
    node.position.legal_moves().iter().all(|mv| mv.from().is_none()).then_some((kind, nodes))
}
