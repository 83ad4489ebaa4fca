//! `hisshi review`: analyses the games of files and folders.

mod tsume;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::engine_options::EngineOptions;
use super::inputs::InputOptions;
use super::outputs::{OutputOptions, Report};
use super::threads::SearchThreads;
use super::values::within;
use crate::formats::record::notation::Notation;
use crate::formats::record::{Format, RecordOutput};
use crate::tools::language::{Language, say};
use crate::tools::review::{
    Batch, Progress, Review, Reviewer, Settings, Style, comments, page, problems, report,
};
use crate::util::output::{Kind, OutputFile, is_same_file};
use tsume::TsumeFolder;

const PAGE: Kind = Kind { name: "a review's page", recognises: |_, head| page::is_page(head) };
const PROBLEMS: Kind = Kind {
    name: "a set of next-move problems",
    recognises: |_, head| problems::is_collection(head),
};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("exercises").multiple(true)))]
pub struct Arguments {
    /// Games in KIF, KI2, CSA, JKF or USI, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the record with the analysis as comments; it may be FILE itself
    #[arg(short, long, value_name = "RECORD")]
    output: Option<PathBuf>,
    /// Write a web page that works offline
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// Write the mistakes as next-move problems for ShogiHome
    #[arg(long, value_name = "FILE.json", group = "exercises")]
    problems: Option<PathBuf>,
    /// Write the mates that were on the board as tsume: KIF files, and a page to solve them on
    #[arg(long, value_name = "FOLDER", group = "exercises")]
    tsume: Option<PathBuf>,
    /// Whose mistakes and mates become problems: a name in the records, black or white [default: both]
    #[arg(long, value_name = "NAME", requires = "exercises")]
    player: Option<String>,
    /// Print a line of JSON for each game instead of the report
    #[arg(long)]
    json: bool,
    /// How moves are written [default: japanese, but western on a page in English]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
    /// The nodes for each position; those around a mistake get three times as many again
    #[arg(long, value_name = "N", default_value_t = Settings::default().nodes)]
    #[arg(value_parser = within(Settings::MIN_NODES..))]
    nodes: u64,
    /// How many candidate moves each position gets
    #[arg(long, value_name = "N", default_value_t = Settings::default().candidates)]
    #[arg(value_parser = within::<usize>(1..=10))]
    multipv: usize,
    /// How many turning points to list
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = within::<u16>(1..))]
    top: u16,
    /// Review only this game, counting from 1
    #[arg(long, value_name = "N", value_parser = within::<u32>(1..))]
    game: Option<u32>,
    #[command(flatten)]
    threads: SearchThreads,
    #[command(flatten)]
    replacing: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: EngineOptions,
}

impl Arguments {
    fn destinations(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.output, &self.html, &self.problems, &self.tsume].into_iter().flatten()
    }

    /// `--option MultiPV=N` says the same as `--multipv N`.
    fn lines(&self) -> usize {
        let option =
            self.options.pairs.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("MultiPV"));
        option.and_then(|(_, value)| value.parse().ok()).unwrap_or(self.multipv)
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let language = Language::current();
    let style = Style { language, notation: arguments.notation.unwrap_or(Notation::Japanese) };
    let page_style = arguments.notation.map_or(Style::of(language), |_| style);
    let format =
        arguments.output.as_deref().map(|path| record_format(path, language)).transpose()?;
    // A slip in a name should be heard of before the work is done.
    let claim = |path: &Option<PathBuf>, kind| {
        path.as_ref().map(|path| OutputFile::claim(path, kind)).transpose()
    };
    let consent = arguments.replacing.consent(&arguments.files);
    let record_file = arguments.output.as_deref().zip(format);
    let record_file = record_file
        .map(|(path, format)| RecordOutput::claim(path, format, consent, comments::keeps))
        .transpose()?;
    let page_file = claim(&arguments.html, &PAGE)?;
    let problems_file = claim(&arguments.problems, &PROBLEMS)?;
    let game = arguments.game.map(|game| game as usize);
    let batch = Batch::read(&arguments.files, game, arguments.input.encoding, language)?;
    check_names(arguments, &batch, language)?;
    arguments.player.iter().try_for_each(|player| batch.check_player(player))?;
    if let Some(file) = &record_file {
        file.foresee(batch.records(), |new, old| new.goes_on_from(old))?;
    }
    let tsume_folder = arguments.tsume.as_deref().map(TsumeFolder::claim).transpose()?;
    for error in &batch.unread {
        let text = say!(language, "review-unread", error = language.error(error));
        let _ = writeln!(io::stderr(), "{text}");
    }
    let mut stdout = Report::new(arguments.destinations().next().is_some());
    let reviews = print_reviews(arguments, &batch, style, &mut stdout)?;
    let wrote = |path: &Path| say!(language, "review-wrote", path = path.display().to_string());
    let mut written = Vec::new();
    if let Some(mut file) = record_file {
        let warning = file.save(&batch.annotated(&reviews, style))?;
        written.extend(warning.map(|warning| language.warning(&warning)));
        written.push(wrote(file.path()));
    }
    if let Some(mut file) = page_file {
        file.write(page::html(&reviews, page_style, arguments.top.into()).as_bytes())?;
        written.push(wrote(file.path()));
    }
    if let Some(mut file) = problems_file {
        let (text, count) =
            problems::next_move_problems(&reviews, arguments.player.as_deref(), language);
        file.write(text.as_bytes())?;
        let path = file.path().display().to_string();
        written.push(say!(language, "review-wrote-problems", path = path, count = count));
    }
    if let Some(folder) = tsume_folder {
        let (player, threads) = (arguments.player.as_deref(), arguments.threads.count());
        written.extend(folder.fill(&reviews, player, threads, page_style)?);
    }
    written.iter().try_for_each(|line| writeln!(io::stderr(), "{line}"))?;
    stdout.finish()?;
    Ok(if batch.unread.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn record_format(path: &Path, language: Language) -> Result<Format> {
    let format = Format::of_path(path).filter(|format| format.has_notes());
    format.with_context(|| say!(language, "review-output-format"))
}

/// What a shell's wildcard or a missing word makes of a command must not cost a record.
fn check_names(arguments: &Arguments, batch: &Batch, language: Language) -> Result<()> {
    let refusal = |id: &str, path: &Path| say!(language, id, path = path.display().to_string());
    if let Some(page) = &arguments.html {
        ensure!(Format::of_path(page).is_none(), refusal("review-page-is-record", page));
    }
    if let Some(output) = arguments.output.as_ref().filter(|_| batch.files.len() > 1) {
        let is_input = batch.files.iter().any(|file| is_same_file(output, file));
        ensure!(!is_input, refusal("review-output-is-input", output));
    }
    Ok(())
}

/// Prints each game's report as soon as it is ready.
fn print_reviews(
    arguments: &Arguments,
    batch: &Batch,
    style: Style,
    stdout: &mut Report,
) -> Result<Vec<Review>> {
    let threads = arguments.threads.count().min(batch.lengths().max().unwrap_or(1));
    let engines = (0..threads).map(|_| arguments.options.engine_with(&Reviewer::OPTIONS));
    let settings = Settings { nodes: arguments.nodes, candidates: arguments.lines() };
    let mut reviewer = Reviewer::load(engines.collect::<Result<Vec<_>>>()?, settings)?;
    let template =
        say!(style.language, "review-progress", bar = "{wide_bar} {percent}%", time = "{eta}");
    let bar = ProgressBar::new(batch.lengths().sum::<usize>() as u64)
        .with_style(ProgressStyle::with_template(&template)?)
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    let show = |Progress { done, total }| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let mut reviews = Vec::new();
    for reviewed in batch.reviews(&mut reviewer, show) {
        let (heading, review) = reviewed?;
        let report = || report::text(&review, style, arguments.top.into());
        let text = match heading {
            _ if arguments.json => review.to_json(),
            Some(heading) => format!("{heading}\n{}\n", report()),
            None => report(),
        };
        bar.suspend(|| stdout.print(&text))?;
        if arguments.destinations().next().is_some() {
            reviews.push(review);
        }
    }
    Ok(reviews)
}
