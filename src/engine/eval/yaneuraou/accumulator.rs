//! The accumulators along a line of the search.
//!
//! Making a move only notes its rows, and starts to load them. They are added up when a position is
//! evaluated, which many are not: the side to move is in check, or the table has the value.
//!
//! Most positions that are evaluated are leaves. So a wide network's last update is fused with its
//! first layer, and is stored only once a position beyond it is evaluated.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::FeatureSet;
use super::layers::Scratch;
use super::network::Network;
use super::refresh::RefreshCache;
use super::stack::{Stack, Totals};
use super::transformer::{ByteRows, Exchange, Rows, Tile};
use crate::board::{Color, Move, Position};
use crate::engine::eval::kernel::{Kernel, with_kernel};
use crate::engine::eval::piece_index::{self, MISSING, Placed, king_square};

/// One more than the most moves that may be pushed.
const PLIES: usize = 256;

/// From this many tiles on, storing every accumulator would crowd the first cache.
const FUSED_TILES: usize = 16;

/// What an accumulator needs.
#[derive(Clone, Copy)]
enum Update {
    None,
    /// These, on that of the ply before.
    Move([Exchange; 1]),
    Capture([Exchange; 2]),
    /// Its king has changed the bucket.
    Refresh,
}

/// One perspective at one ply.
#[derive(Clone, Copy)]
struct State {
    update: Update,
    /// Its part of the progress sum, if that is known.
    progress: Option<i64>,
}

pub struct Accumulators {
    network: Arc<Network>,
    /// For Black and for White, the accumulator of each ply.
    sums: [Vec<Tile>; 2],
    states: Box<[[State; 2]; PLIES]>,
    ply: usize,
    refresh_cache: RefreshCache,
    scratch: Box<Scratch>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let tiles = PLIES * network.transformer.bias.len();
        Self {
            sums: [(); 2].map(|()| vec![Tile::zeroed(); tiles]),
            states: Box::new([[State { update: Update::Refresh, progress: None }; 2]; PLIES]),
            ply: 0,
            refresh_cache: RefreshCache::new(&network.transformer),
            scratch: Box::new(Scratch::zeroed()),
            network,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        let Network { kernel, transformer, progress, .. } = &*self.network;
        let indices = piece_index::all(Color::Black, root);
        self.refresh_cache.missing = indices.iter().filter(|&&index| index == MISSING).count();
        self.ply = 0;
        for side in Color::ALL {
            let sums = &mut self.sums[side.index()][..transformer.bias.len()];
            self.refresh_cache.refresh(*kernel, transformer, (root, side), sums);
            let progress = progress.as_ref().map(|model| model.sum(side, root));
            self.states[0][side.index()] = State { update: Update::None, progress };
        }
    }

    /// Notes the pieces that a move takes from one place to another.
    #[inline(always)]
    fn note<const N: usize>(
        &mut self,
        side: Color,
        [before, after]: [&Position; 2],
        pieces: [[Placed; 2]; N],
        update: fn([Exchange; N]) -> Update,
    ) {
        let Network { transformer, progress, .. } = &*self.network;
        let (old_king, king) = (king_square(side, before), king_square(side, after));
        let (bucket, mut exchanges) = (transformer.bucket(king), [[0; 2]; N]);
        let mut indices = [[0; 2]; N];
        for piece in 0..N {
            for end in 0..2 {
                indices[piece][end] = pieces[piece][end].index(side, false);
            }
        }
        let old_sum = self.states[self.ply][side.index()].progress;
        let state = &mut self.states[self.ply + 1][side.index()];
        state.progress = None;
        if let (Some(model), Some(mut sum)) = (progress, old_sum)
            && king == old_king
        {
            for piece in 0..N {
                sum +=
                    model.weight(king, indices[piece][1]) - model.weight(king, indices[piece][0]);
            }
            state.progress = Some(sum);
        }
        // In HalfKPE9 nearly every move changes what is attacked.
        if bucket != transformer.bucket(old_king) || transformer.features == FeatureSet::HalfKpe9 {
            state.update = Update::Refresh;
            self.refresh_cache.prefetch(side, bucket);
            return;
        }
        for piece in 0..N {
            for end in 0..2 {
                let mut index = indices[piece][end];
                if bucket.is_mirrored {
                    index = pieces[piece][end].index(side, true);
                }
                exchanges[piece][end] = transformer.row_of(bucket, index, 0);
            }
        }
        transformer.prefetch(&exchanges);
        state.update = update(exchanges);
    }

    #[inline(never)]
    pub fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        let (positions, moved) = ([before, after], Placed::moved(before, mv));
        if let Some(captured) = Placed::captured(before, mv) {
            self.note(Color::Black, positions, [moved, captured], Update::Capture);
            self.note(Color::White, positions, [moved, captured], Update::Capture);
        } else {
            self.note(Color::Black, positions, [moved], Update::Move);
            self.note(Color::White, positions, [moved], Update::Move);
        }
        self.ply += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.ply -= 1;
    }

    /// The network's output for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn output(&mut self, position: &Position) -> i32 {
        with_kernel!(self.network.kernel, |kernel| {
            let (bucket, us) = (self.bucket(position), position.turn().index());
            let totals = match self.feed_fused(kernel, position, bucket) {
                Some(totals) => totals,
                None => {
                    for side in Color::ALL {
                        self.catch_up(kernel, position, side, self.ply);
                    }
                    let len = self.network.transformer.bias.len();
                    let sums = [
                        &self.sums[us][self.ply * len..][..len],
                        &self.sums[1 - us][self.ply * len..][..len],
                    ];
                    let tiles = (
                        len,
                        #[inline(always)]
                        |side: usize, index: usize| sums[side][index],
                    );
                    self.network.stacks[bucket].feed(kernel, tiles, &mut self.scratch)
                }
            };
            self.network.stacks[bucket].output(kernel, totals, &self.scratch)
        })
    }

    /// Feeds the stack without storing the last update, where that is possible and quicker.
    #[inline(always)]
    fn feed_fused<K: Kernel>(
        &mut self,
        kernel: K,
        position: &Position,
        bucket: usize,
    ) -> Option<Totals<K>> {
        let len = self.network.transformer.bias.len();
        if !K::OUTRUNS_CACHE || len < FUSED_TILES {
            return None;
        }
        let (us, parent) = (position.turn().index(), self.ply.checked_sub(1)?);
        for side in Color::ALL {
            self.catch_up(kernel, position, side, parent);
        }
        let Rows::Bytes(rows) = &self.network.transformer.rows else { return None };
        let [ours, theirs] = self.sums.get_disjoint_mut([us, 1 - us]).ok()?;
        let sums = [&mut ours[parent * len..][..len], &mut theirs[parent * len..][..len]];
        let (states, stack) =
            (&self.states[self.ply], (&self.network.stacks[bucket], &mut *self.scratch));
        match [states[us].update, states[1 - us].update] {
            [Update::Move(a), Update::Move(b)] => Some(fuse(kernel, rows, [a, b], sums, stack)),
            [Update::Capture(a), Update::Capture(b)] => {
                Some(fuse(kernel, rows, [a, b], sums, stack))
            }
            _ => None,
        }
    }

    /// Brings the accumulators of `side` up to ply `last`. If one on the way to `position` needs a
    /// refresh, it refreshes that of `position` instead.
    #[inline(always)]
    fn catch_up(&mut self, kernel: impl Kernel, position: &Position, side: Color, last: usize) {
        let (transformer, sums) = (&self.network.transformer, &mut self.sums[side.index()]);
        let (len, states, mut start) = (transformer.bias.len(), &mut self.states, self.ply);
        while matches!(states[start][side.index()].update, Update::Move(_) | Update::Capture(_)) {
            start -= 1;
        }
        if let Update::Refresh = states[start][side.index()].update {
            let sums = &mut sums[self.ply * len..][..len];
            self.refresh_cache.refresh(self.network.kernel, transformer, (position, side), sums);
            states[self.ply][side.index()].update = Update::None;
            return;
        }
        for ply in start..last {
            let (old, new) = sums[ply * len..][..2 * len].split_at_mut(len);
            let update = &mut states[ply + 1][side.index()].update;
            match update {
                Update::Move(exchanges) => transformer.update(kernel, exchanges, old, new),
                Update::Capture(exchanges) => transformer.update(kernel, exchanges, old, new),
                Update::None | Update::Refresh => {}
            }
            *update = Update::None;
        }
    }

    #[inline(always)]
    fn bucket(&mut self, position: &Position) -> usize {
        let mut progress = 0;
        if let Some(model) = &self.network.progress {
            let mut sum = 0;
            for side in Color::ALL {
                let part = &mut self.states[self.ply][side.index()].progress;
                sum += match *part {
                    Some(part) => part,
                    None => *part.insert(model.sum(side, position)),
                };
            }
            progress = model.bucket(sum);
        }
        self.network.buckets.of(position, progress)
    }
}

/// Feeds `stack` with what the `exchanges` make of `sums`, which end up as they were.
#[inline(always)]
fn fuse<K: Kernel, const N: usize>(
    kernel: K,
    rows: &ByteRows,
    exchanges: [[Exchange; N]; 2],
    [ours, theirs]: [&mut [Tile]; 2],
    (stack, scratch): (&Stack, &mut Scratch),
) -> Totals<K> {
    let len = ours.len();
    rows.exchange_outliers(&exchanges[0], ours);
    rows.exchange_outliers(&exchanges[1], theirs);
    let changes = [rows.change(&exchanges[0], len), rows.change(&exchanges[1], len)];
    let sums = [&*ours, &theirs[..len]];
    let tiles = (
        len,
        #[inline(always)]
        |side: usize, index: usize| changes[side].apply(kernel, index, sums[side][index]),
    );
    let totals = stack.feed(kernel, tiles, scratch);
    for piece in 0..N {
        let ([a, b], [c, d]) = (exchanges[0][piece], exchanges[1][piece]);
        rows.exchange_outliers(&[[b, a]], ours);
        rows.exchange_outliers(&[[d, c]], theirs);
    }
    totals
}
