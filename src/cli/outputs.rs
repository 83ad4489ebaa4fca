//! What the commands that write records and books share.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use crate::util::output::Consent;

// A doc comment here would become a command's help.
#[derive(Clone, Copy, clap::Args)]
pub struct OutputOptions {
    /// Replace the output even if games, positions or book moves in it would be lost
    #[arg(long)]
    force: bool,
}

impl OutputOptions {
    /// `inputs` are the files whose content goes into the output.
    pub fn consent(self, inputs: &[PathBuf]) -> Consent<'_> {
        Consent { inputs, force: self.force }
    }
}

/// Standard output, whose failure must not cost the files that the command has yet to write.
pub struct Report {
    has_files: bool,
    failure: Option<io::Error>,
}

impl Report {
    pub fn new(has_files: bool) -> Self {
        Self { has_files, failure: None }
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if self.has_files => self.failure = Some(error),
            printed => printed?,
        }
        Ok(())
    }

    /// Call this once the files are written. A reader that has had enough, as `head` does, is no fault.
    pub fn finish(self) -> io::Result<()> {
        self.failure.filter(|error| error.kind() != ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }
}
