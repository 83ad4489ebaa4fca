//! A session on standard input and output.

use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, mpsc};

use super::command::is_shift_jis_option;
use super::input::{Input, MAX_LINE_BYTES};
use super::session::serve;
use crate::engine::host::{Host, Native};
use crate::util::text::{LineError, LineReader, decode_line};

/// How far reading may run ahead of the session.
const WAITING_LINES: usize = 16;

/// Lets a bare CR end a line, without waiting to see whether LF follows. Blank lines are harmless.
struct CrAsNewline<R>(R);

impl<R: Read> Read for CrAsNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}

/// Speaks USI on standard input and output, until `quit` or the end of the input. If nobody reads
/// the output any more, the process ends.
///
/// # Errors
///
/// If the thread that reads cannot be started.
pub fn run() -> io::Result<()> {
    // This sender outlives the reader's, so that a wait lasts its time even after the end.
    let (sender, inputs) = mpsc::sync_channel(WAITING_LINES);
    let reader = sender.clone();
    Native.spawn(Box::new(move || {
        let lines =
            LineReader::new(BufReader::new(CrAsNewline(io::stdin().lock())), MAX_LINE_BYTES);
        let _ = lines.map(input).chain([Input::End]).try_for_each(|input| reader.send(input));
    }))?;
    serve(Arc::new(Native), move |patience| inputs.recv_timeout(patience).ok(), print);
    Ok(())
}

fn input(line: Result<String, LineError>) -> Input {
    line.map_or_else(undecoded, Input::Line)
}

fn undecoded(error: LineError) -> Input {
    let text = match &error {
        LineError::NotUtf8 { bytes, .. } if is_shift_jis_option(bytes) => {
            return Input::Line(decode_line(bytes).into());
        }
        LineError::NotUtf8 { bytes, .. } => String::from_utf8_lossy(bytes).into(),
        // Nothing else grows so long.
        LineError::TooLong(_) => "position".into(),
    };
    Input::Unreadable { cause: error.to_string(), text }
}

fn print(line: &str) {
    let mut output = io::stdout().lock();
    if output.write_all(format!("{line}\n").as_bytes()).and_then(|()| output.flush()).is_err() {
        std::process::exit(0);
    }
}
