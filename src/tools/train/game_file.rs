//! Files of self-play games. Games are only appended, each with its own checksum.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::board::{Color, Move, Position};
use crate::util::{container, output};

pub const MAGIC: &[u8; 8] = b"HISSHIGM";
const VERSION: u32 = 1;
/// The winner's code is its index here.
const WINNERS: [Option<Color>; 3] = [None, Some(Color::Black), Some(Color::White)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// The seed of the run and the game's number in it, which together decide the game.
    pub id: [u64; 2],
    pub start: Position,
    /// Each move, with the mover's score in centipawns.
    pub moves: Vec<(Move, i16)>,
    pub winner: Option<Color>,
}

/// A position, with what the search and the game found out about it.
pub struct Labelled {
    pub position: Position,
    pub mv: Move,
    /// Centipawns, for the side to move.
    pub score: i16,
    /// 1 if the side to move won, -1 if it lost, and 0 for a draw.
    pub result: i8,
}

impl PlayedGame {
    pub fn positions(&self) -> Result<Vec<Labelled>> {
        let mut next = self.start;
        let label = |&(mv, score): &(Move, i16)| {
            let position = next;
            next = position.play(mv).with_context(|| format!("{mv} is illegal in {position}"))?;
            let result =
                self.winner.map_or(0, |winner| if winner == position.turn() { 1 } else { -1 });
            Ok(Labelled { position, mv, score, result })
        };
        self.moves.iter().map(label).collect()
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let sfen = self.start.to_string();
        let mut body = self.id.map(u64::to_le_bytes).concat();
        body.extend([self.winner.map_or(0, |winner| 1 + winner as u8), sfen.len().try_into()?]);
        body.extend(sfen.bytes());
        body.extend(
            self.moves
                .iter()
                .flat_map(|(mv, score)| [mv.to_bits().to_le_bytes(), score.to_le_bytes()])
                .flatten(),
        );
        // The length comes twice, so that damage to it is not taken for the end of a killed run.
        let length = u16::try_from(body.len())?;
        Ok([
            &length.to_le_bytes()[..],
            &(!length).to_le_bytes(),
            &body,
            &crc32fast::hash(&body).to_le_bytes(),
        ]
        .concat())
    }

    pub(super) fn decode(body: &[u8]) -> Option<Self> {
        let ((seed, rest), number) = (body.split_first_chunk()?, body.get(8..)?.first_chunk()?);
        let (&[winner, sfen_length], rest) = rest.get(8..)?.split_first_chunk()?;
        let (sfen, moves) = rest.split_at_checked(sfen_length.into())?;
        let (moves, []) = moves.as_chunks() else { return None };
        let scored = |&[a, b, c, d]: &[u8; 4]| {
            Some((Move::from_bits(u16::from_le_bytes([a, b]))?, i16::from_le_bytes([c, d])))
        };
        Some(Self {
            id: [*seed, *number].map(u64::from_le_bytes),
            start: str::from_utf8(sfen).ok()?.parse().ok()?,
            moves: moves.iter().map(scored).collect::<Option<_>>()?,
            winner: *WINNERS.get(usize::from(winner))?,
        })
    }
}

/// The games of a file. One that a killed or running writer has not finished ends it.
pub struct GameReader {
    input: BufReader<File>,
    /// The end of the last whole game.
    pub offset: u64,
}

impl GameReader {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(File::open(path)?)
    }

    fn new(file: File) -> Result<Self> {
        let mut input = BufReader::new(file);
        container::check_header(&mut input, MAGIC, VERSION)?;
        Ok(Self { input, offset: container::HEADER_BYTES as u64 })
    }

    pub fn read(&mut self) -> Result<Option<PlayedGame>> {
        let offset = self.offset;
        let damaged = || anyhow!("the game at byte {offset} is damaged");
        let Some(&[a, b, c, d]) = self.take(4)?.as_deref() else { return Ok(None) };
        ensure!([a, b] == [!c, !d], damaged());
        let length = usize::from(u16::from_le_bytes([a, b]));
        let Some(bytes) = self.take(length + 4)? else { return Ok(None) };
        let (body, checksum) = bytes.split_at(length);
        ensure!(checksum == crc32fast::hash(body).to_le_bytes(), damaged());
        self.offset += length as u64 + 8;
        PlayedGame::decode(body).map(Some).ok_or_else(damaged)
    }

    fn take(&mut self, count: usize) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(count);
        (&mut self.input).take(count as u64).read_to_end(&mut bytes)?;
        Ok((bytes.len() == count).then_some(bytes))
    }
}

pub struct GameWriter {
    file: File,
    /// The games that the file held when it was opened.
    pub done: HashSet<[u64; 2]>,
}

impl GameWriter {
    /// Creates the file, or goes on after its last whole game.
    pub fn open(path: &Path) -> Result<Self> {
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        output::lock(&file)?;
        let mut writer = Self { file, done: HashSet::new() };
        writer.find_end().map(|()| writer)
    }

    fn find_end(&mut self) -> Result<()> {
        if self.file.metadata()?.len() == 0 {
            self.file.write_all(&container::header(MAGIC, VERSION))?;
            self.file.rewind()?;
        }
        let mut reader = GameReader::new(self.file.try_clone()?)?;
        while let Some(game) = reader.read()? {
            self.done.insert(game.id);
        }
        self.file.set_len(reader.offset)?;
        self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }

    pub fn append(&mut self, game: &PlayedGame) -> Result<()> {
        Ok(self.file.write_all(&game.encode()?)?)
    }
}

impl Drop for GameWriter {
    /// Closing is not enough: a child process that is just starting shares the lock.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(number: u64) -> PlayedGame {
        let moves = vec![("7g7f".parse().unwrap(), 30), ("3c3d".parse().unwrap(), -32_000)];
        PlayedGame { id: [7, number], start: Position::start(), moves, winner: Some(Color::White) }
    }

    fn read_all(path: &Path) -> Result<Vec<PlayedGame>> {
        let mut reader = GameReader::open(path)?;
        std::iter::from_fn(|| reader.read().transpose()).collect()
    }

    #[test]
    fn a_cut_loses_only_the_last_game_and_damage_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let mut writer = GameWriter::open(&path).unwrap();
        writer.append(&game(0)).unwrap();
        let first_end = writer.file.stream_position().unwrap() as usize;
        writer.append(&game(1)).unwrap();
        assert!(GameWriter::open(&path).is_err());
        drop(writer);
        let whole = std::fs::read(&path).unwrap();
        for at in first_end..whole.len() {
            std::fs::write(&path, &whole[..at]).unwrap();
            let mut writer = GameWriter::open(&path).unwrap();
            assert_eq!(writer.done, [[7, 0]].into());
            writer.append(&game(2)).unwrap();
            drop(writer);
            assert_eq!(read_all(&path).unwrap(), [game(0), game(2)]);

            let mut damaged = whole.clone();
            damaged[at] ^= 4;
            std::fs::write(&path, &damaged).unwrap();
            assert_eq!(
                read_all(&path).unwrap_err().to_string(),
                format!("the game at byte {first_end} is damaged")
            );
            assert!(GameWriter::open(&path).is_err() && std::fs::read(&path).unwrap() == damaged);
        }
    }
}
