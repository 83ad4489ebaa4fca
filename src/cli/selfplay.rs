//! `hisshi selfplay`: its flags, and its report.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use crate::formats::training::export_file;
use crate::tools::arena::Shard;
use crate::tools::train::{Selfplay, SelfplayRun};

const OPENING_PLIES: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to add games to; the same command goes on where it stopped
    file: PathBuf,
    /// How many games the run has, over all its shards
    #[arg(long, value_name = "N", required_unless_present = "export")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u64).range(100..))]
    nodes: u64,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Game records; nearly half of the games start within their first 40 moves
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// How many games are played at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play only the Kth of N equal parts of the run
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Afterwards, write the file's positions here as PackedSfenValue
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(games) = arguments.games {
        play(arguments, games)?;
    }
    if let Some(target) = &arguments.export {
        let note = match export_file(&arguments.file, target)? {
            0 => String::new(),
            skipped => format!(", without {skipped} positions that lack a king"),
        };
        writeln!(io::stdout(), "Wrote {}{note}", target.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn play(arguments: &Arguments, games: u64) -> Result<()> {
    let mut engines =
        arguments.options.for_short_searches(super::thread_count(arguments.threads))?;
    let read = |path: &PathBuf| arguments.input.read_lines(path, OPENING_PLIES);
    let openings = &arguments.openings.as_ref().map(read).transpose()?.unwrap_or_default();
    let selfplay = Selfplay { seed: arguments.seed, nodes: arguments.nodes, openings };
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} games, about {eta} left")?;
    let (bar, started) = (ProgressBar::new(games).with_style(style), Instant::now());
    let positions = SelfplayRun { selfplay, file: &arguments.file, games, shard }.play(
        &mut engines,
        |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        },
    );
    let games = bar.position();
    bar.finish_and_clear();
    let positions = positions?;
    let speed = positions as f64 / started.elapsed().as_secs_f64();
    Ok(writeln!(
        io::stdout(),
        "Added {games} games with {positions} positions, {speed:.0} a second"
    )?)
}
