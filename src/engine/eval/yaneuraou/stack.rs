//! A layer stack: all that lies between the accumulators and the score.

use bytemuck::Zeroable;

use super::layers::{DENSE_OUTPUTS, Layers, Scratch};
use super::permutation::InputOrder;
use super::plain_layers::PlainLayers;
use super::shape::{Kind, Shape};
use super::transformer::Tile;
use super::weights::FileLayers;
use crate::engine::eval::kernel::{Bytes, CHUNK, Kernel};

/// The sums of a dense first layer.
pub type Totals<K> = [<K as Kernel>::Partial; DENSE_OUTPUTS];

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

    /// Makes the first layer's inputs from accumulators of `len` tiles. A dense layer multiplies
    /// them at once, and this gives its totals. For any other they go to `scratch`.
    ///
    /// `tile` takes 0 for the side to move or 1 for the other, and an index.
    #[inline(always)]
    pub fn feed<K: Kernel>(
        &self,
        kernel: K,
        sums: (usize, impl Fn(usize, usize) -> Tile),
        scratch: &mut Scratch,
    ) -> Totals<K> {
        match self.kind {
            Kind::Classic => self.feed_by(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.clip_chunk(a), kernel.clip_chunk(b)],
            ),
            Kind::Screlu => self.feed_by(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.multiply_chunks(a, a, 255), kernel.multiply_chunks(b, b, 255)],
            ),
            _ => self.feed_by(
                kernel,
                sums,
                scratch,
                #[inline(always)]
                |[a, b]| [kernel.multiply_chunks(a, b, 2 * 127)],
            ),
        }
    }

    /// The network's output, from what [`Self::feed`] has made.
    #[inline(always)]
    pub fn output<K: Kernel>(&self, kernel: K, totals: Totals<K>, scratch: &Scratch) -> i32 {
        match &self.layers {
            AnyLayers::Vector(layers) => layers.output(kernel, totals, scratch),
            AnyLayers::Plain(layers) => layers.output(scratch),
        }
    }

    #[inline(always)]
    fn feed_by<K: Kernel, const N: usize>(
        &self,
        kernel: K,
        (len, tile): (usize, impl Fn(usize, usize) -> Tile),
        scratch: &mut Scratch,
        activate: impl Fn(&Tile) -> [Bytes; N],
    ) -> Totals<K> {
        let mut totals = [K::Partial::zeroed(); DENSE_OUTPUTS];
        if let AnyLayers::Vector(layers) = &self.layers
            && let Some(weights) = layers.dense_weights()
        {
            let weights = &weights.as_chunks::<N>().0[..len];
            for index in 0..len {
                // The sides are spelt out, as a loop over them would be too long to unroll.
                add_products(kernel, &mut totals, &activate(&tile(0, index)), &weights[index], 0);
                add_products(kernel, &mut totals, &activate(&tile(1, index)), &weights[index], 1);
            }
            return totals;
        }
        let turns = &mut scratch.inputs.as_chunks_mut::<2>().0.as_chunks_mut::<N>().0[..len];
        for index in 0..len {
            let (ours, theirs) = (activate(&tile(0, index)), activate(&tile(1, index)));
            for part in 0..N {
                turns[index][part] = [ours[part], theirs[part]];
            }
        }
        totals
    }
}

#[inline(always)]
fn add_products<K: Kernel, const N: usize>(
    kernel: K,
    totals: &mut Totals<K>,
    inputs: &[Bytes; N],
    weights: &[[[Bytes; DENSE_OUTPUTS]; 2]; N],
    side: usize,
) {
    for part in 0..N {
        for output in 0..DENSE_OUTPUTS {
            let weights = &weights[part][side][output];
            totals[output] = kernel.dot_all(totals[output], &inputs[part], weights);
        }
    }
}
