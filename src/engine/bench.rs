//! The fixed search whose node count identifies a version, and whose speed measures a machine.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Engine, Limits};

pub const BENCH_DEPTH: u32 = 14;

/// Openings, middle games and endings.
const POSITIONS: &str = include_str!("bench-positions.txt");

/// Searches each position afresh to `depth`, tells `on_position` its nodes, and gives the totals.
pub fn bench(
    engine: &mut Engine,
    depth: u32,
    mut on_position: impl FnMut(&str, u64) -> Result<()>,
) -> Result<(u64, Duration)> {
    let (mut total, mut time) = (0, Duration::ZERO);
    engine.prepare()?;
    for sfen in POSITIONS.lines() {
        engine.new_game();
        let started = Instant::now();
        let best =
            engine.think(&sfen.parse()?, Limits { depth: Some(depth), ..Limits::default() })?;
        time += started.elapsed();
        let nodes = best.map_or(0, |line| line.nodes);
        total += nodes;
        on_position(sfen, nodes)?;
    }
    Ok((total, time))
}
