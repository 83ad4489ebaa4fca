//! Why a file gives no text.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}", .path.display())]
pub struct CannotRead {
    pub path: PathBuf,
    pub source: io::Error,
}

/// It travels inside an [`io::Error`], beside the system's own reasons.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("it is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("line {line} is not text in {encoding}")]
    NotText { line: usize, encoding: &'static str },
}

impl From<TextError> for io::Error {
    fn from(error: TextError) -> Self {
        match error {
            TextError::TooLarge(_) => Self::new(ErrorKind::FileTooLarge, error),
            TextError::NotText { .. } => Self::new(ErrorKind::InvalidData, error),
        }
    }
}
