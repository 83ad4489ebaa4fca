//! Solving many problems at once.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::{Limits, Progress, Solver};
use crate::util::memory::within_reach;
use crate::util::workers::run_queue;

/// What a batch may use. The limits are for each problem.
pub struct Batch<'a> {
    pub threads: usize,
    /// For all the tables together.
    pub megabytes: usize,
    pub time: Duration,
    pub nodes: Option<u64>,
    /// Whether the first proof is the answer, however long.
    pub takes_any: bool,
    pub progress: &'a (dyn Fn(&Progress) + Sync),
}

impl Batch<'_> {
    /// Runs `solve` on each of `problems`. `receive` gets the results in order, as they come.
    pub fn run<P: Sync, R: Send>(
        &self,
        problems: &[P],
        solve: impl Fn(&mut Solver, &P, Limits) -> R + Sync,
        mut receive: impl FnMut(&P, R) -> Result<()>,
    ) -> Result<()> {
        let megabytes = within_reach(self.megabytes);
        let count = self.threads.min(problems.len()).min(megabytes);
        let solvers: Result<Vec<_>, _> =
            (0..count).map(|_| Solver::new(megabytes / count)).collect();
        let abandoned = AtomicBool::new(false);
        let work = |solver: &mut Solver, (index, problem)| {
            let limits = Limits {
                time: Some(self.time),
                nodes: self.nodes,
                shortening_nodes: self.takes_any.then_some(0),
                stop: Some(&|| abandoned.load(Relaxed)),
                progress: Some(self.progress),
            };
            Ok((index, solve(solver, problem, limits)))
        };
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        run_queue(&mut solvers?, problems.iter().enumerate(), work, |(index, result)| {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&next) {
                receive(&problems[next], result).inspect_err(|_| abandoned.store(true, Relaxed))?;
                next += 1;
            }
            Ok(())
        })
    }
}
