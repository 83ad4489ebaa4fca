//! The feature transformer: a row of weights for each feature, and a bias.
//!
//! An update waits mostly for its rows to come from memory, and nearly all of a trained network's
//! weights fit a byte. So the rows are kept in bytes, with a list of the few weights that do not fit.

use anyhow::Result;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::{FeatureSet, KingBucket};
use super::outliers::{Outlier, Outliers};
use super::permutation::InputOrder;
use super::shape::Shape;
use super::weights::FileRows;
use crate::board::Square;
use crate::engine::eval::kernel::{Block, Bytes, CHUNK, Chunk, Kernel, place_in_chunk};
use crate::util::memory::{LargeArray, prefetch};

/// The part of an accumulator that is worked on at once. If its halves are multiplied, the second
/// chunk has the factors of the first.
pub type Tile = [Chunk; 2];
const TILE: usize = 2 * CHUNK;

/// The numbers of a row to take off, and of one to add.
pub type Exchange = [u32; 2];

/// The rows stay in 16 bits if more than one weight in so many does not fit a byte.
const WEIGHTS_PER_OUTLIER: usize = 128;

pub struct ByteRows {
    /// Each weight plus 128.
    bytes: LargeArray<[Bytes; 2]>,
    /// What each weight is multiplied by.
    factor: i8,
    outliers: Outliers,
}

pub enum Rows {
    Bytes(ByteRows),
    Words(LargeArray<Tile>),
}

pub struct Transformer {
    pub features: FeatureSet,
    pub bias: Vec<Tile>,
    pub rows: Rows,
    /// A last row of zeros stands in for a piece that has none.
    pub zero_row: u32,
    /// The feature set as tables, so that an update has no cases.
    buckets: [KingBucket; Square::COUNT],
    rows_per_bucket: usize,
}

/// The place of an accumulator's number in memory.
fn place(index: usize) -> usize {
    index - index % CHUNK + place_in_chunk(index % CHUNK)
}

impl Transformer {
    pub fn new(shape: Shape, file: &FileRows, order: &InputOrder) -> Result<Self> {
        let (features, count) = (shape.features, shape.features.merged_count());
        // YaneuraOu doubles the numbers that it multiplies, so that is where their sums wrap.
        let factor = if shape.kind.is_pairwise() { 2 } else { 1 };
        let mut columns = Vec::new();
        for places in order.places.chunks(CHUNK) {
            for half in 0..factor as usize {
                let column = |place| place + half * shape.side_inputs();
                columns.extend(places.iter().map(|place| place.map_or(usize::MAX, column)));
            }
        }
        let widen = |row: &[i16], tiles: &mut [Tile]| {
            let numbers: &mut [i16] = cast_slice_mut(tiles);
            for (index, &column) in columns.iter().enumerate() {
                numbers[place(index)] = row.get(column).map_or(0, |x| x.wrapping_mul(factor));
            }
        };
        let mut bias = vec![Tile::zeroed(); columns.len() / TILE];
        widen(file.bias(), &mut bias);

        let outliers = file.numbers.iter().filter(|&&weight| i8::try_from(weight).is_err()).count();
        // WebAssembly takes longer to widen bytes than to wait for memory.
        let is_worth_it = !cfg!(target_family = "wasm");
        let rows = if is_worth_it && outliers <= file.numbers.len() / WEIGHTS_PER_OUTLIER {
            Rows::Bytes(ByteRows::new(file, count, &columns, factor)?)
        } else {
            let mut words = LargeArray::zeroed((count + 1) * bias.len())?;
            for (number, tiles) in words.chunks_mut(bias.len()).take(count).enumerate() {
                widen(file.row(number), tiles);
            }
            Rows::Words(words)
        };
        Ok(Self {
            features,
            bias,
            rows,
            zero_row: count as u32,
            buckets: std::array::from_fn(|king| features.bucket(king)),
            rows_per_bucket: features.rows_per_bucket(),
        })
    }

    /// The bucket of a king on `king`, as its own side sees the board.
    #[inline(always)]
    pub fn bucket(&self, king: usize) -> KingBucket {
        self.buckets[king]
    }

    /// The number of the row of a piece index, which is mirrored if the bucket is. `plane` is 0 but
    /// for HalfKPE9.
    #[inline(always)]
    pub fn row_of(&self, bucket: KingBucket, index: usize, plane: usize) -> u32 {
        let row = if index < self.rows_per_bucket { Some(index) } else { self.features.row(index) };
        let first = (plane * Square::COUNT + usize::from(bucket.number)) * self.rows_per_bucket;
        row.map_or(self.zero_row, |row| (first + row) as u32)
    }

    /// Starts to load the rows. Past their first lines, the processor does so by itself.
    #[inline(always)]
    pub fn prefetch(&self, exchanges: &[Exchange]) {
        let len = self.bias.len();
        match &self.rows {
            Rows::Bytes(rows) => {
                for &[removed, added] in exchanges {
                    rows.prefetch(removed, len);
                    rows.prefetch(added, len);
                }
            }
            Rows::Words(words) => {
                for &[removed, added] in exchanges {
                    prefetch(&row(words, removed, len)[0]);
                    prefetch(&row(words, added, len)[0]);
                }
            }
        }
    }

    /// Makes the `exchanges` in `sums`, and leaves the same in `copy`.
    #[inline(always)]
    pub fn exchange_all(
        &self,
        kernel: impl Kernel,
        exchanges: &[Exchange],
        sums: &mut [Tile],
        copy: &mut [Tile],
    ) {
        let len = sums.len();
        let copy = &mut copy[..len];
        match &self.rows {
            Rows::Bytes(rows) => {
                rows.exchange_outliers(exchanges, sums);
                for index in 0..len {
                    let mut tile = sums[index];
                    for &[removed, added] in exchanges {
                        let bytes = [
                            &rows.bytes[removed as usize * len + index],
                            &rows.bytes[added as usize * len + index],
                        ];
                        tile = exchange_bytes(kernel, tile, bytes, rows.factor);
                    }
                    (sums[index], copy[index]) = (tile, tile);
                }
            }
            Rows::Words(words) => {
                for index in 0..len {
                    let mut tile = sums[index];
                    for &[removed, added] in exchanges {
                        let words =
                            [&row(words, removed, len)[index], &row(words, added, len)[index]];
                        tile = exchange_words(kernel, tile, words);
                    }
                    (sums[index], copy[index]) = (tile, tile);
                }
            }
        }
    }

    /// Sets `new` to `old` after the `exchanges`.
    #[inline(always)]
    pub fn update<const N: usize>(
        &self,
        kernel: impl Kernel,
        exchanges: &[Exchange; N],
        old: &[Tile],
        new: &mut [Tile],
    ) {
        let len = new.len();
        let old = &old[..len];
        match &self.rows {
            Rows::Bytes(rows) => {
                let change = rows.change(exchanges, len);
                for index in 0..len {
                    new[index] = change.apply(kernel, index, old[index]);
                }
                rows.exchange_outliers(exchanges, new);
            }
            Rows::Words(words) => {
                let (old, new) = (cast_slice::<_, Block>(old), cast_slice_mut::<_, Block>(new));
                let rows = rows_of(cast_slice(words), exchanges, old.len());
                for index in 0..old.len() {
                    let mut block = old[index];
                    for [removed, added] in &rows {
                        block = kernel.exchange(block, &removed[index], &added[index]);
                    }
                    new[index] = block;
                }
            }
        }
    }
}

impl ByteRows {
    /// `columns` has the place in the file of each number of a row, and past its end for padding.
    fn new(file: &FileRows, count: usize, columns: &[usize], factor: i16) -> Result<Self> {
        let mut bytes = LargeArray::zeroed((count + 1) * columns.len() / TILE)?;
        let mut outliers = vec![Vec::new(); count + 1];
        for (number, bytes) in cast_slice_mut(&mut bytes).chunks_mut(columns.len()).enumerate() {
            let row = if number < count { file.row(number) } else { &[] };
            for (index, (byte, &column)) in bytes.iter_mut().zip(columns).enumerate() {
                let weight = row.get(column).copied().unwrap_or(0);
                *byte = weight as u8 ^ 0x80;
                if i8::try_from(weight).is_err() {
                    let excess = weight.wrapping_sub((weight as i8).into()).wrapping_mul(factor);
                    outliers[number].push(Outlier { place: place(index) as u16, excess });
                }
            }
        }
        Ok(Self { bytes, factor: factor as i8, outliers: Outliers::new(&outliers) })
    }

    #[inline(always)]
    fn prefetch(&self, number: u32, len: usize) {
        let row = row(&self.bytes, number, len);
        for [low, high] in [&row[0], &row[len.min(2) - 1]] {
            prefetch(low);
            prefetch(high);
        }
        self.outliers.prefetch(number as usize);
    }

    /// The bytes of the `exchanges`, for an accumulator of `len` tiles.
    #[inline(always)]
    pub fn change<const N: usize>(&self, exchanges: &[Exchange; N], len: usize) -> Change<'_, N> {
        Change { rows: rows_of(&self.bytes, exchanges, len), factor: self.factor }
    }

    /// Adds to `sums` what the bytes of the `exchanges` leave out.
    #[inline(always)]
    pub fn exchange_outliers(&self, exchanges: &[Exchange], sums: &mut [Tile]) {
        let sums: &mut [i16] = cast_slice_mut(sums);
        for &[removed, added] in exchanges {
            self.outliers.add(removed as usize, -1, sums);
            self.outliers.add(added as usize, 1, sums);
        }
    }
}

/// What a move does to an accumulator, but for the outliers.
pub struct Change<'a, const N: usize> {
    rows: [[&'a [[Bytes; 2]]; 2]; N],
    factor: i8,
}

impl<const N: usize> Change<'_, N> {
    /// What becomes of `tile`, which is at `index`.
    #[inline(always)]
    pub fn apply(&self, kernel: impl Kernel, index: usize, mut tile: Tile) -> Tile {
        for [removed, added] in &self.rows {
            tile = exchange_bytes(kernel, tile, [&removed[index], &added[index]], self.factor);
        }
        tile
    }
}

#[inline(always)]
fn exchange_bytes(
    kernel: impl Kernel,
    [low, high]: Tile,
    [removed, added]: [&[Bytes; 2]; 2],
    factor: i8,
) -> Tile {
    [
        kernel.exchange_bytes(low, &removed[0], &added[0], factor),
        kernel.exchange_bytes(high, &removed[1], &added[1], factor),
    ]
}

#[inline(always)]
fn exchange_words(kernel: impl Kernel, mut tile: Tile, [removed, added]: [&Tile; 2]) -> Tile {
    for chunk in 0..2 {
        for at in 0..2 {
            tile[chunk][at] =
                kernel.exchange(tile[chunk][at], &removed[chunk][at], &added[chunk][at]);
        }
    }
    tile
}

#[inline(always)]
fn rows_of<'a, T, const N: usize>(
    weights: &'a [T],
    exchanges: &[Exchange; N],
    len: usize,
) -> [[&'a [T]; 2]; N] {
    let mut rows = [[weights; 2]; N];
    for pair in 0..N {
        let [removed, added] = exchanges[pair];
        rows[pair] = [row(weights, removed, len), row(weights, added, len)];
    }
    rows
}

/// Row `number` of `weights`, whose rows have `len` parts.
#[inline(always)]
fn row<T>(weights: &[T], number: u32, len: usize) -> &[T] {
    &weights[number as usize * len..][..len]
}
