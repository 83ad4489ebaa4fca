//! The damaged lines and entries that reading has skipped.

use std::io::{self, BufRead, Read};

use super::source::{Format, Source};

const MAX_NAMED: usize = 10;

/// What was skipped in a book, as it is damaged or names an illegal move.
pub struct Faults {
    source: Source,
    /// The offset and the cause of the first few.
    named: Vec<(u64, String)>,
    unnamed: u64,
}

impl Faults {
    pub(super) fn new(source: &Source) -> Self {
        Self { source: source.clone(), named: Vec::new(), unnamed: 0 }
    }

    pub(super) fn add(&mut self, offset: u64, cause: String) {
        // A search on disk may pass a line several times.
        if self.named.iter().any(|&(known, _)| known == offset) {
            return;
        }
        if self.named.len() < MAX_NAMED {
            self.named.push((offset, cause));
        } else {
            self.unnamed += 1;
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        other.named.into_iter().for_each(|(offset, cause)| self.add(offset, cause));
        self.unnamed += other.unnamed;
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(u64) -> bool) {
        self.named.retain(|&(offset, _)| keep(offset));
    }

    /// Whether nothing was.
    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }

    /// The first ten faults, each with its line, or its byte in a binary book. Counting the lines of
    /// a huge file takes seconds.
    pub fn messages(mut self) -> Vec<String> {
        self.named.sort();
        let name = self.source.name().display();
        let is_text = self.source.format() == Format::Db;
        let places = is_text.then(|| self.line_numbers().ok()).flatten().unwrap_or_default();
        let message = |(index, (offset, cause)): (usize, &(u64, String))| match places.get(index) {
            Some(number) => format!("{name}, line {number}, is skipped: {cause}"),
            None => format!("{name}, byte {offset}, is skipped: {cause}"),
        };
        let mut messages: Vec<_> = self.named.iter().enumerate().map(message).collect();
        if self.unnamed > 0 {
            let unit = if is_text { "lines" } else { "entries" };
            messages.push(format!("{name}: {} more {unit} are skipped", self.unnamed));
        }
        messages
    }

    fn line_numbers(&self) -> io::Result<Vec<u64>> {
        let (mut input, mut start, mut number) = (self.source.input()?, 0, 1);
        let number_at = |&(offset, _): &(u64, String)| {
            let mut stretch = (&mut input).take(offset - std::mem::replace(&mut start, offset));
            while stretch.skip_until(b'\n')? > 0 {
                number += 1;
            }
            Ok(number)
        };
        self.named.iter().map(number_at).collect()
    }
}
