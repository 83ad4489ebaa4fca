//! `hisshi play`: sets up a game in the terminal.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ValueEnum, value_parser};

use super::engine_options::EngineOptions;
use super::inputs::read_only_game;
use crate::board::{Color, Position};
use crate::engine::Level;
use crate::formats::record::picture::Script;
use crate::formats::record::{Record, parse_handicap};
use crate::tools::play::{
    Autosave, Furigoma, GameInProgress, Opponent, Pairing, Session, Terminal, parse_level,
};

const DEFAULT_LEVEL: &str = "10 kyu";
const DEFAULT_NAME: &str = "Player";

#[derive(clap::Args)]
pub struct Arguments {
    /// Hisshi's strength: 1 to 23, or a rank such as 5k, 3dan, 5級 or 三段 [default: 10k]
    #[arg(long, value_parser = parse_level)]
    level: Option<Level>,
    /// Your side [default: by furigoma; Black with a handicap]
    #[arg(long, alias = "color", ignore_case = true)]
    side: Option<Side>,
    /// What White plays without: lance, bishop, rook, rook-lance, 2-piece to 10-piece, or 角落ち and the like
    #[arg(long, value_name = "NAME", value_parser = parse_handicap, conflicts_with = "resume")]
    handicap: Option<Position>,
    /// How the board is drawn and the moves are written
    #[arg(long, value_name = "SCRIPT", default_value = "kanji", ignore_case = true)]
    board: Script,
    /// Keep the game in this new file, after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game, or from the end of any record
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Your name in the record [default: Player]
    #[arg(long)]
    name: Option<String>,
    /// The most that Hisshi thinks, for a move or a hint
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 2000, value_parser = value_parser!(u64).range(10..=3_600_000))]
    movetime: u64,
    /// Makes the furigoma and a level's choices repeatable
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(i32::MAX)))]
    seed: Option<u32>,
    #[command(flatten)]
    options: EngineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    /// Sente, who receives any handicap
    #[value(aliases = ["sente", "shitate", "先手", "下手"])]
    Black,
    /// Gote, who gives any handicap
    #[value(aliases = ["gote", "uwate", "後手", "上手"])]
    White,
    /// Toss five pawns
    #[value(aliases = ["random", "振り駒"])]
    Furigoma,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let record = match &arguments.resume {
        Some(path) => read_only_game(path, "a second game starts here; only one can be resumed")?,
        None => Record::new(arguments.handicap.unwrap_or(Position::start())),
    };
    let saved = Pairing::of(&record);
    let (side, furigoma) = choose_side(arguments, &record, saved);
    let level = arguments.level.or(saved.map(|saved| saved.level));
    let pairing = Pairing { side, level: level.map_or_else(|| parse_level(DEFAULT_LEVEL), Ok)? };
    let name =
        arguments.name.clone().or(saved.map(|saved| record.names[saved.side.index()].clone()));
    let opponent = opponent(arguments)?;
    let current = GameInProgress::new(
        record,
        pairing,
        name.as_deref().unwrap_or(DEFAULT_NAME),
        opponent.rules(),
    );

    // A record from elsewhere is only read.
    let own_file = arguments.resume.as_deref().filter(|_| saved.is_some());
    let mut autosave = own_file.map(Autosave::resuming).unwrap_or_default();
    if let Some(path) = &arguments.save {
        autosave.save(&current.record(), Some(path)).context("--save")?;
    }
    let terminal = Terminal::new(arguments.board, side);
    if let Some(furigoma) = furigoma {
        terminal.say(furigoma.describe(arguments.board))?;
    }
    Session::new(current, opponent, autosave, terminal).run()?;
    Ok(ExitCode::SUCCESS)
}

fn choose_side(
    arguments: &Arguments,
    record: &Record,
    saved: Option<Pairing>,
) -> (Color, Option<Furigoma>) {
    let side = match (arguments.side, saved) {
        (Some(Side::Black), _) => Color::Black,
        (Some(Side::White), _) => Color::White,
        (None, Some(saved)) => saved.side,
        (None, None) if arguments.resume.is_some() => record.game().position().turn(),
        (None, None) if record.start.turn() == Color::White => Color::Black,
        (Some(Side::Furigoma), _) | (None, None) => {
            let seed = arguments.seed.map_or_else(|| fastrand::u64(..), u64::from);
            let furigoma = Furigoma::toss(&mut fastrand::Rng::with_seed(seed));
            let first = record.game().position().turn();
            return (if furigoma.player_starts() { first } else { !first }, Some(furigoma));
        }
    };
    (side, None)
}

fn opponent(arguments: &Arguments) -> Result<Opponent> {
    let sets_level = |(name, _): &(String, _)| name.eq_ignore_ascii_case("SkillLevel");
    ensure!(!arguments.options.pairs.iter().any(sets_level), "SkillLevel is set by --level");
    let seed = arguments.seed.unwrap_or(0).to_string();
    let defaults = [("EnteringKingRule", "CSARule27H"), ("BookSeed", &seed)];
    Opponent::new(
        arguments.options.engine_with(&defaults)?,
        Duration::from_millis(arguments.movetime),
    )
}
