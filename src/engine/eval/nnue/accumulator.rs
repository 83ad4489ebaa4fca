//! The sums of rows along a line of the search, brought up to date only when a score is wanted.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{self, MISSING};
use super::kernel::{Kernel, with_kernel};
use super::snapshot::Snapshot;
use super::{Block, Network};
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
    /// The places that the mover, and then any captured piece, leave and reach.
    #[inline(always)]
    fn places(self, view: Color) -> ((usize, usize), Option<(usize, usize)>) {
        let Self { mv, mover, captured, hand } = self;
        let left = match mv.origin() {
            Origin::Board(from) => features::on_board(view, mover, from),
            Origin::Hand(kind) => features::in_hand(view, mover, hand.count(kind) - 1),
        };
        let reached = features::on_board(view, mover.promoted_if(mv.is_promotion()), mv.to());
        let capture = captured.map(|piece| {
            let held = Piece::new(mover.color(), piece.kind().unpromoted());
            let in_hand = features::in_hand(view, held, hand.count(held.kind()));
            (features::on_board(view, piece, mv.to()), in_hand)
        });
        ((left, reached), capture)
    }
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// How it was reached; `None` at the root.
    change: Option<Change>,
    /// For each view, whether the sum is that of this ply's position.
    ready: [bool; 2],
}

pub struct Accumulators {
    network: Arc<Network>,
    plies: Box<[Ply; PLIES]>,
    top: usize,
    /// For each view, a sum for each ply.
    sums: [Vec<Block>; 2],
    /// For each view, the last sum that was made for each bucket. When a king moves back to a
    /// square, few pieces differ from then.
    snapshots: [Vec<Snapshot>; 2],
    /// The pieces of the set that are out of the game.
    missing: usize,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let snapshots = |view| {
            let buckets = 0..network.features.buckets();
            buckets.map(|bucket| Snapshot::empty(&network, view, bucket)).collect()
        };
        Self {
            plies: Box::new([Ply::default(); PLIES]),
            top: 0,
            sums: Color::ALL.map(|_| vec![Block::zeroed(); PLIES * network.bias.len()]),
            snapshots: Color::ALL.map(snapshots),
            missing: 0,
            network,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        let places = features::all(Color::Black, root);
        self.missing = places.iter().filter(|&&place| place == MISSING).count();
        (self.top, self.plies[0]) = (0, Ply::default());
        self.prepare(root);
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move) {
        let (mover, captured) = (before.mover(mv), before.piece_on(mv.to()));
        let change = Change { mv, mover, captured, hand: before.hand(before.turn()) };
        self.top += 1;
        self.plies[self.top] = Ply { change: Some(change), ready: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// Makes the sums for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn prepare(&mut self, position: &Position) {
        with_kernel!(self.network.kernel, |kernel| for view in Color::ALL {
            self.bring_up_to_date(kernel, view, position);
        })
    }

    /// The network's output for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn output(&mut self, position: &Position) -> i32 {
        if self.plies[self.top].ready != [true; 2] {
            self.prepare(position);
        }
        with_kernel!(self.network.kernel, |kernel| {
            let blocks = self.network.bias.len();
            let sum = |view: Color| &self.sums[view.index()][self.top * blocks..][..blocks];
            self.network.output(kernel, position, [sum(position.turn()), sum(!position.turn())])
        })
    }

    #[inline(always)]
    fn bring_up_to_date(&mut self, kernel: impl Kernel, view: Color, position: &Position) {
        let features = self.network.features;
        let bucket = features.bucket(view, position);
        let changes_bucket = |change: Change| {
            change.mover == Piece::new(view, PieceKind::King)
                && features.changes_bucket(view, change.mv)
        };
        let mut known = self.top;
        while !self.plies[known].ready[view.index()] {
            if self.plies[known].change.is_none_or(changes_bucket) {
                return self.rebuild(kernel, view, bucket, position);
            }
            known -= 1;
        }
        for ply in known + 1..self.top + 1 {
            self.advance(kernel, view, bucket, ply);
        }
    }

    /// Makes the sum of `ply` from that of the ply before.
    #[inline(always)]
    fn advance(&mut self, kernel: impl Kernel, view: Color, bucket: usize, ply: usize) {
        let (network, blocks) = (&*self.network, self.network.bias.len());
        let Some(change) = self.plies[ply].change else { return };
        let (mover, captured) = change.places(view);
        let (old, new) =
            self.sums[view.index()][(ply - 1) * blocks..][..2 * blocks].split_at_mut(blocks);
        let captured = match captured {
            Some(places) => network.rows_of(bucket, places),
            None => None,
        };
        match (network.rows_of(bucket, mover), captured) {
            (Some(mover), Some(captured)) => exchange_rows(kernel, new, old, [mover, captured]),
            (Some(only), None) | (None, Some(only)) => exchange_rows(kernel, new, old, [only]),
            (None, None) => new.copy_from_slice(old),
        }
        self.plies[ply].ready[view.index()] = true;
    }

    #[inline(always)]
    fn rebuild(&mut self, kernel: impl Kernel, view: Color, bucket: usize, position: &Position) {
        let snapshot = &mut self.snapshots[view.index()][bucket];
        let sum = snapshot.update(kernel, &self.network, position, self.missing);
        self.sums[view.index()][self.top * sum.len()..][..sum.len()].copy_from_slice(sum);
        self.plies[self.top].ready[view.index()] = true;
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
    for (left, reached) in pairs {
        assert!(left.len() == new.len() && reached.len() == new.len());
    }
    for block in 0..new.len() {
        let mut sums = old[block].0;
        for (left, reached) in pairs {
            sums = kernel.exchange(sums, &left[block].0, &reached[block].0);
        }
        new[block].0 = sums;
    }
}
