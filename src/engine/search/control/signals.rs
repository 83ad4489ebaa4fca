//! The signals that the threads of one search share with each other and with its owner.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::clock::{Budget, Clock, ClockSettings};
use super::task::{Limits, Task};
use crate::util::workers::lock;

/// As a time: not yet.
const NEVER: u64 = u64::MAX;

pub struct Control {
    /// From the limits that the search began with.
    budget: Option<Budget>,
    planner: Planner,
    ponder_hit_clock: Arc<OnceLock<Clock>>,
    /// Set with the decision, from [`Control::time_meant`].
    pub time_spent: OnceLock<Option<Duration>>,
    node_limit: Option<u64>,
    started: Instant,
    stopped: AtomicBool,
    nodes: AtomicU64,
    /// The microsecond at which our clock began to run.
    clock_start: AtomicU64,
    /// The microseconds on our clock at which to stop.
    deadline: AtomicU64,
    /// Whether the decision must wait, even if the search is over.
    held: Mutex<bool>,
    /// The owner wants the decision now.
    is_hurried: AtomicBool,
    released: Condvar,
    infinite: bool,
}

/// What turns a clock into a budget for this move.
struct Planner {
    settings: ClockSettings,
    move_time: Option<Duration>,
    move_number: u32,
    plies_left: Option<usize>,
}

impl Planner {
    fn budget(&self, clock: Option<Clock>) -> Option<Budget> {
        let from_clock =
            |clock| Budget::new(clock, &self.settings, self.move_number, self.plies_left);
        let budgets = [self.move_time.map(Budget::fixed), clock.map(from_clock)];
        budgets.into_iter().flatten().min_by_key(|budget| budget.maximum)
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(NEVER)
}

impl Control {
    pub fn new(task: &Task, started: Instant) -> Self {
        let Limits { clock, move_time, nodes, infinite, ponder, .. } = task.limits;
        let (move_number, plies_left) = (task.game.position().move_number(), task.drawing_ply());
        let planner = Planner { settings: task.settings.clock, move_time, move_number, plies_left };
        let budget = planner.budget(clock).filter(|_| !infinite);
        Self {
            budget,
            planner,
            ponder_hit_clock: task.limits.ponder_hit_clock.clone(),
            time_spent: OnceLock::new(),
            node_limit: nodes,
            started,
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            clock_start: AtomicU64::new(if ponder { NEVER } else { 0 }),
            deadline: AtomicU64::new(budget.map_or(NEVER, |budget| micros(budget.maximum))),
            held: Mutex::new(infinite || ponder),
            is_hurried: AtomicBool::new(false),
            released: Condvar::new(),
            infinite,
        }
    }

    /// The budget in force: that of the clock that came with `ponderhit`, if one did.
    pub fn budget(&self) -> Option<Budget> {
        let clock = self.ponder_hit_clock.get().copied().filter(|_| !self.infinite);
        if clock.is_some() { self.planner.budget(clock) } else { self.budget }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// How long our own clock has run, which it does not while we ponder.
    pub fn charged(&self) -> Option<Duration> {
        let start = self.clock_start.load(Relaxed);
        micros(self.elapsed()).checked_sub(start).map(Duration::from_micros)
    }

    /// [`Control::charged`], without any overrun of the deadline, which is lag like any other.
    pub fn time_meant(&self) -> Option<Duration> {
        Some(self.charged()?.min(Duration::from_micros(self.deadline.load(Relaxed))))
    }

    /// Moves the deadline, which is a time on our own clock.
    pub fn set_deadline(&self, deadline: Duration) {
        self.deadline.store(micros(deadline), Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Counts `nodes` more, and tells how many may be searched before the next call: none if the
    /// search must stop. Every thread checks the limits, since any one of them may be starved.
    pub fn poll(&self, nodes: u64) -> u64 {
        const INTERVAL: u64 = 512;
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        let late = self.charged().is_some_and(|time| micros(time) >= self.deadline.load(Relaxed));
        // The first nodes may be slow, if they have pages to map.
        let interval = INTERVAL.min(total / 16 + 1);
        let left = self.node_limit.map_or(interval, |limit| limit.saturating_sub(total));
        if late || left == 0 {
            self.end_search();
        }
        if self.stopped.load(Relaxed) { 0 } else { left.min(interval) }
    }

    /// Ends the search on every thread. A held decision still waits.
    pub fn end_search(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Ends the search and lets the decision out.
    pub fn stop(&self) {
        self.end_search();
        self.is_hurried.store(true, Relaxed);
        self.release();
    }

    /// The opponent has played the move that we pondered on.
    pub fn ponder_hit(&self) {
        if self.ponder_hit_clock.get().is_some()
            && self.charged().is_none()
            && let Some(budget) = self.budget()
        {
            self.set_deadline(budget.deadline_after(self.elapsed()));
        }
        self.clock_start.fetch_min(micros(self.elapsed()), Relaxed);
        if !self.infinite {
            self.release();
        }
    }

    fn release(&self) {
        *lock(&self.held) = false;
        self.released.notify_all();
    }

    pub fn wait_for_release(&self) {
        let held = lock(&self.held);
        drop(self.released.wait_while(held, |held| *held));
    }

    /// Waits for a stop, or until the least thinking time is spent, as far as the clock allows.
    pub fn wait_for_minimum(&self) {
        let Some((budget, charged)) = self.budget().zip(self.charged()) else { return };
        let left = self.planner.settings.minimum.min(budget.minimum).saturating_sub(charged);
        let is_patient = |_: &mut bool| !self.is_hurried.load(Relaxed);
        drop(self.released.wait_timeout_while(lock(&self.held), left, is_patient));
    }
}
