//! Arguments and printing. This is the binary's entry point, not part of the library's API.

use std::process::ExitCode;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::SUCCESS
}
