//! The classic `nn.bin`: a plain feature transformer, and one stack of layers.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Result, bail, ensure};

use super::contents::Contents;
use super::header::{Header, number_at, read_number};
use super::scheme_choice::{self, Evidence};
use crate::engine::eval::yaneuraou::architecture::Architecture;
use crate::engine::eval::yaneuraou::shape::Shape;
use crate::engine::eval::yaneuraou::weights::{FileLayers, FileRows};

pub fn read(
    mut input: impl Read + Seek,
    header: &Header,
    has_progress_bin: bool,
    asked: &Architecture,
) -> Result<Contents> {
    let shape = identify(&mut input, header, asked)?;
    let scheme = scheme_choice::choose(&Evidence {
        shape,
        stacks: 1,
        version: header.version,
        has_inner_progress: false,
        has_progress_bin,
        asked,
        described: &Architecture::default(),
    })?;
    input.seek(SeekFrom::Start(header.end))?;
    let mut rows = FileRows::zeroed(shape)?;
    input.read_exact(bytemuck::cast_slice_mut(&mut rows.numbers))?;
    rows.numbers.iter_mut().for_each(|weight| *weight = i16::from_le(*weight));
    let warning = header.warning(shape, read_number(&mut input)?);
    let stacks = vec![FileLayers::read(&mut input, shape)?];
    Ok(Contents { shape, scheme, rows, progress: None, stacks, scale: header.scale()?, warning })
}

fn identify(
    input: &mut (impl Read + Seek),
    header: &Header,
    asked: &Architecture,
) -> Result<Shape> {
    let (size, kind) = (header.file_size, header.kind(false)?);
    let layers_start = |shape: Shape| header.end + shape.transformer_bytes();
    let file_size = |shape: Shape| layers_start(shape) + shape.stack_bytes();
    let hashed: Vec<_> = Shape::transformers(kind)
        .filter(|shape| shape.transformer_hash() == header.transformer_hash)
        .collect();

    // If both hashes name a shape, a size that fits another is only chance. Some layers share a hash.
    let mut named = Vec::new();
    for &shape in &hashed {
        let hash = number_at(input, layers_start(shape));
        named.extend(shape.with_any_layers().filter(|shape| Some(shape.layers_hash()) == hash));
    }
    let best =
        named.into_iter().min_by_key(|&shape| (file_size(shape) != size, !shape.is_common()));
    if let Some(shape) = best {
        let expected = file_size(shape);
        ensure!(
            size >= expected,
            "it is cut short: a {shape} network has {expected} bytes, not {size}"
        );
        ensure!(
            size == expected,
            "it has {size} bytes, but a {shape} network ends after {expected}"
        );
        return Ok(shape);
    }

    let is_likely =
        |shape: Shape| if asked.is_whole() { asked.allows_shape(shape) } else { shape.is_common() };
    let fitting: Vec<_> = Shape::transformers(kind)
        .filter(|&shape| layers_start(shape) < size)
        .flat_map(Shape::with_any_layers)
        .filter(|&shape| file_size(shape) == size && is_likely(shape))
        .collect();
    match (&fitting[..], hashed.first()) {
        (&[shape], _) => Ok(shape),
        ([first, second, ..], _) => bail!(
            "its hashes are unknown, and its size fits both {first} and {second}: set EvalArchitecture to the right one"
        ),
        ([], Some(&shape)) if size < layers_start(shape) + 4 => bail!(
            "it is cut short: a {} {}x2 network has over {} bytes, not {size}",
            shape.features,
            shape.width,
            layers_start(shape)
        ),
        _ if asked.is_whole() => {
            bail!("its hashes are unknown, and its {size} bytes do not fit EvalArchitecture")
        }
        _ => bail!("no known shape has its hashes or its {size} bytes: {}", header.unknown_shape()),
    }
}
