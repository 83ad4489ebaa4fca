//! The moves out of a node, and the order in which they are tried.

use super::key::Key;
use super::node::Node;
use super::value::{Checks, ProofNumbers, Value};
use crate::board::{Move, MoveList, Square, Stage};

#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: Key,
    pub value: Value,
    pub expansion: Expansion,
    /// Delayed expansion: it is searched only once the child before it has failed.
    pub is_delayed: bool,
    /// It takes a futile interposition: it gains no piece, and adds nothing to the length.
    pub is_free: bool,
}

/// How far an open child has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expansion {
    /// Its numbers are only lower bounds.
    Listed,
    Estimated,
    /// Its node has been entered, now or before.
    Searched,
}

impl Child {
    fn new(mv: Move, key: Key, is_delayed: bool, is_free: bool) -> Self {
        let value = Value::Open(ProofNumbers { proof: 1, disproof: 1 });
        Self { mv, key, value, expansion: Expansion::Listed, is_delayed, is_free }
    }

    /// What the move adds to the length of a mate from `node`.
    pub fn cost(&self, node: &Node) -> Checks {
        (node.attacker_moves && !self.is_free).into()
    }
}

/// Scratch space for listing children.
pub struct ChildGenerator {
    moves: MoveList,
    ranked: Vec<(u32, Move)>,
}

impl ChildGenerator {
    pub fn new() -> Self {
        Self { moves: MoveList::new(), ranked: Vec::new() }
    }

    /// Gives `add` the children of `node` in order. If the length `is_bounded`, the free ones follow.
    pub fn list(&mut self, node: &Node, is_bounded: bool, mut add: impl FnMut(Child)) {
        let stage = if node.attacker_moves { Stage::Checks } else { Stage::All };
        node.position.list_moves(stage, &node.position.threats(), &mut self.moves);
        let Some(king) = node.position.king(!node.attacker()) else { return };
        self.ranked.clear();
        self.ranked.extend(self.moves.iter().map(|&mv| (rank(node, king, mv), mv)));
        self.ranked.sort_unstable_by_key(|&(rank, _)| rank);
        let mut previous = None::<Move>;
        for &(_, mv) in &self.ranked {
            let is_delayed =
                previous.replace(mv).is_some_and(|previous| waits_for(node, previous, mv));
            let key = node.key_after(mv);
            debug_assert_eq!(key, node.after(mv).key());
            add(Child::new(mv, key, is_delayed, false));
        }
        if is_bounded && node.interposed.is_some() {
            for &mv in self.moves.iter().filter(|&&mv| node.recaptures(mv)) {
                add(Child::new(mv, node.after_free_capture(mv).key(), false, true));
            }
        }
    }
}

/// The order of moves: ties go to the earlier, and each that waits follows the one it waits for.
#[inline(always)]
fn rank(node: &Node, king: Square, mv: Move) -> u32 {
    let to = mv.to();
    let distance = to.distance(king);
    let interposes = !node.attacker_moves && mv.from().is_none();
    u32::from_be_bytes([
        u8::from(interposes) << 4 | distance,
        to.index() as u8,
        mv.origin_index() as u8,
        u8::from(!mv.is_promotion()),
    ])
}

/// Whether `mv` is so like `previous` that searching both at once would count one line twice.
fn waits_for(node: &Node, previous: Move, mv: Move) -> bool {
    if mv.from().is_none() {
        return !node.attacker_moves && previous.from().is_none();
    }
    (previous.from(), previous.to()) == (mv.from(), mv.to())
        && mv.declines_needlessly(node.position.mover(mv))
}
