//! The kernel for any processor, which also defines what the others must compute.

use bytemuck::{Zeroable, must_cast, must_cast_ref};

use super::ops::{BLOCK, Block, Bytes, CHUNK, Chunk, Kernel, LANES, place_in_chunk};

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn in_order(chunk: &Chunk) -> [Block; 2] {
    let runs: &[[i16; 8]; 8] = must_cast_ref(chunk);
    must_cast([0, 4, 1, 5, 2, 6, 3, 7].map(|run| runs[run]))
}

impl Kernel for Portable {
    type Totals = [i32; LANES];
    type Partial = i32;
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
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk {
        let [removed, added]: [[u8; CHUNK]; 2] = must_cast([*removed, *added]);
        let mut sums: [i16; CHUNK] = must_cast(chunk);
        for start in (0..CHUNK).step_by(8) {
            for (lane, sum) in sums[place_in_chunk(start)..][..8].iter_mut().enumerate() {
                let difference = i16::from(added[start + lane]) - i16::from(removed[start + lane]);
                *sum = sum.wrapping_add(difference * i16::from(factor));
            }
        }
        must_cast(sums)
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
            *input = must_cast_ref::<_, [i16; CHUNK]>(blocks)[index].clamp(0, 127) as i8;
        }
        must_cast(inputs)
    }

    #[inline(always)]
    fn clip_chunk(self, chunk: &Chunk) -> Bytes {
        self.clip(&in_order(chunk))
    }

    #[inline(always)]
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes {
        let [a, b]: [[i16; CHUNK]; 2] = must_cast([in_order(a), in_order(b)]);
        let (mut inputs, factor) = ([0_i8; CHUNK], |number: i16| number.clamp(0, top) as u16);
        for index in 0..CHUNK {
            inputs[index] = ((factor(a[index]) * factor(b[index])) >> 9) as i8;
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
    fn dot_all(self, mut total: i32, inputs: &Bytes, weights: &Bytes) -> i32 {
        for (&input, &weight) in inputs.0.as_flattened().iter().zip(weights.0.as_flattened()) {
            total = total.wrapping_add(i32::from(input) * i32::from(weight));
        }
        total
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
