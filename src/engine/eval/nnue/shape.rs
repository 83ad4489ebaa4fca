//! The architectures that a file may have, and the hashes by which it names its own.

use std::fmt;

use super::features::Features;

/// The first layer reads this many sums at a time, so every width is a multiple of it.
pub const STRETCH: usize = 256;
const MAX_WIDTH: usize = 2048;
const FIRST_SIZES: [usize; 3] = [8, 16, 32];
const SECOND_SIZES: [usize; 3] = [32, 64, 96];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub features: Features,
    /// The length of one side's sum.
    pub width: usize,
    /// The outputs of the two hidden layers.
    pub first: usize,
    pub second: usize,
}

impl Shape {
    pub fn all() -> impl Iterator<Item = Self> {
        let sizes = |(features, width)| {
            let shape =
                move |first| SECOND_SIZES.map(|second| Self { features, width, first, second });
            FIRST_SIZES.into_iter().flat_map(shape)
        };
        let widths =
            |features| (STRETCH..=MAX_WIDTH).step_by(STRETCH).map(move |width| (features, width));
        [Features::Kp, Features::HalfKp].into_iter().flat_map(widths).flat_map(sizes)
    }

    /// The number that stands before the rows.
    pub fn rows_hash(self) -> u32 {
        let features = match self.features {
            Features::HalfKp => 0x5d69_d5b8,
            _ => 0xd3ce_e169 ^ 0x764c_fb4b_u32.rotate_left(1),
        };
        features ^ (2 * self.width as u32)
    }

    /// The number that stands before the layers.
    pub fn layers_hash(self) -> u32 {
        let affine = |input: u32, size: usize| (0xcc03_dae4 + size as u32) ^ input.rotate_right(1);
        let hidden = |input, size| affine(input, size).wrapping_add(0x538d_24c7);
        affine(hidden(hidden(0xec42_e90d ^ (2 * self.width as u32), self.first), self.second), 1)
    }

    /// The bytes of the bias and the rows.
    pub fn rows_bytes(self) -> u64 {
        (2 * self.width * (1 + self.features.count())) as u64
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}x2-{}-{}", self.features, self.width, self.first, self.second)
    }
}
