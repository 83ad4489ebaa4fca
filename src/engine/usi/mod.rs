//! The engine's side of USI, the protocol of the GUIs.

mod command;
mod diagram;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod go;
mod job;
mod output;
mod position;
mod session;

use std::io::{self, BufReader, Read};

use crate::util::text::{LineError, LineReader, decode_line};
use session::Session;

/// Enough for a game of 100,000 plies.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Lets a bare CR end a line, without waiting to see whether LF follows. Blank lines are harmless.
struct CrAsNewline<R>(R);

impl<R: Read> Read for CrAsNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}

/// Speaks USI on standard input and output, until `quit` or the end of the input.
pub fn run() {
    let mut session = Session::new();
    for line in LineReader::new(BufReader::new(CrAsNewline(io::stdin().lock())), MAX_LINE_BYTES) {
        let flow = match line {
            Ok(line) => session.handle(&line),
            Err(LineError::NotUtf8 { bytes, .. }) if command::is_shift_jis_option(&bytes) => {
                session.handle(&decode_line(&bytes))
            }
            Err(error) => session.handle_unreadable(&error),
        };
        if flow.is_break() {
            return;
        }
    }
    session.finish();
}
