//! The kernel for WebAssembly, which multiplies no bytes and so widens them first.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{must_cast, must_cast_ref};

use super::ops::{Block, Bytes, Chunk, Kernel};

#[derive(Clone, Copy)]
pub struct Simd128;

type Vectors = [v128; 4];

/// The even and the odd bytes of `inputs`, each in 16 bits.
#[inline(always)]
fn widen(inputs: v128) -> [v128; 2] {
    [v128_and(inputs, i16x8_splat(0xff)), u16x8_shr(inputs, 8)]
}

/// 256 times the dot product of each group of four. A weight stays in the upper byte, which saves
/// the shift that would extend its sign.
#[inline(always)]
fn scaled_dot([even, odd]: [v128; 2], weights: v128) -> v128 {
    let odd = i32x4_dot_i16x8(odd, v128_andnot(weights, i16x8_splat(0xff)));
    i32x4_add(i32x4_dot_i16x8(even, i16x8_shl(weights, 8)), odd)
}

#[inline(always)]
fn add_scaled(total: v128, scaled: v128) -> v128 {
    i32x4_add(total, i32x4_shr(scaled, 8))
}

#[inline(always)]
fn clamp(numbers: v128, top: i16) -> v128 {
    i16x8_max(i16x8_min(numbers, i16x8_splat(top)), i16x8_splat(0))
}

#[inline(always)]
fn clip_pair(low: v128, high: v128) -> v128 {
    i8x16_max(i8x16_narrow_i16x8(low, high), i8x16_splat(0))
}

impl Kernel for Simd128 {
    type Totals = Vectors;
    type Partial = v128;
    const CHAINS: usize = 1;
    const SUMS_16_BITS: bool = true;
    const IS_NARROW: bool = true;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn exchange(self, block: Block, removed: &Block, added: &Block) -> Block {
        let [block, removed, added]: [Vectors; 3] = must_cast([block, *removed, *added]);
        must_cast::<Vectors, _>(from_fn(|at| {
            i16x8_add(i16x8_sub(block[at], removed[at]), added[at])
        }))
    }

    #[inline(always)]
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk {
        let [removed, added]: [Vectors; 2] = must_cast([*removed, *added]);
        let (mut sums, factor) = (must_cast::<_, [Vectors; 2]>(chunk), i16x8_splat(factor.into()));
        for (at, (removed, added)) in removed.into_iter().zip(added).enumerate() {
            let low = i16x8_sub(u16x8_extend_low_u8x16(added), u16x8_extend_low_u8x16(removed));
            let high = i16x8_sub(u16x8_extend_high_u8x16(added), u16x8_extend_high_u8x16(removed));
            sums[0][at] = i16x8_add(sums[0][at], i16x8_mul(low, factor));
            sums[1][at] = i16x8_add(sums[1][at], i16x8_mul(high, factor));
        }
        must_cast(sums)
    }

    #[inline(always)]
    fn add(self, block: Block, row: &Block) -> Block {
        let [block, row]: [Vectors; 2] = must_cast([block, *row]);
        must_cast::<Vectors, _>(from_fn(|at| i16x8_add_sat(block[at], row[at])))
    }

    #[inline(always)]
    fn clip(self, blocks: &[Block; 2]) -> Bytes {
        let pairs: [[v128; 2]; 4] = must_cast(*blocks);
        must_cast::<Vectors, _>(from_fn(|at| clip_pair(pairs[at][0], pairs[at][1])))
    }

    #[inline(always)]
    fn clip_chunk(self, chunk: &Chunk) -> Bytes {
        let [low, high]: [Vectors; 2] = must_cast(*chunk);
        must_cast::<Vectors, _>(from_fn(|at| clip_pair(low[at], high[at])))
    }

    #[inline(always)]
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes {
        let [a, b]: [[Vectors; 2]; 2] = must_cast([*a, *b]);
        let product = |a, b| u16x8_shr(i16x8_mul(clamp(a, top), clamp(b, top)), 9);
        must_cast::<Vectors, _>(from_fn(|at| {
            u8x16_narrow_i16x8(product(a[0][at], b[0][at]), product(a[1][at], b[1][at]))
        }))
    }

    #[inline(always)]
    fn nonzero(self, inputs: &Bytes) -> u16 {
        // No input is negative, so narrowing keeps a group positive unless it is zero.
        let [a, b, c, d]: Vectors = must_cast(*inputs);
        let groups = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        i8x16_bitmask(i8x16_gt(groups, i8x16_splat(0)))
    }

    #[inline(always)]
    fn dot(self, totals: Vectors, inputs: &Bytes, weights: &Bytes) -> Vectors {
        let [inputs, weights]: [Vectors; 2] = must_cast([*inputs, *weights]);
        from_fn(|at| add_scaled(totals[at], scaled_dot(widen(inputs[at]), weights[at])))
    }

    #[inline(always)]
    fn dot_each(self, totals: Vectors, inputs: [i8; 4], weights: &Bytes) -> Vectors {
        let (inputs, weights) =
            (widen(i32x4_splat(must_cast(inputs))), must_cast::<_, Vectors>(*weights));
        from_fn(|at| add_scaled(totals[at], scaled_dot(inputs, weights[at])))
    }

    #[inline(always)]
    fn dot_four(self, totals: Vectors, inputs: [[i8; 4]; 4], weights: [&Bytes; 4]) -> Vectors {
        let inputs = inputs.map(|group| widen(i32x4_splat(must_cast(group))));
        from_fn(|at| {
            let [a, b, c, d] = from_fn(|group| {
                scaled_dot(inputs[group], must_cast_ref::<_, Vectors>(weights[group])[at])
            });
            // V8 would load all the weights before it multiplies any, and run out of registers.
            black_box(add_scaled(totals[at], i32x4_add(i32x4_add(a, b), i32x4_add(c, d))))
        })
    }

    #[inline(always)]
    fn dot_all(self, total: v128, inputs: &Bytes, weights: &Bytes) -> v128 {
        let [inputs, weights]: [Vectors; 2] = must_cast([*inputs, *weights]);
        let [a, b, c, d] = from_fn(|at| scaled_dot(widen(inputs[at]), weights[at]));
        add_scaled(total, i32x4_add(i32x4_add(a, b), i32x4_add(c, d)))
    }

    #[inline(always)]
    fn screlu(self, totals: Vectors, block: Block, weights: &Block) -> Vectors {
        let [block, weights]: [Vectors; 2] = must_cast([block, *weights]);
        from_fn(|at| {
            let clipped = clamp(block[at], 255);
            i32x4_add(totals[at], i32x4_dot_i16x8(i16x8_mul(clipped, weights[at]), clipped))
        })
    }
}
