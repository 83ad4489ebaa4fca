//! Text from outside: files as people save them, and lines from pipes and sockets.

mod encoding;
mod file;
mod line;

#[cfg(any(test, fuzzing))]
pub use encoding::decode;
pub use encoding::{
    InputEncoding, UnknownEncoding, decode_line, decode_lossily, narrow, to_shift_jis,
};
pub use file::{content_lines, read_file, read_file_as};
pub use line::{LineError, LineReader, one_line, plain_lines};
