//! Reviews and solutions, for `review` and `solve` in `package/hisshi.js`.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::host::Browser;
use super::worker;
use crate::board::{Color, Game};
use crate::engine::mate::batch::{self, Question};
use crate::engine::mate::{Limits, Progress, Solver};
use crate::formats::record::RecordFile;
use crate::formats::record::notation::Notation;
use crate::tools::language::{Language, say};
use crate::tools::mate::problems;
use crate::tools::mate::text::{MoveStyle, Printer};
use crate::tools::review::{self, Reviewer, Settings, Style, page};

const MAX_BYTES: usize = 1 << 20;
/// Games or problems. One thread would take hours over more.
const MAX_GAMES: usize = 200;
const WORST_MOVES: usize = 8;
const SOLVER_MEGABYTES: usize = 256;
const SOLVER_SECONDS: f64 = 60.0;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    language: String,
    nodes: Option<u64>,
    seconds: Option<f64>,
    is_text: bool,
}

/// Takes a request and the games, and sends the result of `task` as JSON.
pub fn answer(task: fn(&Request, &RecordFile, Style) -> Result<Json>) {
    let mut language = Language::English;
    let mut attempt = || {
        let request: Request = serde_json::from_slice(&worker::take(MAX_BYTES)?)?;
        language = Language::of_locale(&request.language);
        let bytes = worker::take(MAX_BYTES)?;
        let file = match request.is_text {
            true => RecordFile::from_text(str::from_utf8(&bytes)?),
            false => RecordFile::from_bytes(&*bytes, None)?,
        };
        let too_many = say!(language, "study-too-many", limit = MAX_GAMES);
        ensure!(file.records().nth(MAX_GAMES).is_none(), too_many);
        task(&request, &file, Style::of(language))
    };
    let result = attempt().map_err(|error| language.error(&error));
    worker::send(&json!(result).to_string());
}

pub fn review(request: &Request, file: &RecordFile, style: Style) -> Result<Json> {
    let records = file.records().collect::<Result<Vec<_>, _>>()?;
    let usual = Settings::default();
    let settings = Settings { nodes: request.nodes.unwrap_or(usual.nodes), ..usual };
    let mut reviewer =
        Reviewer::load([Reviewer::engine_on(Arc::new(Browser::default()))], settings)?;
    let mut reviews = Vec::new();
    for (index, record) in records.iter().enumerate() {
        reviews.push(reviewer.review(record, |review::Progress { done, total }| {
            worker::progress(index as f64 + done as f64 / total as f64, records.len() as f64);
            ControlFlow::Continue(())
        })?);
    }
    Ok(review::html(&reviews, style, WORST_MOVES).into())
}

pub fn solve(request: &Request, file: &RecordFile, style: Style) -> Result<Json> {
    let question = Question::Mate { check: false, variations: false };
    let time = Duration::try_from_secs_f64(request.seconds.unwrap_or(SOLVER_SECONDS))
        .context("wrong seconds")?;
    let mut problems = problems::of_file(file, question)?;
    if let [only] = &mut problems[..] {
        only.line = None;
    }
    let Style { language, notation } = style;
    let is_western = notation == Notation::Western;
    let printer = Printer::new(language, is_western.then_some(MoveStyle::Western), question);
    let mut solver = Solver::new(SOLVER_MEGABYTES)?.with_host(Arc::new(Browser::default()));
    let solutions = problems.iter().enumerate().map(|(index, problem)| {
        let progress = |progress: &Progress| {
            let spent = progress.elapsed.div_duration_f64(time);
            worker::progress(index as f64 + spent.min(1.0), problems.len() as f64);
        };
        let limits = Limits { time: Some(time), progress: Some(&progress), ..Limits::default() };
        let (solution, start) =
            (batch::solve(&mut solver, problem, question, limits), problem.position);
        let written = notation.line(&Game::new(start), 0, solution.line());
        json!({
            "report": printer.report(problem, &solution).trim_end(),
            "sfen": start.to_string(),
            "moves": Vec::from_iter(solution.line().iter().map(ToString::to_string).zip(written)),
            "sides": Color::ALL.map(|color| language.side(color, &start)),
            "kanji": page::kanji(),
        })
    });
    Ok(solutions.collect())
}
