//! Searching what a pruning rule has skipped, to count how often the rule was wrong.

use super::node_info::NodeInfo;
use super::searcher::{Node, Searcher};
use crate::board::{CheckSquares, Move};
use crate::engine::vectors::Vectors;

impl Searcher<'_> {
    /// Whether a search of the node's moves ends on the other side of beta than the rule said.
    pub(super) fn misjudges_node(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        fails_high: bool,
    ) -> bool {
        let best =
            self.unlimited(|searcher| searcher.search_moves::<false>(cpu, info, &mut { node }).0);
        (best >= node.beta) != fails_high
    }

    /// Whether `mv` beats alpha in a search with no reduction.
    pub(super) fn misjudges_move(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        mv: Move,
    ) -> bool {
        self.unlimited(|searcher| {
            let mut child = *info.position;
            searcher.make(cpu, (info.position, info.threats.in_check()), node.ply, mv, &mut child);
            let window = node.null_window(node.depth - 1, node.alpha, true);
            let value = -searcher.search::<false>(&child, window);
            searcher.unmake();
            value > node.alpha
        })
    }

    /// Whether any quiet move that gives no check does so, apart from those that were `tried`.
    pub(super) fn misjudges_quiets(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        tried: &[Move],
    ) -> bool {
        let (position, checks) = (info.position, CheckSquares::new(info.position));
        position.legal_moves().into_iter().any(|mv| {
            position.piece_on(mv.to()).is_none()
                && !checks.is_check(position, mv)
                && !tried.contains(&mv)
                && Some(mv) != node.excluded
                && self.misjudges_move(cpu, info, node, mv)
        })
    }
}
