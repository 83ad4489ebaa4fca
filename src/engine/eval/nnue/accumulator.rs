//! The accumulators along a line of the search.
//!
//! They are updated as a move is made. Some are never needed, but the work fills the wait for the
//! transposition table's entry, and so costs less than a lazy update.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{self, FeatureSet, MISSING, Placed};
use super::kernel::{Block, Kernel, with_kernel};
use super::layers::Scratch;
use super::narrow::{self, Weights};
use super::network::Network;
use super::refresh::RefreshCache;
use super::transformer::{Transformer, row};
use crate::board::{Color, Move, PieceKind, Position};

/// One more than the most moves that may be pushed.
const PLIES: usize = 256;

pub struct Accumulators {
    network: Arc<Network>,
    /// For each ply, Black's and White's accumulator, and then their sums of any pair features.
    stack: Vec<Block>,
    /// The blocks of one ply, and the first of the present one.
    stride: usize,
    top: usize,
    refresh_cache: RefreshCache,
    scratch: Box<Scratch>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let stride = network.transformer.bias.len() * if network.pairs.is_some() { 4 } else { 2 };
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
        let Network { kernel, transformer, pairs, .. } = &*self.network;
        let (cache, blocks) = (&mut self.refresh_cache, transformer.bias.len());
        let (sums, pair_sums) = self.stack[..self.stride].split_at_mut(2 * blocks);
        let indices = features::all(Color::Black, root);
        cache.missing = indices.iter().filter(|&&index| index == MISSING).count();
        for (side, sum) in Color::ALL.into_iter().zip(sums.chunks_mut(blocks)) {
            cache.refresh(*kernel, transformer, (root, side), sum);
        }
        if let Some(pairs) = pairs {
            pairs.refresh(root, pair_sums);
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
        let ([left, reached], captured) = (Placed::moved(before, mv), Placed::captured(before, mv));
        let moves_king = before.mover(mv).kind_index() == PieceKind::King.index();
        for side in Color::ALL {
            let start = side.index() * blocks;
            let (old, new) = (&old[start..start + blocks], &mut new[start..start + blocks]);
            let bucket = transformer.bucket(features::king_square(side, before));
            // In HalfKPE9 nearly every move changes what is attacked.
            if transformer.features == FeatureSet::HalfKpe9
                || (moves_king && bucket != transformer.bucket(features::king_square(side, after)))
            {
                self.refresh_cache.refresh(network.kernel, transformer, (after, side), new);
                continue;
            }
            // A king that has no rows leaves and reaches the first, which cancels out.
            macro_rules! row {
                ($placed:expr) => {
                    transformer.row_of((side, bucket), $placed, 0).unwrap_or(0)
                };
            }
            let moved = [row!(left), row!(reached)];
            match captured {
                None => exchange(kernel, transformer, (old, new), [moved]),
                Some([taken, held]) => {
                    exchange(kernel, transformer, (old, new), [moved, [row!(taken), row!(held)]])
                }
            }
        }
        if let Some(pairs) = &network.pairs {
            pairs.update(kernel, (before, mv), &old[2 * blocks..], &mut new[2 * blocks..]);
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
            let (sums, pair_sums) = self.stack[self.top..][..self.stride].split_at(2 * blocks);
            let of = |side: Color| &sums[side.index() * blocks..][..blocks];
            self.network.output(kernel, position, [of(us), of(!us)], pair_sums, &mut self.scratch)
        })
    }
}

/// Sets `new` to `old`, less the first row of each of one or two pairs, and plus the second.
#[inline(always)]
fn exchange<const N: usize>(
    kernel: impl Kernel,
    transformer: &Transformer,
    sums: (&[Block], &mut [Block]),
    pairs: [[usize; 2]; N],
) {
    let len = sums.1.len();
    if let Some(narrow) = &transformer.narrow {
        let rows @ [a, b, c, d] = rows(narrow, pairs, len);
        if narrow::fits(a) & narrow::fits(b) & narrow::fits(c) & narrow::fits(d) {
            return exchange_rows::<N>(kernel, sums, rows);
        }
    }
    exchange_rows::<N>(kernel, sums, rows(&transformer.weights, pairs, len))
}

/// A lone pair is given twice.
#[inline(always)]
fn rows<T, const N: usize>(weights: &[T], pairs: [[usize; 2]; N], len: usize) -> [&[T]; 4] {
    let ([a, b], [c, d]) = (pairs[0], pairs[N - 1]);
    [row(weights, a, len), row(weights, b, len), row(weights, c, len), row(weights, d, len)]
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
