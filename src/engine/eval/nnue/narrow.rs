//! The feature transformer's rows in 8 bits, so that they take half the room in the cache.
//!
//! An update takes one row off for each that it adds, so any number may be taken from a whole
//! column. Once the columns are centred so, nearly every row fits.

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::engine::eval::kernel::{BLOCK, Block};
use crate::util::memory::LargeArray;

/// A [`Block`] whose numbers fit in bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct NarrowBlock([i8; BLOCK]);

/// A part of a row, in either width.
pub trait Weights {
    fn widened(&self) -> Block;
}

impl Weights for Block {
    #[inline(always)]
    fn widened(&self) -> Block {
        *self
    }
}

impl Weights for NarrowBlock {
    #[inline(always)]
    fn widened(&self) -> Block {
        let mut block = Block::zeroed();
        for lane in 0..BLOCK {
            block.0[lane] = self.0[lane].into();
        }
        block
    }
}

/// A row that does not fit starts with this, which saves looking anywhere else.
const TOO_WIDE: i8 = i8::MIN;

/// Whether `row` can stand for its original.
#[inline(always)]
pub fn fits(row: &[NarrowBlock]) -> bool {
    row.first().is_some_and(|block| block.0[0] != TOO_WIDE)
}

#[inline(always)]
pub fn all_fit([a, b, c, d]: [&[NarrowBlock]; 4]) -> bool {
    fits(a) & fits(b) & fits(c) & fits(d)
}

/// The centred copy of `rows`, each of which has `width` numbers.
pub fn narrowed(rows: &[Block], width: usize) -> Result<LargeArray<NarrowBlock>> {
    let (numbers, mut ranges) = (cast_slice::<_, i16>(rows), vec![(i16::MAX, i16::MIN); width]);
    for row in numbers.chunks(width) {
        for ((least, most), &number) in ranges.iter_mut().zip(row) {
            (*least, *most) = (number.min(*least), number.max(*most));
        }
    }
    let mut narrow = LargeArray::zeroed(rows.len())?;
    for (bytes, row) in cast_slice_mut(&mut narrow).chunks_mut(width).zip(numbers.chunks(width)) {
        for (column, &(least, most)) in ranges.iter().enumerate() {
            match i8::try_from(i32::from(row[column]) - i32::from(least.midpoint(most))) {
                Ok(byte) => bytes[column] = byte,
                Err(_) => bytes[0] = TOO_WIDE,
            }
        }
    }
    Ok(narrow)
}
