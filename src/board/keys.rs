//! Zobrist keys. They are the same in every run, so searches repeat exactly.

use super::{Hand, Piece, Square};

/// Flipped with the side to move.
pub const TURN: u64 = mix(u64::MAX);

static PIECES: [[u64; Square::COUNT]; Piece::SLOTS] = table!([0; Square::COUNT]; Piece::SLOTS, |slot| {
    table!(0; Square::COUNT, |square| if slot == 0 { 0 } else { mix((slot * Square::COUNT + square) as u64) })
});

/// SplitMix64: a bijection in which every bit of the input affects every bit of the output.
#[inline(always)]
pub const fn mix(value: u64) -> u64 {
    let mut bits = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The key of what stands on `square`: zero when it is empty.
#[inline(always)]
pub fn content(content: Option<Piece>, square: Square) -> u64 {
    PIECES[Piece::slot(content)][square.index()]
}

/// The key of both hands. It is computed on demand, which keeps it out of making a move.
#[inline(always)]
pub fn hands([black, white]: [Hand; 2]) -> u64 {
    // Only pawns need more than half of their byte, so White's move to the unused first byte
    // and the rest interleave: different hands give different words.
    let white_pawns = white.bits() >> 8 & 0xff;
    let word = black.bits() | (white.bits() & !0xffff) << 4 | white_pawns | 1 << 63;
    folded_product(word, 0x9e37_79b9_7f4a_7c15)
}

/// Folding the whole product lets each bit of either factor affect each bit of the result.
#[inline(always)]
pub fn folded_product(a: u64, b: u64) -> u64 {
    high_product(a, b) ^ a.wrapping_mul(b)
}

/// The place of `key` in a table of `len`, by its high bits.
#[inline(always)]
pub fn place(key: u64, len: usize) -> usize {
    high_product(key, len as u64) as usize
}

#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    // WebAssembly has no such instruction, and the compiler would call a function.
    if cfg!(target_family = "wasm") {
        let halves = |word: u64| [word & 0xffff_ffff, word >> 32];
        let ([a_low, a_high], [b_low, b_high]) = (halves(a), halves(b));
        let [middle, carry] = halves(a_high * b_low + ((a_low * b_low) >> 32));
        a_high * b_high + carry + ((a_low * b_high + middle) >> 32)
    } else {
        ((u128::from(a) * u128::from(b)) >> 64) as u64
    }
}
