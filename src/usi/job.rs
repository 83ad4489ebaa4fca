//! The kinds of `go` that are not a search for a move. They run beside the loop, to hear `stop`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};

use super::output::{message, say};
use crate::board::{Perft, Position};

/// Dropping a job waits for it.
pub struct Job {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    fn start(work: impl FnOnce(&AtomicBool) + Send + 'static) -> Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let flag = stop.clone();
        let thread = thread::Builder::new().spawn(move || work(&flag));
        Ok(Self { stop, thread: Some(thread.context("cannot start a thread")?) })
    }

    pub fn perft(position: Position, depth: u32, threads: usize) -> Result<Self> {
        Self::start(move |stop| {
            match (Perft { threads, stop: Some(stop), ..Perft::default() }).run(&position, depth) {
                Ok(counts) => {
                    let mut lines: Vec<_> = counts
                        .by_move
                        .iter()
                        .map(|(mv, count)| format!("{mv}: {count}\n"))
                        .collect();
                    lines.sort();
                    say(format_args!("{}Nodes searched: {}", lines.concat(), counts.total));
                }
                Err(error) => message(format_args!("go perft: {error}")),
            }
        })
    }

    pub fn stop(self) {
        self.stop.store(true, Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
