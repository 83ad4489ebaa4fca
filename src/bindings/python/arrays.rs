//! The memory of one position's numpy arrays. The numpy crate's own borrows cost more than packing does.

use bytemuck::Pod;
use numpy::npyffi::{_PyArray_GET_ITEM_DATA as fields, NPY_ARRAY_WRITEABLE};
use numpy::{PyArrayDescrMethods, PyArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::errors::refusal;
use crate::formats::training::dlshogi::Plane;

pub type Packed = [u8; 32];

/// Calls `work` on the bytes of `array`. It must not call Python, which could then resize the array.
fn with_bytes<T>(array: &Bound<PyUntypedArray>, work: impl FnOnce(&mut [u8]) -> T) -> PyResult<T> {
    // SAFETY: the pointer is that of a live array.
    let raw = unsafe { &*fields(array.as_array_ptr()) };
    if raw.flags & NPY_ARRAY_WRITEABLE == 0 {
        return Err(refusal("the array is read-only"));
    }
    let length = plain_length(array)
        .ok_or_else(|| refusal("the array is not one block of numbers, in C order"))?;
    // SAFETY: the array is writable, and owns so many bytes of plain numbers in one block. This thread has
    // the GIL, and no other slice of ours is alive on it.
    Ok(work(unsafe { std::slice::from_raw_parts_mut(raw.data.cast(), length) }))
}

/// Its size in bytes, if it is in one block, not empty, and holds no pointers.
fn plain_length(array: &Bound<PyUntypedArray>) -> Option<usize> {
    let (dtype, count) = (array.dtype(), array.len());
    (array.is_c_contiguous() && !dtype.has_object() && count > 0).then(|| count * dtype.itemsize())
}

fn too_short(length: usize) -> PyErr {
    refusal(format!("a packed position has 32 bytes, and there are {length}"))
}

/// The first 32 bytes of an array, or of anything else that has a buffer.
pub fn read_packed(source: &Bound<PyAny>) -> PyResult<Packed> {
    let first = |bytes: &[u8]| bytes.first_chunk().copied().ok_or_else(|| too_short(bytes.len()));
    if let Ok(array) = source.cast::<PyUntypedArray>()
        && let Some(length) = plain_length(array)
    {
        // SAFETY: the array owns so many bytes in one block, and they are copied under the GIL.
        return first(unsafe {
            std::slice::from_raw_parts((*fields(array.as_array_ptr())).data.cast(), length)
        });
    }
    if let Ok(bytes) = source.extract() {
        return first(bytes);
    }
    let view = source.py().import("builtins")?.call_method1("memoryview", (source,))?;
    first(view.call_method0("tobytes")?.extract()?)
}

/// Overwrites the first 32 bytes of `array`.
pub fn write_packed(array: &Bound<PyUntypedArray>, packed: Option<Packed>) -> PyResult<()> {
    let packed = packed.ok_or_else(|| refusal("a position that lacks a king cannot be packed"))?;
    with_bytes(array, |bytes| {
        let length = bytes.len();
        bytes.first_chunk_mut().map(|first| *first = packed).ok_or(length)
    })?
    .map_err(too_short)
}

/// Calls `fill` on the planes of an array of float32. It gives `None` if their number is not the `wanted` one.
pub fn write_planes(
    array: &Bound<PyAny>,
    wanted: &str,
    fill: impl FnOnce(&mut [Plane<f32>]) -> Option<()>,
) -> PyResult<()> {
    let not_floats = |_| PyTypeError::new_err("the features must be a numpy array of float32");
    let array = array.cast::<PyArrayDyn<f32>>().map_err(not_floats)?;
    let filled = with_bytes(array.cast()?, |bytes| fill(as_planes(bytes)?))?;
    filled.ok_or_else(|| {
        refusal(format!(
            "the features have the shape {:?}, not {wanted} planes of 9 by 9",
            array.shape()
        ))
    })
}

fn as_planes<T: Pod>(bytes: &mut [u8]) -> Option<&mut [Plane<T>]> {
    bytemuck::try_cast_slice_mut(bytes).ok()
}
