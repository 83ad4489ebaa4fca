//! What the player types.

use crate::util::text::narrow;

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Nothing,
    Help,
    Hint,
    Undo,
    Resign,
    Declare,
    Save(Option<&'a str>),
    Level(&'a str),
    Board,
    Flip,
    Moves,
    Warn,
    Quit,
    /// Anything else.
    Move(&'a str),
}

impl<'a> Command<'a> {
    /// `line` is trimmed.
    pub fn parse(line: &'a str) -> Self {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (narrow(word).to_lowercase().as_str(), rest.trim()) {
            ("", _) => Self::Nothing,
            ("help" | "?" | "ヘルプ", _) => Self::Help,
            ("hint" | "ヒント", "") => Self::Hint,
            ("undo" | "待った", "") => Self::Undo,
            ("resign" | "投了", "") => Self::Resign,
            ("declare" | "win" | "宣言", "") => Self::Declare,
            ("save" | "保存", "") => Self::Save(None),
            // A path that is dragged into a terminal comes in quotes.
            ("save" | "保存", name) => Self::Save(Some(name.trim_matches(['"', '\'']))),
            ("level" | "棋力" | "レベル", level) => Self::Level(level),
            ("board" | "盤面", "") => Self::Board,
            ("flip" | "反転", "") => Self::Flip,
            ("moves" | "棋譜", "") => Self::Moves,
            ("warn" | "詰めろ", "") => Self::Warn,
            ("quit" | "exit" | "中断" | "終了", "") => Self::Quit,
            _ => Self::Move(line),
        }
    }
}
