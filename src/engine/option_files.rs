//! `engine_options.txt` and `eval_options.txt`, whose values override all others, as in YaneuraOu,
//! and its `engine_option_profile.txt`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail};

use super::files::{exists, locate, read_text};
use super::host::Host;
use super::options::{self, Kind, LOG_FILE, Options, PROFILE};
use super::{Event, Listener};
use crate::board::excerpt;
use crate::util::text::content_lines;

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
    pub fn read(
        &mut self,
        requested: &Options,
        listener: &Listener,
        host: &dyn Host,
    ) -> Result<()> {
        let tell = |text: String| listener(Event::Message(text));
        let warn = |error: Error| -> Result<()> {
            tell(format!("{error:#}"));
            Ok(())
        };
        let (old_engine, old_eval) = (self.engine.take(), self.eval.take());
        if self.reads_engine_options
            && let Ok(path) = locate(host, "options", &["engine_options.txt"])
        {
            match OptionFile::read(host, path, old_engine, requested, &tell, warn) {
                Ok(file) => self.engine = Some(file),
                Err(error) => warn(error)?,
            }
        }
        if let Ok(Some(network)) = self.apply(requested).network().file(host)
            && let path = network.with_file_name("eval_options.txt")
            && exists(host, &path)
        {
            let file = OptionFile::read(host, path, old_eval, requested, &tell, Err)?;
            // It comes with someone else's network, so it must not choose a file to write.
            if file.values.iter().any(|&(name, _)| name == LOG_FILE) {
                bail!("{} may not set {LOG_FILE}", file.path.display());
            }
            self.eval = Some(file);
        }
        Ok(())
    }
}

impl OptionFile {
    fn read(
        host: &dyn Host,
        path: PathBuf,
        old: Option<Self>,
        requested: &Options,
        tell: &dyn Fn(String),
        on_bad_value: impl Fn(Error) -> Result<()>,
    ) -> Result<Self> {
        let text = read_text(host, &path)?;
        if let Some(old) = old.filter(|old| old.path == path && old.text == text) {
            return Ok(old);
        }
        let values = parse((&path, &text), requested.clone(), tell, on_bad_value)?;
        Ok(Self { path, text, values })
    }
}

/// Whether there is a profile that asks for `BOOK_OPTIONS=V2`.
pub fn wants_book_options_per_side(host: &dyn Host) -> Result<bool> {
    let Ok(path) = locate(host, "profile", &[PROFILE]) else { return Ok(false) };
    parse_profile(&read_text(host, &path)?).with_context(|| path.display().to_string())
}

pub(super) fn parse_profile(text: &str) -> Result<bool> {
    let mut is_per_side = false;
    for (number, name, rest) in entries(text) {
        match (&*name.to_ascii_uppercase(), &*first_word(rest).to_ascii_uppercase()) {
            ("BOOK_OPTIONS_V2", _) | ("BOOK_OPTIONS", "V2" | "2") => is_per_side = true,
            ("BOOK_OPTIONS", "V1" | "1") => is_per_side = false,
            ("BOOK_OPTIONS", _) => bail!("line {number}: BOOK_OPTIONS must be V1 or V2"),
            _ => {}
        }
    }
    Ok(is_per_side)
}

/// The values that a file sets. Each is tried on `trial`.
pub(super) fn parse(
    (path, text): (&Path, &str),
    mut trial: Options,
    tell: &dyn Fn(String),
    on_bad_value: impl Fn(Error) -> Result<()>,
) -> Result<Vec<(&'static str, String)>> {
    let mut values = Vec::new();
    for (number, name, rest) in entries(text) {
        let place = format!("{}, line {number}", path.display());
        let note = trial.why_unneeded(name);
        let (None, Some((name, kind))) = (&note, options::find(name)) else {
            // The file may have been written for an engine with other options.
            let unknown = || format!("unknown option {:?}", excerpt(name));
            tell(format!("{place}: {}", note.unwrap_or_else(unknown)));
            continue;
        };
        // Only a path has spaces. After any other value, the rest of the line is a remark.
        let is_path = matches!(kind, Kind::Text(_) | Kind::File(_));
        let value = if is_path { leading_path(rest) } else { first_word(rest) };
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

/// The number, the name and the rest of each line that is no comment.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    content_lines(text).filter(|(_, line)| !line.starts_with("//")).map(|(number, line)| {
        let (name, rest) = name_and_rest(line);
        (number, name, rest)
    })
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or("")
}

/// What `text` has in quotes, or else before any comment or pasted list of `var`s.
fn leading_path(text: &str) -> &str {
    if let Some((quoted, _)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return quoted;
    }
    let mut length = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        let is_comment = piece.starts_with('#') || piece.starts_with("//");
        // The first word may be a path such as `//server/books`.
        let ends_path = match length {
            0 => matches!(piece.trim_end(), "#" | "//"),
            _ => is_comment || piece.trim_end() == "var",
        };
        if ends_path {
            break;
        }
        length += piece.len();
    }
    text[..length].trim_end()
}

/// Splits `NAME VALUE`, `NAME=VALUE` or `option name NAME type TYPE default VALUE`.
fn name_and_rest(line: &str) -> (&str, &str) {
    let is_separator = |symbol: char| symbol == '=' || symbol.is_whitespace();
    let split = |text| {
        let (word, rest) = str::split_once(text, is_separator).unwrap_or((text, ""));
        (word, rest.trim_start_matches(is_separator))
    };
    match split(line) {
        ("option", rest) => {
            let (name, rest) = split(split(rest).1);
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
        let values = parse((Path::new("f"), text), Options::new(), &drop, Err).unwrap();
        let expected =
            [("FV_SCALE", "24"), ("Threads", "2"), ("USI_Hash", "256"), ("BookFile", "my book.db")];
        assert_eq!(values, expected.map(|(name, value)| (name, value.to_owned())));
        let error = parse((Path::new("f"), "\nFV_SCALE"), Options::new(), &drop, Err).unwrap_err();
        assert!(format!("{error:#}").starts_with("f, line 2: FV_SCALE must be a whole number"));
    }

    #[test]
    fn a_path_keeps_its_spaces_but_no_comment_or_list() {
        for (line, path) in [
            ("BookFile no_book // x", "no_book"),
            ("BookFile=my book.db\u{3000}#定跡", "my book.db"),
            ("option name BookFile type combo default no_book var no_book var a.db", "no_book"),
            ("BookDir //server/my books#2 // shared", "//server/my books#2"),
            ("BookDir /var/my variations", "/var/my variations"),
            ("EvalDir \"C:\\nets #2\" // new", "C:\\nets #2"),
            ("EvalDir // none", ""),
        ] {
            let values = parse((Path::new("f"), line), Options::new(), &drop, Err).unwrap();
            assert_eq!(values[0].1, path);
        }
    }

    #[test]
    fn the_last_line_of_a_profile_decides() {
        for (text, is_per_side) in [
            ("BOOK_OPTIONS=V2", true),
            ("# x\nbook_options = 2 // new", true),
            ("BOOK_OPTIONS_V2", true),
            ("BOOK_OPTIONS=V2\nBOOK_OPTIONS v1", false),
            ("// BOOK_OPTIONS=V2", false),
        ] {
            assert_eq!(parse_profile(text).unwrap(), is_per_side, "{text}");
        }
        let error = parse_profile("\nBOOK_OPTIONS=V3").unwrap_err();
        assert_eq!(error.to_string(), "line 2: BOOK_OPTIONS must be V1 or V2");
    }
}
