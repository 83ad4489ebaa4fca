//! What the player types.

use crate::util::text::narrow;

pub const HELP: &str = "\
Moves:  7g7f    P-7f    ７六歩
        8h2b+   Bx2b+   ２二角成    promoting (Bx2b= or ２二角不成 declines)
        P*5e    P*5e    ５五歩打    dropping
hint         the best move, at full strength
undo         take back your last move
resign       give up
declare      claim a win with an entered king
save [FILE]  write the record, now and after every move
level LEVEL  change Hisshi's strength: 1 to 23, or a rank such as 5k or 3dan
board, flip  draw the board again, or from the other side
moves        list the moves so far
quit         leave";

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
            ("level", level) => Self::Level(level),
            ("board", "") => Self::Board,
            ("flip", "") => Self::Flip,
            ("moves", "") => Self::Moves,
            ("quit" | "exit" | "中断" | "終了", "") => Self::Quit,
            _ => Self::Move(line),
        }
    }
}
