//! Searching a sorted book by bisection, without reading it whole.

use std::cmp::Ordering;
use std::io::{BufRead, BufReader, Read};

use anyhow::Result;

use super::reader::{MAX_LINE_BYTES, Reader, position_of};
use crate::formats::book::entry::key;
use crate::formats::book::source::Source;

/// A stretch this short is read through.
const SCANNED_BYTES: u64 = 512;
const BUFFER_BYTES: usize = 256 << 10;

/// Goes through the whole book, as one position out of place can hide others from a bisection.
pub fn is_sorted(source: &Source) -> Result<bool> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, source.input()?);
    let (mut last, mut line) = (Vec::new(), Vec::new());
    loop {
        line.clear();
        if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(!last.is_empty());
        } else if !line.contains(&b'/') {
            continue;
        }
        // Nearly always the text tells the order, far sooner than the positions would.
        if plain_board(&last).zip(plain_board(&line)).is_none_or(|(last, next)| last >= next) {
            let Some(next) = position_of(&line) else { continue };
            if !last.is_empty() && position_of(&last).is_none_or(|last| key(&last) > key(&next)) {
                return Ok(false);
            }
        }
        std::mem::swap(&mut last, &mut line);
    }
}

/// The board of an `sfen` line, if it is spelt as in a key.
fn plain_board(line: &[u8]) -> Option<&[u8]> {
    let board = line.strip_prefix(b"sfen ")?.split(|byte| !byte.is_ascii_graphic()).next()?;
    let splits_a_number = |pair: &[u8]| pair[0].is_ascii_digit() & pair[1].is_ascii_digit();
    (!board.is_empty() && !board.windows(2).any(splits_a_number)).then_some(board)
}

/// The offsets of the positions whose key is `wanted`.
pub fn find(reader: &mut Reader, wanted: &str) -> Result<Vec<u64>> {
    // Every position that starts before `low` has a lower key, and none from `high` on.
    let (mut low, mut high) = (0, reader.size()?);
    while low + SCANNED_BYTES < high {
        let middle = low + (high - low) / 2;
        reader.go_to(middle)?;
        match reader.next_position()? {
            Some((offset, position, _)) if *key(&position) < *wanted => low = offset + 1,
            _ => high = middle,
        }
    }
    reader.go_to(low)?;
    let mut offsets = Vec::new();
    while let Some((offset, position, _)) = reader.next_position()? {
        match key(&position).as_str().cmp(wanted) {
            Ordering::Less => {}
            Ordering::Equal => offsets.push(offset),
            Ordering::Greater => break,
        }
    }
    Ok(offsets)
}
