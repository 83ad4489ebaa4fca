//! What the threads on one problem share, besides the transposition table.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use crate::board::keys::mix;
use crate::engine::mate::nodes::key::Key;

const BUSY_SLOTS: usize = 1 << 15;

pub struct Team {
    /// How many threads are in each node, by a hash of it. A collision only misleads them a little.
    busy: Vec<AtomicU8>,
    /// How often a thread has settled a node that another was in.
    overtakings: AtomicU64,
    /// The helpers' nodes that the main thread has not yet counted.
    nodes: AtomicU64,
    is_done: AtomicBool,
}

/// One thread's part in a team.
pub struct Membership {
    pub team: Arc<Team>,
    pub is_helper: bool,
    /// The frames down to this depth are marked busy.
    pub marked: usize,
    /// Its own nodes and the team's overtakings, at its last look.
    pub entered: u64,
    pub overtakings: u64,
}

impl Team {
    pub fn new() -> Self {
        Self {
            busy: std::iter::repeat_with(AtomicU8::default).take(BUSY_SLOTS).collect(),
            overtakings: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
            is_done: AtomicBool::new(false),
        }
    }

    fn visitors(&self, key: Key) -> &AtomicU8 {
        &self.busy[mix(key.board ^ key.hand.bits()) as usize % BUSY_SLOTS]
    }

    pub fn enter(&self, key: Key) {
        self.visitors(key).fetch_add(1, Relaxed);
    }

    pub fn leave(&self, key: Key) {
        self.visitors(key).fetch_sub(1, Relaxed);
    }

    pub fn is_busy(&self, key: Key) -> bool {
        self.visitors(key).load(Relaxed) != 0
    }

    /// Tells the others that a node which one of them is in has been settled, and stored.
    pub fn note_overtaking(&self) {
        self.overtakings.fetch_add(1, Release);
    }

    pub fn overtakings(&self) -> u64 {
        self.overtakings.load(Acquire)
    }

    pub fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub fn take_nodes(&self) -> u64 {
        self.nodes.swap(0, Relaxed)
    }

    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }

    /// The helpers stop when this is dropped, so that not even a panic leaves them running.
    pub fn dismissal(&self) -> impl Drop {
        struct Dismissal<'a>(&'a AtomicBool);
        impl Drop for Dismissal<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        Dismissal(&self.is_done)
    }
}
