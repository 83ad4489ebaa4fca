//! The words for endings: one on a numbered line, and a sentence after まで.

use super::prose::side_words;
use crate::board::Color;
use crate::formats::record::model::Ending;
use crate::formats::record::notation::japanese::{NUMERALS, take_mark, take_piece};

/// What starts the sentence under the moves.
pub const SUMMARY: &str = "まで";
/// What follows the word for an ending in a comment.
pub const CLOSING_COMMENT: &str = "にて終局";
const MAX_WORD_CHARS: usize = 30;

/// The word that stands where `turn`'s move would. KIF has only one for most kinds of draw.
pub fn word(ending: Ending, turn: Color) -> &'static str {
    match ending {
        Ending::Resignation => "投了",
        Ending::Mated => "詰み",
        Ending::Try => "トライ",
        Ending::Declaration => "入玉勝ち",
        Ending::TimeUp => "切れ負け",
        Ending::Disconnection => "接続切れ",
        Ending::Foul(loser) if loser != turn => "反則勝ち",
        Ending::IllegalMove | Ending::Foul(_) => "反則負け",
        Ending::Absence(loser) if loser != turn => "不戦勝",
        Ending::Absence(_) => "不戦敗",
        Ending::Repetition => "千日手",
        Ending::Impasse | Ending::MoveLimit | Ending::Draw => "持将棋",
        Ending::NoMate => "不詰",
        Ending::Sealed => "封じ手",
        Ending::Interrupted | Ending::TakeBack | Ending::Error | Ending::Other => "中断",
    }
}

fn parse_word(text: &str, turn: Color) -> Option<Ending> {
    Some(match text {
        "投了" => Ending::Resignation,
        "詰み" | "詰" => Ending::Mated,
        "トライ" => Ending::Try,
        "入玉勝ち" | "入玉宣言" | "宣言勝ち" | "勝ち宣言" => Ending::Declaration,
        "切れ負け" | "時間切れ" | "時間切れ負け" | "Time-up" => Ending::TimeUp,
        "接続切れ" | "接続切れ負け" | "切断" => Ending::Disconnection,
        "反則勝ち" | "反則手" => Ending::Foul(!turn),
        "反則負け" | "反則" => Ending::IllegalMove,
        "不戦勝" => Ending::Absence(!turn),
        "不戦敗" => Ending::Absence(turn),
        "千日手" => Ending::Repetition,
        "持将棋" => Ending::Impasse,
        "最大手数" => Ending::MoveLimit,
        "引き分け" | "引分" => Ending::Draw,
        "不詰" | "不詰み" => Ending::NoMate,
        "封じ手" => Ending::Sealed,
        "中断" => Ending::Interrupted,
        "待った" => Ending::TakeBack,
        "エラー" => Ending::Error,
        _ => return None,
    })
}

/// Whether `text` could name an ending that we do not know, and is no mistyped move.
pub fn is_unknown_word(text: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || "ー・_- ".contains(c);
    (2..=MAX_WORD_CHARS).contains(&text.chars().count())
        && text.chars().all(is_letter)
        && text.starts_with(|c: char| {
            c.is_alphabetic() && !"同仝".contains(c) && !NUMERALS.contains(&c)
        })
        && (take_piece(&mut { text }).is_none() || text.starts_with("王手"))
}

/// What follows まで57手で, for the endings that every program can read there. `sides` are the words
/// for Black and White.
pub fn summary(ending: Ending, turn: Color, sides: [&str; 2]) -> Option<String> {
    use Ending::*;
    let (mover, other, word) = (sides[turn.index()], sides[(!turn).index()], word(ending, turn));
    match ending {
        Resignation => Some(format!("{other}の勝ち")),
        TimeUp => Some(format!("時間切れにより{other}の勝ち")),
        IllegalMove | Foul(_) => Some(format!("{mover}の{word}")),
        Declaration | Try | Absence(_) | Disconnection | Other => None,
        _ => Some(word.to_owned()),
    }
}

/// What follows まで, without the number of moves.
pub fn summary_words(text: &str) -> String {
    let text: String = text.split_whitespace().collect();
    let text =
        text.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || "、,".contains(symbol));
    text.trim_start_matches('手').trim_start_matches(['で', '、']).trim_end_matches('。').to_owned()
}

/// Reads an ending's word, or a sentence that names a side. That side's result is kept, whoever is
/// to move.
pub fn parse_result(text: &str, turn: Color) -> Option<Ending> {
    let says = |word| text.contains(word);
    let of_side = |(_, side, after): (&str, Color, &str)| {
        let verdict = side_words(after).next().map_or(after, |(before, ..)| before);
        let verdict = verdict.trim_start_matches([' ', 'の']);
        let known = parse_word(verdict, side).filter(|_| verdict != "反則手");
        let loser = match known.map(|ending| ending.winner(side)) {
            Some(None) => return known,
            Some(Some(winner)) => !winner,
            None if verdict.contains(['負', '敗']) || verdict == "反則手" => side,
            None if verdict.contains('勝') => !side,
            None => return None,
        };
        Some(match () {
            () if says("不戦") => Ending::Absence(loser),
            () if (says("入玉") || says("宣言")) && loser != turn => Ending::Declaration,
            // The other endings name the loser only through the turn.
            () if loser != turn => Ending::Foul(loser),
            () if says("反則") => Ending::IllegalMove,
            () if says("接続") => Ending::Disconnection,
            () if says("切れ") => Ending::TimeUp,
            () => known.unwrap_or(Ending::Resignation),
        })
    };
    parse_word(text, turn).or_else(|| side_words(text).find_map(of_side))
}

/// As [`parse_result`], where the words could as well be a title such as 先手必勝の定跡.
pub fn parse_bare_result(text: &str, turn: Color) -> Option<Ending> {
    let text = text.trim_end_matches('。');
    let is_verdict = |(before, _, after): (&str, Color, &str)| {
        let verdict = after.trim_start_matches([' ', 'の']);
        (before.is_empty() || before.ends_with("により"))
            && (["勝ち", "負け", "勝", "勝利"].contains(&verdict)
                || parse_word(verdict, turn).is_some())
    };
    // Alone on a line, this says only that the next move was sealed.
    let is_result = text != "封じ手" && parse_word(text, turn).is_some();
    (is_result || side_words(text).any(is_verdict)).then(|| parse_result(text, turn))?
}

/// Takes an ending from the front of `text`. Its mark says nothing: ShogiDB2 writes △ for both sides.
pub fn take_ending(mut text: &str, turn: Color) -> Option<(Ending, &str)> {
    take_mark(&mut text);
    let words = text.split(['(', '+', '#']).next()?.split(SUMMARY).next()?;
    let ending = parse_word(words.trim(), turn).or_else(|| parse_bare_result(words.trim(), turn));
    Some((ending?, &text[words.len()..]))
}
