//! `hisshi play`: sets up a game in the terminal.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use super::values::{minutes_as_seconds, within};
use crate::board::Position;
use crate::engine::Level;
use crate::engine::search::OpeningStyle;
use crate::formats::record::picture::Script;
use crate::formats::record::{Record, parse_handicap};
use crate::tools::language::{Language, say};
use crate::tools::play::{
    Autosave, Choices, Opponent, Pairing, Session, Side, Terminal, parse_level,
};
use crate::util::output::is_same_file;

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
    /// The openings that Hisshi plays
    #[arg(long, default_value = "any", ignore_case = true)]
    style: Style,
    /// Each side's main time [default: no clock]
    #[arg(long, value_name = "MINUTES", value_parser = minutes_as_seconds)]
    time: Option<u32>,
    /// The time for each move once the main time is used up
    #[arg(long, value_name = "SECONDS", value_parser = within::<u32>(0..=3600))]
    byoyomi: Option<u32>,
    /// Say when Hisshi threatens mate
    #[arg(long)]
    warn: bool,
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
    /// The most that Hisshi thinks, for a move or a hint [default: 2000, or as its clock allows]
    #[arg(long, value_name = "MILLISECONDS", value_parser = within::<u64>(10..=3_600_000))]
    movetime: Option<u64>,
    /// Makes the furigoma and a level's choices repeatable
    #[arg(long, value_name = "N", value_parser = within::<u32>(1..=i32::MAX as u32))]
    seed: Option<u32>,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

/// In the order of [`OpeningStyle::NAMES`].
#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    Any,
    #[value(alias = "居飛車")]
    Static,
    #[value(alias = "振り飛車")]
    Ranging,
    #[value(alias = "中飛車")]
    Central,
    #[value(alias = "四間飛車")]
    FourthFile,
    #[value(alias = "三間飛車")]
    ThirdFile,
    #[value(alias = "向かい飛車")]
    Opposing,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let language = Language::current();
    let record = match &arguments.resume {
        Some(path) => arguments.input.read_only_game(path, &say!(language, "play-second-game"))?,
        None => Record::new(arguments.handicap.unwrap_or(Position::start())),
    };
    // A record from elsewhere is only read.
    let own_file = arguments.resume.as_deref().filter(|_| Pairing::of(&record).is_some());
    let is_kept =
        |file: &&Path| arguments.save.as_ref().is_none_or(|path| is_same_file(path, file));
    let mut autosave =
        own_file.filter(is_kept).map(Autosave::resuming).transpose()?.unwrap_or_default();
    let opponent = opponent(arguments)?;
    let choices = Choices {
        side: arguments.side,
        level: arguments.level,
        name: arguments.name.clone(),
        main_seconds: arguments.time,
        byoyomi_seconds: arguments.byoyomi,
        seed: arguments.seed,
        is_resumed: arguments.resume.is_some(),
        language,
    };
    let (game, furigoma) = choices.start(record, opponent.rules())?;
    if let Some(path) = &arguments.save {
        autosave.save(&game.record(), Some(path)).context("--save")?;
    }
    let terminal = Terminal::new(arguments.board, game.pairing.side, language)?;
    if let Some(furigoma) = furigoma {
        terminal.say(furigoma.describe(arguments.board, language))?;
    }
    Session::new(game, opponent, autosave, terminal, arguments.warn).run()?;
    Ok(ExitCode::SUCCESS)
}

fn opponent(arguments: &Arguments) -> Result<Opponent> {
    let sets_level = |(name, _): &(String, _)| name.eq_ignore_ascii_case("SkillLevel");
    ensure!(
        !arguments.options.pairs.iter().any(sets_level),
        say!(Language::current(), "play-skill-level")
    );
    let seed = arguments.seed.unwrap_or(0).to_string();
    let style = OpeningStyle::NAMES[arguments.style as usize];
    let defaults =
        [("EnteringKingRule", "CSARule27H"), ("BookSeed", &seed), ("OpeningStyle", style)];
    let engine = arguments.options.engine_with(&defaults)?;
    Opponent::new(engine, arguments.movetime.map(Duration::from_millis))
}
