//! Searching records of one size by their keys, as `.ybb` and Apery's books have them.

use std::io::{self, SeekFrom};
use std::ops::Range;

use super::source::{Input, Source};

pub struct FixedRecords<K, const SIZE: usize> {
    start: u64,
    count: u64,
    key: fn(&[u8; SIZE]) -> K,
    /// Each record's key and number, sorted, if the file is not.
    index: Option<Vec<(K, u64)>>,
}

impl<K: Ord + Copy, const SIZE: usize> FixedRecords<K, SIZE> {
    pub fn new(start: u64, count: u64, key: fn(&[u8; SIZE]) -> K) -> Self {
        Self { start, count, key, index: None }
    }

    /// Makes ready for [`Self::find`].
    pub fn index_if_unsorted(mut self, source: &Source) -> io::Result<Self> {
        let (mut input, mut last, mut is_sorted) = (source.input()?, None, true);
        self.read(&mut input, 0..self.count, |_, record| {
            let key = Some((self.key)(record));
            is_sorted &= std::mem::replace(&mut last, key) <= key;
        })?;
        if is_sorted {
            return Ok(self);
        }
        let mut index = Vec::new();
        self.read(&mut input, 0..self.count, |_, record| {
            index.push(((self.key)(record), index.len() as u64));
        })?;
        index.sort_unstable();
        self.index = Some(index);
        Ok(self)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Gives `keep` each of the records with these `numbers`, and its offset.
    pub fn read(
        &self,
        input: &mut dyn Input,
        numbers: Range<u64>,
        mut keep: impl FnMut(u64, &[u8; SIZE]),
    ) -> io::Result<()> {
        let (offset, mut record) = (|number| self.start + number * SIZE as u64, [0; SIZE]);
        input.seek(SeekFrom::Start(offset(numbers.start)))?;
        for number in numbers {
            input.read_exact(&mut record)?;
            keep(offset(number), &record);
        }
        Ok(())
    }

    pub fn get(&self, input: &mut dyn Input, number: u64) -> io::Result<(u64, [u8; SIZE])> {
        let mut found = (0, [0; SIZE]);
        self.read(input, number..number + 1, |offset, &record| found = (offset, record))?;
        Ok(found)
    }

    /// The records whose key is `wanted`, with their offsets.
    pub fn find(&self, input: &mut dyn Input, wanted: K) -> io::Result<Vec<(u64, [u8; SIZE])>> {
        if let Some(index) = &self.index {
            return values_of(index, wanted).into_iter().map(|at| self.get(input, at)).collect();
        }
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            if (self.key)(&self.get(input, middle)?.1) < wanted {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let is_past = |read: &io::Result<(u64, [u8; SIZE])>| {
            read.as_ref().is_ok_and(|(_, record)| (self.key)(record) != wanted)
        };
        (low..self.count).map(|at| self.get(input, at)).take_while(|read| !is_past(read)).collect()
    }
}

/// What a sorted `index` lists under `wanted`.
pub fn values_of<K: Ord, V: Clone>(index: &[(K, V)], wanted: K) -> Vec<V> {
    let first = index.partition_point(|(key, _)| *key < wanted);
    let same = index[first..].iter().take_while(|(key, _)| *key == wanted);
    same.map(|(_, value)| value.clone()).collect()
}

/// The `N` bytes of `record` from `at` on.
pub fn field<const N: usize>(record: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| record[at + index])
}
