//! `hisshi book`: building, importing, merging, probing and measuring.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use super::outputs::OutputOptions;
use super::threads::SearchThreads;
use crate::board::{Game, Position};
use crate::formats::book::{Book, BookOutput, Faults, Written};
use crate::formats::record::read_games;
use crate::tools::arena::Shard;
use crate::tools::book_builder::{
    BookBuilder, Coverage, Lines, MoveCounts, Plan, finish_shards, merge,
};

const BUILD_DEFAULTS: [(&str, &str); 2] = [("MultiPV", "3"), ("USI_Hash", "16")];

#[derive(Subcommand)]
pub enum Command {
    /// Grow a book by search; the same command goes on where it stopped
    Build(BuildArguments),
    /// Make a book of the moves that games played
    Import {
        /// Game records, in any format
        #[arg(required = true, value_name = "RECORDS")]
        files: Vec<PathBuf>,
        /// The book to write: .db, .ybb or .hbk
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        /// How many moves of each game to take
        #[arg(long, value_name = "N", default_value_t = 32)]
        plies: usize,
        /// Leave out moves that fewer games played
        #[arg(long, value_name = "N", default_value_t = 1)]
        min_games: u64,
        #[command(flatten)]
        replacing: OutputOptions,
        #[command(flatten)]
        input: InputOptions,
    },
    /// Join books: counts add up, the deeper score stands, and the scores of shards are backed up
    Merge {
        /// Books in .db, .ybb, .hbk, .sbk or Apery's .bin
        #[arg(required = true, value_name = "BOOKS")]
        files: Vec<PathBuf>,
        /// The book to write (.db, .ybb or .hbk), which may be one of them
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        replacing: OutputOptions,
    },
    /// Print a position's moves: move, reply, score, depth and count
    Probe {
        /// `startpos` or an SFEN, which `moves ...` may follow, or a game record
        #[arg(default_value = "startpos")]
        position: OsString,
        /// The book [default: the built-in one]
        #[arg(long, value_name = "FILE")]
        book: Option<PathBuf>,
        #[command(flatten)]
        input: InputOptions,
    },
    /// Measure how far into games a book reaches
    Coverage {
        /// Game records that the book was not made from
        #[arg(required = true, value_name = "RECORDS")]
        files: Vec<PathBuf>,
        /// The book [default: the built-in one]
        #[arg(long, value_name = "FILE")]
        book: Option<PathBuf>,
        #[command(flatten)]
        input: InputOptions,
    },
}

#[derive(clap::Args)]
pub struct BuildArguments {
    /// The book to make, or to add to
    file: PathBuf,
    /// How many positions it should have in the end
    #[arg(long, value_name = "N", default_value_t = 1000)]
    positions: usize,
    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1000..))]
    nodes: u64,
    /// How far a line may go
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=1000))]
    plies: u32,
    /// Game records whose lines the book must have [default: only the start position]
    #[arg(long, value_name = "FILE")]
    seeds: Option<PathBuf>,
    /// Game records whose most played positions come next, with their counts; it may be repeated
    #[arg(long, value_name = "FILE")]
    games: Vec<PathBuf>,
    /// Take only the positions that this many of those games went on from
    #[arg(long, value_name = "N", default_value_t = 2, requires = "games", value_parser = value_parser!(u64).range(1..))]
    min_games: u64,
    /// Search only the Kth of N equal parts of the seeds' and the games' positions
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    threads: SearchThreads,
    #[command(flatten)]
    replacing: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(command: &Command) -> Result<ExitCode> {
    match command {
        Command::Build(arguments) => build(arguments)?,
        Command::Import { files, output, plies, min_games, replacing, input } => {
            let mut book = BookOutput::claim(output, replacing.consent(&[]))?;
            report(count_moves(files, *plies, *input)?.write(&mut book, *min_games)?, output)?;
        }
        Command::Merge { files, output, replacing } => {
            let mut book = BookOutput::claim(output, replacing.consent(files))?;
            let mut merged = merge(files, &book, warn)?;
            let dropped = finish_shards(&mut merged);
            print_warnings((dropped > 0).then(|| {
                format!(
                    "a shard is missing or unfinished, so {dropped} moves have no score and are left out; \
                     `book build` on the result adds them"
                )
            }));
            report(book.write_book(&mut merged)?, output)?;
        }
        Command::Probe { position, book, input } => {
            probe(book.as_deref(), &input.read_position(position)?)?;
        }
        Command::Coverage { files, book, input } => {
            let (mut book, mut coverage) = (open(book.as_deref())?, Coverage::default());
            for file in files {
                read_games(file, input.encoding, |record| {
                    coverage.add(&mut book, &record.game(), warn)
                })?;
            }
            write!(io::stdout(), "{coverage}")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn count_moves(files: &[PathBuf], plies: usize, input: InputOptions) -> Result<MoveCounts> {
    let mut counts = MoveCounts::default();
    for file in files {
        read_games(file, input.encoding, |record| {
            counts.add(&record, plies);
            Ok(())
        })?;
    }
    Ok(counts)
}

fn warn(faults: Faults) {
    print_warnings(faults.messages());
}

fn print_warnings(messages: impl IntoIterator<Item = String>) {
    for message in messages {
        let _ = writeln!(io::stderr(), "warning: {message}");
    }
}

fn report(Written { positions, warnings }: Written, output: &Path) -> Result<()> {
    print_warnings(warnings);
    Ok(writeln!(io::stdout(), "Wrote {positions} positions to {}", output.display())?)
}

fn build(arguments: &BuildArguments) -> Result<()> {
    let &BuildArguments { ref file, positions, nodes, plies, shard, input, .. } = arguments;
    let mut output =
        BookOutput::claim(file, arguments.replacing.consent(std::slice::from_ref(file)))?;
    ensure!(
        shard.is_none() || output.is_text(),
        "a shard must be a .db book, and {} is not",
        file.display()
    );
    let seeds = match &arguments.seeds {
        Some(path) => input.read_lines(path, plies as usize)?,
        None => vec![Game::new(Position::start())],
    };
    let games = count_moves(&arguments.games, plies as usize, input)?;
    let lines = Lines::new(&seeds, &games, arguments.min_games, positions);
    drop(games);
    let new_engine = |_| {
        let mut engine = arguments.options.engine_with(&BUILD_DEFAULTS)?;
        engine.load()?;
        Ok(engine)
    };
    let mut engines = (0..arguments.threads.count()).map(new_engine).collect::<Result<Vec<_>>>()?;
    let so_far = merge((!output.is_new()).then_some(file).as_slice(), &output, warn)?;
    let mut builder =
        BookBuilder::new(so_far, lines, Plan { positions, nodes, max_plies: plies, shard });
    let style =
        ProgressStyle::with_template("{wide_bar} {pos} of {len} positions, about {eta} left")?;
    let bar = ProgressBar::new(builder.goal() as u64)
        .with_style(style)
        .with_position(builder.len() as u64);
    let progress = |done| bar.set_position(done as u64);
    let written = builder.build(&mut engines, &mut output, progress)?;
    bar.finish_and_clear();
    report(written, file)
}

/// With no `path`, the built-in book.
fn open(path: Option<&Path>) -> Result<Book> {
    let Some(path) = path else { return Ok(Book::built_in()) };
    let (book, faults) = Book::open(path)?;
    warn(faults);
    Ok(book)
}

fn probe(path: Option<&Path>, position: &Position) -> Result<()> {
    let (moves, faults) = open(path)?.probe(position)?;
    warn(faults);
    if moves.is_empty() {
        writeln!(io::stderr(), "The book has no move for {position}")?;
    }
    Ok(moves.iter().try_for_each(|one| writeln!(io::stdout(), "{one}"))?)
}
