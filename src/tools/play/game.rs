//! The game being played, kept as its record so that it can be saved at any moment.

use std::time::Duration;

use super::clock::TimeControl;
use super::level::all_levels;
use crate::board::{Color, Game, Move, Outcome, Rules};
use crate::engine::{Clock, Level};
use crate::formats::record::{End, Ending, Record, RecordedMove};
use crate::tools::language::Language;

/// The header by which a saved game is known for ours, and resumed as it was.
const HEADER: &str = "Hisshi";
/// In that header, before the time control.
const CLOCK: &str = " with a clock of ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The person's side.
    pub side: Color,
    pub level: Level,
    pub time_control: Option<TimeControl>,
}

impl Pairing {
    /// That of a record that `play` wrote.
    pub fn of(record: &Record) -> Option<Self> {
        let (_, value) = record.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(HEADER))?;
        let (players, clock) = value.split_once(CLOCK).unwrap_or((value, ""));
        let pairings = |level| Color::ALL.map(|side| Self { side, level, time_control: None });
        let pairing =
            all_levels().flat_map(pairings).find(|pairing| pairing.header() == players)?;
        Some(Self { time_control: TimeControl::parse(clock), ..pairing })
    }

    fn header(self) -> String {
        let clock = self.time_control.map(|control| format!("{CLOCK}{control}"));
        format!(
            "plays {} at level {}{}",
            !self.side,
            self.level.number(),
            clock.unwrap_or_default()
        )
    }
}

pub struct GameInProgress {
    pub pairing: Pairing,
    /// It has an ending only once the game is over.
    record: Record,
    rules: Rules,
    /// Of Hisshi's name in the record.
    language: Language,
}

impl GameInProgress {
    /// Goes on from the end of `record`, with `name` as the person's.
    pub fn new(
        mut record: Record,
        pairing: Pairing,
        name: &str,
        rules: Rules,
        language: Language,
    ) -> Self {
        record.names[pairing.side.index()] = name.to_owned();
        record.headers.retain(|(key, _)| !key.eq_ignore_ascii_case(HEADER));
        record.main.end.take_if(|end| end.ending.is_pause());
        let mut current = Self { pairing, record, rules, language };
        current.apply_rules();
        current
    }

    pub fn game(&self) -> Game {
        let mut game = self.record.game();
        game.rules = self.rules;
        game
    }

    pub fn is_over(&self) -> bool {
        self.record.main.end.is_some()
    }

    /// The record to save.
    pub fn record(&self) -> Record {
        let mut record = self.record.clone();
        record.names[(!self.pairing.side).index()] =
            format!("Hisshi {}", self.language.rank(self.pairing.level));
        record.add_header(HEADER, &self.pairing.header());
        record.main.end.get_or_insert(End::new(Ending::Interrupted));
        record
    }

    /// As it stood when the last move was made.
    pub fn clock(&self, color: Color) -> Option<Clock> {
        Some(self.pairing.time_control?.clock(&self.record, color))
    }

    /// The one foul that a position alone does not show.
    pub fn is_perpetual_check(&self, mv: Move) -> bool {
        let mut game = self.game();
        let winner = !game.position().turn();
        game.play(mv).is_ok() && game.outcome() == Some(Outcome::PerpetualCheck { winner })
    }

    /// `mv` must be legal.
    pub fn play(&mut self, mv: Move, time: Duration) {
        self.record.main.moves.push(RecordedMove::new(mv, Some(time)));
        self.apply_rules();
    }

    pub fn end(&mut self, ending: Ending) {
        self.record.main.end.get_or_insert(End::new(ending));
    }

    fn apply_rules(&mut self) {
        if let Some(outcome) = self.game().outcome() {
            self.end(outcome.into());
        }
    }

    /// Goes back to the person's last choice: a move, or ending the game. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        let game = self.game();
        let chose_ending = self.is_over() && game.outcome().is_none();
        let choices = &game.positions()[..game.moves().len() + usize::from(chose_ending)];
        let kept = choices.iter().rposition(|position| position.turn() == self.pairing.side);
        let Some(kept) = kept else { return false };
        if let Some(control) = &mut self.pairing.time_control {
            control.first_ply = control.first_ply.min(kept);
        }
        let main = &mut self.record.main;
        main.moves.truncate(kept);
        main.variations.retain(|&index, _| index <= kept);
        main.end = None;
        true
    }
}
