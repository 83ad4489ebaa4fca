//! The move policy: how likely each quiet move is to be the best, judged from the position alone.
//!
//! A shogi position has around a hundred quiet moves, and the histories know few of them. The policy
//! is a small network, learned from games. The rows of each destination are summed and clipped,
//! those of each origin are summed, and a move's logit is the dot product of its two sums.

pub mod features;

use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, must_cast, must_cast_ref};
use once_cell::sync::Lazy;

use self::features::{Features, POSITION_ROWS, PROMOTION, ROWS};
use crate::board::{Bitboard, Move, Position};
use crate::engine::vectors::Vectors;

pub const MAGIC: &[u8; 8] = b"HISSHIPO";
/// The length of a row.
pub const WIDTH: usize = 32;
/// What 1.0 is in a row.
pub const ROW_ONE: i32 = 32;
/// A destination's sum is clipped to between 0 and this.
pub const CLIP: i8 = 2 * ROW_ONE as i8;
/// The logit of a move whose dot product is 0.
pub const BIAS: i32 = -4;
/// What a factor of e in a move's probability is in a score.
pub const ONE: i32 = 8;
/// This bounds the sums that a score goes into.
pub const LEAST_SCORE: i32 = -20 * ONE;

/// The moves that are scored at a time.
const LANES: usize = 8;
const MOST_MOVES: usize = 640;

/// Aligned, so that no row straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Row([i8; WIDTH]);

/// Aligned, so that the rows that are used together share their cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(128))]
pub struct Weights([Row; ROWS]);

impl Weights {
    /// The length of a file: [`MAGIC`], and then the rows.
    pub const FILE_BYTES: usize = MAGIC.len() + size_of::<Self>();

    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Lazy<Arc<Weights>> = Lazy::new(|| {
            Weights::read(&include_bytes!("weights.bin")[..]).expect("it is a policy")
        });
        BUILT_IN.clone()
    }

    pub fn read(input: impl Read) -> Result<Arc<Self>> {
        let mut file = Vec::new();
        input.take(Self::FILE_BYTES as u64 + 1).read_to_end(&mut file)?;
        let rows = file.strip_prefix(MAGIC).context("it is not a move policy")?;
        ensure!(file.len() == Self::FILE_BYTES, "it does not have {} bytes", Self::FILE_BYTES);
        let mut weights = bytemuck::zeroed_box::<Self>();
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(rows);
        Ok(weights.into())
    }

    #[cfg(feature = "cli")]
    pub fn numbers(&self) -> &[i8] {
        bytemuck::must_cast_slice(&self.0)
    }
}

/// The policy of one position. It is large, so a thread has one, and fills it again for each.
pub struct Policy {
    weights: Arc<Weights>,
    /// An empty square has its sum as a destination, and our piece's square as an origin. The
    /// drops' origins follow, and then those of promotions.
    sums: [Row; 2 * Move::PROMOTING_ORIGINS],
    likely: [Scored; MOST_MOVES + LANES],
}

/// A score, above a move's place in its list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Scored(i32);

impl Scored {
    /// The logarithm of the move's probability, in which 1 is [`ONE`].
    #[inline(always)]
    pub fn score(self) -> i32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        usize::from(self.0 as u16)
    }
}

impl Policy {
    pub fn new(weights: Arc<Weights>) -> Self {
        Self { weights, sums: Zeroable::zeroed(), likely: Zeroable::zeroed() }
    }

    /// Of the drops outside `drop_targets`, only a pawn's can then be scored.
    #[inline(always)]
    pub fn fill(
        &mut self,
        cpu: impl Vectors,
        position: &Position,
        features: &Features,
        drop_targets: Bitboard,
    ) {
        let Weights(rows) = &*self.weights;
        let (mut to_base, mut from_base) = (Row::zeroed(), Row::zeroed());
        for &row in &features.rows {
            cpu.add_saturating(&mut to_base.0, &rows[row].0);
            cpu.add_saturating(&mut from_base.0, &rows[POSITION_ROWS + row].0);
        }
        for to in features.destinations(drop_targets) {
            let mut sum = to_base;
            features.of_destination(
                to,
                #[inline(always)]
                |row| cpu.add_saturating(&mut sum.0, &rows[row].0),
            );
            for lane in 0..WIDTH {
                sum.0[lane] = sum.0[lane].clamp(0, CLIP);
            }
            self.sums[to.index()] = sum;
        }
        for from in position.placement.side(position.turn()) {
            let mut sum = from_base;
            features.of_origin(
                from,
                #[inline(always)]
                |row| cpu.add_saturating(&mut sum.0, &rows[row].0),
            );
            self.sums[from.index()] = sum;
            cpu.add_saturating(&mut sum.0, &rows[PROMOTION].0);
            self.sums[Move::PROMOTING_ORIGINS + from.index()] = sum;
        }
        for kind in position.hand(position.turn()).kinds() {
            let mut sum = from_base;
            cpu.add_saturating(&mut sum.0, &rows[features.of_drop(kind)].0);
            self.sums[Move::drop_origin(kind)] = sum;
        }
    }

    /// Those of the legal quiet `moves` whose score is at least `least`, in the same order.
    #[inline(always)]
    pub fn likely(&mut self, cpu: impl Vectors, moves: &[Move], least: i32) -> &[Scored] {
        let (mut start, mut count) = (0, 0);
        while let rest @ &[first, ..] = moves.get(start..).unwrap_or_default() {
            let mut batch = [first; LANES];
            match rest.first_chunk() {
                Some(&whole) => batch = whole,
                None => {
                    for lane in 1..LANES {
                        batch[lane] = rest[lane.min(rest.len() - 1)];
                    }
                }
            }
            let (kept, added) =
                cpu.compress(self.scores(cpu, &batch), rest.len(), least, start as u16);
            self.likely[count..][..LANES].as_chunks_mut::<LANES>().0[0] = must_cast(kept);
            (start, count) = (start + LANES, count + added);
        }
        &self.likely[..count]
    }

    #[inline(always)]
    fn scores(&self, cpu: impl Vectors, moves: &[Move; LANES]) -> [i32; LANES] {
        let mut products = [[0; 8]; LANES];
        for (lane, &mv) in moves.iter().enumerate() {
            let origin = &self.sums[usize::from(mv.origin_with_promotion())];
            products[lane] = cpu.products(must_cast_ref(&self.sums[mv.to().index()]), &origin.0);
        }
        let mut scores = cpu.row_sums(products);
        for score in &mut scores {
            let logit = (*score >> (ROW_ONE * ROW_ONE / ONE).ilog2()) + BIAS * ONE;
            *score = logit.clamp(LEAST_SCORE, 0);
        }
        scores
    }
}

#[cfg(test)]
pub mod tests {
    use super::features::LastMoves;
    use super::*;
    use crate::board::CodePath;
    use crate::board::cpu::{Portable, up_to_avx2};

    /// The score of each quiet move.
    pub fn scores(
        cpu: impl Vectors,
        position: &Position,
        last_moves: LastMoves,
    ) -> Vec<(Move, i32)> {
        let features = Features::new(cpu, position, last_moves);
        let mut policy = Policy::new(Weights::built_in());
        policy.fill(cpu, position, &features, Bitboard::FULL);
        let mut quiets = position.legal_moves().to_vec();
        quiets.retain(|mv| position.piece_on(mv.to()).is_none());
        assert!(
            quiets.iter().all(|mv| features.destinations(Bitboard::FULL).contains(mv.to())),
            "{position}"
        );
        let mut at_least = |least| {
            let likely = policy.likely(cpu, &quiets, least).iter();
            Vec::from_iter(likely.map(|scored| (quiets[scored.place()], scored.score())))
        };
        let all = at_least(LEAST_SCORE);
        assert!(all.iter().map(|(mv, _)| mv).eq(&quiets), "{position}");
        assert!(at_least(-5 * ONE).iter().eq(all.iter().filter(|(_, score)| *score >= -5 * ONE)));
        all
    }

    /// The positions of a random game, each with its last moves.
    pub fn random_game(seed: u64) -> Vec<(Position, LastMoves)> {
        let mut random = fastrand::Rng::with_seed(seed);
        let next = |&(position, [last, _]): &(Position, LastMoves)| {
            let mv = random.choice(position.legal_moves().to_vec())?;
            Some((position.after(mv), [Some(mv.to()), last]))
        };
        std::iter::successors(Some((Position::start(), [None; 2])), next).take(150).collect()
    }

    #[test]
    fn every_code_path_gives_the_same_scores() {
        for (position, last_moves) in (0..4).flat_map(random_game) {
            let expected = scores(Portable, &position, last_moves);
            for path in CodePath::available() {
                assert_eq!(up_to_avx2!(path, |cpu| scores(cpu, &position, last_moves)), expected);
            }
        }
    }

    #[test]
    fn the_colours_are_alike() {
        let sorted = |position: &Position| {
            let scores = scores(Portable, position, [None; 2]);
            let mut scores = Vec::from_iter(scores.into_iter().map(|(_, score)| score));
            scores.sort_unstable();
            scores
        };
        for (position, _) in (0..4).flat_map(random_game) {
            assert_eq!(sorted(&position), sorted(&position.flipped()), "{position}");
        }
    }

    #[test]
    fn an_obvious_move_is_among_the_likeliest() {
        for (sfen, obvious) in [
            // A knight forks the king and the rook.
            ("lnsg1g1nl/4k1rs1/ppppp1ppp/9/9/9/PPPPPPPPP/1B5R1/L1SGKGSNL b Nbp 1", "N*4d"),
            // A gold on the king's head.
            ("lns1k1snl/7b1/ppppPpppp/1r7/9/9/PPPP1PPPP/1B5R1/LNSGKGSNL b Ggp 1", "G*5b"),
        ] {
            let scores = scores(Portable, &sfen.parse().unwrap(), [None; 2]);
            let (_, its) = *scores.iter().find(|(mv, _)| mv.to_string() == obvious).unwrap();
            let rivals = scores.iter().filter(|&&(_, score)| score > its).count();
            assert!(its > -3 * ONE && rivals < 3, "{obvious}: {its}, behind {rivals}");
        }
    }
}
