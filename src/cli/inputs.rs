//! Arguments that give a position or games, as text or as a file of any format.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::board::{Game, Position};
use crate::record::{is_usi, parse_usi, read_games};

/// `argument`, if it names no file and is more likely a position than a mistyped path.
pub fn written_position(argument: &OsStr) -> Option<&str> {
    argument.to_str().filter(|text| !Path::new(text).exists() && is_usi(text))
}

/// The position that `argument` gives, or in which the game of that file ends.
pub fn read_position(argument: &OsStr) -> Result<Position> {
    if let Some(text) = written_position(argument) {
        return Ok(*parse_usi(text)?.game().position());
    }
    let mut position = None;
    read_games(Path::new(argument), |record| {
        let earlier = position.replace(*record.game().position());
        ensure!(earlier.is_none(), "a second game starts here, and only one is wanted");
        Ok(())
    })?;
    position.context("the file has no position")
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
