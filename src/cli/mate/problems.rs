//! Reading the problems to solve.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::board::{Game, Position};
use crate::cli::inputs::written_position;
use crate::formats::record::{Record, RecordFile, parse_usi};
use crate::util::text::one_line;

/// Room for some 150,000 problems, all of which are held in memory.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Problem {
    pub position: Position,
    /// Its line in the file, if it is from one.
    pub line: Option<usize>,
    /// What follows the position's `;`, or the record's title.
    pub note: Option<String>,
}

/// The problems that `argument` gives or names: at least one. A whole file is read first, so that
/// a bad line is refused before any time goes to solving.
pub fn read(argument: &OsStr) -> Result<Vec<Problem>> {
    if let Some(text) = written_position(argument) {
        return Ok(vec![problem(&parse_usi(text)?, None, true)?]);
    }
    let file = RecordFile::open(Path::new(argument), MAX_FILE_BYTES)?;
    let (mut problems, is_usi) = (Vec::new(), file.is_usi());
    file.for_each(|line, record| {
        problems.push(problem(&record, Some(line), is_usi)?);
        Ok(())
    })?;
    Ok(problems)
}

/// In USI the moves lead to the problem. In a record they may instead be its solution.
fn problem(record: &Record, line: Option<usize>, is_usi: bool) -> Result<Problem> {
    let game = record.game();
    let position = if !is_usi && is_solution(&game) { record.start } else { *game.position() };
    let (attacker, defender) = (position.turn(), !position.turn());
    ensure!(
        position.king(defender).is_some(),
        "{attacker} is to move and so attacks, but {defender} has no king to mate"
    );
    Ok(Problem { position, line, note: record.title().map(one_line) })
}

/// Whether the side that starts checks with every move.
fn is_solution(game: &Game) -> bool {
    game.positions().iter().skip(1).step_by(2).all(Position::is_in_check)
}
