//! The kernel for any processor, which also defines what the others must compute.

use bytemuck::{Zeroable, must_cast, must_cast_ref};

use super::ops::{BLOCK, Block, Bytes, Kernel, LANES};

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn clipped(blocks: &[Block; 2], index: usize) -> i16 {
    must_cast_ref::<_, [i16; 64]>(blocks)[index].clamp(0, 127)
}

impl Kernel for Portable {
    type Totals = [i32; LANES];
    const CHAINS: usize = 1;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn exchange(self, mut block: Block, removed: &Block, added: &Block) -> Block {
        for lane in 0..BLOCK {
            block.0[lane] = block.0[lane].wrapping_sub(removed.0[lane]).wrapping_add(added.0[lane]);
        }
        block
    }

    #[inline(always)]
    fn add(self, mut block: Block, row: &Block) -> Block {
        for lane in 0..BLOCK {
            block.0[lane] = block.0[lane].saturating_add(row.0[lane]);
        }
        block
    }

    #[inline(always)]
    fn clip(self, blocks: &[Block; 2]) -> Bytes {
        let mut inputs = [0_i8; 64];
        for (index, input) in inputs.iter_mut().enumerate() {
            *input = clipped(blocks, index) as i8;
        }
        must_cast(inputs)
    }

    #[inline(always)]
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2]) -> Bytes {
        let mut inputs = [0_i8; 64];
        for (index, input) in inputs.iter_mut().enumerate() {
            *input = ((clipped(a, index) * clipped(b, index)) >> 7) as i8;
        }
        must_cast(inputs)
    }

    #[inline(always)]
    fn nonzero(self, inputs: &Bytes) -> u16 {
        inputs.0.iter().rev().fold(0, |bits, group| bits << 1 | u16::from(*group != [0; 4]))
    }

    #[inline(always)]
    fn dot(self, mut totals: Self::Totals, inputs: &Bytes, weights: &Bytes) -> Self::Totals {
        for (lane, total) in totals.iter_mut().enumerate() {
            let product =
                |at: usize| i32::from(inputs.0[lane][at]) * i32::from(weights.0[lane][at]);
            *total = total.wrapping_add(product(0) + product(1) + product(2) + product(3));
        }
        totals
    }

    #[inline(always)]
    fn dot_each(self, totals: Self::Totals, inputs: [i8; 4], weights: &Bytes) -> Self::Totals {
        let mut all = Bytes::zeroed();
        all.0.fill(inputs);
        self.dot(totals, &all, weights)
    }

    #[inline(always)]
    fn screlu(self, mut totals: Self::Totals, block: Block, weights: &Block) -> Self::Totals {
        let mut sum = 0;
        for lane in 0..BLOCK {
            let clipped = block.0[lane].clamp(0, 255);
            sum += i32::from(clipped * weights.0[lane]) * i32::from(clipped);
        }
        totals[0] += sum;
        totals
    }
}
