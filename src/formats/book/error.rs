//! Why a book could not be read.

use std::io;
use std::path::{Path, PathBuf};

/// Why a book could not be read. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The file cannot be read.
    #[error("cannot read the book {}: {cause}", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It is not a book, or is too damaged or too large to use.
    #[error("cannot read the book {}: {cause}", .path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, in words.
        cause: String,
    },
}

impl BookError {
    pub(super) fn new(path: &Path, error: anyhow::Error) -> Self {
        let (path, words) = (path.to_owned(), format!("{error:#}"));
        match error.downcast() {
            Ok(cause) => Self::Io { path, cause },
            Err(_) => Self::Invalid { path, cause: words },
        }
    }
}
