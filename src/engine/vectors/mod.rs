//! The vector operations of the policy, the move queue and the threats, in plain code that a path may
//! replace.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_feature = "simd128")]
mod simd128;

use crate::board::cpu::{Cpu, Lanes};
use crate::board::{Bitboard, SECOND_LANE, table};

/// A code path that the search runs on.
pub trait Vectors: Cpu {
    #[inline(always)]
    fn add_saturating(self, sum: &mut [i8; 32], row: &[i8; 32]) {
        // A zip is not inlined here, so not vectorised.
        for lane in 0..32 {
            sum[lane] = sum[lane].saturating_add(row[lane]);
        }
    }

    /// The highest of `keys` once `offset` is subtracted from each, wrapping.
    #[inline(always)]
    fn highest(self, keys: &[[u32; 16]], offset: u32) -> u32 {
        keys.as_flattened().iter().fold(0, |highest, key| key.wrapping_sub(offset).max(highest))
    }

    /// Eight numbers whose sum is the dot product. No number of `a` may be above 64.
    #[inline(always)]
    fn products(self, a: &[u8; 32], b: &[i8; 32]) -> [i32; 8] {
        // Four products fit in 16 bits, which every vector unit multiplies quickly.
        let (mut words, mut sums) = ([0_i16; 8], [0; 8]);
        for index in 0..32 {
            words[index % 8] += i16::from(a[index]) * i16::from(b[index]);
        }
        for index in 0..8 {
            sums[index] = i32::from(words[index]);
        }
        sums
    }

    /// The sum of each row.
    #[inline(always)]
    fn row_sums(self, rows: [[i32; 8]; 8]) -> [i32; 8] {
        let mut sums = [0; 8];
        for index in 0..64 {
            sums[index / 8] += rows[index / 8][index % 8];
        }
        sums
    }

    /// Gathers at the front those of the first `len` values that are at least `least`, and counts
    /// them. Each is shifted up by 16 bits, over `first` plus its index.
    #[inline(always)]
    fn compress(self, values: [i32; 8], len: usize, least: i32, first: u16) -> ([i32; 8], usize) {
        let (mut kept, mut count) = ([0; 8], 0);
        for (index, &value) in values.iter().enumerate() {
            kept[count % 8] = value << 16 | (i32::from(first) + index as i32);
            count += usize::from((value >= least) & (index < len));
        }
        (kept, count)
    }

    /// For each of the first 88 bits, a byte whose bit `n` is that bit of `sets[n]`.
    #[inline(always)]
    fn transpose_lanes(self, sets: [Lanes; 7]) -> [u8; 96] {
        static SPREAD: [u64; 256] = table!(0; 256, |byte| {
            let copies = (byte as u64 * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            ((copies + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le()
        });
        let mut words = [0_u64; 12];
        for (bit, set) in sets.iter().enumerate() {
            let [low, high] = set.get();
            let bytes = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
            for (index, word) in words.iter_mut().enumerate().take(11) {
                *word |= SPREAD[usize::from(bytes[index])] << bit;
            }
        }
        bytemuck::must_cast(words)
    }

    /// For each square's index, a byte whose bit `n` tells whether `sets[n]` has it.
    #[inline(always)]
    fn transpose(self, [a, b, c, d, e, f, g]: [Bitboard; 7]) -> [u8; 96] {
        let lanes = [a.lanes(), b.lanes(), c.lanes(), d.lanes(), e.lanes(), f.lanes(), g.lanes()];
        self.join_lanes(self.transpose_lanes(lanes))
    }

    /// Takes out the byte of the first lane's last bit, which is no square's and so is 0.
    #[inline(always)]
    fn join_lanes(self, by_bit: [u8; 96]) -> [u8; 96] {
        let mut bytes = by_bit;
        bytes[usize::from(SECOND_LANE)..].as_chunks_mut::<32>().0[0] = by_bit.as_chunks().0[2];
        bytes
    }
}

#[cfg(not(target_feature = "simd128"))]
impl Vectors for crate::board::cpu::Portable {}
