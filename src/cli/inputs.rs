//! Arguments that give a position or games, as text or as a file of any format.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::board::{Game, Position};
use crate::formats::record::{
    InputEncoding, Record, RecordFile, is_game_line, parse_usi, read_games,
};

// The flags of every command that reads records. A doc comment here would become a command's help.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct InputOptions {
    /// The encoding of the records that are read, such as shift_jis [default: declared or detected]
    #[arg(id = "input_encoding", long = "input-encoding", value_name = "NAME")]
    pub encoding: Option<InputEncoding>,
}

impl InputOptions {
    pub fn open(self, path: &Path, max_bytes: u64) -> Result<RecordFile> {
        Ok(RecordFile::open(path, max_bytes, self.encoding)?)
    }

    /// The position that `argument` gives, or in which the game of that file ends.
    pub fn read_position(self, argument: &OsStr) -> Result<Position> {
        if let Some(text) = written_position(argument) {
            return Ok(*parse_usi(text)?.game().position());
        }
        let refusal = "a second game starts here, and only one is wanted";
        Ok(*self.read_only_game(Path::new(argument), refusal)?.game().position())
    }

    /// The one game of a file. A second is refused at its line, with `refusal`.
    pub fn read_only_game(self, path: &Path, refusal: &str) -> Result<Record> {
        let mut game = None;
        read_games(path, self.encoding, |record| {
            ensure!(game.replace(record).is_none(), "{refusal}");
            Ok(())
        })?;
        game.context("the file has no game")
    }

    /// The first `plies` moves of each game in a file.
    pub fn read_lines(self, path: &Path, plies: usize) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        read_games(path, self.encoding, |mut record| {
            record.main.moves.truncate(plies);
            games.push(record.game());
            Ok(())
        })?;
        Ok(games)
    }
}

/// `argument`, if it names no file and is more likely a position than a mistyped path.
pub fn written_position(argument: &OsStr) -> Option<&str> {
    argument.to_str().filter(|text| !Path::new(text).exists() && is_game_line(text))
}
