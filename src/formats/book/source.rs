//! Where the bytes of a book are, and which format they have.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::{apery, db, sbk, ybb};
use crate::util::text::{decode_line, read_file};

/// A file up to this size is read whole, so that its order need not be judged from samples.
const MAX_SMALL_BYTES: u64 = 4 << 20;
/// UTF-16 has to be converted, and so cannot stay on disk.
const MAX_UTF16_BYTES: u64 = 256 << 20;
/// Of an `.sbk` book, and of any that is merged.
pub const MAX_WHOLE_BYTES: u64 = 1 << 30;
/// A search jumps about, and wants only a few lines from each place.
const BUFFER_BYTES: usize = 4096;

pub trait Input: BufRead + Seek {}
impl<T: BufRead + Seek> Input for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Db,
    Ybb,
    Sbk,
    Apery,
}

impl Format {
    /// Of a file that starts with `head`. Only a tiny `.sbk` book needs its name to be told from Apery's.
    pub fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(BUFFER_BYTES)];
        let is_binary = head.iter().any(|byte| matches!(byte, ..b'\t' | 0x0e..0x1a));
        Some(match () {
            () if head.starts_with(ybb::SIGNATURE) => Self::Ybb,
            () if !is_binary => Self::Db,
            () if apery::starts(head) && !has_extension(path, "sbk") => Self::Apery,
            () if is_utf16(head) => Self::Db,
            () => sbk::starts(head).then_some(Self::Sbk)?,
        })
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_utf16(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some_and(|(_, mark_bytes)| mark_bytes == 2)
}

pub fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(BUFFER_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// Clones share their data.
#[derive(Clone)]
pub struct Source {
    name: PathBuf,
    format: Format,
    /// `None` if it stays on disk.
    bytes: Option<Arc<Cow<'static, [u8]>>>,
}

impl Source {
    pub fn built_in() -> Self {
        let bytes = Some(Arc::new(include_bytes!("../../../book/default.db")[..].into()));
        Self { name: "default.db".into(), format: Format::Db, bytes }
    }

    pub fn open(path: &Path) -> Result<Self> {
        // A pipe or a device could not be searched, and might never end.
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() > 0, "it is empty");
        let head = head(path)?;
        let format =
            Format::of(path, &head).context("it is binary, and not a .ybb, .sbk or Apery book")?;
        let bytes = match (format, metadata.len()) {
            (Format::Db, _) if is_utf16(&head) => Some(read_file(path, MAX_UTF16_BYTES)?.into()),
            (Format::Db, ..=MAX_SMALL_BYTES) => Some(read_lines(path)?.into()),
            (Format::Sbk, size) | (_, size @ ..=MAX_SMALL_BYTES) => {
                ensure!(
                    size <= MAX_WHOLE_BYTES,
                    "it is larger than the limit of {MAX_WHOLE_BYTES} bytes"
                );
                Some(fs::read(path)?)
            }
            _ => None,
        };
        if format == Format::Db {
            let start = bytes.as_ref().unwrap_or(&head);
            db::check_version(&String::from_utf8_lossy(&start[..start.len().min(BUFFER_BYTES)]))?;
        }
        Ok(Self { name: path.to_owned(), format, bytes: bytes.map(|bytes| Arc::new(bytes.into())) })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn is_on_disk(&self) -> bool {
        self.bytes.is_none()
    }

    /// Empty if it stays on disk, which an `.sbk` book never does.
    pub fn in_memory(&self) -> &[u8] {
        self.bytes.as_ref().map_or(&[], |bytes| bytes)
    }

    pub fn size(&self) -> io::Result<u64> {
        self.input()?.seek(SeekFrom::End(0))
    }

    pub fn input(&self) -> io::Result<Box<dyn Input + '_>> {
        Ok(match self.is_on_disk() {
            true => Box::new(BufReader::with_capacity(BUFFER_BYTES, File::open(&self.name)?)),
            false => Box::new(Cursor::new(self.in_memory())),
        })
    }
}

/// Each line has its own encoding, as in a large book: merged books have comments in several.
fn read_lines(path: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
    let text =
        String::from_iter(bytes.split_inclusive(|byte| b"\r\n".contains(byte)).map(decode_line));
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
