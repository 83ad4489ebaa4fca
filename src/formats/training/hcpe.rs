//! Apery's binary forms of a position (HuffmanCodedPos), a move and a labelled position (HCPE), which
//! dlshogi's trainers read.

use super::entry::{Entry, result_for};
use super::game_file::WINNERS;
use crate::board::{Move, Position};
use crate::formats::huffman::{Huffman, UnpackError};

/// A position in 256 bits. It is laid out as a [`PackedSfen`](super::PackedSfen), with other codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HuffmanCodedPos(pub [u8; 32]);

static CODES: Huffman = Huffman::new([
    ["10cp", "00c", "010"],
    ["1100cp", "1000c", "10010"],
    ["1110cp", "1100c", "11010"],
    ["1101cp", "1010c", "10110"],
    ["11110c", "1110c", "10111"],
    ["111110cp", "111110c", "1111000"],
    ["111111cp", "111111c", "1111010"],
]);
/// The one bit by which our moves differ from Apery's.
const OUR_MARK: u16 = 1 << 15;

impl HuffmanCodedPos {
    /// `None` if a king is missing, which the format cannot hold.
    pub fn pack(position: &Position) -> Option<Self> {
        CODES.pack(position).map(Self)
    }

    /// The position. The bits do not hold its `move_number`.
    pub fn unpack(self, move_number: u16) -> Result<Position, UnpackError> {
        CODES.unpack(&self.0, move_number)
    }
}

/// `mv` as Apery's 16 bits: the destination in bits 0 to 6, then the origin or 80 + the dropped
/// kind, and bit 14 for a promotion.
#[inline]
pub fn pack_apery_move(mv: Move) -> u16 {
    mv.to_bits() & !OUR_MARK
}

/// The move of those bits, or `None` for the codes that stand for no move, a pass and the like.
#[inline]
pub fn unpack_apery_move(bits: u16) -> Option<Move> {
    Move::from_bits(bits ^ OUR_MARK).filter(|mv| mv.from() != Some(mv.to()))
}

/// A HuffmanCodedPosAndEval, as it is stored. A file is one after another, with no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hcpe {
    /// The position.
    pub hcp: HuffmanCodedPos,
    /// For the side to move.
    pub eval: i16,
    /// The move, as [`pack_apery_move`] gives it.
    pub best_move16: u16,
    /// 0 for a draw, 1 if Black won, and 2 if White won.
    pub game_result: u8,
}

impl Hcpe {
    /// The size of one in a file.
    pub const BYTES: usize = 38;

    /// Takes the fields as they are. [`Entry::unpack`] checks them.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let [hcp @ .., a, b, c, d, game_result, _] = *bytes;
        let (eval, best_move16) = (i16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        Self { hcp: HuffmanCodedPos(hcp), eval, best_move16, game_result }
    }

    /// As it stands in a file.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let labels = [self.eval as u16, self.best_move16, self.game_result.into()];
        let mut bytes = [0; Self::BYTES];
        let (hcp, rest) = bytes.split_at_mut(self.hcp.0.len());
        hcp.copy_from_slice(&self.hcp.0);
        rest.copy_from_slice(labels.map(u16::to_le_bytes).as_flattened());
        bytes
    }

    pub(super) fn of(entry: &Entry) -> Option<Self> {
        Some(Self {
            hcp: HuffmanCodedPos::pack(&entry.position)?,
            eval: entry.score,
            best_move16: entry.mv.map_or(0, pack_apery_move),
            game_result: entry.winner().map_or(0, |winner| 1 + winner as u8),
        })
    }

    pub(super) fn entry(&self) -> Result<Entry, UnpackError> {
        let (position, code) = (self.hcp.unpack(1)?, self.game_result);
        let winner = *WINNERS.get(usize::from(code)).ok_or(UnpackError::Winner(code))?;
        let (mv, result) =
            (unpack_apery_move(self.best_move16), result_for(position.turn(), winner));
        Ok(Entry { position, mv, score: self.eval, result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;
    use crate::formats::training::DataFormat;

    #[test]
    fn random_games_from_every_start_survive_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        let bare = ["8k/9/9/9/9/9/9/9/K8 b - 1", "K8/9/9/9/9/9/9/9/8k w 2R2B4G4S4N4L18P 1"];
        let starts = Handicap::ALL.iter().map(|one| one.position());
        for mut position in starts.chain(bare.map(|sfen| sfen.parse().unwrap())) {
            for _ in 0..150 {
                let mv = random.choice(position.legal_moves().to_vec());
                let entry =
                    Entry { position, mv, score: random.i16(..), result: random.i8(-1..=1) };
                for format in [DataFormat::Hcpe, DataFormat::Psv] {
                    assert_eq!(Entry::unpack(format, &entry.pack(format).unwrap()), Ok(entry));
                }
                position = mv.map_or(position, |mv| position.after(mv));
            }
        }
    }

    #[test]
    fn the_piece_box_and_moves_have_aperys_codes() {
        // A bishop in the box is 0001111, and a rook 0101111, read from the highest bit.
        let [.., before, last] = HuffmanCodedPos::pack(&Handicap::TwoPieces.position()).unwrap().0;
        assert_eq!(u16::from_le_bytes([before, last]) >> 2, 0b010_1111 << 7 | 0b000_1111);
        assert_eq!(["7g7f", "B*4e"].map(|mv| pack_apery_move(mv.parse().unwrap())), [7739, 10911]);
        assert_eq!([0, 129, 0x8000 | 7739].map(unpack_apery_move), [None; 3]);
    }
}
