//! A reader's place in a text, kept so that a fault can name its line.

use anyhow::{Result, ensure};

use super::error::RecordError;

pub const MAX_GAME_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Source<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the piece of text that is being read starts.
    pub offset: usize,
    pub game_offset: usize,
    game_bytes: usize,
    /// Whether a text starts with moves, in any format.
    holds_moves: fn(&str) -> bool,
}

/// Files that were joined together carry byte-order marks, and DOS's end mark, in the middle.
fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{1a}')
}

/// Most lines of CSA have under eight bytes, and end before `memchr` has set itself up.
#[inline]
fn line_length(text: &[u8]) -> usize {
    let early =
        text.first_chunk::<8>().and_then(|first| first.iter().position(|&byte| byte == b'\n'));
    early.or_else(|| memchr::memchr(b'\n', text)).unwrap_or(text.len())
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, holds_moves: fn(&str) -> bool) -> Self {
        let rest = text.trim_start_matches(is_blank);
        Self { text, rest, offset: 0, game_offset: 0, game_bytes: 0, holds_moves }
    }

    /// A reader may take the last line for a title or a remark, unless a game would be lost with it.
    pub fn pass_over(&self) -> Result<()> {
        let text = &self.text[self.offset..];
        ensure!(!(self.holds_moves)(text), RecordError::OtherFormat);
        Ok(())
    }

    /// What has not been read, from its first character that is not blank.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        // The ASCII blanks first, which need no decoding and are nearly always all.
        self.rest = self.rest[bytes..].trim_ascii_start();
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            self.rest = self.rest.trim_start_matches(is_blank);
        }
    }

    /// Makes `part`, which is a slice of the text, the place of any error.
    pub fn point_at(&mut self, part: &str) {
        self.offset = part.as_ptr().addr() - self.text.as_ptr().addr();
    }

    pub fn begin_game(&mut self) {
        self.point_at(self.rest);
        (self.game_offset, self.game_bytes) = (self.offset, 0);
    }

    /// The next `bytes`, which count toward the size of the game.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Result<&'a str> {
        let taken = &self.rest[..bytes];
        self.point_at(taken);
        self.game_bytes += bytes;
        ensure!(
            self.game_bytes <= MAX_GAME_BYTES,
            "the game is larger than the limit of {MAX_GAME_BYTES} bytes"
        );
        self.skip(bytes);
        Ok(taken)
    }

    /// The lines that have not been read, up to the limit on a game.
    pub fn lines_ahead(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut ahead = self.clone();
        std::iter::from_fn(move || ahead.next_line().ok()?)
    }

    /// The next line that is not blank, trimmed.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<&'a str>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let length = line_length(self.rest.as_bytes());
        let line = self.take(length)?;
        let is_trimmed = line.as_bytes().last().is_some_and(u8::is_ascii_graphic);
        Ok(Some(if is_trimmed { line } else { line.trim_end_matches(is_blank) }))
    }
}
