//! Sorting more items than fit in memory: sorted segments wait in files, and are then merged.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::Pod;
use rayon::slice::ParallelSliceMut;

pub struct Sorter<'a, T> {
    items: Vec<T>,
    capacity: usize,
    folder: &'a Path,
    /// Whole segments, one after another. It has no name, so not even a kill leaves it behind.
    spill: Option<File>,
    spilled: usize,
}

impl<'a, T: Pod + Ord + Send> Sorter<'a, T> {
    /// It keeps about `bytes` in memory, and the rest in `folder`.
    pub fn new(bytes: usize, folder: &'a Path) -> Self {
        let capacity = (bytes / size_of::<T>()).max(1);
        Self { items: Vec::new(), capacity, folder, spill: None, spilled: 0 }
    }

    pub fn push(&mut self, item: T) -> io::Result<()> {
        if self.items.len() == self.capacity {
            self.write_segment()?;
        }
        self.items.push(item);
        Ok(())
    }

    fn write_segment(&mut self) -> io::Result<()> {
        self.items.par_sort_unstable();
        let file = self.spill.take().map_or_else(|| tempfile::tempfile_in(self.folder), Ok)?;
        self.spill.insert(file).write_all(bytemuck::cast_slice(&self.items))?;
        self.spilled += self.items.len();
        self.items.clear();
        Ok(())
    }

    /// Hands over every item, the least first.
    pub fn drain(mut self, mut visit: impl FnMut(T) -> io::Result<()>) -> io::Result<()> {
        if self.spill.is_some() {
            self.write_segment()?;
        }
        let Self { mut items, capacity, spill, spilled, .. } = self;
        let Some(file) = &spill else {
            items.par_sort_unstable();
            return items.into_iter().try_for_each(visit);
        };
        drop(items);
        let buffer_bytes =
            (capacity / spilled.div_ceil(capacity)).clamp(64, 1 << 14) * size_of::<T>();
        let segment = |start: usize| {
            let [next, end] =
                [start, spilled.min(start + capacity)].map(|at| (at * size_of::<T>()) as u64);
            BufReader::with_capacity(buffer_bytes, Segment { file, next }.take(end - next))
        };
        let mut segments: Vec<_> = (0..spilled).step_by(capacity).map(segment).collect();
        let mut heads = BinaryHeap::new();
        let mut advance = |heads: &mut BinaryHeap<_>, index: usize| {
            let mut item = T::zeroed();
            match segments[index].read_exact(bytemuck::bytes_of_mut(&mut item)) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
                read => read.map(|()| heads.push(Reverse((item, index)))),
            }
        };
        (0..spilled.div_ceil(capacity)).try_for_each(|index| advance(&mut heads, index))?;
        while let Some(Reverse((item, index))) = heads.pop() {
            visit(item)?;
            advance(&mut heads, index)?;
        }
        Ok(())
    }
}

/// A reader with a place of its own in a file that others read too.
struct Segment<'a> {
    file: &'a File,
    next: u64,
}

impl Read for Segment<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.next))?;
        self.file.read(buffer).inspect(|&count| self.next += count as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_amount_of_memory_gives_the_sorted_order() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        for (count, bytes) in [(0, 8), (1, 0), (100, 40), (1000, 4000), (1001, 4000), (5000, 700)] {
            let mut items = Vec::from_iter((0..count).map(|_| random.u32(..300)));
            let (mut sorter, mut sorted) = (Sorter::new(bytes, folder.path()), Vec::new());
            items.iter().for_each(|&item| sorter.push(item).unwrap());
            let keep = |item| {
                sorted.push(item);
                Ok(())
            };
            sorter.drain(keep).unwrap();
            items.sort_unstable();
            assert_eq!(sorted, items, "{count} items in {bytes} bytes");
        }
    }
}
