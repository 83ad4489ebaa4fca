//! The search, the evaluation and perft.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Context;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use super::board::{game_of, position_of};
use super::errors::{failure, refusal};
use super::interrupt::{self, duration, thread_count};
use super::moves::{codes, move_to_usi};
use crate::board::{Perft, Position};
use crate::engine::{Engine, EngineOption, Limits, PvLine};

/// Gives `engine` the USI options of a dict.
pub fn with_options(mut engine: Engine, options: Option<&Bound<PyDict>>) -> PyResult<Engine> {
    for (name, value) in options.into_iter().flatten() {
        let text = value.str()?.to_string();
        let text = if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text };
        engine.set_option(name.extract()?, &text).map_err(refusal)?;
    }
    Ok(engine)
}

/// A first move, and how the search expects play to go on.
#[pyclass(module = "hisshi", frozen, get_all)]
pub struct Line {
    /// 1 for the best move.
    rank: usize,
    /// Legal moves, at least one.
    pv: Vec<u32>,
    /// Centipawns, for the side to move. A mate is beyond 34,000.
    score: i32,
    /// The plies to mate: positive if the side to move wins, negative if it loses, and otherwise None.
    mate: Option<i32>,
    /// The iteration that found it.
    depth: u32,
    /// Of the whole search so far.
    nodes: u64,
    /// Of the whole search so far.
    seconds: f64,
}

impl Line {
    fn of(position: Position, line: PvLine) -> Self {
        let PvLine { rank, depth, score, pv, nodes, time, .. } = line;
        let (pv, mate, seconds) = (codes(position, pv), score.mate_plies(), time.as_secs_f64());
        Self { rank, pv, score: score.centipawns(), mate, depth, nodes, seconds }
    }
}

#[pymethods]
impl Line {
    /// The first move.
    #[getter(r#move)]
    fn first(&self) -> u32 {
        self.pv[0]
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let pv = self.pv.iter().map(|&code| Ok(move_to_usi(py, code)?.to_string()));
        Ok(format!(
            "<Line {:+} at depth {}: {}>",
            self.score,
            self.depth,
            pv.collect::<PyResult<Vec<_>>>()?.join(" ")
        ))
    }
}

/// Hisshi's engine in this process, with its network and its table. `options` are those of USI.
///
/// It does one thing at a time: give each thread its own.
#[pyclass(module = "hisshi", frozen)]
pub struct Analyser(Arc<Mutex<Engine>>);

fn claim(engine: &Mutex<Engine>) -> anyhow::Result<MutexGuard<'_, Engine>> {
    engine.try_lock().ok().context("the analyser is busy with another search")
}

impl Analyser {
    pub fn score(&self, position: &Position) -> anyhow::Result<i32> {
        Ok(claim(&self.0)?.evaluate(position)?)
    }
}

#[pymethods]
impl Analyser {
    #[new]
    #[pyo3(signature = (options = None))]
    fn new(options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        Ok(Self(Arc::new(Mutex::new(with_options(Engine::new(drop), options)?))))
    }

    /// Forgets earlier searches, so that the next does not depend on them.
    fn new_game(&self, py: Python) -> PyResult<()> {
        py.detach(|| claim(&self.0).map(|mut engine| engine.new_game())).map_err(refusal)
    }

    /// Searches until the first limit, and returns the `multipv` best lines, the best first.
    ///
    /// There is none if the side to move has no move, or wins by declaring. `on_line` gets the lines as
    /// they are found, and ends the search by returning True. With it, no other limit is needed.
    #[pyo3(signature = (position, *, nodes = None, depth = None, seconds = None, multipv = 1, on_line = None))]
    fn analyse(
        &self,
        position: &Bound<PyAny>,
        nodes: Option<u64>,
        depth: Option<u32>,
        seconds: Option<f64>,
        multipv: usize,
        on_line: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<Line>> {
        let (py, game, engine) = (position.py(), game_of(position)?, self.0.clone());
        let (position, is_heard) = (*game.position(), on_line.is_some());
        let limits = Limits { nodes, depth, move_time: duration(seconds)?, ..Limits::default() };
        if !limits.is_fixed() && !is_heard {
            return Err(refusal("analyse needs nodes, depth, seconds or on_line"));
        }
        let lines = interrupt::run_reporting(
            py,
            move |stop, report| {
                let mut engine = claim(&engine)?;
                engine.set(EngineOption::MultiPv(multipv))?;
                let report = |line: &PvLine| {
                    if is_heard {
                        report(line.clone());
                    }
                };
                Ok(engine.analyse_for_a_line(&game, limits, report, || stop.load(Relaxed))?)
            },
            |line| {
                on_line
                    .map_or(Ok(false), |hear| hear.call1((Line::of(position, line),))?.is_truthy())
            },
        )?;
        Ok(lines.into_iter().map(|line| Line::of(position, line)).collect())
    }

    /// What the network makes of a position with no search, in centipawns for the side to move.
    fn evaluate(&self, position: &Bound<PyAny>) -> PyResult<i32> {
        let (py, position) = (position.py(), position_of(position)?);
        py.detach(|| self.score(&position)).map_err(failure)
    }
}

/// Counts the sequences of `depth` legal moves from a position, on all cores or on `threads`.
#[pyfunction]
#[pyo3(signature = (position, depth, *, threads = None))]
pub fn perft(position: &Bound<PyAny>, depth: u32, threads: Option<usize>) -> PyResult<u64> {
    let (py, position, threads) = (position.py(), position_of(position)?, thread_count(threads)?);
    interrupt::run(py, move |stop| {
        Ok(Perft { threads, stop: Some(stop), ..Perft::default() }.run(&position, depth)?.total)
    })
}
