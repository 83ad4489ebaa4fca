//! CSA's words for endings, which JKF shares, and for headers.

use anyhow::{Result, ensure};

use crate::board::{Color, excerpt};
use crate::formats::record::builder::Builder;
use crate::formats::record::kif::is_unknown_word;
use crate::formats::record::model::{EVENT, Ending};

pub const ILLEGAL_MOVE: &str = "ILLEGAL_MOVE";
/// The one header that has escapes.
pub const NOTE: &str = "NOTE";

/// `own` is the record's word for an ending that we do not know.
pub fn ending_word(ending: Ending, own: Option<&str>) -> &str {
    own.filter(|word| is_csa_word(word)).unwrap_or(known_word(ending))
}

/// The record's own word, if it has to go into a comment.
pub fn lost_word(own: Option<&str>) -> Option<String> {
    own.filter(|word| !is_csa_word(word)).map(str::to_owned)
}

fn is_csa_word(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

/// Ends `builder`'s line with `word`, known or not.
pub fn read_ending(builder: &mut Builder, word: &str) -> Result<()> {
    if let Some(ending) = parse_ending(&word.to_ascii_uppercase()) {
        return builder.end(ending);
    }
    ensure!(is_unknown_word(word), "{:?} is not an ending, such as TORYO", excerpt(word));
    builder.end_by(word)
}

/// An ending that CSA has no word for gets one that names the same winner.
fn known_word(ending: Ending) -> &'static str {
    match ending {
        Ending::Resignation | Ending::Try => "TORYO",
        Ending::Mated => "TSUMI",
        Ending::Declaration => "KACHI",
        Ending::TimeUp | Ending::Disconnection => "TIME_UP",
        Ending::IllegalMove => ILLEGAL_MOVE,
        Ending::Foul(Color::Black) | Ending::Absence(Color::Black) => "+ILLEGAL_ACTION",
        Ending::Foul(Color::White) | Ending::Absence(Color::White) => "-ILLEGAL_ACTION",
        Ending::Repetition => "SENNICHITE",
        Ending::Impasse => "JISHOGI",
        Ending::MoveLimit => "MAX_MOVES",
        Ending::Draw => "HIKIWAKE",
        Ending::NoMate => "FUZUMI",
        Ending::Interrupted | Ending::Sealed | Ending::Other => "CHUDAN",
        Ending::TakeBack => "MATTA",
        Ending::Error => "ERROR",
    }
}

pub fn parse_ending(word: &str) -> Option<Ending> {
    use Ending::*;
    #[rustfmt::skip]
    let endings = [
        Resignation, Mated, Declaration, TimeUp, IllegalMove, Foul(Color::Black), Foul(Color::White),
        Repetition, Impasse, MoveLimit, Draw, NoMate, Interrupted, TakeBack, Error,
    ];
    endings.into_iter().find(|&ending| known_word(ending) == word)
}

/// CSA's key, KIF's key, and what besides digits the value may have, if CSA restricts it.
const HEADERS: [(&str, &str, Option<&str>); 12] = [
    ("EVENT", EVENT, None),
    ("SITE", "場所", None),
    ("OPENING", "戦型", None),
    (NOTE, "備考", None),
    ("START_TIME", "開始日時", Some("/: ")),
    ("END_TIME", "終了日時", Some("/: ")),
    ("TIME", "持ち時間", Some("+.")),
    ("TIME_LIMIT", "持ち時間", Some("+:")),
    ("TIME+", "先手持ち時間", Some("+.")),
    ("TIME-", "後手持ち時間", Some("+.")),
    ("MAX_MOVES", "最大手数", Some("")),
    ("JISHOGI", "持将棋", Some("")),
];

pub fn kif_key(key: &str) -> &str {
    HEADERS.iter().find(|(csa, ..)| *csa == key).map_or(key, |(_, kif, _)| kif)
}

/// A value that CSA's own key may not have, such as a time limit in words, keeps KIF's key.
pub fn csa_key<'a>(key: &'a str, value: &str) -> &'a str {
    let fits = |signs: &str| value.chars().all(|c| c.is_ascii_digit() || signs.contains(c));
    let header = HEADERS.iter().find(|&&(_, kif, signs)| kif == key && signs.is_none_or(fits));
    header.map_or(key, |(csa, ..)| csa)
}

pub fn escape_note(value: &str) -> String {
    value.replace('\\', r"\\").replace("\r\n", "\n").replace('\n', r"\n")
}

/// A backslash before anything else stands for itself.
pub fn unescape_note(value: &str) -> String {
    Vec::from_iter(value.split(r"\\").map(|part| part.replace(r"\n", "\n"))).join(r"\")
}
