//! Showing how far a long count has come.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::board::{Perft, PerftError};

/// A bar on standard error. It shows only on a terminal, and only once the work has proved long.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    const SHOWN_AFTER: Duration = Duration::from_secs(1);

    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, about {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { bar, started: Instant::now() }
    }

    pub fn update(&self, done: usize, total: usize) {
        if self.started.elapsed() >= Self::SHOWN_AFTER {
            self.bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }
}

/// Runs `count` with a progress bar, and gives its result and the milliseconds that it took.
pub fn with_progress<T>(
    settings: Perft,
    count: impl FnOnce(Perft) -> Result<T, PerftError>,
) -> Result<(T, f64)> {
    let progress = Progress::new();
    let update = |done, total| progress.update(done, total);
    let shown = !progress.bar.is_hidden();
    let result = count(Perft { progress: shown.then_some(&update), ..settings })?;
    Ok((result, progress.started.elapsed().as_micros() as f64 / 1000.0))
}
