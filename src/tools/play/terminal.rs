//! The terminal, or the pipes that stand for it.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use console::Style;

use crate::board::{Color, Game};
use crate::formats::record::notation::Notation;
use crate::formats::record::picture::{self, Script};
use crate::tools::language::{Language, say};
use crate::util::text::{LineError, LineReader, one_line};

const MAX_LINE_BYTES: usize = 4096;
/// The seconds left that are called out, as a timekeeper does.
const COUNTDOWN: [u64; 3] = [30, 10, 5];

pub enum Reply {
    Line(Result<String, LineError>),
    TimeUp,
    /// The input has ended.
    Closed,
}

pub struct Terminal {
    /// Another thread reads, so that the time can run out while nothing is typed.
    input: Receiver<Result<String, LineError>>,
    pub(super) language: Language,
    /// Whether a person is there to answer questions.
    pub is_interactive: bool,
    script: Script,
    /// The side that is drawn at the bottom.
    pub bottom: Color,
}

impl Terminal {
    pub fn new(script: Script, bottom: Color, language: Language) -> io::Result<Self> {
        let is_interactive = io::stdin().is_terminal();
        let (sender, input) = mpsc::sync_channel(0);
        std::thread::Builder::new().spawn(move || {
            LineReader::new(io::stdin().lock(), MAX_LINE_BYTES)
                .try_for_each(|line| sender.send(line))
        })?;
        Ok(Self { input, language, is_interactive, script, bottom })
    }

    pub fn notation(&self) -> Notation {
        if self.script == Script::Kanji { Notation::Japanese } else { Notation::Western }
    }

    /// Nothing in `text` can act on the terminal.
    pub fn say(&self, text: impl Display) -> io::Result<()> {
        writeln!(io::stdout(), "{}", one_line(&text.to_string()))
    }

    /// Waits for a line, until `deadline` if there is one.
    pub fn ask(&self, prompt: &str, deadline: Option<Instant>) -> io::Result<Reply> {
        write!(io::stdout(), "{prompt} ")?;
        io::stdout().flush()?;
        let reply = match deadline {
            Some(deadline) => self.wait(prompt, deadline)?,
            None => self.input.recv().map_or(Reply::Closed, Reply::Line),
        };
        // A pipe does not echo, and nor does the end of the input.
        match &reply {
            Reply::Line(_) if self.is_interactive => {}
            Reply::Line(Ok(line)) => self.say(line)?,
            _ => self.say("")?,
        }
        Ok(reply)
    }

    fn wait(&self, prompt: &str, deadline: Instant) -> io::Result<Reply> {
        for seconds in COUNTDOWN.into_iter().chain([0]) {
            let left = deadline.saturating_duration_since(Instant::now());
            let pause = left.checked_sub(Duration::from_secs(seconds));
            let Some(pause) = pause.filter(|pause| !pause.is_zero()) else { continue };
            match self.input.recv_timeout(pause) {
                Ok(line) => return Ok(Reply::Line(line)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Reply::Closed),
                Err(RecvTimeoutError::Timeout) if seconds == 0 => {}
                Err(RecvTimeoutError::Timeout) => {
                    let call = say!(self.language, "play-countdown", seconds = seconds);
                    write!(io::stdout(), "\n{call}\n{prompt} ")?;
                    io::stdout().flush()?;
                }
            }
        }
        Ok(Reply::TimeUp)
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
