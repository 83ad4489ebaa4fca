//! The code path for x86-64 processors with AVX2 and BMI2.
//!
//! It leaves PEXT alone: AMD processors before Zen 3 run it in microcode, and where it is fast a
//! multiplication measures the same.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Cpu, LanePair, Lanes};

/// Proof that the processor has the features that [`Avx2::detect`] tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }

    /// Both halves of `pair`, each under `mask`.
    #[inline(always)]
    pub(super) fn under_mask(self, pair: LanePair, mask: Lanes) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe { _mm256_and_si256(wide(pair), _mm256_broadcastsi128_si256(mask.0)) }
    }

    /// The sum of four 64-bit counts.
    #[inline(always)]
    pub(super) fn sum_of_quarters(self, counts: __m256i) -> u32 {
        // SAFETY: `self` proves that AVX2 is present.
        let halves = unsafe {
            _mm_add_epi64(_mm256_castsi256_si128(counts), _mm256_extracti128_si256::<1>(counts))
        };
        let [low, high] = Lanes(halves).get();
        (low + high) as u32
    }
}

#[inline(always)]
fn wide(pair: LanePair) -> __m256i {
    // SAFETY: both types are 32 bytes in which every pattern is valid.
    unsafe { transmute::<LanePair, __m256i>(pair) }
}

impl Cpu for Avx2 {
    /// A count for each byte.
    type Popcount = __m256i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn replace(self, pair: LanePair, cleared: Lanes, placed: Lanes, member: LanePair) -> LanePair {
        // SAFETY: `self` proves that AVX2 is present, and the transmute is `wide` in reverse.
        unsafe {
            let kept = _mm256_andnot_si256(_mm256_broadcastsi128_si256(cleared.0), wide(pair));
            let added = self.under_mask(member, placed);
            transmute::<__m256i, LanePair>(_mm256_or_si256(kept, added))
        }
    }

    #[inline(always)]
    fn zero_popcount(self) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn add_popcount(self, popcount: __m256i, pair: LanePair, mask: Lanes) -> __m256i {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let bits = self.under_mask(pair, mask);
            let ones_in_nibble = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let table = _mm256_broadcastsi128_si256(ones_in_nibble);
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_and_si256(bits, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bits), nibble);
            let ones =
                _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high));
            _mm256_add_epi8(popcount, ones)
        }
    }

    #[inline(always)]
    fn total(self, popcount: __m256i) -> u32 {
        // SAFETY: `self` proves that AVX2 is present.
        self.sum_of_quarters(unsafe { _mm256_sad_epu8(popcount, _mm256_setzero_si256()) })
    }
}
