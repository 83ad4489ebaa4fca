//! What every `nn.bin` starts with.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use crate::board::excerpt;
use crate::engine::eval::yaneuraou::shape::{Kind, Shape};

pub const VERSION: u32 = 0x7af3_2f16;
const MAX_DESCRIPTION_BYTES: u32 = 1 << 16;
const MAX_SCALE: i32 = 128;

/// What a description says of the parts that Hisshi does not run, and their names.
const OTHER_PARTS: [(&str, &str); 7] = [
    ("PSQT=", "a PSQT shortcut"),
    ("Threat=", "threat features"),
    ("EffectBucket=", "effect buckets"),
    ("E4=", "effect buckets"),
    ("HandCount", "hand counts as inputs"),
    ("Factorizer", "a factorizer that was not merged"),
    ("-SCReLU-Pairwise", "pairwise SCReLU"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Usual,
    /// YaneuraOu's SFNN with layer weights of 16 bits, in which this stands for 1.0.
    Nn16 {
        one: u32,
    },
    /// The layer stacks of the trainer tatara.
    Tatara {
        stacks: u32,
    },
}

pub struct Header {
    pub version: Version,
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
        let number = |input: &mut _| read_number(input).with_context(too_short);
        let start = number(input)?;
        ensure!(
            matches!(start, VERSION | 0x7af3_2f17 | 0x7af3_2f20 | 0x7af3_2f21),
            "it is neither a Hisshi network nor an nn.bin file: it {}",
            describe_start(start)
        );
        let (_file_hash, length) = (number(input)?, number(input)?);
        ensure!(length <= MAX_DESCRIPTION_BYTES, "its description claims to have {length} bytes");
        let mut description = vec![0; length as usize];
        input.read_exact(&mut description).with_context(too_short)?;
        let description = String::from_utf8_lossy(&description).into_owned();
        if let Some((_, part)) = OTHER_PARTS.iter().find(|(mark, _)| description.contains(mark)) {
            bail!("it has {part}, which Hisshi does not run");
        }
        let version = match start {
            VERSION => Version::Usual,
            0x7af3_2f17 => Version::Nn16 { one: number(input)? },
            0x7af3_2f20 => Version::Tatara { stacks: 9 },
            _ => Version::Tatara { stacks: number(input)? },
        };
        let (transformer_hash, end) = (number(input)?, input.stream_position()?);
        Ok(Self { version, description, transformer_hash, end, file_size })
    }

    /// The value of `name=value` in the description.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let mut parts = self.description.split([',', ';']);
        parts.find_map(|part| part.trim().strip_prefix(name)?.strip_prefix('='))
    }

    pub fn scale(&self) -> Result<Option<i32>> {
        let parse = |text: &str| {
            text.parse().ok().filter(|scale| (1..=MAX_SCALE).contains(scale)).with_context(|| {
                format!("its fv_scale is {:?}, and not from 1 to {MAX_SCALE}", excerpt(text))
            })
        };
        self.setting("fv_scale").map(parse).transpose()
    }

    /// The arithmetic, which only the description and the version tell.
    pub fn kind(&self, is_compressed: bool) -> Result<Kind> {
        let says = |mark| self.description.contains(mark);
        let kind = match (self.version, is_compressed) {
            (_, true) if says("-SCReLU") => {
                bail!("it has layer stacks with SCReLU, which Hisshi does not run")
            }
            (Version::Nn16 { one }, true) => {
                ensure!(
                    one.is_power_of_two() && (64..=16_384).contains(&one),
                    "it is an nn16 network whose QB is {one}, and no power of two from 64 to 16384"
                );
                Kind::Sfnn16 { fraction_bits: one.ilog2() }
            }
            (_, true) => Kind::Sfnn,
            (Version::Usual, false) if says("-Pairwise") => Kind::Pairwise,
            (Version::Usual, false) if says("SCReLU") => Kind::Screlu,
            (Version::Usual, false) => match (says("SqrClippedReLU"), says("(ClippedReLU[")) {
                (false, _) => Kind::Classic,
                (true, false) => Kind::Screlu,
                (true, true) => {
                    bail!("it mixes SCReLU and clipped ReLU, which Hisshi does not run")
                }
            },
            (Version::Nn16 { .. }, false) => {
                bail!("it has the version of an nn16 network, but its weights are not compressed")
            }
            (Version::Tatara { .. }, false) => bail!(
                "it has the version of tatara's layer stacks but no compressed weights, like the HalfKA of nnue-pytorch, which Hisshi does not run"
            ),
        };
        let transformer_one = if kind == Kind::Screlu { "255" } else { "127" };
        for (name, expected) in [("qa", transformer_one), ("qb", "64")] {
            if let Some(found) = self.setting(name).filter(|&found| found != expected) {
                bail!(
                    "it is quantised with {name}={}, and Hisshi needs {expected}",
                    excerpt(found)
                );
            }
        }
        Ok(kind)
    }

    /// Ends a message about a file that has no known shape.
    pub fn unknown_shape(&self) -> String {
        format!(
            "it describes itself as {:?}; docs/networks.md lists the shapes that Hisshi runs",
            String::from_iter(self.description.chars().take(300))
        )
    }

    /// What to tell the user, if the file's hashes are not those of `shape`.
    pub fn warning(&self, shape: Shape, layers_hash: u32) -> Option<String> {
        let (found, expected) =
            ([self.transformer_hash, layers_hash], [shape.transformer_hash(), shape.layers_hash()]);
        // tatara has hashes of its own.
        (found != expected && !matches!(self.version, Version::Tatara { .. })).then(|| {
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
