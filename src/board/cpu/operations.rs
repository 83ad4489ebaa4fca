//! What a code path has to provide.

use super::lanes::Lanes;

/// Two bitboards that the AVX paths handle as one register.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct LanePair(pub(in crate::board) [Lanes; 2]);

/// Up to seven bits of a word, described for each way of packing them.
#[derive(Clone, Copy)]
pub(crate) struct Gather {
    pub mask: u64,
    /// Multiplying the masked word by this moves each bit to its place among the top seven.
    pub magic: u64,
    /// For PEXT: `mask`, with a bit of no importance standing in for each that is missing.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub padded_mask: u64,
}

/// The few operations that each code path does its own way.
///
/// Holding a value of the type proves that the processor has the path's instructions.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// A running count of bits, in whatever form is cheapest to add to.
    type Popcount: Copy;

    /// Calls `work`, which should be `#[inline(always)]`, with this path's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Packs the chosen bits of `word` into a number below 128.
    #[inline(always)]
    fn gather(self, word: u64, bits: &Gather) -> usize {
        ((word & bits.mask).wrapping_mul(bits.magic) >> 57) as usize
    }

    /// `pair` without the bits of `cleared`, and with those of `placed` that `member` has.
    fn replace(self, pair: LanePair, cleared: Lanes, placed: Lanes, member: LanePair) -> LanePair;

    fn zero_popcount(self) -> Self::Popcount;

    /// Adds the bits under `mask` in both halves of `pair`. No bit may be added 32 times.
    fn add_popcount(self, popcount: Self::Popcount, pair: LanePair, mask: Lanes) -> Self::Popcount;

    fn total(self, popcount: Self::Popcount) -> u32;

    /// `first` plus the place of each of the lowest 32 set bits of `word`, if that needs no loop.
    #[inline(always)]
    fn set_bits(self, _word: u64, _first: u16) -> Option<[u16; 32]> {
        None
    }
}
