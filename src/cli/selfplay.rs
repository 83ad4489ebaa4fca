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
use crate::tools::train::{Openings, Selfplay, SelfplayRun};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to add games to; the same command goes on where it stopped
    file: PathBuf,
    /// How many games the run has, over all its shards
    #[arg(long, value_name = "N", required_unless_present = "export")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    #[command(flatten)]
    game_options: GameOptions,
    /// Afterwards, write the file's positions here as PackedSfenValue
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

// The flags that `hisshi learn` shares.
#[derive(clap::Args)]
pub struct GameOptions {
    /// The nodes of each search in self-play
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u64).range(100..))]
    pub nodes: u64,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Game records; most games start somewhere within them; may be repeated
    #[arg(long, value_name = "FILE")]
    openings: Vec<PathBuf>,
    /// How many games are played at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = super::threads::parse)]
    pub threads: Option<u16>,
    /// Play only the Kth of N equal parts of the self-play
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

impl GameOptions {
    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    pub fn read_openings(&self, input: InputOptions) -> Result<Openings> {
        Openings::read(&self.openings, input.encoding)
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(games) = arguments.games {
        let given @ &GameOptions { seed, nodes, threads, .. } = &arguments.game_options;
        let selfplay = Selfplay { seed, nodes, openings: &given.read_openings(arguments.input)? };
        let run = SelfplayRun { selfplay, file: &arguments.file, games, shard: given.shard() };
        play(&run, &arguments.options, super::threads::thread_count(threads))?;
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

pub fn play(run: &SelfplayRun, options: &EngineOptions, threads: usize) -> Result<()> {
    let mut engines = options.for_short_searches(threads)?;
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} games, about {eta} left")?;
    let (bar, started) = (ProgressBar::new(run.games).with_style(style), Instant::now());
    let positions = run.play(&mut engines, |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    });
    let games = bar.position();
    bar.finish_and_clear();
    let positions = positions?;
    let speed = positions as f64 / started.elapsed().as_secs_f64();
    // Rounds of learning outlive a reader that goes away.
    let _ = writeln!(
        io::stdout(),
        "Added {games} games with {positions} positions, {speed:.0} a second"
    );
    Ok(())
}
