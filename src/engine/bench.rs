//! The fixed search whose node count identifies a version, and whose speed measures a machine.

use std::time::Duration;

use anyhow::Result;

use super::host::Stopwatch;
use super::{Engine, Limits};

pub const BENCH_DEPTH: u32 = 14;

/// Openings, middle games and endings.
const POSITIONS: &str = include_str!("bench-positions.txt");

/// Searches each position afresh to `depth`, and prints its nodes. The last line has the totals, in
/// the form that OpenBench reads.
pub fn bench(
    engine: &mut Engine,
    depth: u32,
    mut print: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let (mut total, mut time) = (0, Duration::ZERO);
    engine.load()?;
    for sfen in POSITIONS.lines() {
        engine.new_game();
        let stopwatch = Stopwatch::start(&engine.host);
        let lines =
            engine.analyse(&sfen.parse()?, Limits { depth: Some(depth), ..Limits::default() })?;
        time += stopwatch.elapsed();
        let nodes = lines.first().map_or(0, |line| line.nodes);
        total += nodes;
        print(&format!("{nodes:>10}  {sfen}"))?;
    }
    #[cfg(feature = "tune")]
    super::tunable::counts().iter().try_for_each(|line| print(line))?;
    print(&format!("{total} nodes {:.0} nps", total as f64 / time.as_secs_f64()))
}
