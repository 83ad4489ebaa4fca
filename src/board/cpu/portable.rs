//! The code path for any processor.

use super::{Cpu, LanePair, Lanes};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    type Popcount = u32;

    // Kept out of line, as the other path has to be, so that callers stay small.
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn replace(self, pair: LanePair, cleared: Lanes, placed: Lanes, member: LanePair) -> LanePair {
        let half = |half: usize| pair.0[half].and_not(cleared).or(placed.and(member.0[half]));
        LanePair([half(0), half(1)])
    }

    #[inline(always)]
    fn zero_popcount(self) -> u32 {
        0
    }

    #[inline(always)]
    fn add_popcount(self, popcount: u32, pair: LanePair, mask: Lanes) -> u32 {
        let ([a, b], [c, d]) = (pair.0[0].and(mask).get(), pair.0[1].and(mask).get());
        // A bitboard's second lane uses 18 bits, so two of them fit in one word.
        popcount + a.count_ones() + c.count_ones() + (b | d << 32).count_ones()
    }

    #[inline(always)]
    fn total(self, popcount: u32) -> u32 {
        popcount
    }
}
