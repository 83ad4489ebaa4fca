//! Walking through a record's lines, and changing them so that every move stays legal.

use super::builder::MAX_NESTING;
use super::model::{End, Ending, Notes, Record, RecordedMove, Variation};
use super::steps::{Action, after, plies};
use crate::board::{IllegalMove, Move, Position};

impl Record {
    /// The game itself, from which its variations branch.
    pub fn main_line(&self) -> Line<'_> {
        Line { start: self.start, line: &self.main }
    }

    /// The same, to add to. This replays the line, so keep it while adding move after move.
    pub fn main_line_mut(&mut self) -> LineMut<'_> {
        LineMut::new(self.start, &mut self.main, 0)
    }
}

/// The main line of a record, or a variation.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    start: Position,
    line: &'a Variation,
}

/// A move, a pass or the ending, with what the record says about it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ply<'a> {
    /// Before it.
    pub position: Position,
    /// A move here is always legal.
    pub action: Action,
    /// Its time and comments.
    pub notes: &'a Notes,
    /// With [`Ending::IllegalMove`], the move and its own notes, where the record gives it.
    pub illegal_move: Option<(Move, &'a Notes)>,
    variations: &'a [Variation],
}

impl<'a> Line<'a> {
    #[cfg(feature = "python")]
    pub(crate) fn end(self) -> Option<&'a End> {
        self.line.end.as_ref()
    }

    /// Its moves and passes in order, and then its ending, if it has one.
    pub fn plies(self) -> impl Iterator<Item = Ply<'a>> {
        let (line, mut next, mut moves) = (self.line, self.start, self.line.moves.iter());
        (0..=line.plies()).map_while(move |index| {
            let (position, mut illegal_move) = (next, None);
            let (action, notes) = if let Some(notes) = line.passes.get(&index) {
                next = after(&position, None);
                (Action::Pass, notes)
            } else if let Some(played) = moves.next() {
                next = after(&position, Some(played.mv));
                (Action::Move(played.mv), &played.notes)
            } else {
                let end = line.end.as_ref()?;
                illegal_move = end.illegal_move.as_ref().map(|foul| (foul.mv, &foul.notes));
                (Action::End(end.ending), &end.notes)
            };
            Some(Ply {
                position,
                action,
                notes,
                illegal_move,
                variations: line.variations_at(index),
            })
        })
    }
}

impl<'a> Ply<'a> {
    /// The lines that could have been played in its place.
    pub fn variations(self) -> impl ExactSizeIterator<Item = Line<'a>> {
        self.variations.iter().map(move |line| Line { start: self.position, line })
    }
}

/// Why a line was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// The move breaks this rule. A pass in check leaves the king in check.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// Nothing follows an ending.
    #[error("the line has ended")]
    Ended,
    /// There is nothing with this index for a variation to replace.
    #[error("the line has no ply with the index {0}")]
    NoSuchPly(usize),
    /// Variations nest at most 100 deep.
    #[error("variations nest deeper than the limit of {MAX_NESTING}")]
    TooDeep,
}

/// A [`Line`] that can be changed. An index is that of one of its [plies](Line::plies), from 0.
#[derive(Debug)]
pub struct LineMut<'a> {
    /// Before each move and pass, and after the last.
    positions: Vec<Position>,
    line: &'a mut Variation,
    /// How many lines lead to it.
    depth: usize,
}

impl<'a> LineMut<'a> {
    fn new(start: Position, line: &'a mut Variation, depth: usize) -> Self {
        let mut positions = vec![start];
        for (index, ply) in plies(line).enumerate() {
            positions.push(after(&positions[index], ply));
        }
        Self { positions, line, depth }
    }

    #[cfg(feature = "python")]
    pub(crate) fn end_mut(&mut self) -> Option<&mut End> {
        self.line.end.as_mut()
    }

    /// Where the line leads.
    pub fn position(&self) -> &Position {
        &self.positions[self.line.plies()]
    }

    /// Adds a [`Move`], a pass or an [`Ending`], and gives its notes to fill in.
    pub fn push(&mut self, action: impl Into<Action>) -> Result<&mut Notes, LineError> {
        if self.line.end.is_some() {
            return Err(LineError::Ended);
        }
        let (index, position) = (self.line.plies(), *self.position());
        Ok(match action.into() {
            Action::Move(mv) => {
                self.positions.push(position.play(mv)?);
                self.line.moves.push(RecordedMove::new(mv, None));
                &mut self.line.moves[index - self.line.passes.len()].notes
            }
            Action::Pass => {
                self.positions.push(position.pass().ok_or(IllegalMove::KingInCheck)?);
                self.line.passes.entry(index).or_default()
            }
            Action::End(ending) => &mut self.line.end.insert(End::new(ending)).notes,
        })
    }

    /// The time and the comments of a ply.
    pub fn notes_mut(&mut self, index: usize) -> Option<&mut Notes> {
        if index == self.line.plies() {
            return self.line.end.as_mut().map(|end| &mut end.notes);
        }
        let moves_before = self.moves_before(index);
        let Variation { passes, moves, .. } = &mut *self.line;
        passes.get_mut(&index).or_else(|| Some(&mut moves.get_mut(moves_before)?.notes))
    }

    fn moves_before(&self, index: usize) -> usize {
        index - self.line.passes.range(..index).count()
    }

    /// Starts a variation that has `first` in place of a ply. One for a variation's own first ply
    /// is read back from a file as that variation's sibling.
    pub fn add_variation(
        &mut self,
        index: usize,
        first: impl Into<Action>,
    ) -> Result<LineMut<'_>, LineError> {
        if index >= self.line.plies() + usize::from(self.line.end.is_some()) {
            return Err(LineError::NoSuchPly(index));
        } else if self.depth >= MAX_NESTING {
            return Err(LineError::TooDeep);
        }
        let (start, mut variation) = (self.positions[index], Variation::default());
        LineMut::new(start, &mut variation, 0).push(first)?;
        let others = self.line.variations.entry(index).or_default();
        let number = others.len();
        others.push(variation);
        Ok(LineMut::new(start, &mut others[number], self.depth + 1))
    }

    /// One of the [variations](Ply::variations) of a ply, by its `number` from 0.
    pub fn variation_mut(&mut self, index: usize, number: usize) -> Option<LineMut<'_>> {
        let variation = self.line.variations.get_mut(&index)?.get_mut(number)?;
        Some(LineMut::new(*self.positions.get(index)?, variation, self.depth + 1))
    }

    /// Takes out a variation, and says whether it was there.
    pub fn remove_variation(&mut self, index: usize, number: usize) -> bool {
        let all = &mut self.line.variations;
        let Some(others) = all.get_mut(&index).filter(|others| number < others.len()) else {
            return false;
        };
        others.remove(number);
        all.retain(|_, others| !others.is_empty());
        true
    }

    /// Keeps only the first `len` plies, with their variations. A variation keeps at least one.
    pub fn truncate(&mut self, len: usize) {
        let len = len.max(usize::from(self.depth > 0));
        if len <= self.line.plies() {
            let moves = self.moves_before(len);
            self.line.moves.truncate(moves);
            self.line.passes.split_off(&len);
            self.line.variations.split_off(&len);
            self.line.end = None;
            self.positions.truncate(len + 1);
        }
    }
}

impl From<Move> for Action {
    fn from(mv: Move) -> Self {
        Self::Move(mv)
    }
}

impl From<Ending> for Action {
    fn from(ending: Ending) -> Self {
        Self::End(ending)
    }
}
