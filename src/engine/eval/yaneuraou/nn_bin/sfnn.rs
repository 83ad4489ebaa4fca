//! The SFNN `nn.bin`: a feature transformer in LEB128, and layer stacks.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::contents::Contents;
use super::header::{Header, Version, number_at, read_number};
use super::scheme_choice::{self, Evidence, prefer};
use crate::engine::eval::yaneuraou::architecture::Architecture;
use crate::engine::eval::yaneuraou::progress::Progress;
use crate::engine::eval::yaneuraou::shape::Shape;
use crate::engine::eval::yaneuraou::weights::{FileLayers, FileRows};

pub const LEB128_MAGIC: &[u8; 17] = b"COMPRESSED_LEB128";
const PROGRESS_HASH: u32 = 0x6f50_524f;
/// With its hash and its bias.
const PROGRESS_BYTES: u64 = 4 * (2 + Progress::WEIGHTS as u64);

/// Whether a compressed block comes next.
pub fn is_next(input: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut start = Vec::new();
    input.take(LEB128_MAGIC.len() as u64).read_to_end(&mut start)?;
    input.seek_relative(-(start.len() as i64))?;
    Ok(start == LEB128_MAGIC)
}

/// A block of signed LEB128 numbers.
struct Compressed {
    start: u64,
    bytes: u64,
    numbers: usize,
}

impl Compressed {
    /// Counts the numbers of the next block, and leaves `input` at its end.
    fn measure(input: &mut (impl BufRead + Seek), header: &Header, name: &str) -> Result<Self> {
        let (at, size) = (input.stream_position()?, header.file_size);
        let start = at + LEB128_MAGIC.len() as u64 + 4;
        ensure!(start <= size, "it is cut short: its {size} bytes end before the {name}");
        ensure!(is_next(input)?, "the {name} at byte {at} are not marked as compressed");
        let bytes = number_at(input, start - 4).map_or(0, u64::from);
        ensure!(
            start + bytes <= size,
            "it is cut short: its {name} end at byte {}, and it has {size}",
            start + bytes
        );
        let (mut block, mut numbers) = (input.take(bytes), 0);
        while let buffer = block.fill_buf()?
            && !buffer.is_empty()
        {
            numbers += buffer.iter().filter(|&&byte| byte < 0x80).count();
            let len = buffer.len();
            block.consume(len);
        }
        Ok(Self { start, bytes, numbers })
    }

    fn decode(&self, input: &mut (impl BufRead + Seek), mut numbers: &mut [i16]) -> Result<()> {
        input.seek(SeekFrom::Start(self.start))?;
        let mut block = input.take(self.bytes);
        loop {
            // Nearly all take one byte, and a run of those is widened at once.
            let buffer = block.fill_buf()?;
            let run = buffer.iter().position(|&byte| byte >= 0x80).unwrap_or(buffer.len());
            let (short, rest) = numbers.split_at_mut(run.min(numbers.len()));
            for (number, &byte) in short.iter_mut().zip(buffer) {
                *number = ((byte << 1) as i8 >> 1).into();
            }
            block.consume(short.len());
            let Some((number, rest)) = rest.split_first_mut() else { break };
            let read = leb128::read::signed(&mut block).ok().and_then(|wide| wide.try_into().ok());
            let end = self.start + self.bytes - block.limit();
            *number = read
                .with_context(|| format!("the weight before byte {end} does not fit in 16 bits"))?;
            numbers = rest;
        }
        Ok(())
    }
}

pub fn read(
    mut input: impl BufRead + Seek,
    header: &Header,
    mut progress: Option<Progress>,
    asked: &Architecture,
) -> Result<Contents> {
    let biases = Compressed::measure(&mut input, header, "biases")?;
    let weights = Compressed::measure(&mut input, header, "weights")?;
    let (end, described) =
        (weights.start + weights.bytes, &Architecture::described(&header.description));
    let counts = (biases.numbers, weights.numbers);
    let Layout { mut shape, stacks: count, has_inner_progress } =
        identify(&mut input, header, counts, end, [asked, described])?;

    input.seek(SeekFrom::Start(end))?;
    let has_progress_bin = progress.is_some();
    if has_inner_progress {
        let (_hash, bias) = (read_number(&mut input)?, read_number(&mut input)? as i32);
        let weights = (0..Progress::WEIGHTS).map(|_| Ok(read_number(&mut input)? as i32));
        progress = Some(Progress::inside(bias, weights.collect::<io::Result<_>>()?));
    }
    let (mut stacks, mut warning) = (Vec::new(), None);
    for _ in 0..count {
        warning = warning.or(header.warning(shape, read_number(&mut input)?));
        stacks.push(FileLayers::read(&mut input, shape)?);
    }

    // With or without a shortcut the sizes are the same, but the padding is zeros.
    shape.has_shortcut = match (header.version, header.setting("Skip")) {
        (Version::Tatara { .. }, _) => true,
        (Version::Nn16 { .. }, Some(skip)) => skip == "1",
        _ => (asked.shortcut_of(shape).or(described.shortcut_of(shape)))
            .unwrap_or_else(|| stacks.iter().all(FileLayers::ignores_last_output)),
    };
    let scheme = scheme_choice::choose(&Evidence {
        shape,
        stacks: count,
        version: header.version,
        has_inner_progress,
        has_progress_bin,
        asked,
        described,
    })?;
    let shards = asked.shards.or(described.shards.filter(|_| described.allows_shape(shape)));
    if let Some(shards) = shards {
        stacks.iter_mut().for_each(|stack| stack.keep_to(shards));
    }

    let mut rows = FileRows::zeroed(shape)?;
    let (bias, others) = rows.numbers.split_at_mut(shape.width);
    biases.decode(&mut input, bias)?;
    weights.decode(&mut input, others)?;
    Ok(Contents { shape, scheme, rows, progress, stacks, scale: header.scale()?, warning })
}

/// What follows the feature transformer.
#[derive(Clone, Copy)]
struct Layout {
    shape: Shape,
    stacks: usize,
    has_inner_progress: bool,
}

/// The shape that has so many `biases` and `weights`, and whose stacks fill the file from `end` on.
fn identify(
    input: &mut (impl Read + Seek),
    header: &Header,
    (biases, weights): (usize, usize),
    end: u64,
    names: [&Architecture; 2],
) -> Result<Layout> {
    let has_counts =
        |shape: &Shape| shape.width == biases && shape.features.count() * biases == weights;
    let Some(transformer) = Shape::transformers(header.kind(true)?).find(has_counts) else {
        bail!(
            "no known SFNN shape has its {biases} biases and {weights} weights: {}",
            header.unknown_shape()
        );
    };
    // Some trainers write 0 for every hash.
    let inner_progress: &[bool] = match number_at(input, end) {
        Some(PROGRESS_HASH) => &[true],
        Some(hash) if hash == transformer.layers_hash() => &[false],
        _ => &[false, true],
    };
    let mut layouts = Vec::new();
    for &has_inner_progress in inner_progress {
        let start = end + if has_inner_progress { PROGRESS_BYTES } else { 0 };
        let Some(hash) = number_at(input, start) else { continue };
        // Every stack starts with the same hash, so the nearest that is not 0 ends the first.
        let mut shapes = Vec::from_iter(transformer.with_any_layers());
        shapes.retain(|shape| {
            let next = start + shape.stack_bytes();
            next == header.file_size || number_at(input, next) == Some(hash)
        });
        let nearest = shapes.iter().map(|shape| shape.stack_bytes()).min();
        for shape in shapes {
            let (rest, bytes) = (header.file_size - start, shape.stack_bytes());
            if (hash == 0 || Some(bytes) == nearest)
                && rest.is_multiple_of(bytes)
                && number_at(input, header.file_size - bytes) == Some(hash)
            {
                layouts.push(Layout { shape, stacks: (rest / bytes) as usize, has_inner_progress });
            }
        }
    }
    if let Version::Tatara { stacks } = header.version {
        layouts.retain(|layout| layout.stacks == stacks as usize);
    }
    for name in names {
        prefer(&mut layouts, |layout| name.allows_shape(layout.shape));
    }
    match layouts[..] {
        [only] => Ok(only),
        [] => bail!(
            "it is cut short, or of an unknown kind: the {} bytes after its {} {biases} transformer are no whole set of layer stacks; {}",
            header.file_size - end,
            transformer.features,
            header.unknown_shape()
        ),
        [first, second, ..] => bail!(
            "its size fits both {} and {}: set EvalArchitecture to the right one",
            first.shape,
            second.shape
        ),
    }
}
