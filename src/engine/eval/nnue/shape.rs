//! The architectures that an `nn.bin` may have, and the hashes by which it names its own.

use std::fmt;

use super::features::FeatureSet;
use super::layers::{MAX_WIDTH, Sizes};

/// Every width is a multiple of this.
pub const WIDTH_STEP: usize = 128;
const FIRST_SIZES: [usize; 3] = [8, 16, 32];
const SECOND_SIZES: [usize; 4] = [32, 64, 96, 128];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub features: FeatureSet,
    pub sizes: Sizes,
}

impl Shape {
    pub fn all(is_sfnn: bool) -> impl Iterator<Item = Self> {
        let with_layers = move |(features, width)| {
            let shape = move |first| {
                SECOND_SIZES
                    .map(|second| Self { features, sizes: Sizes { width, first, second, is_sfnn } })
            };
            FIRST_SIZES.into_iter().flat_map(shape)
        };
        let with_widths = |features| {
            (WIDTH_STEP..=MAX_WIDTH).step_by(WIDTH_STEP).map(move |width| (features, width))
        };
        FeatureSet::OF_NN_BIN.into_iter().flat_map(with_widths).flat_map(with_layers)
    }

    /// The number that stands before the feature transformer.
    pub fn transformer_hash(self) -> u32 {
        let features = match self.features {
            _ if self.sizes.is_sfnn => return 0x5f13_4ab8,
            FeatureSet::Kp => 0xd3ce_e169 ^ 0x764c_fb4b_u32.rotate_left(1),
            FeatureSet::HalfKp | FeatureSet::HalfKpe9 => 0x5d69_d5b8,
            FeatureSet::HalfKpVm => 0x0b6b_1d9a,
            FeatureSet::HalfKa1 => 0x5f13_4cb8,
            FeatureSet::HalfKaHm1 => 0x7f13_4cb8,
            FeatureSet::HalfKa2 => 0x5f23_4cb8,
            FeatureSet::HalfKaHm2 => 0x7f23_4cb8,
        };
        features ^ (2 * self.sizes.width as u32)
    }

    /// The number that stands before the layers.
    pub fn layers_hash(self) -> u32 {
        let Sizes { width, first, second, is_sfnn } = self.sizes;
        let affine = |input: u32, size: usize| (0xcc03_dae4 + size as u32) ^ input.rotate_right(1);
        let hidden = |input, size| affine(input, size).wrapping_add(0x538d_24c7);
        if is_sfnn {
            0x6333_718a
        } else {
            affine(hidden(hidden(0xec42_e90d ^ (2 * width as u32), first), second), 1)
        }
    }

    /// The bytes of the feature transformer's bias and weights, when they are not compressed.
    pub fn transformer_bytes(self) -> u64 {
        2 * self.sizes.width as u64 * (1 + self.features.count() as u64)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sizes { width, first, second, .. } = self.sizes;
        write!(f, "{} {width}x2-{first}-{second}", self.features)
    }
}
