//! Writing games in any format and encoding.

use std::path::Path;

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::model::Record;
use super::{csa, jkf, kif};
use crate::util::text::{to_shift_jis, write_atomically};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Numbered moves with their origins
    Kif,
    /// Moves as books print them, without times
    Ki2,
    /// The Computer Shogi Association's format, without variations
    Csa,
    /// JSON Kifu Format
    Jkf,
    /// The main line, as a `position` command
    Usi,
    /// The last position of the main line
    Sfen,
    /// The same, as a board diagram
    Bod,
}

impl Format {
    /// The format that the name of a file suggests.
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "kifu" => Some(Self::Kif),
            "ki2u" => Some(Self::Ki2),
            "json" => Some(Self::Jkf),
            other => Self::from_str(other, false).ok(),
        }
    }

    /// Whether it holds names, headers and comments.
    pub fn has_notes(self) -> bool {
        !matches!(self, Self::Usi | Self::Sfen | Self::Bod)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Encoding {
    #[value(name = "utf-8", alias = "utf8")]
    Utf8,
    #[value(name = "shift_jis", aliases = ["shift-jis", "sjis"])]
    ShiftJis,
}

/// The text of a file of games.
pub struct Output {
    format: Format,
    text: String,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self { format, text: String::new() }
    }

    pub fn push(&mut self, record: &Record) {
        let text = &mut self.text;
        match self.format {
            _ if text.is_empty() => {}
            Format::Kif | Format::Ki2 | Format::Bod => text.push('\n'),
            Format::Csa => text.push_str(csa::GAME_SEPARATOR),
            Format::Jkf | Format::Usi | Format::Sfen => {}
        }
        *text += &match self.format {
            Format::Kif => kif::kif_text(record),
            Format::Ki2 => kif::ki2_text(record),
            Format::Csa => csa::record_text(record),
            Format::Jkf => jkf::record_text(record),
            Format::Usi => format!("position {}\n", record.game()),
            Format::Sfen => format!("{}\n", record.game().position()),
            Format::Bod => kif::diagram_text(record.game().position()),
        };
    }

    /// Fails on a character that `encoding` cannot hold.
    pub fn into_bytes(self, encoding: Encoding) -> Result<Vec<u8>> {
        match encoding {
            Encoding::Utf8 => Ok(self.text.into_bytes()),
            Encoding::ShiftJis => self.in_shift_jis(),
        }
    }

    fn in_shift_jis(&self) -> Result<Vec<u8>> {
        let (declaration, name) = match self.format {
            Format::Jkf => bail!("JKF is always in UTF-8"),
            Format::Csa => (csa::DECLARATION, "SHIFT_JIS"),
            Format::Ki2 => (kif::KI2_DECLARATION, "Shift_JIS"),
            _ => (kif::KIF_DECLARATION, "Shift_JIS"),
        };
        let changed = declaration.replace("UTF-8", name);
        let lines = self.text.split_inclusive('\n');
        to_shift_jis(&String::from_iter(
            lines.map(|line| if line == declaration { &changed } else { line }),
        ))
    }

    /// Without an `encoding`, programs expect Shift_JIS of `.kif`, `.ki2` and `.bod`. If that cannot
    /// hold the text, the file is in UTF-8, and the reason is returned for the user to see.
    pub fn save(self, path: &Path, encoding: Option<Encoding>) -> Result<Option<String>> {
        let expects_shift_jis = matches!(self.format, Format::Kif | Format::Ki2 | Format::Bod)
            && ["kif", "ki2", "bod"].contains(&extension(path).as_str());
        let (bytes, warning) = match encoding {
            None if expects_shift_jis => match self.in_shift_jis() {
                Ok(bytes) => (bytes, None),
                Err(reason) => {
                    let warning = format!("{} is in UTF-8, as {reason}", path.display());
                    (self.text.into_bytes(), Some(warning))
                }
            },
            _ => (self.into_bytes(encoding.unwrap_or(Encoding::Utf8))?, None),
        };
        write_atomically(path, &bytes)?;
        Ok(warning)
    }
}
