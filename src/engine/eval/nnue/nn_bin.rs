//! Reading `nn.bin`. All its numbers are little-endian.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Zeroable;

use super::kernel::AnyKernel;
use super::layers::Layers;
use super::shape::Shape;
use super::{BLOCK, Block, Head, Network};
use crate::util::memory::LargeArray;

pub const VERSION: u32 = 0x7af3_2f16;
const MAX_DESCRIPTION_BYTES: u32 = 1 << 16;
const SUPPORTED: &str = "K-P and HalfKP networks of 256 to 2048 x2 - 8, 16 or 32 - 32, 64 or 96";

pub fn read(mut input: impl Read + Seek) -> Result<Network> {
    let size = input.seek(SeekFrom::End(0))?;
    input.rewind()?;
    let (shape, rows_start) = identify(&mut input, size)?;

    let expected = rows_start + shape.rows_bytes() + 4 + Layers::file_bytes(shape);
    ensure!(
        size >= expected,
        "it is cut short: a {shape} network has {expected} bytes, not {size}"
    );
    ensure!(size == expected, "it has {size} bytes, but a {shape} network ends after {expected}");

    input.seek(SeekFrom::Start(rows_start))?;
    let mut bias = vec![Block::zeroed(); shape.width / BLOCK];
    let mut rows = LargeArray::zeroed(shape.features.count() * bias.len())?;
    read_blocks(&mut input, &mut bias)?;
    read_blocks(&mut input, &mut rows)?;
    input.seek_relative(4)?;
    let head = Head::Layers(Layers::read(&mut input, shape)?);
    let (name, features) = (shape.to_string(), shape.features);
    Ok(Network { name, features, kernel: AnyKernel::active(), bias, rows, head })
}

/// The shape, and where its weights start. Trainers write stale descriptions, so hashes decide.
fn identify(input: &mut (impl Read + Seek), size: u64) -> Result<(Shape, u64)> {
    let too_short = || format!("it is cut short: its {size} bytes end within the header");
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
    let description: String = String::from_utf8_lossy(&description).chars().take(300).collect();
    let unknown = || format!("it describes itself as {description:?}; Hisshi runs {SUPPORTED}");

    let rows_hash = read_number(input).with_context(too_short)?;
    let rows_start = input.stream_position()?;
    let candidates: Vec<_> = Shape::all().filter(|shape| shape.rows_hash() == rows_hash).collect();
    let first = candidates.first().with_context(unknown)?;
    let layers_start = rows_start + first.rows_bytes();
    input.seek(SeekFrom::Start(layers_start))?;
    let Ok(layers_hash) = read_number(input) else {
        let Shape { features, width, .. } = first;
        bail!(
            "it is cut short: a {features} {width}x2 network has over {layers_start} bytes, not {size}"
        );
    };
    let shape = candidates.iter().find(|shape| shape.layers_hash() == layers_hash);
    Ok((*shape.with_context(unknown)?, rows_start))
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

fn read_blocks(input: &mut impl Read, blocks: &mut [Block]) -> io::Result<()> {
    input.read_exact(bytemuck::cast_slice_mut(blocks))?;
    for weight in bytemuck::cast_slice_mut::<_, i16>(blocks) {
        *weight = i16::from_le(*weight);
    }
    Ok(())
}
