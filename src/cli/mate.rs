//! `hisshi mate` and `hisshi brinkmate`: solve one problem, or a file of them.

mod json;
mod record;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::inputs::{InputOptions, written_position};
use super::outputs::{OutputOptions, Report};
use super::values::{positive_seconds, within};
use crate::engine::mate::batch::{Batch, Question};
use crate::engine::mate::{MAX_BRINKMATE_PLIES, Progress};
use crate::formats::record::{Format, RecordOutput};
use crate::tools::language::{Language, say};
use crate::tools::mate::problems;
use crate::tools::mate::text::{MoveStyle, Printer, Totals};
use crate::util::output::is_same_file;

/// The exit status when a limit left a problem undecided. Errors have 1, and bad arguments 2.
const UNDECIDED: u8 = 3;
/// Room for some 150,000 problems, all of which are held in memory.
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_MEGABYTES: u32 = 1 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve mating problems (tsume)
    Mate {
        #[command(flatten)]
        common: Arguments,
        /// Also report other mates, longer defences, and pieces left in hand
        #[arg(long, conflicts_with = "any")]
        check: bool,
    },
    /// Find a forced run of checks and threats that ends in a brinkmate (hisshi)
    Brinkmate {
        #[command(flatten)]
        common: Arguments,
        /// The longest line to look for
        #[arg(long, value_name = "N", default_value_t = MAX_BRINKMATE_PLIES as u8)]
        #[arg(value_parser = within::<u8>(1..=MAX_BRINKMATE_PLIES as u8))]
        plies: u8,
        /// Also print the threat, and the mate that answers each defence
        #[arg(long, alias = "defenses")]
        defences: bool,
    },
}

impl Command {
    pub fn run(&self) -> Result<ExitCode> {
        match *self {
            Self::Mate { ref common, check } => {
                run(common, Question::Mate { check, variations: common.output.is_some() })
            }
            Self::Brinkmate { ref common, plies, defences } => {
                // A line ends with the attacker's move, so its length is odd.
                let plies = usize::from(plies - 1 + plies % 2);
                let defences = defences || common.output.is_some();
                run(common, Question::Brinkmate { plies, defences })
            }
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A position, which `moves ...` may follow, or a file of positions, diagrams or records
    #[arg(value_name = "SFEN|FILE")]
    problems: OsString,
    /// The time for each problem
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = positive_seconds)]
    timeout: Duration,
    /// The most nodes for each problem
    #[arg(long, value_name = "N", value_parser = within::<u64>(1..))]
    nodes: Option<u64>,
    /// The megabytes that the tables may grow to, shared among the threads
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    #[arg(value_parser = within::<u32>(1..=MAX_MEGABYTES))]
    hash: u32,
    /// The threads, shared among the problems [default: one for each core]
    #[arg(long, value_name = "N", value_parser = super::threads::parse)]
    threads: Option<u16>,
    /// Stop at the first solution found, which may not be the shortest
    #[arg(long)]
    any: bool,
    /// How moves are printed [default: usi, or japanese in Japanese]
    #[arg(long, ignore_case = true)]
    notation: Option<MoveStyle>,
    /// Also save the solutions with their variations, as KIF or as the extension says
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON for each problem instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    replacing: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
}

fn run(arguments: &Arguments, question: Question) -> Result<ExitCode> {
    let problems = match written_position(&arguments.problems) {
        Some(text) => vec![problems::of_position(text, question)?],
        None => {
            let file = arguments.input.open(arguments.problems.as_ref(), MAX_FILE_BYTES)?;
            problems::of_file(&file, question)?
        }
    };
    let mut records = Vec::new();
    let output = arguments.output.as_ref().map(|path| claim(path, arguments)).transpose()?;
    if let Some(file) = &output {
        file.foresee(problems.iter(), |problem, old| problem.position == old.start)?;
    }
    let (language, mut stdout) = (Language::current(), Report::new(output.is_some()));
    let printer = Printer::new(language, arguments.notation, question);
    let (status, mut totals) = (Status::new(problems.len(), language), Totals::default());
    let batch = Batch {
        threads: super::threads::thread_count(arguments.threads),
        // Threads on one problem would spoil the same answer on every run that `--nodes` is for.
        shares_problems: arguments.threads.is_some() || arguments.nodes.is_none(),
        megabytes: arguments.hash as usize,
        time: arguments.timeout,
        nodes: arguments.nodes,
        takes_any: arguments.any,
        progress: &|progress| status.show(progress),
    };
    let result = batch.run(&problems, question, |problem, solution| {
        totals.add(&solution);
        if output.is_some() {
            records.push(record::of(problem, &solution, language));
        }
        let text = if arguments.json {
            json::line(problem, &solution, question)? + "\n"
        } else {
            printer.report(problem, &solution)
        };
        status.bar.inc(1);
        Ok(status.bar.suspend(|| stdout.print(&text))?)
    });
    status.bar.finish_and_clear();
    result?;
    if let Some(mut file) = output
        && let Some(warning) = file.save(&records)?
    {
        let _ = writeln!(io::stderr(), "{}", language.warning(&warning));
    }
    if !arguments.json && problems[0].line.is_some() {
        stdout.print(&format!("{}\n", printer.totals(&totals)))?;
    }
    stdout.finish()?;
    Ok(if totals.all_decided() { ExitCode::SUCCESS } else { UNDECIDED.into() })
}

/// Refuses a bad `path` before any time goes to solving.
fn claim(path: &Path, arguments: &Arguments) -> Result<RecordOutput> {
    ensure!(
        !is_same_file(path, arguments.problems.as_ref()),
        say!(Language::current(), "mate-same-file")
    );
    let format = Format::of_path(path).unwrap_or(Format::Kif);
    ensure!(
        matches!(format, Format::Kif | Format::Ki2 | Format::Jkf),
        say!(Language::current(), "mate-format")
    );
    RecordOutput::claim(path, format, arguments.replacing.consent(&[]), record::keeps)
}

/// A line on standard error, which shows only on a terminal.
struct Status {
    bar: ProgressBar,
    language: Language,
}

impl Status {
    fn new(problems: usize, language: Language) -> Self {
        let done = say!(language, "mate-status-done", done = "{pos}", all = "{len}");
        let style = ProgressStyle::with_template(&(done + "{wide_msg}"));
        let bar = ProgressBar::new(problems as u64);
        Self { bar: bar.with_style(style.expect("the template is valid")), language }
    }

    fn show(&self, progress: &Progress) {
        self.bar.set_message(say!(
            self.language,
            "mate-status",
            seconds = progress.elapsed.as_secs(),
            nodes = progress.nodes,
            depth = progress.depth,
            percent = progress.permille_full / 10,
            plies = progress.line.len(),
        ));
    }
}
