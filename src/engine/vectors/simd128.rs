//! The same operations in WebAssembly, where the one code path has 128-bit vectors.

use std::arch::wasm32::*;

use bytemuck::must_cast;

use super::Vectors;
use crate::board::cpu::{Lanes, Portable, SET_BITS};

/// The sums of neighbouring numbers: those of `a`, and then those of `b`.
#[inline(always)]
fn add_pairs(a: v128, b: v128) -> v128 {
    i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b))
}

#[inline(always)]
fn interleave_bytes(a: v128, b: v128) -> [v128; 2] {
    [
        i8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
        i8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
    ]
}

/// Transposes the 8 by 8 bits of each word, by swapping ever larger blocks.
#[inline(always)]
fn transpose_bits(mut words: v128) -> v128 {
    for (distance, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let changes = v128_and(v128_xor(words, u64x2_shr(words, distance)), u64x2_splat(mask));
        words = v128_xor(v128_xor(words, changes), i64x2_shl(changes, distance));
    }
    words
}

impl Vectors for Portable {
    #[inline(always)]
    fn add_saturating(self, sum: &mut [i8; 32], row: &[i8; 32]) {
        let ([a, c], [b, d]): ([v128; 2], [v128; 2]) = (must_cast(*sum), must_cast(*row));
        *sum = must_cast([i8x16_add_sat(a, b), i8x16_add_sat(c, d)]);
    }

    #[inline(always)]
    fn highest(self, keys: &[[u32; 16]], offset: u32) -> u32 {
        let (mut highest, offset) = (u32x4_splat(0), u32x4_splat(offset));
        for &keys in keys {
            let [a, b, c, d] = must_cast::<_, [v128; 4]>(keys).map(|keys| u32x4_sub(keys, offset));
            highest = u32x4_max(highest, u32x4_max(u32x4_max(a, b), u32x4_max(c, d)));
        }
        let two = u32x4_max(highest, u32x4_shuffle::<2, 3, 2, 3>(highest, highest));
        u32x4_extract_lane::<0>(two).max(u32x4_extract_lane::<1>(two))
    }

    #[inline(always)]
    fn products(self, a: &[u8; 32], b: &[i8; 32]) -> [i32; 8] {
        let ([a, c], [b, d]): ([v128; 2], [v128; 2]) = (must_cast(*a), must_cast(*b));
        let dot = |a, b| {
            let low = i32x4_dot_i16x8(u16x8_extend_low_u8x16(a), i16x8_extend_low_i8x16(b));
            i32x4_add(low, i32x4_dot_i16x8(u16x8_extend_high_u8x16(a), i16x8_extend_high_i8x16(b)))
        };
        must_cast([i32x4_add(dot(a, b), dot(c, d)), i32x4_splat(0)])
    }

    #[inline(always)]
    fn row_sums(self, rows: [[i32; 8]; 8]) -> [i32; 8] {
        let [a, b, c, d, e, f, g, h] =
            must_cast::<_, [[v128; 2]; 8]>(rows).map(|[low, high]| i32x4_add(low, high));
        let of_four = |a, b, c, d| add_pairs(add_pairs(a, b), add_pairs(c, d));
        must_cast([of_four(a, b, c, d), of_four(e, f, g, h)])
    }

    #[inline(always)]
    fn compress(self, values: [i32; 8], len: usize, least: i32, first: u16) -> ([i32; 8], usize) {
        let ([low, high], least) = (must_cast(values), i32x4_splat(least));
        let is_kept = i16x8_narrow_i32x4(i32x4_ge(low, least), i32x4_ge(high, least));
        let kept = u32::from(i16x8_bitmask(is_kept)) & ((1 << len.min(8)) - 1);
        let indices: v128 = must_cast(SET_BITS[usize::from(kept as u8)]);
        // Only the lower half of a value outlives the shift.
        let halves = i16x8_shuffle::<0, 2, 4, 6, 8, 10, 12, 14>(low, high);
        let bytes = i16x8_add(i16x8_mul(indices, i16x8_splat(0x202)), i16x8_splat(0x100));
        let (front, places) =
            (i8x16_swizzle(halves, bytes), i16x8_add(indices, u16x8_splat(first)));
        let both = [
            i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(places, front),
            i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(places, front),
        ];
        (must_cast(both), kept.count_ones() as usize)
    }

    #[inline(always)]
    fn transpose_lanes(self, sets: [Lanes; 7]) -> [u8; 96] {
        // Three rounds of interleaving leave in each word the same byte of every set.
        let mut words = [u8x16_splat(0); 8];
        for (word, set) in words.iter_mut().zip(sets) {
            *word = must_cast(set.get());
        }
        for _ in 0..3 {
            let [a, b, c, d, e, f, g, h] = words;
            words = must_cast([
                interleave_bytes(a, e),
                interleave_bytes(b, f),
                interleave_bytes(c, g),
                interleave_bytes(d, h),
            ]);
        }
        let [a, b, c, d, e, f, ..] = words;
        must_cast([a, b, c, d, e, f].map(transpose_bits))
    }
}
