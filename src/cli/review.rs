//! `hisshi review`: analyses the games of a file.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::engine_options::EngineOptions;
use crate::formats::record::notation::Notation;
use crate::formats::record::{Format, Output, Record, RecordFile};
use crate::tools::review::{Analyser, MAX_MOVES, Progress, Review, comments, page, report, study};
use crate::util::text::{check_writable, is_same_file, write_atomically};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_GAMES: usize = 1000;
/// The table is one analyser's. The rule is the usual one, with a handicap's pieces counted.
const DEFAULTS: [(&str, &str); 2] = [("USI_Hash", "16"), ("EnteringKingRule", "CSARule27H")];

#[derive(clap::Args)]
pub struct Arguments {
    /// Games in KIF, KI2, CSA, JKF or USI
    file: PathBuf,
    /// Write the record with the analysis as comments; it may be FILE itself
    #[arg(short, long, value_name = "RECORD")]
    output: Option<PathBuf>,
    /// Write a web page that works offline
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// How moves are written
    #[arg(long, default_value = "japanese", ignore_case = true)]
    notation: Notation,
    /// The nodes for each position; those around a mistake get three times as many again
    #[arg(long, value_name = "N", default_value_t = 300_000, value_parser = value_parser!(u64).range(1000..))]
    nodes: u64,
    /// How many turning points to print
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    top: u16,
    /// Review only this game of the file, counting from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let format = arguments.output.as_deref().map(record_format).transpose()?;
    let mut records = Vec::new();
    RecordFile::open(&arguments.file, MAX_FILE_BYTES)?.for_each(|_, record| {
        records.push(record);
        Ok(())
    })?;
    let chosen = choose(&records, arguments.game).context(arguments.file.display().to_string())?;
    check_destinations(arguments)?;
    let reviews = review_all(arguments, &records, chosen.clone())?;
    let mut written = Vec::new();
    if let Some((path, format)) = arguments.output.as_ref().zip(format) {
        let annotate = |review| comments::annotated(review, arguments.notation);
        records.splice(chosen, reviews.iter().map(annotate));
        let mut output = Output::new(format);
        records.iter().for_each(|record| output.push(record));
        written.extend(output.save(path, None)?.map(|warning| format!("warning: {warning}")));
        written.push(format!("Wrote {}", path.display()));
    }
    if let Some(path) = &arguments.html {
        write_atomically(path, page::html(&reviews, arguments.notation).as_bytes())?;
        written.push(format!("Wrote {}", path.display()));
    }
    written.iter().try_for_each(|line| writeln!(io::stderr(), "{line}"))?;
    Ok(ExitCode::SUCCESS)
}

fn record_format(path: &Path) -> Result<Format> {
    Format::of_path(path)
        .filter(|format| format.has_notes())
        .context("--output must end in .kif, .kifu, .ki2, .csa or .jkf, which can hold comments")
}

fn choose(records: &[Record], game: Option<u32>) -> Result<Range<usize>> {
    let games = records.len();
    let chosen = game.map_or(0..games, |number| number as usize - 1..number as usize);
    ensure!(chosen.end <= games, "there is no game {}: the last is game {games}", chosen.end);
    ensure!(
        chosen.len() <= MAX_GAMES,
        "{games} games are more than the limit of {MAX_GAMES}; --game picks one"
    );
    for index in chosen.clone() {
        let (number, moves) = (index + 1, records[index].main.moves.len());
        ensure!(moves <= MAX_MOVES, "game {number} has more than the limit of {MAX_MOVES} moves");
    }
    Ok(chosen)
}

/// A slip in a name should be heard of before the work is done, and must not cost the record.
fn check_destinations(arguments: &Arguments) -> Result<()> {
    arguments.output.iter().chain(&arguments.html).try_for_each(|path| check_writable(path))?;
    if let Some(page) = &arguments.html {
        let is_record = Format::of_path(page).is_some() || is_same_file(page, &arguments.file);
        ensure!(!is_record, "--html {} names a record, not a page", page.display());
    }
    Ok(())
}

/// Prints each game's report as soon as it is ready.
fn review_all(
    arguments: &Arguments,
    records: &[Record],
    chosen: Range<usize>,
) -> Result<Vec<Review>> {
    let positions = records[chosen.clone()].iter().map(|record| record.main.moves.len() + 1);
    let threads = super::thread_count(arguments.threads).min(positions.clone().max().unwrap_or(1));
    let new_analyser = |_| Analyser::new(arguments.options.engine_with(&DEFAULTS)?);
    let mut analysers = (0..threads).map(new_analyser).collect::<Result<Vec<_>>>()?;
    let style = ProgressStyle::with_template("Reviewing {wide_bar} {percent}%, about {eta} left")?;
    let bar = ProgressBar::new(positions.sum::<usize>() as u64).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    bar.tick();
    let progress = |progress| match progress {
        Progress::Added(work) => bar.inc_length(work),
        Progress::Done(work) => bar.inc(work),
    };
    let mut reviews = Vec::new();
    for index in chosen {
        let mut record = records[index].clone();
        comments::remove(&mut record);
        let review = study(record, &mut analysers, arguments.nodes, &progress)?;
        let mut text = report::text(&review, arguments.notation, arguments.top.into());
        if records.len() > 1 {
            text = format!("Game {} of {}\n{text}\n", index + 1, records.len());
        }
        let printed = bar.suspend(|| io::stdout().write_all(text.as_bytes()));
        // A reader that has had enough, as `head` does, still wants the files.
        if arguments.output.is_none() && arguments.html.is_none() {
            printed?;
        }
        reviews.push(review);
    }
    Ok(reviews)
}
