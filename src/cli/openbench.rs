//! `hisshi bench` and `hisshi genfens`, in the forms that OpenBench calls them.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::value_parser;

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use crate::board::{Position, Rules};
use crate::engine::{self, BENCH_DEPTH, Openings};
use crate::tools::arena;

#[derive(clap::Args)]
pub struct BenchArguments {
    /// How deep to search each position
    #[arg(default_value_t = BENCH_DEPTH, value_parser = value_parser!(u32).range(1..=64))]
    depth: u32,
    /// Search one in N of the nodes and moves that are pruned, and count how often that was wrong
    #[cfg(feature = "tune")]
    #[arg(long, value_name = "N", default_value_t = 0)]
    audit: u64,
    #[command(flatten)]
    options: EngineOptions,
}

#[derive(clap::Args)]
pub struct GenfensArguments {
    /// How many positions to print
    count: usize,
    /// `seed NUMBER`, and `book FILE` to go on from a file's openings (`book None` for none)
    #[arg(value_name = "SETTING")]
    settings: Vec<String>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

/// OpenBench passes a whole command as one argument, and then `quit`.
pub fn split_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let command = arguments.get(1).and_then(|command| command.to_str()).unwrap_or_default();
    let words: Vec<_> = command.split_whitespace().map(OsString::from).collect();
    if words.first().is_some_and(|name| name == "bench" || name == "genfens") {
        arguments.splice(1..2, words);
        arguments.pop_if(|last| last == "quit");
    }
    arguments
}

pub fn bench(arguments: &BenchArguments) -> Result<ExitCode> {
    let mut engine = arguments.options.engine()?;
    #[cfg(feature = "tune")]
    engine::tunable::AUDIT_INTERVAL.store(arguments.audit, std::sync::atomic::Ordering::Relaxed);
    engine::bench(&mut engine, arguments.depth, |line| Ok(writeln!(io::stdout(), "{line}")?))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "tune")]
pub fn tunables() -> Result<ExitCode> {
    engine::search::TUNABLES.iter().try_for_each(|tunable| writeln!(io::stdout(), "{tunable}"))?;
    Ok(ExitCode::SUCCESS)
}

pub fn genfens(arguments: &GenfensArguments) -> Result<ExitCode> {
    let (mut seed, mut starts) = (0, vec![Position::start()]);
    for setting in arguments.settings.chunks(2) {
        match (setting[0].as_str(), setting.get(1).map(String::as_str)) {
            ("seed", Some(number)) => {
                seed = number.parse().with_context(|| format!("seed {number:?}"))?;
            }
            ("book", Some("None")) => {}
            ("book", Some(path)) => {
                starts = arena::Openings::read(
                    Path::new(path),
                    arguments.input.encoding,
                    None,
                    Rules::default(),
                )?
                .positions()?;
            }
            _ => bail!("expected `seed NUMBER` or `book FILE`, found {:?}", setting.join(" ")),
        }
    }
    let mut engine = arguments.options.engine()?;
    let mut openings = Openings::new(seed, starts);
    for _ in 0..arguments.count {
        writeln!(io::stdout(), "info string genfens {}", openings.next(&mut engine)?)?;
    }
    Ok(ExitCode::SUCCESS)
}
