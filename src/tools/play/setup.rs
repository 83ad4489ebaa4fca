//! Deciding the sides, the level and the clock of a new or resumed game.

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::clock::TimeControl;
use super::game::{GameInProgress, Pairing};
use super::{Furigoma, parse_level};
use crate::board::{Color, Rules};
use crate::engine::Level;
use crate::formats::record::Record;
use crate::tools::language::{Language, say};

const DEFAULT_LEVEL: &str = "10 kyu";

#[derive(Clone, Copy, ValueEnum)]
pub enum Side {
    /// Sente, who receives any handicap
    #[value(aliases = ["sente", "shitate", "先手", "下手"])]
    Black,
    /// Gote, who gives any handicap
    #[value(aliases = ["gote", "uwate", "後手", "上手"])]
    White,
    /// Toss five pawns
    #[value(aliases = ["random", "振り駒"])]
    Furigoma,
}

/// What the player asked for. What is left out is as the saved game had it, or the default.
pub struct Choices {
    pub side: Option<Side>,
    pub level: Option<Level>,
    pub name: Option<String>,
    pub main_seconds: Option<u32>,
    pub byoyomi_seconds: Option<u32>,
    pub seed: Option<u32>,
    pub is_resumed: bool,
    pub language: Language,
}

impl Choices {
    /// The game that goes on from the end of `record`, and the furigoma if there was one.
    pub fn start(self, record: Record, rules: Rules) -> Result<(GameInProgress, Option<Furigoma>)> {
        let saved = Pairing::of(&record);
        let (side, furigoma) = self.side(&record, saved);
        let level = self.level.or(saved.map(|saved| saved.level));
        let pairing = Pairing {
            side,
            level: level.map_or_else(|| parse_level(DEFAULT_LEVEL), Ok)?,
            time_control: self
                .time_control(&record)?
                .or(saved.and_then(|saved| saved.time_control)),
        };
        let name = self.name.or(saved.map(|saved| record.names[saved.side.index()].clone()));
        let name = name.unwrap_or_else(|| say!(self.language, "play-default-name"));
        Ok((GameInProgress::new(record, pairing, &name, rules, self.language), furigoma))
    }

    fn time_control(&self, record: &Record) -> Result<Option<TimeControl>> {
        let times = [self.main_seconds, self.byoyomi_seconds];
        if times == [None; 2] {
            return Ok(None);
        }
        let [main_seconds, byoyomi_seconds] = times.map(Option::unwrap_or_default);
        ensure!(main_seconds > 0 || byoyomi_seconds > 0, say!(self.language, "play-no-time"));
        Ok(Some(TimeControl { main_seconds, byoyomi_seconds, first_ply: record.main.moves.len() }))
    }

    fn side(&self, record: &Record, saved: Option<Pairing>) -> (Color, Option<Furigoma>) {
        let turn = record.game().position().turn();
        let side = match (self.side, saved) {
            (Some(Side::Black), _) => Color::Black,
            (Some(Side::White), _) => Color::White,
            (None, Some(saved)) => saved.side,
            (None, None) if self.is_resumed => turn,
            (None, None) if record.start.turn() == Color::White => Color::Black,
            (Some(Side::Furigoma), _) | (None, None) => {
                let seed = self.seed.map_or_else(|| fastrand::u64(..), u64::from);
                let furigoma = Furigoma::toss(&mut fastrand::Rng::with_seed(seed));
                return (if furigoma.player_starts() { turn } else { !turn }, Some(furigoma));
            }
        };
        (side, None)
    }
}
