//! The rules of shogi by example, through the public API.

mod endings;
mod entering_king;
mod moves;
mod notation;
mod starts;

use hisshi::board::{Game, Position, Square};

#[track_caller]
fn position(sfen: &str) -> Position {
    sfen.parse().unwrap()
}

#[track_caller]
fn game(text: &str) -> Game {
    text.parse().unwrap()
}

#[track_caller]
fn square(name: &str) -> Square {
    name.parse().unwrap()
}
