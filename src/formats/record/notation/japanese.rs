//! Japanese notation: the player's mark, the square, the piece, and what tells it from its like.

use super::description::{Description, Motion, Side};
use crate::board::{Color, Move, PieceKind, Position, Square};

pub const FILES: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
pub const NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// In these tables the first spelling is the one that is written.
const MARKS: [(&str, Color); 6] = [
    ("▲", Color::Black),
    ("△", Color::White),
    ("☗", Color::Black),
    ("☖", Color::White),
    ("▼", Color::Black),
    ("▽", Color::White),
];
const SIDES: [(&str, Side); 3] = [("左", Side::Left), ("直", Side::Straight), ("右", Side::Right)];
const MOTIONS: [(&str, Motion); 5] = [
    ("上", Motion::Forward),
    ("寄", Motion::Sideways),
    ("引", Motion::Back),
    ("行", Motion::Forward),
    ("入", Motion::Forward),
];
const PROMOTIONS: [(&str, bool); 4] =
    [("不成", false), ("成らず", false), ("生", false), ("成", true)];
const PIECES: [(&str, PieceKind); 19] = [
    ("歩", PieceKind::Pawn),
    ("香", PieceKind::Lance),
    ("桂", PieceKind::Knight),
    ("銀", PieceKind::Silver),
    ("金", PieceKind::Gold),
    ("角", PieceKind::Bishop),
    ("飛", PieceKind::Rook),
    ("玉", PieceKind::King),
    ("と", PieceKind::Tokin),
    ("成香", PieceKind::PromotedLance),
    ("成桂", PieceKind::PromotedKnight),
    ("成銀", PieceKind::PromotedSilver),
    ("馬", PieceKind::Horse),
    ("龍", PieceKind::Dragon),
    ("杏", PieceKind::PromotedLance),
    ("圭", PieceKind::PromotedKnight),
    ("全", PieceKind::PromotedSilver),
    ("王", PieceKind::King),
    ("竜", PieceKind::Dragon),
];

fn spell<T: PartialEq>(table: &[(&'static str, T)], value: Option<T>) -> &'static str {
    table.iter().find(|(_, entry)| Some(entry) == value.as_ref()).map_or("", |&(word, _)| word)
}

/// Takes a word of `table` from the front of `text`, with any spaces before it.
#[inline]
fn take<T: Copy>(table: &[(&str, T)], text: &mut &str) -> Option<T> {
    let start = text.trim_start();
    // Every word starts with a character of three bytes, and most are no more than that.
    let first = start.as_bytes().first_chunk::<3>()?;
    let starts = |word: &str| {
        word.as_bytes().first_chunk() == Some(first) && (word.len() == 3 || start.starts_with(word))
    };
    let &(word, value) = table.iter().find(|(word, _)| starts(word))?;
    *text = &start[word.len()..];
    Some(value)
}

pub fn mark(color: Color) -> &'static str {
    spell(&MARKS, Some(color))
}

/// A number below 20, such as 十八.
pub fn kanji_number(number: usize) -> String {
    let units = (number % 10).checked_sub(1).map(|index| NUMERALS[index]);
    (number >= 10).then_some('十').into_iter().chain(units).collect()
}

/// As in ７六.
pub fn square_symbols(square: Square) -> [char; 2] {
    [FILES[usize::from(square.file() - 1)], NUMERALS[usize::from(square.rank() - 1)]]
}

pub fn take_mark(text: &mut &str) -> Option<Color> {
    take(&MARKS, text)
}

pub fn take_piece(text: &mut &str) -> Option<PieceKind> {
    take(&PIECES, text)
}

/// Takes a digit or a numeral from 1 to 9.
pub fn take_digit(text: &mut &str) -> Option<u8> {
    let mut symbols = text.chars();
    let digit = match symbols.next()? {
        digit @ '1'..='9' => digit as u8 - b'0',
        symbol => NUMERALS.iter().position(|&numeral| numeral == symbol)? as u8 + 1,
    };
    *text = symbols.as_str();
    Some(digit)
}

pub fn take_square(text: &mut &str) -> Option<Square> {
    let mut rest = text.trim_start();
    let square = Square::new(take_digit(&mut rest)?, take_digit(&mut rest)?)?;
    *text = rest;
    Some(square)
}

/// The name that fits a square of a diagram.
pub fn one_kanji(kind: PieceKind) -> &'static str {
    let fits = |&&(word, entry): &&(&str, _)| entry == kind && word.chars().count() == 1;
    PIECES.iter().find(fits).map_or("", |&(word, _)| word)
}

/// Reads a move from the front of `text`, whose digits are narrow, and gives the rest.
pub fn parse(mut text: &str) -> Option<(Description, &str)> {
    let color = take_mark(&mut text);
    let to = take_square(&mut text);
    let is_same = take(&[("同", ()), ("仝", ())], &mut text).is_some();
    let to = to.or_else(|| take_square(&mut text));
    if to.is_none() && !is_same {
        return None;
    }
    let mut description = Description { color, ..Description::new(take_piece(&mut text)?, to) };
    description.side = take(&SIDES, &mut text);
    description.motion = take(&MOTIONS, &mut text);
    description.promotes = take(&PROMOTIONS, &mut text);
    description.drops = take(&[("打", ())], &mut text).is_some();
    if let Some((origin, rest)) = text.trim_start().split_at_checked(4)
        && let &[b'(', file @ b'0'..=b'9', rank @ b'0'..=b'9', b')'] = origin.as_bytes()
    {
        match origin {
            "(00)" => description.drops = true,
            _ => description.from = Some(Square::new(file - b'0', rank - b'0')?),
        }
        text = rest;
    }
    Some((description, text))
}

fn write(description: &Description) -> String {
    let mut text = spell(&MARKS, description.color).to_owned();
    let words = [
        spell(&PIECES, Some(description.kind)),
        spell(&SIDES, description.side),
        spell(&MOTIONS, description.motion),
        spell(&PROMOTIONS, description.promotes),
        if description.drops { "打" } else { "" },
    ]
    .concat();
    match description.to {
        Some(to) => text.extend(square_symbols(to)),
        None if description.from.is_some() || words.chars().count() == 1 => text += "同　",
        None => text += "同",
    }
    text += &words;
    if let Some(from) = description.from {
        text.extend(['(', char::from(b'0' + from.file()), char::from(b'0' + from.rank()), ')']);
    }
    text
}

/// `mv` as books print it, such as `▲５八金右` or `△同　歩`. `previous` is where the last move went.
pub fn japanese(position: &Position, mv: Move, previous: Option<Square>) -> String {
    let mut description = Description::of(position, mv);
    // The rules of notation assume a legal move.
    let is_in_reach = mv.from().is_none_or(|from| position.attacks_from(from).contains(mv.to()));
    let is_clear = || is_in_reach && description.resolve(position, None).ok() == Some(mv);
    if position.play(mv).is_err() && !is_clear() {
        (description.from, description.drops) = (mv.from(), mv.from().is_none());
    }
    write(&Description { to: description.to.filter(|&to| Some(to) != previous), ..description })
}

/// `mv` as KIF has it, such as `５八金(49)`.
pub fn with_origin(position: &Position, mv: Move, previous: Option<Square>) -> String {
    kind_with_origin(position.mover(mv).kind(), mv, previous)
}

/// The same, for a piece that is `kind` before the move.
pub fn kind_with_origin(kind: PieceKind, mv: Move, previous: Option<Square>) -> String {
    let to = Some(mv.to()).filter(|&to| Some(to) != previous || mv.from().is_none());
    write(&Description {
        from: mv.from(),
        drops: mv.from().is_none(),
        promotes: mv.is_promotion().then_some(true),
        ..Description::new(kind, to)
    })
}
