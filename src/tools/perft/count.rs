//! Counting one position.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::progress::with_progress;
use crate::board::{Perft, Position};

const STATS_HEADS: [&str; 7] =
    ["depth", "nodes", "captures", "promotions", "drops", "checks", "mates"];

#[derive(Serialize)]
pub struct Report {
    sfen: String,
    depth: u32,
    nodes: u64,
    time_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    divide: Option<BTreeMap<String, u64>>,
    /// A row for each depth, under `STATS_HEADS`.
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Vec<BTreeMap<&'static str, u64>>>,
}

pub fn nodes(settings: Perft, position: &Position, depth: u32, divide: bool) -> Result<Report> {
    let (counts, time_ms) = with_progress(settings, |perft| perft.run(position, depth))?;
    let by_move = counts.by_move.iter().map(|&(mv, count)| (mv.to_string(), count));
    let divide = divide.then(|| by_move.collect());
    let (sfen, nodes) = (position.to_string(), counts.total);
    Ok(Report { sfen, depth, nodes, time_ms, divide, stats: None })
}

pub fn with_stats(settings: Perft, position: &Position, depth: u32) -> Result<Report> {
    let (plies, time_ms) = with_progress(settings, |perft| perft.stats(position, depth))?;
    let rows = (1..).zip(&plies).map(|(depth, ply)| {
        let row =
            [depth, ply.nodes, ply.captures, ply.promotions, ply.drops, ply.checks, ply.mates];
        STATS_HEADS.into_iter().zip(row).collect()
    });
    let (sfen, nodes) = (position.to_string(), plies.last().map_or(1, |ply| ply.nodes));
    Ok(Report { sfen, depth, nodes, time_ms, divide: None, stats: Some(rows.collect()) })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mv, count) in self.divide.iter().flatten() {
            writeln!(f, "{mv}: {count}")?;
        }
        if let Some(rows) = &self.stats {
            let mut table = vec![STATS_HEADS.map(str::to_owned)];
            table.extend(rows.iter().map(|row| STATS_HEADS.map(|head| row[head].to_string())));
            let width =
                |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
            for row in &table {
                let pad = |(column, cell)| format!("{cell:>0$}", width(column));
                writeln!(f, "{}", row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  "))?;
            }
        }
        writeln!(f, "Time: {:.3} ms", self.time_ms)?;
        writeln!(f, "Nodes searched: {}", self.nodes)
    }
}
