//! A player's clock, as the server keeps it.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::board::excerpt;

/// Longer than any game, and short enough that no sum of times overflows.
const MAX_TIME: Duration = Duration::from_secs(1000 * 24 * 3600);
const UNITS: [(&str, Duration); 3] = [
    ("msec", Duration::from_millis(1)),
    ("sec", Duration::from_secs(1)),
    ("min", Duration::from_secs(60)),
];
/// The moves to keep time for when even an instant move costs some.
const MOVES_IN_RESERVE: u32 = 64;

/// A summary's `Time` block. Times are counted in `unit`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    unit: Duration,
    total: u32,
    increment: u32,
    byoyomi: u32,
    /// The start of each move that is not charged.
    delay: u32,
    least_per_move: u32,
    rounds_up: bool,
    /// Leaves out the coming increment.
    remaining: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            unit: Duration::from_secs(1),
            total: 0,
            increment: 0,
            byoyomi: 0,
            delay: 0,
            least_per_move: 0,
            rounds_up: false,
            remaining: 0,
        }
    }
}

pub fn parse_count(text: &str) -> Result<u32> {
    text.parse().ok().with_context(|| format!("{:?} is not a whole number in range", excerpt(text)))
}

fn parse_unit(text: &str) -> Result<Duration> {
    let unit = UNITS.into_iter().find_map(|(name, unit)| {
        let count = text.strip_suffix(name)?.trim().parse::<f64>().ok()?;
        Duration::try_from_secs_f64(count * unit.as_secs_f64()).ok()
    });
    unit.filter(|unit| (UNITS[0].1..=MAX_TIME).contains(unit))
        .with_context(|| format!("{:?} is not a unit such as 1sec, 1min or 1msec", excerpt(text)))
}

impl Clock {
    /// Takes in a line of the block. Keys that we do not know are passed over.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match (key, value) {
            ("Time_Unit", _) => self.unit = parse_unit(value)?,
            ("Total_Time", _) => self.total = parse_count(value)?,
            ("Increment", _) => self.increment = parse_count(value)?,
            ("Byoyomi", _) => self.byoyomi = parse_count(value)?,
            ("Delay", _) => self.delay = parse_count(value)?,
            ("Least_Time_Per_Move", _) => self.least_per_move = parse_count(value)?,
            ("Time_Roundup", "YES" | "NO") => self.rounds_up = value == "YES",
            ("Time_Roundup", _) => bail!("Time_Roundup is neither YES nor NO"),
            _ => {}
        }
        self.remaining = self.total;
        Ok(())
    }

    /// shogi-server announces a stopwatch game in minutes, but counts in seconds. It charges only
    /// whole periods of the byoyomi, and the last of them loses. Only the game's name shows all this.
    pub fn correct_stopwatch(&mut self, game_id: &str) {
        let Self { unit, total, byoyomi, .. } = *self;
        let name = format!("-{total}-0{byoyomi}+");
        if unit == Duration::from_secs(60) && byoyomi > 0 && game_id.contains(&name) {
            let total = total.saturating_sub(1) / byoyomi * byoyomi;
            *self = Self { unit: Duration::from_secs(1), total, remaining: total, ..*self };
        }
    }

    /// Readies the clock once the summary's own moves have been charged.
    pub fn start(&mut self) -> Result<()> {
        ensure!(self.time(self.total) < MAX_TIME, "Total_Time is too long to be real");
        // The protocol grants increments for those moves, but shogi-server starts from the total.
        // Counting on time that the server does not would lose the game.
        self.remaining = self.remaining.min(self.total);
        Ok(())
    }

    fn time(&self, units: u32) -> Duration {
        self.unit.saturating_mul(units).min(MAX_TIME)
    }

    /// Charges a move with the units that the server reported, and gives their length.
    pub fn charge(&mut self, units: u32) -> Duration {
        self.remaining = self.remaining.saturating_add(self.increment).saturating_sub(units);
        self.time(units)
    }

    /// The most that the server may have charged for a move that took `time` here.
    pub fn estimate(&self, time: Duration) -> u32 {
        (time.div_duration_f64(self.unit).ceil() as u32).max(self.least_per_move)
    }

    /// The longest that the next move may take, unless the game has no clock.
    pub fn allowance(&self) -> Option<Duration> {
        let has_clock = [self.total, self.increment, self.byoyomi, self.delay] != [0; 4];
        has_clock.then(|| self.time(self.remaining) + self.increment() + self.byoyomi())
    }

    pub fn main_time(&self) -> Duration {
        self.time(self.remaining)
    }

    /// The main time that the engine may plan with.
    pub fn spendable(&self) -> Duration {
        let least = self.least_per_move.max(self.rounds_up.into());
        let drain = if self.byoyomi == 0 { least.saturating_sub(self.increment) } else { 0 };
        self.time(self.remaining - drain.saturating_mul(MOVES_IN_RESERVE).min(self.remaining / 2))
    }

    pub fn increment(&self) -> Duration {
        self.time(self.increment)
    }

    /// The time that every move has and cannot save: a delay is as good as a byoyomi.
    pub fn byoyomi(&self) -> Duration {
        self.time(self.byoyomi.saturating_add(self.delay))
    }

    /// Whether the server leaves a started second uncharged.
    pub fn drops_fractions(&self) -> bool {
        self.unit == Duration::from_secs(1) && !self.rounds_up
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(lines: &str) -> Clock {
        let mut clock = Clock::default();
        for (key, value) in lines.split(' ').filter_map(|line| line.split_once(':')) {
            clock.set(key, value).unwrap();
        }
        clock
    }

    #[test]
    fn an_increment_is_kept_and_a_byoyomi_is_not() {
        for (lines, allowances) in [
            ("Total_Time:10 Increment:2", [12_000, 11_000, 2000]),
            ("Total_Time:10 Byoyomi:2 Delay:1", [13_000, 10_000, 3000]),
            ("Total_Time:10 Time_Unit:10msec", [100, 70, 0]),
            ("Time_Unit:0.5min Byoyomi:1", [30_000; 3]),
        ] {
            let mut clock = clock(lines);
            let found = [3, 11, 0].map(|units| {
                let before = clock.allowance().unwrap().as_millis();
                clock.charge(units);
                before
            });
            assert_eq!(found, allowances, "{lines}");
        }
        assert_eq!(clock("Total_Time:0 Byoyomi:0").allowance(), None);
    }

    #[test]
    fn time_is_held_back_when_instant_moves_cost_some() {
        for (lines, seconds) in [
            ("Total_Time:600 Least_Time_Per_Move:1", 536),
            ("Total_Time:20 Time_Roundup:YES", 10),
            ("Total_Time:600 Least_Time_Per_Move:1 Increment:1", 600),
            ("Total_Time:600 Least_Time_Per_Move:1 Byoyomi:10", 600),
        ] {
            assert_eq!(clock(lines).spendable().as_secs(), seconds, "{lines}");
        }
    }

    #[test]
    fn the_largest_numbers_do_not_overflow() {
        let max = u32::MAX;
        let mut clock =
            clock(&format!("Time_Unit:999999min Increment:{max} Byoyomi:{max} Delay:1"));
        assert_eq!([0, 0].map(|units| clock.charge(units)), [Duration::ZERO; 2]);
        assert_eq!(clock.allowance(), Some(3 * MAX_TIME));
    }
}
