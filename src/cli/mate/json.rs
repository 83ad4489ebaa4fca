//! Solutions as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::board::{Move, Position};
use crate::engine::mate::batch::{Check, Problem, Question, Solution, TakenFrom};
use crate::engine::mate::{BrinkmateAnswer, DefenceKind, OtherMateKind, Refutation};

/// The version of what `--json` prints. New fields do not change it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    sfen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_moves: Option<usize>,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<CheckReport>,
    #[serde(flatten)]
    defences: Option<Defences>,
    nodes: u64,
    time_ms: f64,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
enum Verdict {
    Mate(Solved),
    Brinkmate(Solved),
    NoMate,
    None { plies: usize },
    Unknown,
}

#[derive(Serialize)]
struct Solved {
    length: usize,
    shortest: bool,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct CheckReport {
    moves: Vec<String>,
    other_first_moves: Vec<String>,
    undecided_first_moves: Vec<String>,
    other_mates: Vec<Alternative<OtherMateKind>>,
    better_defences: Vec<Alternative<DefenceKind>>,
    /// By the kind's English name.
    left_in_hand: BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct Alternative<Kind> {
    /// The number of the move that it replaces, from 1.
    ply: usize,
    kind: Kind,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct Defences {
    threat: Vec<String>,
    defences: Vec<Defence>,
}

#[derive(Serialize)]
struct Defence {
    #[serde(rename = "move")]
    mv: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub fn line(
    problem: &Problem,
    solution: &Solution,
    question: Question,
) -> serde_json::Result<String> {
    let solved = |shortest| Solved {
        length: solution.line().len(),
        shortest,
        moves: names(solution.line()),
    };
    let defence = |(mv, refutation): &(Move, Refutation)| {
        let (mate, reply) = match refutation {
            Refutation::Mate(line) => (Some(names(line)), None),
            Refutation::Reply(reply) => (None, Some(reply.to_string())),
            Refutation::Unknown => (None, None),
        };
        Defence { mv: mv.to_string(), mate, reply }
    };
    serde_json::to_string(&Report {
        version: VERSION,
        line: problem.line,
        sfen: problem.position.to_string(),
        note: problem.note.as_deref(),
        after_moves: problem
            .taken_from
            .map(|from| if let TakenFrom::End(moves) = from { moves } else { 0 }),
        verdict: match (&solution.answer, question) {
            (BrinkmateAnswer::Mate(mate), _) => Verdict::Mate(solved(mate.is_shortest)),
            (BrinkmateAnswer::Brinkmate(found), _) => Verdict::Brinkmate(solved(found.is_shortest)),
            (BrinkmateAnswer::NoBrinkmate, Question::Mate { .. }) => Verdict::NoMate,
            (BrinkmateAnswer::NoBrinkmate, Question::Brinkmate { plies, .. }) => {
                Verdict::None { plies }
            }
            (BrinkmateAnswer::Unknown, _) => Verdict::Unknown,
        },
        check: solution.check.as_ref().map(|check| CheckReport::new(&problem.position, check)),
        defences: solution.defences.as_ref().map(|all| Defences {
            threat: names(&all.threat),
            defences: all.refutations.iter().map(defence).collect(),
        }),
        nodes: solution.nodes,
        time_ms: solution.time.as_micros() as f64 / 1000.0,
    })
}

impl<K> Alternative<K> {
    /// `line` leaves the solution after `plies` moves.
    fn new(plies: usize, kind: K, line: &[Move]) -> Self {
        Self { ply: plies + 1, kind, moves: names(line) }
    }
}

impl CheckReport {
    fn new(start: &Position, check: &Check) -> Self {
        let left = check.left_in_hand(start).map(|(kind, count)| (kind.to_string(), count.into()));
        Self {
            moves: names(&check.line),
            other_first_moves: names(&check.first_moves(|kind| kind != OtherMateKind::Undecided)),
            undecided_first_moves: names(
                &check.first_moves(|kind| kind == OtherMateKind::Undecided),
            ),
            other_mates: (check.other_mates.iter())
                .map(|other| Alternative::new(other.ply, other.kind, &other.line))
                .collect(),
            better_defences: (check.better_defences.iter())
                .map(|other| Alternative::new(other.ply, other.kind, &other.line))
                .collect(),
            left_in_hand: left.collect(),
        }
    }
}
