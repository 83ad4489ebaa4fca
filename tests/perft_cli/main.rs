//! `hisshi perft`, run as its users run it.

#![cfg(feature = "cli")]

mod against;
mod count;
#[path = "../faults/mod.rs"]
mod faults;
mod mock;
#[path = "../naive/mod.rs"]
mod naive;
#[path = "../program/mod.rs"]
mod program;
mod suite;

use std::process::Command;

use program::{HISSHI, Run};

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
const SUITE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/perft-suite.txt");
const COUNTS_DIFFER: i32 = 3;

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(HISSHI);
    command.arg("perft").args(arguments);
    command
}

fn perft(arguments: &[&str]) -> Run {
    Run::of(&mut command(arguments))
}
