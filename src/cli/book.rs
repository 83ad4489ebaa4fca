//! `hisshi book`: building, importing, merging and probing.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Subcommand, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::engine_options::EngineOptions;
use crate::board::{Game, Position};
use crate::formats::book::{Book, Faults, MemoryBook};
use crate::formats::record::read_games;
use crate::tools::book_builder::{self, BookBuilder};

/// What an interrupted build can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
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
        /// The book to write
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
        /// How many moves of each game to take
        #[arg(long, value_name = "N", default_value_t = 32)]
        plies: usize,
        /// Leave out moves that fewer games played
        #[arg(long, value_name = "N", default_value_t = 1)]
        min_games: u64,
    },
    /// Join books: counts add up, and the deeper score stands
    Merge {
        #[arg(required = true, value_name = "BOOKS")]
        files: Vec<PathBuf>,
        /// The book to write, which may be one of them
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Print a position's moves: move, reply, score, depth and count
    Probe {
        /// `startpos` or an SFEN, which `moves ...` may follow, or a game record
        #[arg(default_value = "startpos")]
        position: OsString,
        /// The book [default: the built-in one]
        #[arg(long, value_name = "FILE")]
        book: Option<PathBuf>,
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
    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(command: &Command) -> Result<ExitCode> {
    let mut merged = MemoryBook::default();
    match command {
        Command::Build(arguments) => build(arguments)?,
        Command::Import { files, output, plies, min_games } => {
            check_output(output)?;
            for file in files {
                read_games(file, |record| {
                    book_builder::import(&mut merged, &record.game(), *plies);
                    Ok(())
                })?;
            }
            merged.retain(|entry| {
                entry.moves.retain(|one| one.count >= Some(*min_games));
                !entry.moves.is_empty()
            });
            write(&mut merged, output)?;
        }
        Command::Merge { files, output } => {
            check_output(output)?;
            for file in files {
                add_file(&mut merged, file, output)?;
            }
            write(&mut merged, output)?;
        }
        Command::Probe { position, book } => probe(book.as_deref(), position)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

/// A slip of the name must not cost a game record.
fn check_output(output: &Path) -> Result<()> {
    let refusal = || format!("{} would be replaced, and is not a book", output.display());
    if has_content(output) { Book::open(output).map(drop).with_context(refusal) } else { Ok(()) }
}

/// Damaged lines are skipped, unless writing `output` would then destroy them.
fn add_file(merged: &mut MemoryBook, file: &Path, output: &Path) -> Result<()> {
    let faults = merged.add_file(file)?;
    let would_lose = !faults.is_empty() && crate::util::text::is_same_file(file, output);
    warn(faults);
    ensure!(!would_lose, "writing {} again would lose those lines", output.display());
    Ok(())
}

fn warn(faults: Faults) {
    for message in faults.messages() {
        let _ = writeln!(io::stderr(), "warning: {message}");
    }
}

fn write(merged: &mut MemoryBook, output: &Path) -> Result<()> {
    merged.write(output)?;
    Ok(writeln!(io::stdout(), "Wrote {} positions to {}", merged.len(), output.display())?)
}

fn build(arguments: &BuildArguments) -> Result<()> {
    let &BuildArguments { ref file, positions, nodes, plies, .. } = arguments;
    let seeds = match &arguments.seeds {
        Some(path) => super::inputs::read_lines(path, plies as usize)?,
        None => vec![Game::new(Position::start())],
    };
    let new_engine = |_| {
        let mut engine = arguments.options.engine_with(&BUILD_DEFAULTS)?;
        engine.prepare().map(|()| engine)
    };
    let mut engines =
        (0..super::thread_count(arguments.threads)).map(new_engine).collect::<Result<Vec<_>>>()?;
    let mut merged = MemoryBook::default();
    if has_content(file) {
        add_file(&mut merged, file, file)?;
    }
    let mut builder = BookBuilder::new(merged, seeds, nodes, plies);
    // A file that cannot be written should be heard of before the work is done.
    builder.book().write(file)?;
    let style =
        ProgressStyle::with_template("{wide_bar} {pos} of {len} positions, about {eta} left")?;
    let bar =
        ProgressBar::new(positions as u64).with_style(style).with_position(builder.len() as u64);
    let mut saved = Instant::now();
    while builder.grow(&mut engines, positions)? {
        bar.set_position(builder.len() as u64);
        if saved.elapsed() >= SAVE_INTERVAL {
            builder.book().write(file)?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    write(builder.book(), file)
}

fn probe(path: Option<&Path>, position: &OsStr) -> Result<()> {
    let position = super::inputs::read_position(position)?;
    let mut book = match path {
        Some(path) => {
            let (book, faults) = Book::open(path)?;
            warn(faults);
            book
        }
        None => Book::built_in(),
    };
    let (moves, faults) = book.probe(&position)?;
    warn(faults);
    if moves.is_empty() {
        writeln!(io::stderr(), "The book has no move for {position}")?;
    }
    Ok(moves.iter().try_for_each(|one| writeln!(io::stdout(), "{one}"))?)
}
