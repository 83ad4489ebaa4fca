//! The kinds of `go` that are not a search for a move. They run beside the loop, to hear `stop`.

use std::sync::Arc;
use std::sync::atomic::{
    AtomicBool,
    Ordering::{Relaxed, SeqCst},
};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use super::output::{self, info_string, say};
use crate::board::{Perft, Position};
use crate::engine::mate::{Limits, MAX_BRINKMATE_PLIES, Solver, is_defenders_turn};

/// Dropping a job waits for it.
pub struct Job {
    stop: Arc<AtomicBool>,
    /// Set just before the answer is printed, so that whoever has read it sees the job as over.
    is_done: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    /// `work` is given the stop flag, and returns the lines of its answer.
    fn start(work: impl FnOnce(&AtomicBool) -> String + Send + 'static) -> Result<Self> {
        let [stop, is_done] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
        let (stop_flag, done_flag) = (stop.clone(), is_done.clone());
        let thread = thread::Builder::new().spawn(move || {
            let answer = work(&stop_flag);
            done_flag.store(true, SeqCst);
            say(answer);
        });
        Ok(Self { stop, is_done, thread: Some(thread.context("cannot start a thread")?) })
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
                    format!("{}Nodes searched: {}", lines.concat(), counts.total)
                }
                Err(error) => info_string(format_args!("go perft: {error}")),
            }
        })
    }

    /// Answers with exactly one `checkmate` line. With no `time`, only an answer or a stop ends it.
    pub fn mate(
        mut solver: Solver,
        position: Position,
        time: Option<Duration>,
        seeks_brinkmate: bool,
    ) -> Result<Self> {
        Self::start(move |stop| {
            let (stop, progress) = (|| stop.load(Relaxed), output::mate_progress);
            let limits =
                Limits { time, stop: Some(&stop), progress: Some(&progress), ..Limits::default() };
            if seeks_brinkmate && !is_defenders_turn(&position) {
                output::brinkmate_answer(solver.brinkmate(&position, MAX_BRINKMATE_PLIES, limits))
            } else {
                output::mate_answer(&solver.solve_problem(&position, limits))
            }
        })
    }

    pub fn is_running(&self) -> bool {
        !self.is_done.load(SeqCst)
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
