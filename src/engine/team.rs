//! Sharing jobs among workers that each own an engine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Builder};

use anyhow::{Context, Result};

/// Does `work` on each of `jobs` with whichever of `workers` is free, and keeps their order.
///
/// The threads are not rayon's: one of those that waits for an engine's pool takes over the next
/// worker meanwhile, so that all of them can end up on one thread.
pub fn share_out<W: Send, J: Sync, R: Send>(
    workers: &mut [W],
    jobs: &[J],
    work: impl Fn(&mut W, &J) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let take_jobs = |worker: &mut W| -> Result<Vec<_>> {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let taken = numbers.map_while(|number| Some((number, jobs.get(number)?)));
        let results = taken.map(|(number, job)| Ok((number, work(worker, job)?)));
        results.collect::<Result<_>>().inspect_err(|_| next.store(jobs.len(), Relaxed))
    };
    let mut results = Vec::new();
    thread::scope(|scope| -> Result<()> {
        let start = |worker| Builder::new().spawn_scoped(scope, || take_jobs(worker));
        let threads: Result<Vec<_>, _> = workers.iter_mut().map(start).collect();
        for thread in threads.context("cannot start the threads")? {
            results.extend(thread.join().ok().context("a thread failed; please report this bug")??);
        }
        Ok(())
    })?;
    results.sort_unstable_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn all_workers_are_busy_at_once_and_the_order_is_kept() {
        let (together, mut done) = (Barrier::new(3), [0; 3]);
        let double = |done: &mut u32, job: &u32| {
            together.wait();
            *done += 1;
            Ok(2 * job)
        };
        assert_eq!(
            share_out(&mut done, &[1, 2, 3, 4, 5, 6], double).unwrap(),
            [2, 4, 6, 8, 10, 12]
        );
        assert_eq!(done, [2; 3]);
    }

    #[test]
    fn a_panic_in_a_job_is_an_error() {
        let error = share_out(&mut [()], &[0], |(), _| -> Result<()> { panic!("a bug") });
        assert!(error.unwrap_err().to_string().contains("report this bug"));
    }
}
