//! The positions between the root and the node being searched, for finding repetitions.

use super::key::Key;
use super::proof_pieces::ProofPieces;
use super::value::{Cycle, Depth};
use crate::board::keys::mix;

const CHAINS: usize = 1 << 12;

#[derive(Clone)]
pub struct Path {
    /// By depth. The first is a placeholder above the root.
    steps: Vec<Step>,
    /// For each chain of boards, the deepest step in it, or 0.
    heads: Vec<Depth>,
    /// Steps above this depth do not count as repeated.
    pub floor: Depth,
}

#[derive(Clone)]
struct Step {
    key: Key,
    /// A hash of every step down to this one.
    signature: u64,
    /// The next step up in the same chain, or 0.
    previous: Depth,
}

fn chain(key: Key) -> usize {
    key.board as usize % CHAINS
}

impl Path {
    pub fn new() -> Self {
        let key = Key { board: 0, hand: ProofPieces::NONE };
        let steps = vec![Step { key, signature: 0, previous: 0 }];
        Self { steps, heads: vec![0; CHAINS], floor: 1 }
    }

    pub fn depth(&self) -> Depth {
        (self.steps.len() - 1) as Depth
    }

    pub fn push(&mut self, key: Key) {
        let above = self.steps[usize::from(self.depth())].signature;
        let signature = mix(above ^ key.board ^ key.hand.bits());
        self.steps.push(Step { key, signature, previous: self.heads[chain(key)] });
        self.heads[chain(key)] = self.depth();
    }

    pub fn pop(&mut self) {
        let step = self.steps.pop().expect("a step was pushed");
        self.heads[chain(step.key)] = step.previous;
    }

    /// The depth of a step with the same board, in which the attacker held as much or more.
    pub fn repeated_by(&self, key: Key) -> Option<Depth> {
        let mut depth = self.heads[chain(key)];
        while depth >= self.floor {
            let step = &self.steps[usize::from(depth)];
            if step.key.board == key.board && step.key.hand.covers(key.hand) {
                return Some(depth);
            }
            depth = step.previous;
        }
        None
    }

    /// Whether all that `cycle` repeats is at the floor or below it.
    pub fn counts(&self, cycle: Cycle) -> bool {
        cycle.shallowest >= self.floor || cycle.is_horizon()
    }

    /// A hash of the path down to `depth`, if it is that long.
    pub fn signature(&self, depth: Depth) -> Option<u64> {
        self.steps.get(usize::from(depth)).map(|step| step.signature)
    }
}
