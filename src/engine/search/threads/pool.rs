//! Lazy SMP: every thread searches the same root, and they help each other through the table.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::voting;
use crate::engine::eval::Model;
use crate::engine::mate::ResumableSolver;
use crate::engine::search::control::report::{Decision, Event, Listener};
use crate::engine::search::control::signals::Control;
use crate::engine::search::control::task::{Settings, Task};
use crate::engine::search::control::throttle::Throttle;
use crate::engine::search::tables::transposition::TranspositionTable;
use crate::engine::search::tree::root_move::RootMove;
use crate::engine::search::tree::searcher::{Searcher, ThreadData};
use crate::util::memory::{check_available, spread_over_processor_groups};
use crate::util::workers::lock;

/// The longest line needs a few megabytes, and more without optimisation. Unused stack is free.
const STACK_BYTES: usize = 32 << 20;
const SOLVER_MEGABYTES: usize = 4;
/// In a virtual machine, fresh memory can take milliseconds a megabyte to map. The wait for a small
/// table is capped, so that the engine is ready at once. A large one would cost too much in play.
const QUICK_START_MEGABYTES: usize = 64;
const QUICK_START: Duration = Duration::from_millis(50);

/// The threads and the table, which last from one search to the next.
pub struct Pool {
    pub threads: Arc<rayon::ThreadPool>,
    shared: Arc<Shared>,
}

struct Shared {
    table: TranspositionTable,
    /// One for each thread. Only that thread touches it, so its pages lie near its core.
    thread_data: Vec<Mutex<ThreadData>>,
    /// For whichever thread is the main one, so that a proof lasts from one search to the next.
    solver: Mutex<ResumableSolver>,
}

/// A search that may still be running. Dropping it stops it, and waits for its decision.
pub struct Search {
    control: Arc<Control>,
    /// Nothing is sent: it disconnects when the decision has been reported.
    running: Receiver<()>,
}

impl Search {
    pub fn ponder_hit(&self) {
        self.control.ponder_hit();
    }

    pub fn stop(&self) {
        self.control.stop();
    }

    /// Waits for the decision, without hastening it. Gives the time spent, if our clock ran.
    pub fn wait(&self) -> Option<Duration> {
        let _ = self.running.recv();
        self.control.time_spent.get().copied().flatten()
    }

    pub fn is_running(&self) -> bool {
        self.running.try_recv() == Err(TryRecvError::Empty)
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
        self.wait();
    }
}

impl Pool {
    pub fn new(threads: usize, table_megabytes: usize, model: &Model) -> Result<Self> {
        let table_bytes = table_megabytes.saturating_mul(1 << 20);
        let table =
            check_available(table_bytes).and_then(|()| TranspositionTable::new(table_megabytes));
        let table = table.context("no memory for the hash table")?;
        let no_memory = "no memory for the search threads";
        check_available(table_bytes + threads * ThreadData::BYTES).context(no_memory)?;
        let builder = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .start_handler(move |index| spread_over_processor_groups(index, threads));
        let threads = Arc::new(builder.build().context("cannot start the search threads")?);
        let thread_data = threads.broadcast(|_| ThreadData::new(model).map(Mutex::new));
        let thread_data = thread_data.into_iter().collect::<Result<_>>().context(no_memory)?;
        let solver = Mutex::new(ResumableSolver::new(SOLVER_MEGABYTES).context(no_memory)?);
        let pool = Self { threads, shared: Arc::new(Shared { table, thread_data, solver }) };
        if table_megabytes <= QUICK_START_MEGABYTES {
            pool.map_memory_briefly();
        } else {
            pool.clear();
        }
        Ok(pool)
    }

    /// Has the system map the new memory, and leaves the rest to the background if that is slow.
    fn map_memory_briefly(&self) {
        let (started, shared, (sender, mapped)) = (Instant::now(), self.shared.clone(), channel());
        // Without the thread, the search maps each page as it first needs it.
        let _ = std::thread::Builder::new().spawn(move || {
            shared.table.map_pages();
            sender.send(())
        });
        self.clear_thread_data();
        let _ = mapped.recv_timeout(QUICK_START.saturating_sub(started.elapsed()));
    }

    /// Forgets all that earlier searches learned. None may be running.
    pub fn clear(&self) {
        self.threads.install(|| self.shared.table.clear());
        self.shared.solver().forget();
        self.clear_thread_data();
    }

    fn clear_thread_data(&self) {
        self.threads.broadcast(|thread| self.shared.data(thread.index()).clear());
    }

    /// Starts `task`, whose time runs from `started`. No other search may be running. A caller on
    /// one of the pool's own threads does the search itself, to its end.
    pub fn start(&self, task: Task, started: Instant, listener: Listener) -> Search {
        let control = Arc::new(Control::new(&task, started));
        let (sender, running) = channel();
        let search = Search { control: control.clone(), running };
        let shared = self.shared.clone();
        let job = move || {
            let decision = shared.run(&task, &control, &listener);
            drop(shared);
            control.wait_for_release();
            // The limits of a level or an option can end a search long before its time.
            if !task.settings.clock.minimum.is_zero()
                && matches!(decision, Decision::Move { .. })
                && task.root_moves()[0].len() > 1
            {
                control.wait_for_minimum();
            }
            control.time_spent.get_or_init(|| control.time_meant());
            listener(Event::Decision(decision));
            drop(sender);
        };
        match self.threads.current_thread_index() {
            Some(_) => job(),
            None => self.threads.spawn(job),
        }
        search
    }
}

impl Shared {
    fn data(&self, thread: usize) -> MutexGuard<'_, ThreadData> {
        lock(&self.thread_data[thread])
    }

    fn solver(&self) -> MutexGuard<'_, ResumableSolver> {
        lock(&self.solver)
    }

    /// Runs on a thread of the pool, which takes its share of the search.
    fn run(&self, task: &Task, control: &Control, listener: &Listener) -> Decision {
        let [mut moves, mut last_resorts] = task.root_moves();
        if moves.is_empty() || task.can_declare() {
            return voting::decide(task, &self.table, None);
        }
        let Settings { level, seed, plan, .. } = task.settings;
        let usual = moves.len();
        level.shortlist(&mut moves, task.game.position(), &mut self.data(0).evaluator, seed);
        let has_shortlist = moves.len() < usual;
        let forgotten = plan.step.map(|step| step.mv).filter(|mv| !moves.contains(mv));
        moves.extend(forgotten);
        last_resorts.retain(|mv| !has_shortlist && !moves.contains(mv));
        let last_resorts = last_resorts.into_iter().map(RootMove::last_resort);
        let moves: Vec<_> = moves.into_iter().map(RootMove::new).chain(last_resorts).collect();
        self.table.new_search();
        let throttle =
            || Throttle::new(listener, control, &self.table, task.settings.report_interval);
        let main = rayon::current_thread_index();
        let mut results = rayon::broadcast(|thread| {
            let (mut moves, is_main) = (moves.clone(), Some(thread.index()) == main);
            let search = AssertUnwindSafe(|| {
                let (data, mut solver) =
                    (&mut *self.data(thread.index()), is_main.then(|| self.solver()));
                let main = solver.as_deref_mut().map(|solver| (throttle(), solver));
                let mut searcher = Searcher::new(task, control, &self.table, data, main);
                searcher.has_shortlist = has_shortlist;
                searcher.deepen(&mut moves);
                searcher.throttle = None;
                searcher.poll();
                searcher.mates
            });
            // A bug must not cost the game: the moves so far are still legal.
            let mates = catch_unwind(search).unwrap_or_else(|_| {
                listener(Event::Message("a search thread failed; please report this bug".into()));
                Default::default()
            });
            if is_main {
                control.end_search();
            }
            (moves, mates)
        });
        results.swap(0, main.unwrap_or(0));
        // The other threads may favour a move that the main one's solver has refuted.
        let others = results.split_off(1);
        let is_sound =
            |(moves, _): &(Vec<RootMove>, _)| results[0].1.mate(Some(moves[0].mv)).is_none();
        let others = Vec::from_iter(others.into_iter().filter(is_sound));
        let mut results = Vec::from_iter(results.into_iter().chain(others).map(|(moves, _)| moves));

        // Only the main thread is sure to have every line, at the depth that was asked for.
        let votes = task.settings.lines == 1 && task.limits.depth.is_none();
        let bests: Vec<_> = results.iter().map(|moves| &moves[0]).collect();
        let winner = if votes { voting::vote(&bests) } else { 0 };
        let moves = &mut results[winner];
        voting::follow_plan(plan, moves);
        throttle().send(RootMove::lines(moves, task.settings.lines));
        voting::decide(task, &self.table, moves.first())
    }
}
