//! The classic `nn.bin`: a plain feature transformer, and one set of layers.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Result, bail, ensure};

use super::header::{Contents, Header, number_at, read_number};
use crate::engine::eval::kernel::Block;
use crate::engine::eval::nnue::layers::{FileLayers, Layers};
use crate::engine::eval::nnue::permutation::sort_neurons;
use crate::engine::eval::nnue::shape::Shape;
use crate::engine::eval::nnue::stacks::{Scheme, Stacks};
use crate::engine::eval::nnue::transformer::Transformer;

pub fn read(mut input: impl Read + Seek, header: &Header) -> Result<Contents> {
    let shape = identify(&mut input, header)?;
    input.seek(SeekFrom::Start(header.end))?;
    let mut transformer = Transformer::zeroed(shape.features, shape.sizes.width)?;
    read_blocks(&mut input, &mut transformer.bias)?;
    read_blocks(&mut input, &mut transformer.weights)?;
    let warning = header.warning(shape, read_number(&mut input)?);
    let mut layers = FileLayers::read(&mut input, shape.sizes)?;
    let activities = match shape.sizes.skips_zeros() {
        true => sort_neurons(&mut transformer, &mut layers),
        false => Vec::new(),
    };
    let layers = vec![Layers::new(layers, shape.sizes, false, &activities)];
    let stacks = Stacks { scheme: Scheme::SINGLE, progress: None, layers };
    Ok(Contents { name: shape.to_string(), transformer, stacks, warning })
}

fn identify(input: &mut (impl Read + Seek), header: &Header) -> Result<Shape> {
    let size = header.file_size;
    let layers_start = |shape: Shape| header.end + shape.transformer_bytes();
    let file_size = |shape: Shape| layers_start(shape) + 4 + shape.sizes.file_bytes();
    let named: Vec<_> = Shape::all(false)
        .filter(|shape| shape.transformer_hash() == header.transformer_hash)
        .collect();
    // If both hashes name a shape, a size that fits another is only chance.
    if let Some(&shape) = named
        .iter()
        .find(|&&shape| number_at(input, layers_start(shape)) == Some(shape.layers_hash()))
    {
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
    let fitting: Vec<_> = Shape::all(false).filter(|&shape| file_size(shape) == size).collect();
    match (&fitting[..], named.first()) {
        (&[shape], _) => Ok(shape),
        ([first, second, ..], _) => {
            bail!("its hashes are unknown, and its size fits both {first} and {second}")
        }
        ([], Some(&shape)) if size < layers_start(shape) + 4 => bail!(
            "it is cut short: a {} {}x2 network has over {} bytes, not {size}",
            shape.features,
            shape.sizes.width,
            layers_start(shape)
        ),
        _ => bail!("no known shape has its hashes or its {size} bytes: {}", header.unknown_shape()),
    }
}

fn read_blocks(input: &mut impl Read, blocks: &mut [Block]) -> io::Result<()> {
    input.read_exact(bytemuck::cast_slice_mut(blocks))?;
    for weight in bytemuck::cast_slice_mut::<_, i16>(blocks) {
        *weight = i16::from_le(*weight);
    }
    Ok(())
}
