//! Long work, without the GIL and open to Ctrl-C.
//!
//! The threads are made for each call: a pool would not survive the fork of a data loader.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::thread::Builder;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::errors::{failure, refusal};
use crate::util::workers::{STACK_BYTES, lock};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Work that has not noticed a stop by then is left to end by itself.
const STOP_PATIENCE: Duration = Duration::from_millis(500);
const MAX_THREADS: usize = 1024;

enum Message<R, T> {
    Report(R),
    Done(anyhow::Result<T>),
}

/// Does `work` on another thread. An exception from a signal's handler sets the flag that it is given.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    run_reporting(py, |stop, _: &dyn Fn(Infallible)| work(stop), |_| Ok(false))
}

/// The same. `hear` gets the reports of `work` on this thread, and says whether that should stop.
pub fn run_reporting<R: Send + 'static, T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool, &dyn Fn(R)) -> anyhow::Result<T> + Send + 'static,
    mut hear: impl FnMut(R) -> PyResult<bool>,
) -> PyResult<T> {
    let ((sender, messages), stop) = (channel(), Arc::new(AtomicBool::new(false)));
    let (messages, flag) = (Mutex::new(messages), stop.clone());
    Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let result = work(&flag, &|report| drop(sender.send(Message::Report(report))));
        drop(sender.send(Message::Done(result)));
    })?;
    let receive = || py.detach(|| lock(&messages).recv_timeout(POLL_INTERVAL));
    let exception = loop {
        let heard = match receive() {
            Ok(Message::Done(result)) => return result.map_err(failure),
            Ok(Message::Report(report)) if !stop.load(Relaxed) => hear(report),
            Ok(Message::Report(_)) | Err(RecvTimeoutError::Timeout) => Ok(false),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("a thread failed; please report this bug"));
            }
        };
        match heard.and_then(|is_enough| py.check_signals().map(|()| is_enough)) {
            Ok(is_enough) => _ = stop.fetch_or(is_enough, Relaxed),
            Err(exception) => break exception,
        }
    };
    stop.store(true, Relaxed);
    let stopped = Instant::now();
    while stopped.elapsed() < STOP_PATIENCE
        && matches!(receive(), Ok(Message::Report(_)) | Err(RecvTimeoutError::Timeout))
    {}
    Err(exception)
}

/// What was asked for, or one for each core.
pub fn thread_count(threads: Option<usize>) -> PyResult<usize> {
    match threads {
        None => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
        Some(count @ 1..=MAX_THREADS) => Ok(count),
        Some(count) => Err(refusal(format!("threads is {count}, not from 1 to {MAX_THREADS}"))),
    }
}

pub fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let read = |seconds| {
        Duration::try_from_secs_f64(seconds)
            .map_err(|_| refusal(format!("{seconds} is no number of seconds")))
    };
    seconds.map(read).transpose()
}
