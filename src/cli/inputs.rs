//! Arguments that give a position or games, as text or as a file of any format.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::board::{Game, Position};
use crate::formats::record::{Record, is_usi, parse_usi, read_games};

/// `argument`, if it names no file and is more likely a position than a mistyped path.
pub fn written_position(argument: &OsStr) -> Option<&str> {
    argument.to_str().filter(|text| !Path::new(text).exists() && is_usi(text))
}

/// The position that `argument` gives, or in which the game of that file ends.
pub fn read_position(argument: &OsStr) -> Result<Position> {
    if let Some(text) = written_position(argument) {
        return Ok(*parse_usi(text)?.game().position());
    }
    let refusal = "a second game starts here, and only one is wanted";
    Ok(*read_only_game(Path::new(argument), refusal)?.game().position())
}

/// The one game of a file. A second is refused at its line, with `refusal`.
pub fn read_only_game(path: &Path, refusal: &'static str) -> Result<Record> {
    let mut game = None;
    read_games(path, |record| {
        ensure!(game.replace(record).is_none(), refusal);
        Ok(())
    })?;
    game.context("the file has no game")
}

/// The first `plies` moves of each game in a file.
pub fn read_lines(path: &Path, plies: usize) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    read_games(path, |mut record| {
        record.main.moves.truncate(plies);
        games.push(record.game());
        Ok(())
    })?;
    Ok(games)
}
