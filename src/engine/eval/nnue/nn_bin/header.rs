//! What every `nn.bin` starts with, and what reading one gives.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};

use crate::engine::eval::nnue::shape::Shape;
use crate::engine::eval::nnue::stacks::Stacks;
use crate::engine::eval::nnue::transformer::Transformer;

pub const VERSION: u32 = 0x7af3_2f16;
const MAX_DESCRIPTION_BYTES: u32 = 1 << 16;

pub struct Contents {
    pub name: String,
    pub transformer: Transformer,
    pub stacks: Stacks,
    pub warning: Option<String>,
}

pub struct Header {
    pub description: String,
    pub transformer_hash: u32,
    /// Where the feature transformer's numbers start.
    pub end: u64,
    pub file_size: u64,
}

impl Header {
    pub fn read(input: &mut (impl Read + Seek)) -> Result<Self> {
        let file_size = input.seek(SeekFrom::End(0))?;
        input.rewind()?;
        let too_short = || format!("it is cut short: its {file_size} bytes end within the header");
        let version = read_number(input).with_context(too_short)?;
        ensure!(
            version == VERSION,
            "it is neither a Hisshi network nor an nn.bin file: it {}",
            describe_start(version)
        );
        let [_, length] = [(); 2].map(|()| read_number(input).with_context(too_short));
        let length = length?;
        ensure!(length <= MAX_DESCRIPTION_BYTES, "its description claims to have {length} bytes");
        let mut description = vec![0; length as usize];
        input.read_exact(&mut description).with_context(too_short)?;
        let description = String::from_utf8_lossy(&description).chars().take(300).collect();
        let transformer_hash = read_number(input).with_context(too_short)?;
        Ok(Self { description, transformer_hash, end: input.stream_position()?, file_size })
    }

    /// Ends a message about a file that has no known shape.
    pub fn unknown_shape(&self) -> String {
        format!(
            "it describes itself as {:?}; docs/networks.md lists the shapes that Hisshi runs",
            self.description
        )
    }

    /// What to tell the user, if the file's hashes are not those of `shape`.
    pub fn warning(&self, shape: Shape, layers_hash: u32) -> Option<String> {
        let (found, expected) =
            ([self.transformer_hash, layers_hash], [shape.transformer_hash(), shape.layers_hash()]);
        (found != expected).then(|| {
            format!(
                "its hashes are {found:08x?}, not {expected:08x?}, so its size decided its shape"
            )
        })
    }
}

fn describe_start(version: u32) -> String {
    match version.to_le_bytes() {
        [b'P', b'K', ..] => "is a zip archive, which must be unpacked".into(),
        [b'7', b'z', ..] => "is a 7z archive, which must be unpacked".into(),
        _ => format!("starts with {version:#010x}, not {VERSION:#010x}"),
    }
}

pub fn read_number(input: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

/// The number at `offset`, if the file reaches that far.
pub fn number_at(input: &mut (impl Read + Seek), offset: u64) -> Option<u32> {
    input.seek(SeekFrom::Start(offset)).and_then(|_| read_number(input)).ok()
}
