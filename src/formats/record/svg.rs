//! A position drawn as SVG, for a notebook or a page.

use std::fmt::Write;

use super::notation::japanese::{NUMERALS, kanji_number, mark, one_kanji};
use crate::board::{Color, Move, PieceKind, Position, Square};

const CELL: u32 = 24;
/// The board's corner. White's hand is to its left, and Black's to its right.
const LEFT: u32 = 32;
const TOP: u32 = 16;
const SIDE: u32 = 9 * CELL;
const WIDTH: u32 = LEFT + SIDE + 46;
const HEIGHT: u32 = TOP + SIDE + 6;

fn corner(square: Square) -> (u32, u32) {
    (LEFT + CELL * u32::from(9 - square.file()), TOP + CELL * u32::from(square.rank() - 1))
}

/// The board as Black sees it, with the squares of `last` marked.
pub fn draw(position: &Position, last: Option<Move>, scale: f64) -> String {
    let [width, height] = [WIDTH, HEIGHT].map(|size| f64::from(size) * scale);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="serif" text-anchor="middle"><title>{position}</title><rect width="100%" height="100%" fill="#fdf3dc"/>"##
    );
    for (x, y) in last.iter().flat_map(|mv| mv.from().into_iter().chain([mv.to()])).map(corner) {
        let _ = write!(
            svg,
            r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="#f3c96b"/>"##
        );
    }
    let line = |at| format!("M{} {TOP}v{SIDE}M{LEFT} {}h{SIDE}", LEFT + at * CELL, TOP + at * CELL);
    let _ = write!(
        svg,
        r#"<path d="{}" stroke="black" stroke-width="0.7"/>"#,
        String::from_iter((0..=9).map(line))
    );
    let mut text = |(x, y): (u32, u32), size: u32, color: Color, symbol: &str| {
        let turned = if color == Color::White { " rotate(180)" } else { "" };
        let _ = write!(
            svg,
            r#"<text transform="translate({x} {y}){turned}" dy="0.36em" font-size="{size}">{symbol}</text>"#
        );
    };
    for (index, numeral) in (0..).zip(NUMERALS) {
        let middle = index * CELL + CELL / 2;
        text((LEFT + middle, TOP / 2), 10, Color::Black, &(9 - index).to_string());
        text((LEFT + SIDE + 8, TOP + middle), 10, Color::Black, &numeral.to_string());
    }
    for (square, piece) in position.pieces() {
        let (x, y) = corner(square);
        text((x + CELL / 2, y + CELL / 2), 19, piece.color(), one_kanji(piece.kind()));
    }
    for color in Color::ALL {
        let mut symbols = mark(color).to_owned();
        for kind in PieceKind::IN_HAND {
            let count = usize::from(position.hand(color).count(kind));
            symbols.extend((count > 0).then(|| one_kanji(kind)));
            symbols.extend((count > 1).then(|| kanji_number(count)));
        }
        let step = (SIDE / symbols.chars().count() as u32).min(17);
        for (index, symbol) in (0..).zip(symbols.chars()) {
            let along = index * step + step / 2;
            let place = match color {
                Color::Black => (WIDTH - LEFT / 2, TOP + along),
                Color::White => (LEFT / 2, TOP + SIDE - along),
            };
            text(place, step - 1, color, &symbol.to_string());
        }
    }
    svg + "</svg>"
}
