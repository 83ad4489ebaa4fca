//! The board that `d` draws.

use crate::board::{Color, PieceKind, Position, Square};

pub fn draw(position: &Position) -> String {
    let border = format!("+{}+", "-".repeat(28));
    let files: String = (1..=9).rev().map(|file| format!("{file:>3}")).collect();
    let mut lines = vec![hand(position, Color::White), format!(" {files}"), border.clone()];
    for (rank, letter) in (1..=9).zip('a'..) {
        let cell = |square| match position.piece_on(square) {
            Some(piece) => format!("{piece:>3}"),
            None => "  .".into(),
        };
        let squares = (1..=9).rev().filter_map(|file| Square::new(file, rank));
        lines.push(format!("|{} | {letter}", squares.map(cell).collect::<String>()));
    }
    let check = if position.is_in_check() { ", in check" } else { "" };
    let turn = format!("Move {}: {} to play{check}", position.move_number(), position.turn());
    lines.extend([border, hand(position, Color::Black), turn, format!("sfen {position}")]);
    lines.join("\n")
}

fn hand(position: &Position, color: Color) -> String {
    let held =
        PieceKind::IN_HAND.into_iter().filter_map(|kind| match position.hand(color).count(kind) {
            0 => None,
            1 => Some(kind.to_string()),
            count => Some(format!("{count} {kind}s")),
        });
    let held = held.collect::<Vec<_>>().join(", ");
    format!("{color} holds {}", if held.is_empty() { "nothing" } else { &held })
}
