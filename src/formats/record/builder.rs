//! Putting a record together from what a reader finds, in the order that KIF lists it: a whole
//! line, and then its variations.

use std::mem::take;

use anyhow::{Context, Result, bail, ensure};

use super::error::{Fault, RecordError};
use super::model::{End, Ending, Notes, Record, RecordedMove, Variation};
use super::steps;
use super::verdict::{parse_sentence, takes_king};
use crate::board::{Color, Move, Position, Square};

/// In one game, with its variations and their endings.
pub const MAX_MOVES: usize = 100_000;
/// Variations within variations. It bounds every recursion over a record.
pub const MAX_NESTING: usize = 100;
/// A few more comments may follow the one that ends the game.
pub const CLOSING_LINES: usize = 10;

/// A position, and where the move that led to it went.
type Node = (Position, Option<Square>);

/// A line that may still get moves or variations.
#[derive(Default)]
struct OpenLine {
    line: Variation,
    /// How many plies come before it, and where they lead. The main line starts at the record's start.
    first: usize,
    origin: Option<Box<Node>>,
    /// Where it leads. Each move is played from one of the two into the other, the first at an even ply.
    tips: Option<Box<[Node; 2]>>,
    /// After each of its moves and passes, once a variation has asked for one.
    path: Vec<Node>,
}

impl OpenLine {
    #[inline]
    fn tip(&self) -> Option<&Node> {
        self.tips.as_ref().map(|tips| &tips[self.line.plies() % 2]).or(self.origin.as_deref())
    }

    /// The tip, and the place for the node after it.
    #[inline]
    fn tip_and_next(&mut self, start: &Position) -> (&Node, &mut Node) {
        let origin = || Box::new([self.origin.as_deref().copied().unwrap_or((*start, None)); 2]);
        let [even, odd] = &mut **self.tips.get_or_insert_with(origin);
        if self.line.plies().is_multiple_of(2) { (even, odd) } else { (odd, even) }
    }

    fn node_after(&mut self, steps: usize, start: &Position) -> Node {
        let origin = self.origin.as_deref().copied().unwrap_or((*start, None));
        if self.path.len() < steps {
            for ply in steps::plies(&self.line).skip(self.path.len()) {
                let (position, _) = self.path.last().unwrap_or(&origin);
                self.path.push((steps::after(position, ply), ply.map(Move::to)));
            }
        }
        self.path[..steps].last().copied().unwrap_or(origin)
    }

    /// Whether a move or an ending of its own follows the game's first `plies`.
    fn has_step_after(&self, plies: usize) -> bool {
        let steps = self.line.plies() + usize::from(self.line.end.is_some());
        (self.first..self.first + steps).contains(&plies)
    }
}

pub struct Builder {
    /// Its main line is filled in by [`Self::finish`].
    pub record: Record,
    current: OpenLine,
    /// The lines that lead to the current one, the main line first.
    parents: Vec<OpenLine>,
    /// Notes that came before the first move of a variation.
    early_notes: Notes,
    /// The last move is illegal, which is a fault unless the game turns out to have ended on it.
    illegal_move_fault: Option<Fault>,
    moves: usize,
}

impl Builder {
    pub fn new(record: Record) -> Self {
        let (current, parents, early_notes) = Default::default();
        Self { record, current, parents, early_notes, illegal_move_fault: None, moves: 0 }
    }

    #[inline]
    pub fn position(&self) -> &Position {
        self.current.tip().map_or(&self.record.start, |(position, _)| position)
    }

    /// Where the last move went.
    pub fn previous(&self) -> Option<Square> {
        self.current.tip().and_then(|&(_, square)| square)
    }

    fn has_illegal_move(&self) -> bool {
        self.current.line.end.as_ref().is_some_and(|end| end.illegal_move.is_some())
    }

    /// How many moves lead here, an illegal one included.
    pub fn plies(&self) -> usize {
        self.current.first + self.current.line.plies() + usize::from(self.has_illegal_move())
    }

    /// An illegal move passes the turn, though it changes no position.
    pub fn turn(&self) -> Color {
        let turn = self.position().turn();
        if self.has_illegal_move() { !turn } else { turn }
    }

    pub fn has_ended(&self) -> bool {
        self.current.line.end.is_some() && self.illegal_move_fault.is_none()
    }

    pub fn is_in_variation(&self) -> bool {
        !self.parents.is_empty()
    }

    /// Those of whatever came last.
    #[inline]
    pub fn notes(&mut self) -> &mut Notes {
        let line = &mut self.current.line;
        let pass = line.passes.get_mut(&line.plies().wrapping_sub(1));
        match (&mut line.end, pass, line.moves.last_mut()) {
            (Some(End { illegal_move: Some(played), .. }), ..)
                if self.illegal_move_fault.is_some() =>
            {
                &mut played.notes
            }
            (Some(End { notes, .. }), ..)
            | (None, Some(notes), _)
            | (None, None, Some(RecordedMove { notes, .. })) => notes,
            _ if self.parents.is_empty() => &mut self.record.notes,
            _ => &mut self.early_notes,
        }
    }

    /// Adds the move that `read` makes of the position and the last destination. The record has it
    /// as `text`, at `offset`.
    #[inline]
    pub fn play(
        &mut self,
        text: impl Fn() -> String,
        offset: usize,
        read: impl Fn(&Position, Option<Square>) -> Result<Move>,
    ) -> Result<()> {
        if let Some(End { illegal_move: Some(foul), .. }) = &self.current.line.end
            && self.illegal_move_fault.is_some()
            && takes_king(self.position(), foul.mv, |after| read(after, Some(foul.mv.to())).ok())
        {
            self.illegal_move_fault = None;
            self.notes().comments.push(text());
            return Ok(());
        }
        let number = self.next_number(&text)?;
        let mv = read(self.position(), self.previous())
            .map_err(|error| RecordError::WrittenMove(number, text(), error))?;
        self.count_step()?;
        let ((position, _), next) = self.current.tip_and_next(&self.record.start);
        next.1 = Some(mv.to());
        match position.play_into(mv, &mut next.0) {
            Ok(()) => self.add_move(mv),
            Err(rule) => {
                let played =
                    RecordedMove { mv, notes: take(&mut self.early_notes), evaluation: None };
                let cause = RecordError::Illegal(number, text(), rule).into();
                self.illegal_move_fault = Some(Fault { offset, cause });
                self.current.line.end =
                    Some(End { illegal_move: Some(played), ..End::new(Ending::IllegalMove) });
            }
        }
        Ok(())
    }

    #[inline]
    fn add_move(&mut self, mv: Move) {
        /// The room that the main line gets in one step, once it is more than a position or two.
        const USUAL_MOVES: usize = 128;
        let moves = &mut self.current.line.moves;
        if moves.len() == 4 && self.parents.is_empty() {
            moves.reserve(USUAL_MOVES);
        }
        moves.push(RecordedMove::new(mv, None));
        if let [first] = &mut moves[..] {
            first.notes = take(&mut self.early_notes);
        }
    }

    pub fn pass(&mut self) -> Result<()> {
        let number = self.next_number(|| "a pass".to_owned())?;
        let next = self.position().pass();
        let next =
            next.with_context(|| format!("move {number} is a pass, but the king is in check"))?;
        let notes = self.first_notes()?;
        *self.current.tip_and_next(&self.record.start).1 = (next, None);
        self.current.line.passes.insert(self.current.line.plies(), notes);
        Ok(())
    }

    /// The number of the move that the record has as `text`, if the line can go on.
    #[inline]
    fn next_number(&mut self, text: impl Fn() -> String) -> Result<usize> {
        if let Some(fault) = self.illegal_move_fault.take() {
            bail!(fault);
        }
        ensure!(!self.has_ended(), RecordError::AfterEnd(text()));
        Ok(self.plies() + 1)
    }

    /// Ends the line, unless it has ended: many records say how twice.
    pub fn end(&mut self, ending: Ending) -> Result<()> {
        self.end_with(End::new(ending))
    }

    /// Ends the line in a way that is known only by its `word`.
    pub fn end_by(&mut self, word: &str) -> Result<()> {
        self.end_with(End { word: Some(word.to_owned()), ..End::new(Ending::Other) })
    }

    fn end_with(&mut self, end: End) -> Result<()> {
        match self.illegal_move_fault.take() {
            // Writers disagree on whose turn it is after an illegal move, so both wordings will do.
            Some(_) if [Ending::IllegalMove, Ending::Foul(!self.turn())].contains(&end.ending) => {}
            Some(fault) => bail!(with_foul_hint(fault)),
            None if self.has_ended() => {}
            None => self.current.line.end = Some(End { notes: self.first_notes()?, ..end }),
        }
        Ok(())
    }

    /// As [`Self::end`], for a verdict on the game. It overrules an ending that has another winner:
    /// a declaration may have been false, or a player may have resigned out of turn.
    pub fn conclude(&mut self, verdict: Ending) -> Result<()> {
        let (turn, has_ended) = (self.position().turn(), self.has_ended());
        let winner = verdict.winner(self.turn());
        match &mut self.current.line.end {
            Some(end) if has_ended && end.ending.winner(turn) != winner => {
                ensure!(end.illegal_move.is_none(), "the result does not fit the illegal move");
                end.notes.comments.extend(end.word.take());
                end.ending = verdict;
                Ok(())
            }
            _ => self.end(verdict),
        }
    }

    /// Goes back to where `plies` moves had been played, to start a variation there. It belongs to
    /// the nearest line above that has something there for it to replace.
    pub fn branch(&mut self, plies: usize) -> Result<()> {
        self.close_line()?;
        // What replaces a variation's first move is its sibling.
        let is_parent = |(depth, open): &(usize, &OpenLine)| {
            open.has_step_after(plies) && (*depth == 0 || plies > open.first)
        };
        let lines = self.parents.iter().chain([&self.current]).enumerate();
        let Some((depth, _)) = lines.filter(is_parent).last() else {
            let goes_on = plies == self.plies() && !self.has_ended();
            ensure!(goes_on, "the variation starts past the end of the lines above it");
            return Ok(());
        };
        while self.parents.len() > depth {
            self.close_variation();
        }
        check_nesting(depth + 1)?;
        let origin =
            Some(Box::new(self.current.node_after(plies - self.current.first, &self.record.start)));
        let variation = OpenLine { first: plies, origin, ..OpenLine::default() };
        self.parents.push(std::mem::replace(&mut self.current, variation));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record> {
        self.close_line()?;
        while self.is_in_variation() {
            self.close_variation();
        }
        Ok(Record { main: self.current.line, ..self.record })
    }

    /// The current line has had its last move.
    fn close_line(&mut self) -> Result<()> {
        if !self.is_in_variation() && !self.has_ended() && self.plies() > 0 {
            let turn = self.turn();
            let mut comments = self.notes().comments.iter().rev().take(CLOSING_LINES);
            if let Some(ending) = comments.find_map(|line| parse_sentence(line, turn)) {
                self.end(ending)?;
            }
        }
        // A variation may stop at an illegal move, to show it. In the game it could as well be a typo.
        match self.illegal_move_fault.take() {
            Some(fault) if !self.is_in_variation() => bail!(with_foul_hint(fault)),
            _ => Ok(()),
        }
    }

    fn close_variation(&mut self) {
        let Some(parent) = self.parents.pop() else { return };
        let OpenLine { line, first, .. } = std::mem::replace(&mut self.current, parent);
        if !line.is_empty() {
            self.current.line.variations.entry(first - self.current.first).or_default().push(line);
        }
    }

    /// Counts one more move or ending.
    #[inline]
    fn count_step(&mut self) -> Result<()> {
        self.moves += 1;
        ensure!(self.moves <= MAX_MOVES, "the game has more than the limit of {MAX_MOVES} moves");
        Ok(())
    }

    /// The same, and gives the notes that were waiting for it.
    fn first_notes(&mut self) -> Result<Notes> {
        self.count_step().map(|()| take(&mut self.early_notes))
    }
}

pub fn check_nesting(depth: usize) -> Result<()> {
    ensure!(depth <= MAX_NESTING, "variations nest deeper than the limit of {MAX_NESTING}");
    Ok(())
}

fn with_foul_hint(Fault { offset, cause }: Fault) -> Fault {
    Fault { offset, cause: RecordError::UnmarkedFoul(cause).into() }
}
