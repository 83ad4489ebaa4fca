//! Proof pieces and disproof pieces: the least hand that a proof needs, and the greatest that a
//! disproof allows.
//!
//! Whatever is neither on the board nor in the attacker's hand is the defender's. So on one board
//! a mate holds for every richer attacking hand, and a disproof for every poorer one (hand dominance).

use crate::board::{Hand, PieceKind};

const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// A count for each kind, a byte apiece as in [`Hand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofPieces(u64);

impl From<Hand> for ProofPieces {
    fn from(hand: Hand) -> Self {
        Self(hand.bits())
    }
}

impl ProofPieces {
    pub const NONE: Self = Self(0);

    pub fn sum(a: Hand, b: Hand) -> Self {
        Self(a.bits() + b.bits())
    }

    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// What this hand has beyond `other`, if it has all of that and more.
    pub fn gain_over(self, other: Self) -> Option<Self> {
        (self != other && self.covers(other)).then(|| Self(self.0 - other.0))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn has(self, kind: PieceKind) -> bool {
        self.0 & byte(kind) != 0
    }

    pub fn count(self) -> u8 {
        self.0.to_le_bytes().iter().sum()
    }

    pub fn plus(self, kind: PieceKind) -> Self {
        Self(self.0 + one(kind))
    }

    /// With one piece of `kind` fewer, if there is one.
    pub fn minus(self, kind: PieceKind) -> Self {
        if self.has(kind) { Self(self.0 - one(kind)) } else { self }
    }

    /// With as many of `kind` as `other` has.
    pub fn with_count_of(self, kind: PieceKind, other: Self) -> Self {
        self.blend(other, byte(kind))
    }

    /// Whether there are at least as many of every kind as in `other`.
    pub fn covers(self, other: Self) -> bool {
        self.covered_kinds(other) == u64::MAX
    }

    /// The larger count of each kind.
    pub fn union(self, other: Self) -> Self {
        other.blend(self, self.covered_kinds(other))
    }

    /// The smaller count of each kind.
    pub fn intersection(self, other: Self) -> Self {
        self.blend(other, self.covered_kinds(other))
    }

    /// A full byte for each kind of which there are at least as many as in `other`.
    fn covered_kinds(self, other: Self) -> u64 {
        ((((self.0 | HIGH_BITS) - other.0) & HIGH_BITS) >> 7) * 0xff
    }

    fn blend(self, other: Self, from_other: u64) -> Self {
        Self(self.0 & !from_other | other.0 & from_other)
    }
}

fn one(kind: PieceKind) -> u64 {
    1 << (8 * kind.unpromoted().index())
}

fn byte(kind: PieceKind) -> u64 {
    0xff * one(kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_hands_combine_as_their_counts_do() {
        let mut random = fastrand::Rng::with_seed(1);
        let pack = |counts: [u8; 8]| ProofPieces(u64::from_le_bytes(counts));
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| [(); 8].map(|()| random.u8(..=18) * random.u8(..2)));
            let each = |pick: fn(u8, u8) -> u8| pack(std::array::from_fn(|n| pick(a[n], b[n])));
            assert_eq!(pack(a).union(pack(b)), each(u8::max));
            assert_eq!(pack(a).intersection(pack(b)), each(u8::min));
            assert_eq!(pack(a).covers(pack(b)), (0..8).all(|n| a[n] >= b[n]));
        }
    }
}
