//! Our network in floating point: its output for a position, and its gradient.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use crate::board::Position;
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{
    Architecture, Inputs, LEAK, MAX_ROWS, Part, Tensor, ThreatList, Weights,
};

/// Room for the threats too.
const LIST: usize = 2 * MAX_ROWS.next_power_of_two();

struct RowList {
    rows: [u16; LIST],
    len: usize,
}

impl RowList {
    const EMPTY: Self = Self { rows: [0; _], len: 0 };

    /// A row from `count` on is none. There is no branch, as that is so for every other pair.
    #[inline(always)]
    fn push(&mut self, row: usize, count: usize) {
        self.rows[self.len % LIST] = row as u16;
        self.len += usize::from(row < count);
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows[..self.len].iter().map(|&row| usize::from(row))
    }
}

/// The outputs of each hidden layer, or the loss's slopes by them.
type Units = [[Part; Architecture::MAX_HIDDEN / LANES]; 2];

/// One position's way through the network, forward and then back.
pub struct Pass {
    /// Black's and White's.
    rows: [RowList; 2],
    threats: [ThreatList; 2],
    turn: usize,
    bucket: usize,
    /// The clipped accumulators, the mover's first, and the loss's slopes by them.
    sums: Vec<Part>,
    slopes: Vec<Part>,
    units: Units,
}

impl Pass {
    pub fn new(width: usize) -> Self {
        let zeros = vec![Part::zeroed(); 2 * width / LANES];
        Self {
            rows: [RowList::EMPTY; 2],
            threats: [ThreatList::EMPTY; 2],
            turn: 0,
            bucket: 0,
            sums: zeros.clone(),
            slopes: zeros,
            units: Zeroable::zeroed(),
        }
    }

    /// The clipped accumulators.
    pub fn sums(&self) -> &[f32] {
        cast_slice(&self.sums)
    }

    /// Gives the mover's logit.
    #[inline(always)]
    pub fn forward(&mut self, weights: &Weights, position: &Position) -> f32 {
        self.find_rows(weights.architecture.inputs, position);
        // A row is walked as many parts at a time as fit in registers.
        match weights.architecture.width % (8 * LANES) {
            0 => self.accumulate::<8>(weights),
            _ => self.accumulate::<2>(weights),
        }
        for sum in cast_slice_mut::<_, f32>(&mut self.sums) {
            *sum = sum.clamp(0.0, 1.0);
        }
        self.bucket = weights.architecture.bucket(position);
        self.logit(weights.head(self.bucket))
    }

    /// Adds to `gradient`, given the loss's slope by the logit.
    #[inline(always)]
    pub fn backward(&mut self, weights: &Weights, slope: f32, gradient: &mut Weights) {
        self.back_through_head(weights.head(self.bucket), slope, gradient.head_mut(self.bucket));
        match weights.architecture.width % (8 * LANES) {
            0 => self.back_to_rows::<8>(gradient),
            _ => self.back_to_rows::<2>(gradient),
        }
    }

    #[inline(always)]
    fn find_rows(&mut self, inputs: Inputs, position: &Position) {
        let count = inputs.rows();
        self.rows.iter_mut().for_each(|list| list.len = 0);
        inputs.each_row(
            position,
            #[inline(always)]
            |rows| (0..2).for_each(|side| self.rows[side].push(rows[side], count)),
        );
        inputs.find_threats(position, &mut self.threats);
        for (list, threats) in self.rows.iter_mut().zip(&self.threats) {
            for &threat in threats.iter() {
                list.push(Inputs::FIRST_THREAT + usize::from(threat), count);
            }
        }
        self.turn = position.turn().index();
    }

    #[inline(always)]
    fn accumulate<const N: usize>(&mut self, weights: &Weights) {
        let rows = weights.tensors[Weights::ROWS].parts.as_chunks::<N>().0;
        let bias = weights.tensors[Weights::BIAS].parts.as_chunks::<N>().0;
        let stretches = bias.len();
        for side in 0..2 {
            for stretch in 0..stretches {
                let mut sum = bias[stretch];
                for row in self.rows[side ^ self.turn].rows() {
                    add_row(&mut sum, &rows[row * stretches + stretch]);
                }
                self.sums.as_chunks_mut().0[side * stretches + stretch] = sum;
            }
        }
    }

    #[inline(always)]
    fn back_to_rows<const N: usize>(&self, gradient: &mut Weights) {
        let slopes = self.slopes.as_chunks::<N>().0;
        let stretches = slopes.len() / 2;
        for side in 0..2 {
            for stretch in 0..stretches {
                let by_sum = slopes[side * stretches + stretch];
                let bias = gradient.tensors[Weights::BIAS].parts.as_chunks_mut::<N>().0;
                add_row(&mut bias[stretch], &by_sum);
                let rows = gradient.tensors[Weights::ROWS].parts.as_chunks_mut::<N>().0;
                for row in self.rows[side ^ self.turn].rows() {
                    add_row(&mut rows[row * stretches + stretch], &by_sum);
                }
            }
        }
    }

    #[inline(always)]
    fn logit(&mut self, head: &[Tensor]) -> f32 {
        let mut total = Part::zeroed();
        for (&Part(sum), &Part(output)) in self.sums.iter().zip(&head[Weights::OUTPUT].parts) {
            for lane in 0..LANES {
                total.0[lane] += sum[lane] * sum[lane] * output[lane];
            }
        }
        let mut inputs = &self.sums[..];
        for ([weights, biases], units) in
            head[Weights::LAYERS..].as_chunks().0.iter().zip(&mut self.units)
        {
            let rows = weights.parts.chunks_exact(inputs.len());
            for ((unit, row), bias) in
                cast_slice_mut::<_, f32>(units).iter_mut().zip(rows).zip(biases.numbers())
            {
                let sum = bias + dot(row, inputs);
                *unit = sum.max(LEAK * sum);
            }
            inputs = &units[..biases.parts.len()];
        }
        head[Weights::OUTPUT_BIAS].numbers()[0]
            + total.sum()
            + dot(&head[Weights::HIDDEN_OUTPUT].parts, inputs)
    }

    /// Adds to the head's gradient, and sets the slopes by the accumulators.
    #[inline(always)]
    fn back_through_head(&mut self, head: &[Tensor], slope: f32, gradient: &mut [Tensor]) {
        let by_sums = &mut self.slopes[..];
        gradient[Weights::OUTPUT_BIAS].numbers_mut()[0] += slope;
        let sums = cast_slice::<_, f32>(&self.sums);
        let outputs = &head[Weights::OUTPUT].numbers()[..sums.len()];
        let by_outputs = &mut gradient[Weights::OUTPUT].numbers_mut()[..sums.len()];
        let slopes = &mut cast_slice_mut::<_, f32>(by_sums)[..sums.len()];
        for unit in 0..sums.len() {
            by_outputs[unit] += slope * sums[unit] * sums[unit];
            slopes[unit] = 2.0 * slope * sums[unit] * outputs[unit];
        }
        let layers = head[Weights::LAYERS..].as_chunks::<2>().0;
        let mut by_units = Units::zeroed();
        if let Some(last) = layers.len().checked_sub(1) {
            add(&mut gradient[Weights::HIDDEN_OUTPUT].parts, &self.units[last], slope);
            add(&mut by_units[last], &head[Weights::HIDDEN_OUTPUT].parts, slope);
        }
        for (layer, [weights, _]) in layers.iter().enumerate().rev() {
            let by_outputs = by_units[layer];
            let (inputs, by_inputs) = match layer {
                0 => (&self.sums[..], &mut *by_sums),
                _ => (&self.units[0][..layers[0][1].parts.len()], &mut by_units[0][..]),
            };
            let [by_weights, by_biases] = &mut gradient[Weights::LAYERS..].as_chunks_mut().0[layer];
            let rows = weights
                .parts
                .chunks_exact(inputs.len())
                .zip(by_weights.parts.chunks_exact_mut(inputs.len()));
            for (unit, (row, by_row)) in rows.enumerate() {
                let [output, by_output] = [&self.units[layer], &by_outputs]
                    .map(|parts| cast_slice::<_, f32>(parts)[unit]);
                let by_sum = by_output * if output > 0.0 { 1.0 } else { LEAK };
                by_biases.numbers_mut()[unit] += by_sum;
                add(by_row, inputs, by_sum);
                add(by_inputs, row, by_sum);
            }
        }
        let slopes = &mut cast_slice_mut::<_, f32>(by_sums)[..sums.len()];
        for unit in 0..sums.len() {
            let is_clipped = (sums[unit] <= 0.0) | (sums[unit] >= 1.0);
            slopes[unit] = if is_clipped { 0.0 } else { slopes[unit] };
        }
    }
}

/// Written out part by part, as the compiler would gather the lanes of a loop over them.
#[inline(always)]
fn add_row<const N: usize>(sum: &mut [Part; N], other: &[Part; N]) {
    macro_rules! add_parts {
        ($($part:literal)*) => {$(
            if let (Some(sum), Some(&other)) = (sum.get_mut($part), other.get($part)) {
                let mut lanes = sum.0;
                for lane in 0..LANES {
                    lanes[lane] += other.0[lane];
                }
                sum.0 = lanes;
            }
        )*};
    }
    add_parts!(0 1 2 3 4 5 6 7);
}

/// For the same reason, this is one flat loop.
#[inline(always)]
fn add(sums: &mut [Part], others: &[Part], factor: f32) {
    let (sums, others) = (cast_slice_mut::<_, f32>(sums), cast_slice::<_, f32>(others));
    for index in 0..sums.len().min(others.len()) {
        sums[index] += factor * others[index];
    }
}

#[inline(always)]
fn dot(first: &[Part], second: &[Part]) -> f32 {
    let mut total = Part::zeroed();
    for part in 0..first.len().min(second.len()) {
        for lane in 0..LANES {
            total.0[lane] += first[part].0[lane] * second[part].0[lane];
        }
    }
    total.sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fastrand::Rng;

    use super::super::growth;
    use super::super::target::Sample;
    use super::super::trainer::Model;
    use super::*;
    use crate::board::{Game, Handicap};
    use crate::engine::eval::kernel::AnyKernel;
    use crate::engine::eval::own::{Accumulators, EVAL_PER_LOGIT, Network, Role, Threats};

    /// Each way of walking a row, and each kind of head and of inputs.
    const ARCHITECTURES: [Architecture; 4] = [
        Architecture::SMALL,
        Architecture {
            width: 96,
            inputs: Inputs { threats: Threats::None, has_pairs: true },
            hidden: [16, 0],
            buckets: 1,
        },
        Architecture {
            width: 128,
            inputs: Inputs { threats: Threats::All, has_pairs: false },
            hidden: [16, 32],
            buckets: 3,
        },
        Architecture { width: 256, inputs: Inputs::ALL, hidden: [0; 2], buckets: 1 },
    ];

    /// Weights large enough for some sums to be clipped at each end, which the search's integers
    /// hold exactly.
    fn lively(architecture: Architecture) -> Weights {
        let random = &mut Rng::with_seed(1);
        let mut weights = growth::random(architecture, random);
        for tensor in &mut weights.tensors {
            let (factor, spread, one) = match tensor.role {
                Role::Rows => (4.0, 0.0, 255.0),
                Role::Bias => (1.0, 0.0, 255.0),
                Role::HiddenWeights => (0.5, 0.0, 64.0),
                _ => (1.0, 0.2, 64.0),
            };
            for number in tensor.numbers_mut() {
                *number = ((*number * factor + spread * (random.f32() - 0.5)) * one).round() / one;
            }
        }
        weights
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let exchange: Game = "startpos moves 7g7f 3c3d 8h2b+".parse().unwrap();
        let samples = [(Handicap::Rook.position(), 0.1, false), (*exchange.position(), 0.9, true)]
            .map(|(position, target, is_robust)| Sample {
                position,
                target,
                result: target,
                is_robust,
            });
        let (samples, mut random) = (samples.each_ref(), Rng::with_seed(3));
        for architecture in ARCHITECTURES {
            let (mut weights, mut gradient) = (lively(architecture), Weights::zeros(architecture));
            // Off the integers, where a sum may lie just on the clip.
            weights.numbers_mut().for_each(|number| *number += 1e-3 * random.f32());
            weights.loss(&samples, Some(&mut gradient));
            let mut steep = 0;
            for (tensor, slopes) in gradient.tensors.iter().map(Tensor::numbers).enumerate() {
                let used = Vec::from_iter((0..slopes.len()).filter(|&index| slopes[index] != 0.0));
                let any = (0..slopes.len()).step_by(slopes.len() / 8 + 1);
                for index in random.choose_multiple(used, 60).into_iter().chain(any) {
                    let old = weights.tensors[tensor].numbers()[index];
                    let [down, up, level] = [-3e-4, 3e-4, 0.0].map(|step| {
                        weights.tensors[tensor].numbers_mut()[index] = old + step;
                        weights.loss(&samples, None).total / 3e-4
                    });
                    // A step one way may cross the clip, where the slope jumps.
                    let (measured, derived) =
                        ([(up - down) / 2.0, up - level, level - down], f64::from(slopes[index]));
                    let agrees =
                        |measured: &f64| (measured - derived).abs() < 1e-3 + 0.02 * derived.abs();
                    assert!(
                        measured.iter().any(agrees),
                        "{architecture}, {tensor}, {index}: {measured:?} {derived}"
                    );
                    steep += usize::from(derived.abs() > 5e-3);
                }
            }
            assert!(steep > 40, "{architecture}: {steep}");
        }
    }

    #[test]
    fn every_kernel_of_the_search_evaluates_as_the_trainer_does() {
        for architecture in ARCHITECTURES {
            let weights = lively(architecture);
            let stored = Weights::read(&weights.to_bytes()[..]).unwrap();
            let with_kernel = |kernel| {
                let mut network = Network::new(&stored).unwrap();
                network.kernel = kernel;
                Accumulators::new(Arc::new(network))
            };
            let mut searches = Vec::from_iter(AnyKernel::available().map(with_kernel));
            let (mut random, mut pass, mut outputs) =
                (Rng::with_seed(2), Pass::new(architecture.width), Vec::new());
            // The first hidden layer's inputs lose their last bit.
            let margin = if architecture.hidden[0] > 0 { 8.0 } else { 1.5 };
            for mut position in [Position::start(), Handicap::SixPieces.position()] {
                searches.iter_mut().for_each(|search| search.reset(&position));
                for _ in 0..200 {
                    let Some((mv, next)) = random.choice(Vec::from_iter(position.children()))
                    else {
                        break;
                    };
                    let expected = pass.forward(&weights, &next) * EVAL_PER_LOGIT as f32;
                    searches.iter_mut().for_each(|search| search.push(&position, mv, &next));
                    let output = searches[0].output(&next);
                    assert!(searches.iter_mut().all(|search| search.output(&next) == output));
                    assert!(
                        (expected - output as f32).abs() < margin,
                        "{architecture}: {expected} {output} {next}"
                    );
                    outputs.push(output);
                    position = next;
                }
            }
            outputs.sort_unstable();
            assert!(outputs[outputs.len() - 1] - outputs[0] > 400, "{architecture}");
        }
    }

    #[test]
    fn the_largest_weights_do_not_overflow() {
        let inputs = Inputs { threats: Threats::All, has_pairs: false };
        let mut weights = Weights::zeros(Architecture {
            inputs,
            hidden: [0; 2],
            buckets: 1,
            ..Architecture::LARGEST
        });
        weights.numbers_mut().for_each(|number| *number = 1e9);
        let weights = Weights::read(&weights.to_bytes()[..]).unwrap();
        let mut accumulators = Accumulators::new(Arc::new(Network::new(&weights).unwrap()));
        accumulators.reset(&Position::start());
        let logit = 2048.0 * Role::Output.limit() + Role::OutputBias.limit();
        assert!(
            (accumulators.output(&Position::start()) as f32 - logit * EVAL_PER_LOGIT as f32).abs()
                < 2.0
        );
    }
}
