//! Putting a record together from what a reader finds, in the order that KIF lists it: a whole
//! line, and then its variations from the last to the first.

use std::mem::take;

use anyhow::{Result, bail, ensure};

use super::model::{End, Ending, Notes, Record, RecordedMove, Variation};
use super::source::Fault;
use crate::board::{Color, Move, Position, Square};

/// In one game, with its variations and their endings.
pub const MAX_MOVES: usize = 100_000;
/// Variations within variations. It bounds every recursion over a record.
pub const MAX_NESTING: usize = 100;

pub struct Builder {
    pub record: Record,
    /// The open variations, outermost first, each with the number of moves before it.
    variations: Vec<(usize, Variation)>,
    /// The way from the start to here: each move, and the position after it.
    path: Vec<(Move, Position)>,
    /// Notes that came before the first move of a variation.
    early_notes: Notes,
    /// The last move is illegal, which is a fault unless the game turns out to have ended on it.
    illegal_move_fault: Option<Fault>,
    moves: usize,
}

impl Builder {
    pub fn new(record: Record) -> Self {
        let (variations, path) = (Vec::new(), Vec::new());
        Self {
            record,
            variations,
            path,
            early_notes: Notes::default(),
            illegal_move_fault: None,
            moves: 0,
        }
    }

    pub fn position(&self) -> &Position {
        self.path.last().map_or(&self.record.start, |(_, position)| position)
    }

    /// Where the last move went.
    pub fn previous(&self) -> Option<Square> {
        self.path.last().map(|(mv, _)| mv.to())
    }

    /// How many moves lead here, an illegal one included.
    pub fn plies(&self) -> usize {
        let end = self.line().end.as_ref();
        self.path.len() + usize::from(end.is_some_and(|end| end.illegal_move.is_some()))
    }

    /// An illegal move passes the turn, though it changes no position.
    pub fn turn(&self) -> Color {
        let turn = self.position().turn();
        if self.plies() == self.path.len() { turn } else { !turn }
    }

    pub fn has_ended(&self) -> bool {
        self.line().end.is_some() && self.illegal_move_fault.is_none()
    }

    pub fn is_in_variation(&self) -> bool {
        !self.variations.is_empty()
    }

    /// Those of whatever came last.
    pub fn notes(&mut self) -> &mut Notes {
        let (line, before_any) = match self.variations.last_mut() {
            Some((_, line)) => (line, &mut self.early_notes),
            None => (&mut self.record.main, &mut self.record.notes),
        };
        match (&mut line.end, line.moves.last_mut()) {
            (Some(End { illegal_move: Some(played), .. }), _)
                if self.illegal_move_fault.is_some() =>
            {
                &mut played.notes
            }
            (Some(End { notes, .. }), _) | (None, Some(RecordedMove { notes, .. })) => notes,
            (None, None) => before_any,
        }
    }

    /// Adds the move that `read` makes of the position and the last destination. The record has it
    /// as `text`, at `offset`.
    pub fn play(
        &mut self,
        text: impl Fn() -> String,
        offset: usize,
        read: impl FnOnce(&Position, Option<Square>) -> Result<Move>,
    ) -> Result<()> {
        if let Some(fault) = self.illegal_move_fault.take() {
            bail!(fault);
        }
        let number = self.path.len() + 1;
        ensure!(!self.has_ended(), "{} comes after the end of the game", text());
        let mv = read(self.position(), self.previous())
            .map_err(|error| error.context(format!("move {number}, {}", text())))?;
        let played = RecordedMove { mv, notes: self.first_notes()?, evaluation: None };
        match self.position().play(mv) {
            Ok(next) => {
                self.path.push((mv, next));
                self.line_mut().moves.push(played);
            }
            Err(rule) => {
                let message = format!("move {number}, {}, is illegal: {rule}", text());
                self.illegal_move_fault = Some(Fault { offset, message });
                self.line_mut().end =
                    Some(End { illegal_move: Some(played), ..End::new(Ending::IllegalMove) });
            }
        }
        Ok(())
    }

    /// Ends the line, unless it has ended: many records say how twice.
    pub fn end(&mut self, ending: Ending) -> Result<()> {
        match self.illegal_move_fault.take() {
            // Writers disagree on whose turn it is after an illegal move, so both wordings will do.
            Some(_) if [Ending::IllegalMove, Ending::Foul(!self.turn())].contains(&ending) => {}
            Some(fault) => bail!(with_foul_hint(fault)),
            None if self.has_ended() => {}
            None => {
                let notes = self.first_notes()?;
                self.line_mut().end = Some(End { notes, ..End::new(ending) });
            }
        }
        Ok(())
    }

    /// Goes back to where `plies` moves had been played, to start a variation there.
    pub fn branch(&mut self, plies: usize) -> Result<()> {
        self.check_illegal_move()?;
        ensure!(plies <= self.path.len(), "the variation starts past the end of the line above it");
        if plies == self.path.len() && self.line().end.is_none() {
            return Ok(());
        }
        while self.variations.last().is_some_and(|&(first, _)| first >= plies) {
            self.close_variation();
        }
        check_nesting(self.variations.len() + 1)?;
        self.path.truncate(plies);
        self.variations.push((plies, Variation::default()));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record> {
        self.check_illegal_move()?;
        while self.is_in_variation() {
            self.close_variation();
        }
        Ok(self.record)
    }

    /// A variation may stop at an illegal move, to show it. In the game it could as well be a typo.
    fn check_illegal_move(&mut self) -> Result<()> {
        match self.illegal_move_fault.take() {
            Some(fault) if !self.is_in_variation() => bail!(with_foul_hint(fault)),
            _ => Ok(()),
        }
    }

    fn close_variation(&mut self) {
        let Some((first, line)) = self.variations.pop() else { return };
        let index = first - self.variations.last().map_or(0, |&(first, _)| first);
        if !line.is_empty() {
            self.line_mut().variations.entry(index).or_default().push(line);
        }
    }

    /// Counts one more move or ending, and gives the notes that were waiting for it.
    fn first_notes(&mut self) -> Result<Notes> {
        self.moves += 1;
        ensure!(self.moves <= MAX_MOVES, "the game has more than the limit of {MAX_MOVES} moves");
        Ok(take(&mut self.early_notes))
    }

    fn line(&self) -> &Variation {
        self.variations.last().map_or(&self.record.main, |(_, line)| line)
    }

    fn line_mut(&mut self) -> &mut Variation {
        self.variations.last_mut().map_or(&mut self.record.main, |(_, line)| line)
    }
}

pub fn check_nesting(depth: usize) -> Result<()> {
    ensure!(depth <= MAX_NESTING, "variations nest deeper than the limit of {MAX_NESTING}");
    Ok(())
}

fn with_foul_hint(mut fault: Fault) -> Fault {
    fault.message += " (a game that was lost by it must end with 反則勝ち or %ILLEGAL_MOVE)";
    fault
}
