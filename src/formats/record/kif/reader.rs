//! Reading one game of KIF or KI2, or one diagram.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::endings::{
    CLOSING_COMMENT, SUMMARY, is_unknown_word, parse_bare_result, parse_result, summary_words,
    take_ending,
};
use super::head::{add_header, add_note, read_head};
use super::prose::{SEPARATORS, start_of_next_game};
use super::token::{
    StartLine, Token, leading_number, moves_among_words, numbered_step, remark_text, take_pass,
    token,
};
use crate::board::{Color, excerpt};
use crate::formats::record::builder::{Builder, CLOSING_LINES};
use crate::formats::record::error::RecordError;
use crate::formats::record::model::{Ending, Record, parse_side};
use crate::formats::record::notation::japanese;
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
        let Some(mut line) = source.next_line()? else { break };
        if let Some(at) = start_of_next_game(line)
            && body.holds_steps(&line[..at])
        {
            *source = before.clone();
            line = source.take(at)?.trim_end();
        }
        let plain = narrow(line);
        let token = token(line, &plain);
        if token == Token::Text && !body.builder.has_ended() && body.read_loose_ending(&plain)? {
            has_looked_ahead = false;
            continue;
        }
        let is_filler =
            matches!(token, Token::Header(..) | Token::Remark | Token::Rule | Token::Text);
        if !(is_filler && has_looked_ahead || body.is_next(token, &plain))
            && body.ends_at(token, source)
        {
            *source = before;
            break;
        }
        has_looked_ahead = is_filler
            || has_looked_ahead && matches!(token, Token::Comment(_) | Token::Bookmark(_));
        if token == Token::Text {
            source.pass_over()?;
        }
        body.read(token, line, &plain, source.offset)?;
    }
    body.read_closing_comment()?;
    body.builder.finish().map(Some)
}

/// The last thing that mattered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Head,
    Step,
    VariationLine,
    /// A rule under the moves, which a footer may follow.
    Rule,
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
            Token::Start(StartLine::Turn(_)) => None,
            Token::Declaration | Token::Start(_) | Token::Heading => Some(true),
            Token::Numbered(1, _) | Token::Moves(_) => Some(is_closed),
            Token::Numbered(..) | Token::Variation(_) | Token::Summary => Some(false),
            Token::Header(key, _) => {
                is_closed |= self.last != Last::Head && parse_side(key).is_some();
                None
            }
            Token::Remark | Token::Rule | Token::Comment(_) | Token::Bookmark(_) | Token::Text => {
                None
            }
        };
        verdict(first)
            .or_else(|| ahead.lines_ahead().find_map(|line| verdict(token(line, &narrow(line)))))
            .unwrap_or(false)
    }

    fn next_number(&self) -> usize {
        self.first_number.saturating_add(self.builder.plies())
    }

    /// Whether a line that is not understood has the next move's number, and so is no title.
    fn is_next(&self, token: Token, plain: &str) -> bool {
        token == Token::Text
            && !self.builder.has_ended()
            && leading_number(plain).is_some_and(|(number, _)| number == self.next_number())
    }

    fn holds_steps(&self, line: &str) -> bool {
        let plain = narrow(line);
        let token = token(line, &plain);
        matches!(token, Token::Numbered(..) | Token::Moves(_) | Token::Summary)
            || self.is_next(token, &plain)
    }

    fn read(&mut self, token: Token, line: &str, plain: &str, offset: usize) -> Result<()> {
        let has_ended = self.builder.has_ended();
        let has_moves = moves_among_words(token, plain).is_some();
        match token {
            Token::Numbered(..) | Token::Moves(_) | Token::Summary => {
                self.read_steps(plain, offset)?;
                self.builder.notes().remarks.extend(remark_text(line));
            }
            Token::Variation(_) if self.last == Last::Head => {}
            Token::Variation(text) => {
                let (number, _) =
                    leading_number(text).context("変化 needs the number of a move")?;
                self.branch(number)?;
                self.last = Last::VariationLine;
            }
            Token::Header(..) | Token::Text if has_moves && !has_ended => {
                bail!(RecordError::WordsFirst(excerpt(line)))
            }
            Token::Header(key, value) => add_header(&mut self.builder.record, key, value),
            Token::Comment(_) | Token::Bookmark(_) => {
                add_note(self.builder.notes(), token);
                if line.ends_with(CLOSING_COMMENT) {
                    self.last = Last::Step;
                }
            }
            Token::Rule if self.last == Last::Step => self.last = Last::Rule,
            Token::Remark => self.builder.notes().remarks.extend(remark_text(line)),
            Token::Rule | Token::Heading => {}
            Token::Text
                if has_moves || has_ended && parse_result(plain, self.builder.turn()).is_some() =>
            {
                self.builder.notes().comments.push(line.to_owned())
            }
            Token::Text
                if has_ended
                    || line == "封じ手"
                    || self.last == Last::Rule && !self.is_next(token, plain) =>
            {
                self.builder.record.stray_lines.push(line.to_owned())
            }
            Token::Start(StartLine::Turn(_)) => {
                bail!("the side to move must come before the moves")
            }
            Token::Text | Token::Declaration | Token::Start(_) => {
                bail!(RecordError::NotKifLine(excerpt(line)))
            }
        }
        Ok(())
    }

    fn branch(&mut self, number: usize) -> Result<()> {
        self.read_closing_comment()?;
        let plies = number.checked_sub(self.first_number);
        self.builder.branch(plies.context("the variation starts before the first move")?)
    }

    /// Reads moves, passes and endings, each of which may have a number and a time.
    fn read_steps(&mut self, mut text: &str, offset: usize) -> Result<()> {
        while !text.is_empty() && !text.starts_with('#') {
            if text.starts_with(SUMMARY) {
                return self.read_summary(text);
            }
            if let Some((number, rest)) = numbered_step(text) {
                self.check_number(number)?;
                text = rest;
            }
            text = self.read_step(text, offset)?;
            text = self.read_time(text)?;
            self.last = Last::Step;
        }
        Ok(())
    }

    fn check_number(&mut self, number: usize) -> Result<()> {
        // Moves from a diagram are numbered either from 1, or on from the game that led to it.
        // lishogi's studies count a handicap game as if Black had made the first move.
        let skips_first = number == 2 && self.builder.turn() == Color::White;
        if self.last == Last::Head && (self.has_board || skips_first) {
            self.first_number = number;
        }
        self.is_numbered = true;
        let expected = self.next_number();
        if number < expected && self.builder.is_in_variation() {
            self.branch(number)?;
        } else if !self.builder.has_ended() {
            ensure!(number == expected, RecordError::MoveOrder { found: number, expected });
        }
        Ok(())
    }

    /// Takes the move, the pass or the ending from the front of `text`.
    fn read_step<'a>(&mut self, text: &'a str, offset: usize) -> Result<&'a str> {
        if let Some((description, rest)) = japanese::parse(text) {
            let written = || excerpt(&text[..text.len() - rest.len()]);
            self.builder
                .play(written, offset, |position, last| Ok(description.resolve(position, last)?))?;
            Ok(rest)
        } else if let Some(rest) = take_pass(text) {
            self.builder.pass().map(|()| rest)
        } else if let Some((ending, rest)) = take_ending(text, self.builder.turn()) {
            self.builder.end(ending).map(|()| rest)
        } else {
            bail!(RecordError::NotKifMove(excerpt(text)))
        }
    }

    /// Takes any time from the front of `text`.
    fn read_time<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let mut text = text.trim_start_matches(SEPARATORS);
        if text.starts_with('(') {
            let time;
            (time, text) = text.split_at(text.find(')').map_or(text.len(), |at| at + 1));
            let refusal = || RecordError::NotKifTime(excerpt(time));
            self.builder.notes().time = Some(parse_time(time).ok_or_else(refusal)?);
            // IS-SHOGI writes the time twice.
            text = text.trim_start().strip_prefix(time).unwrap_or(text);
        }
        Ok(text.trim_start_matches(SEPARATORS))
    }

    /// Reads `まで57手で先手の勝ち`.
    fn read_summary(&mut self, line: &str) -> Result<()> {
        self.read_closing_comment()?;
        let words = summary_words(&line[SUMMARY.len()..]);
        let turn = self.builder.turn();
        let ending = parse_result(&words, turn);
        match ending {
            // KIF has this under moves that merely stop, and a numbered line if they were stopped.
            Some(Ending::Interrupted) if self.is_numbered => return Ok(()),
            Some(ending) if ending.winner(turn).is_some() => self.builder.conclude(ending)?,
            Some(ending) => self.builder.end(ending)?,
            None if !self.builder.has_ended() && is_unknown_word(&words) => {
                self.builder.end_by(&words)?;
            }
            None if words.is_empty() && self.builder.has_ended() => {}
            None => self.builder.notes().comments.push(line.to_owned()),
        }
        if ending.is_some() && words.contains(':') {
            self.builder.notes().comments.push(line.to_owned());
        }
        self.last = Last::Step;
        Ok(())
    }

    /// Says whether `plain` was a result with no まで, or a numbered ending in an unknown word.
    fn read_loose_ending(&mut self, plain: &str) -> Result<bool> {
        let numbered = leading_number(plain).filter(|_| self.is_next(Token::Text, plain));
        if let Some(rest) = numbered.and_then(|(_, rest)| rest.strip_prefix([' ', '\t', '.'])) {
            let (word, time) = rest.split_at(rest.find(['(', '+']).unwrap_or(rest.len()));
            if !is_unknown_word(word.trim()) {
                return Ok(false);
            }
            self.builder.end_by(word.trim())?;
            let rest = self.read_time(time)?;
            ensure!(rest.is_empty(), RecordError::AfterEnd(format!("{:?}", excerpt(rest))));
        } else if let Some(ending) = parse_bare_result(plain, self.builder.turn()) {
            self.builder.end(ending)?;
        } else {
            return Ok(false);
        }
        self.last = Last::Step;
        Ok(true)
    }

    /// 81Dojo has no line for most endings, only a comment on the last move: `*時間切れにて終局`.
    fn read_closing_comment(&mut self) -> Result<()> {
        let turn = self.builder.turn();
        if self.builder.has_ended() {
            return Ok(());
        }
        let comments = &mut self.builder.notes().comments;
        let closing =
            comments.iter().enumerate().rev().take(CLOSING_LINES).find_map(|(index, comment)| {
                let words = comment.strip_suffix(CLOSING_COMMENT)?;
                let ending = parse_bare_result(words, turn);
                (ending.is_some() || is_unknown_word(words))
                    .then(|| (index, ending, words.to_owned()))
            });
        let Some((index, ending, word)) = closing else { return Ok(()) };
        comments.remove(index);
        match ending {
            Some(ending) => self.builder.end(ending),
            None => self.builder.end_by(&word),
        }
    }
}

/// The total after the slash is worked out again when it is needed.
fn parse_time(text: &str) -> Option<Duration> {
    let time = text.strip_prefix('(')?.strip_suffix(')')?.split('/').next()?;
    let (whole, fraction) = time.trim().split_once('.').unwrap_or((time, ""));
    let (mut seconds, mut fields) = (0, 0);
    for field in whole.split(':').take(4) {
        (seconds, fields) =
            (seconds * 60 + u64::from(field.trim().parse::<u32>().ok()?), fields + 1);
    }
    let millis = if fraction.is_empty() { 0 } else { format!("{fraction:0<3.3}").parse().ok()? };
    (2..=3).contains(&fields).then(|| Duration::from_secs(seconds) + Duration::from_millis(millis))
}
