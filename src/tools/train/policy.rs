//! Learning the search's move policy from the moves of self-play games, by softmax regression.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;

use crate::board::cpu::up_to_avx2;
use crate::board::{Bitboard, Move, Position, Square};
use crate::engine::search::policy::features::*;
use crate::engine::search::policy::{BIAS, CLIP, MAGIC, ROW_ONE, WIDTH};
use crate::engine::search::{NonPromotions, Vectors};
use crate::formats::training::{GameReader, PlayedGame};
use crate::util::output::Kind;

/// The games of one step of Adam.
const BATCH_GAMES: usize = 32;
const RATE: f32 = 0.012;
const WEIGHT_DECAY: f32 = 0.02;
/// Pulls the probabilities' sum toward 1, as the search does not normalise them.
const Z_LOSS: f32 = 0.1;
/// In a position that is lost by more than this, one move is as good as another.
const HOPELESS_CENTIPAWNS: i16 = -2000;
const MAX_SUM: f32 = CLIP as f32 / ROW_ONE as f32;

pub const POLICY: Kind =
    Kind { name: "a move policy", recognises: |_, head| head.starts_with(MAGIC) };

type Row = [f32; WIDTH];

/// How well the policy foresaw the moves of an epoch, each before it learned from it.
#[derive(Default)]
pub struct PolicyReport {
    pub moves: u64,
    /// The summed cross-entropy.
    pub loss: f64,
    /// How often the move played was the likeliest.
    pub hits: u64,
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

pub struct PolicyTrainer {
    games: Vec<PlayedGame>,
    weights: Vec<Row>,
    gradient: Vec<Row>,
    /// Adam's running means of the gradient, and of its square.
    moments: [Vec<Row>; 2],
    steps: u64,
    random: fastrand::Rng,
}

impl PolicyTrainer {
    pub fn new(files: &[PathBuf], seed: u64) -> Result<Self> {
        let mut games = Vec::new();
        for path in files {
            let mut read = || -> Result<()> {
                let mut reader = GameReader::open(path)?;
                while let Some(game) = reader.read()? {
                    games.push(game);
                }
                Ok(())
            };
            read().with_context(|| format!("cannot read {}", path.display()))?;
        }
        let (zeros, mut random) = (|| vec![[0.0; WIDTH]; ROWS], fastrand::Rng::with_seed(seed));
        // The destinations' sums start inside their range, and the movers differ from each other.
        let mut weights = zeros();
        weights[..POSITION_ROWS].fill([0.07; _]);
        for (rows, spread) in [(TO_NEIGHBOURS..DROPPED, 0.1), (DROPPED..PROMOTION, 0.5)] {
            weights[rows].as_flattened_mut().fill_with(|| spread * (random.f32() - 0.5));
        }
        Ok(Self {
            games,
            weights,
            gradient: zeros(),
            moments: [zeros(), zeros()],
            steps: 0,
            random,
        })
    }

    /// Goes through the games once, as pass `epoch` of `epochs`, counted from 0.
    pub fn epoch(&mut self, epoch: u32, epochs: u32) -> Result<PolicyReport> {
        let (mut games, mut report) = (std::mem::take(&mut self.games), PolicyReport::default());
        self.random.shuffle(&mut games);
        for (step, batch) in games.chunks(BATCH_GAMES).enumerate() {
            for game in batch {
                let mut last_moves = [None; 2];
                for labelled in game.positions()? {
                    let (position, mv, report) = (&labelled.position, labelled.mv, &mut report);
                    let is_quiet = position.piece_on(mv.to()).is_none() && !position.is_in_check();
                    if is_quiet && labelled.score > HOPELESS_CENTIPAWNS {
                        let this = &mut *self;
                        up_to_avx2!(position.code_path(), |cpu| this
                            .learn(cpu, position, last_moves, mv, report));
                    }
                    last_moves = [Some(mv.to()), last_moves[0]];
                }
            }
            let done =
                (epoch as f32 + (step * BATCH_GAMES) as f32 / games.len() as f32) / epochs as f32;
            self.steps += 1;
            // Adam's mean square starts from zero, which would make the first steps too long.
            let warm_up = (self.steps as f32 / 100.0).min(1.0);
            self.step(RATE * warm_up.sqrt() * (1.0 - done));
        }
        self.games = games;
        ensure!(report.moves > 0, "the files hold no quiet move to learn from");
        Ok(report)
    }

    /// Adds the gradient of one position, in which `best` was played.
    #[inline(always)]
    fn learn(
        &mut self,
        cpu: impl Vectors,
        position: &Position,
        last_moves: LastMoves,
        best: Move,
        report: &mut PolicyReport,
    ) {
        let features = Features::new(cpu, position, last_moves);
        let (sums, mut moves) = (Sums::new(&self.weights, position, &features), Vec::new());
        let (mut total, mut highest) = (0.0, 0.0);
        for mv in position.legal_moves() {
            if mv == best || is_candidate(position, mv) {
                let odds = sums.logit(&self.weights, mv).clamp(-30.0, 30.0).exp();
                (total, highest) = (total + odds, odds.max(highest));
                moves.push((mv, odds));
            }
        }

        let (mut slopes, scale) = (Sums::ZERO, 1.0 + 2.0 * Z_LOSS * total.ln());
        for (mv, odds) in moves {
            if mv == best {
                report.moves += 1;
                report.loss -= f64::from((odds / total).ln());
                report.hits += u64::from(odds == highest);
            }
            let slope = scale * odds / total - f32::from(mv == best);
            let (from, to) = (mv.origin_index(), mv.to().index());
            add(&mut slopes.origins[from], &sums.destinations[to], slope);
            add(&mut slopes.destinations[to], &sums.origins[from], slope);
            if mv.is_promotion() {
                add(&mut self.gradient[PROMOTION], &sums.destinations[to], slope);
                add(&mut slopes.destinations[to], &self.weights[PROMOTION], slope);
            }
        }
        sums.add_gradient(&slopes, (position, &features), &mut self.gradient);
    }

    fn step(&mut self, rate: f32) {
        let [means, squares] = self.moments.each_mut().map(|rows| rows.as_flattened_mut());
        let (weights, slopes) = (self.weights.as_flattened_mut(), self.gradient.as_flattened_mut());
        assert!([means.len(), squares.len(), weights.len(), slopes.len()] == [ROWS * WIDTH; 4]);
        for at in 0..ROWS * WIDTH {
            // The floors keep unused rows out of the denormal numbers, which are slow.
            means[at] = 0.9 * means[at] + 0.1 * slopes[at] + 1e-25;
            squares[at] = 0.99 * squares[at] + 0.01 * slopes[at] * slopes[at] + 1e-25;
            // The large constant keeps a feature that is hardly ever seen from moving far.
            weights[at] -=
                rate * (means[at] / (squares[at].sqrt() + 0.3) + WEIGHT_DECAY * weights[at]);
            slopes[at] = 0.0;
        }
    }

    /// The weights, as the search embeds them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rounded = |weight: &f32| (weight * ROW_ONE as f32).round() as i8 as u8;
        MAGIC.iter().copied().chain(self.weights.as_flattened().iter().map(rounded)).collect()
    }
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

    fn built_in() -> PolicyTrainer {
        let file = include_bytes!("../../engine/search/ordering/policy/weights.bin");
        let mut trainer = PolicyTrainer::new(&[], 0).unwrap();
        let numbers = file[MAGIC.len()..].iter().map(|&byte| f32::from(byte as i8));
        for (weight, number) in trainer.weights.as_flattened_mut().iter_mut().zip(numbers) {
            *weight = number / ROW_ONE as f32;
        }
        assert!(trainer.to_bytes() == file);
        trainer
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
        let (weights, mut saturated, mut moves) = (built_in().weights, 0, 0);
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
        let mut trainer = built_in();
        // Off the grid, so that no sum lies on a clip.
        let random = &mut trainer.random;
        trainer.weights.as_flattened_mut().iter_mut().for_each(|at| *at += random.f32() / 100.0);
        trainer.learn(Portable, &position, last_moves, best, &mut PolicyReport::default());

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
            let (lane, weight) = (row % WIDTH, trainer.weights[row][row % WIDTH]);
            let derived = f64::from(trainer.gradient[row][lane]);
            if trainer.gradient[row] != [0.0; WIDTH] {
                let [up, down] = [1e-3, -1e-3].map(|step| {
                    trainer.weights[row][lane] = weight + step;
                    loss(&trainer.weights)
                });
                trainer.weights[row][lane] = weight;
                checked += usize::from(derived.abs() > 3e-3);
                wrong +=
                    usize::from(((up - down) / 2e-3 - derived).abs() > 1e-3 + derived.abs() / 50.0);
            }
        }
        // A step may still cross a clip, where the slope jumps.
        assert!(checked > 30 && wrong <= 2, "{wrong} of {checked}");
    }
}
