//! Writing games in any format and encoding.

use std::borrow::Borrow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::error::ReadError;
use super::model::Record;
use super::steps::{after, plies};
use super::{csa, jkf, kif, usi};
use crate::formats::extension;
use crate::util::text::to_shift_jis;

/// A format to write. Reading tells the format from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Numbered moves with their origins
    Kif,
    /// Moves as books print them, without times
    Ki2,
    /// The Computer Shogi Association's format, without variations: 2.2, or 3.0 for milliseconds
    Csa,
    /// The same, always in version 2.2, with whole seconds
    #[cfg_attr(feature = "cli", value(name = "csa2.2", aliases = ["csa22", "csa2"]))]
    Csa22,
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
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Kif,
        Self::Ki2,
        Self::Csa,
        Self::Csa22,
        Self::Jkf,
        Self::Usi,
        Self::Sfen,
        Self::Bod,
    ];

    /// The format that the name of a file suggests.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of_extension(&extension(path))
    }

    /// The format of a file that ends in a dot and `extension`, such as `kif`, in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "kif" | "kifu" => Self::Kif,
            "ki2" | "ki2u" => Self::Ki2,
            "csa" => Self::Csa,
            "csa2" | "csa22" => Self::Csa22,
            "jkf" | "json" => Self::Jkf,
            "usi" => Self::Usi,
            "sfen" => Self::Sfen,
            "bod" => Self::Bod,
            _ => return None,
        })
    }

    /// Whether it holds names, headers and comments.
    pub(crate) fn has_notes(self) -> bool {
        !matches!(self, Self::Usi | Self::Sfen | Self::Bod)
    }
}

/// An encoding to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Encoding {
    /// It holds every character
    #[default]
    #[cfg_attr(feature = "cli", value(name = "utf-8", alias = "utf8"))]
    Utf8,
    /// What older programs expect of .kif and .ki2
    #[cfg_attr(feature = "cli", value(name = "shift_jis", aliases = ["shift-jis", "sjis"]))]
    ShiftJis,
}

/// Why a game could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Shift_JIS lacks this character of the game.
    #[error("Shift_JIS cannot hold {character:?} (U+{code:04X})", character = .0, code = u32::from(*.0))]
    Unencodable(char),
    /// JSON has no other encoding.
    #[error("JKF is always in UTF-8")]
    JkfNeedsUtf8,
    /// The game has a pass, and this format has no way to write one.
    #[error("the game has a pass, which {} cannot hold; KIF and KI2 can", if *.0 == Format::Jkf { "JKF" } else { "CSA" })]
    Pass(Format),
}

/// Writes games one after another, each as soon as it is given.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    format: Format,
    encoding: Encoding,
    is_first: bool,
}

impl<W: Write> Writer<W> {
    /// A writer that has written nothing yet.
    pub fn new(output: W, format: Format, encoding: Encoding) -> Self {
        Self { output, format, encoding, is_first: true }
    }

    /// Writes as much of `record` as the format holds.
    pub fn write(&mut self, record: &Record) -> Result<(), WriteError> {
        let text = self.text(record)?;
        match self.encoding {
            Encoding::Utf8 => self.output.write_all(text.as_bytes())?,
            Encoding::ShiftJis => {
                self.output.write_all(&to_shift_jis(&text).map_err(WriteError::Unencodable)?)?;
            }
        }
        self.is_first = false;
        Ok(())
    }

    fn text(&self, record: &Record) -> Result<String, WriteError> {
        let (kif_name, csa_name) = match self.encoding {
            Encoding::Utf8 => ("UTF-8", "UTF-8"),
            Encoding::ShiftJis if self.format == Format::Jkf => Err(WriteError::JkfNeedsUtf8)?,
            Encoding::ShiftJis => ("Shift_JIS", "SHIFT_JIS"),
        };
        let declared =
            |name, text: String| format!("#{name} version=2.0 encoding={kif_name}\n{text}");
        let in_csa = |has_millis| (csa::GAME_SEPARATOR, csa::text_in(record, csa_name, has_millis));
        let last = || plies(&record.main).fold(record.start, |position, ply| after(&position, ply));
        let (separator, text) = match self.format {
            Format::Kif => ("\n", declared("KIF", kif::kif_text(record))),
            // Kifu-for-JS rejects the declaration, but reads only one game. It tells the others apart.
            Format::Ki2 if self.is_first => ("", kif::ki2_text(record)),
            Format::Ki2 => ("\n", declared("KI2", kif::ki2_text(record))),
            Format::Csa | Format::Csa22 if record.first_pass().is_some() => {
                Err(WriteError::Pass(self.format))?
            }
            Format::Jkf if record.main.has_pass() => Err(WriteError::Pass(self.format))?,
            Format::Csa => in_csa(true),
            Format::Csa22 => in_csa(false),
            Format::Jkf => ("", jkf::record_text(record)),
            Format::Usi => ("", usi::record_text(record)),
            Format::Sfen => ("", format!("{}\n", last())),
            Format::Bod => ("\n", kif::diagram_text(&last())),
        };
        Ok(if self.is_first { text } else { separator.to_owned() + &text })
    }
}

impl Record {
    /// As much of it as `format` holds. A [`Writer`] also writes Shift_JIS, and several games.
    pub fn to_text(&self, format: Format) -> Result<String, WriteError> {
        Writer::new(io::sink(), format, Encoding::Utf8).text(self)
    }
}

/// Writes all of `records`, in the memory of one.
pub fn write_all(
    output: impl Write,
    format: Format,
    encoding: Encoding,
    records: impl Iterator<Item = Result<impl Borrow<Record>, ReadError>>,
) -> Result<()> {
    let mut writer = Writer::new(BufWriter::new(output), format, encoding);
    for record in records {
        writer.write(record?.borrow())?;
    }
    Ok(writer.output.flush()?)
}
