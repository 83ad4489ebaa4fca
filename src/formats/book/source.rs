//! Where the bytes of a book are, and which format they have.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    Hbk,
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
        let bytes = Some(Arc::new(include_bytes!("../../../book/default.hbk")[..].into()));
        Self { name: "default.hbk".into(), format: Format::Hbk, bytes }
    }

    /// Without `bytes`, they stay in the file `name`.
    pub fn new(name: &Path, format: Format, bytes: Option<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), format, bytes: bytes.map(|bytes| Arc::new(bytes.into())) }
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

    /// Empty if it stays on disk, which an `.sbk` or `.hbk` book never does.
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
