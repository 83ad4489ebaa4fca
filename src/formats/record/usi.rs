//! A game on each line, in the words of USI's `position` command, as a bare SFEN, or as a link.

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::builder::Builder;
use super::error::RecordError;
use super::link::{Link, is_link};
use super::model::{Ending, Record, TITLE};
use super::notation::parse_move;
use super::source::Source;
use super::steps::plies;
use crate::board::{Game, Move, excerpt};
use crate::util::text::narrow;

/// What OpenBench has an engine's `genfens` print before each position.
const GENFENS_PREFIX: &str = "info string genfens ";

/// Whether `text` is more likely a position, right or wrong, than a title or the name of a file.
pub fn is_usi(text: &str) -> bool {
    let text = narrow(text);
    let mut words = text.strip_prefix(GENFENS_PREFIX).unwrap_or(&text).split_whitespace();
    let first = words.next().unwrap_or_default();
    let is_board = first.matches('/').count() >= 4
        && first.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "/+".contains(symbol))
        && !first.starts_with('/');
    is_board
        || matches!(first, "position" | "sfen" | "startpos")
        || !first.starts_with(['#', '*', '\''])
            && words.any(|word| word == "moves")
            && has_move(&text)
}

/// As [`is_usi`], or a link that holds a game.
pub fn is_game_line(text: &str) -> bool {
    is_usi(text) || is_link(text)
}

fn has_move(text: &str) -> bool {
    text.split_whitespace().any(|word| word.parse::<Move>().is_ok())
}

pub fn read_game(source: &mut Source) -> Result<Option<Record>> {
    let Some(line) = source.next_line()? else { return Ok(None) };
    let mut record = parse_line(line)?;
    while source.rest().starts_with('#') {
        record.stray_lines.extend(source.next_line()?.map(str::to_owned));
    }
    Ok(Some(record))
}

/// Reads one line that has no pass.
pub fn parse_usi(line: &str) -> Result<Record> {
    let record = parse_line(line)?;
    record.refuse_pass().map(|()| record)
}

/// The main line as a `position` command.
pub fn record_text(record: &Record) -> String {
    let mut text = format!("position {}", Game::new(record.start));
    text.extend((record.main.plies() > 0).then_some(" moves"));
    for ply in plies(&record.main) {
        let _ = match ply {
            Some(mv) => write!(text, " {mv}"),
            None => write!(text, " pass"),
        };
    }
    text + "\n"
}

fn parse_line(line: &str) -> Result<Record> {
    let Some(link) = Link::parse(line) else { return parse_command(line) };
    let mut record = parse_command(&link.command()?)?;
    link.headers().for_each(|(key, value)| record.add_header(key, &value));
    Ok(record)
}

/// What follows `;` or `#` is the title.
fn parse_command(line: &str) -> Result<Record> {
    let (text, title) = line.split_once([';', '#']).unwrap_or((line, ""));
    let text = narrow(text);
    let mut words = text.strip_prefix(GENFENS_PREFIX).unwrap_or(&text).split_whitespace();
    let start: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
    let mut builder = Builder::new(Record::new(*start.join(" ").parse::<Game>()?.position()));
    builder.record.add_header(TITLE, title);
    for word in words {
        ensure!(!builder.has_ended(), RecordError::AfterEnd(format!("{:?}", excerpt(word))));
        match word {
            "resign" => builder.end(Ending::Resignation)?,
            "pass" => builder.pass()?,
            "win" => builder.end(Ending::Declaration)?,
            _ => {
                // USI has no way to say that a game was lost by an illegal move.
                let mv = parse_move(builder.position(), word, builder.previous())
                    .map_err(|cause| RecordError::Move(builder.plies() + 1, cause.into()))?;
                builder.play(|| excerpt(word), 0, |_, _| Ok(mv))?;
            }
        }
    }
    builder.finish()
}
