//! Taking moves out best first.

use std::mem::MaybeUninit;

use crate::board::Move;
use crate::board::cpu::Cpu;

const CAPACITY: usize = 640;
const LANES: usize = 16;

/// Most nodes take a few of their many moves, so a vector scan for each beats sorting.
pub struct MoveQueue {
    /// A score above the complement of an index, so that the first of equals is the highest. The
    /// first `len` are initialised.
    keys: [MaybeUninit<u32>; CAPACITY],
    /// Each key's move, and its prior.
    entries: [MaybeUninit<(Move, i16)>; CAPACITY],
    len: usize,
    /// The key that was taken last. Higher ones are gone too.
    taken: u32,
    left: usize,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> Self {
        let (keys, entries) =
            ([const { MaybeUninit::uninit() }; _], [const { MaybeUninit::uninit() }; _]);
        Self { keys, entries, len: 0, taken: 0, left: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.taken, self.left) = (0, 0, 0);
    }

    /// `score` gives a move's score and its prior, which must fit in 16 bits. No move may have been
    /// taken since the queue was cleared.
    #[inline(always)]
    pub fn add(&mut self, moves: &[Move], mut score: impl FnMut(Move) -> (i32, i32)) {
        let (keys, padding) = self.keys[self.left..].split_at_mut(moves.len());
        let entries = &mut self.entries[self.left..][..moves.len()];
        for (index, &mv) in moves.iter().enumerate() {
            let (score, prior) = score(mv);
            keys[index]
                .write(((score + 0x8000) as u32) << 16 | u32::from(!(self.left + index) as u16));
            entries[index].write((mv, prior as i16));
        }
        // The lowest key as padding, so that the scan needs no loop for a remainder.
        padding.as_chunks_mut().0[0] = [MaybeUninit::new(0); LANES];
        self.left += moves.len();
        self.len = self.left.next_multiple_of(LANES);
    }

    #[inline(always)]
    fn keys(&self) -> &[u32] {
        // SAFETY: `add` has written every key up to `len`.
        unsafe { self.keys[..self.len].assume_init_ref() }
    }

    #[inline(always)]
    pub fn take_best(&mut self, cpu: impl Cpu) -> Option<(Move, i32)> {
        self.left = self.left.checked_sub(1)?;
        // Subtracting the last key wraps all lower keys around to the top, in their order.
        let highest = cpu.highest(self.keys().as_chunks::<LANES>().0, self.taken);
        self.taken = self.taken.wrapping_add(highest);
        // SAFETY: the padding's index is out of bounds, and `add` wrote the entry of any other key.
        let (mv, prior) =
            unsafe { self.entries.get(usize::from(!self.taken as u16))?.assume_init() };
        Some((mv, prior.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::on_path;
    use crate::board::{CodePath, Position};

    #[test]
    fn moves_come_out_in_the_order_of_their_scores() {
        let moves = Position::start().legal_moves();
        let score = |mv: Move| i32::from(mv.to_bits().wrapping_mul(40_503) as i16);
        let mut expected = Vec::from_iter(moves.iter().map(|&mv| (mv, score(mv) / 7)));
        expected.sort_by_key(|&(mv, _)| -score(mv));
        let score = |mv| (score(mv), score(mv) / 7);
        for path in CodePath::available() {
            let mut queue = MoveQueue::new();
            queue.add(&moves[..11], score);
            queue.add(&moves[11..], score);
            let taken =
                on_path!(path, |cpu| Vec::from_iter(std::iter::from_fn(|| queue.take_best(cpu))));
            assert_eq!(taken, expected, "{path}");
        }
    }
}
