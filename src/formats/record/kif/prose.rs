//! What people and sites put among free words, and a reader must not pass over: moves, the side to
//! move, a second name, or the top of the next game.

use crate::board::Color;
use crate::formats::record::model::{SIDES, parse_side};
use crate::formats::record::notation::japanese::{self, NUMERALS, take_mark};

/// What stands between moves.
pub const SEPARATORS: [char; 5] = [' ', '\t', ',', '、', '+'];

/// Headers that describe a game. A move in one of them is only mentioned.
#[rustfmt::skip]
const DESCRIPTIVE_KEYS: [&str; 38] = [
    "先手", "後手", "下手", "上手", "開始日時", "終了日時", "対局日", "日時", "棋戦", "表題", "戦型", "戦法",
    "先手の戦型", "後手の戦型", "持ち時間", "消費時間", "場所", "掲載", "備考", "振り駒", "対局ID", "記録ID",
    "作品番号", "作品名", "作者", "発表誌", "発表年月", "出典", "手数", "分類", "完全性", "受賞", "メモ",
    "コメント", "解説", "ヒント", "昼休前", "封じ手",
];
const START_KEYS: [&str; 3] = ["手合割", "後手の持駒", "上手の持駒"];
const FIRST_LINES: [&str; 4] = ["\u{feff}", "#KIF ", "#KI2 ", "# ----"];

pub fn is_descriptive(key: &str) -> bool {
    DESCRIPTIVE_KEYS.contains(&key)
}

/// `plain` from its first move on, as in `初手より ▲７六歩 △３四歩`.
pub fn find_moves(plain: &str) -> Option<&str> {
    let is_move = |&at: &usize| {
        let text = &plain[at..];
        if !text.starts_with(|c: char| c.is_ascii_digit() || "▲△☗☖▼▽".contains(c)) {
            return false;
        }
        let Some((said, rest)) = japanese::parse(text) else { return false };
        // 第12王位戦 holds no move.
        let is_word =
            plain[..at].ends_with([' ', ':']) && (rest.is_empty() || rest.starts_with(' '));
        said.color.is_some()
            || text.chars().nth(1).is_some_and(|c| NUMERALS.contains(&c))
            || is_word
    };
    plain.char_indices().map(|(at, _)| at).find(is_move).map(|at| &plain[at..])
}

/// Whether `text` is a run of moves, and not a sentence that mentions one.
pub fn is_all_moves(mut text: &str) -> bool {
    while let Some((_, rest)) = japanese::parse(text) {
        text = rest.trim_start_matches(SEPARATORS);
    }
    // A number, a time or an ending may follow.
    text.is_empty()
        || text.starts_with(|c: char| c.is_ascii_digit() || c == '(')
        || text.starts_with("まで")
        || take_mark(&mut text).is_some()
}

/// Reads a line that only says who is to move, such as `後手番です` or `手番は△`.
pub fn parse_turn(plain: &str) -> Option<Color> {
    let text =
        plain.trim_matches([' ', '(', ')', '【', '】', '[', ']', '。']).trim_end_matches("です");
    let text = text.trim_start_matches("次は");
    let before = ["の手番", "の番", "番", " to move"].iter().find_map(|end| text.strip_suffix(end));
    parse_player(before.or(text.strip_prefix("手番は"))?)
}

/// Reads `後手`, `△`, `△後手`, `Gote` or `White`.
pub fn parse_player(mut text: &str) -> Option<Color> {
    let mark = take_mark(&mut text);
    match text.trim().to_ascii_lowercase().as_str() {
        "" => mark,
        "black" | "sente" | "先" => Some(Color::Black),
        "white" | "gote" | "後" => Some(Color::White),
        side => parse_side(side),
    }
}

/// The side that longer words seem to give the move to.
pub fn mentioned_turn(plain: &str) -> Option<Color> {
    let heading = plain.find("手番").unwrap_or(plain.len());
    side_words(plain).find_map(|(before, color, after)| {
        let follows =
            ["番", "の番", "の手番", "から", "が指"].iter().any(|word| after.starts_with(word));
        (follows || heading < before.len()).then_some(color)
    })
}

/// Each word for a side in `text`, with what stands before and after it.
pub fn side_words(text: &str) -> impl Iterator<Item = (&str, Color, &str)> {
    text.match_indices(['先', '後', '下', '上']).filter_map(|(at, _)| {
        let (word, after) = text[at..].split_at_checked(SIDES[0][0].len())?;
        Some((&text[..at], parse_side(word)?, after))
    })
}

/// Splits Gekisashi's `one / 後手: two`, the value of `color`'s header, into the two names.
pub fn split_names(color: Color, value: &str) -> Option<(&str, &str)> {
    side_words(value).find_map(|(before, other, after)| {
        let first = before.trim_end_matches([' ', '　', '\t', '/', '／']);
        let second = after.strip_prefix([':', '：'])?;
        (other != color && first.len() < before.len()).then_some((first, second))
    })
}

/// Where another game starts within `line`, in files that were joined with no line break.
pub fn start_of_next_game(line: &str) -> Option<usize> {
    let start = |(at, symbol): (usize, &str)| match symbol {
        ":" | "：" if line[..at].ends_with(|c: char| c.is_ascii_digit()) => None,
        ":" | "：" => {
            let keys = DESCRIPTIVE_KEYS.iter().chain(&START_KEYS);
            keys.filter_map(|key| line[..at].strip_suffix(key)).map(str::len).min()
        }
        _ => FIRST_LINES.iter().any(|first| line[at..].starts_with(first)).then_some(at),
    };
    line.match_indices([':', '：', '#', '\u{feff}']).find_map(start).filter(|&at| at > 0)
}
