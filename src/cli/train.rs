//! `hisshi train`: its flags, and its report.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::tools::train::{
    Blend, Dataset, POLICY, PolicyTrainer, Schedule, Start, Trainer, TrainingFiles,
};
use crate::util::output::OutputFile;

#[derive(clap::Args)]
pub struct Arguments<const LAZY: bool = true> {
    /// Files of `hisshi selfplay`, or of PackedSfenValue
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Write the network here after each epoch, and a checkpoint to FILE.checkpoint; the same command goes on from there
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Learn the search's move policy instead of a network
    #[arg(long, conflicts_with_all = ["resume", "width", "batch", "rate", "lookahead", "damping", "result_share", "smoothing", "buffer"])]
    policy: bool,
    /// Go on from a checkpoint, or start from one of Hisshi's networks
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Start again, instead of going on from the output's checkpoint
    #[arg(long)]
    restart: bool,
    /// The length of each side's accumulator, a multiple of 32; it can widen a resumed network [default: 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The passes over the data, counting those that a checkpoint has made
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1_000_000))]
    epochs: u32,
    /// The positions of one step
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = value_parser!(u32).range(1..))]
    batch: u32,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.002, value_parser = |text: &str| number_in(text, 1e-9..=1.0))]
    rate: f32,
    /// How much of a target is that of the game's next position, as in TD(λ); the rest is the search's score
    #[arg(long, visible_alias = "lambda", value_name = "SHARE", default_value_t = 0.85, value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    lookahead: f32,
    /// How strongly a large TD error counts for less than a small one, as it is most often a blunder
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = |text: &str| number_in(text, 0.0..=100.0))]
    damping: f32,
    /// How much of the target is the game's result [default: 0 with lookahead, else 0.25]
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    result_share: Option<f32>,
    /// How strongly a square's weights are pulled toward its neighbours'; less for more data
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = |text: &str| number_in(text, 0.0..=100.0))]
    smoothing: f32,
    /// The positions that are shuffled together, at 700 bytes each
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(1..))]
    buffer: u32,
    /// Decides the first weights and the shuffling
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn number_in(text: &str, range: RangeInclusive<f32>) -> Result<f32> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if arguments.policy {
        train_policy(arguments)?;
    } else {
        super::thread_pool(arguments.threads)?.install(|| train(arguments))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn train_policy(&Arguments { ref files, ref output, epochs, seed, .. }: &Arguments) -> Result<()> {
    let mut output = OutputFile::claim(output, &POLICY)?;
    let mut trainer = PolicyTrainer::new(files, seed)?;
    for epoch in 0..epochs {
        let report = trainer.epoch(epoch, epochs)?;
        let moves = report.moves as f64;
        let (loss, percent) = (report.loss / moves, 100.0 * report.hits as f64 / moves);
        let number = epoch + 1;
        let _ = writeln!(
            io::stdout(),
            "Epoch {number} of {epochs}: loss {loss:.4}, {percent:.1}% of {moves} moves foreseen"
        );
    }
    output.write(&trainer.to_bytes())
}

fn train(arguments: &Arguments) -> Result<()> {
    let &Arguments { ref files, ref output, epochs, batch, rate, smoothing, seed, .. } = arguments;
    let &Arguments { lookahead: lambda, damping, result_share, .. } = arguments;
    let blend = Blend { lambda, damping, result_share };
    let mut data = Dataset::new(files.clone(), blend, arguments.buffer as usize)?;
    let mut saved = TrainingFiles::claim(output, files)?;
    let &Arguments { restart, width, .. } = arguments;
    let state = saved.first_state(&Start {
        resume: arguments.resume.as_deref(),
        restart,
        width,
        seed,
        epochs,
    })?;
    let mut trainer =
        Trainer::new(state, Schedule { epochs, batch: batch as usize, rate, smoothing, seed });
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of the epoch")?;
    while trainer.state.epochs_done < epochs {
        let (started, bar) = (Instant::now(), ProgressBar::new(1000).with_style(style.clone()));
        let report = trainer.epoch(&mut data, |done| bar.set_position((done * 1000.0) as u64))?;
        let speed = report.positions as f64 / started.elapsed().as_secs_f64();
        bar.finish_and_clear();
        saved.save(&trainer.state)?;
        let held_out = report.held_out_loss.map_or("none".into(), |loss| format!("{loss:.6}"));
        // Training outlives a reader that goes away.
        let _ = writeln!(
            io::stdout(),
            "Epoch {} of {epochs}: loss {:.6}, held out {held_out}, {} positions, {speed:.0} a second",
            trainer.state.epochs_done,
            report.loss,
            report.positions
        );
    }
    Ok(())
}
