//! The conversation: whose turn it is, and what each command does.

use std::io;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::command::{Command, HELP};
use super::{Autosave, GameInProgress, Opponent, Terminal, parse_level};
use crate::board::Move;
use crate::engine::Decision;
use crate::formats::record::Ending;
use crate::formats::record::notation::{parse_move, settles_promotion};
use crate::tools::review::Value;
use crate::util::text::narrow;

const HINT_PLIES: usize = 6;
const MOVES_IN_ROW: usize = 6;

pub struct Session {
    current: GameInProgress,
    opponent: Opponent,
    autosave: Autosave,
    terminal: Terminal,
    turn_started: Instant,
}

impl Session {
    pub fn new(
        current: GameInProgress,
        opponent: Opponent,
        autosave: Autosave,
        terminal: Terminal,
    ) -> Self {
        Self { current, opponent, autosave, terminal, turn_started: Instant::now() }
    }

    /// Plays until the player quits or the input ends.
    pub fn run(mut self) -> Result<()> {
        let played = self.read_commands();
        self.autosave.finish(&self.current.record())?;
        played?;
        if let Some(path) = self.autosave.path() {
            let next = if self.current.is_over() { "review" } else { "play --resume" };
            self.terminal.say(format!("Saved. Next: hisshi {next} {}", path.display()))?;
        }
        Ok(())
    }

    fn read_commands(&mut self) -> Result<()> {
        let (side, level) = (self.current.pairing.side, self.current.pairing.level);
        self.terminal
            .say(format!("You are {side}. Hisshi plays at level {} ({level}).", level.number()))?;
        self.terminal.say(
            "Type a move as 7g7f, P-7f or ７六歩, or hint, undo, resign, save, help or quit.",
        )?;
        self.advance()?;
        let mut was_warned = false;
        while let Some(line) = self.terminal.ask(&self.prompt())? {
            let command = line.as_deref().map(Command::parse);
            let quits = command == Ok(Command::Quit);
            if quits && (was_warned || !self.would_lose_game()) {
                break;
            }
            was_warned = quits;
            let done = match command {
                Ok(command) => self.execute(command),
                Err(error) => Err(anyhow!("{error}")),
            };
            if let Err(error) = done {
                self.terminal.say(format!("{error:#}"))?;
            }
        }
        Ok(())
    }

    fn would_lose_game(&self) -> bool {
        let has_moves = self.current.game().moves().len() > 1;
        self.terminal.is_interactive && has_moves && self.autosave.path().is_none()
    }

    fn prompt(&self) -> String {
        match self.current.is_over() {
            true => "undo, save or quit>".to_owned(),
            false => format!("{}. Your move>", self.current.game().position().move_number()),
        }
    }

    /// An error is the player's to read, and the game goes on.
    fn execute(&mut self, command: Command) -> Result<()> {
        let game = self.current.game();
        match command {
            Command::Nothing => {}
            Command::Help => HELP.lines().try_for_each(|line| self.terminal.say(line))?,
            Command::Quit => {
                self.terminal.say("The game is not saved. Type save, or quit again.")?
            }
            Command::Board => self.terminal.draw(&game)?,
            Command::Flip => {
                self.terminal.bottom = !self.terminal.bottom;
                self.terminal.draw(&game)?;
            }
            Command::Moves => self.list_moves()?,
            Command::Save(path) => {
                let path = self.autosave.save(&self.current.record(), path.map(Path::new))?;
                self.terminal
                    .say(format!("Saving to {}, now and after every move.", path.display()))?;
            }
            Command::Level(text) => {
                let level = parse_level(text)?;
                self.current.pairing.level = level;
                self.save_progress()?;
                self.terminal
                    .say(format!("Hisshi plays at level {} ({level}).", level.number()))?;
            }
            Command::Undo => {
                self.current.undo()?;
                self.terminal.say("Taken back.")?;
                self.advance()?;
            }
            _ if self.current.is_over() => bail!("The game is over."),
            Command::Hint => self.hint()?,
            Command::Resign => self.end(Ending::Resignation)?,
            Command::Declare => {
                game.position()
                    .declaration(game.rules.entering_king)
                    .context("You cannot declare")?;
                self.end(Ending::Declaration)?;
            }
            Command::Move(text) => {
                let previous = game.moves().last().map(|mv| mv.to());
                let mv =
                    self.offer_promotion(parse_move(game.position(), text, previous)?, text)?;
                self.current
                    .forbid_perpetual_check(mv)
                    .with_context(|| format!("{text} is illegal"))?;
                self.play("You", mv)?;
                self.advance()?;
            }
        }
        Ok(())
    }

    /// A person who says nothing of promotion has more likely forgotten it than declined it.
    fn offer_promotion(&mut self, mv: Move, text: &str) -> Result<Move> {
        let is_open = self.terminal.is_interactive && !settles_promotion(text);
        let promoting = mv.from().filter(|_| is_open).map(|from| Move::new(from, mv.to(), true));
        let Some(promoting) =
            promoting.filter(|&mv| self.current.game().position().play(mv).is_ok())
        else {
            return Ok(mv);
        };
        let answer = self.terminal.ask("Promote? [Y/n]")?.context("No move was made.")??;
        let answer = narrow(&answer).to_lowercase();
        let promotes = ["", "y", "yes", "+", "成"].contains(&answer.as_str());
        ensure!(
            promotes || ["n", "no", "=", "不成"].contains(&answer.as_str()),
            "No move was made."
        );
        Ok(if promotes { promoting } else { mv })
    }

    fn play(&mut self, player: &str, mv: Move) -> io::Result<()> {
        let game = self.current.game();
        self.current.play(mv, self.turn_started.elapsed());
        self.save_progress()?;
        let text = self.terminal.notation().write(&game, game.moves().len(), &[mv]);
        self.terminal.say(format!("{}. {player}: {text} ({mv})", game.position().move_number()))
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
            Err(error) => {
                self.terminal.say(format!("warning: {error:#}; type save with another name"))
            }
        }
    }

    /// Lets Hisshi move if it is its turn, and shows the player what there is to answer.
    fn advance(&mut self) -> Result<()> {
        let (game, pairing) = (self.current.game(), self.current.pairing);
        if !self.current.is_over() && game.position().turn() != pairing.side {
            self.turn_started = Instant::now();
            let (decision, messages) = self.opponent.decide(&game, pairing.level)?;
            messages.iter().try_for_each(|message| self.terminal.say(message))?;
            match decision {
                Decision::Move { best, .. } => self.play("Hisshi", best)?,
                Decision::Resign => self.current.end(Ending::Resignation),
                Decision::Declare => self.current.end(Ending::Declaration),
            }
        }
        self.save_progress()?;
        self.terminal.draw(&self.current.game())?;
        self.turn_started = Instant::now();
        Ok(self.announce()?)
    }

    fn announce(&self) -> io::Result<()> {
        let (game, record) = (self.current.game(), self.current.record());
        let position = game.position();
        if let Some(end) = record.main.end.as_ref().filter(|_| self.current.is_over()) {
            let verdict = match end.ending.winner(position.turn()) {
                Some(winner) if winner == self.current.pairing.side => " You win.",
                Some(_) => " Hisshi wins.",
                None => "",
            };
            self.terminal.say(format!("{}.{verdict}", record.result()))
        } else if position.is_in_check() {
            self.terminal.say("Check!")
        } else if position.declaration(game.rules.entering_king).is_ok() {
            self.terminal.say("You can win by typing declare.")
        } else {
            Ok(())
        }
    }

    fn hint(&mut self) -> Result<()> {
        let game = self.current.game();
        if game.position().declaration(game.rules.entering_king).is_ok() {
            return Ok(self.terminal.say("Hint: declare")?);
        }
        let line = self.opponent.hint(&game)?;
        let (value, shown) =
            (Value::of(&line, game.position().turn()), HINT_PLIES.min(line.pv.len()));
        let moves = self.terminal.notation().line(&game, game.moves().len(), &line.pv[..shown]);
        self.terminal.say(format!("Hint: {} ({})", moves[0], line.pv[0]))?;
        Ok(self.terminal.say(format!("{value}: {}", moves.join(" ")))?)
    }

    fn list_moves(&self) -> Result<()> {
        let game = self.current.game();
        ensure!(!game.moves().is_empty(), "No move has been played.");
        let texts = self.terminal.notation().line(&game, 0, game.moves());
        let numbered = game.positions().iter().zip(texts);
        let numbered: Vec<_> =
            numbered.map(|(before, text)| format!("{}. {text}", before.move_number())).collect();
        Ok(numbered.chunks(MOVES_IN_ROW).try_for_each(|row| self.terminal.say(row.join("  ")))?)
    }
}
