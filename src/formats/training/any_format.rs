//! Packing an entry in whichever format is named, and the errors of them all.

use std::io;

use arrayvec::ArrayVec;

use super::entry::{DataFormat, Entry};
use super::game_file::GamesError;
use super::hcpe::Hcpe;
use super::packed_sfen_value::PackedSfenValue;
use crate::formats::huffman::UnpackError;

/// Why training data could not be read. Offsets are in bytes, from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum DataError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Games(#[from] GamesError),
    #[error("what it has at byte 0 starts no .games file, PackedSfenValue, HCPE or HCPE3")]
    UnknownFormat,
    #[error("it is cut short in the {format} at byte {offset}")]
    Cut { format: DataFormat, offset: u64 },
    #[error("the {format} at byte {offset} is bad: {cause}")]
    Bad { format: DataFormat, offset: u64, cause: String },
}

impl DataFormat {
    /// The size of a position, in a format that has each by itself.
    pub fn entry_bytes(self) -> Option<usize> {
        match self {
            Self::Hcpe => Some(Hcpe::BYTES),
            Self::Psv => Some(PackedSfenValue::BYTES),
            Self::Games | Self::Hcpe3 => None,
        }
    }
}

impl Entry {
    /// Reads the [bytes](DataFormat::entry_bytes) of one HCPE or PackedSfenValue.
    pub fn unpack(format: DataFormat, bytes: &[u8]) -> Result<Self, UnpackError> {
        match (format, bytes.as_array(), bytes.as_array()) {
            (DataFormat::Hcpe, Some(bytes), _) => Hcpe::from_bytes(bytes).entry(),
            (DataFormat::Psv, _, Some(bytes)) => PackedSfenValue::from_bytes(bytes).entry(),
            _ => Err(UnpackError::Bits),
        }
    }

    /// The bytes of one HCPE or PackedSfenValue. `None` for another format, or if a king is missing.
    pub fn pack(&self, format: DataFormat) -> Option<ArrayVec<u8, { PackedSfenValue::BYTES }>> {
        match format {
            DataFormat::Hcpe => Hcpe::of(self)?.to_bytes()[..].try_into().ok(),
            DataFormat::Psv => Some(PackedSfenValue::of(self)?.to_bytes().into()),
            DataFormat::Games | DataFormat::Hcpe3 => None,
        }
    }
}
