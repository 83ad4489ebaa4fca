//! The fuzz target for a CSA server's lines.

use std::time::Duration;

use anyhow::Context;

use super::summary;
use super::verdict::{Reason, Verdict};
use crate::util::text::LineReader;

/// A summary, and then the lines of its game. No clock may be worth more than it allows.
pub fn csa(bytes: &[u8]) -> bool {
    let mut lines = LineReader::new(bytes, bytes.len()).flatten();
    let summary = summary::collect(|| lines.next().context("the lines end"));
    let Ok(mut state) = summary.and_then(|lines| summary::parse(&lines)) else { return false };
    let mut reason = None;
    for line in lines {
        reason = Reason::parse(&line).or(reason);
        if let Some(verdict) = Verdict::parse(&line, state.us, reason) {
            verdict.ending(state.game.position().turn());
        }
        _ = state.play(&line);
        assert_eq!(state.moves.len(), state.game.moves().len());
        for clock in state.clocks {
            clock.estimate(Duration::from_secs(1));
            let planned = clock.spendable() + clock.increment() + clock.byoyomi();
            assert!(clock.allowance().is_none_or(|allowance| planned <= allowance));
        }
    }
    true
}
