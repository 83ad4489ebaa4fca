//! `hisshi perft`, run as its users run it.

#![cfg(feature = "engine")]

mod against;
mod count;
#[path = "../faults/mod.rs"]
mod faults;
mod mock;
#[path = "../naive/mod.rs"]
mod naive;
mod suite;

use std::process::Command;

use serde_json::Value;

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
const SUITE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/perft-suite.txt");
const COUNTS_DIFFER: i32 = 3;

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The standard output of a run that ended with `status` and had no complaint.
    #[track_caller]
    fn text(&self, status: i32) -> &str {
        assert_eq!((self.status, &*self.stderr), (status, ""), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    fn json(&self, status: i32) -> Value {
        serde_json::from_str(self.text(status)).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        assert!(matches!(self.status, 1 | 2) && self.stdout.is_empty(), "{self:?}");
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:?}");
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hisshi"));
    command.arg("perft").args(arguments);
    command
}

fn perft(arguments: &[&str]) -> Run {
    Run::of(&mut command(arguments))
}
