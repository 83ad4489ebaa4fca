//! Searching a sorted book by bisection, without reading it whole.

use std::cmp::Ordering;

use anyhow::Result;

use super::reader::Reader;
use crate::formats::book::key;

/// The order is checked in this many places, for this many positions in each.
const SAMPLES: u64 = 64;
const SAMPLE_POSITIONS: usize = 12;
/// Additions to a sorted book land at its end, so that is checked further.
const TAIL_BYTES: u64 = 64 << 10;
/// A stretch this short is read through.
const SCANNED_BYTES: u64 = 512;

pub fn seems_sorted(reader: &mut Reader) -> Result<bool> {
    let tail = reader.size()?.saturating_sub(TAIL_BYTES);
    let samples = (0..SAMPLES).map(|sample| (tail / SAMPLES * sample, SAMPLE_POSITIONS));
    let mut last = None;
    for (start, positions) in samples.chain([(tail, usize::MAX)]) {
        reader.go_to(last.as_ref().map_or(start, |&(offset, _)| start.max(offset)))?;
        for _ in 0..positions {
            let Some((offset, position)) = reader.next_position()? else { break };
            let next = key(&position);
            if last.is_some_and(|(_, last)| last > next) {
                return Ok(false);
            }
            last = Some((offset, next));
        }
    }
    Ok(last.is_some())
}

/// The offsets of the positions whose key is `wanted`.
pub fn find(reader: &mut Reader, wanted: &str) -> Result<Vec<u64>> {
    // Every position that starts before `low` has a lower key, and none from `high` on.
    let (mut low, mut high) = (0, reader.size()?);
    while low + SCANNED_BYTES < high {
        let middle = low + (high - low) / 2;
        reader.go_to(middle)?;
        match reader.next_position()? {
            Some((offset, position)) if *key(&position) < *wanted => low = offset + 1,
            _ => high = middle,
        }
    }
    reader.go_to(low)?;
    let mut offsets = Vec::new();
    while let Some((offset, position)) = reader.next_position()? {
        match key(&position).as_str().cmp(wanted) {
            Ordering::Less => {}
            Ordering::Equal => offsets.push(offset),
            Ordering::Greater => break,
        }
    }
    Ok(offsets)
}
