//! `engine_options.txt` and `eval_options.txt`, whose values override all others, as in YaneuraOu.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use super::files::locate;
use super::options::{self, Kind, Options};
use super::{Event, Listener};
use crate::board::excerpt;
use crate::util::text::{content_lines, read_file};

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct OptionFiles {
    /// Whether to look for `engine_options.txt`, which is meant for the engine under a GUI.
    pub reads_engine_options: bool,
    engine: Option<OptionFile>,
    eval: Option<OptionFile>,
}

struct OptionFile {
    path: PathBuf,
    text: String,
    /// The lines that can be obeyed.
    values: Vec<(&'static str, String)>,
}

impl OptionFiles {
    /// `requested`, with the values of the files as they were last read.
    pub fn apply(&self, requested: &Options) -> Options {
        let mut options = requested.clone();
        for (name, value) in self.engine.iter().chain(&self.eval).flat_map(|file| &file.values) {
            options.set(name, value).expect("the value was tried when it was read");
        }
        options
    }

    /// Reads the files again, and tells what a new or changed one sets.
    ///
    /// A bad value beside a network is an error: with a wrong `FV_SCALE` it would play nonsense.
    pub fn read(&mut self, requested: &Options, listener: &Listener) -> Result<()> {
        let tell = |text: String| listener(Event::Message(text));
        let warn = |error: Error| -> Result<()> {
            tell(format!("{error:#}"));
            Ok(())
        };
        let (old_engine, old_eval) = (self.engine.take(), self.eval.take());
        if self.reads_engine_options
            && let Ok(path) = locate("options", &["engine_options.txt"])
        {
            match OptionFile::read(path, old_engine, &tell, warn) {
                Ok(file) => self.engine = Some(file),
                Err(error) => warn(error)?,
            }
        }
        if let Ok(Some(network)) = self.apply(requested).network().file()
            && let path = network.with_file_name("eval_options.txt")
            && path.exists()
        {
            self.eval = Some(OptionFile::read(path, old_eval, &tell, Err)?);
        }
        Ok(())
    }
}

impl OptionFile {
    fn read(
        path: PathBuf,
        old: Option<Self>,
        tell: &dyn Fn(String),
        on_bad_value: impl Fn(Error) -> Result<()>,
    ) -> Result<Self> {
        let text = read_file(&path, MAX_FILE_BYTES)?;
        if let Some(old) = old.filter(|old| old.path == path && old.text == text) {
            return Ok(old);
        }
        let values = parse(&path, &text, tell, on_bad_value)?;
        Ok(Self { path, text, values })
    }
}

pub(super) fn parse(
    path: &Path,
    text: &str,
    tell: &dyn Fn(String),
    on_bad_value: impl Fn(Error) -> Result<()>,
) -> Result<Vec<(&'static str, String)>> {
    let (mut values, mut trial) = (Vec::new(), Options::new());
    for (number, line) in content_lines(text).filter(|(_, line)| !line.starts_with("//")) {
        let place = format!("{}, line {number}", path.display());
        let (name, rest) = name_and_rest(line);
        let Some((name, kind)) = options::find(name) else {
            // The file may have been written for an engine with other options.
            let unknown = || format!("unknown option {:?}", excerpt(name));
            tell(format!("{place}: {}", options::why_unneeded(name).unwrap_or_else(unknown)));
            continue;
        };
        // Only a path has spaces. After any other value, the rest of the line is a remark.
        let is_path = matches!(kind, Kind::Text(_) | Kind::File(_));
        let value = if is_path { rest } else { rest.split_whitespace().next().unwrap_or("") };
        match trial.set(name, value).with_context(|| place.clone()) {
            Ok(()) => {
                tell(format!("{place} sets {name} to {value}"));
                values.push((name, value.to_owned()));
            }
            Err(error) => on_bad_value(error)?,
        }
    }
    Ok(values)
}

/// Splits `NAME VALUE`, `NAME=VALUE` or `option name NAME type TYPE default VALUE`.
fn name_and_rest(line: &str) -> (&str, &str) {
    let is_separator = |symbol: char| symbol == '=' || symbol.is_whitespace();
    let first_word = |text| {
        let (word, rest) = str::split_once(text, is_separator).unwrap_or((text, ""));
        (word, rest.trim_start_matches(is_separator))
    };
    match first_word(line) {
        ("option", rest) => {
            let (name, rest) = first_word(first_word(rest).1);
            (name, rest.split_once("default").map_or("", |(_, value)| value.trim()))
        }
        plain => plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_line_is_read() {
        let text = "# a title\n// a remark\nfv_scale 24 // as published\nThreads = 2\nUnknown 1\n\
            option name USI_Hash type spin default 256 min 1 max 9\nBookFile=my book.db";
        let values = parse(Path::new("f"), text, &drop, Err).unwrap();
        let expected =
            [("FV_SCALE", "24"), ("Threads", "2"), ("USI_Hash", "256"), ("BookFile", "my book.db")];
        assert_eq!(values, expected.map(|(name, value)| (name, value.to_owned())));
        let error = parse(Path::new("f"), "\nFV_SCALE", &drop, Err).unwrap_err();
        assert!(format!("{error:#}").starts_with("f, line 2: FV_SCALE must be a whole number"));
    }
}
