//! `Record`, and reading and writing files of them.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList};

use super::board::{Board, game_of};
use super::errors::{choice, failure, refusal, warn};
use super::moves::codes;
use super::plies::{self, Ply, ending_word};
use crate::board::{Game, Position};
use crate::formats::record::{
    self, Encoding, Format, InputEncoding, RecordFile, RecordOutput, Variation,
};
use crate::util::output::Consent;

/// A game with its players, comments, times and variations.
///
/// A new one has the moves of `game`: a `Board`, an SFEN or a line of USI. Its lists and its dict may be
/// changed in place. The moves are checked whenever it is written or asked about.
#[pyclass(module = "hisshi")]
pub struct Record {
    /// As it was read. The fields below replace their parts of it.
    read: Box<record::Record>,
    /// Black's and White's; empty if unknown.
    #[pyo3(get, set)]
    names: Py<PyList>,
    /// The date, the place and the like, under the keys that KIF gives them.
    #[pyo3(get, set)]
    headers: Py<PyDict>,
    /// On the start position, one for each line of text.
    #[pyo3(get, set)]
    comments: Py<PyList>,
    /// Lines for whoever opens the file in an editor. Programs do not show them.
    #[pyo3(get, set)]
    remarks: Py<PyList>,
    /// Made when it is first asked for, as most callers want only the moves.
    plies: PyOnceLock<Py<PyList>>,
}

impl Record {
    pub fn of(py: Python, record: record::Record) -> PyResult<Self> {
        let list = |texts: &[String]| PyList::new(py, texts).map(Bound::unbind);
        let headers = PyDict::new(py);
        record.headers.iter().try_for_each(|(key, value)| headers.set_item(key, value))?;
        Ok(Self {
            names: list(&record.names)?,
            headers: headers.unbind(),
            comments: list(&record.notes.comments)?,
            remarks: list(&record.remarks)?,
            plies: PyOnceLock::new(),
            read: Box::new(record),
        })
    }

    /// With all that Python has changed.
    pub fn current(&self, py: Python) -> PyResult<record::Record> {
        let mut record = (*self.read).clone();
        (record.names, record.remarks) = (self.names.extract(py)?, self.remarks.extract(py)?);
        record.notes.comments = self.comments.extract(py)?;
        record.headers.clear();
        for header in self.headers.bind(py).items() {
            let header: (String, String) = header.extract()?;
            // A file may have a key twice, and a dict shows only the last.
            let read = Vec::from_iter(
                self.read.headers.iter().filter(|(key, _)| *key == header.0).cloned(),
            );
            record.headers.extend(if read.last() == Some(&header) { read } else { vec![header] });
        }
        if let Some(plies) = self.plies.get(py) {
            record.main = Variation::default();
            plies::fill(
                py,
                &mut record.main_line_mut(),
                &plies.bind(py).extract::<Vec<PyRef<Ply>>>()?,
                None,
            )?;
        }
        Ok(record)
    }

    /// Answers a question about the main line.
    fn ask<T>(&self, py: Python, answer: impl FnOnce(&record::Record) -> T) -> PyResult<T> {
        Ok(if self.plies.get(py).is_some() {
            answer(&self.current(py)?)
        } else {
            answer(&self.read)
        })
    }
}

pub fn move_codes(record: &record::Record) -> Vec<u32> {
    let moves = &record.main.moves[..record.first_pass().unwrap_or(record.main.moves.len())];
    codes(record.start, moves.iter().map(|played| played.mv))
}

/// cshogi's `DRAW`, `BLACK_WIN` or `WHITE_WIN`.
pub fn result_code(record: &record::Record) -> Option<usize> {
    record.winner().map(|winner| 1 + winner.index()).or_else(|| record.is_finished().then_some(0))
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game = None))]
    fn new(py: Python, game: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let game = game.map(game_of).transpose()?.unwrap_or_else(|| Game::new(Position::start()));
        Self::of(py, record::Record::from_game(&game, None))
    }

    /// The position before the first move.
    #[getter]
    fn sfen(&self) -> String {
        self.read.start.to_string()
    }

    /// The main line: a list of `Ply`, the last of which may be its ending.
    #[getter]
    fn plies(&self, py: Python) -> PyResult<Py<PyList>> {
        let make = || plies::to_list(py, self.read.main_line()).map(Bound::unbind);
        Ok(self.plies.get_or_try_init(py, make)?.clone_ref(py))
    }

    #[setter]
    fn set_plies(&mut self, py: Python, plies: Py<PyList>) {
        self.plies = PyOnceLock::new();
        self.plies.get_or_init(py, || plies);
    }

    /// The moves of the main line, up to any pass.
    #[getter]
    fn moves(&self, py: Python) -> PyResult<Vec<u32>> {
        self.ask(py, move_codes)
    }

    /// How the main line ends, in CSA's word, such as "%TORYO".
    #[getter]
    fn ending(&self, py: Python) -> PyResult<Option<String>> {
        self.ask(py, |record| record.main.end.as_ref().map(ending_word))
    }

    /// `BLACK_WIN`, `WHITE_WIN` or `DRAW`, by its ending or else by the rules; None if it is unfinished.
    #[getter]
    fn result(&self, py: Python) -> PyResult<Option<usize>> {
        self.ask(py, result_code)
    }

    /// A board on which `moves` have been played.
    fn board(&self, py: Python) -> PyResult<Board> {
        self.ask(py, |record| Board::from(&record.game()))
    }

    /// As much of it as `format` holds: "kif", "ki2", "csa", "csa2.2", "jkf", "usi", "sfen" or "bod".
    fn to_text(&self, py: Python, format: &str) -> PyResult<String> {
        self.current(py)?.to_text(choice("format", format)?).map_err(refusal)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!(
            "<Record {}: {}>",
            self.names.bind(py).repr()?,
            self.ask(py, record::Record::result)?
        ))
    }
}

fn input_encoding(name: Option<&str>) -> PyResult<Option<InputEncoding>> {
    // Python's names for Windows's Shift_JIS, and for UTF-8 with a byte-order mark.
    let label = |name: &str| match &*name.to_lowercase().replace('_', "-") {
        "cp932" | "shift-jis" => "shift_jis".to_owned(),
        "utf-8-sig" => "utf-8".to_owned(),
        other => other.to_owned(),
    };
    name.map(|name| label(name).parse().map_err(refusal)).transpose()
}

pub fn file_at(py: Python, path: PathBuf, encoding: Option<&str>) -> PyResult<RecordFile> {
    let encoding = input_encoding(encoding)?;
    py.detach(|| RecordFile::read(path, encoding)).map_err(failure)
}

fn all_of(py: Python, file: &RecordFile) -> PyResult<Vec<Record>> {
    let convert = |read: Result<_, _>| {
        py.check_signals().and_then(|()| Record::of(py, read.map_err(failure)?))
    };
    file.records().map(convert).collect()
}

/// The games of a file in KIF, KI2, CSA, JKF, USI or SFEN. Its content tells the format and the encoding.
#[pyfunction]
#[pyo3(signature = (path, encoding = None))]
pub fn read_records(py: Python, path: PathBuf, encoding: Option<&str>) -> PyResult<Vec<Record>> {
    all_of(py, &file_at(py, path, encoding)?)
}

/// As `read_records`, for a str or for bytes.
#[pyfunction]
#[pyo3(signature = (content, encoding = None))]
pub fn parse_records(content: &Bound<PyAny>, encoding: Option<&str>) -> PyResult<Vec<Record>> {
    let file = match content.cast::<PyBytes>() {
        Ok(bytes) => {
            RecordFile::from_bytes(bytes.as_bytes(), input_encoding(encoding)?).map_err(failure)?
        }
        Err(_) => RecordFile::from_text(content.extract()?),
    };
    all_of(content.py(), &file)
}

fn output_encoding(name: Option<&str>) -> PyResult<Option<Encoding>> {
    let known = |name: &str| {
        choice("encoding", if name.eq_ignore_ascii_case("cp932") { "sjis" } else { name })
    };
    name.map(known).transpose()
}

/// Writes games, in the format and the encoding that the name suggests unless others are given.
///
/// Without `force`, a file is not replaced if something in it would be lost. A file of another kind never is.
#[pyfunction]
#[pyo3(signature = (path, records, *, format = None, encoding = None, force = false))]
pub fn write_records(
    path: PathBuf,
    records: &Bound<PyAny>,
    format: Option<&str>,
    encoding: Option<&str>,
    force: bool,
) -> PyResult<()> {
    let (py, encoding) = (records.py(), output_encoding(encoding)?);
    let format =
        format.map(|name| choice("format", name)).transpose()?.or_else(|| Format::of_path(&path));
    let format = format
        .ok_or_else(|| refusal(format!("{} names no format, so format= must", path.display())))?;
    let records = records.try_iter()?.map(|one| one?.extract::<PyRef<Record>>()?.current(py));
    let records = records.collect::<PyResult<Vec<_>>>()?;
    let warning = py.detach(|| {
        let mut output = RecordOutput::claim(
            &path,
            format,
            Consent { inputs: &[], force },
            record::Record::keeps,
        )?;
        output.save_from(encoding, || records.iter().cloned().map(Ok))
    });
    warning.map_err(failure)?.map_or(Ok(()), |warning| warn(py, warning))
}

/// For the exporters, which keep their files open.
#[pyfunction]
pub fn record_bytes(
    py: Python,
    record: &Record,
    format: &str,
    encoding: &str,
) -> PyResult<Vec<u8>> {
    let (mut bytes, encoding) = (Vec::new(), output_encoding(Some(encoding))?.unwrap_or_default());
    let mut writer = record::Writer::new(&mut bytes, choice("format", format)?, encoding);
    writer.write(&record.current(py)?).map_err(refusal)?;
    Ok(bytes)
}
