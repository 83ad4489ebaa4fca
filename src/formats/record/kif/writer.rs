//! Writing KIF and KI2.

use std::fmt::Write;

use super::diagram::board_text;
use super::endings::{summary, word};
use super::token::safe_key;
use crate::formats::record::csa::comment_lines;
use crate::formats::record::model::{Ending, Notes, Record, Variation};
use crate::formats::record::notation::japanese;
use crate::formats::record::starts::{named, sides};
use crate::formats::record::steps::{Action, GameState, Step, steps};
use crate::util::text::{one_line, plain_lines};

pub const KIF_DECLARATION: &str = "#KIF version=2.0 encoding=UTF-8\n";
pub const KI2_DECLARATION: &str = "#KI2 version=2.0 encoding=UTF-8\n";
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
            text: if is_kif { KIF_DECLARATION } else { KI2_DECLARATION }.to_owned(),
            is_kif,
            sides: sides(&record.start),
            played: if keeps_number { record.start.move_number().saturating_sub(1) } else { 0 },
        };
        writer.head(record);
        writer.line(&record.main, GameState::start(record.start), Role::Main);
        writer.text
    }

    fn head(&mut self, record: &Record) {
        for remark in &record.remarks {
            self.text += &format!("# {}\n", one_line(remark));
        }
        for (key, value) in &record.headers {
            self.text += &format!("{}：{}\n", safe_key(key), one_line(value));
        }
        let named = named(&record.start);
        self.text.extend(named.map(|start| format!("手合割：{}\n", start.kif)));
        if !named.is_some_and(|start| start.is_common) {
            self.text += &board_text(&record.start, self.sides, self.played);
        }
        for (side, name) in self.sides.iter().zip(&record.names) {
            if !name.is_empty() {
                self.text += &format!("{side}：{}\n", one_line(name));
            }
        }
        if self.is_kif {
            self.text += HEADING;
        }
        self.notes(plain_lines(&record.notes.comments), &record.notes);
    }

    fn notes(&mut self, comments: impl Iterator<Item = String>, notes: &Notes) {
        self.text.extend(comments.map(|comment| format!("*{comment}\n")));
        self.text.extend(notes.bookmark.iter().map(|name| format!("&{}\n", one_line(name))));
    }

    fn line(&mut self, line: &Variation, start: GameState, role: Role) {
        let steps = steps(line, start);
        for (index, step) in steps.iter().enumerate() {
            let has_next_sibling = index == 0 && role == Role::Variation { is_last: false };
            self.step(step, !step.variations.is_empty() || has_next_sibling);
        }
        // cshogi would take the variations for more moves of the game.
        if role == Role::Main && line.end.is_none() && !line.variations.is_empty() {
            let plies = self.played as usize + steps.len();
            self.text += &summary(Ending::Interrupted, start.turn, plies, self.sides);
        }
        for step in steps.iter().rev() {
            for (index, variation) in step.variations.iter().enumerate() {
                self.text += &format!("\n変化：{}手\n", self.plies(step) + 1);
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
        let closing = match step.action {
            // The numbered line has said how. Here cshogi knows only who won.
            Action::End(Ending::Mated | Ending::TimeUp | Ending::Try) if self.is_kif => {
                summary(Ending::Resignation, *turn, self.plies(step), self.sides)
            }
            Action::End(ending) => summary(ending, *turn, self.plies(step), self.sides),
            Action::Move(_) => String::new(),
        };
        match step.action {
            Action::Move(mv) if self.is_kif => {
                let text = japanese::with_origin(position, mv, *previous);
                self.numbered(step, &text, has_variation);
            }
            Action::End(ending) if self.is_kif => {
                self.numbered(step, word(ending, *turn), has_variation)
            }
            Action::Move(mv) => self.text += &(japanese(position, mv, *previous) + "\n"),
            Action::End(_) => self.text += &closing,
        }
        self.notes(comment_lines(step), step.notes);
        if self.is_kif {
            self.text += &closing;
        }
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
