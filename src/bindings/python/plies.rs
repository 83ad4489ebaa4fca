//! A record's lines as lists of `Ply`, which Python changes freely, and those lists as lines again.

use pyo3::prelude::*;
use pyo3::types::PyList;

use super::errors::refusal;
use super::interrupt::duration;
use super::moves::{NONE, PASS, code, decode_in, move_to_usi};
use crate::board::Position;
use crate::formats::record::{Action, End, Ending, Line, LineMut, Notes, csa};

/// A move, a pass or the ending of a line, with what the record says about it.
#[pyclass(module = "hisshi")]
pub struct Ply {
    /// A move, `MOVE_PASS`, or 0 at an ending.
    #[pyo3(get, set)]
    r#move: u32,
    /// How the line ends, in CSA's word, such as "%TORYO"; None at a move.
    #[pyo3(get, set)]
    ending: Option<String>,
    /// How long the player thought.
    #[pyo3(get, set)]
    seconds: Option<f64>,
    /// One for each line of text.
    #[pyo3(get, set)]
    comments: Py<PyList>,
    /// The name of a bookmark, which only KIF and KI2 hold.
    #[pyo3(get, set)]
    bookmark: Option<String>,
    /// The lines that could have been played in its place, each a list of `Ply`.
    #[pyo3(get, set)]
    variations: Py<PyList>,
    /// What was read, for the parts that Python does not see.
    read: Notes,
    read_end: Option<Box<End>>,
}

pub fn ending_word(end: &End) -> String {
    format!("%{}", csa::ending_word(end.ending, end.word.as_deref()))
}

/// A new list, unless one is given.
pub fn list_or_new(py: Python, list: Option<Py<PyList>>) -> Py<PyList> {
    list.unwrap_or_else(|| PyList::empty(py).unbind())
}

#[pymethods]
impl Ply {
    #[new]
    #[pyo3(signature = (r#move = NONE, *, ending = None, seconds = None, comments = None, variations = None))]
    fn new(
        py: Python,
        r#move: u32,
        ending: Option<String>,
        seconds: Option<f64>,
        comments: Option<Py<PyList>>,
        variations: Option<Py<PyList>>,
    ) -> Self {
        let (comments, variations) = (list_or_new(py, comments), list_or_new(py, variations));
        Self {
            r#move,
            ending,
            seconds,
            comments,
            bookmark: None,
            variations,
            read: Notes::default(),
            read_end: None,
        }
    }

    /// The score in its comments, in centipawns for Black, as floodgate, ShogiGUI or ShogiHome write it.
    #[getter]
    fn score(&self, py: Python) -> PyResult<Option<i32>> {
        Ok(self.notes(py)?.score())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!(
            "<Ply {}>",
            self.ending.clone().unwrap_or(move_to_usi(py, self.r#move)?.to_string())
        ))
    }
}

impl Ply {
    fn notes(&self, py: Python) -> PyResult<Notes> {
        let (time, bookmark) = (duration(self.seconds)?, self.bookmark.clone());
        Ok(Notes { time, comments: self.comments.extract(py)?, bookmark, ..self.read.clone() })
    }

    /// The ending that was read, unless Python has given it another word.
    fn kept_end(&self) -> Option<&End> {
        self.read_end.as_deref().filter(|end| self.ending == Some(ending_word(end)))
    }

    fn action(&self, position: &Position) -> PyResult<Action> {
        let named = |word: &str| -> PyResult<Ending> {
            let known = csa::parse_ending(word.strip_prefix('%').unwrap_or(word));
            let ending = self.kept_end().map(|end| end.ending).or(known);
            ending.ok_or_else(|| refusal(format!("{word:?} is not an ending, such as %TORYO")))
        };
        Ok(match (self.r#move, &self.ending) {
            (NONE, Some(word)) => named(word)?.into(),
            (_, Some(_)) => return Err(refusal("a ply has a move or an ending, not both")),
            (PASS, None) => Action::Pass,
            (code, None) => decode_in(position, code)?.into(),
        })
    }
}

pub fn to_list<'py>(py: Python<'py>, line: Line) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for ply in line.plies() {
        let (r#move, end) = match ply.action {
            Action::Move(mv) => (code(&ply.position, mv), None),
            Action::Pass => (PASS, None),
            Action::End(_) => (NONE, line.end()),
        };
        let variations =
            ply.variations().map(|line| to_list(py, line)).collect::<PyResult<Vec<_>>>()?;
        list.append(Ply {
            r#move,
            ending: end.map(ending_word),
            seconds: ply.notes.time.map(|time| time.as_secs_f64()),
            comments: PyList::new(py, &ply.notes.comments)?.unbind(),
            bookmark: ply.notes.bookmark.clone(),
            variations: PyList::new(py, variations)?.unbind(),
            read: ply.notes.clone(),
            read_end: end.cloned().map(Box::new),
        })?;
    }
    Ok(list)
}

/// Adds `plies` to `line`. A variation, whose `start` is given, has the first of them already.
pub fn fill(
    py: Python,
    line: &mut LineMut,
    plies: &[PyRef<Ply>],
    start: Option<Position>,
) -> PyResult<()> {
    for (index, ply) in plies.iter().enumerate() {
        let made = start.filter(|_| index == 0);
        let position = made.unwrap_or(*line.position());
        let illegal = |ply: &Ply, cause| match ply.__repr__(py) {
            Ok(name) => refusal(format!("{name} cannot be played in {position}: {cause}")),
            Err(error) => error,
        };
        if made.is_none() {
            line.push(ply.action(&position)?).map_err(|cause| illegal(ply, cause))?;
        }
        if let (Some(end), Some(kept)) = (line.end_mut(), ply.kept_end()) {
            // An illegal move belongs to the position that it was read in.
            let fits = kept.illegal_move.iter().all(|foul| {
                position.play(foul.mv).is_err()
                    && foul.mv.from().is_none_or(|from| position.piece_on(from).is_some())
            });
            *end = End { illegal_move: kept.illegal_move.clone().filter(|_| fits), ..kept.clone() };
        }
        if let Some(notes) = line.notes_mut(index) {
            *notes = ply.notes(py)?;
        }
        for variation in ply.variations.bind(py) {
            let plies: Vec<PyRef<Ply>> = variation.extract()?;
            let Some(first) = plies.first() else { continue };
            let mut line = line
                .add_variation(index, first.action(&position)?)
                .map_err(|cause| illegal(first, cause))?;
            fill(py, &mut line, &plies, Some(position))?;
        }
    }
    Ok(())
}
