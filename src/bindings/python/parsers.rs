//! A record as the attributes of cshogi's parsers.

use std::path::PathBuf;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use super::errors::failure;
use super::moves::to_list;
use super::plies::ending_word;
use super::record::{file_at, move_codes, result_code};
use crate::board::Color;
use crate::formats::record::{NAMED_STARTS, Notes, Record, RecordFile, csa};

/// A game. Most callers want few of its attributes, so they are made when they are asked for.
#[pyclass(module = "hisshi._core", frozen)]
pub struct Parsed(Box<Record>);

#[pyfunction]
#[pyo3(signature = (source, is_path, encoding = None))]
pub fn parse(
    source: &Bound<PyAny>,
    is_path: bool,
    encoding: Option<&str>,
) -> PyResult<Vec<Parsed>> {
    let py = source.py();
    let file = match is_path {
        true => file_at(py, source.extract::<PathBuf>()?, encoding)?,
        false => RecordFile::from_text(source.extract()?),
    };
    let mut games = Vec::new();
    for read in file.unbroken_records() {
        py.check_signals()?;
        games.push(Parsed(Box::new(read.map_err(failure)?.1)));
    }
    Ok(games)
}

fn move_notes(record: &Record) -> impl ExactSizeIterator<Item = &Notes> {
    record.main.moves.iter().map(|played| &played.notes)
}

/// One for each move, and one for the ending if it has a time.
fn times(record: &Record) -> Vec<u64> {
    let last = record.main.end.as_ref().and_then(|end| end.notes.time);
    let times = move_notes(record).map(|notes| notes.time.unwrap_or_default()).chain(last);
    times.map(|time| time.as_secs()).collect()
}

impl Parsed {
    fn shared_fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        fields.set_item(intern!(py, "sfen"), self.0.start.sfen().as_str())?;
        fields.set_item(intern!(py, "win"), result_code(&self.0))?;
        Ok(fields)
    }
}

#[pymethods]
impl Parsed {
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        to_list(py, &move_codes(&self.0))
    }

    fn csa_fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (record, fields) = (&*self.0, self.shared_fields(py)?);
        let (headers, none) = (PyDict::new(py), intern!(py, ""));
        record
            .headers
            .iter()
            .try_for_each(|(key, value)| headers.set_item(csa::csa_key(key, value), value))?;
        let engine_comment =
            |notes: &Notes| match notes.comments.iter().find_map(|line| line.strip_prefix("* ")) {
                Some(text) => PyString::new(py, text),
                None => none.clone(),
            };
        let head =
            record.remarks.iter().chain(&record.notes.comments).flat_map(|line| ["'", line, "\n"]);
        fields.set_item(intern!(py, "names"), &record.names)?;
        fields.set_item(
            intern!(py, "ratings"),
            Color::ALL.map(|color| record.rating(color).unwrap_or(0.0)),
        )?;
        fields.set_item(intern!(py, "var_info"), headers)?;
        fields.set_item(intern!(py, "comment"), String::from_iter(head))?;
        fields.set_item(intern!(py, "times"), times(record))?;
        fields.set_item(
            intern!(py, "scores"),
            PyList::new(py, move_notes(record).map(|notes| notes.score().unwrap_or(0)))?,
        )?;
        fields.set_item(
            intern!(py, "comments"),
            PyList::new(py, move_notes(record).map(engine_comment))?,
        )?;
        fields.set_item(
            intern!(py, "endgame"),
            record.main.end.as_ref().map(ending_word).unwrap_or_default(),
        )?;
        Ok(fields)
    }

    fn kif_fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (record, fields) = (&*self.0, self.shared_fields(py)?);
        let headers = PyDict::new(py);
        record.headers.iter().try_for_each(|(key, value)| headers.set_item(key, value))?;
        let text = |notes: &Notes| {
            let lines = notes.comments.iter().map(|line| line.strip_prefix('*').unwrap_or(line));
            (!notes.comments.is_empty()).then(|| Vec::from_iter(lines).join("\n"))
        };
        let has_times = move_notes(record).any(|notes| notes.time.is_some());
        fields.set_item(
            intern!(py, "names"),
            record.names.each_ref().map(|name| (!name.is_empty()).then_some(name)),
        )?;
        fields.set_item(intern!(py, "var_info"), headers)?;
        fields.set_item(intern!(py, "comment"), text(&record.notes).unwrap_or_default())?;
        fields
            .set_item(intern!(py, "times"), if has_times { times(record) } else { Vec::new() })?;
        fields.set_item(intern!(py, "comments"), PyList::new(py, move_notes(record).map(text))?)?;
        fields.set_item(intern!(py, "endgame"), record.main.end.as_ref().map(ending_word))?;
        Ok(fields)
    }
}

/// The key that KIF has for a header of CSA.
#[pyfunction]
pub fn kif_key(key: &str) -> &str {
    csa::kif_key(key)
}

/// Each start's name in KIF, and its SFEN.
#[pyfunction]
pub fn handicaps() -> Vec<(&'static str, String)> {
    NAMED_STARTS.iter().map(|start| (start.kif, start.position.to_string())).collect()
}
