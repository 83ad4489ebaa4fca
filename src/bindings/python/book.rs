//! Opening books.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use super::board::position_of;
use super::errors::{failure, warn};
use super::moves::{codes, move_to_usi};
use crate::formats::book::{self, Faults};
use crate::util::workers::lock;

/// What a book says about one move.
#[pyclass(module = "hisshi", frozen, get_all)]
pub struct BookMove {
    /// It is legal.
    r#move: u32,
    /// The reply that is expected.
    reply: Option<u32>,
    /// Centipawns, for the mover.
    score: Option<i32>,
    /// Of the search that gave the score.
    depth: Option<u32>,
    /// How often the move was played.
    count: Option<u64>,
    /// One for each line of text.
    comments: Vec<String>,
}

#[pymethods]
impl BookMove {
    fn __repr__(&self, py: Python) -> PyResult<String> {
        let score = self.score.map(|score| format!(" {score:+}")).unwrap_or_default();
        Ok(format!("<BookMove {}{score}>", move_to_usi(py, self.r#move)?))
    }
}

/// A book of YaneuraOu, ShogiGUI or Apery, or with no `path` Hisshi's own. A large file stays on disk.
///
/// A damaged entry is skipped, with a warning.
#[pyclass(module = "hisshi", frozen)]
pub struct Book(Mutex<book::Book>);

fn report(py: Python, faults: Faults) -> PyResult<()> {
    faults.messages().into_iter().try_for_each(|message| warn(py, message))
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self(Mutex::new(book::Book::built_in()))) };
        let (book, faults) = py.detach(|| book::Book::open(path)).map_err(failure)?;
        report(py, faults).map(|()| Self(Mutex::new(book)))
    }

    /// The book's moves for a position, the best first.
    fn probe(&self, position: &Bound<PyAny>) -> PyResult<Vec<BookMove>> {
        let (py, position) = (position.py(), position_of(position)?);
        let (moves, faults) = lock(&self.0).probe(&position).map_err(failure)?;
        report(py, faults)?;
        let convert = |book::BookMove { mv, reply, score, depth, count, comments }| {
            let reply = reply.filter(|&reply| position.after(mv).play(reply).is_ok());
            let codes = codes(position, [mv].into_iter().chain(reply));
            BookMove {
                r#move: codes[0],
                reply: codes.get(1).copied(),
                score,
                depth,
                count,
                comments,
            }
        };
        Ok(moves.into_iter().map(convert).collect())
    }
}
