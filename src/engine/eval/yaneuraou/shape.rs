//! The shapes that an `nn.bin` may have, and the hashes by which it names its own.

use std::fmt;

use super::features::FeatureSet;

/// Every width is a multiple of this.
pub const WIDTH_STEP: usize = 32;
pub const MAX_WIDTH: usize = 8192;
/// The size of the first layer is a multiple of this.
const FIRST_STEP: usize = 8;
const MAX_FIRST: usize = 128;
pub const MAX_SECOND: usize = 256;
/// With more sizes, many pairs of shapes would have files of the same length.
const SECOND_SIZES: [usize; 9] = [16, 32, 64, 96, 128, 160, 192, 224, MAX_SECOND];
/// A file pads each output's weights to a multiple of this.
pub const FILE_PADDING: usize = 32;

/// The arithmetic between the accumulators and the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Clipped ReLU throughout.
    Classic,
    /// Squared clipped ReLU throughout, with the accumulators clipped at 255.
    Screlu,
    /// As `Classic`, but the halves of an accumulator are multiplied.
    Pairwise,
    /// As `Pairwise`, and the second layer gets the squares of the first's outputs too.
    Sfnn,
    /// As `Sfnn`, with layer weights of 16 bits, of which so many are fractional.
    Sfnn16 { fraction_bits: u32 },
}

impl Kind {
    pub fn is_sfnn(self) -> bool {
        matches!(self, Self::Sfnn | Self::Sfnn16 { .. })
    }

    pub fn is_pairwise(self) -> bool {
        !matches!(self, Self::Classic | Self::Screlu)
    }

    /// The bytes of a layer's weight.
    pub fn weight_bytes(self) -> usize {
        if matches!(self, Self::Sfnn16 { .. }) { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub kind: Kind,
    pub features: FeatureSet,
    /// The length of one accumulator.
    pub width: usize,
    /// The outputs of the two hidden layers. The first includes any shortcut.
    pub first: usize,
    pub second: usize,
    /// The first layer's last output is added to the score, and goes nowhere else.
    pub has_shortcut: bool,
}

impl Shape {
    /// Every feature set at every width, with the smallest layers.
    pub fn transformers(kind: Kind) -> impl Iterator<Item = Self> {
        let (first, second, has_shortcut) = (FIRST_STEP, SECOND_SIZES[0], false);
        FeatureSet::ALL.into_iter().flat_map(move |features| {
            let widths = (WIDTH_STEP..=MAX_WIDTH).step_by(WIDTH_STEP);
            widths.map(move |width| Self { kind, features, width, first, second, has_shortcut })
        })
    }

    /// This transformer under layers of every size.
    pub fn with_any_layers(self) -> impl Iterator<Item = Self> {
        (FIRST_STEP..=MAX_FIRST)
            .step_by(FIRST_STEP)
            .flat_map(move |first| SECOND_SIZES.map(move |second| Self { first, second, ..self }))
    }

    /// Whether networks of this shape are in use. Among these few, a file's size tells its shape.
    pub fn is_common(self) -> bool {
        self.width.is_multiple_of(128)
            && matches!(self.first, 8 | 16 | 32)
            && matches!(self.second, 32 | 64 | 96 | 128)
    }

    /// The outputs of the first layer that go on to the second.
    pub fn hidden(self) -> usize {
        self.first - usize::from(self.has_shortcut)
    }

    /// The first layer's inputs from one accumulator.
    pub fn side_inputs(self) -> usize {
        if self.kind.is_pairwise() { self.width / 2 } else { self.width }
    }

    /// The inputs and the outputs of each layer. A shortcut changes none of them, once padded.
    pub fn layers(self) -> [(usize, usize); 3] {
        let Self { first, second, .. } = self;
        let hidden = if self.kind.is_sfnn() { 2 * first } else { first };
        [(2 * self.side_inputs(), first), (hidden, second), (second, 1)]
    }

    /// The bytes of one stack of layers, with its hash.
    pub fn stack_bytes(self) -> u64 {
        let bytes = |(inputs, outputs): (usize, usize)| {
            outputs * (4 + inputs.next_multiple_of(FILE_PADDING) * self.kind.weight_bytes())
        };
        4 + self.layers().into_iter().map(bytes).sum::<usize>() as u64
    }

    /// The bytes of the feature transformer's bias and weights, when they are not compressed.
    pub fn transformer_bytes(self) -> u64 {
        2 * self.width as u64 * (1 + self.features.count() as u64)
    }

    /// The number that stands before the feature transformer.
    pub fn transformer_hash(self) -> u32 {
        let with_kings = |pieces: u32| 0xd3ce_e169 ^ pieces.rotate_left(1);
        let features = match self.features {
            _ if self.kind.is_sfnn() => return 0x5f13_4ab8,
            FeatureSet::Kp => with_kings(0x764c_fb4b),
            FeatureSet::Ka2 => with_kings(0xa20d_cb9b),
            FeatureSet::HalfKp | FeatureSet::HalfKpe9 => 0x5d69_d5b8,
            FeatureSet::HalfKpVm => 0x0b6b_1d9a,
            FeatureSet::HalfKa1 => 0x5f13_4cb8,
            FeatureSet::HalfKaHm1 => 0x7f13_4cb8,
            FeatureSet::HalfKa2 => 0x5f23_4cb8,
            FeatureSet::HalfKaHm2 => 0x7f23_4cb8,
        };
        features ^ (2 * self.width as u32)
    }

    /// The number that stands before the layers.
    pub fn layers_hash(self) -> u32 {
        if self.kind.is_sfnn() {
            return 0x6333_718a;
        }
        let affine = |input: u32, size: usize| (0xcc03_dae4 + size as u32) ^ input.rotate_right(1);
        let hidden = |input, size| affine(input, size).wrapping_add(0x538d_24c7);
        let inputs = 0xec42_e90d ^ (2 * self.side_inputs() as u32);
        affine(hidden(hidden(inputs, self.first), self.second), 1)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { features, width, second, .. } = *self;
        let (family, sides) = if self.kind.is_sfnn() { ("SFNN ", "") } else { ("", "x2") };
        let variant = match self.kind {
            Kind::Classic | Kind::Sfnn => "",
            Kind::Screlu => " SCReLU",
            Kind::Pairwise => " pairwise",
            Kind::Sfnn16 { .. } => " nn16",
        };
        write!(f, "{family}{features} {width}{sides}-{}-{second}{variant}", self.hidden())
    }
}
