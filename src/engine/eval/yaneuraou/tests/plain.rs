//! Networks with seeded weights, their files, and an evaluation that follows the formats step by step.

use std::io::Cursor;

use crate::board::cpu::Portable;
use crate::board::{Color, Position, Square};
use crate::engine::eval::piece_index::{self, FIRST_ON_BOARD, NON_KING_INDICES};
use crate::engine::eval::yaneuraou::features::FeatureSet;
use crate::engine::eval::yaneuraou::nn_bin::{LEB128_MAGIC, VERSION};
use crate::engine::eval::yaneuraou::shape::{Kind, Shape};
use crate::engine::eval::yaneuraou::{Network, Progress};

/// `sizes` are as in a name, so an odd first layer has a shortcut.
pub const fn shape(kind: Kind, features: FeatureSet, [width, first, second]: [usize; 3]) -> Shape {
    Shape { kind, features, width, first: first + first % 2, second, has_shortcut: first % 2 == 1 }
}

pub const KP: Shape = shape(Kind::Classic, FeatureSet::Kp, [256, 32, 32]);
pub const SFNN: Shape = shape(Kind::Sfnn, FeatureSet::Kp, [128, 7, 32]);

type Layer = Vec<(i32, Vec<i16>)>;

/// Rows repeat, so that even the largest networks are quick to make.
pub struct Plain {
    pub shape: Shape,
    /// The version, and any number that follows the description.
    pub version: (u32, Option<u32>),
    pub description: String,
    /// The bias is row 0.
    pub rows: Vec<Vec<i16>>,
    /// The progress model inside the file, with its bias first, and the one beside it.
    pub inner_progress: Vec<i32>,
    pub progress_bin: Vec<f64>,
    pub stacks: Vec<[Layer; 3]>,
}

pub fn read(file: &[u8], progress_bin: &[f64], architecture: &str) -> Result<Network, String> {
    let bytes = Vec::from_iter(progress_bin.iter().flat_map(|weight| weight.to_le_bytes()));
    let read = || {
        let progress = (!bytes.is_empty()).then(|| Progress::read(&bytes[..])).transpose()?;
        Network::read(Cursor::new(file), progress, &architecture.parse()?)
    };
    read().map_err(|error| format!("{error:#}"))
}

impl Plain {
    pub fn new(shape: Shape, stacks: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let weight = |random: &mut fastrand::Rng| match random.u16(..1000) {
            0 => random.i16(-400..400),
            _ => random.i16(-28..32),
        };
        let row = |_| (0..shape.width).map(|_| weight(&mut random)).collect();
        let rows = (0..503).map(row).collect();
        let one = 1 << (Self::fraction_bits(shape) - 6);
        let mut layer = |inputs: usize, outputs, spread: i16| -> Layer {
            let weights = |random: &mut fastrand::Rng| {
                // The extremes would show any saturation.
                let weight = |input| match random.usize(..inputs.max(256)) {
                    _ if input >= inputs => 0,
                    0 => -128 * one,
                    1 => 127 * one,
                    _ => random.i16(-spread * one..=spread * one),
                };
                (0..inputs.next_multiple_of(32)).map(weight).collect()
            };
            (0..outputs).map(|_| (random.i32(0..4000) * one as i32, weights(&mut random))).collect()
        };
        let hidden = shape.hidden() * if shape.kind.is_sfnn() { 2 } else { 1 };
        let stack = |_| {
            let first = layer(2 * shape.side_inputs(), shape.first, 3);
            [first, layer(hidden, shape.second, 30), layer(shape.second, 1, 100)]
        };
        let (version, description) = match shape.kind {
            Kind::Sfnn16 { fraction_bits } => (
                (0x7af3_2f17, Some(1 << fraction_bits)),
                format!("FCWeightBits=16;Skip={};", u8::from(shape.has_shortcut)),
            ),
            Kind::Screlu => ((VERSION, None), "AffineTransform[1<-8](SqrClippedReLU[8](".into()),
            Kind::Pairwise => ((VERSION, None), "[1710->64/2x2]-Pairwise,(ClippedReLU[8]".into()),
            _ => ((VERSION, None), "test".into()),
        };
        let stacks = (0..stacks).map(stack).collect();
        Self {
            shape,
            version,
            description,
            rows,
            inner_progress: vec![],
            progress_bin: vec![],
            stacks,
        }
    }

    fn fraction_bits(shape: Shape) -> u32 {
        if let Kind::Sfnn16 { fraction_bits } = shape.kind { fraction_bits } else { 6 }
    }

    pub fn with_progress_bin(mut self) -> Self {
        let mut random = fastrand::Rng::with_seed(3);
        self.progress_bin = (0..Progress::WEIGHTS).map(|_| 0.7 * (random.f64() - 0.5)).collect();
        self
    }

    pub fn load(&self, architecture: &str) -> Result<Network, String> {
        read(&self.file(), &self.progress_bin, architecture)
    }

    fn row(&self, index: usize) -> &[i16] {
        &self.rows[index % self.rows.len()]
    }

    pub fn file(&self) -> Vec<u8> {
        let (first_hash, layers_hash) = (self.shape.transformer_hash(), self.shape.layers_hash());
        let header = [self.version.0, first_hash ^ layers_hash, self.description.len() as u32];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        bytes.extend(self.description.bytes());
        bytes.extend(self.version.1.into_iter().chain([first_hash]).flat_map(u32::to_le_bytes));
        let is_sfnn = self.shape.kind.is_sfnn();
        let row_bytes = |row: &Vec<i16>| {
            let mut bytes = Vec::new();
            for &weight in row {
                match is_sfnn {
                    true => _ = leb128::write::signed(&mut bytes, weight.into()).unwrap(),
                    false => bytes.extend(weight.to_le_bytes()),
                }
            }
            bytes
        };
        let rows: Vec<Vec<u8>> = self.rows.iter().map(row_bytes).collect();
        for part in [0..1, 1..1 + self.shape.features.count()] {
            let part = part.map(|row| &rows[row % rows.len()][..]).collect::<Vec<_>>().concat();
            if is_sfnn {
                bytes.extend([&LEB128_MAGIC[..], &(part.len() as u32).to_le_bytes()].concat());
            }
            bytes.extend(part);
        }
        if !self.inner_progress.is_empty() {
            let numbers = [0x6f50_524f].iter().chain(&self.inner_progress);
            bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
        }
        for stack in &self.stacks {
            bytes.extend(layers_hash.to_le_bytes());
            for layer in stack {
                bytes.extend(layer.iter().flat_map(|(bias, _)| bias.to_le_bytes()));
                for weight in layer.iter().flat_map(|(_, weights)| weights) {
                    bytes.extend(&weight.to_le_bytes()[..self.shape.kind.weight_bytes()]);
                }
            }
        }
        bytes
    }

    /// The feature of one piece, by YaneuraOu's definition of each set.
    fn feature(&self, perspective: Color, position: &Position, index: usize) -> Option<usize> {
        use FeatureSet::*;
        let (features, king) =
            (self.shape.features, piece_index::king_square(perspective, position));
        let (king, seen) = match features {
            HalfKpVm | HalfKaHm1 | HalfKaHm2 if king >= 45 => {
                (king % 9 + 9 * (8 - king / 9), piece_index::mirrored(index))
            }
            _ => (king, index),
        };
        let attackers = |side| {
            let square = index.checked_sub(FIRST_ON_BOARD)? % 81;
            let square = Square::all().nth(if perspective == Color::Black {
                square
            } else {
                80 - square
            })?;
            Some(
                position
                    .placement
                    .attackers(Portable, square, side, position.placement.occupied())
                    .len()
                    .min(2),
            )
        };
        Some(match features {
            Kp => seen,
            Ka2 if seen >= 1629 => seen - 81,
            Ka2 => seen,
            HalfKa1 | HalfKaHm1 => king * 1710 + seen,
            HalfKa2 | HalfKaHm2 => king * 1629 + if seen >= 1629 { seen - 81 } else { seen },
            _ if seen >= NON_KING_INDICES => return None,
            HalfKp | HalfKpVm => king * 1548 + seen,
            HalfKpe9 => {
                let plane =
                    3 * attackers(perspective).unwrap_or(0) + attackers(!perspective).unwrap_or(0);
                (plane * 81 + king) * 1548 + seen
            }
        })
    }

    fn inputs(&self, perspective: Color, position: &Position) -> Vec<i64> {
        let indices = piece_index::all(perspective, position).into_iter();
        let is_second_row =
            |&index: &usize| self.shape.features == FeatureSet::Ka2 && index >= 1548;
        let kings = indices.clone().filter(is_second_row).map(|index| index + 81);
        let rows = indices.filter_map(|index| self.feature(perspective, position, index));
        let rows: Vec<_> =
            rows.chain(kings).map(|row| self.row(row + 1)).chain([self.row(0)]).collect();
        let clipped = |lane: usize, factor: i64, top: i16| {
            let sum = rows.iter().map(|row| factor * i64::from(row[lane])).sum::<i64>();
            i64::from((sum as i16).clamp(0, top))
        };
        let input = |lane| match self.shape.kind {
            Kind::Classic => clipped(lane, 1, 127),
            Kind::Screlu => clipped(lane, 1, 255).pow(2) >> 9,
            _ => (clipped(lane, 2, 254) * clipped(lane + self.shape.width / 2, 2, 254)) >> 9,
        };
        (0..self.shape.side_inputs()).map(input).collect()
    }

    /// By the `progress.bin` if there is one, and else by `k3k3`.
    fn bucket(&self, position: &Position) -> usize {
        if self.progress_bin.is_empty() {
            let third =
                |side| position.king(side).map_or(2, |king| (king.relative_rank(side) - 1) / 3);
            return usize::from(3 * third(position.turn()) + third(!position.turn()))
                % self.stacks.len();
        }
        let mut logit = 0.0;
        for side in Color::ALL {
            let weights = &self.progress_bin[1548 * piece_index::king_square(side, position)..];
            for index in piece_index::all(side, position).into_iter().filter(|&index| index < 1548)
            {
                logit += (weights[index] * 65_536.0).round() / 65_536.0;
            }
        }
        (self.stacks.len() as f64 / (1.0 + f64::exp(-logit))) as usize
    }

    pub fn output(&self, position: &Position) -> i32 {
        let ([first, second, last], kind) = (&self.stacks[self.bucket(position)], self.shape.kind);
        let apply = |layer: &Layer, inputs: Vec<i64>| -> Vec<i64> {
            let product = |weights: &[i16]| {
                inputs.iter().zip(weights).map(|(x, &weight)| x * i64::from(weight)).sum::<i64>()
            };
            layer.iter().map(|(bias, weights)| i64::from(*bias) + product(weights)).collect()
        };
        let one = 1_i64 << Self::fraction_bits(self.shape);
        let activate = |sum: &i64| match (sum / one).clamp(0, 127) {
            clipped if kind == Kind::Screlu => clipped * clipped / 127,
            clipped => clipped,
        };
        let sides = [position.turn(), !position.turn()];
        let mut sums = apply(first, sides.map(|side| self.inputs(side, position)).concat());
        let shortcut = sums.pop_if(|_| self.shape.has_shortcut).unwrap_or(0);
        let squares = sums.iter().map(|&sum| (sum * sum / (128 * one * one)).min(127));
        let hidden = squares.filter(|_| kind.is_sfnn()).chain(sums.iter().map(activate));
        let output = apply(last, apply(second, hidden.collect()).iter().map(activate).collect())[0];
        ((shortcut + output) / (one / 64)) as i32
    }
}
