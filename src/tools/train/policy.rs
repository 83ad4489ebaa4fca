//! The search's move policy as the trainer's model. Its loss is the cross-entropy of the quiet move
//! that was played.

use anyhow::Result;
use arrayvec::ArrayVec;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::dataset::{Sampler, Stride};
use super::trainer::{Loss, Model, Restraint};
use crate::board::cpu::up_to_avx2;
use crate::board::{Bitboard, CodePath, Move, Position, Square};
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{Part, Role, Tensor};
use crate::engine::search::NonPromotions;
use crate::engine::search::policy::features::*;
use crate::engine::search::policy::{self, BIAS, CLIP, MAGIC, ROW_ONE, WIDTH};
use crate::engine::vectors::Vectors;
use crate::formats::training::{Labelled, Run};
use crate::util::output::Kind;

/// The large ε keeps a feature that is hardly ever seen from moving far.
const RESTRAINT: Restraint = Restraint {
    finishing_share: 1.0,
    limit: i8::MAX as f32 / ROW_ONE as f32,
    decay: 0.02,
    epsilon: 1e-4,
};
/// Pulls the probabilities' sum toward 1, as the search does not normalise them.
const Z_LOSS: f32 = 0.1;
/// In a position that is lost by more than this, one move is as good as another.
const HOPELESS_CENTIPAWNS: i16 = -2000;
const MAX_SUM: f32 = CLIP as f32 / ROW_ONE as f32;

pub const POLICY: Kind =
    Kind { name: "a move policy", recognises: |_, head| head.starts_with(MAGIC) };

type Row = [f32; WIDTH];

/// A position in which a quiet move was played.
pub struct Sample {
    position: Position,
    last_moves: LastMoves,
    played: Move,
}

#[derive(Clone, Copy)]
pub struct QuietMoves;

impl Sampler for QuietMoves {
    type Sample = Sample;

    fn add_samples(&self, run: &Run, stride: Stride, samples: &mut Vec<Sample>) -> Result<()> {
        let positions = run.positions()?;
        for (ply, &Labelled { position, mv: played, score, .. }) in
            stride.of(positions.iter().enumerate())
        {
            let is_quiet = position.piece_on(played.to()).is_none() && !position.is_in_check();
            if is_quiet && score > HOPELESS_CENTIPAWNS {
                let last_moves = [1, 2].map(|plies| {
                    let earlier = ply.checked_sub(plies).filter(|_| run.is_game());
                    earlier.map(|earlier| positions[earlier].mv.to())
                });
                samples.push(Sample { position, last_moves, played });
            }
        }
        Ok(())
    }
}

/// The sums of one position's rows, or the loss's slopes by them.
struct Sums {
    destinations: [Row; Square::COUNT],
    origins: [Row; Move::ORIGINS],
}

impl Sums {
    const ZERO: Self = Self { destinations: [[0.0; _]; _], origins: [[0.0; _]; _] };

    #[inline(always)]
    fn new(weights: &[Row], position: &Position, features: &Features) -> Self {
        let (mut sums, mut to_base, mut from_base) = (Self::ZERO, [0.0; _], [0.0; _]);
        for row in features.rows {
            add(&mut to_base, &weights[row], 1.0);
            add(&mut from_base, &weights[POSITION_ROWS + row], 1.0);
        }
        for to in features.destinations(Bitboard::FULL) {
            let mut sum = to_base;
            for &row in &destination_rows(features, to) {
                add(&mut sum, &weights[row], 1.0);
            }
            for sum in &mut sum {
                *sum = sum.clamp(0.0, MAX_SUM);
            }
            sums.destinations[to.index()] = sum;
        }
        for from in position.placement.side(position.turn()) {
            let mut sum = from_base;
            for &row in &origin_rows(features, from) {
                add(&mut sum, &weights[row], 1.0);
            }
            sums.origins[from.index()] = sum;
        }
        for kind in position.hand(position.turn()).kinds() {
            let sum = &mut sums.origins[Move::drop_origin(kind)];
            *sum = from_base;
            add(sum, &weights[features.of_drop(kind)], 1.0);
        }
        sums
    }

    #[inline(always)]
    fn logit(&self, weights: &[Row], mv: Move) -> f32 {
        let destination = &self.destinations[mv.to().index()];
        let promotion = if mv.is_promotion() { dot(destination, &weights[PROMOTION]) } else { 0.0 };
        dot(destination, &self.origins[mv.origin_index()]) + promotion + BIAS as f32
    }

    #[inline(always)]
    fn odds(&self, weights: &[Row], mv: Move) -> f32 {
        self.logit(weights, mv).clamp(-30.0, 30.0).exp()
    }

    /// Passes `slopes`, which are by these sums, back to their rows.
    #[inline(always)]
    fn add_gradient(
        &self,
        slopes: &Self,
        (position, features): (&Position, &Features),
        gradient: &mut [Row],
    ) {
        let (mut to_base, mut from_base) = ([0.0; _], [0.0; _]);
        for to in features.destinations(Bitboard::FULL) {
            let (mut slope, sum) = (slopes.destinations[to.index()], self.destinations[to.index()]);
            for lane in 0..WIDTH {
                slope[lane] =
                    if (sum[lane] > 0.0) & (sum[lane] < MAX_SUM) { slope[lane] } else { 0.0 };
            }
            add(&mut to_base, &slope, 1.0);
            for &row in &destination_rows(features, to) {
                add(&mut gradient[row], &slope, 1.0);
            }
        }
        for from in position.placement.side(position.turn()) {
            let slope = slopes.origins[from.index()];
            add(&mut from_base, &slope, 1.0);
            for &row in &origin_rows(features, from) {
                add(&mut gradient[row], &slope, 1.0);
            }
        }
        for kind in position.hand(position.turn()).kinds() {
            let slope = &slopes.origins[Move::drop_origin(kind)];
            add(&mut from_base, slope, 1.0);
            add(&mut gradient[features.of_drop(kind)], slope, 1.0);
        }
        for row in features.rows {
            add(&mut gradient[row], &to_base, 1.0);
            add(&mut gradient[POSITION_ROWS + row], &from_base, 1.0);
        }
    }
}

#[derive(Clone)]
pub struct PolicyWeights([Tensor; 1]);

impl PolicyWeights {
    fn zeros() -> Self {
        Self([Tensor { role: Role::Rows, parts: vec![Part::zeroed(); ROWS * WIDTH / LANES] }])
    }

    pub fn random(seed: u64) -> Self {
        let (mut weights, mut random) = (Self::zeros(), fastrand::Rng::with_seed(seed));
        // The destinations' sums start inside their range, and the movers differ from each other.
        weights.rows_mut()[..POSITION_ROWS].fill([0.07; _]);
        for (rows, spread) in [(TO_NEIGHBOURS..DROPPED, 0.1), (DROPPED..PROMOTION, 0.5)] {
            weights.rows_mut()[rows].as_flattened_mut().fill_with(|| spread * (random.f32() - 0.5));
        }
        weights
    }

    pub fn of(rounded: &policy::Weights) -> Self {
        let mut weights = Self::zeros();
        for (weight, &number) in weights.0[0].numbers_mut().iter_mut().zip(rounded.numbers()) {
            *weight = f32::from(number) / ROW_ONE as f32;
        }
        weights
    }

    /// The file that the search reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rounded = |weight: &f32| (weight * ROW_ONE as f32).round() as i8 as u8;
        MAGIC.iter().copied().chain(self.0[0].numbers().iter().map(rounded)).collect()
    }

    fn rows(&self) -> &[Row] {
        cast_slice(&self.0[0].parts)
    }

    fn rows_mut(&mut self) -> &mut [Row] {
        cast_slice_mut(&mut self.0[0].parts)
    }
}

impl Model for PolicyWeights {
    type Sample = Sample;

    fn tensors(&self) -> &[Tensor] {
        &self.0
    }

    fn tensors_mut(&mut self) -> &mut [Tensor] {
        &mut self.0
    }

    fn restraints(&self, tensor: usize) -> Vec<(usize, Restraint)> {
        vec![(self.tensors()[tensor].parts.len(), RESTRAINT)]
    }

    fn loss(&self, samples: &[&Sample], gradient: Option<&mut Self>) -> Loss {
        let (weights, mut gradient) = (self.rows(), gradient.map(Self::rows_mut));
        up_to_avx2!(CodePath::active(), |cpu| {
            let mut total = Loss::default();
            for sample in samples {
                total += loss(cpu, weights, sample, gradient.as_deref_mut());
            }
            total
        })
    }
}

#[inline(always)]
fn loss(
    cpu: impl Vectors,
    weights: &[Row],
    &Sample { ref position, last_moves, played }: &Sample,
    gradient: Option<&mut [Row]>,
) -> Loss {
    let features = Features::new(cpu, position, last_moves);
    let (sums, mut moves) = (Sums::new(weights, position, &features), Vec::new());
    let (mut total, mut highest, its_odds) = (0.0, 0.0, sums.odds(weights, played));
    for mv in position.legal_moves() {
        if mv == played || is_candidate(position, mv) {
            let odds = sums.odds(weights, mv);
            (total, highest) = (total + odds, odds.max(highest));
            moves.push((mv, odds));
        }
    }
    if let Some(gradient) = gradient {
        let (mut slopes, scale) = (Sums::ZERO, 1.0 + 2.0 * Z_LOSS * total.ln());
        for (mv, odds) in moves {
            let slope = scale * odds / total - f32::from(mv == played);
            let (from, to) = (mv.origin_index(), mv.to().index());
            add(&mut slopes.origins[from], &sums.destinations[to], slope);
            add(&mut slopes.destinations[to], &sums.origins[from], slope);
            if mv.is_promotion() {
                add(&mut gradient[PROMOTION], &sums.destinations[to], slope);
                add(&mut slopes.destinations[to], &weights[PROMOTION], slope);
            }
        }
        sums.add_gradient(&slopes, (position, &features), gradient);
    }
    Loss { samples: 1, total: (total / its_odds).ln().into(), hits: u64::from(its_odds == highest) }
}

type Rows = ArrayVec<usize, 24>;

fn destination_rows(features: &Features, to: Square) -> Rows {
    let mut rows = Rows::new();
    features.of_destination(to, |row| rows.push(row));
    rows
}

fn origin_rows(features: &Features, from: Square) -> Rows {
    let mut rows = Rows::new();
    features.of_origin(from, |row| rows.push(row));
    rows
}

/// Whether the search would ask the policy about `mv`.
#[inline(always)]
fn is_candidate(position: &Position, mv: Move) -> bool {
    position.piece_on(mv.to()).is_none() && NonPromotions::None.allow(position, mv)
}

#[inline(always)]
fn add(sum: &mut Row, row: &Row, times: f32) {
    // A copy cannot overlap the sum, which lets the loop vectorise with no checks.
    let row = *row;
    for lane in 0..WIDTH {
        sum[lane] += times * row[lane];
    }
}

/// Eight sums at once, as the order of one sum's terms is fixed and would keep it from vectorising.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for part in 0..WIDTH / 8 {
        for lane in 0..8 {
            sums[lane] += a[8 * part + lane] * b[8 * part + lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;
    use crate::engine::search::policy::tests::{random_game, scores};
    use crate::engine::search::policy::{LEAST_SCORE, ONE};

    fn built_in() -> Vec<Row> {
        let weights = PolicyWeights::of(&policy::Weights::built_in());
        let file = include_bytes!("../../engine/search/ordering/policy/weights.bin");
        assert!(weights.to_bytes() == file);
        weights.rows().to_vec()
    }

    /// Whether the search's sum of `rows` leaves the range of a byte on its way.
    fn saturates(weights: &[Row], rows: impl Iterator<Item = usize>) -> bool {
        let mut sum = [0.0; WIDTH];
        rows.into_iter().any(|row| {
            add(&mut sum, &weights[row], ROW_ONE as f32);
            sum.iter().any(|sum| !(-128.0..128.0).contains(sum))
        })
    }

    #[test]
    fn the_search_scores_moves_as_the_trainer_does() {
        let (weights, mut saturated, mut moves) = (built_in(), 0, 0);
        for (position, last_moves) in random_game(1) {
            let features = Features::new(Portable, &position, last_moves);
            let sums = Sums::new(&weights, &position, &features);
            for (mv, score) in scores(Portable, &position, last_moves) {
                let expected = (sums.logit(&weights, mv).min(0.0) * ONE as f32).floor() as i32;
                moves += 1;
                if score == expected.max(LEAST_SCORE) {
                    continue;
                }
                let mut origin = Vec::from(features.rows.map(|row| POSITION_ROWS + row));
                origin.extend(mv.from().into_iter().flat_map(|from| origin_rows(&features, from)));
                origin.extend(mv.dropped().map(|kind| features.of_drop(kind)));
                origin.extend(mv.is_promotion().then_some(PROMOTION));
                let to = features.rows.into_iter().chain(destination_rows(&features, mv.to()));
                let is_saturated =
                    saturates(&weights, origin.into_iter()) || saturates(&weights, to);
                assert!(is_saturated, "{mv} in {position}: {score}, not {expected}");
                saturated += 1;
            }
        }
        assert!(saturated < moves / 50, "{saturated} of {moves}");
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        // Black can move, promote and drop.
        let position: Position =
            "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL b RGgsn5p 1"
                .parse()
                .unwrap();
        let (last_moves, best) = ([Square::new(2, 5), None], "4c3b+".parse().unwrap());
        let (mut weights, mut gradient) = (built_in(), vec![[0.0; WIDTH]; ROWS]);
        // Off the grid, so that no sum lies on a clip.
        let mut random = fastrand::Rng::with_seed(0);
        weights.as_flattened_mut().iter_mut().for_each(|at| *at += random.f32() / 100.0);
        let sample = Sample { position, last_moves, played: best };
        loss(Portable, &weights, &sample, Some(&mut gradient));

        let features = Features::new(Portable, &position, last_moves);
        let loss = |weights: &[Row]| {
            let sums = Sums::new(weights, &position, &features);
            let mut moves = position.legal_moves().to_vec();
            moves.retain(|&mv| is_candidate(&position, mv));
            let total: f64 = moves.iter().map(|&mv| f64::from(sums.logit(weights, mv)).exp()).sum();
            total.ln() - f64::from(sums.logit(weights, best))
                + f64::from(Z_LOSS) * total.ln().powi(2)
        };
        let (mut checked, mut wrong) = (0, 0);
        for row in 0..ROWS {
            let (lane, weight) = (row % WIDTH, weights[row][row % WIDTH]);
            let derived = f64::from(gradient[row][lane]);
            if gradient[row] != [0.0; WIDTH] {
                let [up, down] = [1e-3, -1e-3].map(|step| {
                    weights[row][lane] = weight + step;
                    loss(&weights)
                });
                weights[row][lane] = weight;
                checked += usize::from(derived.abs() > 3e-3);
                wrong +=
                    usize::from(((up - down) / 2e-3 - derived).abs() > 1e-3 + derived.abs() / 50.0);
            }
        }
        // A step may still cross a clip, where the slope jumps.
        assert!(checked > 30 && wrong <= 2, "{wrong} of {checked}");
    }
}
