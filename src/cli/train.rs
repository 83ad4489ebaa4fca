//! `hisshi train`: its flags, and its report.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Native;
use crate::engine::eval::own::{Inputs, Threats};
use crate::engine::files::read_policy;
use crate::tools::train::{
    Blend, Dataset, Epoch, Loss, Model, POLICY, PolicyWeights, QuietMoves, Sample, Sampler,
    Schedule, Shape, Start, State, Trainer, TrainingFiles, averaging, first_samples, measure,
};
use crate::util::output::OutputFile;

const LOOKAHEAD: f32 = 0.9;
const FIRST_RATE: f32 = 0.003;
/// A trained network would forget more at the first rate than one round can teach it.
const RESUMED_RATE: f32 = 0.0003;
const FINISHING_RATE: f32 = 0.00012;
const POLICY_RATE: f32 = 0.02;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of `hisshi selfplay`, or of PackedSfenValue, HCPE or HCPE3
    #[arg(required = true, value_name = "DATA")]
    files: Vec<PathBuf>,
    /// Write the network here after each epoch, and a checkpoint to FILE.checkpoint; the same command goes on from there
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Learn the search's move policy instead of a network
    #[arg(long, conflicts_with_all = ["width", "hidden", "buckets", "inputs", "lookahead", "damping", "result_share", "finish", "smoothing", "decay", "keep"])]
    policy: bool,
    /// Go on from a checkpoint, or start from one of Hisshi's networks or policies
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Start again, instead of going on from the output's checkpoint
    #[arg(long)]
    restart: bool,
    /// Data whose results are the validation set [default: the held-out games]
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// The passes over the data, counting those that a checkpoint has made
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=1_000_000))]
    epochs: u32,
    #[command(flatten)]
    recipe: Recipe,
    /// Decides the first weights and the shuffling
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = super::threads::parse)]
    threads: Option<u16>,
}

// The flags that `hisshi learn` shares.
#[derive(clap::Args)]
pub struct Recipe {
    /// The length of each side's accumulator, a multiple of 32; it can widen a resumed network [default: 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The sizes of up to two hidden layers, each 16 or 32, as in 16,32 [default: 0]
    #[arg(long, value_name = "SIZES", value_parser = hidden_sizes)]
    hidden: Option<[usize; 2]>,
    /// How many output buckets the game's progress chooses from [default: 1]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// What the network is told: pieces, with threats or pairs or both [default: pieces,threats,pairs]
    #[arg(long, value_name = "NAMES", value_parser = inputs)]
    inputs: Option<Inputs>,
    /// The positions of one step
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = value_parser!(u32).range(1..))]
    batch: u32,
    /// The highest learning rate [default: 0.0003 for a resumed network, 0.02 for a policy, else 0.003]
    #[arg(long, value_parser = |text: &str| number_in(text, 1e-9..=1.0))]
    rate: Option<f32>,
    /// How much of a target is that of the game's next position, as in TD(λ); the rest is the search's score [default: 0.9]
    #[arg(long, visible_alias = "lambda", value_name = "SHARE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    lookahead: Option<f32>,
    /// How strongly a large TD error counts for less than a small one, as it is most often a blunder
    #[arg(long, value_name = "X", default_value_t = 3.0, value_parser = |text: &str| number_in(text, 0.0..=100.0))]
    damping: f32,
    /// How much of the target is the game's result [default: 0 with lookahead, else 0.25]
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    result_share: Option<f32>,
    /// The rate of the last epoch, which learns from how whole games went; 0 makes it like the others [default: 0.00012, or 0 with --lookahead]
    #[arg(long, value_name = "RATE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    finish: Option<f32>,
    /// How strongly a square's weights are pulled toward its neighbours'; less for more data
    #[arg(long, value_name = "X", default_value_t = 0.3, value_parser = |text: &str| number_in(text, 0.0..=100.0))]
    smoothing: f32,
    /// A factor on the weight decay, which pulls the weights toward zero; less for more data
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = |text: &str| number_in(text, 0.0..=100.0))]
    decay: f32,
    /// The resumed network's share in the result, which is an average of their weights [default: what suits the held-out games]
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    keep: Option<f32>,
    /// The positions that are shuffled together, at 700 bytes each
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(1..))]
    buffer: u32,
}

fn hidden_sizes(text: &str) -> Result<[usize; 2]> {
    let (first, second) = text.split_once(',').unwrap_or((text, "0"));
    first
        .parse()
        .and_then(|first| Ok([first, second.parse()?]))
        .ok()
        .context("expected one or two numbers, as in 16,32")
}

fn inputs(text: &str) -> Result<Inputs> {
    let mut inputs = Inputs { threats: Threats::None, has_pairs: false };
    for name in text.split(',') {
        match name {
            "pieces" => {}
            "threats" => inputs.threats = Threats::All,
            "pairs" => inputs.has_pairs = true,
            _ => bail!("{name:?} is not pieces, threats or pairs"),
        }
    }
    Ok(inputs)
}

fn number_in(text: &str, range: RangeInclusive<f32>) -> Result<f32> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let train = if arguments.policy { train_policy } else { train };
    super::threads::thread_pool(arguments.threads)?.install(|| train(arguments))?;
    Ok(ExitCode::SUCCESS)
}

fn train_policy(arguments: &Arguments) -> Result<()> {
    let &Arguments { ref files, ref output, ref recipe, epochs, seed, .. } = arguments;
    let data = Dataset::new(files.clone(), QuietMoves, recipe.buffer as usize)?;
    let validation = arguments.validation.as_ref().map(|path| first_samples(path, &QuietMoves));
    let validation = validation.transpose()?;
    let weights = match &arguments.resume {
        Some(path) => PolicyWeights::of(&*read_policy(&Native, path)?),
        None => PolicyWeights::random(seed),
    };
    let mut output = OutputFile::claim(output, &POLICY)?;
    let schedule = recipe.schedule(epochs, seed, POLICY_RATE);
    learn(State::starting_from(weights), schedule, data, |State { weights, .. }, epoch| {
        output.write(&weights.to_bytes())?;
        let figures = |loss: Loss| match loss.samples {
            0 => mean(loss),
            moves => {
                format!("{} ({:.1}% foreseen)", mean(loss), 100.0 * loss.hits as f64 / moves as f64)
            }
        };
        let [loss, held_out] = [epoch.loss, measure(weights, &epoch.held_out)].map(figures);
        let validation = validation.as_ref().map(|samples| figures(measure(weights, samples)));
        let validation = validation.map(|figures| format!(", validation {figures}"));
        Ok(format!("loss {loss}, held out {held_out}{}", validation.unwrap_or_default()))
    })
}

fn train(arguments: &Arguments) -> Result<()> {
    let &Arguments { ref files, ref output, epochs, restart, seed, .. } = arguments;
    let (resume, validation) = (arguments.resume.as_deref(), arguments.validation.as_deref());
    let start = Start { resume, restart, shape: arguments.recipe.shape(), seed, epochs };
    arguments.recipe.train(files, validation, &start, output)
}

impl Recipe {
    pub fn shape(&self) -> Shape {
        let &Self { width, inputs, hidden, buckets, .. } = self;
        Shape { width, inputs, hidden, buckets }
    }

    /// Runs on the current rayon pool, and prints a line for each epoch.
    pub fn train(
        &self,
        files: &[PathBuf],
        validation: Option<&Path>,
        start: &Start,
        output: &Path,
    ) -> Result<()> {
        let &Self { lookahead, damping, result_share, finish, .. } = self;
        let blend = Blend { lambda: lookahead.unwrap_or(LOOKAHEAD), damping, result_share };
        let data = Dataset::new(files.to_vec(), blend, self.buffer as usize)?;
        let validation = validation.map(|path| first_samples(path, &blend)).transpose()?;
        let mut saved = TrainingFiles::claim(output, files)?;
        let rate = if start.resume.is_some() { RESUMED_RATE } else { FIRST_RATE };
        // A lookahead that was asked for holds to the end.
        let finish = finish.or(lookahead.is_none().then_some(FINISHING_RATE));
        let finishing_rate = finish.filter(|&rate| rate > 0.0 && data.has_games);
        let schedule = Schedule { finishing_rate, ..self.schedule(start.epochs, start.seed, rate) };
        let state = saved.first_state(start)?;
        let resumed = start.network(state.weights.architecture)?;
        learn(state, schedule, data, |state, epoch| {
            let (mut network, mut kept) = (state.weights.clone(), String::new());
            if let Some(resumed) = resumed.as_ref().filter(|_| state.epochs_done == start.epochs) {
                let best = || averaging::best_share(&network, resumed, &epoch.held_out);
                let share = self.keep.unwrap_or_else(best);
                network = averaging::average(&network, resumed, share);
                kept = format!(", keeps {share} of the start");
            }
            saved.save(&network, state)?;
            let judged = validation.as_ref().unwrap_or(&epoch.held_out);
            let by_results = Vec::from_iter(judged.iter().copied().map(Sample::by_result));
            let [loss, held_out, validation] =
                [epoch.loss, measure(&network, &epoch.held_out), measure(&network, &by_results)]
                    .map(mean);
            let dead = epoch.dead_units;
            Ok(format!(
                "loss {loss}, held out {held_out}, validation {validation}, {dead} dead units{kept}"
            ))
        })
    }

    fn schedule(&self, epochs: u32, seed: u64, usual_rate: f32) -> Schedule {
        let (batch, rate) = (self.batch as usize, self.rate.unwrap_or(usual_rate));
        let &Self { smoothing, decay, .. } = self;
        Schedule { epochs, batch, rate, finishing_rate: None, smoothing, decay, seed }
    }
}

/// Makes the epochs that are left. After each, `conclude` saves it and gives the figures to print.
fn learn<M: Model>(
    state: State<M>,
    schedule: Schedule,
    mut data: Dataset<impl Sampler<Sample = M::Sample>>,
    mut conclude: impl FnMut(&State<M>, &Epoch<M>) -> Result<String>,
) -> Result<()> {
    let (mut trainer, epochs) = (Trainer::new(state, schedule), schedule.epochs);
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of the epoch")?;
    while trainer.state.epochs_done < epochs {
        let (started, bar) = (Instant::now(), ProgressBar::new(1000).with_style(style.clone()));
        let epoch = trainer.epoch(&mut data, |done| bar.set_position((done * 1000.0) as u64))?;
        let (number, positions) = (trainer.state.epochs_done, epoch.loss.samples);
        let speed = positions as f64 / started.elapsed().as_secs_f64();
        bar.finish_and_clear();
        let figures = conclude(&trainer.state, &epoch)?;
        // Training outlives a reader that goes away.
        let _ = writeln!(
            io::stdout(),
            "Epoch {number} of {epochs}: {figures}, {positions} positions, {speed:.0} a second"
        );
    }
    Ok(())
}

fn mean(loss: Loss) -> String {
    match loss.samples {
        0 => "none".into(),
        samples => format!("{:.6}", loss.total / samples as f64),
    }
}
