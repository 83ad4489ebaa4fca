//! Arguments and printing. This is the binary's entry point, not part of the library's API.

mod about;
mod book;
mod convert;
mod csa;
mod engine_options;
mod inputs;
mod judge;
mod learn;
mod match_command;
mod match_values;
mod mate;
mod openbench;
mod outputs;
mod perft;
mod play;
mod review;
mod selfplay;
mod threads;
mod train;
mod usage;
mod values;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::board::CodePath;
use crate::tools::language::{Language, say};

/// The commands for players, which speak their language. The others speak English.
const TRANSLATED: [&str; 4] = ["play", "review", "mate", "brinkmate"];

/// A shogi engine. With no command it speaks USI on standard input and output.
#[derive(Parser)]
#[command(after_help = about::EXAMPLES)]
struct Arguments {
    /// Print the version, the instructions in use and the built-in network
    #[arg(short = 'V', long)]
    version: bool,
    /// The language of review, play, mate and brinkmate [default: the system's]
    #[arg(long, global = true, ignore_case = true, display_order = 900)]
    lang: Option<Language>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(Box<play::Arguments>),
    /// Analyse a game: turning points, better moves, missed mates and accuracy
    Review(review::Arguments),
    /// Search fixed positions, and print the nodes and the speed
    Bench(openbench::BenchArguments),
    /// Print varied, balanced opening positions
    Genfens(openbench::GenfensArguments),
    /// Print the search's numbers as input for SPSA
    #[cfg(feature = "tune")]
    Tunables,
    /// Count the move sequences of a given length
    Perft(Box<perft::Arguments>),
    #[command(flatten)]
    Solve(mate::Command),
    /// Convert game records and training data between formats
    Convert(Box<convert::Arguments>),
    /// Build, import, merge and probe opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Play USI engines against each other, and report Elo
    Match(Box<match_command::Arguments>),
    /// Play games against itself, as data for training
    Selfplay(selfplay::Arguments),
    /// Train a network
    Train(train::Arguments),
    /// Improve a network in rounds of self-play, training and a match
    Learn(Box<learn::Arguments>),
    /// Count how often a short search sees which side is ahead
    Judge(judge::Arguments),
    /// Play on a CSA server, such as floodgate
    Csa(csa::Arguments),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let arguments = openbench::split_command(match_command::double_dashes(std::env::args_os()));
    let language = language_of(&arguments);
    let matches = language.help(Arguments::command(), &TRANSLATED).try_get_matches_from(arguments);
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        Err(error) if language == Language::English || !error.use_stderr() => error.exit(),
        Err(error) => {
            let _ = writeln!(io::stderr(), "{}", usage::in_japanese(&error));
            return ExitCode::from(2);
        }
    };
    match run(arguments) {
        Ok(code) => code,
        // The reader has all that it wanted, as with `| head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "{}",
                say!(language, "failure", text = language.error(&error))
            );
            ExitCode::FAILURE
        }
    }
}

/// The language of this run's help and errors, which must be known before the arguments are parsed.
fn language_of(arguments: &[OsString]) -> Language {
    let words = arguments.iter().skip(1).map(|word| word.to_str().unwrap_or_default());
    let mut words = words.take_while(|&word| word != "--");
    let mut command = None;
    while let Some(word) = words.next() {
        let value = if word == "--lang" { words.next() } else { word.strip_prefix("--lang=") };
        match value.map(|value| Language::from_str(value, true)) {
            Some(Ok(language)) => language.choose(),
            Some(Err(_)) => {}
            None if command == Some("help") => command = Some(word),
            None => command = command.or(Some(word)),
        }
    }
    match command {
        Some("help" | "--help" | "-h") => Language::current(),
        Some(command) if TRANSLATED.contains(&command) => Language::current(),
        _ => Language::English,
    }
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    check_code_path()?;
    match arguments.command {
        _ if arguments.version => about::version(),
        Some(Command::Completions { shell }) => about::completions(shell, Arguments::command()),
        Some(Command::Bench(arguments)) => openbench::bench(&arguments),
        Some(Command::Genfens(arguments)) => openbench::genfens(&arguments),
        #[cfg(feature = "tune")]
        Some(Command::Tunables) => openbench::tunables(),
        Some(Command::Selfplay(arguments)) => selfplay::run(&arguments),
        Some(Command::Train(arguments)) => train::run(&arguments),
        Some(Command::Learn(arguments)) => learn::run(&arguments),
        Some(Command::Judge(arguments)) => judge::run(&arguments),
        None => {
            crate::engine::usi::run()?;
            Ok(ExitCode::SUCCESS)
        }
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Solve(command)) => command.run(),
        Some(Command::Convert(arguments)) => convert::run(&arguments),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Match(arguments)) => match_command::run(*arguments),
        Some(Command::Csa(arguments)) => csa::run(&arguments),
    }
}

/// Only a bare error counts: one with context comes from some other pipe or socket.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let bare = error.chain().next().and_then(|first| first.downcast_ref::<io::Error>());
    bare.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The library ignores a path that it cannot run; a user should hear of it.
fn check_code_path() -> Result<()> {
    let wanted = std::env::var_os(CodePath::VARIABLE).unwrap_or_default();
    let available: Vec<_> = CodePath::available().iter().map(CodePath::to_string).collect();
    ensure!(
        wanted.is_empty() || available.iter().any(|name| wanted == name.as_str()),
        "{} is {wanted:?}, but this processor runs only: {}",
        CodePath::VARIABLE,
        available.join(", ")
    );
    Ok(())
}
