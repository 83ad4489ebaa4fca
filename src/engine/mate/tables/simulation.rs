//! Simulation: following a proof again in a position that differs a little.
//!
//! A defender who interposes another kind of piece is mostly mated in the same way, but on another
//! board, where no proof applies. Calling such positions easy leads the search down the old proof
//! first, as Kawano's simulation does. It only steers: the proof is still made in full.

use std::sync::atomic::AtomicU64;

use anyhow::Result;
use bytemuck::Zeroable;

use crate::board::keys::mix;
use crate::board::{Bitboard, Group};
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;
use crate::engine::mate::nodes::value::{Checks, Value};
use crate::util::memory::{LargeArray, Unordered, prefetch};

/// An odd number with no pattern in its bits.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Threads write the two words without a lock. A mix of two writes only steers badly.
#[derive(Zeroable)]
struct ProvenShape {
    hand: AtomicU64,
    /// The shape's tag, above the length of the mate.
    tag_and_checks: AtomicU64,
}

#[derive(Clone, Copy)]
pub struct Shape {
    slot: usize,
    tag: u32,
}

/// The latest mate for each slot.
pub struct SimulationCache(LargeArray<ProvenShape>);

impl SimulationCache {
    const MAX_SLOTS: usize = 1 << 15;

    /// Takes at most `bytes`, and at least one slot.
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self(LargeArray::zeroed((bytes / size_of::<ProvenShape>()).clamp(1, Self::MAX_SLOTS))?))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.0);
    }

    pub fn note(&self, node: &Node, value: Value) {
        if let Value::Proven { checks, hand } = value {
            let Shape { slot, tag } = self.locate(node);
            self.0[slot].hand.write(hand.bits());
            self.0[slot].tag_and_checks.write(u64::from(tag) << 32 | u64::from(checks));
        }
    }

    /// Also starts to load the slot, which the larger table keeps pushing out of the cache.
    #[inline(always)]
    pub fn locate(&self, node: &Node) -> Shape {
        let hash = hash_shape(node);
        let slot = (((hash >> 32) * self.0.len() as u64) >> 32) as usize;
        prefetch(&self.0[slot]);
        Shape { slot, tag: hash as u32 }
    }

    /// Whether a position of `shape` was mated within `budget`, with no more than `hand`.
    #[inline(always)]
    pub fn suggests_mate(&self, shape: Shape, hand: ProofPieces, budget: Checks) -> bool {
        let known = &self.0[shape.slot];
        let word = known.tag_and_checks.read();
        (word >> 32) as u32 == shape.tag
            && word as Checks <= budget
            && hand.covers(ProofPieces::from_bits(known.hand.read()))
    }
}

/// A hash of where the pieces stand, and of how the attacker's move.
#[inline(always)]
fn hash_shape(node: &Node) -> u64 {
    use Group::{DiagonalSliders, GoldSteppers, SilverSteppers, StraightSliders};
    let (attacker, placement) = (node.attacker(), &node.position.placement);
    let king = node.position.king(!attacker).map_or(0, |king| king.index() as u64);
    let ours = placement.side(attacker);
    let of = |group| ours & placement.group(group);
    let sets = [
        ours,
        placement.side(!attacker),
        of(GoldSteppers),
        of(SilverSteppers),
        of(DiagonalSliders),
        of(StraightSliders),
    ];
    let start = king << 1 | u64::from(node.attacker_moves);
    let add = |hash: u64, set: Bitboard| hash.wrapping_mul(MIXER).rotate_left(32) ^ set.digest();
    mix(sets.into_iter().fold(start, add))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::mate::nodes::node::Counting;

    #[test]
    fn a_shape_ignores_only_the_kinds_of_the_defenders() {
        let node = |sfen: &str| Node::root(&sfen.parse().unwrap(), Counting::Book);
        let mated = node("R2p4k/9/8P/9/9/9/9/9/9 b G 1");
        let simulation = SimulationCache::new(1 << 12).unwrap();
        simulation.note(&mated, Value::Proven { checks: 2, hand: mated.hand() });
        let promises = |sfen, budget| {
            simulation.suggests_mate(simulation.locate(&node(sfen)), node(sfen).hand(), budget)
        };
        assert!(promises("R2s4k/9/8P/9/9/9/9/9/9 b GS 1", 2));
        assert!(!promises("R2s4k/9/8P/9/9/9/9/9/9 b GS 1", 1));
        assert!(!promises("R2s4k/9/8P/9/9/9/9/9/9 b S 1", 2));
        assert!(!promises("R3p3k/9/8P/9/9/9/9/9/9 b G 1", 2));
        assert!(!promises("B2p4k/9/8P/9/9/9/9/9/9 b G 1", 2));
    }
}
