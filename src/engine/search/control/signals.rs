//! The signals that the threads of one search share with each other and with its owner.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::clock::{Budget, Clock, ClockSettings};
use super::report::Event;
use super::task::{Limits, Task};
use crate::engine::host::Stopwatch;

/// As a time: not yet.
const NEVER: u64 = u64::MAX;

/// What a search can be told while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The decision is wanted now.
    Stop,
    /// The opponent has played the move that we ponder on. Some GUIs send the clock only with this.
    PonderHit(Option<Clock>),
}

/// Whoever has called a search. Both functions run on the calling thread, and on no other.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub listener: &'a dyn Fn(Event),
    /// Gives a signal, if one comes within a time. That is zero while the search runs, which asks
    /// every few hundred nodes. It may return early with none.
    pub signals: &'a dyn Fn(Duration) -> Option<Signal>,
}

pub struct Control {
    /// From the limits that the search began with.
    budget: Option<Budget>,
    planner: Planner,
    pub ponder_hit_clock: OnceLock<Clock>,
    node_limit: Option<u64>,
    stopwatch: Stopwatch,
    stopped: AtomicBool,
    nodes: AtomicU64,
    /// The microsecond at which our clock began to run.
    clock_start: AtomicU64,
    /// The microseconds on our clock at which to stop.
    deadline: AtomicU64,
    /// The owner wants the decision now.
    is_hurried: AtomicBool,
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
    pub fn new(task: &Task, stopwatch: Stopwatch) -> Self {
        let Limits { clock, move_time, nodes, infinite, ponder, .. } = task.limits;
        let (move_number, plies_left) = (task.game.position().move_number(), task.drawing_ply());
        let planner = Planner { settings: task.settings.clock, move_time, move_number, plies_left };
        let budget = planner.budget(clock).filter(|_| !infinite);
        Self {
            budget,
            planner,
            ponder_hit_clock: OnceLock::new(),
            node_limit: nodes,
            stopwatch,
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            clock_start: AtomicU64::new(if ponder { NEVER } else { 0 }),
            deadline: AtomicU64::new(budget.map_or(NEVER, |budget| micros(budget.maximum))),
            is_hurried: AtomicBool::new(false),
            infinite,
        }
    }

    /// The budget in force: that of the clock that came with `ponderhit`, if one did.
    pub fn budget(&self) -> Option<Budget> {
        let clock = self.ponder_hit_clock.get().copied().filter(|_| !self.infinite);
        if clock.is_some() { self.planner.budget(clock) } else { self.budget }
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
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

    /// Obeys a signal, if `owner` has one within `patience`.
    pub fn hear(&self, owner: Owner, patience: Duration) {
        match (owner.signals)(patience) {
            Some(Signal::Stop) => {
                self.end_search();
                self.is_hurried.store(true, Relaxed);
            }
            Some(Signal::PonderHit(clock)) => self.ponder_hit(clock),
            None => {}
        }
    }

    fn ponder_hit(&self, clock: Option<Clock>) {
        if clock.is_some_and(|clock| self.ponder_hit_clock.set(clock).is_ok())
            && self.charged().is_none()
            && let Some(budget) = self.budget()
        {
            self.set_deadline(budget.deadline_after(self.elapsed()));
        }
        self.clock_start.fetch_min(micros(self.elapsed()), Relaxed);
    }

    /// Waits until the decision may come: after a stop, or once our clock has run for `minimum`, as
    /// far as it allows.
    pub fn hold(&self, owner: Owner, minimum: Duration) {
        while !self.is_hurried.load(Relaxed) {
            let allowed = self.budget().map_or(Duration::ZERO, |budget| budget.minimum);
            match self.charged().filter(|_| !self.infinite) {
                None => self.hear(owner, Duration::MAX),
                Some(charged) if charged >= minimum.min(allowed) => return,
                Some(charged) => self.hear(owner, minimum.min(allowed) - charged),
            }
        }
    }
}
