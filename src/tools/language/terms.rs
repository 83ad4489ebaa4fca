//! The words for sides, endings, results and ranks.

use fluent_bundle::FluentArgs;

use super::{Language, say};
use crate::board::{Color, Position};
use crate::engine::Level;
use crate::formats::record::notation::kanji_number;
use crate::formats::record::{Ending, Record, named};

impl Language {
    /// What `color` is called in a game from `start`: 先手 or 後手, but 下手 or 上手 with a handicap.
    pub(crate) fn side(self, color: Color, start: &Position) -> String {
        let is_handicap = start.turn() == Color::White && named(start).is_some();
        let ids = [["side-black", "side-white"], ["side-shitate", "side-uwate"]];
        say!(self, ids[usize::from(is_handicap)][color.index()])
    }

    pub(crate) fn ending(self, ending: Ending) -> String {
        let id = format!("ending-{}", ending.name().replace(' ', "-"));
        self.find(&id, &FluentArgs::new()).unwrap_or_else(|| ending.name().to_owned())
    }

    /// How the game stands, as a sentence.
    pub(crate) fn result(self, record: &Record) -> String {
        let game = record.game();
        let written = record.main.end.as_ref().map(|end| end.ending);
        let ending = written.filter(|ending| !ending.is_pause());
        let moves = game.moves().len();
        match ending.or(game.outcome().map(Ending::from)) {
            None => say!(self, "result-unfinished", moves = moves),
            Some(Ending::NoMate) => say!(self, "result-no-mate", moves = moves),
            Some(ending) => match (ending.winner(game.position().turn()), self.ending(ending)) {
                (Some(winner), ending) => {
                    let side = self.side(winner, &record.start);
                    say!(self, "result-win", side = side, ending = ending, moves = moves)
                }
                (None, ending) => say!(self, "result-draw", ending = ending, moves = moves),
            },
        }
    }

    /// The rank that `level` is named for: 5 kyu or 5級, 1 dan or 初段.
    pub(crate) fn rank(self, level: Level) -> String {
        let english = level.to_string();
        match english.split_once(' ').filter(|_| self == Self::Japanese) {
            Some((grade, "kyu")) => format!("{grade}級"),
            Some(("1", _)) => "初段".to_owned(),
            Some((grade, _)) => kanji_number(grade.parse().unwrap_or_default()) + "段",
            None => english,
        }
    }
}
