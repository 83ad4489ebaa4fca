//! Whether one record says all that another does.

use super::model::{End, Ending, Notes, Record, RecordedMove, Variation};
use crate::util::text::has_all;

impl Record {
    /// Whether nothing of `old` would be lost if this took its place.
    pub(crate) fn keeps(&self, old: &Self) -> bool {
        self.keeps_head(old) && self.main.keeps(&old.main)
    }

    /// Whether its main line starts with that of `old`.
    pub(crate) fn goes_on_from(&self, old: &Self) -> bool {
        let mut moves = self.main.moves.iter().map(|played| played.mv);
        self.start == old.start && old.main.moves.iter().all(|old| moves.next() == Some(old.mv))
    }

    fn keeps_head(&self, old: &Self) -> bool {
        let keeps_name = |(old, new): (&String, &String)| old.is_empty() || old == new;
        self.start == old.start
            && old.names.iter().zip(&self.names).all(keeps_name)
            && has_all(&self.headers, &old.headers)
            && has_all(&self.remarks, &old.remarks)
            && has_all(&self.stray_lines, &old.stray_lines)
            && has_all(&self.unknown_fields, &old.unknown_fields)
            && self.notes.keeps(&old.notes)
    }
}

impl Variation {
    fn keeps(&self, old: &Self) -> bool {
        let keeps_variations = |(index, old): (&usize, &Vec<Self>)| {
            let mut lines = self.variations.get(index).into_iter().flatten();
            old.iter().all(|old| lines.any(|new| new.keeps(old)))
        };
        // A game that was only put aside may have gone on.
        let keeps_end = |end: &End| {
            *end == End::new(Ending::Interrupted)
                || self.plies() == old.plies() && self.end.iter().any(|new| new.keeps(end))
        };
        self.moves.len() >= old.moves.len()
            && self.moves.iter().zip(&old.moves).all(|(new, old)| new.keeps(old))
            && self.passes == old.passes
            && old.end.iter().all(keeps_end)
            && old.variations.iter().all(keeps_variations)
    }
}

impl End {
    fn keeps(&self, old: &Self) -> bool {
        let keeps_foul =
            |old: &RecordedMove| self.illegal_move.as_ref().is_some_and(|new| new.keeps(old));
        (self.ending, &self.word) == (old.ending, &old.word)
            && old.illegal_move.iter().all(keeps_foul)
            && self.notes.keeps(&old.notes)
    }
}

impl RecordedMove {
    fn keeps(&self, old: &Self) -> bool {
        self.mv == old.mv && self.notes.keeps(&old.notes)
    }
}

impl Notes {
    fn keeps(&self, old: &Self) -> bool {
        (old.time.is_none() || old.time == self.time)
            && (old.bookmark.is_none() || old.bookmark == self.bookmark)
            && has_all(&self.comments, &old.comments)
            && has_all(&self.remarks, &old.remarks)
            && has_all(&self.unknown_fields, &old.unknown_fields)
    }
}
