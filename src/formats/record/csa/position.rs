//! Positions: `PI` or the rows `P1` to `P9`, single pieces after `P+` and `P-`, then the turn.

use anyhow::{Context, Result, ensure};

use crate::board::{Color, Piece, PieceKind, Position, Setup, Square, excerpt};
use crate::formats::record::csa_move::{IN_HAND, code, parse_code, parse_sign, parse_square, sign};
use crate::formats::record::error::RecordError;
use crate::formats::record::starts::hold_the_rest;
use crate::util::text::narrow;

/// Lines that each end with a line break.
pub fn position_text(position: &Position) -> String {
    if *position == Position::start() { "PI\n+\n".to_owned() } else { rows_text(position) }
}

/// The same, with the rows even for the start.
pub fn rows_text(position: &Position) -> String {
    let cell = |square| match position.piece_on(square) {
        Some(piece) => [sign(piece.color()), code(piece.kind())].concat(),
        None => " * ".to_owned(),
    };
    let row = |rank| format!("P{rank}{}\n", Square::along_rank(rank).map(cell).collect::<String>());
    let mut text = String::from_iter((1..=9).map(row));
    for color in Color::ALL.into_iter().filter(|&color| !position.hand(color).is_empty()) {
        let held =
            |kind| [IN_HAND, code(kind)].concat().repeat(position.hand(color).count(kind).into());
        text += &format!("P{}{}\n", sign(color), PieceKind::IN_HAND.map(held).concat());
    }
    text + sign(position.turn()) + "\n"
}

/// Reads lines up to and including the one that gives the turn.
pub fn parse_position<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Position> {
    let mut setup = Setup::new(Color::Black);
    let mut takes_the_rest = None;
    let mut rows = [false; 9];
    for line in lines {
        let line = &narrow(line);
        if let Some(turn) = parse_sign(line.trim()) {
            let missing = rows.iter().position(|&seen| seen != rows.contains(&true));
            ensure!(missing.is_none(), "the position has no row P{}", missing.unwrap_or(0) + 1);
            setup.turn = turn;
            if let Some(color) = takes_the_rest {
                hold_the_rest(&mut setup, color)?;
            }
            return Ok(Position::try_from(&setup).map_err(RecordError::Impossible)?);
        }
        // Spacing differs between writers, and trailing spaces get lost.
        let packed: String = line.split_whitespace().collect();
        let mut read = || match packed.as_bytes() {
            _ if !packed.is_ascii() => None,
            [b'P', b'I', ..] => start_without(&packed[2..]).map(|start| setup = start),
            [b'P', rank @ b'1'..=b'9', ..] => {
                rows[usize::from(rank - b'1')] = true;
                // Some writers guard a row's trailing space with a dot.
                place_row(&mut setup, rank - b'0', packed[2..].trim_end_matches('.'))
            }
            [b'P', _, ..] => {
                let (color, pieces) = (parse_sign(&packed[1..2])?, &packed[2..]);
                let listed = pieces.strip_suffix("00AL").inspect(|_| takes_the_rest = Some(color));
                place_pieces(&mut setup, color, listed.unwrap_or(pieces))
            }
            _ => None,
        };
        read().with_context(|| {
            format!("{:?} is not a valid line of a CSA position", excerpt(line))
        })?;
    }
    anyhow::bail!("the position has no line + or - to say whose turn it is")
}

/// Splits ASCII text such as `82HI22KA` into squares and kinds.
fn listed_pieces(text: &str) -> impl Iterator<Item = Option<(&str, PieceKind)>> {
    (0..text.len())
        .step_by(4)
        .map(|at| Some((text.get(at..at + 2)?, parse_code(text.get(at + 2..at + 4)?)?)))
}

fn start_without(removed: &str) -> Option<Setup> {
    let mut setup = Setup::from(&Position::start());
    for piece in listed_pieces(removed) {
        let (square, kind) = piece?;
        setup.place(parse_square(square)?, None).filter(|piece| piece.kind() == kind)?;
    }
    Some(setup)
}

fn place_row(setup: &mut Setup, rank: u8, mut cells: &str) -> Option<()> {
    for square in Square::along_rank(rank) {
        let (cell, rest) = cells.split_at_checked(if cells.starts_with('*') { 1 } else { 3 })?;
        let piece = match cell {
            "*" => None,
            _ => Some(Piece::new(parse_sign(&cell[..1])?, parse_code(&cell[1..])?)),
        };
        setup.place(square, piece);
        cells = rest;
    }
    cells.is_empty().then_some(())
}

fn place_pieces(setup: &mut Setup, color: Color, pieces: &str) -> Option<()> {
    for piece in listed_pieces(pieces) {
        match piece? {
            (IN_HAND, kind) => setup.hold(color, kind, 1),
            (square, kind) => {
                let replaced = setup.place(parse_square(square)?, Some(Piece::new(color, kind)));
                replaced.is_none().then_some(())?;
            }
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sfen(text: &str) -> Result<String> {
        Ok(parse_position(text.lines())?.to_string())
    }

    #[test]
    fn the_short_forms_are_read() {
        let two_pieces = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
        assert_eq!(sfen("PI82HI22KA\n-").unwrap(), two_pieces);
        let problem = "4k4/9/4+P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1";
        assert_eq!(sfen("P-51OU00AL\nP+53TO\nP+00KI\n+").unwrap(), problem);
    }

    #[test]
    fn a_damaged_position_is_refused() {
        let whole = position_text(&"4k4/9/9/9/9/9/9/9/4K4 b P 1".parse().unwrap());
        assert!(
            whole.starts_with("P1 *  *  *  * -OU *  *  *  * \nP2")
                && whole.ends_with("\nP+00FU\n+\n")
        );
        for (text, reason) in [
            (whole.replace("P3", "P2"), "no row P3"),
            (whole.replace("-OU", ""), "not a valid line"),
            (whole.replace("00FU", "59FU"), "not a valid line"),
            (whole.replace("00FU", "00F"), "not a valid line"),
            (whole.replace("00FU", "歩"), "not a valid line"),
            (whole.replace("00FU", "00TO"), "cannot be held"),
            ("PI82KA\n-".to_owned(), "not a valid line"),
            ("PI".to_owned(), "whose turn"),
        ] {
            let error = format!("{:#}", sfen(&text).unwrap_err());
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
