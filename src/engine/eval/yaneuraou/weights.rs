//! A network's numbers, in the order of its file.

use std::io::{self, Read};

use anyhow::Result;

use super::architecture::Shards;
use super::features::FeatureSet;
use super::shape::{FILE_PADDING, Shape};
use crate::board::Square;
use crate::engine::eval::piece_index::{NON_KING_INDICES, PIECE_INDICES};
use crate::util::memory::LargeArray;

/// The feature transformer.
pub struct FileRows {
    shape: Shape,
    /// The bias, and then each row.
    pub numbers: LargeArray<i16>,
}

impl FileRows {
    pub fn zeroed(shape: Shape) -> Result<Self> {
        let numbers = LargeArray::zeroed((1 + shape.features.count()) * shape.width)?;
        Ok(Self { shape, numbers })
    }

    pub fn bias(&self) -> &[i16] {
        &self.numbers[..self.shape.width]
    }

    pub fn row(&self, number: usize) -> &[i16] {
        &self.numbers[(1 + number) * self.shape.width..][..self.shape.width]
    }

    /// K-A2 has two rows for a king: one in a plane that both kings share, and one in its own plane.
    /// Their sums make it K-P. Other feature sets stay as they are.
    pub fn merge_king_rows(&mut self) {
        if self.shape.features != FeatureSet::Ka2 {
            return;
        }
        let plane = Square::COUNT * self.shape.width;
        let kings = &mut self.numbers[(1 + NON_KING_INDICES) * self.shape.width..];
        let shared = kings[..plane].to_vec();
        for at in 0..(PIECE_INDICES - NON_KING_INDICES) * self.shape.width {
            kings[at] = kings[plane + at].wrapping_add(shared[at % plane]);
        }
    }
}

/// A bias and a row of weights for each output.
pub struct FileLayer {
    pub biases: Vec<i32>,
    pub rows: Vec<Vec<i16>>,
}

impl FileLayer {
    fn read(
        input: &mut impl Read,
        (inputs, outputs): (usize, usize),
        weight_bytes: usize,
    ) -> io::Result<Self> {
        let row_bytes = inputs.next_multiple_of(FILE_PADDING) * weight_bytes;
        let mut bytes = vec![0; outputs * (4 + row_bytes)];
        input.read_exact(&mut bytes)?;
        let (biases, rows) = bytes.split_at(4 * outputs);
        let row = |row: &[u8]| match weight_bytes {
            1 => row[..inputs].iter().map(|&byte| i16::from(byte as i8)).collect(),
            _ => row.as_chunks().0[..inputs].iter().copied().map(i16::from_le_bytes).collect(),
        };
        Ok(Self {
            biases: biases.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect(),
            rows: rows.chunks(row_bytes).map(row).collect(),
        })
    }
}

/// One stack of layers.
pub struct FileLayers {
    pub first: FileLayer,
    pub second: FileLayer,
    pub output: FileLayer,
}

impl FileLayers {
    pub fn read(input: &mut impl Read, shape: Shape) -> io::Result<Self> {
        let [first, second, output] =
            shape.layers().map(|size| FileLayer::read(input, size, shape.kind.weight_bytes()));
        Ok(Self { first: first?, second: second?, output: output? })
    }

    /// Whether the second layer of an SFNN has no weights for the first's last output.
    pub fn ignores_last_output(&self) -> bool {
        self.second.rows.iter().all(|row| row.ends_with(&[0; 2]))
    }

    /// Gives a shortcut weights of zero among the second layer's squares and clipped inputs.
    pub fn make_room_for_shortcut(&mut self) {
        let first = self.first.rows.len();
        for row in &mut self.second.rows {
            row.truncate(2 * first - 2);
            row.insert(first - 1, 0);
            row.push(0);
        }
    }

    /// A file has weights for the other shards too, which are not to be read.
    pub fn keep_to(&mut self, Shards { common, size, count }: Shards) {
        let outputs = self.first.rows.len() / count;
        for (output, row) in self.first.rows.iter_mut().enumerate() {
            let start = common + output / outputs * size;
            row[common..start].fill(0);
            row[start + size..].fill(0);
        }
    }
}
