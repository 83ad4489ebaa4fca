//! Reading `nn.bin`. All its numbers are little-endian.
//!
//! Trainers write stale descriptions and hashes, so the sizes of its parts decide the shape.

mod classic;
mod header;
mod sfnn;

use std::io::{BufRead, Seek};

use anyhow::Result;
pub use header::Contents;
#[cfg(any(test, fuzzing))]
pub use {header::VERSION, sfnn::LEB128_MAGIC};

/// `architecture` is what the user says that the network is, for what the file cannot tell.
pub fn read(mut input: impl BufRead + Seek, architecture: &str) -> Result<Contents> {
    let header = header::Header::read(&mut input)?;
    if sfnn::is_next(&mut input)? {
        sfnn::read(input, &header, architecture)
    } else {
        classic::read(input, &header)
    }
}
