//! What the mate solver has found out at the root of one search.

use std::collections::HashMap;

use anyhow::Result;

use crate::board::Move;
use crate::engine::mate::ResumableSolver;
use crate::engine::search::params::solver::MEGABYTES;

/// Whether there is a mate by checks: after this move of ours, or with `None` at the root.
pub type Question = Option<Move>;

pub enum Finding {
    Mate(Vec<Move>),
    /// There is none, or the one found cannot be played.
    NoMate,
    /// This many nodes did not tell.
    Unknown(u64),
}

pub struct MateFindings {
    pub solver: ResumableSolver,
    pub findings: HashMap<Question, Finding>,
    /// What this search has been charged for questions that found no mate.
    pub wasted: u64,
    /// A whole pass has found nothing better than a refuted move.
    pub is_lost: bool,
}

impl MateFindings {
    pub fn new() -> Result<Self> {
        let solver = ResumableSolver::new(MEGABYTES)?;
        Ok(Self { solver, findings: HashMap::new(), wasted: 0, is_lost: false })
    }

    pub fn clear(&mut self) {
        self.solver.forget();
    }

    /// Starts a search. Only the last proof is kept from the one before.
    pub fn begin(&mut self) -> &mut Self {
        self.findings.clear();
        (self.wasted, self.is_lost) = (0, false);
        self
    }

    pub fn mate(&self, question: Question) -> Option<&[Move]> {
        match self.findings.get(&question)? {
            Finding::Mate(line) => Some(line),
            _ => None,
        }
    }
}
