//! Our network in floating point: its output for the ends of a sample's lines, and its gradient.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::sample::Sample;
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{
    Architecture, Inputs, LEAK, MAX_ROWS, Part, Tensor, ThreatList, Weights,
};

/// Room for a root's rows, and for all that a line adds or removes.
const LIST: usize = 4 * MAX_ROWS.next_power_of_two();

#[derive(Clone)]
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

/// The position at the end of a line.
#[derive(Clone)]
struct Leaf {
    /// For Black and for White, the rows that it lacks of the root's, and those that it has besides.
    changes: [[RowList; 2]; 2],
    turn: usize,
    /// 1 if the root's mover is to move, and else -1.
    sign: f32,
    bucket: usize,
    /// The clipped accumulator of the side to move, and then the other.
    sums: Vec<Part>,
    units: Units,
}

/// One sample's way through the network, forward and then back.
pub struct Pass {
    root_rows: [RowList; 2],
    /// Black's accumulator and White's. On the way back, the slopes by them.
    root_sums: Vec<Part>,
    leaves: Vec<Leaf>,
    threats: [ThreatList; 2],
    slopes: Vec<Part>,
    /// For each line, the logit of the root's mover.
    pub logits: Vec<f32>,
}

impl Pass {
    pub fn new(width: usize) -> Self {
        let zeros = vec![Part::zeroed(); 2 * width / LANES];
        Self {
            root_rows: [RowList::EMPTY; 2],
            root_sums: zeros.clone(),
            leaves: Vec::new(),
            threats: [ThreatList::EMPTY; 2],
            slopes: zeros,
            logits: Vec::new(),
        }
    }

    /// The clipped accumulators at the end of the first line.
    pub fn sums(&self) -> &[f32] {
        cast_slice(&self.leaves[0].sums)
    }

    #[inline(always)]
    pub fn forward(&mut self, weights: &Weights, sample: &Sample) {
        self.find_rows(weights.architecture, sample);
        // A row is walked as many parts at a time as fit in registers.
        match weights.architecture.width % (8 * LANES) {
            0 => self.accumulate::<8>(weights),
            _ => self.accumulate::<2>(weights),
        }
        for (logit, leaf) in self.logits.iter_mut().zip(&mut self.leaves) {
            *logit = leaf.sign * leaf.logit(weights.head(leaf.bucket));
        }
    }

    /// Adds to `gradient`, given the loss's slope by each of the logits.
    #[inline(always)]
    pub fn backward(&mut self, weights: &Weights, slopes: &[f32], gradient: &mut Weights) {
        match weights.architecture.width % (8 * LANES) {
            0 => self.backward_by::<8>(weights, slopes, gradient),
            _ => self.backward_by::<2>(weights, slopes, gradient),
        }
    }

    #[inline(always)]
    fn find_rows(&mut self, architecture: Architecture, sample: &Sample) {
        let (inputs, lines) = (architecture.inputs, sample.lines.len());
        let count = inputs.rows();
        self.root_rows.iter_mut().for_each(|list| list.len = 0);
        inputs.each_row(
            &sample.root,
            #[inline(always)]
            |rows| {
                (0..2).for_each(|side| self.root_rows[side].push(rows[side], count));
            },
        );
        while self.leaves.len() < lines {
            let (changes, sums) = ([const { [RowList::EMPTY; 2] }; 2], self.slopes.clone());
            self.leaves.push(Leaf {
                changes,
                turn: 0,
                sign: 1.0,
                bucket: 0,
                sums,
                units: Zeroable::zeroed(),
            });
        }
        self.logits.resize(lines, 0.0);
        for (line, leaf) in sample.lines.iter().zip(&mut self.leaves) {
            leaf.changes.as_flattened_mut().iter_mut().for_each(|list| list.len = 0);
            let mut position = sample.root;
            for &mv in line {
                let after = position.after(mv);
                inputs.each_change(
                    (&position, mv),
                    &after,
                    #[inline(always)]
                    |is_added, rows| {
                        (0..2).for_each(|side| {
                            leaf.changes[side][usize::from(is_added)].push(rows[side], count)
                        });
                    },
                );
                position = after;
            }
            inputs.find_threats(&position, &mut self.threats);
            for ([_, added], threats) in leaf.changes.iter_mut().zip(&self.threats) {
                threats.iter().for_each(|&threat| {
                    added.push(Inputs::FIRST_THREAT + usize::from(threat), count)
                });
            }
            (leaf.turn, leaf.bucket) = (position.turn().index(), architecture.bucket(&position));
            leaf.sign = if line.len() % 2 == 0 { 1.0 } else { -1.0 };
        }
    }

    #[inline(always)]
    fn accumulate<const N: usize>(&mut self, weights: &Weights) {
        let rows = weights.tensors[Weights::ROWS].parts.as_chunks::<N>().0;
        let bias = weights.tensors[Weights::BIAS].parts.as_chunks::<N>().0;
        let stretches = bias.len();
        for side in 0..2 {
            for stretch in 0..stretches {
                let mut root = bias[stretch];
                for row in self.root_rows[side].rows() {
                    add(&mut root, &rows[row * stretches + stretch], 1.0);
                }
                for leaf in &mut self.leaves[..self.logits.len()] {
                    let (mut sum, [removed, added]) = (root, &leaf.changes[side]);
                    for row in removed.rows() {
                        add(&mut sum, &rows[row * stretches + stretch], -1.0);
                    }
                    for row in added.rows() {
                        add(&mut sum, &rows[row * stretches + stretch], 1.0);
                    }
                    for part in &mut sum {
                        for lane in 0..LANES {
                            part.0[lane] = part.0[lane].clamp(0.0, 1.0);
                        }
                    }
                    leaf.sums.as_chunks_mut().0[(side ^ leaf.turn) * stretches + stretch] = sum;
                }
            }
        }
    }

    #[inline(always)]
    fn backward_by<const N: usize>(
        &mut self,
        weights: &Weights,
        slopes: &[f32],
        gradient: &mut Weights,
    ) {
        self.root_sums.fill(Part::zeroed());
        let by_root = self.root_sums.as_chunks_mut::<N>().0;
        let stretches = by_root.len() / 2;
        for (leaf, &slope) in self.leaves.iter().zip(slopes) {
            let heads = (weights.head(leaf.bucket), gradient.head_mut(leaf.bucket));
            leaf.backward(heads, leaf.sign * slope, &mut self.slopes);
            let rows = gradient.tensors[Weights::ROWS].parts.as_chunks_mut::<N>().0;
            for (side, [removed, added]) in leaf.changes.iter().enumerate() {
                for stretch in 0..stretches {
                    let by_sum =
                        self.slopes.as_chunks::<N>().0[(side ^ leaf.turn) * stretches + stretch];
                    add(&mut by_root[side * stretches + stretch], &by_sum, 1.0);
                    for row in removed.rows() {
                        add(&mut rows[row * stretches + stretch], &by_sum, -1.0);
                    }
                    for row in added.rows() {
                        add(&mut rows[row * stretches + stretch], &by_sum, 1.0);
                    }
                }
            }
        }
        for side in 0..2 {
            for stretch in 0..stretches {
                let by_sum = by_root[side * stretches + stretch];
                add(
                    &mut gradient.tensors[Weights::BIAS].parts.as_chunks_mut::<N>().0[stretch],
                    &by_sum,
                    1.0,
                );
                let rows = gradient.tensors[Weights::ROWS].parts.as_chunks_mut::<N>().0;
                for row in self.root_rows[side].rows() {
                    add(&mut rows[row * stretches + stretch], &by_sum, 1.0);
                }
            }
        }
    }
}

impl Leaf {
    /// For the side to move.
    #[inline(always)]
    fn logit(&mut self, head: &[Tensor]) -> f32 {
        let mut total = Part::zeroed();
        for (sum, output) in self.sums.iter().zip(&head[Weights::OUTPUT].parts) {
            for lane in 0..LANES {
                total.0[lane] += sum.0[lane] * sum.0[lane] * output.0[lane];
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

    /// Adds to the head's gradient, and sets `by_sums` to the slopes by the accumulators.
    #[inline(always)]
    fn backward(
        &self,
        (head, gradient): (&[Tensor], &mut [Tensor]),
        slope: f32,
        by_sums: &mut [Part],
    ) {
        gradient[Weights::OUTPUT_BIAS].numbers_mut()[0] += slope;
        let outputs = head[Weights::OUTPUT].parts.iter().zip(&mut gradient[Weights::OUTPUT].parts);
        for ((&sum, by_sum), (&output, by_output)) in
            self.sums.iter().zip(&mut *by_sums).zip(outputs)
        {
            let (mut squares, mut slopes) = (sum, sum);
            for lane in 0..LANES {
                squares.0[lane] *= sum.0[lane];
                slopes.0[lane] *= 2.0 * slope * output.0[lane];
            }
            add(std::slice::from_mut(by_output), &[squares], slope);
            *by_sum = slopes;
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
        for (&sum, by_sum) in self.sums.iter().zip(by_sums) {
            let mut slopes = *by_sum;
            for lane in 0..LANES {
                let is_clipped = (sum.0[lane] <= 0.0) | (sum.0[lane] >= 1.0);
                slopes.0[lane] = if is_clipped { 0.0 } else { slopes.0[lane] };
            }
            *by_sum = slopes;
        }
    }
}

#[inline(always)]
fn add(sums: &mut [Part], others: &[Part], factor: f32) {
    for (sum, &other) in sums.iter_mut().zip(others) {
        let mut part = *sum;
        for lane in 0..LANES {
            part.0[lane] += factor * other.0[lane];
        }
        *sum = part;
    }
}

#[inline(always)]
fn dot(first: &[Part], second: &[Part]) -> f32 {
    let mut total = Part::zeroed();
    for (first, second) in first.iter().zip(second) {
        for lane in 0..LANES {
            total.0[lane] += first.0[lane] * second.0[lane];
        }
    }
    total.sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fastrand::Rng;

    use super::super::sample::Line;
    use super::super::{growth, loss::Loss};
    use super::*;
    use crate::board::{Handicap, Position};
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

    fn sample(root: Position, lines: &[&str], target: Option<f32>) -> Sample {
        let line =
            |line: &&str| line.split_whitespace().map(|mv| mv.parse().unwrap()).collect::<Line>();
        Sample { root, lines: lines.iter().map(line).collect(), target }
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let samples = [
            sample(Handicap::Rook.position(), &[""], Some(0.1)),
            sample(Position::start(), &["7g7f 3c3d 8h2b+"], Some(0.9)),
            sample(Position::start(), &["2g2f", "5i6h 5a4b", "7g7f"], None),
        ];
        let (samples, weight, mut random) = (samples.each_ref(), 0.05, Rng::with_seed(3));
        for architecture in ARCHITECTURES {
            let (mut weights, mut gradient) = (lively(architecture), Weights::zeros(architecture));
            // Off the integers, where a sum may lie just on the clip.
            weights.numbers_mut().for_each(|number| *number += 1e-3 * random.f32());
            Loss::of(&weights, &samples, Some((&mut gradient, weight)));
            let mut steep = 0;
            for (tensor, slopes) in gradient.tensors.iter().map(Tensor::numbers).enumerate() {
                let used = Vec::from_iter((0..slopes.len()).filter(|&index| slopes[index] != 0.0));
                let any = (0..slopes.len()).step_by(slopes.len() / 8 + 1);
                for index in random.choose_multiple(used, 60).into_iter().chain(any) {
                    let old = weights.tensors[tensor].numbers()[index];
                    let [down, up, level] = [-3e-4, 3e-4, 0.0].map(|step| {
                        weights.tensors[tensor].numbers_mut()[index] = old + step;
                        let loss = Loss::of(&weights, &samples, None);
                        (loss.squared_error + f64::from(weight) * loss.cross_entropy) / 3e-4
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
                    pass.forward(&weights, &sample(position, &[&mv.to_string()], None));
                    searches.iter_mut().for_each(|search| search.push(&position, mv, &next));
                    let output = searches[0].output(&next);
                    assert!(searches.iter_mut().all(|search| search.output(&next) == output));
                    let expected = -pass.logits[0] * EVAL_PER_LOGIT as f32;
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
