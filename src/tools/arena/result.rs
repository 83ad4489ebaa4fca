//! What is kept of a finished game. These types are part of the state file's format.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::tools::usi_client::Info;

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Mate,
    Resignation,
    Declaration,
    Try,
    Repetition,
    PerpetualCheck,
    MoveLimit,
    Adjudication,
    Crash,
    Hang,
    Flood,
    IllegalMove,
    Time,
}

impl Cause {
    /// The losses that say an engine is broken, not that it is weak.
    pub const FORFEITS: [Self; 5] =
        [Self::Crash, Self::Hang, Self::Flood, Self::IllegalMove, Self::Time];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mate => "mate",
            Self::Resignation => "resignation",
            Self::Declaration => "declaration",
            Self::Try => "try",
            Self::Repetition => "repetition",
            Self::PerpetualCheck => "perpetual check",
            Self::MoveLimit => "move limit",
            Self::Adjudication => "adjudication",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
            Self::IllegalMove => "illegal move",
            Self::Time => "time",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Black,
    White,
    Neither,
}

impl Winner {
    /// Black's half points, then White's.
    pub fn half_points(self) -> [usize; 2] {
        match self {
            Self::Black => [2, 0],
            Self::White => [0, 2],
            Self::Neither => [1, 1],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// The game's number in the schedule, from 1.
    pub game: std::num::NonZeroU64,
    pub winner: Winner,
    pub cause: Cause,
    /// The result in words.
    pub summary: String,
    /// Black's, then White's.
    pub effort: [Effort; 2],
    /// The game as a CSA record.
    pub record: String,
    /// Where the record starts in the file of records, if there is one.
    pub record_offset: Option<u64>,
}

/// The time and nodes that an engine spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    moves: u32,
    micros: u64,
    nodes: u64,
    /// The time of those moves for which `nodes` is known.
    node_micros: u64,
}

impl Effort {
    pub fn of_move(used: Duration, info: &Info) -> Self {
        // The last node count may be from well before the move, or include pondering; a rate holds.
        let nodes = info.nps.map(|nps| (nps as f64 * used.as_secs_f64()) as u64).or(info.nodes);
        let micros = used.as_micros() as u64;
        Self {
            moves: 1,
            micros,
            nodes: nodes.unwrap_or(0),
            node_micros: nodes.map_or(0, |_| micros),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.micros = self.micros.saturating_add(other.micros);
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.node_micros = self.node_micros.saturating_add(other.node_micros);
    }

    pub fn millis_per_move(self) -> Option<f64> {
        (self.moves > 0).then(|| self.micros as f64 / 1e3 / f64::from(self.moves))
    }

    pub fn nodes_per_second(self) -> Option<f64> {
        (self.node_micros > 0).then(|| self.nodes as f64 * 1e6 / self.node_micros as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_counts_only_the_moves_that_reported_it() {
        let mut effort = Effort::default();
        for (seconds, nodes, nps) in
            [(1, Some(1), Some(400)), (3, Some(600), None), (5, None, None)]
        {
            let info = Info { nodes, nps, ..Info::default() };
            effort.add(Effort::of_move(Duration::from_secs(seconds), &info));
        }
        assert_eq!(
            (effort.millis_per_move(), effort.nodes_per_second()),
            (Some(3000.0), Some(250.0))
        );
    }
}
