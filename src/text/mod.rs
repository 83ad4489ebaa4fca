//! Text from outside: files as people save them, and lines from pipes and sockets.

mod file;
mod line;

pub use file::{content_lines, read_file, replace_atomically, write_atomically};
pub use line::{LineError, LineReader, one_line};
