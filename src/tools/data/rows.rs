//! Writing positions of a fixed size, shuffled or without duplicates if that is wanted.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use crate::board::keys::mix;
use crate::util::external_sort::Sorter;

#[derive(Clone, Copy)]
pub struct Order<'a> {
    /// The seed, if the positions are shuffled.
    pub shuffle: Option<u64>,
    /// Whether only the first of equal positions is kept.
    pub unique: bool,
    pub memory_bytes: usize,
    /// For what does not fit in memory.
    pub folder: &'a Path,
}

/// One HCPE or PackedSfenValue. The order of the fields puts equal positions of one key side by side,
/// the earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    key: u64,
    position: [u8; 32],
    number: u64,
    labels: [u8; 8],
}

impl Row {
    /// `key` is a hash of the position.
    pub fn new(key: u64, bytes: &[u8]) -> Self {
        let mut row = Self { key, ..Self::zeroed() };
        let (position, labels) = bytes.split_at(row.position.len());
        row.position.copy_from_slice(position);
        row.labels[..labels.len()].copy_from_slice(labels);
        row
    }

    fn write(&self, output: &mut impl Write, size: usize) -> io::Result<()> {
        output.write_all(&self.position)?;
        output.write_all(&self.labels[..size - self.position.len()])
    }
}

/// Duplicates meet in a sort by their hash. The final order is a sort too: by number, or by a hash of it.
pub struct RowWriter<'a, W> {
    output: W,
    row_bytes: usize,
    seed: Option<u64>,
    by_position: Option<Sorter<'a, Row>>,
    by_place: Option<Sorter<'a, Row>>,
    count: u64,
}

impl<'a, W: Write> RowWriter<'a, W> {
    pub fn new(output: W, row_bytes: usize, order: Order<'a>) -> Self {
        let Order { shuffle, unique, memory_bytes, folder } = order;
        let sorter = || Sorter::new(memory_bytes / (1 + usize::from(unique)), folder);
        let (by_position, by_place) =
            (unique.then(sorter), (unique || shuffle.is_some()).then(sorter));
        Self { output, row_bytes, seed: shuffle, by_position, by_place, count: 0 }
    }

    pub fn push(&mut self, row: Row) -> io::Result<()> {
        let row = Row { number: self.count, ..row };
        self.count += 1;
        match &mut self.by_position {
            Some(sorter) => sorter.push(row),
            None => self.place(row),
        }
    }

    fn place(&mut self, row: Row) -> io::Result<()> {
        let key = self.seed.map_or(row.number, |seed| mix(mix(row.number) ^ mix(!seed)));
        match &mut self.by_place {
            Some(sorter) => sorter.push(Row { key, ..row }),
            None => row.write(&mut self.output, self.row_bytes),
        }
    }

    /// Gives the number of duplicates. `progress` hears, now and then, which share of this is done.
    pub fn finish(mut self, mut progress: impl FnMut(f64)) -> io::Result<u64> {
        let total = self.count * (1 + u64::from(self.by_position.is_some()));
        let (mut done, mut duplicates, mut last) = (0_u64, 0, None);
        let mut step = || {
            done += 1;
            if done.is_multiple_of(1 << 16) {
                progress(done as f64 / total as f64);
            }
        };
        if let Some(sorter) = self.by_position.take() {
            sorter.drain(|row| {
                step();
                let is_duplicate = last.replace(row.position) == Some(row.position);
                duplicates += u64::from(is_duplicate);
                if is_duplicate { Ok(()) } else { self.place(row) }
            })?;
        }
        if let Some(sorter) = self.by_place.take() {
            sorter.drain(|row| {
                step();
                row.write(&mut self.output, self.row_bytes)
            })?;
        }
        Ok(duplicates)
    }
}
