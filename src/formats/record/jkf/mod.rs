//! JSON Kifu Format.

mod reader;
mod schema;
mod unknown;
mod writer;

pub use reader::{is_jkf, read_game};
pub use writer::record_text;
