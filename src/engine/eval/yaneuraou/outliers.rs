//! What the few weights that do not fit a byte have beyond it.
//!
//! Lists of unequal lengths cost a mispredicted branch for each row. So where many rows have
//! outliers, every row gets the same few slots, and only the rest are listed.

use crate::util::memory::prefetch;

const SLOTS: usize = 2;
/// There are slots if more than one row in so many has outliers.
const ROWS_PER_USE: usize = 16;

#[derive(Clone, Copy)]
pub struct Outlier {
    /// In the accumulator.
    pub place: u16,
    pub excess: i16,
}

pub struct Outliers {
    /// For every row, or for none.
    slots: Vec<[Outlier; SLOTS]>,
    /// A bit for each row that is in `list`, as `starts` is too large for the cache.
    is_listed: Vec<u64>,
    /// Where each row's part of `list` starts.
    starts: Vec<u32>,
    list: Vec<Outlier>,
}

impl Outliers {
    pub fn new(rows: &[Vec<Outlier>]) -> Self {
        let has_slots =
            rows.iter().filter(|row| !row.is_empty()).count() > rows.len() / ROWS_PER_USE;
        let (mut slots, mut starts, mut list) = (Vec::new(), vec![0], Vec::new());
        let mut is_listed = vec![0; rows.len().div_ceil(64)];
        for (number, row) in rows.iter().enumerate() {
            let mut rest = row.iter().copied();
            if has_slots {
                // Empty slots have different places, so that their additions need not wait in line.
                let empty = |slot| Outlier { place: ((number + slot) % 64) as u16, excess: 0 };
                slots.push(std::array::from_fn(|slot| rest.next().unwrap_or(empty(slot))));
            }
            is_listed[number / 64] |= u64::from(rest.len() > 0) << (number % 64);
            list.extend(rest);
            starts.push(list.len() as u32);
        }
        Self { slots, is_listed, starts, list }
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        if let Some(slots) = self.slots.get(row) {
            prefetch(slots);
        }
    }

    /// Adds those of `row` to `sums`, times `sign`.
    #[inline(always)]
    pub fn add(&self, row: usize, sign: i16, sums: &mut [i16]) {
        if let Some(slots) = self.slots.get(row) {
            add(slots, sign, sums);
        }
        if self.is_listed[row / 64] >> (row % 64) & 1 != 0 {
            add(&self.list[self.starts[row] as usize..self.starts[row + 1] as usize], sign, sums);
        }
    }
}

#[inline(always)]
fn add(outliers: &[Outlier], sign: i16, sums: &mut [i16]) {
    for &Outlier { place, excess } in outliers {
        let sum = &mut sums[usize::from(place)];
        *sum = sum.wrapping_add(excess.wrapping_mul(sign));
    }
}
