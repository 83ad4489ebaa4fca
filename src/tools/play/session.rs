//! The conversation: whose turn it is, and what each command does.

use std::io;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::command::{Command, HELP};
use super::{Keeper, Opponent, Screen, Table, parse_level};
use crate::board::Move;
use crate::engine::Decision;
use crate::formats::record::Ending;
use crate::formats::record::notation::{parse_move, settles_promotion};
use crate::tools::review::Value;
use crate::util::text::narrow;

const HINT_PLIES: usize = 6;
const MOVES_IN_ROW: usize = 6;

pub struct Session {
    table: Table,
    opponent: Opponent,
    keeper: Keeper,
    screen: Screen,
    turn_started: Instant,
}

impl Session {
    pub fn new(table: Table, opponent: Opponent, keeper: Keeper, screen: Screen) -> Self {
        Self { table, opponent, keeper, screen, turn_started: Instant::now() }
    }

    /// Plays until the player quits or the input ends.
    pub fn run(mut self) -> Result<()> {
        let conversation = self.converse();
        self.keeper.finish(&self.table.record())?;
        conversation?;
        if let Some(path) = self.keeper.path() {
            let next = if self.table.is_over() { "review" } else { "play --resume" };
            self.screen.say(format!("Saved. Next: hisshi {next} {}", path.display()))?;
        }
        Ok(())
    }

    fn converse(&mut self) -> Result<()> {
        let (side, level) = (self.table.seating.side, self.table.seating.level);
        self.screen
            .say(format!("You are {side}. Hisshi plays at level {} ({level}).", level.number()))?;
        self.screen.say(
            "Type a move as 7g7f, P-7f or ７六歩, or hint, undo, resign, save, help or quit.",
        )?;
        self.advance()?;
        let mut was_warned = false;
        while let Some(line) = self.screen.ask(&self.prompt())? {
            let command = line.as_deref().map(Command::parse);
            let quits = command == Ok(Command::Quit);
            if quits && (was_warned || !self.would_lose_game()) {
                break;
            }
            was_warned = quits;
            let done = match command {
                Ok(command) => self.obey(command),
                Err(error) => Err(anyhow!("{error}")),
            };
            if let Err(error) = done {
                self.screen.say(format!("{error:#}"))?;
            }
        }
        Ok(())
    }

    fn would_lose_game(&self) -> bool {
        let has_moves = self.table.game().moves().len() > 1;
        self.screen.is_interactive && has_moves && self.keeper.path().is_none()
    }

    fn prompt(&self) -> String {
        match self.table.is_over() {
            true => "undo, save or quit>".to_owned(),
            false => format!("{}. Your move>", self.table.game().position().move_number()),
        }
    }

    /// An error is the player's to read, and the game goes on.
    fn obey(&mut self, command: Command) -> Result<()> {
        let game = self.table.game();
        match command {
            Command::Nothing => {}
            Command::Help => HELP.lines().try_for_each(|line| self.screen.say(line))?,
            Command::Quit => self.screen.say("The game is not saved. Type save, or quit again.")?,
            Command::Board => self.screen.draw(&game)?,
            Command::Flip => {
                self.screen.bottom = !self.screen.bottom;
                self.screen.draw(&game)?;
            }
            Command::Moves => self.list_moves()?,
            Command::Save(path) => {
                let path = self.keeper.save(&self.table.record(), path.map(Path::new))?;
                self.screen
                    .say(format!("Saving to {}, now and after every move.", path.display()))?;
            }
            Command::Level(text) => {
                let level = parse_level(text)?;
                self.table.seating.level = level;
                self.keep()?;
                self.screen.say(format!("Hisshi plays at level {} ({level}).", level.number()))?;
            }
            Command::Undo => {
                self.table.undo()?;
                self.screen.say("Taken back.")?;
                self.advance()?;
            }
            _ if self.table.is_over() => bail!("The game is over."),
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
                self.table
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
        let is_open = self.screen.is_interactive && !settles_promotion(text);
        let promoting = mv.from().filter(|_| is_open).map(|from| Move::new(from, mv.to(), true));
        let Some(promoting) = promoting.filter(|&mv| self.table.game().position().play(mv).is_ok())
        else {
            return Ok(mv);
        };
        let answer = self.screen.ask("Promote? [Y/n]")?.context("No move was made.")??;
        let answer = narrow(&answer).to_lowercase();
        let promotes = ["", "y", "yes", "+", "成"].contains(&answer.as_str());
        ensure!(
            promotes || ["n", "no", "=", "不成"].contains(&answer.as_str()),
            "No move was made."
        );
        Ok(if promotes { promoting } else { mv })
    }

    fn play(&mut self, player: &str, mv: Move) -> io::Result<()> {
        let game = self.table.game();
        self.table.play(mv, self.turn_started.elapsed());
        self.keep()?;
        let text = self.screen.notation().write(&game, game.moves().len(), &[mv]);
        self.screen.say(format!("{}. {player}: {text} ({mv})", game.position().move_number()))
    }

    fn end(&mut self, ending: Ending) -> io::Result<()> {
        self.table.end(ending);
        self.keep()?;
        self.announce()
    }

    /// A file that cannot be written does not stop the game.
    fn keep(&mut self) -> io::Result<()> {
        match self.keeper.update(&self.table.record()) {
            Ok(()) => Ok(()),
            Err(error) => {
                self.screen.say(format!("warning: {error:#}; type save with another name"))
            }
        }
    }

    /// Lets Hisshi move if it is its turn, and shows the player what there is to answer.
    fn advance(&mut self) -> Result<()> {
        let (game, seating) = (self.table.game(), self.table.seating);
        if !self.table.is_over() && game.position().turn() != seating.side {
            self.turn_started = Instant::now();
            let (decision, messages) = self.opponent.decide(&game, seating.level)?;
            messages.iter().try_for_each(|message| self.screen.say(message))?;
            match decision {
                Decision::Move { best, .. } => self.play("Hisshi", best)?,
                Decision::Resign => self.table.end(Ending::Resignation),
                Decision::Declare => self.table.end(Ending::Declaration),
            }
        }
        self.keep()?;
        self.screen.draw(&self.table.game())?;
        self.turn_started = Instant::now();
        Ok(self.announce()?)
    }

    fn announce(&self) -> io::Result<()> {
        let (game, record) = (self.table.game(), self.table.record());
        let position = game.position();
        if let Some(end) = record.main.end.as_ref().filter(|_| self.table.is_over()) {
            let verdict = match end.ending.winner(position.turn()) {
                Some(winner) if winner == self.table.seating.side => " You win.",
                Some(_) => " Hisshi wins.",
                None => "",
            };
            self.screen.say(format!("{}.{verdict}", record.result()))
        } else if position.is_in_check() {
            self.screen.say("Check!")
        } else if position.declaration(game.rules.entering_king).is_ok() {
            self.screen.say("You can win by typing declare.")
        } else {
            Ok(())
        }
    }

    fn hint(&mut self) -> Result<()> {
        let game = self.table.game();
        if game.position().declaration(game.rules.entering_king).is_ok() {
            return Ok(self.screen.say("Hint: declare")?);
        }
        let line = self.opponent.advise(&game)?;
        let (value, shown) =
            (Value::of(&line, game.position().turn()), HINT_PLIES.min(line.pv.len()));
        let moves = self.screen.notation().line(&game, game.moves().len(), &line.pv[..shown]);
        self.screen.say(format!("Hint: {} ({})", moves[0], line.pv[0]))?;
        Ok(self.screen.say(format!("{value}: {}", moves.join(" ")))?)
    }

    fn list_moves(&self) -> Result<()> {
        let game = self.table.game();
        ensure!(!game.moves().is_empty(), "No move has been played.");
        let texts = self.screen.notation().line(&game, 0, game.moves());
        let numbered = game.positions().iter().zip(texts);
        let numbered: Vec<_> =
            numbered.map(|(before, text)| format!("{}. {text}", before.move_number())).collect();
        Ok(numbered.chunks(MOVES_IN_ROW).try_for_each(|row| self.screen.say(row.join("  ")))?)
    }
}
