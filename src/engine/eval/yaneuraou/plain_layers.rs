//! The layers in plain arithmetic, for the rare shapes: 16-bit weights, or a wide first layer.

use arrayvec::ArrayVec;
use bytemuck::cast_slice;

use super::layers::Scratch;
use super::shape::{Kind, MAX_SECOND, Shape};
use super::weights::{FileLayer, FileLayers};
use crate::engine::eval::kernel::FRACTION_BITS;

/// So many products of an input and a weight fit in 32 bits.
const RUN: usize = 512;

/// No hidden layer has more inputs or outputs.
type Numbers<T> = ArrayVec<T, MAX_SECOND>;

pub struct PlainLayers {
    pub shape: Shape,
    /// The first layer's weights are in the order of [`Scratch`].
    pub layers: FileLayers,
}

impl PlainLayers {
    #[inline(always)]
    pub fn output(&self, scratch: &Scratch) -> i32 {
        let (kind, FileLayers { first, second, output }) = (self.shape.kind, &self.layers);
        let bits = match kind {
            Kind::Sfnn16 { fraction_bits } => fraction_bits,
            _ => FRACTION_BITS as u32,
        };
        let activate = |sum: &i64| {
            let clipped = (sum >> bits).clamp(0, 127);
            (if kind == Kind::Screlu { clipped * clipped / 127 } else { clipped }) as u8
        };
        let square =
            |sum: &i64| (sum.abs().min(128 << bits).pow(2) >> (2 * bits + 7)).min(127) as u8;

        let sums = apply(first, cast_slice(&scratch.inputs));
        let squares = sums.iter().filter(|_| kind.is_sfnn()).map(square);
        let inputs = Numbers::from_iter(squares.chain(sums.iter().map(activate)));
        let inputs = Numbers::from_iter(apply(second, &inputs).iter().map(activate));
        let shortcut = sums.get(self.shape.hidden()).unwrap_or(&0);
        let total = (apply(output, &inputs)[0] + shortcut) / (1 << (bits - FRACTION_BITS as u32));
        total.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

#[inline(always)]
fn apply(layer: &FileLayer, inputs: &[u8]) -> Numbers<i64> {
    let mut sums = Numbers::new();
    for (&bias, row) in layer.biases.iter().zip(&layer.rows) {
        let mut sum = i64::from(bias);
        for (weights, inputs) in row.chunks(RUN).zip(inputs.chunks(RUN)) {
            let mut run = 0;
            for (&weight, &input) in weights.iter().zip(inputs) {
                run += i32::from(weight) * i32::from(input);
            }
            sum += i64::from(run);
        }
        sums.push(sum);
    }
    sums
}
