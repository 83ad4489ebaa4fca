//! Reviewing a game. `docs/review.md` gives the definitions.
//!
//! An `analyser` assesses one position, `study` has them all assessed, and a `judgement` compares
//! those on each side of a move. `report`, `comments` and `page` then present the [`Review`].

mod analyser;
pub mod comments;
mod judgement;
pub mod page;
pub mod report;
mod study;
mod value;

pub use analyser::Analyser;
pub use study::{MAX_MOVES, Progress, study};
pub use value::Value;

use crate::board::{Color, Game, Move};
use crate::formats::record::notation::Notation;
use crate::formats::record::{Record, named};
use analyser::Assessment;
use judgement::{Judgement, Mark, Summary};
use value::percent;

/// The end of a longer line is mostly guesswork.
const SHOWN_PLIES: usize = 8;

pub struct Review {
    record: Record,
    game: Game,
    /// One for each position.
    assessments: Vec<Assessment>,
    /// One for each move, and perhaps a last for what the loser did instead of a legal move.
    judgements: Vec<Judgement>,
}

impl Review {
    fn new(record: Record, game: Game, assessments: Vec<Assessment>) -> Self {
        let played = game.positions().iter().zip(game.moves()).zip(assessments.windows(2));
        let judgements = played
            .map(|((position, &mv), pair)| Judgement::of(position.turn(), mv, &pair[0], &pair[1]))
            .collect();
        let mut review = Self { record, game, assessments, judgements };
        review.judgements.extend(review.judge_ending());
        review
    }

    /// Resigning or running out of time is a fault only with a mate at hand.
    fn judge_ending(&self) -> Option<Judgement> {
        let (end, last) = (self.record.main.end.as_ref()?, self.assessments.last()?);
        let turn = self.game.position().turn();
        let is_fault = end.illegal_move.is_some() || last.has_mate;
        (end.ending.winner(turn) == Some(!turn) && is_fault).then(|| Judgement::forfeit(turn, last))
    }

    fn summary(&self, color: Color) -> Summary {
        Summary::of(self.judgements.iter().filter(|judgement| judgement.mover == color))
    }

    /// The handicap, if there is one, and the result.
    fn outline(&self) -> String {
        let handicap =
            named(&self.record.start).filter(|_| self.record.start.turn() == Color::White);
        let handicap =
            handicap.map(|start| format!("Handicap: {} ({}). ", start.english, start.kif));
        format!("{}{}.", handicap.unwrap_or_default(), self.record.result())
    }

    fn move_number(&self, ply: usize) -> u32 {
        self.game.positions()[ply].move_number()
    }

    /// What was done after `ply` moves: a move, or the ending.
    fn played(&self, ply: usize, notation: Notation) -> String {
        let write = |mv| notation.write(&self.game, ply, &[mv]);
        match (self.game.moves().get(ply), &self.record.main.end) {
            (Some(&mv), _) => write(mv),
            (None, Some(end)) => match &end.illegal_move {
                Some(illegal) => format!("{} (illegal)", write(illegal.mv)),
                None => end.ending.name().to_owned(),
            },
            (None, None) => String::new(),
        }
    }

    /// The best play after `ply` moves. A mate is given whole.
    fn best_line(&self, ply: usize) -> &[Move] {
        let Assessment { value, line, .. } = &self.assessments[ply];
        if matches!(value, Value::Win { .. }) { line } else { &line[..line.len().min(SHOWN_PLIES)] }
    }

    /// What was wrong with that which was played after `ply` moves, if anything.
    fn criticism(&self, ply: usize, notation: Notation) -> Option<Criticism> {
        let judgement = self.judgements.get(ply)?;
        let (mark, line) = (judgement.mark()?, self.best_line(ply));
        let length = (mark == Mark::MissedMate).then(|| format!(" in {}", line.len()));
        let fault = format!("{}{}", mark.name(), length.unwrap_or_default());
        let (mover, before, after) =
            (judgement.mover, percent(judgement.before), percent(judgement.after));
        let cause = match before == after {
            true => format!("{fault}: {mover}'s winning chance stayed at {after}."),
            false => format!("{fault}: {mover}'s winning chance went from {before} to {after}."),
        };
        // Where there is no line, the game could be won without moving.
        let better = match line {
            [] => "declare a win".to_owned(),
            line => notation.write(&self.game, ply, line),
        };
        Some(Criticism { mark, cause, better })
    }
}

struct Criticism {
    mark: Mark,
    cause: String,
    better: String,
}
