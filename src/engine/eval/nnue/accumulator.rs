//! The accumulators along a line of the search.
//!
//! They are updated as a move is made. Some are never needed, but the work fills the wait for the
//! transposition table's entry, and so costs less than a lazy update.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{FeatureSet, KingBucket};
use super::layers::Scratch;
use super::narrow::{self, Weights};
use super::network::Network;
use super::refresh::RefreshCache;
use super::transformer::{Transformer, row};
use crate::board::{Color, Move, Position};
use crate::engine::eval::kernel::{Block, Kernel, with_kernel};
use crate::engine::eval::piece_index::{self, MISSING, Placed};
use crate::util::memory::prefetch;

/// One more than the most moves that may be pushed.
const PLIES: usize = 256;

pub struct Accumulators {
    network: Arc<Network>,
    /// For each ply, Black's and White's accumulator.
    stack: Vec<Block>,
    /// The blocks of one ply, and the first of the present one.
    stride: usize,
    top: usize,
    refresh_cache: RefreshCache,
    scratch: Box<Scratch>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let stride = 2 * network.transformer.bias.len();
        Self {
            stack: vec![Block::zeroed(); PLIES * stride],
            stride,
            top: 0,
            refresh_cache: RefreshCache::new(&network.transformer),
            scratch: Box::new(Scratch::zeroed()),
            network,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        let Network { kernel, transformer, .. } = &*self.network;
        let (cache, blocks) = (&mut self.refresh_cache, transformer.bias.len());
        let sums = &mut self.stack[..self.stride];
        let indices = piece_index::all(Color::Black, root);
        cache.missing = indices.iter().filter(|&&index| index == MISSING).count();
        for (side, sum) in Color::ALL.into_iter().zip(sums.chunks_mut(blocks)) {
            cache.refresh(*kernel, transformer, (root, side), sum);
        }
        self.top = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        with_kernel!(self.network.kernel, |kernel| self.update(kernel, (before, mv), after))
    }

    #[inline(always)]
    fn update(&mut self, kernel: impl Kernel, (before, mv): (&Position, Move), after: &Position) {
        let (network, stride) = (&*self.network, self.stride);
        let (transformer, blocks) = (&network.transformer, network.transformer.bias.len());
        let (old, new) = self.stack[self.top..][..2 * stride].split_at_mut(stride);
        self.top += stride;
        let buckets = transformer.buckets(before);
        // In HalfKPE9 nearly every move changes what is attacked.
        let mut is_stale = [transformer.features == FeatureSet::HalfKpe9; 2];
        if !is_stale[0] {
            let (moved, sums) = (Placed::moved(before, mv), (&*old, &mut *new));
            match Placed::captured(before, mv) {
                None => exchange(kernel, (transformer, buckets), sums, [moved]),
                Some(taken) => exchange(kernel, (transformer, buckets), sums, [moved, taken]),
            }
            let [black, white] = transformer.buckets(after);
            is_stale = [black != buckets[0], white != buckets[1]];
        }
        for side in Color::ALL {
            if is_stale[side.index()] {
                let new = &mut new[side.index() * blocks..][..blocks];
                self.refresh_cache.refresh(network.kernel, transformer, (after, side), new);
            }
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= self.stride;
    }

    /// The network's output for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn output(&mut self, position: &Position) -> i32 {
        with_kernel!(self.network.kernel, |kernel| {
            let (blocks, us) = (self.network.transformer.bias.len(), position.turn());
            let sums = &self.stack[self.top..][..self.stride];
            let of = |side: Color| &sums[side.index() * blocks..][..blocks];
            self.network.stacks.of(position).output(kernel, [of(us), of(!us)], &mut self.scratch)
        })
    }
}

/// Sets both accumulators of `new` to those of `old`, less the first piece of each of one or two
/// pairs, and plus the second. All the rows are found first, so that they come from memory together.
#[inline(always)]
fn exchange<const N: usize>(
    kernel: impl Kernel,
    (transformer, buckets): (&Transformer, [KingBucket; 2]),
    (old, new): (&[Block], &mut [Block]),
    pairs: [[Placed; 2]; N],
) {
    let len = transformer.bias.len();
    let (old, new) = (old.split_at(len), new.split_at_mut(len));
    let sums = [(old.0, new.0), (old.1, &mut new.1[..len])];
    let mut numbers = [[[0; 2]; N]; 2];
    for pair in 0..N {
        for end in 0..2 {
            for side in Color::ALL {
                // A king that has no rows leaves and reaches the first, which cancels out.
                let row = transformer.row_of((side, buckets[side.index()]), pairs[pair][end], 0);
                numbers[side.index()][pair][end] = row.unwrap_or(0);
            }
        }
    }
    let ([black, white], [black_sums, white_sums]) = (numbers, sums);
    if let Some(narrow) = &transformer.narrow {
        let (black, white) = (rows(narrow, black, len), rows(narrow, white, len));
        if narrow::all_fit(black) & narrow::all_fit(white) {
            exchange_rows::<N>(kernel, black_sums, black);
            return exchange_rows::<N>(kernel, white_sums, white);
        }
    }
    let weights = &transformer.weights;
    let (black, white) = (rows(weights, black, len), rows(weights, white, len));
    exchange_rows::<N>(kernel, black_sums, black);
    exchange_rows::<N>(kernel, white_sums, white);
}

/// The rows of `pairs`, which start to load. A lone pair is given twice.
#[inline(always)]
fn rows<T, const N: usize>(weights: &[T], pairs: [[usize; 2]; N], len: usize) -> [&[T]; 4] {
    let ([a, b], [c, d]) = (pairs[0], pairs[N - 1]);
    let rows =
        [row(weights, a, len), row(weights, b, len), row(weights, c, len), row(weights, d, len)];
    for row in &rows[..2 * N] {
        prefetch(&row[0]);
    }
    rows
}

#[inline(always)]
fn exchange_rows<const N: usize>(
    kernel: impl Kernel,
    (old, new): (&[Block], &mut [Block]),
    [a, b, c, d]: [&[impl Weights]; 4],
) {
    let old = &old[..new.len()];
    for index in 0..new.len() {
        let mut block = kernel.exchange(old[index], &a[index].widened(), &b[index].widened());
        if N > 1 {
            block = kernel.exchange(block, &c[index].widened(), &d[index].widened());
        }
        new[index] = block;
    }
}
