//! Counting a search's nodes against its limits, and sending its reports.

use std::time::Duration;

use crate::board::Move;
use crate::engine::host::Stopwatch;
use crate::engine::mate::limits::{Limits, Progress};
use crate::engine::mate::tables::table::ProofTable;

const POLL_NODES: u64 = 256;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// A limit was reached, or the caller said to stop.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

pub struct Monitor<'a> {
    limits: Limits<'a>,
    pub stopwatch: Stopwatch,
    pub nodes: u64,
    /// No limit is looked at before this many nodes.
    next_poll: u64,
    next_report: Duration,
    depth: usize,
    line: Vec<Move>,
}

impl<'a> Monitor<'a> {
    pub fn new(limits: Limits<'a>, stopwatch: Stopwatch) -> Self {
        let (next_report, line) = (REPORT_INTERVAL, Vec::new());
        Self { limits, stopwatch, nodes: 0, next_poll: 0, next_report, depth: 0, line }
    }

    /// Allows at most `nodes` more nodes, within the other limits. Gives the limit that it replaces.
    pub fn limit_nodes(&mut self, nodes: Option<u64>) -> Option<u64> {
        let (old, wanted) =
            (self.limits.nodes, nodes.map(|nodes| self.nodes.saturating_add(nodes)));
        self.restore_limit(old.into_iter().chain(wanted).min());
        old
    }

    pub fn restore_limit(&mut self, limit: Option<u64>) {
        (self.limits.nodes, self.next_poll) = (limit, 0);
    }

    /// Lets the next `nodes` nodes pass, whatever the limits say.
    pub fn grant(&mut self, nodes: u64) {
        self.next_poll = self.nodes + nodes;
    }

    #[inline(always)]
    pub fn poll(&mut self, depth: usize, table: &ProofTable) -> Result<(), Interrupted> {
        self.depth = self.depth.max(depth);
        if self.nodes < self.next_poll { Ok(()) } else { self.look_at_limits(table) }
    }

    #[cold]
    fn look_at_limits(&mut self, table: &ProofTable) -> Result<(), Interrupted> {
        let Limits { time, nodes, stop, .. } = self.limits;
        let (elapsed, last_node) = (self.stopwatch.elapsed(), nodes.unwrap_or(u64::MAX));
        if self.nodes >= last_node
            || time.is_some_and(|time| elapsed >= time)
            || stop.is_some_and(|stop| stop())
        {
            return Err(Interrupted);
        }
        self.next_poll = last_node.min(self.nodes + POLL_NODES);
        if elapsed >= self.next_report {
            self.report(table);
        }
        Ok(())
    }

    /// Makes `line` the mate in hand.
    pub fn announce(&mut self, line: &[Move], table: &ProofTable) {
        if self.line != line {
            line.clone_into(&mut self.line);
            self.report(table);
        }
    }

    fn report(&mut self, table: &ProofTable) {
        let (nodes, depth, elapsed) = (self.nodes, self.depth, self.stopwatch.elapsed());
        self.next_report = elapsed + REPORT_INTERVAL;
        if let Some(progress) = self.limits.progress {
            let permille_full = table.permille_full();
            progress(&Progress { nodes, elapsed, depth, permille_full, line: &self.line });
        }
    }
}
