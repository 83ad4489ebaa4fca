//! Text from outside: files as people save them, and lines from pipes and sockets.

mod encoding;
mod error;
mod file;
mod line;

pub use encoding::{
    InputEncoding, UnknownEncoding, decode, decode_line, decode_lossily, narrow, to_shift_jis,
};
pub use error::{CannotRead, TextError};
pub use file::{check_size, content_lines, head, read_bytes, read_file};
pub use line::{LineError, LineReader, has_all, one_line, plain_lines};
