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

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.taken, self.left) = (0, 0, 0);
    }

    /// `judge` gives the scores and the priors of `N` moves at a time, which must fit in 16 bits. No
    /// move may have been taken since the queue was cleared.
    #[inline(always)]
    pub fn add<const N: usize>(
        &mut self,
        moves: &[Move],
        mut judge: impl FnMut(&[Move; N]) -> ([i32; N], [i32; N]),
    ) {
        let mut done = 0;
        while let rest @ &[first, ..] = moves.get(done..).unwrap_or_default() {
            // The last move is repeated to fill its batch, and the padding then covers its copies.
            let mut batch = [first; N];
            match rest.first_chunk() {
                Some(&whole) => batch = whole,
                None => {
                    for lane in 1..N {
                        batch[lane] = rest[lane.min(rest.len() - 1)];
                    }
                }
            }
            let ((scores, priors), start) = (judge(&batch), self.left + done);
            assert!(start < CAPACITY - N);
            let (mut keys, mut narrow) = ([MaybeUninit::uninit(); N], [MaybeUninit::uninit(); N]);
            let mut moves = [MaybeUninit::uninit(); N];
            for lane in 0..N {
                moves[lane].write(batch[lane]);
                let index = (start + lane) as u32;
                keys[lane].write(((scores[lane] + 0x8000) as u32) << 16 | (0xffff - index));
                narrow[lane].write(priors[lane] as i16);
            }
            self.keys[start..][..N].as_chunks_mut().0[0] = keys;
            self.priors[start..][..N].as_chunks_mut().0[0] = narrow;
            self.moves[start..][..N].as_chunks_mut().0[0] = moves;
            done += N;
        }
        self.left += moves.len();
        // The lowest key as padding, so that the scan needs no loop for a remainder.
        self.keys[self.left..].as_chunks_mut().0[0] = [MaybeUninit::new(0); LANES];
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
        let index = usize::from(!self.taken as u16);
        let (mv, prior) = (self.moves.get(index)?, self.priors[index]);
        // SAFETY: the padding's index is out of bounds, and `add` wrote these for any other key.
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
            queue.add::<8>(&moves[..11], |moves| (moves.map(score), moves.map(|mv| score(mv) / 7)));
            queue.add(&moves[11..], |&[mv]| ([score(mv)], [score(mv) / 7]));
            let taken = up_to_avx2!(path, |cpu| Vec::from_iter(std::iter::from_fn(
                || queue.take_best(cpu)
            )));
            assert_eq!(taken, expected, "{path}");
        }
    }
}
