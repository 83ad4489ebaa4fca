//! The proof and disproof numbers of an open node, from those of its children.
//!
//! To win, the side to move needs one child, so that number is the least of theirs. To lose, it
//! must lose them all, and the textbook number is the sum. But lines merge, and a sum counts a
//! shared subtree once for each way into it, which grows exponentially along a long mate. Here
//! only the largest child counts in full, and each other one up to a cap: small trees, which
//! seldom merge, get the true sum, and large ones grow no faster than their depth.

use crate::engine::mate::nodes::value::ProofNumbers;

/// Keeps every number below [`ProofNumbers::INFINITE`].
const MAX_NUMBER: u32 = u32::MAX / 2;

struct Weights {
    /// The most that a child adds beside a larger one.
    cap: u32,
    /// How far the best child may fall behind the second before the search turns to that, in
    /// sixteenths. Turning at once would spend the time on going up and down (the 1 + ε trick).
    slack: u32,
}

const ATTACKER: Weights = Weights { cap: 6, slack: 3 };
/// Under a low cap, a hopeless attack takes very long to look harder than the main line.
const DEFENDER: Weights = Weights { cap: 1024, slack: 14 };
/// The slack of numbers too small for sixteenths to show.
const LEAST_SLACK: u32 = 5;
/// The drops on a further square mostly fall to the proofs of the nearer ones, so they add little.
const WAITING_SQUARE: u32 = 3;

/// The numbers of a node's open children, as the side to move sees them.
pub struct ChildNumbers {
    attacker_moves: bool,
    /// The index of the child that is nearest to a win, and its numbers.
    best: Option<usize>,
    win: u32,
    loss: u32,
    second_win: u32,
    /// Of the other children' losses: the largest, and their capped sum.
    largest_loss: u32,
    capped_losses: u32,
}

impl ChildNumbers {
    #[inline(always)]
    pub fn new(attacker_moves: bool) -> Self {
        let (win, second_win) = (u32::MAX, u32::MAX);
        Self {
            attacker_moves,
            best: None,
            win,
            loss: 0,
            second_win,
            largest_loss: 0,
            capped_losses: 0,
        }
    }

    #[inline(always)]
    fn weights(&self) -> Weights {
        if self.attacker_moves { ATTACKER } else { DEFENDER }
    }

    #[inline(always)]
    pub fn add(&mut self, index: usize, numbers: ProofNumbers) {
        let (mut win, mut loss) = numbers.for_mover(self.attacker_moves);
        if (win, loss) < (self.win, self.loss) {
            self.best = Some(index);
            std::mem::swap(&mut win, &mut self.win);
            std::mem::swap(&mut loss, &mut self.loss);
        }
        self.second_win = self.second_win.min(win);
        self.largest_loss = self.largest_loss.max(loss);
        self.capped_losses += loss.min(self.weights().cap);
    }

    /// Counts a square of interpositions that wait their turn.
    #[inline(always)]
    pub fn add_waiting_square(&mut self) {
        self.capped_losses += WAITING_SQUARE;
    }

    pub fn best(&self) -> Option<usize> {
        self.best
    }

    pub fn numbers(&self) -> ProofNumbers {
        let cap = self.weights().cap;
        let excess = self.largest_loss.max(self.loss).saturating_sub(cap);
        let loss = excess + self.capped_losses + self.loss.min(cap);
        ProofNumbers::of_mover(self.attacker_moves, self.win, loss.min(MAX_NUMBER))
    }

    /// The thresholds at which the best child stops being best, or takes the node to its own
    /// `thresholds`, which it has not reached.
    pub fn thresholds_of_best(&self, thresholds: ProofNumbers) -> ProofNumbers {
        let Weights { cap, slack } = self.weights();
        let (win, loss) = thresholds.for_mover(self.attacker_moves);
        let rival =
            u64::from(self.second_win) * u64::from(16 + slack) / 16 + u64::from(LEAST_SLACK);
        let win = rival.min(win.into()) as u32;
        let as_largest = loss - self.capped_losses;
        let as_lesser = as_largest - self.largest_loss.saturating_sub(cap);
        let loss = if as_lesser <= self.largest_loss.min(cap) { as_lesser } else { as_largest };
        ProofNumbers::of_mover(self.attacker_moves, win, loss)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_reaches_its_threshold_just_when_the_node_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let attacker_moves = random.bool();
            let others: Vec<_> = (0..random.usize(..4)).map(|_| random.u32(1..100)).collect();
            let summary = |loss| {
                let mut summary = ChildNumbers::new(attacker_moves);
                summary.add(0, ProofNumbers::of_mover(attacker_moves, 1, loss));
                for &other in &others {
                    summary.add(1, ProofNumbers::of_mover(attacker_moves, 2, other));
                }
                summary
            };
            let node_loss = |loss| summary(loss).numbers().for_mover(attacker_moves).1;
            let now = random.u32(1..100);
            let wanted = node_loss(now) + random.u32(1..100);
            let thresholds = ProofNumbers::of_mover(attacker_moves, 9, wanted);
            let (_, limit) = summary(now).thresholds_of_best(thresholds).for_mover(attacker_moves);
            assert!(node_loss(limit - 1) < wanted && wanted <= node_loss(limit), "{others:?}");
        }
    }
}
