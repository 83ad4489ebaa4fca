//! Writing KIF and KI2, in the forms that even the strict grammar of Kifu-for-JS takes.

use std::fmt::Write;

use super::diagram::board_text;
use super::endings::{CLOSING_COMMENT, summary, word};
use super::prose::split_names;
use super::token::{PASS, remark_line, safe_key};
use crate::board::Color;
use crate::formats::record::model::{Ending, Notes, Record, Variation};
use crate::formats::record::notation::japanese;
use crate::formats::record::starts::{named, sides};
use crate::formats::record::steps::{Action, GameState, Step, comment_lines, steps};
use crate::util::text::{one_line, plain_lines};

const HEADING: &str = "手数----指手---------消費時間--\n";
/// The columns before the time.
const MOVE_WIDTH: usize = 13;

pub fn kif_text(record: &Record) -> String {
    Writer::write(record, true)
}

/// Each move has its own line, which is valid and is all that cshogi can read.
pub fn ki2_text(record: &Record) -> String {
    Writer::write(record, false)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Main,
    Variation { is_last: bool },
}

struct Writer {
    text: String,
    /// Where a further comment on the last step would go.
    comments_end: usize,
    is_kif: bool,
    sides: [&'static str; 2],
    /// How many moves led to the start.
    played: u32,
}

impl Writer {
    fn write(record: &Record, is_kif: bool) -> String {
        // ShogiHome finds a variation by counting from 1, whatever the diagram says.
        let keeps_number = named(&record.start).is_none() && record.main.variations.is_empty();
        let mut writer = Self {
            text: String::new(),
            comments_end: 0,
            is_kif,
            sides: sides(&record.start),
            played: if keeps_number { record.start.move_number().saturating_sub(1) } else { 0 },
        };
        writer.head(record);
        writer.line(&record.main, GameState::start(record.start), Role::Main);
        writer.text
    }

    fn head(&mut self, record: &Record) {
        for (key, value) in &record.headers {
            self.text += &format!("{}：{}\n", safe_key(key), one_line(value));
        }
        let named = named(&record.start);
        self.text.extend(named.map(|start| format!("手合割：{}\n", start.kif)));
        if !named.is_some_and(|start| start.is_common) {
            self.text += &board_text(&record.start, self.sides, self.played);
        }
        for (color, name) in Color::ALL.into_iter().zip(&record.names) {
            let mut name = one_line(name);
            // With a space before its colon, the other side's word is not taken for a header.
            if split_names(color, &name).is_some() {
                name = name.replace(':', " :").replace('：', " ：");
            }
            if !name.is_empty() {
                self.text += &format!("{}：{name}\n", self.sides[color.index()]);
            }
        }
        self.text.extend(record.remarks.iter().map(|remark| remark_line(remark)));
        if self.is_kif {
            self.text += HEADING;
        }
        self.notes(plain_lines(&record.notes.comments), &record.notes);
    }

    fn notes(&mut self, comments: impl Iterator<Item = String>, notes: &Notes) {
        self.text.extend(comments.map(|comment| format!("*{comment}\n")));
        self.comments_end = self.text.len();
        self.text.extend(notes.bookmark.iter().map(|name| format!("&{}\n", one_line(name))));
        self.text.extend(notes.remarks.iter().map(|remark| remark_line(remark)));
    }

    fn line(&mut self, line: &Variation, mut start: GameState, role: Role) {
        // In KI2, Kifu-for-JS can take the wrong square for a 同 that starts a variation.
        start.previous.take_if(|_| !self.is_kif);
        let steps = steps(line, start);
        for (index, step) in steps.iter().enumerate() {
            let has_next_sibling = index == 0 && role == Role::Variation { is_last: false };
            self.step(step, !step.variations.is_empty() || has_next_sibling);
        }
        // cshogi would take the variations for more moves, and Kifu-for-JS would have no place for them.
        let needs_closing = match &line.end {
            Some(end) => !self.is_kif && summary(end.ending, start.turn, self.sides).is_none(),
            None => role == Role::Main,
        };
        if needs_closing && !line.variations.is_empty() {
            self.close(self.played as usize + start.plies + line.plies(), "中断");
        }
        for step in steps.iter().rev() {
            for (index, variation) in step.variations.iter().enumerate() {
                self.text += &format!("\n変化：{}手\n", self.plies(step) + 1);
                self.comments_end = self.text.len();
                self.line(
                    variation,
                    step.before,
                    Role::Variation { is_last: index + 1 == step.variations.len() },
                );
            }
        }
    }

    fn plies(&self, step: &Step) -> usize {
        self.played as usize + step.before.plies
    }

    fn step(&mut self, step: &Step, has_variation: bool) {
        let GameState { position, turn, previous, .. } = &step.before;
        match step.action {
            Action::Move(mv) if self.is_kif => {
                let text = japanese::with_origin(position, mv, *previous);
                self.numbered(step, &text, has_variation);
            }
            Action::Pass if self.is_kif => self.numbered(step, PASS, has_variation),
            Action::End(ending) if self.is_kif => {
                return self.kif_ending(step, ending, has_variation);
            }
            Action::Move(mv) => self.text += &(japanese(position, mv, *previous) + "\n"),
            Action::Pass => self.text += &format!("{}{PASS}\n", japanese::mark(*turn)),
            Action::End(ending) => return self.ki2_ending(step, ending),
        }
        self.notes(comment_lines(step), step.notes);
    }

    fn kif_ending(&mut self, step: &Step, ending: Ending, has_variation: bool) {
        let turn = step.before.turn;
        self.numbered(step, step.word.unwrap_or(word(ending, turn)), has_variation);
        self.notes(comment_lines(step), step.notes);
        // The numbered line has said how. Here cshogi knows only who won.
        let is_foul = matches!(ending, Ending::IllegalMove | Ending::Foul(_));
        let words = match ending.winner(turn).filter(|_| !is_foul) {
            Some(winner) => Some(format!("{}の勝ち", self.sides[winner.index()])),
            None => summary(ending, turn, self.sides),
        };
        words.inspect(|words| self.close(self.plies(step), words));
    }

    /// Nothing may follow まで, so the ending's notes join the last move's. An ending that cannot be
    /// said there is a comment, as 81Dojo writes them: 先手の勝ち alone would be read as a resignation.
    fn ki2_ending(&mut self, step: &Step, ending: Ending) {
        let turn = step.before.turn;
        let words = summary(ending, turn, self.sides);
        let closing = match ending {
            _ if words.is_some() => None,
            Ending::Declaration | Ending::Absence(_) => {
                Some(format!("{}の{}", self.sides[turn.index()], word(ending, turn)))
            }
            _ => Some(step.word.unwrap_or(word(ending, turn)).to_owned()),
        };
        let comments = comment_lines(step)
            .chain(step.notes.bookmark.as_deref().map(one_line))
            .chain(closing.map(|words| words + CLOSING_COMMENT));
        let comments = String::from_iter(comments.map(|comment| format!("*{comment}\n")));
        self.text.insert_str(self.comments_end, &comments);
        self.text.extend(step.notes.remarks.iter().map(|remark| remark_line(remark)));
        words.inspect(|words| self.close(self.plies(step), words));
    }

    fn close(&mut self, plies: usize, words: &str) {
        self.text += &format!("まで{plies}手で{words}\n");
    }

    fn numbered(&mut self, step: &Step, text: &str, has_variation: bool) {
        let number = self.plies(step) + 1;
        let _ = write!(self.text, "{number:>4} {text}");
        let width: usize = text.chars().map(|symbol| if symbol.is_ascii() { 1 } else { 2 }).sum();
        if step.notes.time.is_some() || has_variation {
            self.text += &" ".repeat(MOVE_WIDTH.saturating_sub(width).max(1));
        }
        if let Some((time, total)) = step.times() {
            let (time, total) = (time.as_secs(), total.as_secs());
            let (hours, minutes, seconds) = (total / 3600, total / 60 % 60, total % 60);
            let _ = write!(self.text, "({:>2}:{:02}/", time / 60, time % 60);
            let _ = write!(self.text, "{hours:02}:{minutes:02}:{seconds:02})");
        }
        self.text += if has_variation { "+\n" } else { "\n" };
    }
}
