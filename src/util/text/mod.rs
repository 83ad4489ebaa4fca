//! Text from outside: files as people save them, and lines from pipes and sockets.

mod encoding;
mod file;
mod line;

#[cfg(any(test, fuzzing))]
pub use encoding::decode;
pub use encoding::{decode_line, narrow, to_shift_jis};
pub use file::{
    check_writable, content_lines, is_same_file, read_file, replace_atomically, write_atomically,
};
pub use line::{LineError, LineReader, one_line, plain_lines};
