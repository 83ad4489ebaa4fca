//! The terminal, or the pipes that stand for it.

use std::fmt::Display;
use std::io::{self, IsTerminal, StdinLock, Write};

use console::Style;

use crate::board::{Color, Game};
use crate::formats::record::notation::Notation;
use crate::formats::record::picture::{self, Script};
use crate::util::text::{LineError, LineReader, one_line};

const MAX_LINE_BYTES: usize = 4096;

pub struct Terminal {
    input: LineReader<StdinLock<'static>>,
    /// Whether a person is there to answer questions.
    pub is_interactive: bool,
    script: Script,
    /// The side that is drawn at the bottom.
    pub bottom: Color,
}

impl Terminal {
    pub fn new(script: Script, bottom: Color) -> Self {
        let input = LineReader::new(io::stdin().lock(), MAX_LINE_BYTES);
        Self { input, is_interactive: io::stdin().is_terminal(), script, bottom }
    }

    pub fn notation(&self) -> Notation {
        if self.script == Script::Kanji { Notation::Japanese } else { Notation::Western }
    }

    /// Nothing in `text` can act on the terminal.
    pub fn say(&self, text: impl Display) -> io::Result<()> {
        writeln!(io::stdout(), "{}", one_line(&text.to_string()))
    }

    /// The next line, or `None` at the end of the input.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<Result<String, LineError>>> {
        write!(io::stdout(), "{prompt} ")?;
        io::stdout().flush()?;
        let line = self.input.next();
        // A pipe does not echo, and nor does the end of the input.
        match &line {
            Some(_) if self.is_interactive => {}
            Some(Ok(line)) => self.say(line)?,
            _ => self.say("")?,
        }
        Ok(line)
    }

    /// Colours, where the terminal has them, show the far side's pieces and the last move.
    pub fn draw(&self, game: &Game) -> io::Result<()> {
        let (position, last) = (game.position(), game.moves().last().map(|mv| mv.to()));
        let paint = |square, text| {
            let style = match position.piece_on(square) {
                None => Style::new().dim(),
                Some(piece) if piece.color() == self.bottom => Style::new(),
                Some(_) => Style::new().cyan(),
            };
            (if Some(square) == last { style.reverse() } else { style }).apply_to(text).to_string()
        };
        writeln!(io::stdout(), "\n{}\n", picture::draw(position, self.script, self.bottom, paint))
    }
}
