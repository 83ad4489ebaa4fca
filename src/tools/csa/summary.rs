//! The game summary: who plays, on what clocks, and from which position.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};

use super::clock::{Clock, parse_count};
use crate::board::{Color, Game, excerpt};
use crate::formats::record::RecordedMove;
use crate::formats::record::csa::{parse_move, parse_position, parse_sign};

pub const BEGIN: &str = "BEGIN Game_Summary";
pub const END: &str = "END Game_Summary";
const MAX_LINES: usize = 10_000;
/// A server that gives 0, or a limit that no game reaches, means that there is none.
const MOVE_LIMITS: RangeInclusive<u32> = 1..=100_000;

/// A game on a server: as its summary gives it, and then as it goes on.
pub struct ServerGame {
    pub id: String,
    /// Black's, then White's, as are the clocks.
    pub names: [String; 2],
    pub clocks: [Clock; 2],
    pub us: Color,
    pub game: Game,
    pub moves: Vec<RecordedMove>,
}

impl ServerGame {
    /// Plays a line such as `+7776FU,T12`, and charges its time.
    pub fn play(&mut self, line: &str) -> Result<()> {
        let mut fields = line.split(',').map(str::trim);
        let before = *self.game.position();
        let mv = parse_move(&before, fields.next().unwrap_or_default())?;
        let units = fields.find_map(|field| field.strip_prefix('T'));
        let units = units.map(parse_count).transpose().context("the time of a move")?;
        self.game.play(mv)?;
        let time = units.map(|units| self.clocks[before.turn().index()].charge(units));
        self.moves.push(RecordedMove::new(mv, time));
        Ok(())
    }
}

/// Takes the lines that follow [`BEGIN`], up to the end of the summary.
pub fn collect(mut next_line: impl FnMut() -> Result<String>) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    while lines.len() < MAX_LINES {
        match next_line()? {
            line if line == END => return Ok(lines),
            line => lines.push(line),
        }
    }
    bail!("the game summary is longer than the limit of {MAX_LINES} lines")
}

pub fn parse(lines: &[String]) -> Result<ServerGame> {
    let mut fields = Fields::default();
    let mut block = None;
    for (number, line) in (2..).zip(lines) {
        fields.read(&mut block, line).with_context(|| format!("line {number}"))?;
    }
    if let Some(block) = block {
        bail!("the block {:?} does not end", excerpt(block));
    }

    fields.clocks.iter_mut().for_each(|clock| clock.correct_stopwatch(fields.id));
    let mut lines = fields.position.into_iter();
    let mut game = Game::new(parse_position(lines.by_ref())?);
    game.rules.move_limit = fields.move_limit;
    let mut summary = ServerGame {
        id: fields.id.to_owned(),
        names: fields.names.map(str::to_owned),
        clocks: fields.clocks,
        us: fields.us.context("it has no Your_Turn")?,
        game,
        moves: Vec::new(),
    };
    for (number, line) in (1..).zip(lines) {
        summary.play(line).with_context(|| format!("move {number}"))?;
    }
    summary.clocks.iter_mut().try_for_each(Clock::start)?;
    Ok(summary)
}

#[derive(Default)]
struct Fields<'a> {
    id: &'a str,
    names: [&'a str; 2],
    us: Option<Color>,
    move_limit: Option<u32>,
    clocks: [Clock; 2],
    position: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    /// Keys and blocks that we do not know are passed over, as later versions may add some.
    fn read(&mut self, block: &mut Option<&'a str>, line: &'a str) -> Result<()> {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let (key, value) = (key.trim(), value.trim());
        match (*block, line.split_once(' ')) {
            (None, Some(("BEGIN", name))) => *block = Some(name),
            (Some(open), Some(("END", name))) if name == open => *block = None,
            (_, Some(("BEGIN" | "END", _))) => bail!("{:?} is out of place", excerpt(line)),
            (None, _) => self.set(key, value)?,
            (Some("Time"), _) => self.clocks.iter_mut().try_for_each(|c| c.set(key, value))?,
            (Some("Time+"), _) => self.clocks[Color::Black.index()].set(key, value)?,
            (Some("Time-"), _) => self.clocks[Color::White.index()].set(key, value)?,
            (Some("Position"), _) if !line.starts_with('\'') => self.position.push(line),
            _ => {}
        }
        Ok(())
    }

    /// `To_Move` is not read: servers differ on whether it is the turn before or after the moves.
    fn set(&mut self, key: &str, value: &'a str) -> Result<()> {
        match key {
            "Game_ID" => self.id = value,
            "Name+" => self.names[Color::Black.index()] = value,
            "Name-" => self.names[Color::White.index()] = value,
            "Your_Turn" => self.us = Some(parse_sign(value).context("Your_Turn is not + or -")?),
            "Max_Moves" => {
                self.move_limit =
                    Some(parse_count(value)?).filter(|limit| MOVE_LIMITS.contains(limit))
            }
            "Format" => ensure!(value.starts_with("Shogi"), "{:?} is not shogi", excerpt(value)),
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUMMARY: &str = "Format:Shogi 1.0\nGame_ID:g:1\nName+:a\nName-:b\nYour_Turn:-\n\
        Max_Moves:320\nNew_Key:1\nBEGIN Time\nTime_Unit:1sec\nTotal_Time:600\nIncrement:10\nEND Time\n\
        BEGIN Position\nPI\nP+\n'a remark\n+\n+2726FU,T12\n-3334FU,T6\n+7776FU\nEND Position";

    fn read(text: &str) -> Result<ServerGame> {
        parse(&text.lines().map(str::to_owned).collect::<Vec<_>>())
    }

    fn seconds(summary: &ServerGame) -> [Option<u64>; 2] {
        summary.clocks.map(|clock| clock.allowance().map(|time| time.as_secs()))
    }

    #[test]
    fn moves_already_played_cost_time_but_earn_none() {
        let summary = read(SUMMARY).unwrap();
        assert_eq!(summary.game.to_string(), "startpos moves 2g2f 3c3d 7g7f");
        assert_eq!(seconds(&summary), [Some(608), Some(610)]);
        assert_eq!((summary.id.as_str(), summary.us), ("g:1", Color::White));
        assert_eq!(summary.game.rules.move_limit, Some(320));
    }

    #[test]
    fn a_stopwatch_game_of_shogi_server_is_counted_in_seconds() {
        let minutes = SUMMARY.replace("1sec", "1min").replace("Increment:10", "Byoyomi:60");
        let minutes = minutes.replace("T12", "T540").replace("T6\n", "T0\n");
        let stopwatch = minutes.replace("g:1", "event+club-600-060+a+b+1");
        assert_eq!(seconds(&read(&stopwatch).unwrap()), [Some(60), Some(600)]);
        assert_eq!(seconds(&read(&minutes).unwrap())[1], Some(660 * 60));
    }

    #[test]
    fn each_player_may_have_a_clock_of_its_own() {
        let text = SUMMARY.replace(" Time\n", " Time-\n").replace("Moves:320", "Moves:0");
        let summary = read(&text).unwrap();
        assert_eq!((seconds(&summary), summary.game.rules.move_limit), ([None, Some(610)], None));
    }

    #[test]
    fn a_fault_is_named_with_its_place() {
        for (old, new, expected) in [
            ("Shogi 1.0", "Chess", "line 2: \"Chess\" is not shogi"),
            ("Your_Turn:-\n", "", "it has no Your_Turn"),
            (":600", ":-1", "line 11: \"-1\" is not a whole number"),
            (":600", ":4000000000", "too long to be real"),
            ("1sec", "0sec", "line 10: \"0sec\" is not a unit"),
            ("1sec", "NaNsec", "is not a unit"),
            ("END Time\n", "", "line 13: \"BEGIN Position\" is out of place"),
            ("\nEND Position", "", "\"Position\" does not end"),
            ("-3334FU,T6\n", "", "move 2: +7776FU names the wrong player"),
            ("T12", "Tx", "move 1: the time of a move"),
            ("PI", "P1", "not a valid line"),
        ] {
            let error = format!("{:#}", read(&SUMMARY.replace(old, new)).err().unwrap());
            assert!(error.contains(expected), "{new}: {error}");
        }
        let endless = collect(|| Ok("Key:1".to_owned()));
        assert!(endless.unwrap_err().to_string().contains("limit of 10000 lines"));
    }

    #[test]
    fn a_summary_cut_anywhere_is_refused() {
        for cut in 0..SUMMARY.len() {
            assert!(read(&SUMMARY[..cut]).is_err(), "cut at byte {cut}");
        }
    }
}
