//! The threads of a search besides the one that calls it.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::engine::eval::Model;
use crate::engine::host::{Host, with_deep_stack};
use crate::engine::search::ordering::policy;
use crate::engine::search::tree::searcher::ThreadData;
use crate::util::memory::spread_over_processor_groups;
use crate::util::workers::lock;

pub const NO_MEMORY: &str = "no memory for the search threads";

/// By default there are none, and no pool.
#[derive(Default)]
pub struct Helpers {
    threads: Option<ThreadPool>,
    /// One for each. Only that thread touches it, so its pages lie near its core.
    data: Vec<Mutex<ThreadData>>,
}

impl Helpers {
    pub fn start(
        count: usize,
        model: &Model,
        policy: &Arc<policy::Weights>,
        host: &Arc<dyn Host>,
    ) -> Result<Self> {
        if count == 0 {
            return Ok(Self::default());
        }
        let threads = ThreadPoolBuilder::new()
            .num_threads(count)
            .start_handler(move |index| spread_over_processor_groups(index + 1, count + 1))
            .spawn_handler(|thread| host.spawn(Box::new(|| thread.run())))
            .build()
            .context("cannot start the search threads")?;
        let data = threads.broadcast(|_| ThreadData::new(model, policy).map(Mutex::new));
        let data = data.into_iter().collect::<Result<_>>().context(NO_MEMORY)?;
        Ok(Self { threads: Some(threads), data })
    }

    pub fn count(&self) -> usize {
        self.data.len()
    }

    /// Runs `main` on this thread while each helper runs `help`, with its number from 1.
    pub fn alongside<M, H: Send>(
        &self,
        main: impl FnOnce() -> M,
        help: impl Fn(usize, &mut ThreadData) -> H + Sync,
    ) -> (M, Vec<H>) {
        let Some(threads) = &self.threads else { return (with_deep_stack(main), Vec::new()) };
        let results = Vec::from_iter(self.data.iter().map(|_| Mutex::new(None)));
        let main = threads.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| {
                let index = thread.index();
                let result = with_deep_stack(|| help(index + 1, &mut lock(&self.data[index])));
                *lock(&results[index]) = Some(result);
            });
            with_deep_stack(main)
        });
        (main, results.iter().filter_map(|result| lock(result).take()).collect())
    }
}
