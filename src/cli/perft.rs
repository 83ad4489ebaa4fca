//! `hisshi perft`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;

use crate::board::{Game, Leaves, Perft};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many plies to count
    depth: u32,
    /// The position
    #[arg(long, default_value = "startpos")]
    sfen: Game,
    /// How much work the last ply does
    #[arg(long, default_value = "count", value_parser = ["count", "list", "play"])]
    leaves: String,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let leaves = match arguments.leaves.as_str() {
        "list" => Leaves::List,
        "play" => Leaves::Play,
        _ => Leaves::Count,
    };
    let start = Instant::now();
    let counts =
        Perft { leaves, ..Perft::default() }.run(arguments.sfen.position(), arguments.depth)?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    writeln!(io::stdout(), "Time: {milliseconds:.3} ms\nNodes searched: {}", counts.total)?;
    Ok(ExitCode::SUCCESS)
}
