//! `hisshi mate`: solves one mating problem, or a file of them.

mod problems;
mod report;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::mate::batch::Batch;
use crate::engine::mate::{Answer, Limits, Progress, Solver};
use problems::Problem;
use report::{Check, Report, Totals};

/// The exit status when a limit left a problem undecided. Errors have 1, and bad arguments 2.
const UNDECIDED: u8 = 3;
const MAX_MEGABYTES: i64 = 1 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve mating problems (tsume)
    Mate(Arguments),
}

impl Command {
    pub fn run(&self) -> Result<ExitCode> {
        match self {
            Self::Mate(arguments) => run(arguments),
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A position, which `moves ...` may follow, or a file with one on each line
    #[arg(value_name = "SFEN|FILE")]
    problems: OsString,
    /// The time for each problem
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = super::positive_seconds)]
    timeout: Duration,
    /// The most nodes for each problem
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The megabytes that the tables may grow to, shared among the threads
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_MEGABYTES))]
    hash: u32,
    /// How many problems are solved at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Stop at the first mate found, which may not be the shortest
    #[arg(long, conflicts_with = "check")]
    any: bool,
    /// Also report other first moves that mate, and pieces left in hand
    #[arg(long)]
    check: bool,
    /// Print a line of JSON for each problem instead of text
    #[arg(long)]
    json: bool,
}

fn run(arguments: &Arguments) -> Result<ExitCode> {
    let problems = problems::read(&arguments.problems)?;
    let mut totals = Totals::default();
    solve_all(arguments, &problems, |report| {
        totals.add(report);
        let text = if arguments.json { report.to_json()? + "\n" } else { report.to_string() };
        Ok(io::stdout().write_all(text.as_bytes())?)
    })?;
    if !arguments.json && problems[0].line.is_some() {
        write!(io::stdout(), "{totals}")?;
    }
    Ok(if totals.all_decided() { ExitCode::SUCCESS } else { UNDECIDED.into() })
}

/// Solves `problems` in parallel, and prints their reports in order as they come.
fn solve_all(
    arguments: &Arguments,
    problems: &[Problem],
    mut print: impl FnMut(&Report) -> Result<()>,
) -> Result<()> {
    let status = Status::new(problems.len());
    let batch = Batch {
        threads: super::thread_count(arguments.threads),
        megabytes: arguments.hash as usize,
        time: arguments.timeout,
        nodes: arguments.nodes,
        takes_any: arguments.any,
        progress: &|progress| status.show(progress),
    };
    let result = batch.run(
        problems,
        |solver, problem, limits| solve(solver, problem, limits, arguments.check),
        |_, report| {
            status.bar.inc(1);
            status.bar.suspend(|| print(&report))
        },
    );
    status.bar.finish_and_clear();
    result
}

fn solve(solver: &mut Solver, problem: &Problem, limits: Limits, checks: bool) -> Report {
    let started = Instant::now();
    let answer = solver.solve(&problem.position, limits);
    let (mut nodes, mut check) = (solver.nodes(), None);
    if let (Answer::Mate(mate), true) = (&answer, checks) {
        let others = solver.other_first_moves(&problem.position, mate.line[0], limits);
        nodes += solver.nodes();
        check = Some(Check::new(&problem.position, &mate.line, &others));
    }
    Report::new(problem, &answer, check, nodes, started.elapsed())
}

/// A line on standard error, which shows only on a terminal.
struct Status {
    bar: ProgressBar,
}

impl Status {
    fn new(problems: usize) -> Self {
        let style = ProgressStyle::with_template("{pos} of {len} done{wide_msg}");
        let bar = ProgressBar::new(problems as u64);
        Self { bar: bar.with_style(style.expect("the template is valid")) }
    }

    fn show(&self, progress: &Progress) {
        let Progress { nodes, elapsed, depth, permille_full, line } = progress;
        let (seconds, percent) = (elapsed.as_secs(), permille_full / 10);
        let mate =
            if line.is_empty() { String::new() } else { format!(", mate in {}", line.len()) };
        self.bar.set_message(format!(
            "; {seconds} s, {nodes} nodes, depth {depth}, table {percent}%{mate}"
        ));
    }
}
