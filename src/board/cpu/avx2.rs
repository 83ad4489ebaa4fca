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

    #[cfg(feature = "engine")]
    #[inline(always)]
    fn highest(self, keys: &[[u32; 16]], offset: u32) -> u32 {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let (mut highest, offset) = (_mm256_setzero_si256(), _mm256_set1_epi32(offset as i32));
            for &keys in keys {
                let [a, b] = bytemuck::must_cast(keys);
                let higher =
                    _mm256_max_epu32(_mm256_sub_epi32(a, offset), _mm256_sub_epi32(b, offset));
                highest = _mm256_max_epu32(highest, higher);
            }
            let four = _mm_max_epu32(
                _mm256_castsi256_si128(highest),
                _mm256_extracti128_si256::<1>(highest),
            );
            let two = _mm_max_epu32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_max_epu32(two, _mm_shuffle_epi32::<1>(two))) as u32
        }
    }

    #[cfg(feature = "engine")]
    #[inline(always)]
    fn products(self, a: &[u8; 64], b: &[i8; 64]) -> [i32; 8] {
        let ([a0, a1], [b0, b1]) = (bytemuck::must_cast(*a), bytemuck::must_cast(*b));
        // SAFETY: `self` proves that AVX2 is present.
        bytemuck::must_cast(unsafe {
            let words =
                _mm256_add_epi16(_mm256_maddubs_epi16(a0, b0), _mm256_maddubs_epi16(a1, b1));
            _mm256_madd_epi16(words, _mm256_set1_epi16(1))
        })
    }

    #[cfg(feature = "engine")]
    #[inline(always)]
    fn row_sums(self, rows: [[i32; 8]; 8]) -> [i32; 8] {
        let [a, b, c, d, e, f, g, h] = bytemuck::must_cast(rows);
        // SAFETY: `self` proves that AVX2 is present.
        bytemuck::must_cast(unsafe {
            // Each half of these has the sums of that half of four rows.
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let last = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            _mm256_add_epi32(
                _mm256_blend_epi32::<0xf0>(first, last),
                _mm256_permute2x128_si256::<0x21>(first, last),
            )
        })
    }

    #[cfg(feature = "engine")]
    #[inline(always)]
    fn transpose<const N: usize>(self, sets: [u128; N]) -> [u8; 96] {
        const BYTE_OF_LANE: [u8; 32] = table!(0; 32, |lane| lane as u8 / 8);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let bits = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let mut parts = [_mm256_setzero_si256(); 3];
            for set in sets.iter().rev() {
                for (index, part) in parts.iter_mut().enumerate() {
                    let word = _mm256_set1_epi32((set >> (32 * index)) as i32);
                    let bytes = _mm256_shuffle_epi8(word, bytemuck::must_cast(BYTE_OF_LANE));
                    // A set bit compares to -1, so this shifts the byte up and adds the bit.
                    let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bits), bits);
                    *part = _mm256_sub_epi8(_mm256_add_epi8(*part, *part), is_set);
                }
            }
            bytemuck::must_cast(parts)
        }
    }

    #[inline(always)]
    fn total(self, popcount: __m256i) -> u32 {
        // SAFETY: `self` proves that AVX2 is present.
        self.sum_of_quarters(unsafe { _mm256_sad_epu8(popcount, _mm256_setzero_si256()) })
    }
}
