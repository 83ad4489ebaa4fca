//! Limits on a search, and reports of its progress.

use std::time::Duration;

use crate::board::Move;

/// When to give up, and whom to tell of progress. The default searches to the end, in silence.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Limits<'a> {
    /// The most time, by the clock.
    pub time: Option<Duration>,
    /// The most nodes.
    pub nodes: Option<u64>,
    /// How many nodes may go to finding the shortest line once a mate is in hand. With 0, the
    /// first mate is the answer.
    pub shortening_nodes: Option<u64>,
    /// Asked every few hundred nodes whether to give up.
    pub stop: Option<&'a dyn Fn() -> bool>,
    /// Called once a second, and whenever the mate in hand changes.
    pub progress: Option<&'a dyn Fn(&Progress)>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The nodes searched.
    pub nodes: u64,
    /// The time since it began.
    pub elapsed: Duration,
    /// The longest line followed so far, in plies.
    pub depth: usize,
    /// How full the table is, in thousandths.
    pub permille_full: u32,
    /// The mate in hand; empty until there is one.
    pub line: &'a [Move],
}
