//! Our network in floating point: its output, its gradient, and its rounding to integers.

use fastrand::Rng;

use super::sample::{Sample, win_chance};
use crate::eval::nnue::features::PLACES;
use crate::eval::nnue::own::*;

/// A piece of a row, which fits in registers.
type Part = [f32; WIDTH_STEP];
const MAX_PARTS: usize = MAX_WIDTH / WIDTH_STEP;

/// The rows after those of the places.
const BIAS: usize = PLACES;
const OUTPUT: [usize; 2] = [PLACES + 1, PLACES + 2];
/// Only the first number of this row is used.
const OUTPUT_BIAS: usize = PLACES + 3;
const ROWS: usize = PLACES + 4;

/// Weights, or anything else that has a number for each weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub numbers: Vec<f32>,
}

/// What 1.0 becomes in the integers of `row`, and the largest of them.
fn integer_scale(row: usize) -> (f32, f32) {
    match row {
        ..=BIAS => (ROW_ONE as f32, MAX_ROW_WEIGHT.into()),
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
        Self { numbers: vec![0.0; ROWS * width] }
    }

    /// Sums start around the middle of their range, where every unit learns.
    pub fn random(width: usize, random: &mut Rng) -> Self {
        let mut model = Self::zeros(width);
        for (row, weights) in model.numbers.chunks_mut(width).enumerate() {
            let (middle, spread) = match row {
                BIAS => (0.3, 0.0),
                OUTPUT_BIAS => (0.0, 0.0),
                ..BIAS => (0.0, 0.02),
                _ => (0.0, 1.5 / (width as f32).sqrt()),
            };
            weights.fill_with(|| middle + spread * (2.0 * random.f32() - 1.0));
        }
        model
    }

    pub fn width(&self) -> usize {
        self.numbers.len() / ROWS
    }

    pub fn quantised(&self) -> Weights {
        let (width, mut rows) = (self.width(), Vec::new());
        for (row, weights) in self.numbers.chunks(width).enumerate() {
            let (one, max) = integer_scale(row);
            rows.extend(
                weights.iter().map(|weight| (weight * one).round().clamp(-max, max) as i16),
            );
        }
        let output_bias = rows.split_off(OUTPUT_BIAS * width)[0];
        Weights { output: rows.split_off(OUTPUT[0] * width), rows, output_bias }
    }

    /// The squared error of the chance of winning, summed over `samples`. Its gradient is added to
    /// `gradient`, if there is one.
    #[inline(always)]
    pub fn loss(&self, samples: &[Sample], mut gradient: Option<&mut Self>) -> f64 {
        let (mut sums, mut loss) = ([[[0.0; WIDTH_STEP]; MAX_PARTS]; 2], 0.0);
        for sample in samples {
            let chance = win_chance(self.logit(sample, &mut sums));
            let error = chance - sample.target;
            loss += f64::from(error * error);
            if let Some(gradient) = &mut gradient {
                self.add_gradient(sample, &sums, 2.0 * error * chance * (1.0 - chance), gradient);
            }
        }
        loss
    }

    /// Leaves each side's clipped sums in `sums`.
    #[inline(always)]
    fn logit(&self, sample: &Sample, sums: &mut [[Part; MAX_PARTS]; 2]) -> f32 {
        let (parts, weights) =
            (self.width() / WIDTH_STEP, self.numbers.as_chunks::<WIDTH_STEP>().0);
        let mut total = [0.0; WIDTH_STEP];
        for side in 0..2 {
            for part in 0..parts {
                let mut sum = weights[BIAS * parts + part];
                for &row in &sample.rows[side] {
                    sum = added(sum, &weights[usize::from(row) * parts + part]);
                }
                let output = &weights[OUTPUT[side] * parts + part];
                for lane in 0..WIDTH_STEP {
                    sum[lane] = sum[lane].clamp(0.0, 1.0);
                    total[lane] += sum[lane] * sum[lane] * output[lane];
                }
                sums[side][part] = sum;
            }
        }
        weights[OUTPUT_BIAS * parts][0] + total.iter().sum::<f32>()
    }

    /// `slope` is the derivative of the loss by the logit.
    #[inline(always)]
    fn add_gradient(
        &self,
        sample: &Sample,
        sums: &[[Part; MAX_PARTS]; 2],
        slope: f32,
        gradient: &mut Self,
    ) {
        let (parts, weights) =
            (self.width() / WIDTH_STEP, self.numbers.as_chunks::<WIDTH_STEP>().0);
        let gradient = gradient.numbers.as_chunks_mut::<WIDTH_STEP>().0;
        gradient[OUTPUT_BIAS * parts][0] += slope;
        for side in 0..2 {
            for (part, sum) in sums[side][..parts].iter().enumerate() {
                let output = OUTPUT[side] * parts + part;
                let (mut by_output, mut by_sum) = (*sum, *sum);
                for lane in 0..WIDTH_STEP {
                    by_output[lane] *= slope * sum[lane];
                    by_sum[lane] *=
                        if sum[lane] < 1.0 { 2.0 * slope * weights[output][lane] } else { 0.0 };
                }
                gradient[output] = added(gradient[output], &by_output);
                gradient[BIAS * parts + part] = added(gradient[BIAS * parts + part], &by_sum);
                for &row in &sample.rows[side] {
                    let entry = &mut gradient[usize::from(row) * parts + part];
                    *entry = added(*entry, &by_sum);
                }
            }
        }
    }
}

#[inline(always)]
fn added(mut sum: Part, other: &Part) -> Part {
    for lane in 0..WIDTH_STEP {
        sum[lane] += other[lane];
    }
    sum
}

impl From<&Weights> for Model {
    fn from(weights: &Weights) -> Self {
        let mut model = Self::zeros(weights.width());
        let integers = weights.rows.iter().chain(&weights.output).chain([&weights.output_bias]);
        for (index, (number, &integer)) in model.numbers.iter_mut().zip(integers).enumerate() {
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
    use crate::eval::Network;
    use crate::eval::nnue::Accumulators;
    use crate::train::game_file::Labelled;

    fn sample(position: Position) -> Option<Sample> {
        let mv = *position.legal_moves().iter().find(|mv| position.piece_on(mv.to()).is_none())?;
        Sample::new(&Labelled { position, mv, score: 400, result: -1 }, 0.25, false)
    }

    /// Weights large enough for some sums to be clipped at each end.
    fn lively_model() -> Model {
        let mut model = Model::random(64, &mut Rng::with_seed(1));
        model.numbers[..BIAS * 64].iter_mut().for_each(|weight| *weight *= 6.0);
        model.numbers[OUTPUT_BIAS * 64] = 0.2;
        model
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let samples = [Position::start(), Handicap::Rook.position()].map(|at| sample(at).unwrap());
        let (model, mut gradient) = (lively_model(), Model::zeros(64));
        model.loss(&samples, Some(&mut gradient));
        let rows = [
            0,
            5,
            samples[0].rows[0][3].into(),
            samples[1].rows[1][20].into(),
            BIAS,
            OUTPUT[0],
            OUTPUT[1],
            OUTPUT_BIAS,
        ];
        let mut steep = 0;
        for index in rows.into_iter().flat_map(|row| row * 64..(row + 1) * 64) {
            let loss = |step: f32| {
                let mut moved = model.clone();
                moved.numbers[index] += step;
                moved.loss(&samples, None)
            };
            let (measured, derived) =
                ((loss(2e-4) - loss(-2e-4)) / 4e-4, f64::from(gradient.numbers[index]));
            assert!(
                (measured - derived).abs() < 4e-4 + 0.02 * derived.abs(),
                "{index}: {measured} {derived}"
            );
            steep += usize::from(derived.abs() > 4e-3);
        }
        assert!(steep > 100, "{steep}");
    }

    #[test]
    fn the_search_evaluates_as_the_trainer_does() {
        let model = lively_model();
        let weights = Weights::read(&model.quantised().to_bytes()[..]).unwrap();
        let rounded = Model::from(&weights);
        assert_eq!(rounded.quantised(), weights);
        let mut sums = Accumulators::new(Arc::new(Network::try_from(&weights).unwrap()));
        let (mut random, mut spread) = (Rng::with_seed(2), 0);
        for mut position in [Position::start(), Handicap::SixPieces.position()].repeat(4) {
            sums.reset(&position);
            for _ in 0..200 {
                if let Some(sample) = sample(position) {
                    let eval = |model: &Model| {
                        model.logit(&sample, &mut [[[0.0; _]; _]; 2]) * EVAL_PER_LOGIT as f32
                    };
                    let output = sums.output(&position);
                    assert!((eval(&rounded) - output as f32).abs() < 1.5, "{position}");
                    assert!((eval(&model) - output as f32).abs() < 45.0, "{position}");
                    spread = spread.max(output.abs());
                }
                let Some((mv, next)) = random.choice(position.children().collect::<Vec<_>>())
                else {
                    break;
                };
                sums.push(&position, mv);
                position = next;
            }
        }
        assert!(spread > 450, "{spread}");
    }

    #[test]
    fn the_largest_weights_do_not_overflow() {
        let mut model = Model::zeros(MAX_WIDTH);
        model.numbers.fill(1e9);
        let mut sums = Accumulators::new(Arc::new(Network::try_from(&model.quantised()).unwrap()));
        sums.reset(&Position::start());
        let logit = 2.0 * MAX_WIDTH as f32 * weight_limit(OUTPUT[0]) + weight_limit(OUTPUT_BIAS);
        assert!(
            (sums.output(&Position::start()) as f32 - logit * EVAL_PER_LOGIT as f32).abs() < 2.0
        );
    }
}
