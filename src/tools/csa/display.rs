//! What the operator sees after each move.

use std::time::Duration;

use super::summary::ServerGame;
use crate::board::Color;
use crate::formats::record::MATE_SCORE;
use crate::formats::record::csa::{line_texts, move_text};
use crate::formats::record::picture::{self, Script};

/// The last move with its time, what our search made of it, both clocks, and the board from our side.
pub fn describe(state: &ServerGame) -> String {
    let mut parts = Vec::new();
    let evaluation = state.moves.last().and_then(|last| last.evaluation.as_ref());
    if let ([.., before, _], Some(last)) = (state.game.positions(), state.moves.last()) {
        let time = last.notes.time.map(|time| format!(" in {}", minutes(time))).unwrap_or_default();
        parts.push(format!("Move {}: {}{time}", before.move_number(), move_text(before, last.mv)));
        parts.extend(evaluation.map(|evaluation| match evaluation.score {
            MATE_SCORE.. => format!("{} mates", state.us),
            score if score <= -MATE_SCORE => format!("{} mates", !state.us),
            score => format!("score {score:+} for {}", state.us),
        }));
        parts.extend(evaluation.map(|evaluation| match evaluation.depth {
            Some(depth) => format!("depth {depth}"),
            None => "book".to_owned(),
        }));
    }
    for (color, clock) in Color::ALL.into_iter().zip(&state.clocks) {
        parts.extend(clock.allowance().map(|_| format!("{color} {}", minutes(clock.main_time()))));
    }
    let board = picture::draw(state.game.position(), Script::Latin, state.us, |_, text| text);
    let line = evaluation.map_or(&[][..], |evaluation| &evaluation.line);
    let line = Vec::from_iter(line_texts(*state.game.position(), line)).join(" ");
    let line = if line.is_empty() { line } else { format!("Expecting {line}\n") };
    format!("{}\n{line}{board}", parts.join(" | "))
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
