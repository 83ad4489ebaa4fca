//! Splitting a line from the GUI into a command.

use anyhow::{Context, Result, bail};
use encoding_rs::SHIFT_JIS;

use crate::board::excerpt;

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Usi,
    IsReady,
    SetOption { name: &'a str, value: &'a str },
    NewGame,
    Position(&'a str),
    Go(&'a str),
    Stop,
    PonderHit(&'a str),
    GameOver,
    Quit,
    Diagram,
    Eval,
    Moves,
    GetOption(&'a str),
    Bench(&'a str),
    Help,
}

impl Command<'_> {
    /// Whether a search must have answered before this is obeyed.
    pub fn ends_search(&self) -> bool {
        matches!(
            self,
            Self::Stop | Self::Quit | Self::NewGame | Self::GameOver | Self::Go(_) | Self::Bench(_)
        )
    }
}

pub const HELP: &str = "\
usi, isready, usinewgame, gameover, quit
setoption name NAME value VALUE   Set an option; `usi` lists them
getoption [NAME]                  Print an option's value, or all of them
position startpos|sfen SFEN [moves MOVE ...]
go [btime MS wtime MS binc MS winc MS byoyomi MS] [movetime MS] [depth N] [nodes N]
   [infinite] [ponder] [searchmoves MOVE ...]
go mate MS|infinite               Solve a mating problem
go perft DEPTH                    Count move sequences
stop, ponderhit [CLOCKS]
d                                 Draw the board
moves                             List the legal moves
eval                              Print the static evaluation
bench [DEPTH]                     Search fixed positions, and print the nodes and the speed
`hisshi --help` lists the commands for a shell: play, review, mate, match and others.";

/// The first word of `text`, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// `None` for a blank line.
pub fn parse(line: &str) -> Result<Option<Command<'_>>> {
    let (word, rest) = split_word(line);
    Ok(Some(match word {
        "" => return Ok(None),
        "usi" => Command::Usi,
        "isready" => Command::IsReady,
        "setoption" => parse_option(rest).context("expected `setoption name NAME value VALUE`")?,
        "usinewgame" => Command::NewGame,
        "position" => Command::Position(rest),
        "go" => Command::Go(rest),
        "stop" => Command::Stop,
        "ponderhit" => Command::PonderHit(rest),
        "gameover" => Command::GameOver,
        "quit" => Command::Quit,
        "d" => Command::Diagram,
        "eval" => Command::Eval,
        "moves" => Command::Moves,
        "getoption" => Command::GetOption(rest.strip_prefix("name ").unwrap_or(rest).trim()),
        "bench" => Command::Bench(rest),
        "help" => Command::Help,
        _ => bail!("unknown command {:?}", excerpt(word)),
    }))
}

/// A name has no spaces. A value, such as a path, keeps those inside it.
fn parse_option(text: &str) -> Option<Command<'_>> {
    let ("name", rest) = split_word(text) else { return None };
    let (name, rest) = split_word(rest);
    let ("value" | "", value) = split_word(rest) else { return None };
    (!name.is_empty()).then_some(Command::SetOption { name, value })
}

/// GUIs on Japanese Windows send paths in Shift_JIS.
pub fn is_shift_jis_option(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"setoption")
        && SHIFT_JIS.decode_without_bom_handling_and_without_replacement(line).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_keeps_its_inner_spaces() {
        let option = |name, value| Some(Command::SetOption { name, value });
        assert_eq!(parse(" setoption  name\tA  value  b  c ").unwrap(), option("A", "b  c"));
        assert_eq!(parse("setoption name A value").unwrap(), option("A", ""));
        for line in ["setoption", "setoption name", "setoption A 1", "setoption name A 1"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
