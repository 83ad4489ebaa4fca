//! `hisshi learn`: rounds of self-play, training and a match against the champion.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use super::selfplay::{GameOptions, play};
use super::train::Recipe;
use crate::tools::arena::{Pace, Shard, Trial};
use crate::tools::train::{Folder, Selfplay, SelfplayRun, Stage, Start};

/// The validation set has one game for this many of a round.
const VALIDATION_RATIO: u64 = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the games and the networks; the same command goes on where it stopped
    folder: PathBuf,
    /// The network that a new folder starts from
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this round [default: never]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// How many games a round has, over all its shards
    #[arg(long, value_name = "N", default_value_t = 400_000)]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    #[command(flatten)]
    game_options: GameOptions,
    /// The passes of each round's training over all the games in the folder
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=1_000_000))]
    epochs: u32,
    #[command(flatten)]
    recipe: Recipe,
    /// Game records that the matches start from [default: 2,000 built-in positions]
    #[arg(long, value_name = "FILE")]
    match_openings: Option<PathBuf>,
    /// The openings of each match, each played with both colours
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    match_pairs: u32,
    /// The seconds for each move of a match
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = super::values::positive_seconds)]
    match_time: Duration,
    /// Give each move of a match these nodes instead, which other load cannot disturb
    #[arg(long, value_name = "N", conflicts_with = "match_time", value_parser = value_parser!(u64).range(1..))]
    match_nodes: Option<u64>,
    #[command(flatten)]
    input: InputOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let &Arguments { ref game_options, games, epochs, .. } = arguments;
    let (shard, threads) =
        (game_options.shard(), super::threads::thread_count(game_options.threads));
    let openings = &game_options.read_openings(arguments.input)?;
    let trial = Trial {
        program: std::env::current_exe().context("cannot find this program")?,
        openings: Trial::openings(arguments.match_openings.as_deref(), arguments.input.encoding)?,
        pairs: arguments.match_pairs,
        pace: arguments.match_nodes.map_or(Pace::Time(arguments.match_time), Pace::Nodes),
        concurrency: threads,
    };
    let folder = Folder::open(&arguments.folder, arguments.from.as_deref(), game_options.seed)?;
    let champion = folder.champion();
    let play = |round, file: &Path, games, shard| {
        let options = EngineOptions { pairs: vec![("EvalFile".into(), text_of(&champion)?)] };
        let selfplay = Selfplay { seed: folder.seed(round), nodes: game_options.nodes, openings };
        play(&SelfplayRun { selfplay, file, games, shard }, &options, threads)
    };
    for round in 1..=arguments.rounds.unwrap_or(u32::MAX) {
        let stage = folder.stage(round, epochs)?;
        if stage == Stage::Over {
            continue;
        }
        print(&format!("Round {round}"));
        if stage == Stage::Selfplay {
            play(round, &folder.games(round, shard), games, shard)?;
        }
        // The other shards only play, and so never wait.
        if shard.number() > 1 {
            continue;
        }
        let (network, validation) = (folder.network(round), folder.validation());
        if round == 1 && stage == Stage::Selfplay {
            play(0, &validation, games.div_ceil(VALIDATION_RATIO), Shard::WHOLE)?;
        }
        if stage <= Stage::Training {
            let (shape, seed) = (arguments.recipe.shape(), folder.seed(round));
            let restart = stage == Stage::Selfplay;
            let start = Start { resume: Some(&champion), restart, shape, seed, epochs };
            let files = folder.all_games()?;
            super::threads::thread_pool(game_options.threads)?
                .install(|| arguments.recipe.train(&files, Some(&validation), &start, &network))?;
        }
        let networks = [text_of(&network)?, text_of(&champion)?];
        let (is_better, report) = trial.play(networks, round.into(), folder.match_state(round))?;
        let fate = if is_better { "is the champion" } else { "did not beat the champion" };
        let verdict = format!("{report}\n{round}.net {fate}");
        folder.end(round, is_better, &verdict)?;
        print(&verdict);
    }
    Ok(ExitCode::SUCCESS)
}

/// A run outlives a reader that goes away.
fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

fn text_of(path: &Path) -> Result<String> {
    let text = path.to_str().map(str::to_owned);
    text.with_context(|| format!("{} is not Unicode, which USI needs", path.display()))
}
