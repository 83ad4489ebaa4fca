//! The sentences that the report, the comments and the page share.

use super::Review;
use super::formation::{castle, opening};
use super::judgement::Mark;
use super::value::{Value, percent};
use crate::board::{Color, Game, Move};
use crate::formats::record::named;
use crate::formats::record::notation::Notation;
use crate::tools::language::{Language, say};
use crate::util::text::one_line;

/// How a review is worded.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Of the sentences.
    pub language: Language,
    /// Of the moves.
    pub notation: Notation,
}

impl Style {
    /// With the notation that any reader of `language` can follow.
    pub fn of(language: Language) -> Self {
        let is_japanese = language == Language::Japanese;
        Self {
            language,
            notation: if is_japanese { Notation::Japanese } else { Notation::Western },
        }
    }
}

impl Review {
    pub(super) fn side(&self, color: Color, language: Language) -> String {
        language.side(color, &self.record.start)
    }

    pub(super) fn describe(&self, value: Value, language: Language) -> String {
        value.describe(language, &self.record.start)
    }

    /// `moves`, as played after `ply` moves of the game.
    pub(super) fn write(&self, ply: usize, moves: &[Move], style: Style) -> String {
        style.notation.write(&self.game, ply, moves)
    }

    /// The handicap, if there is one, and the result.
    pub(super) fn outline(&self, language: Language) -> String {
        let (start, result) = (&self.record.start, language.result(&self.record));
        match named(start).filter(|_| start.turn() == Color::White) {
            Some(start) => {
                let name = [format!("{} ({})", start.english, start.kif), start.kif.to_owned()];
                say!(language, "review-handicap", name = &name[language as usize], result = result)
            }
            None => result,
        }
    }

    /// The move after `ply` moves, which may be an illegal last one.
    pub(super) fn played_move(&self, ply: usize) -> Option<Move> {
        let illegal = || Some(self.record.main.end.as_ref()?.illegal_move.as_ref()?.mv);
        self.game.moves().get(ply).copied().or_else(illegal)
    }

    /// What is said in place of that move or after it, if the game ended there.
    pub(super) fn ending(&self, ply: usize, language: Language) -> Option<String> {
        let end = self.record.main.end.as_ref().filter(|_| ply == self.game.moves().len())?;
        Some(match end.illegal_move {
            Some(_) => say!(language, "review-illegal"),
            None => end.word.as_deref().map_or_else(|| language.ending(end.ending), one_line),
        })
    }

    /// What was done after `ply` moves: a move, or the ending.
    pub(super) fn played(&self, ply: usize, style: Style) -> String {
        let mv = self.played_move(ply).map(|mv| self.write(ply, &[mv], style));
        Vec::from_iter(mv.into_iter().chain(self.ending(ply, style.language))).join(" ")
    }

    /// What was wrong with that which was played after `ply` moves, if anything.
    pub(super) fn criticism(&self, ply: usize, language: Language) -> Option<String> {
        let judgement = self.judgements.get(ply)?;
        let mark = judgement.mark()?;
        let mate = match mark {
            Mark::IgnoredThreat => &self.assessments[ply + 1].mate,
            _ => &self.assessments[ply].mate,
        };
        let plies = mate.as_ref().map_or(0, Vec::len);
        let fault = say!(language, format!("mark-{}", mark.key()), plies = plies);
        let side = self.side(judgement.mover, language);
        let (before, after) = (percent(judgement.before), percent(judgement.after));
        let id = if before == after { "review-chance-stayed" } else { "review-chance-fell" };
        Some(say!(language, id, fault = fault, side = side, before = before, after = after))
    }

    /// What should have been played after `ply` moves.
    pub(super) fn better_line(&self, ply: usize, style: Style) -> String {
        match self.better(ply) {
            Some(index) => self.write(ply, &self.assessments[ply].candidates[index].line, style),
            None => say!(style.language, "page-declare"),
        }
    }

    /// The other candidates after `ply` moves, each as its first move and its value.
    pub(super) fn other_candidates(&self, ply: usize, style: Style) -> Option<String> {
        let assessment = &self.assessments[ply];
        let shown =
            [self.better(ply), self.played_move(ply).and_then(|mv| assessment.index_of(mv))];
        let others = assessment.candidates.iter().enumerate();
        let others =
            others.filter(|&(index, _)| !shown.contains(&Some(index))).map(|(_, other)| {
                let value = self.describe(other.value, style.language);
                format!("{} [{value}]", self.write(ply, &other.line[..1], style))
            });
        let others = Vec::from_iter(others).join("  ");
        (!others.is_empty()).then(|| say!(style.language, "review-others", moves = others))
    }

    /// If the position after `plies` moves has a threat of mate: its name, and each of its moves.
    pub(super) fn threat(&self, plies: usize, style: Style) -> Option<(String, Vec<String>)> {
        let assessment = &self.assessments[plies];
        let line = assessment.threat.as_ref()?;
        let passed = Game::new(self.game.positions()[plies].after_pass());
        let id = if assessment.is_brinkmated { "review-brinkmate" } else { "review-threat" };
        Some((say!(style.language, id), style.notation.line(&passed, 0, line)))
    }

    /// The rows of the summary: a heading, Black's figure and White's.
    pub(super) fn figures(&self, language: Language) -> Vec<[String; 3]> {
        let summaries = Color::ALL.map(|color| self.summary(color));
        let row = |id: &str, [black, white]: [String; 2]| [say!(language, id), black, white];
        let mut rows = Vec::new();
        for (kind, find) in [("opening", opening as fn(_, _) -> _), ("castle", castle)] {
            let names = Color::ALL.map(|color| find(&self.game, color));
            if names != [None; 2] {
                let word = |name| say!(language, format!("{kind}-{name}"));
                let words = names.map(|name| name.map_or("-".to_owned(), word));
                rows.push(row(&format!("figure-{kind}"), words));
            }
        }
        let summaries = summaries.each_ref();
        let accuracy = summaries.map(|summary| summary.accuracy.map_or("-".to_owned(), percent));
        let best =
            summaries.map(|s| say!(language, "figure-share", best = s.best_moves, all = s.moves));
        rows.extend([row("figure-accuracy", accuracy), row("figure-best", best)]);
        for mark in Mark::ALL {
            let counts = summaries.map(|summary| summary.count(mark).to_string());
            rows.push(row(&format!("figure-{}", mark.key()), counts));
        }
        rows
    }
}
