//! The numbers that are worth tuning. Values are in evaluation units, where a pawn is 90.

use super::score::Value;

pub mod aspiration {
    use super::Value;

    pub const MIN_DEPTH: u32 = 4;
    pub const WINDOW: Value = 24;
    /// The window also has this fraction of the score, as large scores swing more.
    pub const SCORE_DIVISOR: Value = 24;
    pub const GROWTH_PERCENT: Value = 50;
    /// How much shallower than its iteration a pass may be, after failing high.
    pub const MAX_SHORTFALL: i32 = 3;
}

pub mod razoring {
    use super::Value;

    pub const MARGIN: Value = 450;
    pub const PER_DEPTH_SQUARED: Value = 280;
}

pub mod reverse_futility {
    use super::Value;

    pub const MAX_DEPTH: i32 = 12;
    pub const PER_DEPTH: Value = 62;
    pub const IMPROVING: Value = 70;
    pub const MIN_MARGIN: Value = 20;
}

pub mod null_move {
    use super::Value;

    /// How far above beta the evaluation must be. Deeper searches ask for less.
    pub const MARGIN: Value = 180;
    pub const MARGIN_PER_DEPTH: Value = 20;
    pub const REDUCTION: i32 = 5;
    pub const DEPTH_DIVISOR: i32 = 3;
    /// Each such lead over beta reduces by another ply.
    pub const LEAD_PER_PLY: Value = 250;
    pub const MAX_LEAD_PLIES: i32 = 4;
}

pub mod probcut {
    use super::Value;

    pub const MIN_DEPTH: i32 = 3;
    pub const REDUCTION: i32 = 4;
    pub const MARGIN: Value = 180;
    pub const IMPROVING: Value = 60;
}

/// The moves that a node tries, in sixteenths: the base, and a growth for each depth squared.
pub mod late_moves {
    pub const BASE: i32 = 96;
    pub const GROWTH: i32 = 19;
    pub const IMPROVING_GROWTH: i32 = 35;
}

pub mod futility {
    use super::Value;

    pub const MAX_DEPTH: i32 = 9;
    /// What a quiet move might gain.
    pub const MARGIN: Value = 140;
    pub const PER_DEPTH: Value = 130;
    /// What the best of them might gain.
    pub const ALL_MARGIN: Value = 50;
    pub const ALL_PER_DEPTH: Value = 115;
    /// What a capture might gain beyond its victim.
    pub const CAPTURE_MARGIN: Value = 220;
    pub const CAPTURE_PER_DEPTH: Value = 210;
    /// How much a quiet move may lose in the exchange that follows, and a capture or a check.
    pub const LOSS_PER_DEPTH_SQUARED: Value = 30;
    pub const CAPTURE_LOSS_PER_DEPTH: Value = 285;
    /// A quiet move is dropped if its history is below zero by this much.
    pub const HISTORY_PER_DEPTH: i32 = 3400;
    /// This much history counts as a ply of depth in the margins.
    pub const HISTORY_PER_PLY: i32 = 3000;
}

/// Changes to the depth of a node.
pub mod depth {
    use super::Value;

    /// From this depth on, a node with no move from the table loses a ply.
    pub const UNGUIDED: i32 = 3;
    /// A move that was reduced this much gets a ply back if it improves the evaluation.
    pub const UNDONE_REDUCTION: i32 = 3;
    /// A reduced move that loses this much evaluation loses another ply.
    pub const CLEAR_LOSS: Value = 170;
    /// A reduced move is searched again a ply deeper if it leads by more than the first, and a
    /// ply shallower if by less than the second.
    pub const DEEPER_LEAD: Value = 70;
    pub const SHALLOWER_LEAD: Value = 10;
}

pub mod singular {
    use super::Value;

    pub const MIN_DEPTH: i32 = 5;
    /// How much shallower than the node the table's result may be.
    pub const MAX_SHORTFALL: i32 = 3;
    /// In sixteenths.
    pub const MARGIN_PER_DEPTH: Value = 24;
    /// A further lead that earns a second ply, and what a PV node needs beyond it.
    pub const DOUBLE_MARGIN: Value = 70;
    pub const PV_MARGIN: Value = 220;
    pub const NEGATIVE: i32 = 2;
}

/// Late-move reductions, in 1024ths of a ply.
pub mod reduction {
    pub const PLY: i32 = 1024;
    pub const BASE: i32 = 1200;
    /// These multiply ln(depth) × ln(move number).
    pub const SCALE: i32 = 660;
    pub const IMPROVING_SCALE: i32 = 500;
    pub const CUT_NODE: i32 = 2000;
    pub const NO_TABLE_MOVE: i32 = 700;
    pub const TABLE_CAPTURE: i32 = 900;
    pub const MANY_CUTOFFS: i32 = 2;
    pub const OFTEN_REFUTED: i32 = 800;
    pub const WAS_PV: i32 = 1000;
    pub const ROOT: i32 = 2100;
    pub const ON_PV: i32 = 900;
    pub const CHECK: i32 = 900;
    pub const CAPTURE: i32 = 900;
    /// For 1024 of history.
    pub const HISTORY_WEIGHT: i32 = 150;
}

/// The order of moves, on the scale of history.
pub mod ordering {
    use super::Value;

    pub const VICTIM_WEIGHT: i32 = 5;
    /// A capture that loses more than this waits until after the quiet moves.
    pub const BAD_CAPTURE_LOSS: Value = 150;
    pub const CHECK_BONUS: i32 = 9500;
    pub const DROP_PENALTY: i32 = 1200;
}

pub mod history {
    use super::Value;

    /// No entry passes this, so four of them add up within 16 bits.
    pub const LIMIT: i32 = 8000;
    pub const BONUS_PER_DEPTH: i32 = 220;
    pub const MALUS_PER_DEPTH: i32 = 220;
    pub const BONUS_OFFSET: i32 = 60;
    pub const MAX_BONUS: i32 = 1900;
    pub const MAX_MALUS: i32 = 1600;
    /// The 64ths of a bonus that go to the sequels of the moves 1, 2 and 4 plies back.
    pub const SEQUEL_WEIGHTS: [i32; 3] = [64, 48, 32];
    /// Each sign that a node's failure was a surprise earns the last move these 64ths of a bonus.
    pub const SURPRISE_WEIGHT: i32 = 24;
    pub const SURPRISING_DEPTH: i32 = 5;
    pub const SURPRISING_MOVES: i32 = 8;
    pub const SURPRISING_FALL: Value = 110;
    /// What the evaluation gives for having the move.
    pub const TEMPO: Value = 60;
    pub const MAX_EVAL_GAIN: Value = 180;
    /// In sixteenths.
    pub const EVAL_GAIN_WEIGHT: i32 = 45;
}

pub mod correction {
    pub const LIMIT: i32 = 1024;
    /// The 1024ths of the entries' sum that are added to the evaluation.
    pub const WEIGHT: i32 = 85;
    /// The 1024ths of error × depth that an entry learns.
    pub const RATE: i32 = 128;
}

pub mod quiescence {
    use super::Value;

    /// After this many plies, or this many moves at a node, only recaptures are tried.
    pub const FULL_PLIES: i32 = 6;
    pub const MAX_MOVES: i32 = 2;
    pub const FUTILITY_MARGIN: Value = 260;
    pub const MAX_LOSS: Value = 60;
}

pub mod time {
    use std::time::Duration;

    /// Enough for a few plies, so that no move is blind.
    pub const LEAST_TARGET: Duration = Duration::from_micros(500);
    /// Time is set aside for this many more moves, each with this multiple of the usual delay.
    pub const DRAINING_MOVES: usize = 80;
    pub const LAG_CAUTION: f64 = 1.5;
    pub const FEWEST_MOVES_WITH_BYOYOMI: f64 = 12.0;
    pub const FEWEST_MOVES_WITH_INCREMENT: f64 = 20.0;
    pub const FEWEST_MOVES_IN_SUDDEN_DEATH: f64 = 34.0;
    /// The further moves to plan for at the start, which fade out by `MIDDLE_GAME_PLY`.
    pub const OPENING_MOVES: f64 = 26.0;
    pub const MIDDLE_GAME_PLY: f64 = 80.0;
    pub const INCREMENT_SHARE: f64 = 0.8;
    /// A move takes at most this many targets, and this share of the main time.
    pub const MAX_TARGETS: f64 = 4.0;
    pub const MAX_CLOCK_SHARE: f64 = 0.25;
    /// The target is scaled from the first, just after the best move changed, toward the second.
    pub const UNSTABLE_FACTOR: f64 = 1.5;
    pub const STABLE_FACTOR: f64 = 0.55;
    /// A fall of the score by this much would double the target.
    pub const DOUBLING_DROP: f64 = 300.0;
    /// The target is scaled by this, less the best move's share of the nodes.
    pub const RIVALRY_FACTOR: f64 = 1.55;
}

pub mod solver {
    /// A smaller search asks the mate solver nothing.
    pub const FIRST_NODES: u64 = 16_000;
    /// A question gets this fraction of the nodes so far, and is put again when that has grown.
    pub const EFFORT_DIVISOR: u64 = 48;
    pub const EFFORT_GROWTH: u64 = 2;
    pub const MAX_EFFORT: u64 = 100_000;
    /// Enough to read a long proof out of the solver's table.
    pub const RESUMING_EFFORT: u64 = 2000;
    /// Questions pause while those that found no mate have taken this fraction of the nodes.
    pub const WASTE_DIVISOR: u64 = 10;
    /// A node of the solver counts as this many of ours, as it takes about as long.
    pub const NODE_COST: u64 = 3;
    pub const MEGABYTES: usize = 4;
}
