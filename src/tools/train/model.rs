//! Our network in floating point: its output, its gradient, and its rounding to integers.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;

use super::sample::Sample;
use super::target::win_chance;
use crate::engine::eval::nnue::features::{self, PIECE_INDICES};
use crate::engine::eval::nnue::own::*;
use crate::engine::eval::nnue::pairs::{self, MAX_PAIRS, PAIR_FEATURES};
use crate::engine::eval::nnue::threats::{self, THREAT_FEATURES};
use crate::util::memory::prefetch_all;

/// A piece of a row, aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Part(pub [f32; WIDTH_STEP]);

/// The rows after those of the indices.
const BIAS: usize = PIECE_INDICES;
const OUTPUT: [usize; 2] = [PIECE_INDICES + 1, PIECE_INDICES + 2];
/// Only the first number of this row is used.
const OUTPUT_BIAS: usize = PIECE_INDICES + 3;
const FIRST_THREAT: usize = PIECE_INDICES + 4;
const FIRST_PAIR: usize = FIRST_THREAT + THREAT_FEATURES;
const ROWS: usize = FIRST_PAIR + PAIR_FEATURES;

/// The rows of the side to move, and those of the other side.
type Rows = [ArrayVec<u16, { 40 + threats::MAX_ROWS + MAX_PAIRS }>; 2];

fn rows_of(sample: &Sample) -> Rows {
    let mut rows = Rows::default();
    let (position, mirrors) = (&sample.position, sample.mirrors());
    let (us, threats) = (position.turn(), threats::of(position, mirrors));
    for (side, perspective) in [us, !us].into_iter().enumerate() {
        for index in features::all(perspective, position) {
            rows[side].push(if mirrors[side] { features::mirrored(index) } else { index } as u16);
        }
        rows[side].extend(threats[side].iter().map(|threat| FIRST_THREAT as u16 + threat));
    }
    pairs::each_row(
        position,
        #[inline(always)]
        |side, row| rows[usize::from(side != us)].push(FIRST_PAIR as u16 + row),
    );
    rows
}

/// How many rows a checkpoint of `version` has.
pub fn row_count(version: u32) -> usize {
    FIRST_THREAT + feature_counts(version).iter().sum::<usize>()
}

/// Weights, or anything else that has a number for each weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub parts: Vec<Part>,
}

/// What 1.0 becomes in the integers of `row`, and the largest of them.
fn integer_scale(row: usize) -> (f32, f32) {
    match row {
        FIRST_PAIR.. => (ROW_ONE as f32, MAX_PAIR_WEIGHT.into()),
        ..=BIAS | FIRST_THREAT.. => (ROW_ONE as f32, MAX_ROW_WEIGHT.into()),
        OUTPUT_BIAS => ((ROW_ONE * OUTPUT_ONE) as f32, i16::MAX.into()),
        _ => (OUTPUT_ONE as f32, MAX_OUTPUT_WEIGHT.into()),
    }
}

/// The largest weight of `row` that rounds with no overflow.
pub fn weight_limit(row: usize) -> f32 {
    let (one, max) = integer_scale(row);
    max / one
}

impl Model {
    pub fn zeros(width: usize) -> Self {
        Self { parts: vec![Part::zeroed(); ROWS * width / WIDTH_STEP] }
    }

    pub fn numbers(&self) -> &[f32] {
        cast_slice(&self.parts)
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.parts)
    }

    pub fn parts_in_row(&self) -> usize {
        self.parts.len() / ROWS
    }

    /// Sums start around the middle of their range, where every unit learns.
    pub fn random(width: usize, random: &mut Rng) -> Self {
        let mut model = Self::zeros(width);
        for (row, weights) in model.numbers_mut().chunks_mut(width).enumerate() {
            let (middle, spread) = match row {
                BIAS => (0.3, 0.0),
                OUTPUT_BIAS => (0.0, 0.0),
                ..BIAS | FIRST_THREAT.. => (0.0, 0.02),
                _ => (0.0, 1.5 / (width as f32).sqrt()),
            };
            weights.fill_with(|| middle + spread * (2.0 * random.f32() - 1.0));
        }
        model
    }

    /// The same network with more units, whose outputs start near zero.
    pub fn widened(&self, width: usize, random: &mut Rng) -> Self {
        let mut wider = Self::random(width, random);
        let old_rows = self.numbers().chunks(self.width());
        for (row, (new, old)) in wider.numbers_mut().chunks_mut(width).zip(old_rows).enumerate() {
            if OUTPUT.contains(&row) {
                new.iter_mut().for_each(|weight| *weight /= 8.0);
            }
            new[..old.len()].copy_from_slice(old);
        }
        wider
    }

    pub fn width(&self) -> usize {
        self.parts_in_row() * WIDTH_STEP
    }

    pub fn quantised(&self) -> Weights {
        let (width, mut rows) = (self.width(), Vec::new());
        for (row, weights) in self.numbers().chunks(width).enumerate() {
            let (one, max) = integer_scale(row);
            rows.extend(
                weights.iter().map(|weight| (weight * one).round().clamp(-max, max) as i16),
            );
        }
        let pairs = rows.split_off(FIRST_PAIR * width);
        let threats = rows.split_off(FIRST_THREAT * width);
        let output_bias = rows.split_off(OUTPUT_BIAS * width)[0];
        Weights { output: rows.split_off(OUTPUT[0] * width), rows, output_bias, threats, pairs }
    }

    /// The squared error of the chance of winning, summed over `samples`. Its gradient is added to
    /// `gradient`, if there is one.
    #[inline(always)]
    pub fn loss(&self, samples: &[&Sample], gradient: Option<&mut Self>) -> f64 {
        // A row is walked as many parts at a time as fit in registers.
        match self.parts_in_row() {
            parts if parts % 4 == 0 => self.loss_by::<4>(samples, gradient),
            parts if parts % 2 == 0 => self.loss_by::<2>(samples, gradient),
            _ => self.loss_by::<1>(samples, gradient),
        }
    }

    #[inline(always)]
    fn loss_by<const N: usize>(&self, samples: &[&Sample], mut gradient: Option<&mut Self>) -> f64 {
        let (mut accumulators, mut loss) =
            (vec![[Part::zeroed(); N]; 2 * self.parts_in_row() / N], 0.0);
        for (index, sample) in samples.iter().enumerate() {
            // The samples lie all over memory.
            if let Some(&next) = samples.get(index + 1) {
                prefetch_all(next);
            }
            let rows = rows_of(sample);
            let chance = win_chance(self.logit(&rows, &mut accumulators));
            let error = chance - sample.target;
            loss += f64::from(error * error);
            if let Some(gradient) = &mut gradient {
                self.add_gradient(
                    &rows,
                    &accumulators,
                    2.0 * error * chance * (1.0 - chance),
                    gradient,
                );
            }
        }
        loss
    }

    /// Leaves the clipped accumulators of one side and then of the other in `accumulators`.
    #[inline(always)]
    fn logit<const N: usize>(&self, rows: &Rows, accumulators: &mut [[Part; N]]) -> f32 {
        let (stretches, weights) = (accumulators.len() / 2, self.parts.as_chunks::<N>().0);
        let mut total = [0.0; WIDTH_STEP];
        for side in 0..2 {
            for stretch in 0..stretches {
                let mut sum = weights[BIAS * stretches + stretch];
                for &row in &rows[side] {
                    add(&mut sum, &weights[usize::from(row) * stretches + stretch]);
                }
                for (sum, output) in
                    sum.iter_mut().zip(&weights[OUTPUT[side] * stretches + stretch])
                {
                    for (lane, total) in total.iter_mut().enumerate() {
                        sum.0[lane] = sum.0[lane].clamp(0.0, 1.0);
                        *total += sum.0[lane] * sum.0[lane] * output.0[lane];
                    }
                }
                accumulators[side * stretches + stretch] = sum;
            }
        }
        weights[OUTPUT_BIAS * stretches][0].0[0] + total.iter().sum::<f32>()
    }

    /// `slope` is the derivative of the loss by the logit.
    #[inline(always)]
    fn add_gradient<const N: usize>(
        &self,
        rows: &Rows,
        accumulators: &[[Part; N]],
        slope: f32,
        gradient: &mut Self,
    ) {
        let (stretches, weights) = (accumulators.len() / 2, self.parts.as_chunks::<N>().0);
        let gradient = gradient.parts.as_chunks_mut::<N>().0;
        gradient[OUTPUT_BIAS * stretches][0].0[0] += slope;
        for side in 0..2 {
            for stretch in 0..stretches {
                let (sum, output) =
                    (accumulators[side * stretches + stretch], OUTPUT[side] * stretches + stretch);
                let (mut by_output, mut by_sum, weights) = (sum, sum, weights[output]);
                for part in 0..N {
                    for lane in 0..WIDTH_STEP {
                        let (sum, weight) = (sum[part].0[lane], weights[part].0[lane]);
                        by_output[part].0[lane] *= slope * sum;
                        by_sum[part].0[lane] *= if sum < 1.0 { 2.0 * slope * weight } else { 0.0 };
                    }
                }
                add(&mut gradient[output], &by_output);
                add(&mut gradient[BIAS * stretches + stretch], &by_sum);
                for &row in &rows[side] {
                    add(&mut gradient[usize::from(row) * stretches + stretch], &by_sum);
                }
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sum: &mut [Part; N], other: &[Part; N]) {
    for part in 0..N {
        for lane in 0..WIDTH_STEP {
            sum[part].0[lane] += other[part].0[lane];
        }
    }
}

impl From<&Weights> for Model {
    fn from(weights: &Weights) -> Self {
        let mut model = Self::zeros(weights.width());
        let integers = weights.rows.iter().chain(&weights.output).chain([&weights.output_bias]);
        let padding = std::iter::repeat_n(&0, weights.width() - 1);
        let integers = integers.chain(padding).chain(&weights.threats).chain(&weights.pairs);
        for (index, (number, &integer)) in model.numbers_mut().iter_mut().zip(integers).enumerate()
        {
            *number = f32::from(integer) / integer_scale(index / weights.width()).0;
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::board::{Handicap, Position};
    use crate::engine::eval::Network;
    use crate::engine::eval::nnue::Accumulators;

    fn sample(position: Position) -> Option<Sample> {
        let mv = *position.legal_moves().iter().find(|mv| position.piece_on(mv.to()).is_none())?;
        Sample::new(&position, mv, 0.4)
    }

    /// One for each way of walking a row.
    const WIDTHS: [usize; 3] = [64, 96, 256];

    /// Weights large enough for some accumulators to be clipped at each end.
    fn lively_model(width: usize) -> Model {
        let mut model = Model::random(width, &mut Rng::with_seed(1));
        model.numbers_mut()[..BIAS * width].iter_mut().for_each(|weight| *weight *= 6.0);
        let threats = &mut model.numbers_mut()[FIRST_THREAT * width..FIRST_PAIR * width];
        threats.iter_mut().for_each(|weight| *weight *= 6.0);
        model.numbers_mut()[OUTPUT_BIAS * width] = 0.2;
        model
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        WIDTHS.into_iter().for_each(check_gradient);
    }

    fn check_gradient(width: usize) {
        let samples = [Position::start(), Handicap::Rook.position()].map(|at| sample(at).unwrap());
        let samples = samples.each_ref();
        let (model, mut gradient) = (lively_model(width), Model::zeros(width));
        model.loss(&samples, Some(&mut gradient));
        let rows = [
            0,
            5,
            rows_of(samples[0])[0][3].into(),
            rows_of(samples[1])[1][20].into(),
            rows_of(samples[1])[1][41].into(),
            // Two pawns side by side, which a side has many times.
            FIRST_PAIR + 602,
            BIAS,
            OUTPUT[0],
            OUTPUT[1],
            OUTPUT_BIAS,
        ];
        let mut steep = 0;
        for index in rows.into_iter().flat_map(|row| row * width..(row + 1) * width) {
            let loss = |step: f32| {
                let mut moved = model.clone();
                moved.numbers_mut()[index] += step;
                moved.loss(&samples, None)
            };
            // A step one way may cross the clip, where the slope jumps.
            let measured = [[2e-4, -2e-4], [4e-4, 0.0], [0.0, -4e-4]]
                .into_iter()
                .map(|[up, down]| (loss(up) - loss(down)) / 4e-4);
            let derived = f64::from(gradient.numbers()[index]);
            let agrees = |measured: f64| (measured - derived).abs() < 4e-4 + 0.02 * derived.abs();
            assert!(
                measured.clone().any(agrees),
                "{index}: {:?} {derived}",
                Vec::from_iter(measured)
            );
            steep += usize::from(derived.abs() > 4e-3);
        }
        assert!(steep > 100, "{steep}");
    }

    #[test]
    fn the_search_evaluates_as_the_trainer_does() {
        WIDTHS.into_iter().for_each(check_search);
    }

    fn check_search(width: usize) {
        let model = lively_model(width);
        let weights = Weights::read(&model.quantised().to_bytes()[..]).unwrap();
        let rounded = Model::from(&weights);
        assert_eq!(rounded.quantised(), weights);
        let mut accumulators = Accumulators::new(Arc::new(Network::try_from(&weights).unwrap()));
        let (mut random, mut spread) = (Rng::with_seed(2), 0);
        for mut position in [Position::start(), Handicap::SixPieces.position()].repeat(4) {
            accumulators.reset(&position);
            for _ in 0..200 {
                if let Some(sample) = sample(position) {
                    let eval = |model: &Model| {
                        model.logit(
                            &rows_of(&sample),
                            &mut vec![[Part::zeroed()]; 2 * width / WIDTH_STEP],
                        ) * EVAL_PER_LOGIT as f32
                    };
                    let output = accumulators.output(&position);
                    assert!((eval(&rounded) - output as f32).abs() < 1.5, "{position}");
                    assert!(
                        (eval(&model) - output as f32).abs() < 6.0 * (width as f32).sqrt(),
                        "{position}"
                    );
                    spread = spread.max(output.abs());
                }
                let Some((mv, next)) = random.choice(position.children().collect::<Vec<_>>())
                else {
                    break;
                };
                accumulators.push(&position, mv, &next);
                position = next;
            }
        }
        assert!(spread > 450, "{spread}");
    }

    #[test]
    fn the_largest_weights_do_not_overflow() {
        let mut model = Model::zeros(MAX_WIDTH);
        model.numbers_mut().fill(1e9);
        let mut accumulators =
            Accumulators::new(Arc::new(Network::try_from(&model.quantised()).unwrap()));
        accumulators.reset(&Position::start());
        let logit = 2.0 * MAX_WIDTH as f32 * weight_limit(OUTPUT[0]) + weight_limit(OUTPUT_BIAS);
        assert!(
            (accumulators.output(&Position::start()) as f32 - logit * EVAL_PER_LOGIT as f32).abs()
                < 2.0
        );
    }
}
