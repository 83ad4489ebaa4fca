//! Taking moves out best first.

use arrayvec::ArrayVec;

use crate::board::Move;

const CAPACITY: usize = 1024;
const LANES: usize = 8;

/// Most nodes take a few of their many moves, so a vector scan for each beats sorting.
pub struct MoveQueue {
    /// A score above a move's bits, so no two are equal.
    keys: ArrayVec<u32, CAPACITY>,
    /// The key that was taken last. Higher ones are gone too.
    taken: u32,
    left: usize,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> Self {
        Self { keys: ArrayVec::new(), taken: 0, left: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.keys.clear();
        (self.taken, self.left) = (0, 0);
    }

    /// Scores must fit in 16 bits.
    #[inline(always)]
    pub fn add(&mut self, moves: &[Move], mut score: impl FnMut(Move) -> i32) {
        self.keys.truncate(self.left);
        for &mv in moves {
            self.keys.push(((score(mv) + 0x8000) as u32) << 16 | u32::from(mv.to_bits()));
        }
        self.left = self.keys.len();
        // The lowest key as padding, so that the scan needs no loop for a remainder.
        let _ = self.keys.try_extend_from_slice(&[0; LANES - 1]);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        // Subtracting the last key wraps all lower keys around to the top, in their order.
        let mut best = [0; LANES];
        for chunk in self.keys.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = chunk[lane].wrapping_sub(self.taken).max(best[lane]);
            }
        }
        self.taken = self.taken.wrapping_add(best.into_iter().fold(0, u32::max));
        Move::from_bits(self.taken as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    #[test]
    fn moves_come_out_in_the_order_of_their_scores() {
        let moves = Position::start().legal_moves();
        let score = |mv: Move| i32::from(mv.to_bits().wrapping_mul(40_503) as i16);
        let mut queue = MoveQueue::new();
        queue.add(&moves[..11], score);
        queue.add(&moves[11..], score);
        let mut expected = moves.to_vec();
        expected.sort_by_key(|&mv| -score(mv));
        assert_eq!(std::iter::from_fn(|| queue.take_best()).collect::<Vec<_>>(), expected);
    }
}
