//! The conversation: whose turn it is, and what each command does.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::Command;
use super::game::GameInProgress;
use super::terminal::Reply;
use super::{Autosave, Opponent, Terminal, clock, parse_level};
use crate::board::Move;
use crate::engine::Decision;
use crate::formats::record::Ending;
use crate::formats::record::notation::{parse_move, settles_promotion};
use crate::tools::language::{Language, say};
use crate::tools::review::Value;
use crate::util::text::narrow;

const HINT_PLIES: usize = 6;
const MOVES_IN_ROW: usize = 6;

/// Prints a message in the session's language.
macro_rules! tell {
    ($session:expr, $($message:tt)*) => {
        $session.terminal.say(say!($session.language, $($message)*))
    };
}

pub struct Session {
    current: GameInProgress,
    opponent: Opponent,
    autosave: Autosave,
    terminal: Terminal,
    language: Language,
    /// Whether the player is told of a threat of mate.
    warns: bool,
    turn_started: Instant,
}

impl Session {
    pub fn new(
        current: GameInProgress,
        opponent: Opponent,
        autosave: Autosave,
        terminal: Terminal,
        warns: bool,
    ) -> Self {
        let language = terminal.language;
        Self {
            current,
            opponent,
            autosave,
            terminal,
            language,
            warns,
            turn_started: Instant::now(),
        }
    }

    /// Plays until the player quits or the input ends.
    pub fn run(mut self) -> Result<()> {
        let played = self.read_commands();
        self.autosave.finish(&self.current.record())?;
        played?;
        if let Some(path) = self.autosave.path() {
            let next = if self.current.is_over() { "review" } else { "play --resume" };
            tell!(self, "play-saved", command = format!("hisshi {next} {}", path.display()))?;
        }
        Ok(())
    }

    fn read_commands(&mut self) -> Result<()> {
        let (pairing, start) = (self.current.pairing, self.current.game().positions()[0]);
        let (side, rank) =
            (self.language.side(pairing.side, &start), self.language.rank(pairing.level));
        tell!(self, "play-greeting", side = side, level = pairing.level.number(), rank = rank)?;
        tell!(self, "play-instructions")?;
        self.advance()?;
        let mut has_tried_to_quit = false;
        loop {
            let line = match self.terminal.ask(&self.prompt(), self.deadline())? {
                Reply::Line(line) => line,
                Reply::TimeUp => {
                    self.end(Ending::TimeUp)?;
                    continue;
                }
                Reply::Closed => return Ok(()),
            };
            let command = line.as_deref().map(Command::parse);
            let quits = command == Ok(Command::Quit);
            if quits && (has_tried_to_quit || !self.would_lose_game()) {
                return Ok(());
            }
            has_tried_to_quit = quits;
            let done = match command {
                Ok(command) => self.execute(command),
                Err(error) => Err(error.clone().into()),
            };
            if let Err(error) = done {
                self.terminal.say(self.language.error(&error))?;
            }
        }
    }

    /// When the side to move loses on time.
    fn deadline(&self) -> Option<Instant> {
        let turn = self.current.game().position().turn();
        let clock = self.current.clock(turn).filter(|_| !self.current.is_over())?;
        Some(self.turn_started + clock.remaining + clock.byoyomi)
    }

    fn would_lose_game(&self) -> bool {
        let has_moves = self.current.game().moves().len() > 1;
        self.terminal.is_interactive && has_moves && self.autosave.path().is_none()
    }

    fn prompt(&self) -> String {
        let id = if self.current.is_over() { "play-prompt-over" } else { "play-prompt" };
        say!(self.language, id, number = self.current.game().position().move_number())
    }

    /// An error is the player's to read, and the game goes on.
    fn execute(&mut self, command: Command) -> Result<()> {
        let (game, language) = (self.current.game(), self.language);
        match command {
            Command::Nothing => {}
            Command::Help => {
                say!(language, "play-commands")
                    .lines()
                    .try_for_each(|line| self.terminal.say(line))?;
            }
            Command::Quit => tell!(self, "play-unsaved")?,
            Command::Board | Command::Flip => {
                if command == Command::Flip {
                    self.terminal.bottom = !self.terminal.bottom;
                }
                self.draw(self.turn_started.elapsed())?;
            }
            Command::Moves => self.list_moves()?,
            Command::Warn => {
                self.warns = !self.warns;
                tell!(self, if self.warns { "play-warnings-on" } else { "play-warnings-off" })?;
                self.warn_of_threat()?;
            }
            Command::Save(path) => {
                let path = self.autosave.save(&self.current.record(), path.map(Path::new))?;
                tell!(self, "play-saving", path = path.display().to_string())?;
            }
            Command::Level(text) => {
                let level = parse_level(text)?;
                self.current.pairing.level = level;
                self.save_progress()?;
                tell!(self, "play-level", level = level.number(), rank = language.rank(level))?;
            }
            Command::Undo => {
                ensure!(self.current.undo(), say!(language, "play-nothing-to-undo"));
                tell!(self, "play-taken-back")?;
                self.advance()?;
            }
            _ if self.current.is_over() => bail!(say!(language, "play-over")),
            Command::Hint => self.hint()?,
            Command::Resign => self.end(Ending::Resignation)?,
            Command::Declare => {
                let declaration = game.position().declaration(game.rules.entering_king);
                declaration.with_context(|| say!(language, "play-cannot-declare"))?;
                self.end(Ending::Declaration)?;
            }
            Command::Move(text) => {
                let previous = game.moves().last().map(|mv| mv.to());
                let mv =
                    self.offer_promotion(parse_move(game.position(), text, previous)?, text)?;
                let is_foul = self.current.is_perpetual_check(mv);
                ensure!(!is_foul, say!(language, "play-perpetual-check", move = text));
                self.play("play-player-move", mv)?;
                self.advance()?;
            }
        }
        Ok(())
    }

    /// A person who says nothing of promotion has more likely forgotten it than declined it.
    fn offer_promotion(&mut self, mv: Move, text: &str) -> Result<Move> {
        const YES: [&str; 7] = ["", "y", "yes", "+", "成", "成る", "はい"];
        const NO: [&str; 6] = ["n", "no", "=", "不成", "成らず", "いいえ"];
        let is_open = self.terminal.is_interactive && !settles_promotion(text);
        let promoting = mv.from().filter(|_| is_open).map(|from| Move::new(from, mv.to(), true));
        let Some(promoting) =
            promoting.filter(|&mv| self.current.game().position().play(mv).is_ok())
        else {
            return Ok(mv);
        };
        let answer =
            match self.terminal.ask(&say!(self.language, "play-promote"), self.deadline())? {
                Reply::Line(line) => Some(narrow(&line?).to_lowercase()),
                Reply::TimeUp | Reply::Closed => None,
            };
        match answer.as_deref() {
            Some(answer) if YES.contains(&answer) => Ok(promoting),
            Some(answer) if NO.contains(&answer) => Ok(mv),
            _ => bail!(say!(self.language, "play-no-move")),
        }
    }

    fn play(&mut self, message: &str, mv: Move) -> io::Result<()> {
        let game = self.current.game();
        self.current.play(mv, self.turn_started.elapsed());
        self.save_progress()?;
        let text = self.terminal.notation().write(&game, game.moves().len(), &[mv]);
        tell!(self, message, number = game.position().move_number(), move = text, usi = mv.to_string())
    }

    fn end(&mut self, ending: Ending) -> io::Result<()> {
        self.current.end(ending);
        self.save_progress()?;
        self.announce()
    }

    /// A file that cannot be written does not stop the game.
    fn save_progress(&mut self) -> io::Result<()> {
        match self.autosave.update(&self.current.record()) {
            Ok(()) => Ok(()),
            Err(error) => tell!(self, "play-save-failed", error = self.language.error(&error)),
        }
    }

    /// Lets Hisshi move if it is its turn, and shows the player what there is to answer.
    fn advance(&mut self) -> Result<()> {
        let (game, pairing) = (self.current.game(), self.current.pairing);
        if !self.current.is_over() && game.position().turn() != pairing.side {
            self.turn_started = Instant::now();
            let clock = self.current.clock(!pairing.side);
            let (decision, messages) = self.opponent.decide(&game, pairing.level, clock)?;
            messages.iter().try_for_each(|text| self.terminal.say(text))?;
            match decision {
                _ if self.deadline().is_some_and(|deadline| Instant::now() > deadline) => {
                    self.current.end(Ending::TimeUp);
                }
                Decision::Move { best, .. } => self.play("play-engine-move", best)?,
                Decision::Resign => self.current.end(Ending::Resignation),
                Decision::Declare => self.current.end(Ending::Declaration),
            }
        }
        self.save_progress()?;
        self.draw(Duration::ZERO)?;
        self.announce()?;
        self.warn_of_threat()?;
        self.turn_started = Instant::now();
        Ok(())
    }

    /// The board and the clocks, when the player has thought for `elapsed`.
    fn draw(&self, elapsed: Duration) -> io::Result<()> {
        self.terminal.draw(&self.current.game())?;
        let side = self.current.pairing.side;
        let clocks = self.current.clock(side).zip(self.current.clock(!side));
        let Some((mut player, engine)) = clocks.filter(|_| !self.current.is_over()) else {
            return Ok(());
        };
        player.remaining = player.remaining.saturating_sub(elapsed);
        let [player, engine] = [player, engine].map(|clock| clock::describe(clock, self.language));
        tell!(self, "play-clocks", player = player, engine = engine)
    }

    fn announce(&self) -> io::Result<()> {
        let (game, record) = (self.current.game(), self.current.record());
        let position = game.position();
        if let Some(end) = record.main.end.as_ref().filter(|_| self.current.is_over()) {
            let result = self.language.result(&record);
            match end.ending.winner(position.turn()).map(|won| won == self.current.pairing.side) {
                Some(true) => tell!(self, "play-player-wins", result = result),
                Some(false) => tell!(self, "play-engine-wins", result = result),
                None => self.terminal.say(result),
            }
        } else if position.is_in_check() {
            tell!(self, "play-check")
        } else if position.declaration(game.rules.entering_king).is_ok() {
            tell!(self, "play-can-declare")
        } else {
            Ok(())
        }
    }

    fn warn_of_threat(&mut self) -> io::Result<()> {
        let is_wanted = self.warns && !self.current.is_over();
        match is_wanted.then(|| self.opponent.threat(self.current.game().position())).flatten() {
            Some(plies) => tell!(self, "play-threat", plies = plies),
            None => Ok(()),
        }
    }

    fn hint(&mut self) -> Result<()> {
        let game = self.current.game();
        if game.position().declaration(game.rules.entering_king).is_ok() {
            return Ok(tell!(self, "play-hint-declare")?);
        }
        let line =
            self.opponent.hint(&game)?.with_context(|| say!(self.language, "play-no-hint"))?;
        let value =
            Value::of(&line, game.position().turn()).describe(self.language, &game.positions()[0]);
        let shown = &line.pv[..HINT_PLIES.min(line.pv.len())];
        let moves = self.terminal.notation().line(&game, game.moves().len(), shown);
        tell!(self, "play-hint", move = &moves[0], usi = shown[0].to_string())?;
        Ok(tell!(self, "review-labelled", label = value, text = moves.join(" "))?)
    }

    fn list_moves(&self) -> Result<()> {
        let game = self.current.game();
        ensure!(!game.moves().is_empty(), say!(self.language, "play-no-moves"));
        let texts = self.terminal.notation().line(&game, 0, game.moves());
        let numbered = game.positions().iter().zip(texts);
        let numbered: Vec<_> =
            numbered.map(|(before, text)| format!("{}. {text}", before.move_number())).collect();
        Ok(numbered.chunks(MOVES_IN_ROW).try_for_each(|row| self.terminal.say(row.join("  ")))?)
    }
}
