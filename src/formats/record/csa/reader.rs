//! Reading one game of a CSA file, of any version.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::position::parse_position;
use super::words::{ILLEGAL_MOVE, NOTE, kif_key, read_ending, unescape_note};
use crate::board::{Color, Move, Position, excerpt};
use crate::formats::record::builder::Builder;
use crate::formats::record::csa_move::{parse_sign, read_move};
use crate::formats::record::error::RecordError;
use crate::formats::record::kif::has_moves_after_words;
use crate::formats::record::model::{Ending, Record};
use crate::formats::record::source::Source;
use crate::util::text::narrow;

const MAX_SECONDS: f64 = 1e9;

/// Whether `line` can only be from the top of a CSA game.
pub fn is_csa(line: &str) -> bool {
    let line = narrow(line);
    let first = line.split(',').next().unwrap_or_default().trim();
    match first.as_bytes() {
        [b'V', b'1'..=b'9'] | [b'V', b'1'..=b'9', b'.', b'0'..=b'9'] => true,
        [b'N' | b'P', b'+' | b'-', ..] | [b'P', b'I'] | [b'P', b'I', b'1'..=b'9', ..] => true,
        [b'P', b'1'..=b'9', b' ' | b'*' | b'+' | b'-', ..] => true,
        [b'$', b'A'..=b'Z', ..] => first.contains(':'),
        [b'+' | b'-', digits @ .., b'A'..=b'Z', b'A'..=b'Z'] => {
            digits.len() == 4 && digits.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Splits a line at the commas between its statements. Those in a comment are text, and so are
/// those in a name or a header, unless another header follows.
fn statements(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|symbol: char| symbol == ',' || symbol.is_whitespace());
        let mut commas = rest.match_indices(',').map(|(at, _)| at);
        let starts_header = |&at: &usize| {
            ["N+", "N-", "$", "PI,", "P1"].iter().any(|word| rest[at + 1..].starts_with(word))
        };
        let end = match rest.chars().next()? {
            '\'' => None,
            'N' | '$' => commas.find(starts_header),
            _ => commas.next(),
        };
        let statement;
        (statement, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(statement.trim_end())
    })
}

pub fn read_game(source: &mut Source) -> Result<Option<Record>> {
    let mut game = GameReader {
        builder: Builder::new(Record::new(Position::start())),
        position_lines: Vec::new(),
        stage: Stage::Title,
    };
    loop {
        let before = source.clone();
        let Some(line) = source.next_line()? else { break };
        // Nearly every line is one of these, and has nothing to split or to make narrow.
        if game.stage == Stage::Moves && game.read_bare_line(line, source.offset)? {
            continue;
        }
        let starts_game = || line.starts_with(['V', 'N', 'P']) && is_csa(line);
        match game.stage {
            Stage::Title if line == "/" => continue,
            Stage::Title if is_csa(line) => game.stage = Stage::Head,
            Stage::Title if !line.starts_with('\'') => {
                game.pass_over(line, source)?;
                continue;
            }
            _ if line == "/" => {
                // What follows the last game has no other to belong to.
                if !source.lines_ahead().any(is_csa) {
                    while let Some(line) = source.next_line()? {
                        game.pass_over(line, source)?;
                    }
                }
                break;
            }
            // Files that were joined together have no separator.
            Stage::Moves if starts_game() => {
                *source = before;
                break;
            }
            _ => {}
        }
        statements(line).try_for_each(|statement| game.read(statement, source))?;
    }
    match game.stage {
        Stage::Title => Ok(None),
        Stage::Head => bail!("the game has no position, or no line + or - after it"),
        Stage::Moves => game.builder.finish().map(Some),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Title,
    Head,
    Moves,
}

struct GameReader<'a> {
    builder: Builder,
    position_lines: Vec<&'a str>,
    stage: Stage,
}

impl<'a> GameReader<'a> {
    /// Takes `line`, the last that `source` gave, for a title or a footer.
    fn pass_over(&mut self, line: &str, source: &Source) -> Result<()> {
        if !line.starts_with('\'') {
            source.pass_over()?;
            ensure!(!has_moves_after_words(line), RecordError::OtherFormat);
        }
        self.builder.record.stray_lines.extend((line != "/").then(|| line.to_owned()));
        Ok(())
    }

    fn read(&mut self, statement: &'a str, source: &mut Source) -> Result<()> {
        if let Some(text) = statement.strip_prefix('\'') {
            return self.read_comment(text, source.offset);
        }
        if self.read_header(statement) {
            return Ok(());
        }
        let plain = narrow(statement);
        match (self.stage, plain.as_bytes()) {
            (Stage::Head, [b'V', b'0'..=b'9', ..]) => {}
            (Stage::Head, [b'P', ..]) => self.position_lines.push(statement),
            (Stage::Head, [b'+' | b'-']) => {
                ensure!(!self.position_lines.is_empty(), "no position comes before the turn");
                self.position_lines.push(statement);
                // The record starts out with the even game.
                if self.position_lines != ["PI", "+"] {
                    let lines = self.position_lines.iter().copied();
                    self.builder.record.start =
                        parse_position(lines.inspect(|line| source.point_at(line)))?;
                }
                self.stage = Stage::Moves;
            }
            (Stage::Head, [b'+' | b'-' | b'%', ..]) => {
                bail!("{:?} comes before the position and its line + or -", excerpt(statement))
            }
            (Stage::Moves, [b'+' | b'-', ..]) => self.read_move(&plain, source.offset)?,
            (Stage::Moves, [b'%', ..]) => read_ending(&mut self.builder, &plain[1..])?,
            (Stage::Moves, [b'T', ..]) => {
                let seconds = plain[1..].trim().parse().ok();
                let seconds = seconds.filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
                let refusal = || format!("{:?} is not a time, such as T12", excerpt(statement));
                let millis = (seconds.with_context(refusal)? * 1000.0).round();
                self.builder.notes().time = Some(Duration::from_millis(millis as u64));
            }
            _ => bail!(RecordError::NotCsa(excerpt(statement))),
        }
        Ok(())
    }

    #[inline]
    fn read_move(&mut self, text: &str, offset: usize) -> Result<()> {
        self.builder.play(|| excerpt(text), offset, |position, _| read_move(position, text))
    }

    /// Says whether `line` was only a move, or only a time in whole seconds.
    #[inline]
    fn read_bare_line(&mut self, line: &str, offset: usize) -> Result<bool> {
        match line.as_bytes() {
            [
                b'+' | b'-',
                b'0'..=b'9',
                b'0'..=b'9',
                b'0'..=b'9',
                b'0'..=b'9',
                b'A'..=b'Z',
                b'A'..=b'Z',
            ] => {
                self.read_move(line, offset)?;
            }
            [b'T', digits @ ..] if digits.len() < 9 => {
                let Ok(seconds) = line[1..].parse() else { return Ok(false) };
                self.builder.notes().time = Some(Duration::from_secs(seconds));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Says whether `statement` was a name or a header.
    fn read_header(&mut self, statement: &str) -> bool {
        let record = &mut self.builder.record;
        if let Some((sign, name)) =
            statement.strip_prefix('N').and_then(|rest| rest.split_at_checked(1))
            && let Some(color) = parse_sign(sign)
        {
            record.names[color.index()] = name.trim().to_owned();
        } else if let Some((key, value)) =
            statement.strip_prefix('$').and_then(|rest| rest.split_once([':', '：']))
        {
            let value = if key == NOTE { unescape_note(value) } else { value.to_owned() };
            record.add_header(kif_key(key), &value);
        } else {
            return false;
        }
        true
    }

    fn read_comment(&mut self, text: &str, offset: usize) -> Result<()> {
        match text.strip_prefix('*') {
            Some(comment) => self.builder.notes().comments.push(comment.to_owned()),
            None if text.trim_start_matches("CSA ").starts_with("encoding=") => {}
            None if self.stage != Stage::Moves => self.builder.record.remarks.push(text.to_owned()),
            None => self.read_plain_comment(text, offset)?,
        }
        Ok(())
    }

    /// shogi-server puts facts in comments, and after a foul has no other ending.
    fn read_plain_comment(&mut self, text: &str, offset: usize) -> Result<()> {
        if let Some(mv) = self.illegal_move(text) {
            self.builder.play(|| excerpt(text), offset, |_, _| Ok(mv))?;
        } else if let Some(ending) = server_ending(text, self.builder.turn())? {
            self.builder.conclude(ending)?;
        } else if !(text.starts_with("$END_TIME:") && self.read_header(text)) {
            self.builder.notes().comments.push(text.to_owned());
        }
        Ok(())
    }

    /// Reads `ILLEGAL_MOVE(+0055FU)`.
    fn illegal_move(&self, text: &str) -> Option<Move> {
        let written = text.strip_prefix(ILLEGAL_MOVE)?.strip_prefix('(')?.get(..7)?;
        let position = self.builder.position();
        let mv = read_move(position, written).ok()?;
        (position.play(mv).is_err() && !self.builder.has_ended()).then_some(mv)
    }
}

/// Reads `summary:REASON:BLACK win:WHITE lose`, the server's last word on the game.
fn server_ending(text: &str, turn: Color) -> Result<Option<Ending>> {
    let summary = text.strip_prefix("summary:").and_then(|rest| rest.split_once(':'));
    let Some((reason, results)) = summary else { return Ok(None) };
    let loser = match results.rsplit(' ').next() {
        Some("lose") => Some(Color::White),
        Some("win") => Some(Color::Black),
        Some("draw") => None,
        Some(last) if ["lose", "win", "draw"].iter().any(|word| last.starts_with(word)) => {
            bail!("the summary does not end in win, lose or draw")
        }
        _ => return Ok(None),
    };
    Ok(Some(match (reason, loser) {
        ("max_moves", _) => Ending::MoveLimit,
        ("sennichite", _) => Ending::Repetition,
        (_, None) => Ending::Draw,
        ("kachi", Some(loser)) if loser != turn => Ending::Declaration,
        (_, Some(loser)) if loser != turn => Ending::Foul(loser),
        ("toryo", _) => Ending::Resignation,
        ("time up", _) => Ending::TimeUp,
        ("illegal move" | "uchifuzume" | "oute_kaihimore", _) => Ending::IllegalMove,
        (_, Some(loser)) => Ending::Foul(loser),
    }))
}
