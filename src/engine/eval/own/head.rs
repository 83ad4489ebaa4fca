//! What turns the two accumulators into a score.

use std::array::from_fn;

use bytemuck::{Zeroable, must_cast, must_cast_slice};

use super::architecture::Architecture;
use super::weights::{Part, Tensor, Weights};
use crate::engine::eval::kernel::{BLOCK, Block, Bytes, Kernel, LANES};

/// What 1.0 is in a row or an accumulator, in a weight of the output, and in one of the first
/// hidden layer.
pub const ROW_ONE: i32 = 255;
const OUTPUT_ONE: i32 = 64;
const HIDDEN_ONE: i32 = 128;
/// The evaluation at which the odds of winning are e to 1. It is 600 centipawns.
pub const EVAL_PER_LOGIT: i32 = 540;
/// The slope of a hidden unit below zero (leaky ReLU), with which none can die.
pub const LEAK: f32 = 1.0 / 16.0;

pub fn blocks(tensor: &Tensor, one: i32) -> Vec<Block> {
    Vec::from_iter(tensor.rounded(one)).as_chunks().0.iter().copied().map(Block).collect()
}

pub struct Head {
    output: Vec<Block>,
    bias: i64,
    hidden: Option<Hidden>,
}

/// The first layer is in bytes. The rest is too small to gain by that, and its order of operations is
/// fixed, so that every processor gives the same score.
struct Hidden {
    /// For each 16 outputs, the weights of each group of four inputs.
    first: Vec<Vec<Bytes>>,
    biases: Vec<Part>,
    second: Option<[Vec<Part>; 2]>,
    output: Vec<Part>,
}

impl Head {
    pub fn new(tensors: &[Tensor]) -> Self {
        let bias = tensors[Weights::OUTPUT_BIAS].numbers()[0] * (ROW_ONE * OUTPUT_ONE) as f32;
        let (layers, output) =
            (tensors[Weights::LAYERS..].as_chunks().0, &tensors[Weights::HIDDEN_OUTPUT]);
        let hidden = layers.first().map(|[weights, biases]| Hidden {
            first: by_group(weights, biases.numbers().len()),
            biases: biases.parts.clone(),
            second: layers.get(1).map(|[weights, biases]| {
                [by_input(weights, biases.numbers().len()), biases.parts.clone()]
            }),
            output: output.parts.clone(),
        });
        Self {
            output: blocks(&tensors[Weights::OUTPUT], OUTPUT_ONE),
            bias: bias.round() as i64,
            hidden,
        }
    }

    /// `sums` is the accumulator of the side to move, and then the other.
    #[inline(always)]
    pub fn score(&self, kernel: impl Kernel, sums: &[Block]) -> i32 {
        let mut total = 0;
        // The products of more blocks could overflow.
        let ((sums_by_four, last_sums), (by_four, last)) =
            (sums.as_chunks::<4>(), self.output.as_chunks::<4>());
        for (sums, weights) in sums_by_four.iter().zip(by_four) {
            total += squares(kernel, sums, weights);
        }
        if !last.is_empty() {
            total += squares(kernel, last_sums, last);
        }
        let logit = total / i64::from(ROW_ONE) + self.bias;
        let score = (logit * i64::from(EVAL_PER_LOGIT) / i64::from(ROW_ONE * OUTPUT_ONE)) as i32;
        match &self.hidden {
            Some(hidden) => {
                score.saturating_add((hidden.logit(kernel, sums) * EVAL_PER_LOGIT as f32) as i32)
            }
            None => score,
        }
    }
}

#[inline(always)]
fn squares(kernel: impl Kernel, sums: &[Block], weights: &[Block]) -> i64 {
    let mut totals = Zeroable::zeroed();
    for (&sum, weights) in sums.iter().zip(weights) {
        totals = kernel.screlu(totals, sum, weights);
    }
    kernel.sum(totals).into()
}

fn by_group(weights: &Tensor, outputs: usize) -> Vec<Vec<Bytes>> {
    let weights = Vec::from_iter(weights.rounded(HIDDEN_ONE));
    let (groups, len) = (weights.as_chunks().0, weights.len() / outputs / 4);
    let part = |rows: &[[i16; 4]]| {
        let group = |group: usize| {
            Bytes(from_fn(|lane| rows[lane * len + group].map(|weight| weight as i8)))
        };
        (0..len).map(group).collect()
    };
    groups.chunks(LANES * len).map(part).collect()
}

/// For each input, its weights.
fn by_input(weights: &Tensor, outputs: usize) -> Vec<Part> {
    let (weights, inputs) = (weights.numbers(), weights.numbers().len() / outputs);
    let part = |input, first| Part(from_fn(|lane| weights[(first + lane) * inputs + input]));
    (0..inputs)
        .flat_map(|input| (0..outputs).step_by(LANES).map(move |first| part(input, first)))
        .collect()
}

impl Hidden {
    #[inline(always)]
    fn logit(&self, kernel: impl Kernel, sums: &[Block]) -> f32 {
        const PARTS: usize = Architecture::MAX_HIDDEN / LANES;
        const SCALE: f32 = 2.0 / (ROW_ONE * HIDDEN_ONE) as f32;
        let mut units = [Part::zeroed(); PARTS];
        for ((units, weights), biases) in units.iter_mut().zip(&self.first).zip(&self.biases) {
            let totals = first_layer(kernel, sums, weights);
            for (lane, unit) in units.0.iter_mut().enumerate() {
                *unit = leaky(totals[lane] as f32 * SCALE + biases.0[lane]);
            }
        }
        if let Some([weights, biases]) = &self.second {
            let inputs = units;
            for (part, (units, &(mut sum))) in units.iter_mut().zip(biases).enumerate() {
                for (input, row) in must_cast_slice::<_, f32>(&inputs)
                    .iter()
                    .zip(weights.chunks_exact(biases.len()))
                {
                    (0..LANES).for_each(|lane| sum.0[lane] += input * row[part].0[lane]);
                }
                (0..LANES).for_each(|lane| units.0[lane] = leaky(sum.0[lane]));
            }
        }
        let mut products = Part::zeroed();
        for (units, weights) in units.iter().zip(&self.output) {
            (0..LANES).for_each(|lane| products.0[lane] += units.0[lane] * weights.0[lane]);
        }
        products.sum()
    }
}

#[inline(always)]
fn leaky(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { LEAK * sum }
}

/// Sixteen outputs. The inputs are the clipped sums, halved to fit in seven bits.
#[inline(always)]
fn first_layer<K: Kernel>(kernel: K, sums: &[Block], weights: &[Bytes]) -> [i32; LANES] {
    let mut chains = [K::Totals::zeroed(); 4];
    for (&(mut halves), weights) in
        sums.as_chunks::<2>().0.iter().zip(weights.as_chunks::<LANES>().0)
    {
        for block in &mut halves {
            (0..BLOCK).for_each(|lane| block.0[lane] >>= 1);
        }
        let inputs = kernel.clip(&halves);
        for (group, weights) in weights.iter().enumerate() {
            let chain = &mut chains[group % K::CHAINS];
            *chain = kernel.dot_each(*chain, inputs.0[group], weights);
        }
    }
    let mut totals = [0; LANES];
    for &chain in &chains[..K::CHAINS] {
        let chain: [i32; LANES] = must_cast(chain);
        (0..LANES).for_each(|lane| totals[lane] += chain[lane]);
    }
    totals
}
