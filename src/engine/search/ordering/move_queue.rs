//! Taking moves out best first.

use std::mem::MaybeUninit;

use crate::board::Move;
use crate::engine::vectors::Vectors;

const CAPACITY: usize = 640;
const LANES: usize = 16;

/// Most nodes take a few of their many moves, so a vector scan for each beats sorting.
pub struct MoveQueue {
    /// A score above the complement of an index, so that the first of equals is the highest. The
    /// first `len` are initialised.
    keys: [MaybeUninit<u32>; CAPACITY],
    /// Each key's move, and its prior.
    moves: [MaybeUninit<Move>; CAPACITY],
    priors: [MaybeUninit<i16>; CAPACITY],
    len: usize,
    /// The key that was taken last. Higher ones are gone too.
    taken: u32,
    left: usize,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            keys: [const { MaybeUninit::uninit() }; _],
            moves: [const { MaybeUninit::uninit() }; _],
            priors: [const { MaybeUninit::uninit() }; _],
            len: 0,
            taken: 0,
            left: 0,
        }
    }

    /// Replaces the moves. For each of `items`, `judge` may give a move, its score and its prior,
    /// which must fit in 16 bits.
    #[inline(always)]
    pub fn fill<T: Copy>(
        &mut self,
        items: &[T],
        mut judge: impl FnMut(T) -> Option<(Move, i32, i32)>,
    ) {
        let mut count = 0;
        for &item in items {
            let Some((mv, score, prior)) = judge(item) else { continue };
            self.keys[count].write(((score + 0x8000) as u32) << 16 | (0xffff - count as u32));
            self.moves[count].write(mv);
            self.priors[count].write(prior as i16);
            count += 1;
        }
        // The lowest key as padding, so that the scan needs no loop for a remainder.
        self.keys[count..].as_chunks_mut().0[0] = [MaybeUninit::new(0); LANES];
        (self.len, self.taken, self.left) = (count.next_multiple_of(LANES), 0, count);
    }

    #[inline(always)]
    fn keys(&self) -> &[u32] {
        // SAFETY: `fill` has written every key up to `len`.
        unsafe { self.keys[..self.len].assume_init_ref() }
    }

    #[inline(always)]
    pub fn take_best(&mut self, cpu: impl Vectors) -> Option<(Move, i32)> {
        self.left = self.left.checked_sub(1)?;
        // Subtracting the last key wraps all lower keys around to the top, in their order.
        let highest = cpu.highest(self.keys().as_chunks::<LANES>().0, self.taken);
        self.taken = self.taken.wrapping_add(highest);
        let index = usize::from(!self.taken as u16);
        let (mv, prior) = (self.moves.get(index)?, self.priors[index]);
        // SAFETY: the padding's index is out of bounds, and `fill` wrote these for any other key.
        Some(unsafe { (mv.assume_init(), prior.assume_init().into()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::up_to_avx2;
    use crate::board::{CodePath, Position};

    #[test]
    fn moves_come_out_in_the_order_of_their_scores() {
        let moves = Position::start().legal_moves();
        let score = |mv: Move| i32::from(mv.to_bits().wrapping_mul(40_503) as i16);
        let mut expected = Vec::from_iter(moves.iter().map(|&mv| (mv, score(mv) / 7)));
        expected.sort_by_key(|&(mv, _)| -score(mv));
        for path in CodePath::available() {
            let mut queue = MoveQueue::new();
            queue.fill(&moves, |mv| Some((mv, score(mv), score(mv) / 7)));
            let taken = up_to_avx2!(path, |cpu| Vec::from_iter(std::iter::from_fn(
                || queue.take_best(cpu)
            )));
            assert_eq!(taken, expected, "{path}");
        }
    }
}
