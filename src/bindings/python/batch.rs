//! Whole arrays of packed positions, on many threads. `python/hisshi/batch.py` gives them their shapes.

use anyhow::{Context, Result, anyhow};
use numpy::ndarray::ArrayView2;
use numpy::{Element, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use super::analyser::Analyser;
use super::arrays::Packed;
use super::board::position_of;
use super::errors::refusal;
use super::interrupt::thread_count;
use crate::board::{Color, Position};
use crate::formats::training::dlshogi::{self, BOARD_PLANES, MOVE_LABELS, Plane};
use crate::formats::training::{HuffmanCodedPos, PackedSfen, unpack_apery_move, unpack_move};
use crate::util::workers::run_queue;

/// The positions that a thread takes at once.
const CHUNK: usize = 128;
/// The chunks between two looks for Ctrl-C.
const ROUND: usize = 1024;

/// Rows of 32 bytes, whether they are PackedSfen, and how many threads to use.
type Arguments<'py> = (PyReadonlyArray2<'py, u8>, bool, Option<usize>);

struct Rows<'a> {
    rows: ArrayView2<'a, u8>,
    is_psfen: bool,
    threads: usize,
}

impl<'a> Rows<'a> {
    fn new((rows, is_psfen, threads): &'a Arguments) -> PyResult<Self> {
        let rows = rows.as_array();
        Ok(Self {
            rows,
            is_psfen: *is_psfen,
            threads: thread_count(*threads)?.min(rows.nrows().div_ceil(CHUNK)).max(1),
        })
    }

    fn position(&self, index: usize) -> Result<Position> {
        let row = self.rows.row(index);
        let bytes: Packed = *row
            .as_slice()
            .and_then(<[u8]>::as_array)
            .context("a row is not 32 bytes in one block")?;
        Ok(if self.is_psfen {
            PackedSfen(bytes).unpack(1)
        } else {
            HuffmanCodedPos(bytes).unpack(1)
        }?)
    }

    /// Gives `work` each position and its item of `outputs`, which come in chunks.
    fn for_each_with<W: Send, C: IntoIterator + Send>(
        &self,
        py: Python,
        workers: &mut [W],
        chunks: impl Iterator<Item = C> + Send,
        work: impl Fn(&mut W, &Position, C::Item) -> Result<()> + Sync,
    ) -> PyResult<()> {
        let do_chunk = |worker: &mut W, (number, chunk): (usize, C)| {
            (number * CHUNK..self.rows.nrows()).zip(chunk).try_for_each(|(index, item)| {
                let done = self.position(index).and_then(|position| work(worker, &position, item));
                done.with_context(|| format!("position {index}"))
            })
        };
        let mut chunks = chunks.enumerate().peekable();
        while chunks.peek().is_some() {
            let mut round = chunks.by_ref().take(ROUND);
            py.detach(|| match &mut *workers {
                [worker] => round.try_for_each(|chunk| do_chunk(worker, chunk)),
                workers => run_queue(workers, round, do_chunk, Ok),
            })
            .map_err(refusal)?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn for_each<C: IntoIterator + Send>(
        &self,
        py: Python,
        chunks: impl Iterator<Item = C> + Send,
        work: impl Fn(&Position, C::Item) -> Result<()> + Sync,
    ) -> PyResult<()> {
        self.for_each_with(py, &mut vec![(); self.threads], chunks, |(), position, item| {
            work(position, item)
        })
    }
}

#[pyfunction]
pub fn decode(py: Python, rows: Arguments) -> PyResult<Vec<String>> {
    let rows = Rows::new(&rows)?;
    let mut sfens = vec![String::new(); rows.rows.nrows()];
    rows.for_each(py, sfens.chunks_mut(CHUNK), |position, sfen| {
        *sfen = position.sfen().as_str().to_owned();
        Ok(())
    })?;
    Ok(sfens)
}

/// The bytes of each of `positions`, one after another.
#[pyfunction]
pub fn encode(
    py: Python,
    positions: Vec<Bound<PyAny>>,
    is_psfen: bool,
    threads: Option<usize>,
) -> PyResult<Vec<u8>> {
    let pack = |position: &Position| match is_psfen {
        true => PackedSfen::pack(position).map(|packed| packed.0),
        false => HuffmanCodedPos::pack(position).map(|packed| packed.0),
    };
    let texts = Vec::from_iter(positions.iter().map(|one| one.extract::<&str>().ok()));
    let mut packed: Vec<Option<Packed>> = vec![None; positions.len()];
    let mut workers = vec![(); thread_count(threads)?.min(positions.len().div_ceil(CHUNK))];
    // Plain SFENs need no GIL. Whatever is left is read below, where a fault is named.
    let pack_chunk = |(): &mut (), (texts, packed): (&[Option<&str>], &mut [Option<Packed>])| {
        texts
            .iter()
            .zip(packed)
            .for_each(|(text, packed)| *packed = text.and_then(|text| pack(&text.parse().ok()?)));
        Ok(())
    };
    let chunks = texts.chunks(CHUNK).zip(packed.chunks_mut(CHUNK));
    py.detach(|| run_queue(&mut workers, chunks, pack_chunk, Ok)).map_err(refusal)?;
    let mut bytes = Vec::with_capacity(size_of::<Packed>() * positions.len());
    for (index, (given, packed)) in positions.iter().zip(packed).enumerate() {
        let named = |cause: &dyn std::fmt::Display| refusal(format!("position {index}: {cause}"));
        bytes.extend(match packed {
            Some(packed) => packed,
            None => pack(&position_of(given).map_err(|error| named(error.value(py)))?)
                .ok_or_else(|| named(&"it lacks a king"))?,
        });
    }
    Ok(bytes)
}

#[derive(FromPyObject)]
pub enum Features<'py> {
    Floats(PyReadwriteArrayDyn<'py, f32>, PyReadwriteArrayDyn<'py, f32>),
    Bytes(PyReadwriteArrayDyn<'py, u8>, PyReadwriteArrayDyn<'py, u8>),
}

#[pyfunction]
pub fn features(py: Python, rows: Arguments, out: Features, state_planes: usize) -> PyResult<()> {
    let rows = Rows::new(&rows)?;
    match out {
        Features::Floats(mut first, mut second) => {
            fill_features(py, &rows, first.as_slice_mut()?, second.as_slice_mut()?, state_planes)
        }
        Features::Bytes(mut first, mut second) => {
            fill_features(py, &rows, first.as_slice_mut()?, second.as_slice_mut()?, state_planes)
        }
    }
}

fn fill_features<T: Element + Copy + From<bool>>(
    py: Python,
    rows: &Rows,
    first: &mut [T],
    second: &mut [T],
    state_planes: usize,
) -> PyResult<()> {
    let first: &mut [[Plane<T>; BOARD_PLANES]] = first.as_chunks_mut().0.as_chunks_mut().0;
    let chunks =
        first.chunks_mut(CHUNK).zip(second.as_chunks_mut().0.chunks_mut(CHUNK * state_planes));
    let chunks =
        chunks.map(|(first, second)| first.iter_mut().zip(second.chunks_mut(state_planes)));
    rows.for_each(py, chunks, |position, (first, second)| {
        dlshogi::board_planes(position, first);
        dlshogi::state_planes(position, second);
        Ok(())
    })
}

/// `masks` starts as false.
#[pyfunction]
pub fn legal_masks(
    py: Python,
    rows: Arguments,
    mut masks: PyReadwriteArrayDyn<bool>,
) -> PyResult<()> {
    let masks = masks.as_slice_mut()?.as_chunks_mut::<MOVE_LABELS>().0;
    Rows::new(&rows)?.for_each(py, masks.chunks_mut(CHUNK), |position, mask| {
        position
            .legal_moves()
            .iter()
            .for_each(|&mv| mask[dlshogi::move_label(mv, position.turn())] = true);
        Ok(())
    })
}

#[pyfunction]
pub fn move_labels(
    rows: Arguments,
    moves: PyReadonlyArray1<u16>,
    mut labels: PyReadwriteArrayDyn<i64>,
) -> PyResult<()> {
    let Rows { rows, is_psfen, .. } = Rows::new(&rows)?;
    let unpack = if is_psfen { unpack_move } else { unpack_apery_move };
    for (index, ((row, &code), label)) in
        rows.rows().into_iter().zip(moves.as_array()).zip(labels.as_slice_mut()?).enumerate()
    {
        let mv = unpack(code)
            .ok_or_else(|| refusal(anyhow!("position {index}: {code} is not a move")))?;
        // Both packed forms start with the turn.
        *label = dlshogi::move_label(mv, Color::ALL[usize::from(row[0] & 1)]) as i64;
    }
    Ok(())
}

#[pyfunction]
pub fn evaluations(
    py: Python,
    rows: Arguments,
    analysers: Vec<Py<Analyser>>,
    mut scores: PyReadwriteArrayDyn<i32>,
) -> PyResult<()> {
    let rows = Rows::new(&rows)?;
    let mut workers = Vec::from_iter(analysers.iter().take(rows.threads).map(Py::get));
    let chunks = scores.as_slice_mut()?.chunks_mut(CHUNK);
    rows.for_each_with(py, &mut workers, chunks, |analyser, position, score| {
        *score = analyser.score(position)?;
        Ok(())
    })
}
