//! Checking a file of positions and counts.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::against::{self, Difference};
use super::peer::Peer;
use super::progress::Progress;
use crate::board::{Game, Perft, Position, excerpt};
use crate::util::text::{content_lines, read_file};

const MAX_FILE_BYTES: u64 = 16 << 20;

/// One line of a suite.
pub struct Case {
    line: usize,
    position: Position,
    /// By depth; never empty.
    counts: BTreeMap<u32, u64>,
}

#[derive(Serialize)]
pub struct Report {
    positions: usize,
    counts: usize,
    pub failures: Vec<Failure>,
}

#[derive(Serialize)]
pub struct Failure {
    line: usize,
    sfen: String,
    #[serde(flatten)]
    cause: Cause,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Cause {
    /// The file's count is not ours.
    File { depth: u32, expected: u64, counted: u64 },
    /// The other engine's count is not ours.
    Engine { difference: Difference },
}

/// The whole file, so that a bad line is refused before any time goes to counting.
pub fn read(path: &Path, max_depth: u32) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (line, text) in content_lines(&read_file(path, MAX_FILE_BYTES)?) {
        let (position, mut counts) =
            parse_line(text).with_context(|| format!("{}, line {line}", path.display()))?;
        counts.retain(|&depth, _| depth <= max_depth);
        if !counts.is_empty() {
            cases.push(Case { line, position, counts });
        }
    }
    let limit = if max_depth < Perft::MAX_DEPTH {
        format!(" up to depth {max_depth}")
    } else {
        String::new()
    };
    ensure!(!cases.is_empty(), "{} has no count{limit}", path.display());
    Ok(cases)
}

fn parse_line(text: &str) -> Result<(Position, BTreeMap<u32, u64>)> {
    let text = text.split_once('#').map_or(text, |(before, _comment)| before);
    let (sfen, fields) = text.split_once(';').unwrap_or((text, ""));
    let position = *sfen.parse::<Game>()?.position();
    let mut counts = BTreeMap::new();
    for field in fields.split(';').map(str::trim).filter(|field| !field.is_empty()) {
        let (depth, count) = parse_count(field).with_context(|| {
            format!("{:?} is not a depth and a count, such as `D2 900`", excerpt(field))
        })?;
        let max = Perft::MAX_DEPTH;
        ensure!((1..=max).contains(&depth), "depth {depth} is not between 1 and {max}");
        ensure!(counts.insert(depth, count).is_none(), "depth {depth} is given twice");
    }
    ensure!(!counts.is_empty(), "no count follows the SFEN, as in `SFEN ; D1 30 ; D2 900`");
    Ok((position, counts))
}

fn parse_count(field: &str) -> Option<(u32, u64)> {
    let (depth, count) = field.strip_prefix(['D', 'd'])?.split_once(char::is_whitespace)?;
    Some((depth.parse().ok()?, count.trim().parse().ok()?))
}

/// Checks the file against us, and then `engine`, if there is one, against both.
pub fn check(cases: &[Case], settings: Perft, mut engine: Option<&mut Peer>) -> Result<Report> {
    let progress = Progress::new();
    let mut failures = Vec::new();
    for (done, case) in (1..).zip(cases) {
        let cause = case.check(settings, engine.as_deref_mut());
        if let Some(cause) = cause.with_context(|| format!("line {}", case.line))? {
            failures.push(Failure { line: case.line, sfen: case.position.to_string(), cause });
        }
        progress.update(done, cases.len());
    }
    let counts = cases.iter().map(|case| case.counts.len()).sum();
    Ok(Report { positions: cases.len(), counts, failures })
}

impl Case {
    fn check(&self, settings: Perft, engine: Option<&mut Peer>) -> Result<Option<Cause>> {
        let mut deepest = 0;
        for (&depth, &expected) in &self.counts {
            let counted = settings.run(&self.position, depth)?.total;
            if counted != expected {
                return Ok(Some(Cause::File { depth, expected, counted }));
            }
            deepest = depth;
        }
        let Some(engine) = engine else { return Ok(None) };
        let report = against::compare(engine, settings, &self.position, deepest)?;
        Ok(report.difference.map(|difference| Cause::Engine { difference }))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Failure { line, sfen, cause } in &self.failures {
            writeln!(f, "Line {line}: {sfen}")?;
            match cause {
                Cause::File { depth, expected, counted } => {
                    writeln!(
                        f,
                        "Depth {depth}: the file has {expected}, Hisshi counts {counted}\n"
                    )?;
                }
                Cause::Engine { difference } => writeln!(f, "{difference}")?,
            }
        }
        let Self { positions, counts, failures } = self;
        writeln!(f, "Positions: {positions}, counts: {counts}, failed: {}", failures.len())
    }
}
