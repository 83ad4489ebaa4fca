//! The same operations with AVX2.

use std::arch::x86_64::*;

use super::Vectors;
use crate::board::cpu::{Avx2, Lanes, SET_BITS};

impl Vectors for Avx2 {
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

    #[inline(always)]
    fn products(self, a: &[u8; 32], b: &[i8; 32]) -> [i32; 8] {
        let (a, b) = (bytemuck::must_cast(*a), bytemuck::must_cast(*b));
        // SAFETY: `self` proves that AVX2 is present.
        bytemuck::must_cast(unsafe {
            _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1))
        })
    }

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

    #[inline(always)]
    fn compress(self, values: [i32; 8], len: usize, least: i32, first: u16) -> ([i32; 8], usize) {
        let values = bytemuck::must_cast(values);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let below = _mm256_cmpgt_epi32(_mm256_set1_epi32(least), values);
            let kept = !_mm256_movemask_ps(_mm256_castsi256_ps(below)) & ((1 << len.min(8)) - 1);
            let indices = bytemuck::must_cast(SET_BITS[usize::from(kept as u8)]);
            let indices = _mm256_cvtepu16_epi32(indices);
            let front = _mm256_permutevar8x32_epi32(_mm256_slli_epi32::<16>(values), indices);
            let places = _mm256_add_epi32(indices, _mm256_set1_epi32(first.into()));
            (bytemuck::must_cast(_mm256_or_si256(front, places)), kept.count_ones() as usize)
        }
    }

    /// In registers, as a copy would have to wait for two stores that overlap.
    #[inline(always)]
    fn join_lanes(self, by_bit: [u8; 96]) -> [u8; 96] {
        let [first, middle, last] = bytemuck::must_cast(by_bit);
        // SAFETY: `self` proves that AVX2 is present.
        bytemuck::must_cast(unsafe {
            let carried = _mm256_slli_si256::<15>(_mm256_permute2x128_si256::<0x08>(last, last));
            let rest = _mm256_alignr_epi8::<1>(_mm256_permute2x128_si256::<0x81>(last, last), last);
            [first, _mm256_or_si256(middle, carried), rest]
        })
    }

    #[inline(always)]
    fn transpose_lanes(self, [a, b, c, d, e, f, g]: [Lanes; 7]) -> [u8; 96] {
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
}
