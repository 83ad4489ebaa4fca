//! PackedSfenValue, the format that YaneuraOu's trainers read: 40 bytes a position, with no header.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::game_file::{GameReader, Labelled};
use crate::engine::eval::material::PAWN;
use crate::formats::packed_sfen;
use crate::util::output::{Kind, OutputFile};

pub const RECORD_BYTES: usize = 40;
pub type Record = [u8; RECORD_BYTES];

/// From here on a score is a mate, which is not rescaled.
const MATE: i32 = 31_000;

/// `None` if a king is missing, which the format cannot hold.
pub fn pack(labelled: &Labelled) -> Option<Record> {
    let Labelled { position, mv, score, result } = *labelled;
    let score =
        if i32::from(score).abs() >= MATE { score } else { (i32::from(score) * PAWN / 100) as i16 };
    let number = position.move_number().min(u16::MAX.into()) as u16;
    let fields = [score as u16, packed_sfen::pack_move(mv), number, u16::from(result as u8)];
    let fields = fields.map(u16::to_le_bytes);
    [&packed_sfen::pack(&position)?[..], fields.as_flattened()].concat().try_into().ok()
}

/// `None` for a position with no move, as the last of a game may be.
pub fn unpack(record: &Record) -> Result<Option<Labelled>> {
    let [bytes @ .., a, b, c, d, e, f, result, _] = *record;
    let (position, result) =
        (packed_sfen::unpack(bytes, u16::from_le_bytes([e, f]))?, result as i8);
    ensure!((-1..=1).contains(&result), "its result is {result}, not -1, 0 or 1");
    let score = i32::from(i16::from_le_bytes([a, b]));
    let score = if score.abs() >= MATE { score } else { score * 100 / PAWN };
    let score = score.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let mv = packed_sfen::unpack_move(u16::from_le_bytes([c, d]));
    Ok(mv.map(|mv| Labelled { position, mv, score, result }))
}

/// Writes every position of `games` that the format can hold, and gives how many it could not.
pub fn export(mut games: GameReader, output: &mut impl Write) -> Result<u64> {
    let mut skipped = 0;
    while let Some(game) = games.read()? {
        for labelled in game.positions()? {
            match pack(&labelled) {
                Some(record) => output.write_all(&record)?,
                None => skipped += 1,
            }
        }
    }
    Ok(skipped)
}

/// As [`export`], from one file to another.
pub fn export_file(source: &Path, target: &Path) -> Result<u64> {
    const PACKED: Kind = Kind {
        name: "a file of PackedSfenValue",
        recognises: |_, head| {
            !head.starts_with(b"HISSHI")
                && head.first_chunk().is_some_and(|record| unpack(record).is_ok())
        },
    };
    let games =
        GameReader::open(source).with_context(|| format!("cannot read {}", source.display()))?;
    OutputFile::claim(target, &PACKED)?.replace(|file| {
        let mut output = BufWriter::new(file);
        let skipped =
            export(games, &mut output).with_context(|| format!("from {}", source.display()))?;
        Ok(output.flush().map(|()| skipped)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Handicap, Position};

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
                let read = unpack(&pack(&Labelled { position, mv, score, result }).unwrap())
                    .unwrap()
                    .unwrap();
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
        assert!(unpack(&[0; RECORD_BYTES]).is_err());
    }
}
