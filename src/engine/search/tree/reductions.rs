//! Late move reductions (LMR): the less that is expected of a move, the less deeply it is searched.

use super::node_info::{MoveInfo, NodeInfo, when};
use super::searcher::{Node, Searcher};
use crate::board::Position;
use crate::engine::search::ordering::policy;
use crate::engine::search::params::*;
use crate::engine::search::score::Value;
use crate::engine::tunable::count;

/// Reductions are counted in these parts of a ply.
pub const PLY: i32 = 1024;

impl Searcher<'_> {
    /// The whole LMR of a move below the root. The most promising moves are extended instead.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &mut self,
        info: &NodeInfo,
        node: Node,
        tried: MoveInfo,
    ) -> i32 {
        let is_all_node = !PV && !node.cut;
        let tt_beats_alpha = info.tt_result().is_some_and(|(value, _)| value > node.alpha);
        let tt_is_deep = info.entry.is_some_and(|entry| entry.depth >= node.depth);
        let is_often_refuted = self.stack.at(node.ply + 1).cutoffs > lmr_usual_cutoffs();
        let (to, their_zone) = (tried.mv.to(), info.position.king_zone(!info.position.turn()));
        tried.base_reduction
            + move_reduction(tried.number, tried.history, tried.is_capture, tried.gives_check)
            + when(node.cut, lmr_cut_node())
            + when(node.cut && info.tt_move().is_none(), lmr_no_tt_move())
            + when(info.tt_capture().is_some(), lmr_tt_capture())
            + when(info.threats.in_check(), lmr_evasion())
            + when(is_often_refuted, lmr_many_cutoffs())
            + when(is_often_refuted && is_all_node, lmr_all_node())
            + info.shortfall(node.alpha) * lmr_shortfall() / 16
            - when(info.continuations[0].square() == Some(to), lmr_recapture())
            - when(tried.mv.from().is_none(), lmr_drop())
            - when(their_zone.contains(to), lmr_near_king())
            - tried.prior * lmr_policy() / policy::ONE
            - when(PV, lmr_pv())
            - when(info.tt_pv, lmr_tt_pv())
            - when(info.tt_pv && tt_beats_alpha, lmr_tt_value())
            - when(info.tt_pv && tt_is_deep, lmr_tt_depth())
            - info.correction.abs() * lmr_correction()
    }

    /// Asks by null-window searches whether the move just made beats alpha: first with its LMR, and
    /// if it does, again at the `depth` that its lead over `best` deserves.
    #[inline(always)]
    pub fn search_late_move(
        &mut self,
        child: &Position,
        node: Node,
        (depth, reduction): (&mut i32, i32),
        best: Value,
    ) -> Value {
        let reduced = (*depth - reduction / PLY).min(*depth + 1).max(1);
        self.stack.at(node.ply).reduction = *depth - reduced;
        let mut value = -self.search::<false>(child, node.null_window(reduced, node.alpha, true));
        self.stack.at(node.ply).reduction = 0;
        count!("late moves searched again", value > node.alpha && reduced < *depth);
        if value > node.alpha {
            *depth += i32::from(reduced < *depth && value > best + deeper_lead())
                - i32::from(value < best + shallower_lead());
            if reduced < *depth {
                value =
                    -self.search::<false>(child, node.null_window(*depth, node.alpha, !node.cut));
            }
            self.update_after_lmr(node.ply);
        }
        value
    }
}

/// What a move's own merits add to its LMR.
#[inline(always)]
pub fn move_reduction(moves: i32, history: i32, is_capture: bool, gives_check: bool) -> i32 {
    let history = if is_capture { history / lmr_capture_history_divisor() } else { history };
    lmr_offset()
        - moves.min(lmr_counted_moves()) * lmr_per_move()
        - when(gives_check, lmr_check())
        - when(is_capture, lmr_capture())
        - history * lmr_history() / 1024
}

/// The LMR of the `moves`th move at `depth`, before anything else is known about it.
#[inline(always)]
pub fn base_reduction(depth: i32, moves: i32, improving: bool) -> i32 {
    /// 64 ln(n), by the series of ln(n) - ln(n - 1).
    static LOGS: [i16; 64] = {
        let (mut logs, mut log, mut number) = ([0; 64], 0.0, 2);
        while number < 64 {
            let step = 1.0 / (2 * number - 1) as f64;
            log += 2.0 * (step + step * step * step / 3.0);
            logs[number] = (64.0 * log + 0.5) as i16;
            number += 1;
        }
        logs
    };
    let logs =
        i32::from(LOGS[(depth as usize).min(63)]) * i32::from(LOGS[(moves as usize).min(63)]) / 16;
    lmr_base() + logs * if improving { lmr_improving_scale() } else { lmr_scale() } / 256
}
