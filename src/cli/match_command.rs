//! `hisshi match`: its flags, which follow fastchess, cutechess and shogitest.

mod foreign;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, ValueEnum, value_parser};

use self::foreign::ForeignFlags;
use super::inputs::InputOptions;
use super::match_values;
use crate::tools::arena::{self, Adjudication, Entrant, Match, Settings, Shard, Spsa, Tournament};

const MAX_ENGINES: usize = 256;
const MAX_MOVES: u16 = 4096;

const ENGINE_KEYS: &str = "\
Keys of -engine and -each:
  cmd=PATH  name=NAME  dir=FOLDER  args=\"A B\"  arg=A  option.NAME=VALUE
  tc=[MIN:]SEC[+INC]  byoyomi=SEC  timemargin=MS  nodes=N  depth=N
  ponder  restart=on  timeout=SEC (for answers that no clock limits; default 60)

Every flag may be written with one dash or two. For example:
  hisshi match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 option.Threads=1 \\
    -openings file=openings.sfen -rounds 5000 -concurrency 4 -sprt elo0=0 elo1=5 \\
    -state test.jsonl -csaout test.csa";

#[derive(clap::Args)]
#[command(after_help = ENGINE_KEYS)]
pub struct Arguments {
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine; an engine's own keys win
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Openings for each pairing, each played with both colours [default: 1, or until -sprt decides]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Who meets whom
    #[arg(long, value_enum, default_value = "roundrobin")]
    tournament: TournamentKind,
    /// In a gauntlet, how many of the first engines meet the rest [default: 1]
    #[arg(long)]
    seeds: Option<usize>,
    /// Games played at once
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// [file=PATH | startpos] [order=sequential|random] [start=N] [plies=N]; by default, 2,000
    /// built-in positions
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    openings: Option<Vec<String>>,
    #[command(flatten)]
    input: InputOptions,
    /// The seed of order=random
    #[arg(long, default_value_t = 0)]
    srand: u64,
    /// elo0=X elo1=Y [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", conflicts_with = "shard")]
    sprt: Option<Vec<String>>,
    /// Tune one engine's options by SPSA; lines are `NAME, int, VALUE, MIN, MAX, C_END, R_END`
    #[arg(long, value_name = "FILE", value_parser = file_name, requires = "rounds")]
    #[arg(conflicts_with_all = ["sprt", "merge", "tournament", "games"])]
    spsa: Option<PathBuf>,
    /// Adjudicate draws: movenumber=N movecount=N score=CP
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    draw: Option<Vec<String>>,
    /// Adjudicate losses: movecount=N score=CP [twosided=true]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    resign: Option<Vec<String>>,
    /// Draw after this many moves, counting both players' and the opening's
    #[arg(long, default_value_t = 512, value_parser = move_limit)]
    maxmoves: u16,
    /// The referee's rule, as a value of USI's EnteringKingRule
    #[arg(long, default_value = "CSARule27", value_name = "RULE")]
    entering_king: String,
    /// Append each game to this file as a CSA record
    #[arg(long, value_name = "FILE", value_parser = file_name)]
    csaout: Option<PathBuf>,
    /// The name of the event in the records
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// Save each game here; the same command then resumes the match
    #[arg(long, value_name = "FILE", value_parser = file_name)]
    state: Option<PathBuf>,
    /// Play only the Kth of N equal parts of the match
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play nothing: report on these state files, and join them into a new -state and -csaout
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with_all = PLAYING_FLAGS)]
    merge: Vec<PathBuf>,
    /// Games between reports; 0 for only the last
    #[arg(long, default_value_t = 100, value_name = "GAMES")]
    ratinginterval: u64,

    // These let the command lines of other runners carry over.
    #[arg(long, hide = true, default_value_t = 2, value_parser = even_count)]
    games: u32,
    #[arg(long, hide = true, value_parser = ["standard", "shogi"])]
    variant: Option<String>,
    #[command(flatten)]
    foreign: ForeignFlags,
}

const PLAYING_FLAGS: [&str; 14] = [
    "engine",
    "each",
    "rounds",
    "tournament",
    "seeds",
    "concurrency",
    "openings",
    "srand",
    "draw",
    "resign",
    "maxmoves",
    "entering_king",
    "event",
    "shard",
];

#[derive(Clone, Copy, ValueEnum)]
enum TournamentKind {
    #[value(alias = "round-robin")]
    Roundrobin,
    Gauntlet,
}

/// A path, which fastchess would write as `file=PATH`.
fn file_name(text: &str) -> Result<PathBuf> {
    Ok(text.strip_prefix("file=").unwrap_or(text).into())
}

fn even_count(text: &str) -> Result<u32> {
    let count = text.parse().ok().filter(|&count: &u32| count > 0 && count.is_multiple_of(2));
    count.context("games are played in pairs: use -rounds N for N pairs")
}

/// shogitest's `inf` is the highest limit.
fn move_limit(text: &str) -> Result<u16> {
    let limit =
        if matches!(text, "inf" | "infinite") { Some(MAX_MOVES) } else { text.parse().ok() };
    let limit = limit.filter(|limit| (1..=MAX_MOVES).contains(limit));
    limit.with_context(|| format!("expected 1 to {MAX_MOVES}"))
}

/// The words after each `--engine`. Clap's derive cannot keep a flag's occurrences apart.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..);
        let engine = engine.action(ArgAction::Append).required_unless_present("merge");
        command.arg(engine.help("An engine, once for each; the keys are listed below"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(occurrences.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

/// Rewrites `hisshi match -flag` as `hisshi match --flag`, the only form that clap reads.
pub fn double_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    let is_match = arguments.get(1).is_some_and(|command| command == "match");
    for flag in arguments.iter_mut().skip(2).filter(|_| is_match) {
        if let [b'-', b'a'..=b'z', _, ..] = flag.as_encoded_bytes() {
            *flag = OsString::from_iter(["-".as_ref(), flag.as_os_str()]);
        }
    }
    arguments
}

pub fn run(args: Arguments) -> Result<ExitCode> {
    args.foreign.check()?;
    // A match outlives a reader that goes away: its games are still saved.
    let mut print = |text: &str| drop(writeln!(std::io::stdout(), "{text}"));
    let sprt = args.sprt.as_deref().map(match_values::sprt).transpose().context("-sprt")?;
    ensure!(
        args.state.is_none() || args.state != args.csaout,
        "-state and -csaout need a file each"
    );
    if !args.merge.is_empty() {
        print(&arena::merge(
            &args.merge,
            sprt.as_ref(),
            args.state.as_deref(),
            args.csaout.as_deref(),
        )?);
        return Ok(ExitCode::SUCCESS);
    }

    let rules = arena::rules(&args.entering_king, args.maxmoves).context("-entering-king")?;
    let openings = match &args.openings {
        Some(words) => {
            match_values::openings(words, args.srand, args.input, rules).context("-openings")?
        }
        None => arena::default_openings(args.state.as_deref(), rules)?,
    };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let spsa = args.spsa.as_deref().zip(args.rounds);
    let spsa = spsa.map(|(path, rounds)| Spsa::read(path, rounds, shard.count()));
    let settings = Settings {
        spsa: spsa.transpose().context("-spsa")?,
        engines: entrants(&args)?,
        tournament: match (args.tournament, args.seeds) {
            (TournamentKind::Roundrobin, None) => Tournament::RoundRobin,
            (TournamentKind::Roundrobin, Some(_)) => bail!("-seeds needs -tournament gauntlet"),
            (TournamentKind::Gauntlet, seeds) => Tournament::Gauntlet { seeds: seeds.unwrap_or(1) },
        },
        openings: openings.fingerprint(),
        entering_king: args.entering_king,
        max_moves: args.maxmoves,
        adjudication: Adjudication {
            draw: args.draw.as_deref().map(match_values::draw_rule).transpose().context("-draw")?,
            resign: args
                .resign
                .as_deref()
                .map(match_values::resign_rule)
                .transpose()
                .context("-resign")?,
        },
    };
    let plan = Match {
        settings,
        openings,
        rounds: match (args.rounds, args.games / 2) {
            (None, 1) if sprt.is_some() => None,
            (rounds, pairs) => Some(rounds.unwrap_or(1).saturating_mul(pairs)),
        },
        shard,
        concurrency: args.concurrency.into(),
        sprt,
        report_interval: args.ratinginterval,
        event: args.event,
        state: args.state,
        records: args.csaout,
    };
    plan.run(&mut print).map(|_| ExitCode::SUCCESS)
}

fn entrants(args: &Arguments) -> Result<Vec<Entrant>> {
    ensure!(args.engines.0.len() <= MAX_ENGINES, "a match has at most {MAX_ENGINES} engines");
    let mut entrants: Vec<Entrant> = Vec::new();
    for (number, words) in (1..).zip(&args.engines.0) {
        let words = [args.each.as_slice(), words].concat();
        let mut entrant =
            match_values::entrant(&words).with_context(|| format!("engine {number}"))?;
        while entrants.iter().any(|earlier| earlier.name == entrant.name) {
            entrant.name += &format!("-{number}");
        }
        entrants.push(entrant);
    }
    if args.spsa.is_some() {
        let [engine] = &entrants[..] else { bail!("-spsa tunes exactly one engine") };
        let side = |sign| Entrant { name: format!("{}{sign}", engine.name), ..engine.clone() };
        return Ok(vec![side('+'), side('-')]);
    }
    Ok(entrants)
}
