//! The refresh cache: for each king bucket, the last accumulator and the pieces that it stands for.
//!
//! When a king comes back to a square, few pieces differ from then.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::features::{FeatureSet, KingBucket};
use super::transformer::{self, Transformer};
use crate::board::cpu::Portable;
use crate::board::{Bitboard, Color, Hand, Piece, Placement, Position, Square};
use crate::engine::eval::kernel::{AnyKernel, Block, Kernel, with_kernel};
use crate::engine::eval::piece_index::{self, PIECES_IN_SET, Placed};
use crate::util::memory::prefetch;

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

    /// Sets `accumulator` to that of `position` from `perspective`.
    pub fn refresh(
        &mut self,
        kernel: AnyKernel,
        transformer: &Transformer,
        (position, perspective): (&Position, Color),
        accumulator: &mut [Block],
    ) {
        let bucket = transformer.bucket(piece_index::king_square(perspective, position));
        let entry = &mut self.entries[usize::from(bucket.number)][perspective.index()]
            [usize::from(bucket.is_mirrored)];
        let difference = &mut Difference::default();
        entry.follow((transformer, bucket), (position, perspective), self.missing, difference);
        let cached = &mut entry.accumulator[..];
        // The rows are walked as many blocks at a time as fit in registers.
        with_kernel!(kernel, |kernel| match cached.len() % 4 {
            0 => difference.apply::<4>(kernel, cached, accumulator),
            _ => difference.apply::<1>(kernel, cached, accumulator),
        });
    }
}

#[derive(Clone)]
struct Entry {
    board: [Option<Piece>; Square::COUNT],
    placement: Placement,
    attacks: Attacks,
    hands: [Hand; 2],
    missing: usize,
    accumulator: Vec<Block>,
}

impl Entry {
    /// Takes on the pieces of `position`, and lists the rows that this changes.
    #[inline(always)]
    fn follow<'a>(
        &mut self,
        (transformer, bucket): (&'a Transformer, KingBucket),
        (position, perspective): (&Position, Color),
        missing: usize,
        Difference { removed, added }: &mut Difference<'a>,
    ) {
        let (mut changed, old) = (self.placement.differences(&position.placement), self.attacks);
        if transformer.features == FeatureSet::HalfKpe9 {
            let [ours, theirs] =
                [perspective, !perspective].map(|side| position.attack_map(Portable, side).all);
            self.attacks = Attacks([ours.once, ours.twice, theirs.once, theirs.twice]);
            for set in 0..4 {
                changed |= (old.0[set] ^ self.attacks.0[set]) & position.placement.occupied();
            }
        }
        let row = |placed, plane| {
            let number = transformer.row_of((perspective, bucket), placed, plane)?;
            Some(transformer::row(&transformer.weights, number, transformer.bias.len()))
        };
        for square in changed {
            let contents = [self.board[square.index()], position.piece_on(square)];
            if let Some(piece) = contents[0] {
                removed.push_some(row(Placed::on_board(piece, square), old.plane(square)));
            }
            if let Some(piece) = contents[1] {
                added.push_some(row(Placed::on_board(piece, square), self.attacks.plane(square)));
            }
        }
        for color in Color::ALL {
            let (old, new) = (self.hands[color.index()], position.hand(color));
            for kind in old.differences(new) {
                let (old, new) = (old.count(kind), new.count(kind));
                let rows = if new < old { &mut *removed } else { &mut *added };
                for others in old.min(new)..old.max(new) {
                    rows.push_some(row(Placed::in_hand(Piece::new(color, kind), others), 0));
                }
            }
            self.hands[color.index()] = new;
        }
        let rows = if missing < self.missing { removed } else { added };
        for _ in 0..missing.abs_diff(self.missing) {
            rows.push_some(row(Placed::MISSING, 0));
        }
        (self.board, self.placement, self.missing) =
            (*position.board(), position.placement, missing);
    }
}

#[derive(Default)]
struct RowList<'a>(ArrayVec<&'a [Block], { PIECES_IN_SET + 2 }>);

impl<'a> RowList<'a> {
    #[inline(always)]
    fn push_some(&mut self, row: Option<&'a [Block]>) {
        if let Some(row) = row {
            prefetch(&row[0]);
            self.0.push(row);
        }
    }
}

/// All the rows are listed first, so that they come from memory together.
#[derive(Default)]
struct Difference<'a> {
    removed: RowList<'a>,
    added: RowList<'a>,
}

impl Difference<'_> {
    /// Changes `cached`, and leaves the same in `copy`.
    #[inline(always)]
    fn apply<const N: usize>(&self, kernel: impl Kernel, cached: &mut [Block], copy: &mut [Block]) {
        let (copy, zero) = (copy.as_chunks_mut::<N>().0, Block::zeroed());
        for (stretch, cached) in cached.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            let mut sums = *cached;
            for row in &self.removed.0 {
                for (index, block) in row.as_chunks::<N>().0[stretch].iter().enumerate() {
                    sums[index] = kernel.exchange(sums[index], block, &zero);
                }
            }
            for row in &self.added.0 {
                for (index, block) in row.as_chunks::<N>().0[stretch].iter().enumerate() {
                    sums[index] = kernel.exchange(sums[index], &zero, block);
                }
            }
            (*cached, copy[stretch]) = (sums, sums);
        }
    }
}
