//! The work queue: jobs shared among workers that each own an engine or a solver.

use std::sync::mpsc;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder};

use anyhow::{Context, Result};

/// The stack of a thread that searches. The longest line needs a few megabytes, and unused stack is free.
pub const STACK_BYTES: usize = 32 << 20;

/// Does `work` on each of `jobs` with whichever of `workers` is free. `receive` gets each result on
/// this thread, as it comes. After the first error no job starts, and none is received.
///
/// The threads are not rayon's: one of those that waits for an engine's pool takes over the next
/// worker meanwhile, so that all of them can end up on one thread.
pub fn run_queue<W: Send, J, R: Send>(
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut W, J) -> Result<R> + Sync,
    mut receive: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let queue = Mutex::new(Some(jobs));
    let next_job = || lock(&queue).as_mut()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        let threads: Result<Vec<_>, _> = (workers.iter_mut())
            .map(|worker| {
                let (sender, work) = (sender.clone(), &work);
                Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    while let Some(job) = next_job()
                        && sender.send(work(worker, job)).is_ok()
                    {}
                })
            })
            .collect();
        drop(sender);
        let outcome = match threads {
            Ok(_) => results.iter().try_for_each(|result| receive(result?)),
            Err(_) => Ok(()),
        };
        *lock(&queue) = None;
        let threads = threads.context("cannot start the threads")?;
        let failures = threads.into_iter().filter_map(|thread| thread.join().err()).count();
        anyhow::ensure!(failures == 0, "a thread failed; please report this bug");
        outcome
    })
}

/// Poison is ignored: the panic is reported by its own thread, and the others must still wind down.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`run_queue`], with the results in the order of their jobs.
pub fn share_out<W: Send, J: Sync, R: Send>(
    workers: &mut [W],
    jobs: &[J],
    work: impl Fn(&mut W, &J) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    share_out_watched(workers, jobs, work, || Ok(()))
}

/// The same, with a call of `after_job` on this thread as each job ends. A single worker works on
/// this thread too, so that it runs where there are no threads.
pub fn share_out_watched<W: Send, J: Sync, R: Send>(
    workers: &mut [W],
    jobs: &[J],
    work: impl Fn(&mut W, &J) -> Result<R> + Sync,
    mut after_job: impl FnMut() -> Result<()>,
) -> Result<Vec<R>> {
    if let [worker] = workers {
        let watched = |job| work(worker, job).and_then(|result| after_job().map(|()| result));
        return jobs.iter().map(watched).collect();
    }
    let mut results = Vec::new();
    let numbered = |worker: &mut W, (number, job)| Ok((number, work(worker, job)?));
    run_queue(workers, jobs.iter().enumerate(), numbered, |result| {
        results.push(result);
        after_job()
    })?;
    results.sort_by_key(|&(number, _)| number);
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
    fn a_refused_result_ends_an_endless_queue() {
        let mut received = 0;
        let receive = |()| {
            received += 1;
            anyhow::ensure!(received < 5, "enough");
            Ok(())
        };
        let error = run_queue(&mut [(); 2], 0_u64.., |(), _| Ok(()), receive).unwrap_err();
        assert_eq!((error.to_string().as_str(), received), ("enough", 5));
    }

    #[test]
    fn a_single_worker_needs_no_thread() {
        let threads = share_out(&mut [()], &[1, 2], |(), _| Ok(thread::current().id()));
        assert_eq!(threads.unwrap(), [thread::current().id(); 2]);
    }

    #[test]
    fn a_panic_in_a_job_is_an_error() {
        let error = share_out(&mut [(); 2], &[0], |(), _| -> Result<()> { panic!("a bug") });
        assert!(error.unwrap_err().to_string().contains("report this bug"));
    }
}
