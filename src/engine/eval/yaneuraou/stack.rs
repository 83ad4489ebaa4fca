//! A layer stack: all that lies between the accumulators and the score.

use bytemuck::Zeroable;

use super::layers::{DENSE_OUTPUTS, Layers, Scratch};
use super::permutation::InputOrder;
use super::plain_layers::PlainLayers;
use super::shape::{Kind, Shape};
use super::transformer::Tile;
use super::weights::FileLayers;
use crate::engine::eval::kernel::{Bytes, CHUNK, Kernel};

enum AnyLayers {
    Vector(Layers),
    Plain(PlainLayers),
}

pub struct Stack {
    kind: Kind,
    layers: AnyLayers,
}

impl Stack {
    pub fn new(shape: Shape, mut layers: FileLayers, order: &InputOrder) -> Self {
        if shape.has_shortcut {
            layers.make_room_for_shortcut();
        }
        for row in &mut layers.first.rows {
            let mut ordered = Vec::new();
            for places in order.places.chunks(CHUNK) {
                for side in row.chunks(shape.side_inputs()) {
                    ordered.extend(places.iter().map(|place| place.map_or(0, |place| side[place])));
                }
            }
            *row = ordered;
        }
        let layers = match Layers::can_run(shape) {
            true => AnyLayers::Vector(Layers::new(shape, layers, &order.activities)),
            false => AnyLayers::Plain(PlainLayers { shape, layers }),
        };
        Self { kind: shape.kind, layers }
    }

    /// The network's output for the accumulators of the side to move and of the other side.
    #[inline(always)]
    pub fn output<K: Kernel>(&self, kernel: K, sums: [&[Tile]; 2], scratch: &mut Scratch) -> i32 {
        let totals = match self.kind {
            Kind::Classic => self.feed(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.clip_chunk(a), kernel.clip_chunk(b)],
            ),
            Kind::Screlu => self.feed(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.multiply_chunks(a, a, 255), kernel.multiply_chunks(b, b, 255)],
            ),
            _ => self.feed(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.multiply_chunks(a, b, 2 * 127)],
            ),
        };
        match &self.layers {
            AnyLayers::Vector(layers) => layers.output(kernel, totals, scratch),
            AnyLayers::Plain(layers) => layers.output(scratch),
        }
    }

    /// Makes the first layer's inputs. A dense layer multiplies them at once, and this gives its
    /// totals. For any other they go to `scratch`.
    #[inline(always)]
    fn feed<K: Kernel, const N: usize>(
        &self,
        kernel: K,
        sums: [&[Tile]; 2],
        scratch: &mut Scratch,
        activate: impl Fn(&Tile) -> [Bytes; N],
    ) -> [K::Partial; DENSE_OUTPUTS] {
        let (mut totals, len) = ([K::Partial::zeroed(); DENSE_OUTPUTS], sums[0].len());
        let sums = [sums[0], &sums[1][..len]];
        if let AnyLayers::Vector(layers) = &self.layers
            && let Some(weights) = layers.dense_weights()
        {
            let weights = &weights.as_chunks::<N>().0[..len];
            for index in 0..len {
                for side in 0..2 {
                    let inputs = activate(&sums[side][index]);
                    for part in 0..N {
                        let weights = &weights[index][part][side];
                        for output in 0..DENSE_OUTPUTS {
                            totals[output] =
                                kernel.dot_all(totals[output], &inputs[part], &weights[output]);
                        }
                    }
                }
            }
            return totals;
        }
        let turns = &mut scratch.inputs.as_chunks_mut::<2>().0.as_chunks_mut::<N>().0[..len];
        for index in 0..len {
            let (ours, theirs) = (activate(&sums[0][index]), activate(&sums[1][index]));
            for part in 0..N {
                turns[index][part] = [ours[part], theirs[part]];
            }
        }
        totals
    }
}
