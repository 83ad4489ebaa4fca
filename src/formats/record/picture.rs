//! A position drawn for a terminal. Unlike a KIF diagram, it is not meant to be read back.

use super::kif::hand_text;
use super::notation::japanese::{FILES, NUMERALS, mark, one_kanji};
use crate::board::{Color, PieceKind, Position, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Script {
    /// 歩, with a v before the pieces that face down the screen
    Kanji,
    /// P for Black and p for White
    Latin,
}

/// The hands and the board, as `bottom` sees them. `paint` may colour the text of each square.
pub fn draw(
    position: &Position,
    script: Script,
    bottom: Color,
    paint: impl Fn(Square, String) -> String,
) -> String {
    let (mut files, mut ranks) = ([9, 8, 7, 6, 5, 4, 3, 2, 1], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    if bottom == Color::White {
        std::mem::swap(&mut files, &mut ranks);
    }
    // In either script a square is three columns wide.
    let cell = |square| match (script, position.piece_on(square)) {
        (Script::Latin, Some(piece)) => format!("{piece:>3}"),
        (Script::Latin, None) => "  .".to_owned(),
        (Script::Kanji, Some(piece)) => {
            format!(
                "{}{}",
                if piece.color() == bottom { ' ' } else { 'v' },
                one_kanji(piece.kind())
            )
        }
        (Script::Kanji, None) => " ・".to_owned(),
    };
    let heading = files.map(|file: u8| match script {
        Script::Latin => format!("{file:>3}"),
        Script::Kanji => format!(" {}", FILES[usize::from(file - 1)]),
    });
    let border = format!("+{}+", "-".repeat(28));
    let mut lines =
        vec![hand(position, script, !bottom), format!(" {}", heading.concat()), border.clone()];
    for rank in ranks {
        let squares = files.iter().filter_map(|&file| Square::new(file, rank));
        let cells: String = squares.map(|square| paint(square, cell(square))).collect();
        let letter = char::from(b'a' + rank - 1);
        lines.push(match script {
            Script::Latin => format!("|{cells} | {letter}"),
            Script::Kanji => format!("|{cells} | {} {letter}", NUMERALS[usize::from(rank - 1)]),
        });
    }
    lines.extend([border, hand(position, script, bottom)]);
    lines.join("\n")
}

fn hand(position: &Position, script: Script, color: Color) -> String {
    if script == Script::Kanji {
        return format!("{}持駒：{}", mark(color), hand_text(position, color));
    }
    let held =
        PieceKind::IN_HAND.into_iter().filter_map(|kind| match position.hand(color).count(kind) {
            0 => None,
            1 => Some(kind.to_string()),
            count => Some(format!("{count} {kind}s")),
        });
    let held = held.collect::<Vec<_>>().join(", ");
    format!("{color} holds {}", if held.is_empty() { "nothing" } else { &held })
}
