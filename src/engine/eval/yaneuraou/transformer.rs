//! The feature transformer: a row of weights for each feature, and a bias.
//!
//! An update waits mostly for its rows to come from memory, and nearly all of a trained network's
//! weights fit a byte. So the rows are kept in bytes, with a list of the few weights that do not fit.

use anyhow::Result;
use bytemuck::{Zeroable, cast_slice_mut};

use super::features::{FeatureSet, KingBucket};
use super::permutation::InputOrder;
use super::shape::Shape;
use super::weights::FileRows;
use crate::board::Square;
use crate::engine::eval::kernel::{Bytes, CHUNK, Chunk, Kernel, place_in_chunk};
use crate::util::memory::{LargeArray, prefetch};

/// The part of an accumulator that is worked on at once. If its halves are multiplied, the second
/// chunk has the factors of the first.
pub type Tile = [Chunk; 2];
const TILE: usize = 2 * CHUNK;

/// The numbers of a row to take off, and of one to add.
pub type Exchange = [u32; 2];

/// The rows stay in 16 bits if more than one weight in so many does not fit a byte.
const WEIGHTS_PER_OUTLIER: usize = 128;

/// What a weight has beyond its byte.
#[derive(Clone, Copy)]
struct Outlier {
    place: u16,
    excess: i16,
}

pub struct ByteRows {
    /// Each weight plus 128.
    bytes: LargeArray<[Bytes; 2]>,
    /// What each weight is multiplied by.
    factor: i8,
    /// A bit for each row that has outliers, as `starts` is too large for the cache.
    has_outliers: Vec<u64>,
    /// Where each row's outliers start.
    starts: Vec<u32>,
    outliers: Vec<Outlier>,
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
        let rows = if outliers <= file.numbers.len() / WEIGHTS_PER_OUTLIER {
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
        for &number in exchanges.as_flattened() {
            let start = number as usize * len;
            match &self.rows {
                Rows::Bytes(ByteRows { bytes, .. }) => {
                    for [low, high] in [&bytes[start], &bytes[start + len.min(2) - 1]] {
                        prefetch(low);
                        prefetch(high);
                    }
                }
                Rows::Words(words) => prefetch(&words[start]),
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
        if let Rows::Bytes(rows) = &self.rows {
            rows.exchange_outliers(exchanges, sums);
        }
        for index in 0..len {
            let mut tile = sums[index];
            for &[removed, added] in exchanges {
                let (removed, added) =
                    (removed as usize * len + index, added as usize * len + index);
                tile = match &self.rows {
                    Rows::Bytes(ByteRows { bytes, factor, .. }) => {
                        exchange_bytes(kernel, tile, [&bytes[removed], &bytes[added]], *factor)
                    }
                    Rows::Words(words) => {
                        exchange_words(kernel, tile, [&words[removed], &words[added]])
                    }
                };
            }
            (sums[index], copy[index]) = (tile, tile);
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
                let (bytes, factor) = (rows_of(&rows.bytes, exchanges, len), rows.factor);
                for index in 0..len {
                    let mut tile = old[index];
                    for [removed, added] in &bytes {
                        tile =
                            exchange_bytes(kernel, tile, [&removed[index], &added[index]], factor);
                    }
                    new[index] = tile;
                }
                rows.exchange_outliers(exchanges, new);
            }
            Rows::Words(words) => {
                let rows = rows_of(words, exchanges, len);
                for index in 0..len {
                    let mut tile = old[index];
                    for [removed, added] in &rows {
                        tile = exchange_words(kernel, tile, [&removed[index], &added[index]]);
                    }
                    new[index] = tile;
                }
            }
        }
    }
}

impl ByteRows {
    /// `columns` has the place in the file of each number of a row, and past its end for padding.
    fn new(file: &FileRows, count: usize, columns: &[usize], factor: i16) -> Result<Self> {
        let mut bytes = LargeArray::zeroed((count + 1) * columns.len() / TILE)?;
        let (mut starts, mut outliers) = (vec![0], Vec::new());
        let mut has_outliers = vec![0; count / 64 + 1];
        for (number, bytes) in cast_slice_mut(&mut bytes).chunks_mut(columns.len()).enumerate() {
            let row = if number < count { file.row(number) } else { &[] };
            for (index, (byte, &column)) in bytes.iter_mut().zip(columns).enumerate() {
                let weight = row.get(column).copied().unwrap_or(0);
                *byte = weight as u8 ^ 0x80;
                if i8::try_from(weight).is_err() {
                    let excess = weight.wrapping_sub((weight as i8).into()).wrapping_mul(factor);
                    outliers.push(Outlier { place: place(index) as u16, excess });
                    has_outliers[number / 64] |= 1 << (number % 64);
                }
            }
            starts.push(outliers.len() as u32);
        }
        Ok(Self { bytes, factor: factor as i8, has_outliers, starts, outliers })
    }

    /// Adds to `sums` what the bytes of the `exchanges` leave out.
    #[inline(always)]
    fn exchange_outliers(&self, exchanges: &[Exchange], sums: &mut [Tile]) {
        let sums: &mut [i16] = cast_slice_mut(sums);
        for exchange in exchanges {
            for end in 0..2 {
                let (row, sign) = (exchange[end] as usize, if end == 0 { -1 } else { 1 });
                if self.has_outliers[row / 64] >> (row % 64) & 1 == 0 {
                    continue;
                }
                let (start, end) = (self.starts[row] as usize, self.starts[row + 1] as usize);
                for &Outlier { place, excess } in &self.outliers[start..end] {
                    let sum = &mut sums[usize::from(place)];
                    *sum = sum.wrapping_add(excess.wrapping_mul(sign));
                }
            }
        }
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
