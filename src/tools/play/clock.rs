//! Main time and byoyomi. What is left follows from the times in the record, so that taking moves
//! back and resuming need no state of their own.

use std::fmt;
use std::time::Duration;

use crate::board::Color;
use crate::engine;
use crate::formats::record::Record;
use crate::tools::language::{Language, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub main_seconds: u32,
    pub byoyomi_seconds: u32,
    /// The moves before this one were played without this clock.
    pub first_ply: usize,
}

impl TimeControl {
    /// The clock of `color` after the moves of `record`.
    pub fn clock(self, record: &Record, color: Color) -> engine::Clock {
        let moves = record.main.moves.iter().enumerate().skip(self.first_ply);
        let own = moves.filter(|(ply, _)| (ply % 2 == 0) == (color == record.start.turn()));
        let times = own.filter_map(|(_, played)| played.notes.time);
        engine::Clock {
            remaining: times
                .fold(Duration::from_secs(self.main_seconds.into()), Duration::saturating_sub),
            byoyomi: Duration::from_secs(self.byoyomi_seconds.into()),
            ..engine::Clock::default()
        }
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (times, plies) = text.strip_suffix(" moves")?.split_once(" s after ")?;
        let (main, byoyomi) = times.split_once('+')?;
        Some(Self {
            main_seconds: main.parse().ok()?,
            byoyomi_seconds: byoyomi.parse().ok()?,
            first_ply: plies.parse().ok()?,
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { main_seconds, byoyomi_seconds, first_ply } = self;
        write!(f, "{main_seconds}+{byoyomi_seconds} s after {first_ply} moves")
    }
}

/// As in `9:41 + 30 s`.
pub fn describe(clock: engine::Clock, language: Language) -> String {
    let (left, seconds) = (clock.remaining.as_millis().div_ceil(1000), clock.byoyomi.as_secs());
    let main = format!("{}:{:02}", left / 60, left % 60);
    match (left, seconds) {
        (_, 0) => main,
        (0, _) => say!(language, "play-byoyomi", seconds = seconds),
        _ => say!(language, "play-main-and-byoyomi", main = main, seconds = seconds),
    }
}
