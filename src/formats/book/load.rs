//! Telling a book's format from its content, and handing it to that format's reader.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::entry::Entry;
use super::faults::Faults;
use super::lookup::Lookup;
use super::source::{Format, Source};
use super::{apery, compact, db, sbk, ybb};
use crate::board::Position;
use crate::util::text::{check_size, decode, decode_line, head};

/// A file up to this size is read whole, so that all its faults are named when it is opened.
const MAX_SMALL_BYTES: u64 = 4 << 20;
/// UTF-16 has to be converted, and so cannot stay on disk.
const MAX_UTF16_BYTES: u64 = 256 << 20;
/// Of an `.sbk` or `.hbk` book, and of any that is merged.
pub const MAX_WHOLE_BYTES: u64 = 1 << 30;
/// How much of a book tells its format.
const TELLING_BYTES: usize = 4096;

/// Of a book that starts with `head`. Only a tiny `.sbk` book needs its name to be told from Apery's.
pub fn format_of(name: &Path, head: &[u8]) -> Result<Format> {
    ensure!(!head.is_empty(), "it is empty");
    let head = &head[..head.len().min(TELLING_BYTES)];
    let is_binary = head.iter().any(|byte| matches!(byte, ..b'\t' | 0x0e..0x1a));
    let format = match () {
        () if head.starts_with(ybb::SIGNATURE) => Some(Format::Ybb),
        () if head.starts_with(compact::SIGNATURE) => Some(Format::Hbk),
        () if !is_binary => Some(Format::Db),
        () if apery::starts(head) && !has_extension(name, "sbk") => Some(Format::Apery),
        () if is_utf16(head) => Some(Format::Db),
        () => sbk::starts(head).then_some(Format::Sbk),
    };
    format.context("it is binary, and not a .ybb, .sbk or Apery book")
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_utf16(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some_and(|(_, mark_bytes)| mark_bytes == 2)
}

pub fn from_path(path: &Path) -> Result<Source> {
    // A pipe or a device could not be searched, and might never end.
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a file");
    let (head, size) = (head(path)?, metadata.len());
    match format_of(path, &head)? {
        Format::Db if is_utf16(&head) => check_size(size, MAX_UTF16_BYTES)?,
        Format::Sbk | Format::Hbk => check_size(size, MAX_WHOLE_BYTES)?,
        _ if size <= MAX_SMALL_BYTES => {}
        format => return Ok(Source::new(path, format, None)),
    }
    from_bytes(path, fs::read(path)?)
}

pub fn from_bytes(name: &Path, bytes: Vec<u8>) -> Result<Source> {
    let format = format_of(name, &bytes)?;
    let bytes = match format {
        Format::Db if is_utf16(&bytes) => decode(bytes, None, |_| false)?.0.into(),
        Format::Db => decode_lines(&bytes).into(),
        _ => bytes,
    };
    Ok(Source::new(name, format, Some(bytes)))
}

/// Each line has its own encoding, as in a large book: merged books have comments in several.
fn decode_lines(bytes: &[u8]) -> String {
    let text =
        String::from_iter(bytes.split_inclusive(|byte| b"\r\n".contains(byte)).map(decode_line));
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn lookup(source: &Source) -> Result<(Box<dyn Lookup>, Faults)> {
    let mut faults = Faults::new(source);
    let lookup: Box<dyn Lookup> = match source.format() {
        Format::Db => db::open(source, &mut faults)?,
        Format::Ybb => Box::new(ybb::Ybb::open(source)?),
        Format::Apery => Box::new(apery::Apery::open(source)?),
        Format::Sbk => Box::new(sbk::Sbk::open(source, &mut faults)?),
        Format::Hbk => Box::new(compact::Compact::open(source, |_, _| {})?),
    };
    Ok((lookup, faults))
}

/// The comments on the whole book.
pub fn preface(source: &Source) -> Result<Vec<String>> {
    match source.format() {
        Format::Db => db::Reader::new(source)?.preface(),
        _ => Ok(Vec::new()),
    }
}

/// Gives `keep` each entry of the book. A position may come more than once.
pub fn read_all(source: &Source, mut keep: impl FnMut(&Position, Entry)) -> Result<Faults> {
    match source.format() {
        Format::Db => db::Reader::new(source)?.read_all(|_, position, entry| keep(position, entry)),
        Format::Ybb => ybb::Ybb::open(source)?.read_all(source, keep),
        Format::Hbk => compact::Compact::open(source, keep).map(|_| Faults::new(source)),
        Format::Apery => apery::read_all(source, keep),
        Format::Sbk => sbk::walk(source, |_, position, entry| keep(position, entry)),
    }
}
