//! The referee's clock.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Main time, with an increment, a byoyomi or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub main_ms: u32,
    pub increment_ms: u32,
    pub byoyomi_ms: u32,
    /// An overrun that is forgiven, and that the engine is not told about.
    pub margin_ms: u32,
}

/// One player's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    control: TimeControl,
    /// Leaves out the coming increment, as shogi GUIs do.
    remaining: Duration,
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: millis(control.main_ms) }
    }

    /// The longest that the next move may take.
    pub fn allowance(&self) -> Duration {
        let TimeControl { increment_ms, byoyomi_ms, margin_ms, .. } = self.control;
        self.remaining + millis(increment_ms) + millis(byoyomi_ms) + millis(margin_ms)
    }

    pub fn charge(&mut self, used: Duration) {
        self.remaining = (self.remaining + millis(self.control.increment_ms)).saturating_sub(used);
    }

    /// The words of `go` that tell this clock's owner about both clocks, Black's first.
    pub fn go_arguments(&self, clocks: [Self; 2]) -> String {
        let [btime, wtime] = clocks.map(|clock| clock.remaining.as_millis());
        let [binc, winc] = clocks.map(|clock| clock.control.increment_ms);
        match self.control.increment_ms {
            0 => format!("btime {btime} wtime {wtime} byoyomi {}", self.control.byoyomi_ms),
            _ => format!("btime {btime} wtime {wtime} binc {binc} winc {winc}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_increment_is_kept_and_a_byoyomi_is_not() {
        let main = TimeControl { main_ms: 1000, margin_ms: 5, ..Default::default() };
        let mut clocks =
            [TimeControl { increment_ms: 100, ..main }, TimeControl { byoyomi_ms: 200, ..main }]
                .map(Clock::new);
        assert_eq!(clocks.map(|clock| clock.allowance()), [millis(1105), millis(1205)]);
        clocks.iter_mut().for_each(|clock| clock.charge(millis(30)));
        assert_eq!(clocks[0].go_arguments(clocks), "btime 1070 wtime 970 binc 100 winc 0");
        assert_eq!(clocks[1].go_arguments(clocks), "btime 1070 wtime 970 byoyomi 200");
        clocks.iter_mut().for_each(|clock| clock.charge(millis(1172)));
        assert_eq!(clocks.map(|clock| clock.allowance()), [millis(105), millis(205)]);
    }
}
