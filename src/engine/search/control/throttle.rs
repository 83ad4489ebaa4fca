//! Sending lines no faster than a GUI can show them.

use std::time::Duration;

use super::report::{Event, PvLine};
use super::signals::Control;
use crate::engine::search::tables::transposition::TranspositionTable;

/// With many lines, each one lengthens the pause that follows.
const LINES_PER_INTERVAL: usize = 20;

/// Holds the newest lines until they are due, so that a long iteration never hides them.
pub struct Throttle<'a> {
    listener: &'a dyn Fn(Event),
    control: &'a Control,
    table: &'a TranspositionTable,
    interval: Duration,
    due: Duration,
    waiting: Vec<PvLine>,
}

impl<'a> Throttle<'a> {
    pub fn new(
        listener: &'a dyn Fn(Event),
        control: &'a Control,
        table: &'a TranspositionTable,
        interval: Duration,
    ) -> Self {
        Self { listener, control, table, interval, due: interval, waiting: Vec::new() }
    }

    /// Replaces the lines that wait.
    pub fn offer(&mut self, lines: Vec<PvLine>) {
        self.waiting = lines;
        self.send_if_due();
    }

    pub fn send_if_due(&mut self) {
        if !self.waiting.is_empty() && self.control.elapsed() >= self.due {
            let lines = std::mem::take(&mut self.waiting);
            self.send(lines);
        }
    }

    /// Sends `lines` at once, with the totals of the search so far.
    pub fn send(&mut self, lines: Vec<PvLine>) {
        let (time, nodes) = (self.control.elapsed(), self.control.nodes());
        let hashfull = self.table.hashfull();
        self.due = time + self.interval * lines.len().div_ceil(LINES_PER_INTERVAL) as u32;
        for line in lines {
            (self.listener)(Event::Line(PvLine { nodes, time, hashfull, ..line }));
        }
    }
}
