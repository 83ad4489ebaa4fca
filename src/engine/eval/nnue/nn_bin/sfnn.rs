//! The SFNN `nn.bin`: a feature transformer in LEB128, and layer stacks.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::cast_slice_mut;

use super::header::{Contents, Header, number_at, read_number};
use crate::engine::eval::nnue::layers::{FileLayers, Layers, Sizes};
use crate::engine::eval::nnue::shape::Shape;
use crate::engine::eval::nnue::stacks::{Progress, Scheme, Stacks};
use crate::engine::eval::nnue::transformer::Transformer;

pub const LEB128_MAGIC: &[u8; 17] = b"COMPRESSED_LEB128";
/// With its hash.
const PROGRESS_BYTES: u64 = 4 + 4 * Progress::NUMBERS as u64;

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

    fn decode(&self, input: &mut (impl BufRead + Seek), numbers: &mut [i16]) -> Result<()> {
        input.seek(SeekFrom::Start(self.start))?;
        let mut block = input.take(self.bytes);
        for number in numbers {
            let read = leb128::read::signed(&mut block).ok().and_then(|wide| wide.try_into().ok());
            let end = self.start + self.bytes - block.limit();
            *number = read
                .with_context(|| format!("the weight before byte {end} does not fit in 16 bits"))?;
        }
        Ok(())
    }
}

pub fn read(
    mut input: impl BufRead + Seek,
    header: &Header,
    architecture: &str,
) -> Result<Contents> {
    let biases = Compressed::measure(&mut input, header, "biases")?;
    let weights = Compressed::measure(&mut input, header, "weights")?;
    let end = weights.start + weights.bytes;
    let hints = [architecture, &header.description].map(words);
    let (shape, scheme) =
        identify(&mut input, header, (biases.numbers, weights.numbers, end), &hints)?;

    let mut transformer = Transformer::zeroed(shape.features, shape.sizes.width)?;
    biases.decode(&mut input, cast_slice_mut(&mut transformer.bias))?;
    weights.decode(&mut input, cast_slice_mut(&mut transformer.weights))?;
    input.seek(SeekFrom::Start(end))?;
    let mut progress = None;
    if scheme.progress > 1 {
        read_number(&mut input)?;
        let numbers = (0..Progress::NUMBERS).map(|_| Ok(read_number(&mut input)? as i32));
        progress = Some(Progress::new(numbers.collect::<io::Result<_>>()?, scheme.progress));
    }
    let (mut stacks, mut warning) = (Vec::new(), None);
    for _ in 0..scheme.stacks() {
        warning = warning.or(header.warning(shape, read_number(&mut input)?));
        stacks.push(FileLayers::read(&mut input, shape.sizes)?);
    }

    // With or without a shortcut the sizes are the same, but the padding is zeros.
    let Sizes { width, first, second, .. } = shape.sizes;
    let names = |words: &[String], first: usize| {
        words.windows(3).any(|run| run == [width, first, second].map(|size| size.to_string()))
    };
    let named = hints
        .iter()
        .find_map(|words| [first - 1, first].into_iter().find(|&size| names(words, size)));
    let has_shortcut = named
        .map_or_else(|| stacks.iter().all(FileLayers::ignores_last_output), |size| size < first);
    let layers = stacks
        .into_iter()
        .map(|layers| Layers::new(layers, shape.sizes, has_shortcut, &[]))
        .collect();
    let name = format!(
        "SFNN {} {width}-{}-{second} {scheme}",
        shape.features,
        first - usize::from(has_shortcut)
    );
    Ok(Contents {
        name: name.trim_end().into(),
        transformer,
        stacks: Stacks { scheme, progress, layers },
        warning,
    })
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .map(str::to_ascii_lowercase)
        .collect()
}

/// The shape that has so many `biases` and `weights`, and whose stacks fill the file from `end` on.
fn identify(
    input: &mut (impl Read + Seek),
    header: &Header,
    (biases, weights, end): (usize, usize, u64),
    hints: &[Vec<String>; 2],
) -> Result<(Shape, Scheme)> {
    let has_counts =
        |shape: &Shape| shape.sizes.width == biases && shape.features.count() * biases == weights;
    let shapes: Vec<_> = Shape::all(true).filter(has_counts).collect();
    let Some(&Shape { features, .. }) = shapes.first() else {
        bail!(
            "no known SFNN shape has its {biases} biases and {weights} weights: {}",
            header.unknown_shape()
        );
    };
    let mut fitting = Vec::new();
    for (shape, scheme) in
        shapes.into_iter().flat_map(|shape| Scheme::all().map(move |scheme| (shape, scheme)))
    {
        let start = end + if scheme.progress > 1 { PROGRESS_BYTES } else { 0 };
        let (stack_bytes, last) = (4 + shape.sizes.file_bytes(), scheme.stacks() as u64 - 1);
        // Every stack starts with the same hash, whatever it is.
        if start + (last + 1) * stack_bytes == header.file_size
            && number_at(input, start) == number_at(input, start + last * stack_bytes)
        {
            fitting.push((shape, scheme));
        }
    }
    ensure!(
        !fitting.is_empty(),
        "it is cut short, or of an unknown kind: the {} bytes after its {features} {biases} transformer are no whole set of layer stacks; {}",
        header.file_size - end,
        header.unknown_shape()
    );

    let known: Vec<_> = Scheme::all().flat_map(Scheme::words).collect();
    let [asked, described] = hints
        .each_ref()
        .map(|words| Vec::from_iter(words.iter().filter(|word| known.contains(word))));
    let choices = Vec::from_iter(fitting.iter().map(|(_, scheme)| scheme.to_string())).join(", ");
    let has_all =
        |scheme: Scheme, words: &[&String]| words.iter().all(|word| scheme.words().contains(word));
    let stacks = fitting[0].1.stacks();
    fitting.retain(|&(_, scheme)| has_all(scheme, &asked));
    if fitting.iter().any(|&(_, scheme)| has_all(scheme, &described)) {
        fitting.retain(|&(_, scheme)| has_all(scheme, &described));
    }
    match fitting[..] {
        [only] => Ok(only),
        [] => bail!(
            "EvalArchitecture does not fit its {stacks} layer stacks, which may be: {choices}"
        ),
        _ => bail!(
            "it does not say how its {stacks} layer stacks are chosen: set EvalArchitecture to one of {choices}"
        ),
    }
}
