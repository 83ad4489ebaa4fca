//! The accumulators along a line of the search.
//!
//! They are updated as a move is made. Nearly every node needs them, and their rows then come from
//! memory together with the transposition table's entry.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{self, FeatureSet, MISSING};
use super::kernel::{Block, Kernel, with_kernel};
use super::layers::Scratch;
use super::network::Network;
use super::refresh::RefreshCache;
use super::transformer::Transformer;
use crate::board::{Color, Move, Origin, Piece, Position};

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
        // Both sides' rows are asked for before either's are used.
        let changes = [
            Change::of(transformer, Color::Black, (before, mv), after),
            Change::of(transformer, Color::White, (before, mv), after),
        ];
        if let Some(pairs) = &network.pairs {
            pairs.update(kernel, (before, mv), &old[2 * blocks..], &mut new[2 * blocks..]);
        }
        for side in Color::ALL {
            let start = side.index() * blocks;
            let (old, new) = (&old[start..][..blocks], &mut new[start..][..blocks]);
            match changes[side.index()] {
                Change::None => new.copy_from_slice(old),
                Change::One(rows) => exchange_rows(kernel, new, old, [rows]),
                Change::Two(rows) => exchange_rows(kernel, new, old, rows),
                Change::All => {
                    self.refresh_cache.refresh(network.kernel, transformer, (after, side), new)
                }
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
            let (sums, pair_sums) = self.stack[self.top..][..self.stride].split_at(2 * blocks);
            let of = |side: Color| &sums[side.index() * blocks..][..blocks];
            self.network.output(kernel, position, [of(us), of(!us)], pair_sums, &mut self.scratch)
        })
    }
}

/// The row that a piece leaves, and the one that it reaches.
type Rows<'a> = (&'a [Block], &'a [Block]);

/// Which of one perspective's features a move changes.
#[derive(Clone, Copy)]
enum Change<'a> {
    None,
    One(Rows<'a>),
    Two([Rows<'a>; 2]),
    All,
}

impl<'a> Change<'a> {
    #[inline(always)]
    fn of(
        transformer: &'a Transformer,
        perspective: Color,
        (before, mv): (&Position, Move),
        after: &Position,
    ) -> Self {
        let bucket = transformer.bucket(features::king_square(perspective, after));
        // In HalfKPE9 nearly every move changes what is attacked.
        if bucket != transformer.bucket(features::king_square(perspective, before))
            || transformer.features == FeatureSet::HalfKpe9
        {
            return Self::All;
        }
        let (mover, hand, to) = (before.mover(mv), before.hand(before.turn()), mv.to());
        let left = match mv.origin() {
            Origin::Board(from) => features::on_board(perspective, mover, from),
            Origin::Hand(kind) => features::in_hand(perspective, mover, hand.count(kind) - 1),
        };
        let reached = features::on_board(perspective, mover.promoted_if(mv.is_promotion()), to);
        let moved = transformer.rows(bucket, (left, reached));
        let mut captured = None;
        if let Some(victim) = before.piece_on(to) {
            let held = Piece::new(mover.color(), victim.kind().unpromoted());
            let in_hand = features::in_hand(perspective, held, hand.count(held.kind()));
            let on_board = features::on_board(perspective, victim, to);
            captured = transformer.rows(bucket, (on_board, in_hand));
        }
        match (moved, captured) {
            (Some(moved), Some(captured)) => Self::Two([moved, captured]),
            (Some(only), None) | (None, Some(only)) => Self::One(only),
            (None, None) => Self::None,
        }
    }
}

/// Sets `new` to `old`, less the first row of each pair and plus the second.
#[inline(always)]
fn exchange_rows<const N: usize>(
    kernel: impl Kernel,
    new: &mut [Block],
    old: &[Block],
    pairs: [Rows; N],
) {
    assert!(old.len() == new.len());
    for (removed, added) in &pairs {
        assert!(removed.len() == new.len() && added.len() == new.len());
    }
    for index in 0..new.len() {
        let mut block = old[index];
        for (removed, added) in &pairs {
            block = kernel.exchange(block, &removed[index], &added[index]);
        }
        new[index] = block;
    }
}
