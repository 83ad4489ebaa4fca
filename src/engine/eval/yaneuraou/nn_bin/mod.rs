//! Reading `nn.bin`. All its numbers are little-endian.
//!
//! Trainers write stale descriptions and hashes, so the sizes of its parts decide the shape.

mod classic;
mod contents;
mod header;
mod scheme_choice;
mod sfnn;

use std::io::{BufRead, Seek};

use anyhow::Result;
pub use contents::Contents;
#[cfg(any(test, fuzzing))]
pub use {header::VERSION, sfnn::LEB128_MAGIC};

use super::architecture::Architecture;
use super::progress::Progress;

/// `progress` is the file beside it, if any. `asked` is what the user says that the network is.
pub fn read(
    mut input: impl BufRead + Seek,
    progress: Option<Progress>,
    asked: &Architecture,
) -> Result<Contents> {
    let header = header::Header::read(&mut input)?;
    if sfnn::is_next(&mut input)? {
        sfnn::read(input, &header, progress, asked)
    } else {
        classic::read(input, &header, progress.is_some(), asked)
    }
}
