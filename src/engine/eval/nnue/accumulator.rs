//! The accumulators along a line of the search, updated lazily: only when a score is wanted.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{self, FeatureSet, KingBucket, MISSING};
use super::kernel::{Block, Kernel, with_kernel};
use super::layers::Scratch;
use super::network::Network;
use super::refresh::RefreshEntry;
use crate::board::{Color, Hand, Move, Origin, Piece, PieceKind, Position};

/// One more than the most moves that may be pushed.
const PLIES: usize = 256;

/// A move, with what the position before it would have told.
#[derive(Clone, Copy)]
struct Change {
    mv: Move,
    mover: Piece,
    captured: Option<Piece>,
    /// The mover's hand before the move.
    hand: Hand,
}

impl Change {
    /// The piece indices that the mover, and then any captured piece, leave and reach.
    #[inline(always)]
    fn indices(self, perspective: Color) -> ((usize, usize), Option<(usize, usize)>) {
        let Self { mv, mover, captured, hand } = self;
        let left = match mv.origin() {
            Origin::Board(from) => features::on_board(perspective, mover, from),
            Origin::Hand(kind) => features::in_hand(perspective, mover, hand.count(kind) - 1),
        };
        let reached =
            features::on_board(perspective, mover.promoted_if(mv.is_promotion()), mv.to());
        let capture = captured.map(|piece| {
            let held = Piece::new(mover.color(), piece.kind().unpromoted());
            let in_hand = features::in_hand(perspective, held, hand.count(held.kind()));
            (features::on_board(perspective, piece, mv.to()), in_hand)
        });
        ((left, reached), capture)
    }
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// How it was reached; `None` at the root.
    change: Option<Change>,
    /// For each perspective, whether the accumulator is that of this ply's position.
    ready: [bool; 2],
}

pub struct Accumulators {
    network: Arc<Network>,
    plies: Box<[Ply; PLIES]>,
    top: usize,
    /// For each perspective, an accumulator for each ply.
    stacks: [Vec<Block>; 2],
    /// For each ply, Black's and White's sum of the pair features. These are not lazy, as an update
    /// needs the position before the move.
    pair_sums: Vec<Block>,
    /// For each perspective, an entry for each king bucket, plain and mirrored.
    refresh_cache: [Vec<[RefreshEntry; 2]>; 2],
    /// The pieces of the set that are out of the game.
    missing: usize,
    scratch: Box<Scratch>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let transformer = &network.transformer;
        let entries = |_| [(); 2].map(|()| RefreshEntry::empty(transformer));
        Self {
            plies: Box::new([Ply::default(); PLIES]),
            top: 0,
            stacks: Color::ALL.map(|_| vec![Block::zeroed(); PLIES * transformer.bias.len()]),
            pair_sums: vec![Block::zeroed(); PLIES * 2 * transformer.bias.len()],
            refresh_cache: Color::ALL
                .map(|_| (0..transformer.features.buckets()).map(entries).collect()),
            missing: 0,
            scratch: Box::new(Scratch::zeroed()),
            network,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        let indices = features::all(Color::Black, root);
        self.missing = indices.iter().filter(|&&index| index == MISSING).count();
        (self.top, self.plies[0]) = (0, Ply::default());
        self.prepare(root);
        if let Some(pairs) = &self.network.pairs {
            pairs.refresh(root, &mut self.pair_sums[..2 * self.network.transformer.bias.len()]);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move) {
        let (mover, captured) = (before.mover(mv), before.piece_on(mv.to()));
        let change = Change { mv, mover, captured, hand: before.hand(before.turn()) };
        self.top += 1;
        self.plies[self.top] = Ply { change: Some(change), ready: [false; 2] };
        if let Some(pairs) = &self.network.pairs {
            let blocks = 2 * self.network.transformer.bias.len();
            let (old, new) =
                self.pair_sums[(self.top - 1) * blocks..][..2 * blocks].split_at_mut(blocks);
            with_kernel!(self.network.kernel, |kernel| pairs.update(
                kernel,
                (before, mv),
                old,
                new
            ));
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// Makes the accumulators of `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn prepare(&mut self, position: &Position) {
        with_kernel!(self.network.kernel, |kernel| for perspective in Color::ALL {
            self.bring_up_to_date(kernel, perspective, position);
        })
    }

    /// The network's output for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn output(&mut self, position: &Position) -> i32 {
        if self.plies[self.top].ready != [true; 2] {
            self.prepare(position);
        }
        with_kernel!(self.network.kernel, |kernel| {
            let (blocks, us) = (self.network.transformer.bias.len(), position.turn());
            let of = |side: Color| &self.stacks[side.index()][self.top * blocks..][..blocks];
            let pairs =
                |side: Color| &self.pair_sums[(2 * self.top + side.index()) * blocks..][..blocks];
            let (accumulators, pair_sums) = ([of(us), of(!us)], [pairs(us), pairs(!us)]);
            self.network.output(kernel, position, accumulators, pair_sums, &mut self.scratch)
        })
    }

    #[inline(always)]
    fn bring_up_to_date(&mut self, kernel: impl Kernel, perspective: Color, position: &Position) {
        let transformer = &self.network.transformer;
        let bucket = transformer.bucket(features::king_square(perspective, position));
        let needs_refresh = |change: Change| {
            let bucket_at = |square| transformer.bucket(features::seen_from(perspective, square));
            // Nearly every move changes what is attacked.
            transformer.features == FeatureSet::HalfKpe9
                || change.mover == Piece::new(perspective, PieceKind::King)
                    && change.mv.from().map(bucket_at) != Some(bucket)
        };
        let mut known = self.top;
        while !self.plies[known].ready[perspective.index()] {
            match self.plies[known].change {
                Some(change) if !needs_refresh(change) => known -= 1,
                _ => return self.refresh(kernel, perspective, bucket, position),
            }
        }
        for ply in known + 1..self.top + 1 {
            self.advance(kernel, perspective, bucket, ply);
        }
    }

    /// Makes the accumulator of `ply` from that of the ply before.
    #[inline(always)]
    fn advance(&mut self, kernel: impl Kernel, perspective: Color, bucket: KingBucket, ply: usize) {
        let transformer = &self.network.transformer;
        let Some(change) = self.plies[ply].change else { return };
        let ((mover, captured), blocks) = (change.indices(perspective), transformer.bias.len());
        let (old, new) = self.stacks[perspective.index()][(ply - 1) * blocks..][..2 * blocks]
            .split_at_mut(blocks);
        let captured =
            if let Some(indices) = captured { transformer.rows(bucket, indices) } else { None };
        match (transformer.rows(bucket, mover), captured) {
            (Some(mover), Some(captured)) => exchange_rows(kernel, new, old, [mover, captured]),
            (Some(only), None) | (None, Some(only)) => exchange_rows(kernel, new, old, [only]),
            (None, None) => new.copy_from_slice(old),
        }
        self.plies[ply].ready[perspective.index()] = true;
    }

    #[inline(always)]
    fn refresh(
        &mut self,
        kernel: impl Kernel,
        perspective: Color,
        bucket: KingBucket,
        position: &Position,
    ) {
        let entry = &mut self.refresh_cache[perspective.index()][usize::from(bucket.number)]
            [usize::from(bucket.is_mirrored)];
        let fresh = entry.update(
            kernel,
            (&self.network.transformer, bucket),
            (position, perspective),
            self.missing,
        );
        self.stacks[perspective.index()][self.top * fresh.len()..][..fresh.len()]
            .copy_from_slice(fresh);
        self.plies[self.top].ready[perspective.index()] = true;
    }
}

/// Sets `new` to `old`, less the first row of each pair and plus the second.
#[inline(always)]
fn exchange_rows<const N: usize>(
    kernel: impl Kernel,
    new: &mut [Block],
    old: &[Block],
    pairs: [(&[Block], &[Block]); N],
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
