//! PackedSfenValue, the format that YaneuraOu's trainers read.

use super::entry::{DataFormat, Entry, Labelled, rescale};
use crate::formats::huffman::UnpackError;
use crate::formats::packed_sfen::{PackedSfen, pack_move, unpack_move};

const PAWN: i32 = DataFormat::Psv.pawn();

/// A position with its labels, as they are stored. A file is one after another, with no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PackedSfenValue {
    /// The position.
    pub sfen: PackedSfen,
    /// For the side to move, on YaneuraOu's scale, where a pawn is 90.
    pub score: i16,
    /// The move, as [`pack_move`] gives it.
    pub move16: u16,
    /// The position's move number.
    pub game_ply: u16,
    /// 1 if the side to move won, -1 if it lost, and 0 for a draw.
    pub game_result: i8,
}

impl PackedSfenValue {
    /// The size of one in a file.
    pub const BYTES: usize = 40;

    /// Takes the fields as they are. [`Self::unpack`] checks them.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let [sfen @ .., a, b, c, d, e, f, result, _] = *bytes;
        Self {
            sfen: PackedSfen(sfen),
            score: i16::from_le_bytes([a, b]),
            move16: u16::from_le_bytes([c, d]),
            game_ply: u16::from_le_bytes([e, f]),
            game_result: result as i8,
        }
    }

    /// As it stands in a file.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let labels =
            [self.score as u16, self.move16, self.game_ply, u16::from(self.game_result as u8)];
        let mut bytes = [0; Self::BYTES];
        let (sfen, rest) = bytes.split_at_mut(self.sfen.0.len());
        sfen.copy_from_slice(&self.sfen.0);
        rest.copy_from_slice(labels.map(u16::to_le_bytes).as_flattened());
        bytes
    }

    /// `None` if a king is missing, which the format cannot hold.
    pub fn pack(labelled: &Labelled) -> Option<Self> {
        Self::of(&Entry { score: rescale(labelled.score, 100, PAWN), ..(*labelled).into() })
    }

    /// `None` for a position with no move, as the last of a game may be. The move need not be legal.
    pub fn unpack(&self) -> Result<Option<Labelled>, UnpackError> {
        Ok(self.entry()?.labelled(DataFormat::Psv))
    }

    pub(super) fn of(entry: &Entry) -> Option<Self> {
        Some(Self {
            sfen: PackedSfen::pack(&entry.position)?,
            score: entry.score,
            move16: entry.mv.map_or(0, pack_move),
            game_ply: entry.position.move_number().try_into().unwrap_or(u16::MAX),
            game_result: entry.result,
        })
    }

    pub(super) fn entry(&self) -> Result<Entry, UnpackError> {
        let (position, result) = (self.sfen.unpack(self.game_ply)?, self.game_result);
        if !(-1..=1).contains(&result) {
            return Err(UnpackError::GameResult(result));
        }
        Ok(Entry { position, mv: unpack_move(self.move16), score: self.score, result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Handicap, Position};

    fn unpack(bytes: &[u8; PackedSfenValue::BYTES]) -> Result<Option<Labelled>, UnpackError> {
        PackedSfenValue::from_bytes(bytes).unpack()
    }

    #[test]
    fn the_positions_of_random_games_survive_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        for mut position in [Position::start(), Handicap::TenPieces.position()].repeat(3) {
            for _ in 0..250 {
                let Some((mv, next)) = random.choice(position.children().collect::<Vec<_>>())
                else {
                    break;
                };
                let score = [-32_000, -1000, 0, 250][random.usize(..4)];
                let result = random.i8(-1..=1);
                let read =
                    PackedSfenValue::pack(&Labelled { position, mv, score, result }).unwrap();
                let read = unpack(&read.to_bytes()).unwrap().unwrap();
                assert_eq!(read.position.to_string(), position.to_string());
                assert_eq!((read.mv, read.score, read.result), (mv, score, result));
                position = next;
            }
        }
    }

    #[test]
    fn noise_is_refused() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            assert!(unpack(&std::array::from_fn(|_| random.u8(..))).is_err());
        }
        assert!(unpack(&[0; PackedSfenValue::BYTES]).is_err());
    }
}
