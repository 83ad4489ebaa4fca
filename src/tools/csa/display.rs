//! What the operator sees after each move.

use std::time::Duration;

use super::summary::ServerGame;
use crate::board::Color;
use crate::formats::record::MATE_SCORE;
use crate::formats::record::csa::move_text;
use crate::formats::record::picture::{self, Script};

/// The last move with its time and our score, both clocks, and the board from our side.
pub fn describe(state: &ServerGame) -> String {
    let mut parts = Vec::new();
    if let ([.., before, _], Some(last)) = (state.game.positions(), state.moves.last()) {
        let time = last.notes.time.map(|time| format!(" in {}", minutes(time))).unwrap_or_default();
        parts.push(format!("Move {}: {}{time}", before.move_number(), move_text(before, last.mv)));
        parts.extend(last.evaluation.as_ref().map(|evaluation| match evaluation.score {
            MATE_SCORE.. => format!("{} mates", state.us),
            score if score <= -MATE_SCORE => format!("{} mates", !state.us),
            score => format!("score {score:+} for {}", state.us),
        }));
    }
    for (color, clock) in Color::ALL.into_iter().zip(&state.clocks) {
        parts.extend(clock.allowance().map(|_| format!("{color} {}", minutes(clock.main_time()))));
    }
    let board = picture::draw(state.game.position(), Script::Latin, state.us, |_, text| text);
    format!("{}\n{board}", parts.join(" | "))
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
