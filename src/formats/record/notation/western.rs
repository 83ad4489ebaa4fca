//! Western notation: `P-7f`, `Bx2b+`, `S-3c=`, `G4i-5h`, `P*5e`.

use super::description::Description;
use crate::board::{Move, PieceKind, Position, Square};

/// `mv`, with its origin only if another such piece bears on the same square.
pub fn western(position: &Position, mv: Move) -> String {
    let Description { kind, side, motion, promotes, .. } = Description::of(position, mv);
    let promoted = if kind.is_promoted() { "+" } else { "" };
    let origin = mv.from().filter(|_| side.is_some() || motion.is_some());
    let origin = origin.map(|from| from.to_string()).unwrap_or_default();
    let action = match (mv.from(), position.piece_on(mv.to())) {
        (None, _) => '*',
        (_, None) => '-',
        (_, Some(_)) => 'x',
    };
    let promotion = promotes.map_or("", |promotes| if promotes { "+" } else { "=" });
    format!("{promoted}{}{origin}{action}{}{promotion}", kind.letter(), mv.to())
}

/// Letters may be in either case, a rank may be a digit, and `-` or `x` may be left out.
pub fn parse(text: &str) -> Option<Description> {
    let text = text.to_ascii_lowercase();
    let unpromoted = text.strip_prefix('+');
    let mut symbols = unpromoted.unwrap_or(&text).chars();
    let kind = PieceKind::from_letter(symbols.next()?.to_ascii_uppercase())?;
    let kind = if unpromoted.is_some() { kind.promoted()? } else { kind };
    let rest = symbols.as_str();
    let (rest, promotes) = match rest.strip_suffix(['+', '=']) {
        Some(before) => (before, Some(rest.ends_with('+'))),
        None => (rest, None),
    };
    let (rest, to) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let drops = matches!(rest, "*" | "'");
    // Only a move on the board has these signs, and saying anything of promotion rules out a drop.
    let promotes = promotes.or(rest.ends_with(['-', 'x']).then_some(false));
    let from = match rest.strip_suffix(['-', 'x']).unwrap_or(rest) {
        origin if drops || origin.is_empty() => None,
        origin => Some(square(origin)?),
    };
    Some(Description { from, drops, promotes, ..Description::new(kind, Some(square(to)?)) })
}

fn square(text: &str) -> Option<Square> {
    match *text.as_bytes() {
        [file @ b'1'..=b'9', rank @ b'1'..=b'9'] => Square::new(file - b'0', rank - b'0'),
        _ => text.parse().ok(),
    }
}
