//! Learning what a move really costs, from the clocks that the GUI sends.

use std::time::Duration;

use super::Clock;

/// More than this is a hiccup, or a user who has set the clock.
const MAX_SAMPLE: Duration = Duration::from_millis(1500);
/// Each move shifts the average by one part in this many.
const SMOOTHING: u32 = 6;

#[derive(Default)]
pub struct Lag {
    /// The number and the clock of the move being thought about.
    current: Option<(u32, Clock)>,
    /// The number of our next move, and its main time if there were no lag.
    expected: Option<(u32, Duration)>,
    /// What a move has lately cost beyond the thinking.
    pub average: Duration,
}

impl Lag {
    pub fn begin_move(&mut self, number: u32, clock: Option<Clock>) {
        // Byoyomi hides the lag, and makes it harmless as well.
        self.current = clock.filter(|clock| clock.byoyomi.is_zero()).map(|clock| (number, clock));
        if let (Some((due, expected)), Some((_, clock))) = (self.expected.take(), self.current)
            && due == number
        {
            let sample = expected.saturating_sub(clock.remaining).min(MAX_SAMPLE);
            self.average = (self.average * (SMOOTHING - 1) + sample) / SMOOTHING;
        }
    }

    /// We meant to spend `thinking_time` of our clock.
    pub fn end_move(&mut self, thinking_time: Duration) {
        self.expected = self.current.take().map(|(number, clock)| {
            (
                number.wrapping_add(2),
                (clock.remaining + clock.increment).saturating_sub(thinking_time),
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The average after 40 moves that each cost `lag` more than their thinking.
    fn learned(lag: u64, plies_per_move: u32) -> u128 {
        let [thinking_time, lag, increment, remaining] =
            [30, lag, 10, 9000].map(Duration::from_millis);
        let (mut meter, mut clock) =
            (Lag::default(), Clock { remaining, increment, ..Clock::default() });
        for number in 0..40 {
            meter.begin_move(1 + number * plies_per_move, Some(clock));
            meter.end_move(thinking_time);
            clock.remaining = clock.remaining + increment - thinking_time - lag;
        }
        meter.average.as_millis()
    }

    #[test]
    fn the_lag_is_learned_from_our_own_moves_in_a_row() {
        assert_eq!([learned(25, 2), learned(0, 2), learned(25, 1)], [24, 0, 0]);
    }
}
