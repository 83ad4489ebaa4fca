//! `hisshi csa`: its flags.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;

use super::engine_options::EngineOptions;
use super::values::positive_seconds;
use crate::tools::csa::{Client, Log, Login, Player, Retry, Server};
use crate::util::text::read_file;

/// There is no flag for the password itself, as other users can read a command line.
const PASSWORD_VARIABLE: &str = "HISSHI_CSA_PASSWORD";
const MAX_PASSWORD_FILE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub struct Arguments {
    /// The server's name or address
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    host: String,
    /// The server's port
    #[arg(long, default_value_t = 4081, value_parser = value_parser!(u16).range(1..))]
    port: u16,
    /// The name to log in with
    #[arg(long)]
    name: String,
    /// A file that holds the password; without it, HISSHI_CSA_PASSWORD is read
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Stop once this many games have a result
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Keep a record of each game here
    #[arg(long, default_value = ".", value_name = "FOLDER")]
    records: PathBuf,
    #[command(flatten)]
    options: EngineOptions,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Send the score and the expected line with each move, as floodgate allows
    #[arg(long)]
    comments: bool,
    /// Send an empty line after sending nothing for this long: at least 30, or 0 for never
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    keep_alive: Duration,
    /// Drop the connection when the server is this late with something that is due
    #[arg(long, default_value = "120", value_name = "SECONDS", value_parser = positive_seconds)]
    timeout: Duration,
    /// Give up after this many retries in a row
    #[arg(long, default_value_t = 20)]
    retries: u32,
    /// The wait before the first retry; it then doubles, up to five minutes
    #[arg(long, default_value = "10", value_name = "SECONDS", value_parser = positive_seconds)]
    retry_delay: Duration,
    /// Do not show each move, the clocks and the board
    #[arg(long)]
    quiet: bool,
    /// Print every line sent and received, with the password hidden
    #[arg(long)]
    verbose: bool,
}

fn seconds(text: &str) -> Result<Duration> {
    if text == "0" { Ok(Duration::ZERO) } else { Ok(positive_seconds(text)?) }
}

fn password(file: Option<&Path>) -> Result<String> {
    match file {
        Some(path) => Ok(read_file(path, MAX_PASSWORD_FILE_BYTES)?.trim().to_owned()),
        // Not `env::var`, whose error would quote the value.
        None => std::env::var_os(PASSWORD_VARIABLE)
            .map(|value| value.to_string_lossy().trim().to_owned())
            .with_context(|| format!("set {PASSWORD_VARIABLE}, or give --password-file")),
    }
}

pub fn run(args: &Arguments) -> Result<ExitCode> {
    let login = Login::new(&args.name, &password(args.password_file.as_deref())?)?;
    let server = Server {
        host: args.host.clone(),
        port: args.port,
        timeout: args.timeout,
        keep_alive: (!args.keep_alive.is_zero())
            .then(|| args.keep_alive.max(Server::MIN_KEEP_ALIVE)),
    };
    let player = Player::new(&args.options.pairs, args.ponder)?;
    // A thread prints, so that a game outlives a reader that pauses or goes away.
    let (sender, lines) = mpsc::channel::<String>();
    let printer = thread::Builder::new()
        .spawn(|| lines.into_iter().for_each(|line| drop(writeln!(std::io::stdout(), "{line}"))))
        .context("cannot start a thread")?;
    let print = move |text: &str| drop(sender.send(text.to_owned()));
    if let Some(interval) = server.keep_alive.filter(|&interval| interval != args.keep_alive) {
        print(&format!(
            "--keep-alive is raised to {interval:?}, the least that the protocol allows"
        ));
    }
    let client = Client {
        server: &server,
        log: Log { print: &print, login: &login, verbose: args.verbose, shows_game: !args.quiet },
        player,
        retry: Retry { limit: args.retries, first_delay: args.retry_delay },
        records: args.records.clone(),
        comments: args.comments,
    };
    let outcome = client.run(args.games);
    drop(print);
    let _ = printer.join();
    outcome.map(|()| ExitCode::SUCCESS)
}
