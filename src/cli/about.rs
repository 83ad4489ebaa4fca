//! What the program tells about itself: examples, its version and its completions.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

use crate::board::CodePath;
use crate::engine::eval::Network;

pub const EXAMPLES: &str = "\
Examples:
  hisshi play --level 5k                      Play in the terminal
  hisshi review game.kif --html game.html     See where a game was won and lost
  hisshi mate problem.kif                     Solve a mating problem
  hisshi convert game.kif --to csa            Write a record in another format
  hisshi book probe \"startpos moves 7g7f\"     List the book's replies
  hisshi perft 4 --against ./my-engine        Check another move generator
  hisshi match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 100";

pub fn version() -> Result<ExitCode> {
    let (path, network) = (CodePath::active(), Network::built_in("")?.description());
    let version = env!("CARGO_PKG_VERSION");
    writeln!(io::stdout(), "hisshi {version}\ncode path: {path}\nnetwork: {network}")?;
    Ok(ExitCode::SUCCESS)
}

pub fn completions(shell: Shell, mut command: clap::Command) -> Result<ExitCode> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "hisshi", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
