//! Running the binary.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const HISSHI: &str = env!("CARGO_BIN_EXE_hisshi");
pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        // The system's language must not decide what a test reads.
        if command.get_envs().all(|(name, _)| name != "HISSHI_LANG") {
            command.env("HISSHI_LANG", "en");
        }
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let status = output.status.code().unwrap();
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The standard output of a run that ended with `status` and had no complaint.
    #[track_caller]
    pub fn text(&self, status: i32) -> &str {
        assert_eq!((self.status, &*self.stderr), (status, ""), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        serde_json::from_str(self.text(status)).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(matches!(self.status, 1 | 2) && self.stdout.is_empty(), "{self:?}");
        assert!(self.stderr.contains(cause), "no {cause:?} in {self:?}");
    }
}

/// `arguments` are split at spaces.
pub fn run_in(folder: impl AsRef<Path>, arguments: &str) -> Run {
    Run::of(Command::new(HISSHI).current_dir(folder).args(arguments.split(' ')))
}

/// Standard output, or else standard error.
pub fn run(folder: impl AsRef<Path>, arguments: &str) -> Result<String, String> {
    let Run { status, stdout, stderr } = run_in(folder, arguments);
    if status == 0 { Ok(stdout) } else { Err(stderr) }
}

pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    std::iter::repeat_with(|| {
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        sleep(Duration::from_millis(2));
        attempt()
    })
    .find_map(|found| found)
    .unwrap()
}
