//! The mate solver.

use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;

use super::board::position_of;
use super::interrupt::{self, duration, thread_count};
use super::moves::codes;
use crate::engine::mate::{Answer, Limits, Solver};

/// What `solve_mate` found. It is true if that is a mate.
#[pyclass(module = "hisshi", frozen, get_all)]
pub struct Mate {
    /// "mate" or "no mate", both of which are proved, or "unknown" if a limit came first.
    verdict: &'static str,
    /// Both sides' moves; empty unless it is a mate.
    moves: Vec<u32>,
    /// Whether they are proved to be the shortest attack against the longest defence.
    is_shortest: bool,
    /// What the search took.
    nodes: u64,
}

#[pymethods]
impl Mate {
    fn __bool__(&self) -> bool {
        self.verdict == "mate"
    }

    fn __repr__(&self) -> String {
        let length =
            if self.__bool__() { format!(" in {}", self.moves.len()) } else { String::new() };
        format!("<Mate: {}{length}>", self.verdict)
    }
}

/// Looks for a mate by checks, for the side to move, which needs no king.
///
/// With no limit it goes on until it knows. `shortest=False` takes the first mate that it proves.
#[pyfunction]
#[pyo3(signature = (position, *, nodes = None, seconds = None, shortest = true, megabytes = 256, threads = 1))]
pub fn solve_mate(
    position: &Bound<PyAny>,
    nodes: Option<u64>,
    seconds: Option<f64>,
    shortest: bool,
    megabytes: usize,
    threads: usize,
) -> PyResult<Mate> {
    let (py, position) = (position.py(), position_of(position)?);
    let (time, threads) = (duration(seconds)?, thread_count(Some(threads))?);
    let (answer, nodes) = interrupt::run(py, move |stop| {
        let (mut solver, stop) =
            (Solver::new(megabytes.max(1))?.with_threads(threads), || stop.load(Relaxed));
        let shortening_nodes = (!shortest).then_some(0);
        let answer = solver.solve(
            &position,
            Limits { time, nodes, shortening_nodes, stop: Some(&stop), progress: None },
        );
        Ok((answer, solver.nodes()))
    })?;
    let (verdict, moves, is_shortest) = match answer {
        Answer::Mate(mate) => ("mate", codes(position, mate.line), mate.is_shortest),
        Answer::NoMate => ("no mate", Vec::new(), false),
        Answer::Unknown => ("unknown", Vec::new(), false),
    };
    Ok(Mate { verdict, moves, is_shortest, nodes })
}
