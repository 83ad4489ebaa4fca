//! Late-move reductions: how much shallower to try a move that is unlikely to be the best.

use once_cell::sync::Lazy;

use super::facts::{Candidate, Facts};
use super::params::reduction::*;
use super::searcher::{Node, Searcher};

const SIZE: usize = 64;

static LOGS: Lazy<[[i16; SIZE]; SIZE]> = Lazy::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|moves| (256.0 * log(depth) * log(moves)) as i16)
    })
});

/// The usual reduction of the `moves`th move at `depth`, in 1024ths of a ply.
#[inline(always)]
pub fn by_lateness(depth: i32, moves: i32, improving: bool) -> i32 {
    let logs = i32::from(LOGS[(depth as usize).min(SIZE - 1)][(moves as usize).min(SIZE - 1)]);
    BASE + logs * if improving { IMPROVING_SCALE } else { SCALE } / 256
}

impl Searcher<'_> {
    /// The whole reduction of `candidate`, in plies. It is negative for the most promising.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        facts: &Facts,
        node: Node,
        candidate: &Candidate,
    ) -> i32 {
        let when = |holds: bool, amount: i32| i32::from(holds) * amount;
        let total = candidate.lateness
            + when(node.cut, CUT_NODE)
            + when(node.cut && facts.table_move().is_none(), NO_TABLE_MOVE)
            + when(facts.table_capture().is_some(), TABLE_CAPTURE)
            + when(self.frames.before(node.ply + 1, 0).cutoffs > MANY_CUTOFFS, OFTEN_REFUTED)
            - when(PV, ON_PV)
            - when(facts.was_pv, WAS_PV)
            - when(candidate.gives_check, CHECK)
            - when(candidate.is_capture, CAPTURE)
            - candidate.history * HISTORY_WEIGHT / 1024;
        total / PLY
    }
}
