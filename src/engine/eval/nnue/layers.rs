//! The three small layers between the sums and the score.

use std::io::{self, Read};

use bytemuck::{Zeroable, cast_ref, cast_slice, cast_slice_mut};

use super::kernel::{Kernel, Outputs, Weights};
use super::nn_bin::read_number;
use super::shape::{STRETCH, Shape};
use super::{BLOCK, Block};

/// A hidden layer's sums have this many fractional bits.
const FRACTION_BITS: u32 = 6;
/// A file pads each output's weights to a multiple of this.
const FILE_PADDING: usize = 32;
/// The second layer is computed this many outputs at a time.
const SLICE: usize = 32;

/// A layer as the file has it: a bias and a row of weights for each output.
struct Plain {
    biases: Vec<i32>,
    rows: Vec<Vec<i8>>,
}

impl Plain {
    fn read(input: &mut impl Read, inputs: usize, outputs: usize) -> io::Result<Self> {
        let biases =
            (0..outputs).map(|_| Ok(read_number(input)? as i32)).collect::<io::Result<_>>()?;
        let mut rows = vec![vec![0; inputs.next_multiple_of(FILE_PADDING)]; outputs];
        for row in &mut rows {
            input.read_exact(cast_slice_mut(row))?;
            row.truncate(inputs);
        }
        Ok(Self { biases, rows })
    }
}

/// Outputs whose weights are ordered by groups of four inputs, so that a group of zeros is skipped.
struct Grouped {
    biases: Vec<i32>,
    /// Bytes, kept in blocks for their alignment.
    weights: Vec<Block>,
}

impl Grouped {
    fn new(biases: &[i32], rows: &[Vec<i8>]) -> Self {
        let group = |group| rows.iter().flat_map(move |row| &row[4 * group..][..4]);
        let bytes: Vec<i8> = (0..rows[0].len() / 4).flat_map(group).copied().collect();
        let mut weights = vec![Block::zeroed(); bytes.len().div_ceil(size_of::<Block>())];
        cast_slice_mut(&mut weights)[..bytes.len()].copy_from_slice(&bytes);
        Self { biases: biases.to_vec(), weights }
    }

    #[inline(always)]
    fn biases<const N: usize>(&self) -> &[Outputs; N] {
        &self.biases.as_chunks().0.as_chunks().0[0]
    }

    #[inline(always)]
    fn groups<const N: usize>(&self) -> &[[Weights; N]] {
        cast_slice(&self.weights).as_chunks().0
    }
}

pub struct Layers {
    first: Grouped,
    /// Each slice of the second layer, with the output's weights for it.
    second: Vec<(Grouped, [i16; SLICE])>,
    output_bias: i32,
}

fn sizes(shape: Shape) -> [(usize, usize); 3] {
    [(2 * shape.width, shape.first), (shape.first, shape.second), (shape.second, 1)]
}

impl Layers {
    pub fn file_bytes(shape: Shape) -> u64 {
        let bytes = |(inputs, outputs): (usize, usize)| {
            outputs * (4 + inputs.next_multiple_of(FILE_PADDING))
        };
        sizes(shape).into_iter().map(bytes).sum::<usize>() as u64
    }

    pub fn read(input: &mut impl Read, shape: Shape) -> io::Result<Self> {
        let [first, second, output] =
            sizes(shape).map(|(inputs, outputs)| Plain::read(input, inputs, outputs));
        let (first, second, output) = (first?, second?, output?);
        let slice = |start: usize| {
            let layer =
                Grouped::new(&second.biases[start..][..SLICE], &second.rows[start..][..SLICE]);
            (layer, std::array::from_fn(|index| output.rows[0][start + index].into()))
        };
        Ok(Self {
            first: Grouped::new(&first.biases, &first.rows),
            second: (0..shape.second).step_by(SLICE).map(slice).collect(),
            output_bias: output.biases[0],
        })
    }

    /// The network's output for the sums of the side to move and of the other side.
    #[inline(always)]
    pub fn output(&self, kernel: impl Kernel, sums: [&[Block]; 2]) -> i32 {
        match self.first.biases.len() {
            8 => self.finish(kernel, self.first_layer::<1>(kernel, sums)),
            16 => self.finish(kernel, self.first_layer::<2>(kernel, sums)),
            _ => self.finish(kernel, self.first_layer::<4>(kernel, sums)),
        }
    }

    #[inline(always)]
    fn first_layer<const N: usize>(
        &self,
        kernel: impl Kernel,
        sums: [&[Block]; 2],
    ) -> [Outputs; N] {
        let mut weights = self.first.groups::<N>().as_chunks::<{ STRETCH / 4 }>().0.iter();
        // Two totals take turns, so that a product need not wait for the one before it.
        let (mut even, mut odd) =
            (kernel.load(self.first.biases::<N>()), kernel.load(&[[0; 8]; N]));
        for side in sums {
            for (blocks, weights) in
                side.as_chunks::<{ STRETCH / BLOCK }>().0.iter().zip(&mut weights)
            {
                let (mut inputs, mut active) = ([[0; 64]; STRETCH / 64], 0);
                for (part, sums) in cast_slice::<_, i16>(blocks).as_chunks().0.iter().enumerate() {
                    active |= u64::from(kernel.clip(sums, &mut inputs[part])) << (16 * part);
                }
                let inputs: &[[u8; 4]; STRETCH / 4] = cast_ref(&inputs);
                while active != 0 {
                    let group = active.trailing_zeros() as usize;
                    active &= active - 1;
                    (even, odd) = (odd, kernel.multiply_add(even, inputs[group], &weights[group]));
                }
            }
        }
        let (mut even, odd) = (kernel.store(even), kernel.store(odd));
        for (total, more) in even.as_flattened_mut().iter_mut().zip(odd.as_flattened()) {
            *total = total.wrapping_add(*more);
        }
        even
    }

    #[inline(always)]
    fn finish<const N: usize>(&self, kernel: impl Kernel, first: [Outputs; N]) -> i32 {
        let mut inputs = [[0; 8]; N];
        for (input, &sum) in inputs.as_flattened_mut().iter_mut().zip(first.as_flattened()) {
            *input = activation(sum) as u8;
        }
        let mut output = self.output_bias;
        for (layer, output_weights) in &self.second {
            let mut sums = kernel.load(layer.biases::<{ SLICE / 8 }>());
            let groups = inputs.as_flattened().as_chunks().0.iter();
            for (&group, weights) in groups.zip(&layer.groups()[..2 * N]) {
                sums = kernel.multiply_add(sums, group, weights);
            }
            for (&sum, &weight) in kernel.store(sums).as_flattened().iter().zip(output_weights) {
                output = output.wrapping_add(activation(sum) * i32::from(weight));
            }
        }
        output
    }
}

#[inline(always)]
fn activation(sum: i32) -> i32 {
    (sum >> FRACTION_BITS).clamp(0, 127)
}
