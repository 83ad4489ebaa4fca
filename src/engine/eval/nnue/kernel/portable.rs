//! The kernel for any processor, which also defines what the others must compute.

use super::{Kernel, Outputs, Sums, Weights};

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    type Totals<const N: usize> = [Outputs; N];

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn exchange(self, mut sums: Sums, left: &Sums, reached: &Sums) -> Sums {
        for lane in 0..sums.len() {
            sums[lane] = sums[lane].wrapping_sub(left[lane]).wrapping_add(reached[lane]);
        }
        sums
    }

    #[inline(always)]
    fn clip(self, sums: &[i16; 64], inputs: &mut [u8; 64]) -> u16 {
        for (input, sum) in inputs.iter_mut().zip(sums) {
            *input = (*sum).clamp(0, 127) as u8;
        }
        let groups = inputs.as_chunks::<4>().0.iter().rev();
        groups.fold(0, |bits, group| bits << 1 | u16::from(*group != [0; 4]))
    }

    #[inline(always)]
    fn multiply_add<const N: usize>(
        self,
        mut totals: [Outputs; N],
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> [Outputs; N] {
        let weights = weights.as_flattened().as_chunks::<4>().0;
        for (total, weights) in totals.as_flattened_mut().iter_mut().zip(weights) {
            let product = |index: usize| i32::from(inputs[index]) * i32::from(weights[index]);
            *total = total.wrapping_add(product(0) + product(1) + product(2) + product(3));
        }
        totals
    }

    #[inline(always)]
    fn load<const N: usize>(self, outputs: &[Outputs; N]) -> Self::Totals<N> {
        *outputs
    }

    #[inline(always)]
    fn store<const N: usize>(self, totals: Self::Totals<N>) -> [Outputs; N] {
        totals
    }
}
