//! YaneuraOu's binary forms of a position (PackedSfen) and a move (Move16), which its training data
//! and its `.ybb` books share.

use super::huffman::{Huffman, UnpackError};
use crate::board::PieceKind::{self, *};
use crate::board::{Move, Origin, Position, Square};

/// A position in 256 bits: the turn, the kings' squares, then Huffman codes for the board, the
/// hands, and the pieces that a handicap leaves in the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackedSfen(pub [u8; 32]);

/// A piece in the box is coded as what no hand can hold: Black's promoted piece, or for a gold
/// White's promoted silver.
static CODES: Huffman = Huffman::new([
    ["10pc", "00c", "010"],
    ["1100pc", "1000c", "10010"],
    ["1101pc", "1010c", "10110"],
    ["1110pc", "1100c", "11010"],
    ["11110c", "1110c", "11011"],
    ["111110pc", "111100c", "1111010"],
    ["111111pc", "111110c", "1111110"],
]);
/// The kinds that can be dropped, as Move16 and Apery number them.
pub const DROPPED: [PieceKind; 7] = [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold];
const DROP: u16 = 1 << 14;
const PROMOTES: u16 = 1 << 15;

impl PackedSfen {
    /// `None` if a king is missing: its square would take a 257th bit.
    pub fn pack(position: &Position) -> Option<Self> {
        CODES.pack(position).map(Self)
    }

    /// The position. The bits do not hold its `move_number`.
    pub fn unpack(self, move_number: u16) -> Result<Position, UnpackError> {
        CODES.unpack(&self.0, move_number)
    }
}

/// `mv` as YaneuraOu's Move16: the destination in bits 0 to 6, then the origin or the dropped
/// piece, bit 14 for a drop and bit 15 for a promotion.
pub fn pack_move(mv: Move) -> u16 {
    let origin = match mv.origin() {
        Origin::Board(from) => {
            ((from.index() as u16) << 7) | (PROMOTES * u16::from(mv.is_promotion()))
        }
        Origin::Hand(kind) => (kind as u16) << 7 | DROP,
    };
    origin | mv.to().index() as u16
}

/// The move of a Move16, or `None` for the codes that stand for no move, resignation and the like.
pub fn unpack_move(bits: u16) -> Option<Move> {
    let (origin, to) = (usize::from(bits >> 7 & 127), Square::all().nth(usize::from(bits & 127))?);
    if bits & DROP != 0 {
        return Move::drop(*DROPPED.get(origin.checked_sub(1)?)?, to);
    }
    let from = Square::all().nth(origin).filter(|&from| from != to)?;
    Some(Move::new(from, to, bits & PROMOTES != 0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;

    #[test]
    fn random_games_from_every_start_survive_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        for start in Handicap::ALL.iter().map(|one| one.position()).chain([Position::start()]) {
            let mut position = start;
            for number in 1..150 {
                let Some(mv) = random.choice(position.legal_moves().to_vec()) else { break };
                let read = PackedSfen::pack(&position).unwrap().unpack(number).unwrap();
                assert_eq!(read.to_string(), position.to_string());
                assert_eq!(unpack_move(pack_move(mv)), Some(mv));
                position = position.after(mv);
            }
        }
    }

    #[test]
    fn the_piece_box_comes_last_and_a_king_cannot_be_in_it() {
        // A rook in the box is 0111111, and a bishop 0101111, read from the highest bit.
        let [.., before, last] = PackedSfen::pack(&Handicap::TwoPieces.position()).unwrap().0;
        assert_eq!(u16::from_le_bytes([before, last]) >> 2, 0b011_1111 << 7 | 0b010_1111);
        assert_eq!(PackedSfen::pack(&"4k4/9/4P4/9/9/9/9/9/9 b G 1".parse().unwrap()), None);
    }
}
