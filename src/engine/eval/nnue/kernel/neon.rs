//! The kernel for 64-bit ARM, where NEON is always present.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::portable::Portable;
use super::{Kernel, Outputs, Sums, Weights};

#[derive(Clone, Copy)]
pub struct Neon;

impl Kernel for Neon {
    type Totals<const N: usize> = [[int32x4_t; 2]; N];

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        Portable.enter(work)
    }

    #[inline(always)]
    fn exchange(self, sums: Sums, left: &Sums, reached: &Sums) -> Sums {
        let mut sums: [int16x8_t; 4] = cast(sums);
        let (left, reached): ([int16x8_t; 4], [int16x8_t; 4]) = (cast(*left), cast(*reached));
        for part in 0..sums.len() {
            // SAFETY: NEON is part of AArch64.
            sums[part] = unsafe { vaddq_s16(vsubq_s16(sums[part], left[part]), reached[part]) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn clip(self, sums: &[i16; 64], inputs: &mut [u8; 64]) -> u16 {
        let mut active = 0;
        for part in 0..4 {
            // SAFETY: NEON is part of AArch64. Each part has 16 sums and 16 inputs.
            unsafe {
                let sums = sums.as_ptr().add(16 * part);
                let narrow = vqmovn_high_s16(vqmovn_s16(vld1q_s16(sums)), vld1q_s16(sums.add(8)));
                let bytes = vreinterpretq_u8_s8(vmaxq_s8(narrow, vdupq_n_s8(0)));
                vst1q_u8(inputs.as_mut_ptr().add(16 * part), bytes);
                let groups = vreinterpretq_u32_u8(bytes);
                let bits = vandq_u32(vtstq_u32(groups, groups), vld1q_u32([1, 2, 4, 8].as_ptr()));
                active |= (vaddvq_u32(bits) as u16) << (4 * part);
            }
        }
        active
    }

    #[inline(always)]
    fn multiply_add<const N: usize>(
        self,
        mut totals: Self::Totals<N>,
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> Self::Totals<N> {
        let weights = weights.as_flattened().as_chunks::<16>().0;
        for (total, &weights) in totals.as_flattened_mut().iter_mut().zip(weights) {
            // SAFETY: NEON is part of AArch64.
            *total = unsafe {
                // Inputs of at most 127 are valid signed bytes, and a pair of products fits.
                let (inputs, weights) = (cast([inputs; 4]), cast(weights));
                let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
                vpadalq_s16(*total, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
            };
        }
        totals
    }

    #[inline(always)]
    fn load<const N: usize>(self, outputs: &[Outputs; N]) -> Self::Totals<N> {
        cast(*outputs)
    }

    #[inline(always)]
    fn store<const N: usize>(self, totals: Self::Totals<N>) -> [Outputs; N] {
        cast(totals)
    }
}
