//! `hisshi selfplay`: its flags, and spreading the games over threads.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::engine_options::EngineOptions;
use crate::engine::Engine;
use crate::tools::arena::Shard;
use crate::tools::train::{self, GameReader, GameWriter, Selfplay};
use crate::util::text::replace_atomically;

/// A game of short searches fills little, and a small table is quick to clear and stays in cache.
const TABLE_MEGABYTES: &str = "8";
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
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u64).range(500..))]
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
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(games) = arguments.games {
        play(arguments, games)?;
    }
    if let Some(target) = &arguments.export {
        export(&arguments.file, target)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn play(arguments: &Arguments, games: u64) -> Result<()> {
    let new_engine = || arguments.options.engine_with(&[("USI_Hash", TABLE_MEGABYTES)]);
    // A bad option should be heard of before a file is made.
    new_engine()?.prepare()?;
    let read = |path: &PathBuf| super::inputs::read_lines(path, OPENING_PLIES);
    let openings = &arguments.openings.as_ref().map(read).transpose()?.unwrap_or_default();
    let unwritable = || format!("cannot add games to {}", arguments.file.display());
    let mut writer = GameWriter::open(&arguments.file).with_context(unwritable)?;
    let (seed, done) = (arguments.seed, std::mem::take(&mut writer.done));
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let numbers = || shard.numbers(games).filter(|&number| !done.contains(&[seed, number]));
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} games, about {eta} left")?;
    let bar = ProgressBar::new(numbers().count() as u64).with_style(style);

    // After an error the queue is `None`, which stops every thread.
    let shared = Mutex::new((Some(numbers()), writer));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let (selfplay, positions) =
        (Selfplay { seed, nodes: arguments.nodes, openings }, AtomicU64::new(0));
    let next_number = || lock().0.as_mut()?.next();
    let play_games = |engine: &mut Engine| -> Result<()> {
        while let Some(number) = next_number() {
            let game = selfplay.play(engine, number)?;
            let (queue, writer) = &mut *lock();
            // Nothing may follow a write that failed halfway.
            if queue.is_some() {
                writer.append(&game).inspect_err(|_| *queue = None).with_context(unwritable)?;
                positions.fetch_add(game.moves.len() as u64, Relaxed);
                bar.inc(1);
            }
        }
        Ok(())
    };
    let work = || new_engine()?.on_search_thread(play_games);
    let started = Instant::now();
    let results = super::thread_pool(arguments.threads)?
        .broadcast(|_| work().inspect_err(|_| lock().0 = None));
    bar.finish_and_clear();
    results.into_iter().collect::<Result<()>>()?;
    let (games, positions) = (bar.position(), positions.into_inner());
    let speed = positions as f64 / started.elapsed().as_secs_f64();
    Ok(writeln!(
        io::stdout(),
        "Added {games} games with {positions} positions, {speed:.0} a second"
    )?)
}

fn export(source: &Path, target: &Path) -> Result<()> {
    let unreadable = || format!("cannot read {}", source.display());
    let games = GameReader::open(source).with_context(unreadable)?;
    ensure!(
        GameReader::open(target).is_err(),
        "--export would replace the games in {}",
        target.display()
    );
    let skipped = replace_atomically(target, |file| {
        let mut output = BufWriter::new(file);
        let skipped = train::export(games, &mut output)
            .with_context(|| format!("from {}", source.display()))?;
        Ok(output.flush().map(|()| skipped)?)
    })?;
    let note = "positions of handicap games, which the format cannot hold";
    Ok(writeln!(io::stdout(), "Wrote {}, without {skipped} {note}", target.display())?)
}
