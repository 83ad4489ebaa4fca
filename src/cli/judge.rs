//! `hisshi judge`: its flags, and its report.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::engine_options::EngineOptions;
use super::threads::SearchThreads;
use crate::tools::train::judge;

#[derive(clap::Args)]
pub struct Arguments {
    /// Positions, one a line, as `SFEN ; black` or `SFEN ; white` for the side that is ahead
    file: PathBuf,
    /// The nodes of each search, or 0 for the evaluation alone
    #[arg(long, value_name = "N", default_value_t = 1000)]
    nodes: u64,
    #[command(flatten)]
    threads: SearchThreads,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let judged = judge::read(&arguments.file)?;
    let mut engines = arguments.options.for_short_searches(arguments.threads.count())?;
    let mut scores = judge::scores(&mut engines, &judged, arguments.nodes)?;
    scores.sort_unstable();
    let (count, median) = (scores.len(), scores[scores.len() / 2]);
    let right = scores.iter().filter(|&&score| score > 0).count() as f64 / count as f64;
    let (percent, margin) = (100.0 * right, 196.0 * (right * (1.0 - right) / count as f64).sqrt());
    let correlation = judge::correlation(&scores);
    writeln!(
        io::stdout(),
        "{percent:.1}% ± {margin:.1} of {count} positions right; the median lead is {median} centipawns; \
         the correlation is {correlation:.3}"
    )?;
    Ok(ExitCode::SUCCESS)
}
