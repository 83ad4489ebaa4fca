//! Running the binary in a folder.

use std::path::Path;
use std::process::Command;

pub const HISSHI: &str = env!("CARGO_BIN_EXE_hisshi");
pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// Standard output, or else standard error.
pub fn run(folder: impl AsRef<Path>, arguments: &str) -> Result<String, String> {
    let output =
        Command::new(HISSHI).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}
