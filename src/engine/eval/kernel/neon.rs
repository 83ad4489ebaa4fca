//! The kernels for 64-bit ARM: plain NEON, which is always present, and with the dot product.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::must_cast;

use super::ops::{Block, Bytes, Kernel};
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
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2]) -> Bytes {
        let [mut a, b]: [[uint8x16_t; 4]; 2] = must_cast([self.clip(a), self.clip(b)]);
        for part in 0..4 {
            // SAFETY: NEON is part of AArch64.
            a[part] = unsafe {
                let low = vshrn_n_u16::<7>(vmull_u8(vget_low_u8(a[part]), vget_low_u8(b[part])));
                vshrn_high_n_u16::<7>(low, vmull_high_u8(a[part], b[part]))
            };
        }
        must_cast(a)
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
    fn dot_each(self, totals: Self::Totals, inputs: [i8; 4], weights: &Bytes) -> Self::Totals {
        self.dot(totals, &Bytes([inputs; 16]), weights)
    }

    #[inline(always)]
    fn screlu(self, totals: Self::Totals, block: Block, weights: &Block) -> Self::Totals {
        must_cast(Portable.screlu(must_cast(totals), block, weights))
    }
}
