//! The `--threads` flag.

use anyhow::{Context, Result};

/// What the user asked for, or one for each core.
pub fn thread_count(threads: Option<u16>) -> usize {
    threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

pub fn thread_pool(threads: Option<u16>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(thread_count(threads));
    builder.build().context("cannot start the threads")
}
