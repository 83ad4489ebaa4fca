//! Learning the search's move policy from the moves of self-play games, by softmax regression.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::game_file::{GameReader, PlayedGame};
use crate::board::cpu::{Cpu, on_path};
use crate::board::{Move, Position, Square};
use crate::engine::search::NonPromotions;
use crate::engine::search::policy::{CLASSES, Features, ONE, ROWS, class};
use crate::util::output::Kind;

/// The games of one step of Adam.
const BATCH_GAMES: usize = 16;
const RATE: f32 = 0.02;
const WEIGHT_DECAY: f32 = 0.02;
/// Pulls the probabilities' sum toward 1, as the search does not normalise them.
const Z_LOSS: f32 = 0.1;
/// In a position that is lost by more than this, one move is as good as another.
const HOPELESS_CENTIPAWNS: i16 = -2000;

pub const POLICY: Kind = Kind {
    name: "a move policy",
    recognises: |_, head| head.len() == ROWS * CLASSES && !head.starts_with(b"HISSHI"),
};

type Rows = Vec<[f32; CLASSES]>;

/// How well the policy foresaw the moves of an epoch, each before it learned from it.
#[derive(Default)]
pub struct PolicyReport {
    pub moves: u64,
    /// The summed cross-entropy.
    pub loss: f64,
    /// How often the move played was the likeliest.
    pub hits: u64,
}

pub struct PolicyTrainer {
    games: Vec<PlayedGame>,
    weights: Rows,
    gradient: Rows,
    /// Adam's running means of the gradient, and of its square.
    moments: [Rows; 2],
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
        let zeros = || vec![[0.0; CLASSES]; ROWS];
        let (moments, random) = ([zeros(), zeros()], fastrand::Rng::with_seed(seed));
        Ok(Self { games, weights: zeros(), gradient: zeros(), moments, random })
    }

    /// Goes through the games once, as pass `epoch` of `epochs`, counted from 0.
    pub fn epoch(&mut self, epoch: u32, epochs: u32) -> Result<PolicyReport> {
        let (mut games, mut report) = (std::mem::take(&mut self.games), PolicyReport::default());
        self.random.shuffle(&mut games);
        for (step, batch) in games.chunks(BATCH_GAMES).enumerate() {
            for game in batch {
                let mut last_move = None;
                for labelled in game.positions()? {
                    let (position, mv, report) = (&labelled.position, labelled.mv, &mut report);
                    let is_quiet = position.piece_on(mv.to()).is_none() && !position.is_in_check();
                    if is_quiet && labelled.score > HOPELESS_CENTIPAWNS {
                        let this = &mut *self;
                        on_path!(position.code_path(), |cpu| this
                            .learn(cpu, position, last_move, mv, report));
                    }
                    last_move = Some(mv.to());
                }
            }
            let done =
                (epoch as f32 + (step * BATCH_GAMES) as f32 / games.len() as f32) / epochs as f32;
            self.step(RATE * (1.0 - done));
        }
        self.games = games;
        ensure!(report.moves > 0, "the files hold no quiet move to learn from");
        Ok(report)
    }

    /// Adds the gradient of one position, in which `best` was played.
    #[inline(always)]
    fn learn(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        last_move: Option<Square>,
        best: Move,
        report: &mut PolicyReport,
    ) {
        let (features, vacant) =
            (Features::new(cpu, position, last_move), !position.placement.occupied());
        let mut by_destination = [[0.0; CLASSES]; Square::COUNT];
        for to in vacant {
            features
                .of_destination(to, |row| add(&mut by_destination[to.index()], &self.weights[row]));
        }
        let other_rows = |mv: Move| {
            let origin = mv.from().into_iter().flat_map(|from| features.of_origin(from));
            origin.chain(mv.is_promotion().then(|| features.of_promotion(mv.to())))
        };
        let is_searched = |&mv: &Move| {
            mv == best || vacant.contains(mv.to()) && NonPromotions::None.allow(position, mv)
        };
        let odds = |mv: Move| {
            let class = class(position.mover(mv), mv);
            let others: f32 = other_rows(mv).map(|row| self.weights[row][class]).sum();
            (mv, class, (by_destination[mv.to().index()][class] + others).exp())
        };
        let moves: Vec<_> =
            position.legal_moves().into_iter().filter(is_searched).map(odds).collect();
        let total: f32 = moves.iter().map(|&(_, _, odds)| odds).sum();
        let highest = moves.iter().fold(0.0, |highest, &(_, _, odds)| odds.max(highest));

        let (mut slopes, scale) =
            ([[0.0; CLASSES]; Square::COUNT], 1.0 + 2.0 * Z_LOSS * total.ln());
        for (mv, class, odds) in moves {
            if mv == best {
                report.moves += 1;
                report.loss -= f64::from((odds / total).ln());
                report.hits += u64::from(odds == highest);
            }
            let slope = scale * odds / total - f32::from(mv == best);
            slopes[mv.to().index()][class] += slope;
            other_rows(mv).for_each(|row| self.gradient[row][class] += slope);
        }
        for to in vacant {
            features.of_destination(to, |row| add(&mut self.gradient[row], &slopes[to.index()]));
        }
    }

    fn step(&mut self, rate: f32) {
        let [means, squares] = self.moments.each_mut().map(|rows| rows.as_flattened_mut());
        let weights =
            self.weights.as_flattened_mut().iter_mut().zip(self.gradient.as_flattened_mut());
        for ((weight, slope), (mean, square)) in weights.zip(means.iter_mut().zip(squares)) {
            // The floors keep unused rows out of the denormal numbers, which are slow.
            *mean = 0.9 * *mean + 0.1 * *slope + 1e-25;
            *square = 0.99 * *square + 0.01 * *slope * *slope + 1e-25;
            // The large constant keeps a feature that is hardly ever seen from moving far.
            *weight -= rate * (*mean / (square.sqrt() + 0.1) + WEIGHT_DECAY * *weight);
            *slope = 0.0;
        }
    }

    /// The weights, as the search embeds them.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights
            .as_flattened()
            .iter()
            .map(|weight| (weight * ONE as f32).round() as i8 as u8)
            .collect()
    }
}

#[inline(always)]
fn add(sum: &mut [f32; CLASSES], row: &[f32; CLASSES]) {
    for class in 0..CLASSES {
        sum[class] += row[class];
    }
}
