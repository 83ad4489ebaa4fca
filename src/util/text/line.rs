//! Protocol lines: reading them in bounded memory, and keeping text from breaking them.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::{self, BufRead, Read};

/// Why a line was refused. Reading can go on after either.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("the line is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("the line is not UTF-8 at byte {}", .valid_up_to + 1)]
    NotUtf8 { valid_up_to: usize, bytes: Vec<u8> },
}

/// Splits a stream into trimmed lines, until it ends or fails.
pub struct LineReader<R> {
    input: R,
    max_bytes: usize,
    inside_long_line: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        Self { input, max_bytes, inside_long_line: false }
    }

    fn read_bytes(&mut self) -> io::Result<Vec<u8>> {
        // The rest of a long line is skipped only now, so that its refusal came at once.
        if std::mem::take(&mut self.inside_long_line) {
            self.input.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        (&mut self.input).take(self.max_bytes as u64 + 1).read_until(b'\n', &mut bytes)?;
        Ok(bytes)
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = Result<String, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.read_bytes().ok().filter(|bytes| !bytes.is_empty())?;
        if bytes.len() > self.max_bytes && !bytes.ends_with(b"\n") {
            self.inside_long_line = true;
            return Some(Err(LineError::TooLong(self.max_bytes)));
        }
        Some(match String::from_utf8(bytes) {
            Ok(line) => Ok(line.trim_start_matches('\u{feff}').trim().to_owned()),
            Err(error) => Err(LineError::NotUtf8 {
                valid_up_to: error.utf8_error().valid_up_to(),
                bytes: error.into_bytes(),
            }),
        })
    }
}

/// `text` with line breaks and other control characters turned into spaces.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

/// The lines of all of `texts`, each made safe by [`one_line`].
pub fn plain_lines(texts: &[String]) -> impl Iterator<Item = String> {
    texts.iter().flat_map(|text| text.split('\n')).map(|line| one_line(line.trim_end()))
}

/// Whether each of `wanted` is among `lines`.
pub fn has_all<T: Eq + Hash>(lines: &[T], wanted: &[T]) -> bool {
    if wanted.is_empty() {
        return true;
    }
    let lines = HashSet::<&T>::from_iter(lines);
    wanted.iter().all(|line| lines.contains(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_goes_on_after_a_refused_line() {
        let input = b"\xef\xbb\xbfusi\r\n0123456789abc\na\xff\n12345678\n last ";
        let lines: Vec<_> = LineReader::new(&input[..], 8).collect();
        let not_utf8 = LineError::NotUtf8 { valid_up_to: 1, bytes: b"a\xff\n".to_vec() };
        let ok = |line: &str| Ok(line.to_owned());
        let too_long = Err(LineError::TooLong(8));
        assert_eq!(lines, [ok("usi"), too_long, Err(not_utf8), ok("12345678"), ok("last")]);
    }

    #[test]
    fn text_cannot_start_a_new_line() {
        assert_eq!(one_line("a\r\nbestmove\u{1b}\u{2028}将"), "a  bestmove  将");
    }
}
