//! The board that `d` draws.

use crate::board::{Color, Position};
use crate::formats::record::picture::{self, Script};

pub fn draw(position: &Position) -> String {
    let board = picture::draw(position, Script::Latin, Color::Black, |_, text| text);
    let (number, turn) = (position.move_number(), position.turn());
    let check = if position.is_in_check() { ", in check" } else { "" };
    format!("{board}\nMove {number}: {turn} to play{check}\nsfen {position}")
}
