//! The vector operations that a network needs.

use bytemuck::{Pod, Zeroable, cast_slice, must_cast};

/// The numbers of a [`Block`]. Every width is a multiple of this.
pub const BLOCK: usize = 32;
/// The totals of one [`Kernel::dot`].
pub const LANES: usize = 16;
/// A hidden layer's sums have this many fractional bits.
pub const FRACTION_BITS: i32 = 6;

/// A part of an accumulator, or of a row of the feature transformer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// Sixteen groups of four: inputs of a layer, from 0 to 127, or weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Bytes(pub [[i8; 4]; LANES]);

/// The numbers of a [`Chunk`].
pub const CHUNK: usize = 2 * BLOCK;

/// As many numbers as [`Bytes`] has, where widening those puts them: see [`place_in_chunk`].
pub type Chunk = [Block; 2];

/// The blocks take turns on eight numbers, so that no number crosses between vectors of 128 bits.
pub const fn place_in_chunk(index: usize) -> usize {
    index / 8 % 2 * BLOCK + index / 16 * 8 + index % 8
}

/// Holding a value of the type proves that the processor has its instructions.
pub trait Kernel: Copy {
    /// Sixteen totals, in the form that stays in registers.
    type Totals: Pod;

    /// One total in parts, of which eight fit in the registers with room to spare.
    type Partial: Pod;

    /// The sets of totals that a run of [`Kernel::dot`] takes turns on, so that none waits for the last.
    const CHAINS: usize;

    /// Whether [`Kernel::dot_four`] gains by summing in 16 bits.
    const SUMS_16_BITS: bool = false;

    /// Whether adding rows up again is quicker than storing a sum that the first cache has no room for.
    const OUTRUNS_CACHE: bool = false;

    /// Whether the registers hold no more than one block and what is added to it.
    const IS_NARROW: bool = false;

    /// Calls `work`, which should be `#[inline(always)]`, with the instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// `block` less `removed` and plus `added`, wrapping.
    fn exchange(self, block: Block, removed: &Block, added: &Block) -> Block;

    /// `chunk` plus `factor` times the difference of `added` and `removed`, wrapping. Their bytes
    /// are unsigned, and `factor` is 1 or 2.
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk;

    /// `block` plus `row`, saturating.
    fn add(self, block: Block, row: &Block) -> Block;

    /// Clipped ReLU: each number within 0 to 127.
    fn clip(self, blocks: &[Block; 2]) -> Bytes;

    /// The same for a chunk.
    fn clip_chunk(self, chunk: &Chunk) -> Bytes;

    /// The products of `a` and `b`, each within 0 to `top`, divided by 512. `top` is at most 255.
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes;

    /// A bit for each group of `inputs` that is not all zeros.
    fn nonzero(self, inputs: &Bytes) -> u16;

    /// Adds to each total the dot product of its group of `inputs` with its group of `weights`.
    fn dot(self, totals: Self::Totals, inputs: &Bytes, weights: &Bytes) -> Self::Totals;

    /// As [`Kernel::dot`], with the same `inputs` for every total.
    fn dot_each(self, totals: Self::Totals, inputs: [i8; 4], weights: &Bytes) -> Self::Totals;

    /// Adds to `total` the dot product of all the `inputs` with the `weights`.
    fn dot_all(self, total: Self::Partial, inputs: &Bytes, weights: &Bytes) -> Self::Partial;

    /// The sum of each total's parts, wrapping.
    #[inline(always)]
    fn sum_each(self, totals: [Self::Partial; 8]) -> [i32; 8] {
        let mut sums = [0_i32; 8];
        for index in 0..8 {
            for &part in cast_slice::<_, i32>(&totals[index..=index]) {
                sums[index] = sums[index].wrapping_add(part);
            }
        }
        sums
    }

    /// Four of [`Kernel::dot_each`]. The caller sees to it that the products of the groups' first
    /// halves fit in 16 bits, and those of their second halves.
    #[inline(always)]
    fn dot_four(
        self,
        totals: Self::Totals,
        inputs: [[i8; 4]; 4],
        weights: [&Bytes; 4],
    ) -> Self::Totals {
        (0..4).fold(totals, |totals, index| self.dot_each(totals, inputs[index], weights[index]))
    }

    /// The sum of the totals, wrapping.
    #[inline(always)]
    fn sum(self, totals: Self::Totals) -> i32 {
        let mut sum = 0_i32;
        for total in &must_cast::<_, [i32; LANES]>(totals) {
            sum = sum.wrapping_add(*total);
        }
        sum
    }

    /// Clipped ReLU of a hidden layer's sums, without their fractional bits.
    #[inline(always)]
    fn activate(self, sums: [Self::Totals; 2]) -> [i8; 2 * LANES] {
        let (sums, mut outputs) = (must_cast::<_, [i32; 2 * LANES]>(sums), [0; _]);
        for lane in 0..2 * LANES {
            outputs[lane] = (sums[lane] >> FRACTION_BITS).clamp(0, 127) as i8;
        }
        outputs
    }

    /// Squared clipped ReLU (SCReLU): adds to `totals`, in any way, the square of each number,
    /// within 0 to 255, times its weight, which must be within ±127.
    fn screlu(self, totals: Self::Totals, block: Block, weights: &Block) -> Self::Totals;
}
