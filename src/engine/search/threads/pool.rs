//! The memory and the threads that a search is handed.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};

use super::helpers::{Helpers, NO_MEMORY};
use crate::engine::eval::Model;
use crate::engine::host::{Host, Stopwatch};
use crate::engine::mate::ResumableSolver;
use crate::engine::search::ordering::policy;
use crate::engine::search::tables::transposition::TranspositionTable;
use crate::engine::search::tree::searcher::ThreadData;
use crate::util::memory::check_available;

const SOLVER_MEGABYTES: usize = 4;
/// In a virtual machine, fresh memory can take milliseconds a megabyte to map. The wait for a small
/// table is capped, so that the engine is ready at once. A large one would cost too much in play.
const QUICK_START_MEGABYTES: usize = 64;
const QUICK_START: Duration = Duration::from_millis(50);

/// What lasts from one search to the next.
pub struct Pool {
    pub(super) table: Arc<TranspositionTable>,
    /// These two are for whichever thread calls the search.
    pub(super) data: ThreadData,
    pub(super) solver: ResumableSolver,
    pub(super) helpers: Helpers,
}

impl Pool {
    /// The caller of a search is one of its `threads`.
    pub fn new(
        threads: usize,
        table_megabytes: usize,
        model: &Model,
        policy: &Arc<policy::Weights>,
        host: &Arc<dyn Host>,
    ) -> Result<Self> {
        let table_bytes = table_megabytes.saturating_mul(1 << 20);
        let table =
            check_available(table_bytes).and_then(|()| TranspositionTable::new(table_megabytes));
        let table = Arc::new(table.context("no memory for the hash table")?);
        check_available(table_bytes + threads * ThreadData::BYTES).context(NO_MEMORY)?;
        let mut pool = Self {
            table,
            data: ThreadData::new(model, policy).context(NO_MEMORY)?,
            solver: ResumableSolver::new(SOLVER_MEGABYTES, host.clone()).context(NO_MEMORY)?,
            helpers: Helpers::start(threads - 1, model, policy, host)?,
        };
        // In WebAssembly the allocator has already written to every page.
        if table_megabytes <= QUICK_START_MEGABYTES && !cfg!(target_family = "wasm") {
            pool.map_memory_briefly(host);
        } else {
            pool.clear();
        }
        Ok(pool)
    }

    /// Has the system map the new memory, and leaves the rest to the background if that is slow.
    fn map_memory_briefly(&mut self, host: &Arc<dyn Host>) {
        let (stopwatch, table, (sender, mapped)) =
            (Stopwatch::start(host), self.table.clone(), mpsc::channel());
        // Without the thread, the search maps each page as it first needs it.
        let mapping = host.spawn(Box::new(move || {
            table.map_pages();
            let _ = sender.send(());
        }));
        self.helpers.alongside(|| self.data.clear(), |_, data| data.clear());
        if mapping.is_ok() {
            let _ = mapped.recv_timeout(QUICK_START.saturating_sub(stopwatch.elapsed()));
        }
    }

    /// Forgets all that earlier searches learned.
    pub fn clear(&mut self) {
        let (table, threads) = (&self.table, 1 + self.helpers.count());
        let clear = |thread, data: &mut ThreadData| {
            table.clear(thread, threads);
            data.clear();
        };
        self.helpers.alongside(|| clear(0, &mut self.data), clear);
        self.solver.forget();
    }
}
