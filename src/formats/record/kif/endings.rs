//! The words for endings: one on a numbered line, and a sentence after まで.

use crate::board::Color;
use crate::formats::record::model::{Ending, parse_side};

/// The word that stands where `turn`'s move would. KIF has only one for most kinds of draw.
pub fn word(ending: Ending, turn: Color) -> &'static str {
    match ending {
        Ending::Resignation => "投了",
        Ending::Mated => "詰み",
        Ending::Try => "トライ",
        Ending::Declaration => "入玉勝ち",
        Ending::TimeUp => "切れ負け",
        Ending::Foul(loser) if loser != turn => "反則勝ち",
        Ending::IllegalMove | Ending::Foul(_) => "反則負け",
        Ending::Absence(loser) if loser != turn => "不戦勝",
        Ending::Absence(_) => "不戦敗",
        Ending::Repetition => "千日手",
        Ending::Impasse | Ending::MoveLimit | Ending::Draw => "持将棋",
        Ending::NoMate => "不詰",
        Ending::Sealed => "封じ手",
        Ending::Interrupted | Ending::TakeBack | Ending::Error => "中断",
    }
}

pub fn parse_word(text: &str, turn: Color) -> Option<Ending> {
    Some(match text {
        "投了" => Ending::Resignation,
        "詰み" | "詰" => Ending::Mated,
        "トライ" => Ending::Try,
        "入玉勝ち" | "入玉宣言" | "宣言勝ち" | "勝ち宣言" => Ending::Declaration,
        "切れ負け" | "時間切れ" | "時間切れ負け" | "Time-up" => Ending::TimeUp,
        "反則勝ち" => Ending::Foul(!turn),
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

/// The line that closes a game of `plies` moves. `sides` are the words for Black and White.
pub fn summary(ending: Ending, turn: Color, plies: usize, sides: [&str; 2]) -> String {
    let (mover, other, word) = (sides[turn.index()], sides[(!turn).index()], word(ending, turn));
    let result = match ending {
        Ending::Resignation => format!("{other}の勝ち"),
        Ending::TimeUp => format!("時間切れにより{other}の勝ち"),
        Ending::Declaration | Ending::IllegalMove | Ending::Foul(_) => format!("{mover}の{word}"),
        _ => word.to_owned(),
    };
    format!("まで{plies}手で{result}\n")
}

/// Reads what follows まで. The winner that it names is kept, whoever is to move.
pub fn parse_summary(text: &str, turn: Color) -> Option<Ending> {
    let text: String = text.split_whitespace().collect();
    let text =
        text.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || "、,".contains(symbol));
    let text =
        text.trim_start_matches('手').trim_start_matches(['で', '、']).trim_end_matches('。');
    let Some((before, result)) = text.rsplit_once('の') else { return parse_word(text, turn) };
    let side = parse_side(&before[before.char_indices().nth_back(1)?.0..])?;
    let loser = if result.contains(['負', '敗']) || result == "反則" { side } else { !side };
    let says = |word| text.contains(word);
    Some(match () {
        () if !result.contains(['勝', '負', '敗']) && result != "反則" => {
            parse_word(result, side)?
        }
        () if says("不戦") => Ending::Absence(loser),
        () if (says("入玉") || says("宣言")) && loser != turn => Ending::Declaration,
        // The other endings name the loser only through the turn.
        () if loser != turn => Ending::Foul(loser),
        () if says("反則") => Ending::IllegalMove,
        () if says("切れ") => Ending::TimeUp,
        () => Ending::Resignation,
    })
}
