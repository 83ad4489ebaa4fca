//! Telling what kind of line a line is.

use super::endings::parse_word;
use crate::board::Color;
use crate::formats::record::model::parse_side;
use crate::formats::record::notation::japanese::{self, take_mark, take_square};
use crate::util::text::{narrow, one_line};

const VARIATION: &str = "変化";
const SUMMARY: &str = "まで";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    /// `#KIF version=...`, which only the top of a game has.
    Declaration,
    Remark,
    Comment(&'a str),
    Bookmark(&'a str),
    Header(&'a str, &'a str),
    Start(StartLine<'a>),
    /// The titles of KIF's columns.
    Heading,
    /// A move or an ending of KIF.
    Numbered(usize, &'a str),
    /// Moves of KI2.
    Moves(&'a str),
    Variation(&'a str),
    Summary(&'a str),
    Text,
}

/// A line that says something of the start position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartLine<'a> {
    Handicap(&'a str),
    Hand(Option<Color>, &'a str),
    Frame,
    Row(&'a str),
    Turn(Color),
    /// How many moves led to a diagram, and perhaps the last of them.
    Played(&'a str),
}

/// Splits the digits from the front of `text`.
pub fn leading_number(text: &str) -> Option<(usize, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// `plain` is `line` made narrow. What people wrote is taken from `line`, as it stands.
pub fn token<'a>(line: &'a str, plain: &'a str) -> Token<'a> {
    let mut after_first = line.chars();
    after_first.next();
    match plain.as_bytes() {
        [b'#', b'K', b'I', b'F' | b'2', b' ', b'v', ..] => return Token::Declaration,
        [b'#', ..] => return Token::Remark,
        // The colons of JSON make no header.
        [b'{', b'"', ..] | [b'[', b'{', ..] => return Token::Text,
        [b'*', ..] => return Token::Comment(after_first.as_str()),
        [b'&', ..] => return Token::Bookmark(after_first.as_str()),
        [b'|', ..] => return Token::Start(StartLine::Row(&plain[1..])),
        [b'+', b'-', b'-', ..] => return Token::Start(StartLine::Frame),
        [b'9', ..] if plain.bytes().filter(|&byte| byte != b' ').eq(*b"987654321") => {
            return Token::Start(StartLine::Frame);
        }
        _ => {}
    }
    if let Some((number, rest)) = leading_number(plain)
        && let Some(rest) = rest.strip_prefix([' ', '\t', '.'])
    {
        let rest = rest.trim_start();
        return if is_step(number, rest) { Token::Numbered(number, rest) } else { Token::Text };
    }
    if starts_with_move(plain) {
        return Token::Moves(plain);
    }
    if let Some(rest) = plain.strip_prefix(SUMMARY) {
        return Token::Summary(rest);
    }
    match plain.strip_prefix("手数").map(str::trim_start) {
        Some(rest) if rest.starts_with('-') => return Token::Heading,
        Some(rest) if rest.starts_with('=') => return Token::Start(StartLine::Played(&rest[1..])),
        _ => {}
    }
    if let Some(color) = plain.strip_suffix('番').and_then(parse_side) {
        return Token::Start(StartLine::Turn(color));
    }
    if let Some(line) = start_field(plain) {
        return Token::Start(line);
    }
    match line.split_once([':', '：']).map(|(key, value)| (key.trim(), value)) {
        Some((VARIATION, _)) => Token::Variation(plain.split_once(':').unwrap_or_default().1),
        Some((key, value)) if !key.is_empty() && !key.contains(char::is_whitespace) => {
            Token::Header(key, value)
        }
        _ => Token::Text,
    }
}

/// Loosely spelt ones count too: passing over them as headers would change the position.
fn start_field(plain: &str) -> Option<StartLine<'_>> {
    let (key, value) = plain.split_once([':', ' ', '\t'])?;
    let value = value.trim_start_matches([':', ' ', '\t']);
    if key.trim_end_matches(['い', '割', 'り']).ends_with("手合") {
        return Some(StartLine::Handicap(value));
    }
    if key == "手番" {
        return parse_side(value.trim_end_matches('番')).map(StartLine::Turn);
    }
    let holder = key.strip_suffix("持駒").or(key.strip_suffix("持ち駒"))?.trim_end_matches('の');
    let color = match holder {
        "" | "攻方" | "攻め方" | "詰方" => Some(Color::Black),
        "玉方" | "受方" | "受け方" => Some(Color::White),
        side => parse_side(side),
    };
    Some(StartLine::Hand(color, value))
}

/// A mark alone is not enough: a title may put one before a player's name.
fn starts_with_move(text: &str) -> bool {
    let mut rest = text;
    match take_mark(&mut rest) {
        Some(_) => {
            rest.starts_with(|c: char| c == '同' || c.is_ascii_digit())
                || take_square(&mut rest).is_some()
        }
        None => japanese::parse(text).is_some(),
    }
}

/// Whether a numbered line is a move or an ending, rather than a title that starts with a year.
fn is_step(number: usize, text: &str) -> bool {
    let is_garbled_first = number == 1 && text.starts_with(|c: char| c.is_ascii_digit());
    let word = split_word(text).0;
    is_garbled_first || japanese::parse(text).is_some() || parse_word(word, Color::Black).is_some()
}

/// Splits what may be the word for an ending from the time or the `+` after it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', '\t', '(', '+']).unwrap_or(text.len()))
}

/// Whether only KIF, KI2 or a diagram could have this line.
pub fn is_kif(line: &str) -> bool {
    match token(line, &narrow(line)) {
        Token::Declaration | Token::Heading | Token::Numbered(..) | Token::Moves(_) => true,
        Token::Start(StartLine::Row(row)) => !row.is_ascii(),
        Token::Start(line) => line != StartLine::Frame,
        Token::Header(key, _) => parse_side(key).is_some(),
        _ => false,
    }
}

/// Whether `line` starts with a move or an ending.
pub fn is_move(line: &str) -> bool {
    matches!(token(line, &narrow(line)), Token::Numbered(..) | Token::Moves(_))
}

/// `key`, changed if any program could take its line for something other than a header.
pub fn safe_key(key: &str) -> String {
    let key = one_line(key).replace(|c: char| c.is_whitespace() || ":：".contains(c), "_");
    let plain = narrow(&key);
    let line = format!("{plain}:");
    // Some readers look only at how a line starts.
    let says_turn = key.split_once('番').is_some_and(|(side, _)| parse_side(side).is_some());
    let is_header = matches!(token(&line, &line), Token::Header(..))
        && key.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && parse_side(&key).is_none()
        && key != "手番"
        && !says_turn;
    if is_header { key } else { format!("_{key}_") }
}
