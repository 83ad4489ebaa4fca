//! The arguments of `go`.

use std::num::IntErrorKind;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};

use crate::board::{Color, Move, Position, excerpt};
use crate::engine::{Clock, Limits};

/// Longer times are cut to this, a year, so that no sum of them overflows.
const MAX_MILLISECONDS: f64 = 365.0 * 24.0 * 3600e3;
/// How long to think when a fault has left a `go` with no limit at all.
const FALLBACK_TIME: Duration = Duration::from_secs(1);
#[rustfmt::skip]
const KEYWORDS: [&str; 11] = [
    "btime", "wtime", "binc", "winc", "byoyomi", "movetime", "depth", "nodes", "infinite", "ponder",
    "searchmoves",
];

pub fn number<T: FromStr>(name: &str, word: Option<&str>) -> Result<T> {
    let word = word.with_context(|| format!("{name} needs a number"))?;
    word.parse()
        .map_err(|_| anyhow!("{name} needs a whole number in range, not {:?}", excerpt(word)))
}

/// Any depth is taken: one beyond the deepest iteration means that.
fn depth(word: Option<&str>) -> Result<u32> {
    match word.map(str::parse::<u32>) {
        Some(Err(error)) if *error.kind() == IntErrorKind::PosOverflow => Ok(u32::MAX),
        _ => number("depth", word),
    }
}

pub fn time(name: &str, word: Option<&str>) -> Result<Duration> {
    milliseconds(name, word).map(duration)
}

/// Some clients send fractions, and a clock may be negative.
fn milliseconds(name: &str, word: Option<&str>) -> Result<f64> {
    let word = word.with_context(|| format!("{name} needs milliseconds"))?;
    let milliseconds = word.parse().ok().filter(|number: &f64| number.is_finite());
    milliseconds.with_context(|| format!("{name} needs milliseconds, not {:?}", excerpt(word)))
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds.clamp(0.0, MAX_MILLISECONDS) * 1000.0) as u64)
}

/// The limits that `text` gives for `position`, and the faults in it.
///
/// A GUI waits for a move whatever it sent, so a fault spoils only its own argument.
pub fn parse_limits(text: &str, position: Option<&Position>) -> (Limits, Vec<Error>) {
    let is_black = position.is_none_or(|position| position.turn() == Color::Black);
    let (our_time, our_increment) = if is_black { ("btime", "binc") } else { ("wtime", "winc") };
    let (mut limits, mut faults) = (Limits::default(), Vec::new());
    let mut overdraft = Duration::ZERO;
    let mut words = text.split_whitespace().peekable();
    while let Some(name) = words.next() {
        let mut value = || words.next_if(|word| !KEYWORDS.contains(word));
        let mut read = || -> Result<()> {
            match name {
                "btime" | "wtime" | "binc" | "winc" | "byoyomi" => {
                    let milliseconds = milliseconds(name, value())?;
                    let time = duration(milliseconds);
                    let clock = limits.clock.get_or_insert_with(Clock::default);
                    match name {
                        "byoyomi" => clock.byoyomi = time,
                        _ if name == our_time => {
                            (clock.remaining, overdraft) = (time, duration(-milliseconds))
                        }
                        _ if name == our_increment => clock.increment = time,
                        _ => {}
                    }
                }
                "movetime" => limits.move_time = Some(time(name, value())?),
                "depth" => limits.depth = Some(depth(value())?),
                "nodes" => limits.nodes = Some(number(name, value())?),
                "infinite" => limits.infinite = true,
                "ponder" => limits.ponder = true,
                "searchmoves" => {
                    while let Some(word) = value() {
                        match search_move(word, position) {
                            Ok(mv) => limits.moves.push(mv),
                            Err(fault) => faults.push(fault.context("searchmoves")),
                        }
                    }
                }
                _ => return Err(anyhow!("unknown argument {:?}", excerpt(name))),
            }
            Ok(())
        };
        if let Err(fault) = read() {
            faults.push(fault);
        }
    }
    // ShogiHome subtracts the increment from the clock, so less than one increment is negative.
    if let Some(clock) = &mut limits.clock {
        clock.increment = clock.increment.saturating_sub(overdraft);
    }
    // Some clients send an empty clock along with the limit that they mean.
    if limits.is_fixed() && limits.clock == Some(Clock::default()) {
        limits.clock = None;
    }
    if let Some((clock, move_time)) = limits.clock.as_mut().zip(limits.move_time)
        && is_for_one_move(clock, move_time)
    {
        clock.byoyomi = std::mem::take(&mut clock.remaining);
    }
    if !limits.is_fixed() && limits.clock.is_none() && !limits.infinite && !faults.is_empty() {
        limits.move_time = Some(FALLBACK_TIME);
    }
    (limits, faults)
}

/// XBoard's adapter sends a fixed time a move as the whole clock, and as a `movetime` just below it.
fn is_for_one_move(clock: &Clock, move_time: Duration) -> bool {
    let seconds = Duration::from_secs(clock.remaining.as_secs());
    *clock == Clock { remaining: seconds, ..Clock::default() }
        && seconds == move_time + Duration::from_millis(30)
}

fn search_move(word: &str, position: Option<&Position>) -> Result<Move> {
    let mv = word.parse()?;
    if let Some(position) = position {
        position.play(mv).with_context(|| format!("{mv} is illegal"))?;
    }
    Ok(mv)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> (Limits, Vec<String>) {
        let white = Position::start().play("7g7f".parse().unwrap()).unwrap();
        let (limits, faults) = parse_limits(text, Some(&white));
        (limits, faults.iter().map(|fault| format!("{fault:#}")).collect())
    }

    #[test]
    fn the_clock_is_that_of_the_side_to_move() {
        let [remaining, increment, byoyomi] = [2, 4, 5].map(Duration::from_millis);
        let (limits, faults) = parse("btime 1 wtime 2 binc 3 winc 4 byoyomi 5");
        assert_eq!(
            (limits.clock, faults.len()),
            (Some(Clock { remaining, increment, byoyomi }), 0)
        );
    }

    #[test]
    fn odd_times_are_accepted() {
        assert_eq!(parse("movetime 0.9").0.move_time, Some(Duration::from_micros(900)));
        assert_eq!(parse("wtime -30").0.clock, Some(Clock::default()));
        assert_eq!(parse("btime 0 wtime 0 byoyomi 0 depth 9").0.clock, None);
    }

    #[test]
    fn a_negative_clock_comes_out_of_the_increment() {
        let increment = |text| parse(text).0.clock.unwrap().increment.as_millis();
        assert_eq!(increment("btime -1000 wtime -4000 binc 5000 winc 5000"), 1000);
        assert_eq!(increment("winc 5000 wtime -6000"), 0);
    }

    #[test]
    fn a_fixed_time_from_xboard_is_not_spread_over_the_game() {
        let byoyomi = |text| parse(text).0.clock.unwrap().byoyomi.as_millis();
        assert_eq!(byoyomi("btime 190 wtime 3000 movetime 2970"), 3000);
        assert_eq!(byoyomi("btime 190 wtime 3000 movetime 2000"), 0);
        assert_eq!(byoyomi("btime 190 wtime 3030 movetime 3000"), 0);
    }

    #[test]
    fn a_fault_spoils_only_its_own_argument() {
        let (limits, faults) = parse("depth nodes 9 searchmoves 3c3d 7f7e fast");
        assert_eq!((limits.nodes, limits.moves), (Some(9), vec!["3c3d".parse().unwrap()]));
        assert_eq!(faults[0], "depth needs a number");
        assert_eq!(faults[1], "searchmoves: 7f7e is illegal: the piece on 7f is the opponent's");
        assert_eq!(faults.len(), 3);
        assert_eq!(parse("movetime nan").0.move_time, Some(FALLBACK_TIME));
    }
}
