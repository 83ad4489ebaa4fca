//! Dividing the time on the clock among the moves to come.

use std::time::Duration;

use crate::engine::search::params::time::*;
use crate::engine::search::score::Value;

/// Longer times count as this, a year, so that no sum of them overflows.
const MAX_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

/// One side's time, at the start of its move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time, without the increment for this move.
    pub remaining: Duration,
    /// What each move adds to the main time.
    pub increment: Duration,
    /// The time for each move once the main time is spent.
    pub byoyomi: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ClockSettings {
    /// What each move costs beyond the thinking, on average.
    pub delay: Duration,
    /// The same, as measured over the last moves.
    pub lag: Duration,
    /// What to leave on the clock where running out would lose.
    pub reserve: Duration,
    pub minimum: Duration,
    /// Scales the share of the main time that a move gets.
    pub percent: u32,
    /// The server drops fractions of a second, so the rest of a second is free.
    pub whole_seconds: bool,
}

/// How long to think about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// What an ordinary move should take, or `None` if time that is not used would be lost.
    target: Option<Duration>,
    pub minimum: Duration,
    /// The search is cut off here.
    pub maximum: Duration,
    /// How far short of a whole second to stop, where only whole seconds count.
    rounding_margin: Option<Duration>,
}

/// How settled the search is after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// How many iterations in a row have kept the best move.
    pub stable_iterations: u32,
    /// How far the score has fallen in the last iterations; negative if it has risen.
    pub score_drop: Value,
    /// The same, since our last move.
    pub drop_since_last_move: Value,
    /// The best move's share of all the nodes.
    pub best_share: f64,
}

/// The root's value in an earlier search.
#[derive(Clone, Copy, Debug)]
pub struct PastValue {
    pub move_number: u32,
    pub value: Value,
}

impl PastValue {
    /// The value, if it is of our last move, or of a ponder search for this one that guessed wrong.
    pub fn just_before(self, move_number: u32) -> Option<Value> {
        matches!(move_number.checked_sub(self.move_number), Some(0 | 2)).then_some(self.value)
    }
}

impl Budget {
    pub fn fixed(time: Duration) -> Self {
        Self { target: None, minimum: time, maximum: time, rounding_margin: None }
    }

    /// `plies_left` is the distance to the move limit.
    pub fn new(
        clock: Clock,
        settings: &ClockSettings,
        move_number: u32,
        plies_left: Option<usize>,
    ) -> Self {
        let [remaining, increment, byoyomi] =
            [clock.remaining, clock.increment, clock.byoyomi].map(|time| time.min(MAX_TIME));
        // Some GUIs add the increment before the move and some after. With the latter there is
        // always an increment on the clock, so this much is safe with both.
        let available = remaining.max((remaining + increment) / 2) + byoyomi;
        let safe = available - settings.reserve.max(settings.delay).min(available / 2);
        if !byoyomi.is_zero() && remaining <= byoyomi {
            return Self::fixed(safe);
        }

        let moves = moves_to_plan(clock, move_number, plies_left);
        // Even instant moves drain the clock if they cost more than the increment.
        let delay = settings.delay.max(settings.lag);
        let drain = delay.mul_f64(LAG_CAUTION).saturating_sub(increment);
        let draining_moves = if byoyomi.is_zero() {
            DRAINING_MOVES.min(plies_left.unwrap_or(usize::MAX))
        } else {
            0
        };
        let spare = remaining.saturating_sub(settings.reserve + drain * draining_moves as u32);
        let share = spare.div_f64(moves);
        let share = share * settings.percent / 100 + increment.mul_f64(INCREMENT_SHARE);
        let target = share
            .saturating_sub(delay)
            .max(share / LEAST_SHARE_DIVISOR)
            .max(LEAST_TARGET)
            .max(byoyomi);
        let most = remaining.mul_f64(MAX_CLOCK_SHARE.max(1.0 / moves)) + increment + byoyomi;
        let minimum = settings.minimum.max(byoyomi).min(most).min(safe);
        let maximum = target.mul_f64(MAX_TARGETS).min(most).min(safe).max(minimum);
        let rounding_margin = settings.whole_seconds.then_some(settings.delay);
        let mut budget = Self { target: Some(target), minimum, maximum, rounding_margin };
        budget.maximum = budget.rounded_up(maximum).min(safe);
        budget
    }

    /// When to stop, on our own clock, if the search has had enough after `thought`.
    ///
    /// `thought` includes pondering, and `charged` is the part of it that our clock has run for.
    pub fn deadline(
        &self,
        progress: Progress,
        thought: Duration,
        charged: Duration,
    ) -> Option<Duration> {
        let stability = f64::from(progress.stable_iterations);
        let instability = STABLE_FACTOR
            + (UNSTABLE_FACTOR - STABLE_FACTOR) / (1.0 + stability / HALF_STABLE_ITERATIONS);
        let falling_score = (1.0 + f64::from(progress.score_drop) / DOUBLING_DROP)
            .clamp(MIN_DROP_FACTOR, MAX_DROP_FACTOR);
        let node_share = RIVALRY_FACTOR - progress.best_share;
        let doubt = (instability * falling_score * node_share).powf(DOUBT_POWER);
        let setback = (1.0 + f64::from(progress.drop_since_last_move) / DOUBLING_SETBACK)
            .clamp(1.0, MAX_SETBACK_FACTOR);
        let enough = self.target?.mul_f64(doubt * setback);
        (thought >= enough).then(|| self.rounded_up(charged.max(self.minimum)).min(self.maximum))
    }

    /// When to stop, on our own clock, if nothing is known of the search but how long it `pondered`.
    pub fn deadline_after(&self, pondered: Duration) -> Duration {
        let left = self.target.map_or(self.maximum, |target| target.saturating_sub(pondered));
        self.rounded_up(left.max(self.minimum)).min(self.maximum)
    }

    /// The latest time that is charged the same as `time`.
    fn rounded_up(&self, time: Duration) -> Duration {
        let Some(margin) = self.rounding_margin else { return time };
        (Duration::from_secs((time + margin).as_secs_f64().ceil() as u64) - margin).max(time)
    }
}

/// Over how many of our moves to spread the main time. The opening gets less than the middle game.
fn moves_to_plan(clock: Clock, move_number: u32, plies_left: Option<usize>) -> f64 {
    let fewest = match (clock.byoyomi.is_zero(), clock.increment.is_zero()) {
        (false, _) => FEWEST_MOVES_WITH_BYOYOMI,
        (true, false) => FEWEST_MOVES_WITH_INCREMENT,
        (true, true) => FEWEST_MOVES_IN_SUDDEN_DEATH,
    };
    let opening = (1.0 - f64::from(move_number) / MIDDLE_GAME_PLY).max(0.0);
    let moves = fewest + OPENING_MOVES * opening;
    plies_left.map_or(moves, |plies| moves.min(plies.div_ceil(2) as f64 + 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: ClockSettings = ClockSettings {
        delay: ms(10),
        lag: ms(0),
        reserve: ms(150),
        minimum: ms(0),
        percent: 100,
        whole_seconds: false,
    };
    const CALM: Progress =
        Progress { stable_iterations: 10, score_drop: 0, drop_since_last_move: 0, best_share: 0.9 };

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn clock(remaining: u64, increment: u64, byoyomi: u64) -> Clock {
        Clock { remaining: ms(remaining), increment: ms(increment), byoyomi: ms(byoyomi) }
    }

    /// The first moment at which the search would stop.
    fn stop_time(budget: Budget, progress: Progress) -> Duration {
        let stop = |time| budget.deadline(progress, time, time);
        (0..)
            .map(ms)
            .take_while(|&time| time < budget.maximum)
            .find_map(stop)
            .unwrap_or(budget.maximum)
    }

    #[test]
    fn byoyomi_is_used_to_the_reserve() {
        let time = |clock| stop_time(Budget::new(clock, &SETTINGS, 50, None), CALM);
        assert_eq!(time(clock(0, 0, 10_000)), ms(9850));
        assert_eq!(time(clock(3000, 0, 10_000)), ms(12_850));
        assert_eq!(time(clock(0, 0, 100)), ms(50));
        assert!(time(clock(60_000, 0, 10_000)) >= ms(10_000));
    }

    #[test]
    fn a_first_move_with_only_an_increment_gets_time() {
        assert_eq!(Budget::new(clock(0, 5000, 0), &SETTINGS, 1, None).maximum, ms(2350));
    }

    #[test]
    fn instability_a_falling_score_the_middle_game_and_the_move_limit_each_get_more_time() {
        let budget = |number, left| Budget::new(clock(600_000, 0, 0), &SETTINGS, number, left);
        let calm = stop_time(budget(10, None), CALM);
        for longer in [
            stop_time(budget(10, None), Progress { stable_iterations: 0, ..CALM }),
            stop_time(budget(10, None), Progress { score_drop: 200, ..CALM }),
            stop_time(budget(10, None), Progress { drop_since_last_move: 200, ..CALM }),
            stop_time(budget(10, None), Progress { best_share: 0.3, ..CALM }),
            stop_time(budget(70, None), CALM),
            stop_time(budget(10, Some(6)), CALM),
        ] {
            assert!(longer > calm.mul_f64(1.2), "{longer:?} against {calm:?}");
        }
    }

    #[test]
    fn a_score_that_has_risen_since_the_last_move_saves_no_time() {
        let budget = Budget::new(clock(600_000, 0, 0), &SETTINGS, 10, None);
        let risen = Progress { drop_since_last_move: -1000, ..CALM };
        assert_eq!(stop_time(budget, risen), stop_time(budget, CALM));
    }

    #[test]
    fn only_our_own_last_search_is_compared_with() {
        let past = PastValue { move_number: 40, value: 123 };
        let values = [38, 40, 41, 42, 44].map(|number| past.just_before(number));
        assert_eq!(values, [None, Some(123), None, Some(123), None]);
    }

    #[test]
    fn long_pondering_lets_the_move_come_at_once() {
        let budget = Budget::new(clock(60_000, 0, 0), &SETTINGS, 50, None);
        assert_eq!(budget.deadline(CALM, ms(20_000), ms(0)), Some(ms(0)));
        assert_eq!(budget.deadline_after(ms(20_000)), ms(0));
        assert_eq!(Some(budget.deadline_after(ms(0))), budget.target);
    }

    #[test]
    fn the_rest_of_a_free_second_is_used() {
        let settings = ClockSettings { whole_seconds: true, delay: ms(120), ..SETTINGS };
        let time = stop_time(Budget::new(clock(300_000, 10_000, 0), &settings, 50, None), CALM);
        assert_eq!(time.subsec_millis(), 880);
    }

    #[test]
    fn no_budget_reaches_the_end_of_the_clock() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut time = || random.u64(..10_000_000) >> random.u32(..30);
            let (clock, minimum) = (clock(time(), time(), time()), ms(time()));
            let (percent, whole_seconds) = (random.u32(1..1000), random.bool());
            let settings = ClockSettings { minimum, percent, whole_seconds, ..SETTINGS };
            let left = random.bool().then(|| random.usize(1..50));
            let budget = Budget::new(clock, &settings, random.u32(1..400), left);
            let all = clock.remaining + clock.increment + clock.byoyomi;
            assert!(budget.maximum <= all - ms(150).min(all / 2), "{clock:?}: {budget:?}");
        }
    }

    #[test]
    fn a_lag_larger_than_the_increment_is_planned_for() {
        let (mut clock, settings) = (clock(3000, 10, 0), ClockSettings { lag: ms(25), ..SETTINGS });
        for number in (1..240).step_by(2) {
            let cost = stop_time(Budget::new(clock, &settings, number, None), CALM) + settings.lag;
            clock.remaining =
                clock.remaining.checked_sub(cost).expect("time is left") + clock.increment;
        }
    }

    #[test]
    fn a_long_game_survives_even_if_every_move_takes_the_maximum() {
        for mut clock in [clock(10_000, 0, 0), clock(1000, 10, 0)] {
            for number in (1..512).step_by(2) {
                let cost = Budget::new(clock, &SETTINGS, number, None).maximum + ms(1) / 2;
                clock.remaining = clock.remaining.checked_sub(cost).expect("time is left");
                clock.remaining += clock.increment;
            }
        }
    }
}
