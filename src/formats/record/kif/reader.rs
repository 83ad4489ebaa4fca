//! Reading one game of KIF or KI2, or one diagram.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::diagram::Start;
use super::endings::{parse_summary, parse_word};
use super::token::{Token, leading_number, split_word, token};
use crate::board::{Position, excerpt};
use crate::formats::record::builder::Builder;
use crate::formats::record::model::{Ending, Notes, Record, parse_side};
use crate::formats::record::notation::japanese::{self, take_mark};
use crate::formats::record::source::Source;
use crate::util::text::narrow;

pub fn read_game(source: &mut Source) -> Result<Option<Record>> {
    let Some((record, has_board)) = read_head(source)? else { return Ok(None) };
    let first_number = record.start.move_number().max(1) as usize;
    let mut body = Body {
        builder: Builder::new(record),
        has_board,
        is_numbered: false,
        first_number,
        last: Last::Head,
    };
    let mut has_looked_ahead = false;
    loop {
        let before = source.clone();
        let Some(line) = source.next_line()? else { break };
        let plain = narrow(line);
        let token = token(line, &plain);
        let is_filler = matches!(token, Token::Header(..) | Token::Remark | Token::Text);
        if !(is_filler && has_looked_ahead) && body.ends_at(token, source) {
            *source = before;
            break;
        }
        has_looked_ahead = is_filler
            || has_looked_ahead && matches!(token, Token::Comment(_) | Token::Bookmark(_));
        if token == Token::Text {
            source.pass_over()?;
        }
        body.read(token, line, source.offset)?;
    }
    body.builder.finish().map(Some)
}

fn add_note(notes: &mut Notes, token: Token) {
    match token {
        Token::Comment(text) => notes.comments.push(text.to_owned()),
        Token::Bookmark(name) => notes.bookmark = Some(name.to_owned()),
        _ => {}
    }
}

/// Reads all that comes before the moves, and says whether a board is drawn.
fn read_head(source: &mut Source) -> Result<Option<(Record, bool)>> {
    let (mut record, mut start) = (Record::new(Position::start()), Start::default());
    let (mut is_game, mut first_mover) = (false, None);
    let mut unread = source.clone();
    while let Some(line) = source.next_line()? {
        let plain = narrow(line);
        let token = token(line, &plain);
        match token {
            Token::Declaration if is_game => break,
            Token::Start(line) if start.repeats(line) => break,
            Token::Heading => {
                (is_game, unread) = (true, source.clone());
                break;
            }
            Token::Numbered(_, mut text) | Token::Moves(mut text) => {
                (is_game, first_mover) = (true, take_mark(&mut text));
                break;
            }
            Token::Summary(_) if is_game => break,
            Token::Start(line) => start.add(line, source.offset)?,
            Token::Header(key, value) => record.add_header(key, value),
            Token::Text => source.pass_over()?,
            _ => add_note(&mut record.notes, token),
        }
        is_game |= matches!(token, Token::Declaration | Token::Start(_) | Token::Header(..));
        unread = source.clone();
    }
    *source = unread;
    record.start = start.position(first_mover)?;
    Ok(is_game.then_some((record, start.has_board())))
}

/// The last thing that mattered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Head,
    Step,
    VariationLine,
}

struct Body {
    builder: Builder,
    has_board: bool,
    is_numbered: bool,
    /// The number that the record gives to its first move.
    first_number: usize,
    last: Last,
}

impl Body {
    /// Whether `first`, with `ahead` after it, starts another game. Nothing marks that, and headers
    /// also turn up among the moves and after them, so it is told by what they lead to.
    fn ends_at(&self, first: Token, ahead: &Source) -> bool {
        if self.last == Last::VariationLine
            || matches!(first, Token::Comment(_) | Token::Bookmark(_))
        {
            return false;
        }
        let mut is_closed = self.builder.has_ended();
        let mut verdict = |token: Token| match token {
            Token::Declaration | Token::Start(_) | Token::Heading => Some(true),
            Token::Numbered(1, _) | Token::Moves(_) => Some(is_closed),
            Token::Numbered(..) | Token::Variation(_) | Token::Summary(_) => Some(false),
            Token::Header(key, _) => {
                is_closed |= self.last == Last::Step && parse_side(key).is_some();
                None
            }
            Token::Remark | Token::Comment(_) | Token::Bookmark(_) | Token::Text => None,
        };
        let mut ahead = ahead.clone();
        let mut lines = std::iter::from_fn(|| ahead.next_line().ok()?);
        verdict(first)
            .or_else(|| lines.find_map(|line| verdict(token(line, &narrow(line)))))
            .unwrap_or(false)
    }

    fn read(&mut self, token: Token, line: &str, offset: usize) -> Result<()> {
        let has_ended = self.builder.has_ended();
        match token {
            Token::Numbered(number, text) => self.read_numbered(number, text, offset)?,
            Token::Moves(mut text) => {
                while !text.is_empty() {
                    text = self.read_move(text, offset)?.trim_start_matches([' ', '\t', ',', '、']);
                }
            }
            Token::Variation(_) if self.last == Last::Head => {}
            Token::Variation(text) => {
                let (number, _) =
                    leading_number(text).context("変化 needs the number of a move")?;
                self.branch(number)?;
                self.last = Last::VariationLine;
            }
            Token::Summary(text) => match parse_summary(text, self.builder.turn()) {
                // KIF has this under moves that merely stop, and a numbered line if they were stopped.
                Some(Ending::Interrupted) if self.is_numbered => {}
                Some(ending) => {
                    self.builder.end(ending)?;
                    self.last = Last::Step;
                }
                None if has_ended => {}
                None => self.builder.notes().comments.push(line.to_owned()),
            },
            Token::Header(key, value) => self.builder.record.add_header(key, value),
            Token::Comment(_) | Token::Bookmark(_) => add_note(self.builder.notes(), token),
            Token::Remark | Token::Heading => {}
            Token::Text if has_ended || line == "封じ手" => {}
            Token::Text | Token::Declaration | Token::Start(_) => {
                bail!("{:?} is not a move, an ending or a * comment", excerpt(line))
            }
        }
        Ok(())
    }

    fn branch(&mut self, number: usize) -> Result<()> {
        let plies = number.checked_sub(self.first_number);
        self.builder.branch(plies.context("the variation starts before the first move")?)
    }

    fn read_numbered(&mut self, number: usize, text: &str, offset: usize) -> Result<()> {
        // Moves from a diagram are numbered either from 1, or on from the game that led to it.
        if self.last == Last::Head && self.has_board {
            self.first_number = number;
        }
        self.is_numbered = true;
        let expected = self.first_number.saturating_add(self.builder.plies());
        if number < expected && self.builder.is_in_variation() {
            self.branch(number)?;
        } else if !self.builder.has_ended() {
            ensure!(number == expected, "move {number} stands where move {expected} should");
        }
        let (word, rest) = split_word(text);
        let rest = match parse_word(word, self.builder.turn()) {
            Some(ending) => {
                self.builder.end(ending)?;
                self.last = Last::Step;
                rest
            }
            None => self.read_move(text, offset)?,
        };
        let rest = rest.split('#').next().unwrap_or_default().trim().trim_end_matches('+').trim();
        if !rest.is_empty() {
            let refusal = || format!("{:?} is not a time, such as ( 0:03/00:01:15)", excerpt(rest));
            self.builder.notes().time = Some(parse_time(rest).with_context(refusal)?);
        }
        Ok(())
    }

    /// Plays the move at the front of `text`, and gives the rest.
    fn read_move<'a>(&mut self, text: &'a str, offset: usize) -> Result<&'a str> {
        let Some((description, rest)) = japanese::parse(text) else {
            bail!("{:?} is not a move or an ending", excerpt(text));
        };
        let written = || excerpt(&text[..text.len() - rest.len()]);
        self.builder.play(written, offset, |position, last| description.resolve(position, last))?;
        self.last = Last::Step;
        Ok(rest)
    }
}

/// The total after the slash is worked out again when it is needed.
fn parse_time(text: &str) -> Option<Duration> {
    let time = text.strip_prefix('(')?.strip_suffix(')')?.split('/').next()?;
    let (whole, fraction) = time.trim().split_once('.').unwrap_or((time, ""));
    let fields: Vec<u32> =
        whole.split(':').map(|field| field.trim().parse().ok()).collect::<Option<_>>()?;
    let millis = format!("{fraction:0<3.3}").parse().ok()?;
    (2..=3).contains(&fields.len()).then(|| {
        let seconds = fields.iter().fold(0, |sum, &field| sum * 60 + u64::from(field));
        Duration::from_secs(seconds) + Duration::from_millis(millis)
    })
}
