//! Where the text of a book is, and whether it is a book at all.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;

use crate::board::excerpt;
use crate::util::text::{decode_line, read_file};

pub const SIGNATURE: &str = "#YANEURAOU-DB2016";
pub const VERSION: &str = "1.00";
/// A file up to this size is read whole, so that every fault is found when it is opened.
const MAX_SMALL_BYTES: u64 = 4 << 20;
/// UTF-16 has to be converted, and so cannot stay on disk.
const MAX_UTF16_BYTES: u64 = 256 << 20;
/// A search jumps about, and wants only a few lines from each place.
const BUFFER_BYTES: usize = 4096;

pub trait Input: BufRead + Seek {}
impl<T: BufRead + Seek> Input for T {}

/// Clones share their data.
#[derive(Clone)]
pub struct Source {
    name: PathBuf,
    /// `None` if it stays on disk.
    text: Option<Arc<Cow<'static, str>>>,
}

pub fn unreadable(path: &Path) -> String {
    format!("cannot read the book {}", path.display())
}

impl Source {
    pub fn built_in() -> Self {
        let text = Arc::new(include_str!("../../../book/default.db").into());
        Self { name: "default.db".into(), text: Some(text) }
    }

    pub fn open(path: &Path) -> Result<Self> {
        // A pipe or a device could not be searched, and might never end.
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() > 0, "it is empty");
        let mut start = Vec::new();
        File::open(path)?.take(BUFFER_BYTES as u64).read_to_end(&mut start)?;
        let text = if Encoding::for_bom(&start).is_some_and(|(_, mark_bytes)| mark_bytes == 2) {
            Some(read_file(path, MAX_UTF16_BYTES)?)
        } else if start.starts_with(b"YANE-BINBOOK") {
            bail!("it has YaneuraOu's binary .ybb format, and only .db is read");
        } else if start.iter().any(|byte| matches!(byte, ..b'\t' | 0x0e..0x1a)) {
            bail!("it is binary, as Apery's .bin and ShogiGUI's .sbk are, and only .db is read");
        } else if metadata.len() <= MAX_SMALL_BYTES {
            // Comments in a mixture of encodings are no reason to refuse the moves.
            let by_line = |bytes: Vec<u8>| {
                bytes.split_inclusive(|&byte| byte == b'\n').map(decode_line).collect()
            };
            Some(read_file(path, MAX_SMALL_BYTES).or_else(|_| std::fs::read(path).map(by_line))?)
        } else {
            None
        };
        check_version(text.as_deref().unwrap_or(&String::from_utf8_lossy(&start)))?;
        Ok(Self { name: path.to_owned(), text: text.map(|text| Arc::new(text.into())) })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn is_on_disk(&self) -> bool {
        self.text.is_none()
    }

    pub fn input(&self) -> io::Result<Box<dyn Input + '_>> {
        Ok(match &self.text {
            Some(text) => Box::new(Cursor::new(text.as_bytes())),
            None => Box::new(BufReader::with_capacity(BUFFER_BYTES, File::open(&self.name)?)),
        })
    }
}

/// Many books have no header.
fn check_version(text: &str) -> Result<()> {
    let header = text.trim_start_matches('\u{feff}').trim_start().strip_prefix(SIGNATURE);
    let words = header.and_then(|rest| rest.lines().next()).unwrap_or_default();
    let version = words.split([' ', '\t', ';', ',', '\u{3000}']).find(|word| !word.is_empty());
    let version = version.unwrap_or(VERSION);
    ensure!(
        version.starts_with("1."),
        "it has format version {}, and this release reads {VERSION}",
        excerpt(version)
    );
    Ok(())
}
