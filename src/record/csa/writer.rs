//! Writing records in version 3.0 of the CSA format, the first to allow milliseconds.

use super::moves::{evaluation_text, move_text, sign};
use super::position::position_text;
use crate::board::Color;
use crate::record::{Ending, Record};
use crate::text::one_line;

/// What stands between two records in one file.
pub const GAME_SEPARATOR: &str = "/\n";

pub fn record_text(record: &Record) -> String {
    // A comma would start another statement.
    let field = |text: &str| one_line(text).replace(',', ";");
    let mut text = "'CSA encoding=UTF-8\nV3.0\n".to_owned();
    text.extend(
        Color::ALL
            .map(|color| format!("N{}{}\n", sign(color), field(&record.names[color.index()]))),
    );
    text.extend(record.event.iter().map(|event| format!("$EVENT:{}\n", field(event))));
    text.extend(record.comments.iter().map(|comment| format!("'{}\n", one_line(comment))));
    text += &position_text(&record.start);
    for played in &record.moves {
        text += &(move_text(&played.before, played.mv) + "\n");
        text.extend(played.time.map(|time| match time.subsec_millis() {
            0 => format!("T{}\n", time.as_secs()),
            millis => format!("T{}.{millis:03}\n", time.as_secs()),
        }));
        text.extend(evaluation_text(played).map(|evaluation| format!("'** {evaluation}\n")));
    }
    text + ending_text(record.ending) + "\n"
}

fn ending_text(ending: Ending) -> &'static str {
    match ending {
        Ending::Resignation => "%TORYO",
        Ending::Declaration => "%KACHI",
        Ending::TimeUp => "%TIME_UP",
        Ending::IllegalMove => "%ILLEGAL_MOVE",
        Ending::Foul(Color::Black) => "%+ILLEGAL_ACTION",
        Ending::Foul(Color::White) => "%-ILLEGAL_ACTION",
        Ending::Repetition => "%SENNICHITE",
        Ending::MoveLimit => "%MAX_MOVES",
        Ending::Draw => "%HIKIWAKE",
        Ending::Interrupted => "%CHUDAN",
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::board::Game;
    use crate::record::{Evaluation, RecordedMove};

    #[test]
    fn a_record_has_times_scores_and_names_that_stay_text() {
        let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
        let mut moves = RecordedMove::all_of(&game);
        moves[1].time = Some(Duration::from_millis(1012));
        let line = ["8h2b+", "3a2b", "1a1i"].map(|mv| mv.parse().unwrap()).to_vec();
        moves[1].evaluation = Some(Evaluation { score: 30, line, nodes: Some(9) });
        let record = Record {
            names: ["a\n%TORYO".to_owned(), "b,+7776FU".to_owned()],
            event: Some("杯".to_owned()),
            comments: vec!["note\r/".to_owned()],
            start: game.positions()[0],
            moves,
            ending: Ending::Resignation,
        };
        let expected = "'CSA encoding=UTF-8\nV3.0\nN+a %TORYO\nN-b;+7776FU\n$EVENT:杯\n'note /\nPI\n+\n\
            +7776FU\n-3334FU\nT1.012\n'** -30 +8822UM -3122GI #9\n%TORYO\n";
        assert_eq!(record_text(&record), expected);
    }
}
