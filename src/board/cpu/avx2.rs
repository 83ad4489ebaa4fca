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
    fn products(self, a: &[u8; 32], b: &[i8; 32]) -> [i32; 8] {
        let (a, b) = (bytemuck::must_cast(*a), bytemuck::must_cast(*b));
        // SAFETY: `self` proves that AVX2 is present.
        bytemuck::must_cast(unsafe {
            _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1))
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
    fn compress(self, values: [i32; 8], len: usize, least: i32, first: u16) -> ([i32; 8], usize) {
        let values = bytemuck::must_cast(values);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let below = _mm256_cmpgt_epi32(_mm256_set1_epi32(least), values);
            let kept = !_mm256_movemask_ps(_mm256_castsi256_ps(below)) & ((1 << len.min(8)) - 1);
            let indices = bytemuck::must_cast(super::SET_BITS[usize::from(kept as u8)]);
            let indices = _mm256_cvtepu16_epi32(indices);
            let front = _mm256_permutevar8x32_epi32(_mm256_slli_epi32::<16>(values), indices);
            let places = _mm256_add_epi32(indices, _mm256_set1_epi32(first.into()));
            (bytemuck::must_cast(_mm256_or_si256(front, places)), kept.count_ones() as usize)
        }
    }

    #[cfg(feature = "engine")]
    #[inline(always)]
    fn transpose(self, [a, b, c, d, e, f, g]: [Lanes; 7]) -> [u8; 96] {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            // First the bytes, so that each word has the same byte of every set.
            let (a, b, c, d, e, f, g, h) = (a.0, b.0, c.0, d.0, e.0, f.0, g.0, _mm_setzero_si128());
            let (ab, cd) = (_mm_unpacklo_epi8(a, b), _mm_unpacklo_epi8(c, d));
            let (ef, gh) = (_mm_unpacklo_epi8(e, f), _mm_unpacklo_epi8(g, h));
            let mut quarters = [
                [_mm_unpacklo_epi16(ab, cd), _mm_unpacklo_epi16(ef, gh)],
                [_mm_unpackhi_epi16(ab, cd), _mm_unpackhi_epi16(ef, gh)],
                [
                    _mm_unpacklo_epi16(_mm_unpackhi_epi8(a, b), _mm_unpackhi_epi8(c, d)),
                    _mm_unpacklo_epi16(_mm_unpackhi_epi8(e, f), _mm_unpackhi_epi8(g, h)),
                ],
            ];
            for quarter in &mut quarters {
                let [first, last] = *quarter;
                let mut words = _mm256_set_m128i(
                    _mm_unpackhi_epi32(first, last),
                    _mm_unpacklo_epi32(first, last),
                );
                // Then the 8 by 8 bits of each word, by swapping ever larger blocks.
                macro_rules! swap_blocks {
                    ($($distance:literal $mask:literal)*) => {$(
                        let differences = _mm256_xor_si256(words, _mm256_srli_epi64::<$distance>(words));
                        let changes = _mm256_and_si256(differences, _mm256_set1_epi64x($mask));
                        words = _mm256_xor_si256(_mm256_xor_si256(words, changes), _mm256_slli_epi64::<$distance>(changes));
                    )*};
                }
                swap_blocks!(7 0x00aa_00aa_00aa_00aa 14 0x0000_cccc_0000_cccc 28 0xf0f0_f0f0);
                *quarter = bytemuck::must_cast(words);
            }
            bytemuck::must_cast(quarters)
        }
    }

    #[inline(always)]
    fn total(self, popcount: __m256i) -> u32 {
        // SAFETY: `self` proves that AVX2 is present.
        self.sum_of_quarters(unsafe { _mm256_sad_epu8(popcount, _mm256_setzero_si256()) })
    }
}
