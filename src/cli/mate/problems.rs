//! Reading the problems to solve.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::board::{Game, Position};
use crate::text::{content_lines, one_line, read_file};

/// Room for some 150,000 problems, all of which are held in memory.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Problem {
    pub position: Position,
    /// Its line in the file, if it is from one.
    pub line: Option<usize>,
    /// What follows the position's `;`, such as a name.
    pub note: Option<String>,
}

/// The problems that `argument` gives or names: at least one. A whole file is read first, so that
/// a bad line is refused before any time goes to solving.
pub fn read(argument: &OsStr) -> Result<Vec<Problem>> {
    let path = Path::new(argument);
    if let Some(text) = argument.to_str().filter(|text| !path.exists() && is_position(text)) {
        return Ok(vec![parse(text, None)?]);
    }
    let text = read_file(path, MAX_FILE_BYTES)?;
    let parse_line = |(line, text)| {
        parse(text, Some(line)).with_context(|| format!("{}, line {line}", path.display()))
    };
    let problems: Vec<_> = content_lines(&text).map(parse_line).collect::<Result<_>>()?;
    ensure!(!problems.is_empty(), "{} has no position", path.display());
    Ok(problems)
}

/// Whether `text`, which names no file, is more likely a position than a mistyped path.
fn is_position(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_board = first.matches('/').count() >= 4
        && first.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "/+".contains(symbol))
        && !first.starts_with('/');
    is_board || matches!(first, "position" | "sfen" | "startpos")
}

fn parse(text: &str, line: Option<usize>) -> Result<Problem> {
    let (sfen, note) = text.split_once([';', '#']).unwrap_or((text, ""));
    let position = *sfen.parse::<Game>()?.position();
    let (attacker, defender) = (position.turn(), !position.turn());
    ensure!(
        position.king(defender).is_some(),
        "{attacker} is to move and so attacks, but {defender} has no king to mate"
    );
    let note = Some(one_line(note.trim())).filter(|note| !note.is_empty());
    Ok(Problem { position, line, note })
}
