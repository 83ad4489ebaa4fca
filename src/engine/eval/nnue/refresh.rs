//! The refresh cache: for each king bucket, the last accumulator and the pieces that it stands for.
//!
//! When a king comes back to a square, few pieces differ from then.

use super::features::{self, FeatureSet, KingBucket, MISSING};
use super::kernel::{Block, Kernel};
use super::transformer::Transformer;
use crate::board::cpu::Portable;
use crate::board::{Bitboard, Color, Hand, Piece, PieceKind, Placement, Position, Square};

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

pub struct RefreshEntry {
    board: [Option<Piece>; Square::COUNT],
    placement: Placement,
    attacks: Attacks,
    hands: [Hand; 2],
    missing: usize,
    accumulator: Vec<Block>,
}

impl RefreshEntry {
    pub fn empty(transformer: &Transformer) -> Self {
        Self {
            board: [None; Square::COUNT],
            placement: Placement::EMPTY,
            attacks: Attacks([Bitboard::EMPTY; 4]),
            hands: [Hand::default(); 2],
            missing: 0,
            accumulator: transformer.bias.clone(),
        }
    }

    /// The accumulator of `position`, from which `missing` pieces of the set are absent.
    #[inline(always)]
    pub fn update(
        &mut self,
        kernel: impl Kernel,
        (transformer, bucket): (&Transformer, KingBucket),
        (position, perspective): (&Position, Color),
        missing: usize,
    ) -> &[Block] {
        let (mut changed, old) = (self.placement.differences(&position.placement), self.attacks);
        if transformer.features == FeatureSet::HalfKpe9 {
            let [ours, theirs] =
                [perspective, !perspective].map(|side| position.attack_map(Portable, side).all);
            self.attacks = Attacks([ours.once, ours.twice, theirs.once, theirs.twice]);
            for set in 0..4 {
                changed |= (old.0[set] ^ self.attacks.0[set]) & position.placement.occupied();
            }
        }
        let accumulator = &mut self.accumulator[..];
        for square in changed {
            let row = |content: Option<Piece>, attacks: &Attacks| {
                let index = features::on_board(perspective, content?, square);
                transformer.row(bucket, index, attacks.plane(square))
            };
            let removed = row(self.board[square.index()], &old);
            replace(kernel, accumulator, removed, row(position.piece_on(square), &self.attacks));
        }
        for color in Color::ALL {
            let (old, new) = (self.hands[color.index()], position.hand(color));
            if old == new {
                continue;
            }
            for kind in PieceKind::IN_HAND {
                let piece = Piece::new(color, kind);
                let row = |others| {
                    transformer.row(bucket, features::in_hand(perspective, piece, others), 0)
                };
                for others in new.count(kind)..old.count(kind) {
                    replace(kernel, accumulator, row(others), None);
                }
                for others in old.count(kind)..new.count(kind) {
                    replace(kernel, accumulator, None, row(others));
                }
            }
            self.hands[color.index()] = new;
        }
        for _ in missing..self.missing {
            replace(kernel, accumulator, transformer.row(bucket, MISSING, 0), None);
        }
        for _ in self.missing..missing {
            replace(kernel, accumulator, None, transformer.row(bucket, MISSING, 0));
        }
        (self.board, self.placement, self.missing) =
            (*position.board(), position.placement, missing);
        &self.accumulator
    }
}

#[inline(always)]
fn replace(
    kernel: impl Kernel,
    accumulator: &mut [Block],
    removed: Option<&[Block]>,
    added: Option<&[Block]>,
) {
    const ZERO: Block = Block([0; _]);
    for (index, block) in accumulator.iter_mut().enumerate() {
        let (removed, added) =
            (removed.map_or(&ZERO, |row| &row[index]), added.map_or(&ZERO, |row| &row[index]));
        *block = kernel.exchange(*block, removed, added);
    }
}
