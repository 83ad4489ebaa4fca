//! The kernels for 64-bit ARM: plain NEON, which is always present, and with the dot product.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::must_cast;

use super::ops::{Block, Bytes, Chunk, Kernel};
use super::portable::Portable;

/// With `DOT`, holding one proves that the processor has the dot product.
#[derive(Clone, Copy)]
pub struct Neon<const DOT: bool>(());

impl Neon<false> {
    pub const PLAIN: Self = Self(());
}

impl Neon<true> {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }
}

/// Its intrinsic is not stable yet.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut totals: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction is enabled here, and touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) totals, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    totals
}

// What is left to `Portable` is what compilers vectorise well for NEON.
impl<const DOT: bool> Kernel for Neon<DOT> {
    type Totals = [int32x4_t; 4];
    type Partial = int32x4_t;
    const CHAINS: usize = 2;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: with `DOT`, `self` proves that the feature is present.
        if DOT { unsafe { with_features(work) } } else { Portable.enter(work) }
    }

    #[inline(always)]
    fn exchange(self, block: Block, removed: &Block, added: &Block) -> Block {
        let [mut block, removed, added]: [[int16x8_t; 4]; 3] = must_cast([block, *removed, *added]);
        for part in 0..4 {
            // SAFETY: NEON is part of AArch64.
            block[part] = unsafe { vaddq_s16(vsubq_s16(block[part], removed[part]), added[part]) };
        }
        must_cast(block)
    }

    #[inline(always)]
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk {
        let [removed, added]: [[uint8x16_t; 4]; 2] = must_cast([*removed, *added]);
        let mut sums: [[uint16x8_t; 4]; 2] = must_cast(chunk);
        for part in 0..4 {
            // SAFETY: NEON is part of AArch64.
            unsafe {
                let low = vsubl_u8(vget_low_u8(added[part]), vget_low_u8(removed[part]));
                let high = vsubl_high_u8(added[part], removed[part]);
                sums[0][part] = vmlaq_n_u16(sums[0][part], low, factor as u16);
                sums[1][part] = vmlaq_n_u16(sums[1][part], high, factor as u16);
            }
        }
        must_cast(sums)
    }

    #[inline(always)]
    fn add(self, block: Block, row: &Block) -> Block {
        Portable.add(block, row)
    }

    #[inline(always)]
    fn clip(self, blocks: &[Block; 2]) -> Bytes {
        let pairs: [[int16x8_t; 2]; 4] = must_cast(*blocks);
        let mut bytes: [int8x16_t; 4] = must_cast([0_u8; 64]);
        for (part, [low, high]) in pairs.into_iter().enumerate() {
            // SAFETY: NEON is part of AArch64.
            bytes[part] =
                unsafe { vmaxq_s8(vqmovn_high_s16(vqmovn_s16(low), high), vdupq_n_s8(0)) };
        }
        must_cast(bytes)
    }

    #[inline(always)]
    fn clip_chunk(self, chunk: &Chunk) -> Bytes {
        let [a, b]: [[int16x8_t; 4]; 2] = must_cast(*chunk);
        self.clip(&must_cast([a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]]))
    }

    #[inline(always)]
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes {
        let [a, b]: [[[int16x8_t; 4]; 2]; 2] = must_cast([*a, *b]);
        let mut bytes: [uint8x16_t; 4] = must_cast([0_u8; 64]);
        for part in 0..4 {
            // SAFETY: NEON is part of AArch64.
            bytes[part] = unsafe {
                let top = vdupq_n_u8(top as u8);
                let a = vminq_u8(vqmovun_high_s16(vqmovun_s16(a[0][part]), a[1][part]), top);
                let b = vminq_u8(vqmovun_high_s16(vqmovun_s16(b[0][part]), b[1][part]), top);
                let low = vshrn_n_u16::<8>(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
                vshrq_n_u8::<1>(vshrn_high_n_u16::<8>(low, vmull_high_u8(a, b)))
            };
        }
        must_cast(bytes)
    }

    #[inline(always)]
    fn nonzero(self, inputs: &Bytes) -> u16 {
        let (mut bits, places) = (0, must_cast([1_u32, 2, 4, 8]));
        for (part, groups) in must_cast::<_, [uint32x4_t; 4]>(*inputs).into_iter().enumerate() {
            // SAFETY: NEON is part of AArch64.
            bits |=
                unsafe { vaddvq_u32(vandq_u32(vtstq_u32(groups, groups), places)) } << (4 * part);
        }
        bits as u16
    }

    #[inline(always)]
    fn dot(self, mut totals: Self::Totals, inputs: &Bytes, weights: &Bytes) -> Self::Totals {
        let [inputs, weights]: [[int8x16_t; 4]; 2] = must_cast([*inputs, *weights]);
        for (part, total) in totals.iter_mut().enumerate() {
            let (a, b) = (inputs[part], weights[part]);
            // SAFETY: NEON is part of AArch64, and with `DOT`, `self` proves the dot product.
            *total = unsafe {
                if DOT {
                    sdot(*total, a, b)
                } else {
                    // Inputs of at most 127 keep each pair of products within 16 bits.
                    let low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
                    vpadalq_s16(*total, vpaddq_s16(low, vmull_high_s8(a, b)))
                }
            };
        }
        totals
    }

    #[inline(always)]
    fn dot_all(self, total: int32x4_t, inputs: &Bytes, weights: &Bytes) -> int32x4_t {
        let zero = must_cast([0_i32; 4]);
        let [a, b, c, d] = self.dot([total, zero, zero, zero], inputs, weights);
        // SAFETY: NEON is part of AArch64.
        unsafe { vaddq_s32(vaddq_s32(a, b), vaddq_s32(c, d)) }
    }

    #[inline(always)]
    fn dot_each(self, totals: Self::Totals, inputs: [i8; 4], weights: &Bytes) -> Self::Totals {
        self.dot(totals, &Bytes([inputs; 16]), weights)
    }

    #[inline(always)]
    fn screlu(self, totals: Self::Totals, block: Block, weights: &Block) -> Self::Totals {
        must_cast(Portable.screlu(must_cast(totals), block, weights))
    }
}
