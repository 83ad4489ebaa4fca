//! The refresh cache: for each king bucket, the last accumulator and the pieces that it stands for.
//!
//! When a king comes back to a square, few pieces differ from then.

use super::features::{FeatureSet, KingBucket};
use super::transformer::{Exchange, Tile, Transformer};
use crate::board::cpu::Portable;
use crate::board::{Bitboard, Color, Hand, Piece, Placement, Position, Square};
use crate::engine::eval::kernel::{AnyKernel, Kernel, with_kernel};
use crate::engine::eval::piece_index::{PIECES_IN_SET, Placed, king_square};
use crate::util::memory::{prefetch, prefetch_all};

const REMOVED: usize = 0;
const ADDED: usize = 1;

/// All the rows are listed first, so that they come from memory together.
struct ExchangeList<'a> {
    /// A row that has no partner is paired with zeros.
    exchanges: [Exchange; PIECES_IN_SET + 2],
    lens: [usize; 2],
    transformer: &'a Transformer,
    view: (Color, KingBucket),
}

impl ExchangeList<'_> {
    /// `end` is [`REMOVED`] or [`ADDED`].
    #[inline(always)]
    fn push<const IS_PLAIN: bool>(&mut self, end: usize, placed: Placed, plane: usize) {
        let (perspective, bucket) = self.view;
        let index = placed.index(perspective, !IS_PLAIN && bucket.is_mirrored);
        self.exchanges[self.lens[end]][end] = self.transformer.row_of(bucket, index, plane);
        self.lens[end] += 1;
    }
}

/// The squares that friends attack once and twice, and then enemies. Only HalfKPE9 has any.
#[derive(Clone, Copy)]
struct Attacks([Bitboard; 4]);

impl Attacks {
    #[inline(always)]
    fn plane(&self, square: Square) -> usize {
        let has = |set: usize| usize::from(self.0[set].contains(square));
        3 * (has(0) + has(1)) + has(2) + has(3)
    }
}

pub struct RefreshCache {
    /// For each king bucket, and each perspective, a plain and a mirrored entry.
    entries: Vec<[[Entry; 2]; 2]>,
    /// The pieces of the set that are out of the game.
    pub missing: usize,
}

impl RefreshCache {
    pub fn new(transformer: &Transformer) -> Self {
        let empty = Entry {
            board: [None; Square::COUNT],
            placement: Placement::EMPTY,
            attacks: Attacks([Bitboard::EMPTY; 4]),
            hands: [Hand::default(); 2],
            missing: 0,
            accumulator: transformer.bias.clone(),
        };
        let both = [empty.clone(), empty];
        Self { entries: vec![[both.clone(), both]; transformer.features.buckets()], missing: 0 }
    }

    /// Starts to load what a refresh reads first.
    #[inline(always)]
    pub fn prefetch(&self, perspective: Color, bucket: KingBucket) {
        let entries = &self.entries[usize::from(bucket.number)][perspective.index()];
        prefetch_all(&entries[usize::from(bucket.is_mirrored)]);
    }

    /// Sets `accumulator` to that of `position` from `perspective`.
    pub fn refresh(
        &mut self,
        kernel: AnyKernel,
        transformer: &Transformer,
        (position, perspective): (&Position, Color),
        accumulator: &mut [Tile],
    ) {
        let bucket = transformer.bucket(king_square(perspective, position));
        let entry = &mut self.entries[usize::from(bucket.number)][perspective.index()]
            [usize::from(bucket.is_mirrored)];
        let list = &mut ExchangeList {
            exchanges: [[transformer.zero_row; 2]; PIECES_IN_SET + 2],
            lens: [0; 2],
            transformer,
            view: (perspective, bucket),
        };
        prefetch(&entry.accumulator[0]);
        // The usual case is compiled apart, with neither mirroring nor attacks to compute.
        if bucket.is_mirrored || transformer.features == FeatureSet::HalfKpe9 {
            entry.follow::<false>(position, self.missing, list);
        } else {
            entry.follow::<true>(position, self.missing, list);
        }
        let exchanges = &list.exchanges[..list.lens[REMOVED].max(list.lens[ADDED])];
        transformer.prefetch(exchanges);
        let cached = &mut entry.accumulator[..];
        with_kernel!(kernel, |kernel| transformer.exchange_all(
            kernel,
            exchanges,
            cached,
            accumulator
        ));
    }
}

#[derive(Clone)]
struct Entry {
    board: [Option<Piece>; Square::COUNT],
    placement: Placement,
    attacks: Attacks,
    hands: [Hand; 2],
    missing: usize,
    accumulator: Vec<Tile>,
}

impl Entry {
    /// Takes on the pieces of `position`, and lists the rows that this changes.
    #[inline(always)]
    fn follow<const IS_PLAIN: bool>(
        &mut self,
        position: &Position,
        missing: usize,
        list: &mut ExchangeList,
    ) {
        let (transformer, perspective) = (list.transformer, list.view.0);
        let (mut changed, old) = (self.placement.differences(&position.placement), self.attacks);
        if !IS_PLAIN && transformer.features == FeatureSet::HalfKpe9 {
            let [ours, theirs] =
                [perspective, !perspective].map(|side| position.attack_map(Portable, side).all);
            self.attacks = Attacks([ours.once, ours.twice, theirs.once, theirs.twice]);
            for set in 0..4 {
                changed |= (old.0[set] ^ self.attacks.0[set]) & position.placement.occupied();
            }
        }
        for square in changed & self.placement.occupied() {
            let Some(piece) = self.board[square.index()] else { continue };
            let plane = if IS_PLAIN { 0 } else { old.plane(square) };
            list.push::<IS_PLAIN>(REMOVED, Placed::on_board(piece, square), plane);
        }
        for square in changed & position.placement.occupied() {
            let Some(piece) = position.piece_on(square) else { continue };
            let plane = if IS_PLAIN { 0 } else { self.attacks.plane(square) };
            list.push::<IS_PLAIN>(ADDED, Placed::on_board(piece, square), plane);
        }
        for color in Color::ALL {
            let (old, new) = (self.hands[color.index()], position.hand(color));
            for kind in old.differences(new) {
                let (old, new) = (old.count(kind), new.count(kind));
                let end = if new < old { REMOVED } else { ADDED };
                for others in old.min(new)..old.max(new) {
                    list.push::<IS_PLAIN>(end, Placed::in_hand(Piece::new(color, kind), others), 0);
                }
            }
            self.hands[color.index()] = new;
        }
        let end = if missing < self.missing { REMOVED } else { ADDED };
        for _ in 0..missing.abs_diff(self.missing) {
            list.push::<IS_PLAIN>(end, Placed::MISSING, 0);
        }
        (self.board, self.placement, self.missing) =
            (*position.board(), position.placement, missing);
    }
}
