//! The shape of a network, which its file's header states.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::inputs::{Inputs, Threats};
use crate::board::{Bitboard, Color, PieceKind, Position};
use crate::engine::eval::kernel::{BLOCK, LANES};

/// Games seldom pass this progress before they are decided.
const FULL_PROGRESS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The length of one accumulator.
    pub width: usize,
    pub inputs: Inputs,
    /// The sizes of the hidden layers, or 0 for none.
    pub hidden: [usize; 2],
    /// How many sets there are of all that follows the accumulators. The game's progress picks one.
    pub buckets: usize,
}

/// What a tensor is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The feature transformer's.
    Rows,
    Bias,
    /// For the squares of the mover's accumulator, and then for the other's.
    Output,
    /// Only its first number is used.
    OutputBias,
    /// For the outputs of the last hidden layer.
    HiddenOutput,
    /// A row for each output. The first layer's inputs are ordered as for `Output`.
    HiddenWeights,
    HiddenBiases,
}

impl Role {
    /// The largest weight that the search can run.
    pub fn limit(self) -> f32 {
        match self {
            Self::Rows | Self::Bias => 790.0 / 255.0,
            Self::Output => 127.0 / 64.0,
            Self::HiddenWeights => 127.0 / 128.0,
            Self::OutputBias | Self::HiddenOutput | Self::HiddenBiases => 3.99,
        }
    }
}

impl Architecture {
    pub const MAX_HIDDEN: usize = 2 * LANES;
    pub const LARGEST: Self =
        Self { width: 1024, inputs: Inputs::ALL, hidden: [Self::MAX_HIDDEN; 2], buckets: 16 };
    /// Has something of everything.
    #[cfg(any(test, fuzzing))]
    pub const SMALL: Self =
        Self { width: BLOCK, inputs: Inputs::ALL, hidden: [32, 16], buckets: 2 };

    pub fn checked(self) -> Result<Self> {
        let (Self { width, hidden, buckets, .. }, most) = (self, Self::LARGEST);
        ensure!(
            (1..=most.width).contains(&width) && width.is_multiple_of(BLOCK),
            "the width must be a multiple of {BLOCK} up to {}, not {width}",
            most.width
        );
        ensure!(
            hidden.iter().all(|&size| size.is_multiple_of(LANES) && size <= Self::MAX_HIDDEN)
                && (hidden[0] > 0 || hidden[1] == 0),
            "a hidden layer must have 16 or 32 units, not {} and {}",
            hidden[0],
            hidden[1]
        );
        ensure!(
            (1..=most.buckets).contains(&buckets),
            "there must be 1 to {} buckets, not {buckets}",
            most.buckets
        );
        Ok(self)
    }

    /// The role and the length of each tensor: the rows, the bias, and then each bucket's head.
    pub fn tensors(self) -> Vec<(Role, usize)> {
        let (mut layers, mut inputs) = (Vec::new(), 2 * self.width);
        for size in self.hidden.into_iter().filter(|&size| size > 0) {
            layers.extend([(Role::HiddenWeights, inputs * size), (Role::HiddenBiases, size)]);
            inputs = size;
        }
        let last = if layers.is_empty() { 0 } else { inputs };
        let outputs =
            [(Role::Output, 2 * self.width), (Role::OutputBias, LANES), (Role::HiddenOutput, last)];
        let transformer = [(Role::Rows, self.inputs.rows() * self.width), (Role::Bias, self.width)];
        [&transformer[..], &[&outputs[..], &layers].concat().repeat(self.buckets)].concat()
    }

    pub fn weight_count(self) -> usize {
        self.tensors().iter().map(|(_, len)| len).sum()
    }

    /// Progress counts each piece in a hand once, and each in its enemy's camp twice.
    #[inline(always)]
    pub fn bucket(self, position: &Position) -> usize {
        if self.buckets == 1 {
            return 0;
        }
        let mut progress = 0;
        for side in Color::ALL {
            let invaders = position.placement.side(side) & Bitboard::promotion_zone(side);
            progress += 2 * invaders.len();
            for kind in PieceKind::IN_HAND {
                progress += usize::from(position.hand(side).count(kind));
            }
        }
        (progress * self.buckets / FULL_PROGRESS).min(self.buckets - 1)
    }

    pub fn header(self) -> Vec<u8> {
        let [pieces, threats, pairs] = self.inputs.groups().map(|rows| rows.len());
        let numbers =
            [self.width, pieces, threats, pairs, self.hidden[0], self.hidden[1], self.buckets];
        numbers.map(|number| (number as u32).to_le_bytes()).concat()
    }

    /// Reads a [`Architecture::header`], and gives what follows it.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let words = bytes.as_chunks().0.first_chunk().context("it ends within its header")?;
        let [width, pieces, threats, pairs, first, second, buckets] =
            words.map(|word| u32::from_le_bytes(word) as usize);
        let inputs = Inputs {
            threats: if threats > 0 { Threats::All } else { Threats::None },
            has_pairs: pairs > 0,
        };
        let architecture = Self { width, inputs, hidden: [first, second], buckets }.checked()?;
        let Some(rest) = bytes.strip_prefix(&architecture.header()[..]) else {
            bail!(
                "this release does not know its {pieces} piece, {threats} threat and {pairs} pair features"
            );
        };
        Ok((architecture, rest))
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x2", self.width)?;
        self.hidden.iter().filter(|&&size| size > 0).try_for_each(|size| write!(f, "-{size}"))?;
        if self.buckets > 1 {
            write!(f, " progress{}", self.buckets)?;
        }
        if self.inputs.threats == Threats::None {
            f.write_str(" without threats")?;
        }
        f.write_str(if self.inputs.has_pairs { "" } else { " without pairs" })
    }
}
