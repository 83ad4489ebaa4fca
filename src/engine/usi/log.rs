//! `DebugLogFile`: every line to and from the GUI, with its time.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Error, Result, ensure};

use crate::util::text::{head, one_line};

/// Until a file has opened, nothing here asks for the date or the process, which a browser lacks.
#[derive(Default)]
pub struct TrafficLog {
    name: String,
    file: Option<File>,
    failure: Option<Error>,
}

impl TrafficLog {
    /// Writes to the file `name` from now on, or to none if that is empty. A failure, of this or of
    /// an earlier write, is returned once, and ends the log.
    pub fn follow(&mut self, name: &str) -> Result<()> {
        if name != self.name {
            *self = Self { name: name.to_owned(), ..Self::default() };
            match (!name.is_empty()).then(|| open(Path::new(name))).transpose() {
                Ok(file) => self.file = file,
                Err(error) => self.failure = Some(error),
            }
        }
        self.failure.take().map_or(Ok(()), Err).with_context(|| format!("cannot log to {name}"))
    }

    /// `direction` is `>` for the GUI's lines and `<` for ours.
    pub fn write(&mut self, direction: char, line: &str) {
        let Some(file) = &mut self.file else { return };
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        // One write for each line, so that two engines can share a file.
        let entry = format!("{time} {} {direction} {}\n", std::process::id(), one_line(line));
        if let Err(error) = file.write_all(entry.as_bytes()) {
            (self.file, self.failure) = (None, Some(error.into()));
        }
    }
}

/// A slip in a GUI's file dialog must not spoil a network or a record.
fn open(path: &Path) -> Result<File> {
    ensure!(!path.exists() || path.is_file(), "it is not a regular file");
    let head = head(path)?;
    let text = String::from_utf8_lossy(&head);
    let is_log =
        text.split_once(' ').is_some_and(|(time, _)| humantime::parse_rfc3339(time).is_ok());
    ensure!(head.is_empty() || is_log, "it holds something other than such a log");
    Ok(File::options().append(true).create(true).open(path)?)
}
