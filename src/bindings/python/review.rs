//! Reviewing a game.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::analyser::with_options;
use super::board::game_of;
use super::errors::choice;
use super::interrupt::{self, thread_count};
use super::record::Record;
use crate::formats::record::{self, notation::Notation};
use crate::tools::review::{self as library, Language, Reviewer, Settings, Style};

/// A game's mistakes and better moves.
#[pyclass(module = "hisshi", frozen)]
pub struct Review(Box<library::Review>);

fn style(lang: &str) -> PyResult<Style> {
    let language = choice("language", lang)?;
    let notation =
        if language == Language::Japanese { Notation::Japanese } else { Notation::Western };
    Ok(Style { language, notation })
}

#[pymethods]
impl Review {
    /// What `hisshi review --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.to_json(),))
    }

    /// A web page that needs no other file, and lists each side's `top` worst moves.
    #[pyo3(signature = (lang = "en", top = 8))]
    fn to_html(&self, lang: &str, top: usize) -> PyResult<String> {
        Ok(library::html(std::slice::from_ref(&self.0), style(lang)?, top))
    }

    /// The record, with the analysis in its comments.
    #[pyo3(signature = (lang = "en"))]
    fn annotated(&self, py: Python, lang: &str) -> PyResult<Record> {
        Record::of(py, self.0.annotated(style(lang)?))
    }
}

/// Judges each move of a `Record`, a `Board` or a line of USI, with `nodes` for each position.
#[pyfunction]
#[pyo3(signature = (game, *, nodes = Settings::default().nodes, threads = None, options = None))]
pub fn review(
    game: &Bound<PyAny>,
    nodes: u64,
    threads: Option<usize>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Review> {
    let record = match game.cast::<Record>() {
        Ok(record) => record.try_borrow()?.current(game.py())?,
        Err(_) => record::Record::from_game(&game_of(game)?, None),
    };
    let engines = (0..thread_count(threads)?).map(|_| with_options(Reviewer::engine(), options));
    let engines = engines.collect::<PyResult<Vec<_>>>()?;
    interrupt::run(game.py(), move |stop| {
        let watch =
            |_| if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let mut reviewer = Reviewer::new(engines, Settings { nodes, ..Settings::default() })?;
        Ok(Review(Box::new(reviewer.review(&record, watch)?)))
    })
}
