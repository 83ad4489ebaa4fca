//! Writing CSA records: version 2.2, which every program reads, unless milliseconds need 3.0.

use std::fmt::Write;

use super::position::position_text;
use super::words::{ILLEGAL_MOVE, NOTE, csa_key, ending_word, escape_note, lost_word};
use crate::board::Color;
use crate::formats::record::csa_move::{move_text, sign};
use crate::formats::record::model::Record;
use crate::formats::record::steps::{Action, GameState, Step, comment_lines, steps};
use crate::util::text::{one_line, plain_lines};

/// What stands between two records in one file.
pub const GAME_SEPARATOR: &str = "/\n";

/// The main line, which must have no pass.
pub fn record_text(record: &Record) -> String {
    text_in(record, "UTF-8", true)
}

pub fn text_in(record: &Record, encoding: &str, keeps_millis: bool) -> String {
    let steps = steps(&record.main, GameState::start(record.start));
    let millis = |step: &Step| {
        step.notes.time.filter(|_| keeps_millis).map_or(0, |time| time.subsec_millis())
    };
    let version = if steps.iter().any(|step| millis(step) > 0) { "3.0" } else { "2.2" };
    // A comma would start another statement.
    let field = |text: &str| one_line(text).replace(',', ";");
    let mut text = format!("'CSA encoding={encoding}\nV{version}\n");
    for (color, name) in Color::ALL.into_iter().zip(&record.names) {
        if !name.is_empty() {
            text += &format!("N{}{}\n", sign(color), field(name));
        }
    }
    for (key, value) in &record.headers {
        let key = field(csa_key(key, value)).replace([':', '：'], "_");
        let value = if key == NOTE { field(&escape_note(value)) } else { field(value) };
        text += &format!("${key}:{value}\n");
    }
    for remark in &record.remarks {
        let guard = if remark.starts_with('*') { " " } else { "" };
        text += &format!("'{guard}{}\n", one_line(remark));
    }
    text += &position_text(&record.start);
    let comment = |comment| format!("'*{comment}\n");
    text.extend(plain_lines(&record.notes.comments).map(comment));
    let legal_moves = record.main.moves.len();
    for (index, step) in steps.iter().enumerate() {
        let _ = match step.action {
            Action::Move(mv) if index == legal_moves => {
                // As shogi-server has it. Other readers would try to play it.
                text += &format!("'{ILLEGAL_MOVE}({})\n", move_text(&step.before.position, mv));
                text.extend(comment_lines(step).map(comment));
                continue;
            }
            Action::Move(mv) => writeln!(text, "{}", move_text(&step.before.position, mv)),
            Action::End(_) if index > legal_moves => writeln!(text, "%{ILLEGAL_MOVE}"),
            Action::End(ending) => writeln!(text, "%{}", ending_word(ending, step.word)),
            Action::Pass => unreachable!("the caller has refused passes"),
        };
        text.extend(step.notes.time.map(|time| match millis(step) {
            0 => format!("T{}\n", time.as_secs()),
            millis => format!("T{}.{millis:03}\n", time.as_secs()),
        }));
        text.extend(lost_word(step.word).into_iter().chain(comment_lines(step)).map(comment));
    }
    text
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::board::Game;
    use crate::formats::record::{EVENT, Ending, Evaluation, RecordedMove, Variation};

    #[test]
    fn a_record_has_times_scores_and_names_that_stay_text() {
        let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
        let mut moves = RecordedMove::all_of(&game);
        moves[1].notes.time = Some(Duration::from_millis(1012));
        let line = ["8h2b+", "3a2b", "1a1i"].map(|mv| mv.parse().unwrap()).to_vec();
        moves[1].evaluation = Some(Evaluation { score: 30, line, nodes: Some(9), depth: None });
        let record = Record {
            names: ["a\n%TORYO".to_owned(), "b,+7776FU".to_owned()],
            headers: vec![(EVENT.to_owned(), "杯".to_owned())],
            remarks: vec!["note\r/".to_owned()],
            main: Variation::new(moves, Some(Ending::Resignation)),
            ..Record::new(game.positions()[0])
        };
        let expected = "'CSA encoding=UTF-8\nV3.0\nN+a %TORYO\nN-b;+7776FU\n$EVENT:杯\n'note /\nPI\n+\n\
            +7776FU\n-3334FU\nT1.012\n'** -30 +8822UM -3122GI #9\n%TORYO\n";
        assert_eq!(record_text(&record), expected);
    }
}
