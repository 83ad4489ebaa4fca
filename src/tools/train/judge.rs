//! A quick measure of a network: how often a short search sees which side is ahead.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::target::chance_of;
use crate::board::{Color, Game, Position};
use crate::engine::{Engine, Limits};
use crate::util::text::{content_lines, read_file};
use crate::util::workers::share_out;

const MAX_BYTES: u64 = 1 << 28;

/// A position, and the side that is ahead in it.
pub type Judged = (Position, Color);

/// Each line is `SFEN ; black` or `SFEN ; white`, a comment that starts with `#`, or blank.
pub fn parse(text: &str) -> Result<Vec<Judged>> {
    let parse = |(number, line)| parse_line(line).with_context(|| format!("line {number}"));
    let judged = content_lines(text).map(parse).collect::<Result<Vec<_>>>()?;
    ensure!(!judged.is_empty(), "it has no position");
    Ok(judged)
}

fn parse_line(line: &str) -> Result<Judged> {
    let (sfen, side) = line.split_once(';').context("expected SFEN ; black or white")?;
    let side = match side.trim().to_ascii_lowercase().as_str() {
        "black" => Color::Black,
        "white" => Color::White,
        other => bail!("the side is {other:?}, not black or white"),
    };
    Ok((sfen.trim().parse()?, side))
}

pub fn read(path: &Path) -> Result<Vec<Judged>> {
    let text = read_file(path, MAX_BYTES)?;
    parse(&text).with_context(|| format!("cannot read {}", path.display()))
}

/// For each position, the centipawns of the side that is ahead. With no `nodes` there is no search.
pub fn scores(engines: &mut [Engine], judged: &[Judged], nodes: u64) -> Result<Vec<i32>> {
    share_out(engines, judged, |engine, &(position, ahead)| {
        engine.new_game();
        let score = match nodes {
            0 => engine.evaluate(&position)?,
            _ => {
                let lines = engine.analyse(&Game::new(position), Limits::of_nodes(nodes))?;
                lines
                    .first()
                    .with_context(|| format!("no move to judge in {position}"))?
                    .score
                    .centipawns()
            }
        };
        Ok(if position.turn() == ahead { score } else { -score })
    })
}

/// Between the side that is ahead and the chance of winning that `scores` give it, about even odds. It
/// tells two networks apart with fewer positions than the signs do.
pub fn correlation(scores: &[i32]) -> f64 {
    let (mut sum, mut squares) = (0.0, 0.0);
    for &score in scores {
        let lead = f64::from(chance_of(score) - 0.5);
        (sum, squares) = (sum + lead, squares + lead * lead);
    }
    if squares > 0.0 { sum / (squares * scores.len() as f64).sqrt() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_correlation_weighs_each_score_by_its_confidence() {
        for (scores, expected) in [
            (&[300, 300][..], 1.0),
            (&[-300, -300], -1.0),
            (&[300, -300], 0.0),
            (&[0, 0], 0.0),
            (&[32_000, 0, 0, 0], 0.5),
        ] {
            assert!((correlation(scores) - expected).abs() < 1e-6, "{scores:?}");
        }
    }
}
