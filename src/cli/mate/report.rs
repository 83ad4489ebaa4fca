//! Answers, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::Problem;
use crate::board::{Move, PieceKind, Position};
use crate::engine::mate::{Answer, FirstMoves};

/// The version of what `--json` prints. New fields do not change it.
const JSON_VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    sfen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
    nodes: u64,
    time_ms: f64,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
enum Verdict {
    Mate { length: usize, shortest: bool, moves: Vec<String> },
    NoMate,
    Unknown,
}

/// What a composer wants to know of a solution.
#[derive(Serialize)]
pub struct Check {
    other_first_moves: Vec<String>,
    undecided_first_moves: Vec<String>,
    /// By the kind's English name.
    left_in_hand: BTreeMap<String, u8>,
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

impl Check {
    pub fn new(start: &Position, solution: &[Move], others: &FirstMoves) -> Self {
        let hand =
            solution.iter().fold(*start, |position, &mv| position.after(mv)).hand(start.turn());
        let held = PieceKind::IN_HAND.into_iter().filter(|&kind| hand.has(kind));
        let sorted = |moves| {
            let mut names = names(moves);
            names.sort();
            names
        };
        Self {
            other_first_moves: sorted(&others.mating),
            undecided_first_moves: sorted(&others.undecided),
            left_in_hand: held.map(|kind| (kind.to_string(), hand.count(kind))).collect(),
        }
    }
}

impl Report {
    pub fn new(
        problem: &Problem,
        answer: &Answer,
        check: Option<Check>,
        nodes: u64,
        time: Duration,
    ) -> Self {
        let verdict = match answer {
            Answer::Mate(mate) => Verdict::Mate {
                length: mate.line.len(),
                shortest: mate.is_shortest,
                moves: names(&mate.line),
            },
            Answer::NoMate => Verdict::NoMate,
            Answer::Unknown => Verdict::Unknown,
        };
        Self {
            version: JSON_VERSION,
            line: problem.line,
            sfen: problem.position.to_string(),
            note: problem.note.clone(),
            verdict,
            check,
            nodes,
            time_ms: time.as_micros() as f64 / 1000.0,
        }
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            let note = self.note.as_ref().map_or(String::new(), |note| format!(" ; {note}"));
            writeln!(f, "Line {line}: {}{note}", self.sfen)?;
        }
        match &self.verdict {
            Verdict::Mate { length, shortest, moves } => {
                let doubt = if *shortest { "" } else { " (not proved shortest)" };
                writeln!(f, "Mate in {length}{doubt}: {}", moves.join(" "))?;
            }
            Verdict::NoMate => writeln!(f, "No mate")?,
            Verdict::Unknown => writeln!(f, "Unknown: the search reached a limit")?,
        }
        if let Some(check) = &self.check {
            write!(f, "{check}")?;
        }
        writeln!(f, "Time: {:.3} ms, nodes: {}", self.time_ms, self.nodes)?;
        if self.line.is_some() { writeln!(f) } else { Ok(()) }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |list: String| if list.is_empty() { "none".to_owned() } else { list };
        writeln!(f, "Other first moves that mate: {}", or_none(self.other_first_moves.join(" ")))?;
        if !self.undecided_first_moves.is_empty() {
            writeln!(f, "First moves left undecided: {}", self.undecided_first_moves.join(" "))?;
        }
        let left: Vec<_> = (self.left_in_hand.iter())
            .map(|(kind, count)| format!("{count} {kind}{}", if *count > 1 { "s" } else { "" }))
            .collect();
        writeln!(f, "Left in hand: {}", or_none(left.join(", ")))
    }
}

#[derive(Default)]
pub struct Totals {
    mates: usize,
    no_mates: usize,
    unknown: usize,
    has_undecided_move: bool,
}

impl Totals {
    pub fn add(&mut self, report: &Report) {
        match report.verdict {
            Verdict::Mate { .. } => self.mates += 1,
            Verdict::NoMate => self.no_mates += 1,
            Verdict::Unknown => self.unknown += 1,
        }
        let undecided = |check: &Check| !check.undecided_first_moves.is_empty();
        self.has_undecided_move |= report.check.as_ref().is_some_and(undecided);
    }

    pub fn all_decided(&self) -> bool {
        self.unknown == 0 && !self.has_undecided_move
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mates, no_mates, unknown, .. } = self;
        let problems = mates + no_mates + unknown;
        writeln!(f, "Problems: {problems}, mate: {mates}, no mate: {no_mates}, unknown: {unknown}")
    }
}
