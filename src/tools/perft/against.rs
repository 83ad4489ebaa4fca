//! Walking down to the first position where another engine's perft differs from ours.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::peer::{Divide, Peer};
use super::progress::with_progress;
use super::reasons;
use crate::board::{Move, Perft, Position};

#[derive(Serialize)]
pub struct Report {
    engine: String,
    sfen: String,
    /// The last depth that was compared.
    depth: u32,
    /// Our count at that depth.
    nodes: u64,
    pub difference: Option<Difference>,
}

/// A position that the engine gets wrong.
#[derive(Serialize)]
pub struct Difference {
    sfen: String,
    /// The way there from the first position.
    moves: Vec<String>,
    #[serde(flatten)]
    mistake: Mistake,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Mistake {
    /// The engine lists the wrong moves.
    Moves(WrongMoves),
    /// It lists the wrong moves after playing its way here, but the right ones from the SFEN.
    Update(WrongMoves),
    /// It lists the right moves, and yet its count is wrong.
    Count { depth: u32, counted: u64, expected: u64 },
}

/// Moves in USI notation, each with the rule that the engine missed.
#[derive(Default, Serialize)]
struct WrongMoves {
    missing: BTreeMap<String, String>,
    extra: BTreeMap<String, String>,
}

/// Compares at each depth up to `max_depth`, so that the shallowest difference is the one found.
pub fn compare(
    engine: &mut Peer,
    settings: Perft,
    root: &Position,
    max_depth: u32,
) -> Result<Report> {
    let (name, sfen) = (engine.name().to_owned(), root.to_string());
    let mut report = Report { engine: name, sfen, depth: 0, nodes: 1, difference: None };
    while report.depth < max_depth && report.difference.is_none() {
        report.depth += 1;
        (report.nodes, report.difference) = descend(engine, settings, root, report.depth)?;
    }
    Ok(report)
}

/// Follows wrong counts down from `root`. Gives our count at the root, and what was found.
fn descend(
    engine: &mut Peer,
    settings: Perft,
    root: &Position,
    mut depth: u32,
) -> Result<(u64, Option<Difference>)> {
    let count = |position: &Position, depth| {
        with_progress(settings, |perft| perft.run(position, depth)).map(|(counts, _)| counts)
    };
    let (mut position, mut path) = (*root, Vec::new());
    let mut ours = count(root, depth)?;
    let nodes = ours.total;
    // What the engine counted for this position when it was asked about the one before.
    let mut from_above = None;
    let mistake = loop {
        // The engine plays the moves itself, or a fault in making them would vanish on the way.
        let theirs = engine.divide(root, &path, depth)?;
        if let Some(wrong) = WrongMoves::find(&position, &theirs) {
            let is_right_from_sfen = !path.is_empty()
                && WrongMoves::find(&position, &engine.divide(&position, &[], 1)?).is_none();
            break if is_right_from_sfen { Mistake::Update(wrong) } else { Mistake::Moves(wrong) };
        }
        // At depth 1 the moves are the counts, and engines differ in what they print beside them.
        match theirs.by_move.iter().find(|branch| depth > 1 && !ours.by_move.contains(branch)) {
            Some(&(mv, counted)) => {
                path.push(mv);
                (position, depth, from_above) = (position.play(mv)?, depth - 1, Some(counted));
                ours = count(&position, depth)?;
            }
            None => match from_above.unwrap_or(theirs.total) {
                counted if counted == ours.total => return Ok((nodes, None)),
                counted => break Mistake::Count { depth, counted, expected: ours.total },
            },
        }
    };
    let moves = path.iter().map(Move::to_string).collect();
    Ok((nodes, Some(Difference { sfen: position.to_string(), moves, mistake })))
}

impl WrongMoves {
    fn find(position: &Position, theirs: &Divide) -> Option<Self> {
        let mut wrong = Self::default();
        let mut listed = HashSet::new();
        for &(mv, _) in &theirs.by_move {
            let is_new = listed.insert(mv);
            if let Err(rule) = position.play(mv) {
                wrong.extra.insert(mv.to_string(), reasons::why_illegal(position, mv, rule));
            } else if !is_new {
                wrong.extra.insert(mv.to_string(), "it is listed more than once".to_owned());
            }
        }
        for mv in position.legal_moves().into_iter().filter(|mv| !listed.contains(mv)) {
            wrong.missing.insert(mv.to_string(), reasons::why_legal(position, mv, &listed));
        }
        (!wrong.missing.is_empty() || !wrong.extra.is_empty()).then_some(wrong)
    }
}

impl fmt::Display for WrongMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, moves) in [("Missing", &self.missing), ("Extra", &self.extra)] {
            let mut by_rule = BTreeMap::<_, Vec<&str>>::new();
            for (mv, rule) in moves {
                by_rule.entry(rule).or_default().push(mv);
            }
            for (rule, names) in by_rule {
                writeln!(f, "{label}: {} ({rule})", names.join(" "))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.moves.is_empty() {
            writeln!(f, "Moves: {}", self.moves.join(" "))?;
        }
        writeln!(f, "SFEN: {}", self.sfen)?;
        match &self.mistake {
            Mistake::Moves(wrong) => write!(f, "{wrong}"),
            Mistake::Update(wrong) => writeln!(
                f,
                "{wrong}Given this SFEN it lists the right moves, so look at how it makes a move."
            ),
            Mistake::Count { depth, counted, expected } => writeln!(
                f,
                "Count: {counted} at depth {depth}, where {expected} is right\n\
                 It lists the right moves here, so look at how it counts leaves, makes and takes \
                 back moves, or hashes."
            ),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, depth, nodes, .. } = self;
        match &self.difference {
            Some(difference) => write!(f, "{engine} differs at depth {depth}\n{difference}"),
            None => writeln!(f, "{engine} agrees up to depth {depth}\nNodes searched: {nodes}"),
        }
    }
}
