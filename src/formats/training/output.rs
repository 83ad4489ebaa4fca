//! The files of training data that commands write.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::entry::DataFormat;
use super::game_file::{GameReader, PlayedGame, write_games};
use super::packed_sfen_value::PackedSfenValue;
use crate::util::output::{self, Kind, OutputFile};

/// Writes every position of `games` that the format can hold, and gives how many it could not.
pub fn export(mut games: GameReader<impl Read>, output: &mut impl Write) -> Result<u64> {
    let mut skipped = 0;
    while let Some(game) = games.read()? {
        for labelled in game.positions()? {
            match PackedSfenValue::pack(&labelled) {
                Some(value) => output.write_all(&value.to_bytes())?,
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
        recognises: |path, head| DataFormat::detect(path, head) == Some(DataFormat::Psv),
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

/// Appends games to a file, which it keeps locked.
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
            write_games(&self.file, [])?;
            self.file.rewind()?;
        }
        let mut reader = GameReader::new(BufReader::new(&self.file))?;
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
    use crate::board::{Color, Position};

    fn game(number: u64) -> PlayedGame {
        let moves = vec![("7g7f".parse().unwrap(), 30), ("3c3d".parse().unwrap(), -32_000)];
        PlayedGame { id: [7, number], start: Position::start(), moves, winner: Some(Color::White) }
    }

    fn read_all(path: &Path) -> Result<Vec<PlayedGame>> {
        let mut reader = GameReader::open(path)?;
        Ok(std::iter::from_fn(|| reader.read().transpose()).collect::<Result<_, _>>()?)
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
