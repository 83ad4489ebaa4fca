//! What the mate solver has found out at the root of one search.

use std::collections::HashMap;

use crate::board::Move;

/// Whether there is a mate by checks: after this move of ours, or with `None` at the root.
pub type Question = Option<Move>;

pub enum Finding {
    Mate(Vec<Move>),
    /// There is none, or the one found cannot be played.
    NoMate,
    /// This many nodes did not tell.
    Unknown(u64),
}

#[derive(Default)]
pub struct MateFindings {
    pub findings: HashMap<Question, Finding>,
    /// What this search has been charged for questions that found no mate.
    pub wasted: u64,
    /// A whole pass has found nothing better than a refuted move.
    pub is_lost: bool,
}

impl MateFindings {
    pub fn mate(&self, question: Question) -> Option<&[Move]> {
        match self.findings.get(&question)? {
            Finding::Mate(line) => Some(line),
            _ => None,
        }
    }
}
