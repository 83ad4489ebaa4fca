//! `hisshi perft`: counts move sequences, and checks files of counts and other engines.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{ArgGroup, ValueEnum, value_parser};
use serde::Serialize;

use super::inputs::InputOptions;
use crate::board::{Leaves, Perft, Position};
use crate::tools::perft::{Peer, against, count, suite};
use crate::tools::usi_client::Launch;

/// The version of what `--json` prints. New fields do not change it.
const JSON_VERSION: u32 = 1;
/// The exit status when counts differ. Errors have 1, and bad arguments 2.
const COUNTS_DIFFER: u8 = 3;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("check").args(["suite", "against"]).multiple(true))]
pub struct Arguments {
    /// How many plies to count; with --suite, the deepest count to check
    #[arg(required_unless_present = "suite")]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Perft::MAX_DEPTH)))]
    depth: Option<u32>,
    /// The position, which `moves ...` may follow, or a file with a game that ends in it
    #[arg(long, visible_alias = "file", value_name = "SFEN|FILE", default_value = "startpos")]
    #[arg(conflicts_with = "suite")]
    sfen: OsString,
    #[command(flatten)]
    input: InputOptions,
    /// Print the count under each first move
    #[arg(long, conflicts_with = "check")]
    divide: bool,
    /// How many threads count
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// How much work the last ply does
    #[arg(long, value_enum, value_name = "MODE", default_value_t = LeafWork::Count)]
    leaves: LeafWork,
    /// Count each transposition once, with a table of this many megabytes
    #[arg(long, value_name = "MB", default_value_t = 0)]
    hash: usize,
    /// Print the captures, promotions, drops, checks and mates at each depth
    #[arg(long, conflicts_with_all = ["check", "divide", "leaves", "hash"])]
    stats: bool,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    /// Check a file whose lines are `SFEN ; D1 count ; D2 count ...`
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Find the first position where this USI engine's `go perft` is wrong
    #[arg(long, value_name = "ENGINE")]
    against: Option<PathBuf>,
    /// How long to wait for each line of the engine's counts
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "against")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// Arguments for the engine
    #[arg(last = true, requires = "against")]
    engine_arguments: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LeafWork {
    /// Count the moves from bitboards
    Count,
    /// Write the moves to a list
    List,
    /// Make each move and take it back
    Play,
}

impl Arguments {
    fn settings(&self) -> Perft<'static> {
        let leaves = match self.leaves {
            LeafWork::Count => Leaves::Count,
            LeafWork::List => Leaves::List,
            LeafWork::Play => Leaves::Play,
        };
        Perft {
            leaves,
            threads: self.threads.into(),
            hash_megabytes: self.hash,
            ..Perft::default()
        }
    }

    /// A bad position is a bad argument, with the exit status of one.
    fn position(&self) -> Position {
        self.input.read_position(&self.sfen).unwrap_or_else(|error| {
            clap::Error::raw(ErrorKind::ValueValidation, format!("--sfen: {error:#}\n")).exit()
        })
    }

    fn start_engine(&self) -> Result<Option<Peer>> {
        let Some(program) = self.against.clone() else { return Ok(None) };
        let launch = Launch { program, arguments: self.engine_arguments.clone(), directory: None };
        Peer::start(&launch, Duration::from_secs(self.timeout.into())).map(Some)
    }

    fn print(&self, report: &(impl Display + Serialize)) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<T> {
            version: u32,
            #[serde(flatten)]
            report: T,
        }
        let text = if self.json {
            serde_json::to_string(&Versioned { version: JSON_VERSION, report })? + "\n"
        } else {
            report.to_string()
        };
        match io::stdout().write_all(text.as_bytes()) {
            // A reader that left early, as `head` does, must not change the verdict.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result?),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (settings, position) = (arguments.settings(), &arguments.position());
    let depth = arguments.depth.unwrap_or(Perft::MAX_DEPTH);
    ensure!(depth > 0 || arguments.against.is_none(), "--against needs a depth of at least 1");
    let mut differs = false;
    if let Some(path) = &arguments.suite {
        let cases = suite::read(path, depth)?;
        let report = suite::check(&cases, settings, arguments.start_engine()?.as_mut())?;
        arguments.print(&report)?;
        differs = !report.failures.is_empty();
    } else if let Some(mut engine) = arguments.start_engine()? {
        let report = against::compare(&mut engine, settings, position, depth)?;
        arguments.print(&report)?;
        differs = report.difference.is_some();
    } else if arguments.stats {
        arguments.print(&count::with_stats(settings, position, depth)?)?;
    } else {
        arguments.print(&count::nodes(settings, position, depth, arguments.divide)?)?;
    }
    Ok(if differs { COUNTS_DIFFER.into() } else { ExitCode::SUCCESS })
}
