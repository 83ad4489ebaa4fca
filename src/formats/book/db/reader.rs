//! Reading entries from any place in a book, in bounded memory.

use std::io::{BufRead, Read, SeekFrom};

use anyhow::{Result, bail, ensure};

use crate::board::{Position, SfenError, excerpt};
use crate::formats::book::entry::{BookMove, Entry};
use crate::formats::book::faults::Faults;
use crate::formats::book::source::{Input, Source};
use crate::util::text::decode_line;

pub const SIGNATURE: &str = "#YANEURAOU-DB2016";
pub const VERSION: &str = "1.00";
pub const MAX_LINE_BYTES: u64 = 64 << 10;

enum ParsedLine {
    /// `None` if it is damaged. The moves that follow then belong to nothing.
    Position(Option<Box<Position>>, Option<String>),
    /// What follows the signature.
    Header(String),
    /// A move, a comment, both or neither.
    Other { columns: String, comment: Option<String> },
}

pub struct Reader<'a> {
    input: Box<dyn Input + 'a>,
    /// Where the next line starts.
    offset: u64,
    /// The line that ended the last entry.
    unread: Option<(u64, ParsedLine)>,
    pub faults: Faults,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        Ok(Self { input: source.input()?, offset: 0, unread: None, faults: Faults::new(source) })
    }

    /// The size of the book. The place of reading is lost.
    pub fn size(&mut self) -> Result<u64> {
        Ok(self.input.seek(SeekFrom::End(0))?)
    }

    /// Goes to the first line that starts at `offset` or later.
    pub fn go_to(&mut self, offset: u64) -> Result<()> {
        (self.offset, self.unread) = (offset.saturating_sub(1), None);
        self.input.seek(SeekFrom::Start(self.offset))?;
        if offset > 0 {
            self.offset += self.input.skip_until(b'\n')? as u64;
        }
        Ok(())
    }

    /// Reads up to the first position, checks any header, and gives the comments there.
    pub fn preface(&mut self) -> Result<Vec<String>> {
        self.go_to(0)?;
        let mut comments = Vec::new();
        while let Some((offset, line)) = self.next_line()? {
            match line {
                ParsedLine::Header(words) => comments.extend(check_version(&words)?),
                ParsedLine::Other { columns, comment } if columns.is_empty() => {
                    comments.extend(comment)
                }
                ParsedLine::Other { .. } => {
                    self.faults.add(offset, "no sfen line comes before it".into())
                }
                ParsedLine::Position(..) => {
                    self.unread = Some((offset, line));
                    break;
                }
            }
        }
        Ok(comments)
    }

    /// Gives `keep` each entry of the book, with its offset and position.
    pub fn read_all(mut self, mut keep: impl FnMut(u64, &Position, Entry)) -> Result<Faults> {
        self.preface()?;
        let mut has_entries = false;
        while let Some((offset, position, entry)) = self.next_entry()? {
            has_entries = true;
            keep(offset, &position, entry);
        }
        if !has_entries && !self.faults.is_empty() {
            bail!("it has no position, and {}", self.faults.messages()[0]);
        }
        Ok(self.faults)
    }

    /// The next position with its offset and the comment on its line, without its moves.
    pub fn next_position(&mut self) -> Result<Option<(u64, Position, Option<String>)>> {
        while let Some((offset, line)) = self.next_line()? {
            if let ParsedLine::Position(Some(position), comment) = line {
                return Ok(Some((offset, *position, comment)));
            }
        }
        Ok(None)
    }

    pub fn next_entry(&mut self) -> Result<Option<(u64, Position, Entry)>> {
        let Some((start, position, comment)) = self.next_position()? else { return Ok(None) };
        let (mut entry, mut last_move) = (Entry::new(&position), None);
        entry.comments.extend(comment);
        while let Some((offset, line)) = self.next_line()? {
            let (columns, comment) = match line {
                ParsedLine::Other { columns, comment } => (columns, comment),
                // Books are joined with `cat`.
                ParsedLine::Header(_) => continue,
                ParsedLine::Position(..) => {
                    self.unread = Some((offset, line));
                    break;
                }
            };
            match BookMove::parse(&columns, &position) {
                Ok(Some(new)) => {
                    last_move = Some(new.mv);
                    entry.add(new);
                }
                Ok(None) if columns.is_empty() => {}
                Ok(None) => {
                    last_move = None;
                    entry.other_lines.push(columns);
                }
                Err(cause) => {
                    last_move = None;
                    self.faults.add(offset, format!("{cause:#}"));
                }
            }
            // A comment is about what stands above it.
            let subject = entry.moves.iter_mut().find(|known| Some(known.mv) == last_move);
            let subject = subject.map(|known| &mut known.comments);
            subject.unwrap_or(&mut entry.comments).extend(comment);
        }
        Ok(Some((start, position, entry)))
    }

    fn next_line(&mut self) -> Result<Option<(u64, ParsedLine)>> {
        if self.unread.is_some() {
            return Ok(self.unread.take());
        }
        let (offset, mut bytes) = (self.offset, Vec::new());
        self.offset += (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64;
        if bytes.is_empty() {
            return Ok(None);
        } else if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            self.offset += self.input.skip_until(b'\n')? as u64;
            self.faults.add(offset, format!("it is longer than {MAX_LINE_BYTES} bytes"));
            // Anything but a comment could be a position, whose moves must go to no other.
            let comment = ParsedLine::Other { columns: String::new(), comment: None };
            let is_comment = bytes.starts_with(b"#") || bytes.starts_with(b"//");
            return Ok(Some((
                offset,
                if is_comment { comment } else { ParsedLine::Position(None, None) },
            )));
        }
        let parsed = classify(&bytes).unwrap_or_else(|cause| {
            self.faults.add(offset, cause.to_string());
            ParsedLine::Position(None, None)
        });
        Ok(Some((offset, parsed)))
    }
}

/// The position that `line` gives, if it gives a sound one.
pub fn position_of(line: &[u8]) -> Option<Position> {
    let Ok(ParsedLine::Position(position, _)) = classify(line) else { return None };
    position.map(|position| *position)
}

fn classify(line: &[u8]) -> Result<ParsedLine, SfenError> {
    let text = decode_line(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    if let Some(words) = text.strip_prefix(SIGNATURE) {
        return Ok(ParsedLine::Header(words.to_owned()));
    }
    let (columns, comment) = split_comment(text);
    let comment = comment.map(str::to_owned);
    // Slashes betray a position even if the word before it is damaged. A date has only two.
    if !columns.starts_with("sfen") && columns.matches('/').count() <= 2 {
        return Ok(ParsedLine::Other { columns: columns.to_owned(), comment });
    }
    Ok(ParsedLine::Position(Some(Box::new(columns.trim_start_matches("sfen").parse()?)), comment))
}

/// Gives whatever the header's `words` say after the version.
fn check_version(words: &str) -> Result<Option<String>> {
    const SEPARATORS: [char; 5] = [' ', '\t', ';', ',', '\u{3000}'];
    let words = words.trim_matches(SEPARATORS);
    let (version, rest) = words.split_once(SEPARATORS).unwrap_or((words, ""));
    ensure!(
        version.is_empty() || version.starts_with("1."),
        "it has format version {}, and this release reads {VERSION}",
        excerpt(version)
    );
    Ok((!rest.is_empty()).then(|| rest.to_owned()))
}

/// A comment starts with `#` or `//`, at the start of a word.
fn split_comment(text: &str) -> (&str, Option<&str>) {
    let starts_word = |at: usize| at == 0 || text[..at].ends_with(char::is_whitespace);
    let mut marks = text.match_indices(['#', '/']).filter(|&(at, _)| starts_word(at));
    let comment = |at: usize| text[at..].strip_prefix('#').or(text[at..].strip_prefix("//"));
    marks
        .find_map(|(at, _)| Some((text[..at].trim_end(), Some(comment(at)?))))
        .unwrap_or((text, None))
}
