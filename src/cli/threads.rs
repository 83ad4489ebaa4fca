//! The `--threads` flag.

use anyhow::{Context, Result};

use super::values::{ValueError, within};

/// The flag of the commands that search many positions, each with an engine of its own.
#[derive(clap::Args)]
pub struct SearchThreads {
    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse)]
    threads: Option<u16>,
}

impl SearchThreads {
    pub fn count(&self) -> usize {
        thread_count(self.threads)
    }
}

pub fn parse(text: &str) -> Result<u16, ValueError> {
    within(1..=1024)(text)
}

/// What the user asked for, or one for each core.
pub fn thread_count(threads: Option<u16>) -> usize {
    threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

pub fn thread_pool(threads: Option<u16>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(thread_count(threads));
    builder.build().context("cannot start the threads")
}
