//! The moves of the root, and one pass over them.

use std::cmp::Reverse;
use std::time::Duration;

use smallvec::{SmallVec, smallvec};

use super::params::reduction;
use super::reduction::by_lateness;
use super::score::{Bound, INFINITE, Score, Value, is_loss};
use super::searcher::{Node, Searcher};
use super::{PvLine, Task, exchange};
use crate::board::Move;
use crate::board::cpu::Cpu;

/// A first move, with the latest that is known about it.
#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// The iteration in which `value` was found, or 0 if there is none yet.
    pub depth: u32,
    pub value: Value,
    pub bound: Bound,
    /// Starts with `mv`. Most root moves never get a longer one, and so allocate nothing.
    pub pv: SmallVec<[Move; 8]>,
    selective_depth: usize,
    pub nodes: u64,
    /// Its value if it led at some time in the last pass, and otherwise the lowest.
    standing: Value,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        let (bound, pv, standing) = (Bound::Exact, smallvec![mv], -INFINITE);
        Self { mv, depth: 0, value: 0, bound, pv, selective_depth: 0, nodes: 0, standing }
    }

    /// The moves that `task` asks for, the likeliest first.
    pub fn all_of(task: &Task) -> Vec<Self> {
        let position = task.game.position();
        let legal = || position.legal_moves().into_iter();
        let mut moves: Vec<_> = legal().filter(|mv| task.limits.moves.contains(mv)).collect();
        if moves.is_empty() {
            let wants_all = task.settings.lines >= legal().count();
            moves.extend(legal().filter(|&mv| wants_all || task.declines().allow(position, mv)));
        }
        moves.sort_by_cached_key(|&mv| (Reverse(exchange::gain(position, mv)), mv));
        moves.into_iter().map(Self::new).collect()
    }

    /// The first `count` of `moves` as lines, without the totals of the search.
    pub fn lines(moves: &[Self], count: usize) -> Vec<PvLine> {
        let line = |(rank, root_move): (usize, &Self)| PvLine {
            rank,
            depth: root_move.depth,
            selective_depth: root_move.selective_depth,
            score: Score(root_move.value),
            bound: root_move.bound,
            pv: root_move.pv.to_vec(),
            nodes: 0,
            time: Duration::ZERO,
            table_use: 0,
        };
        (1..).zip(moves.iter().take(count).filter(|first| first.depth > 0)).map(line).collect()
    }
}

impl Searcher<'_> {
    /// Searches `moves`, and brings the best to the front, even if the pass is cut short.
    pub fn search_root(&mut self, cpu: impl Cpu, moves: &mut [RootMove], node: Node) -> Value {
        cpu.enter(
            #[inline(always)]
            move || self.search_root_moves(cpu, moves, node),
        )
    }

    #[inline(always)]
    fn search_root_moves(
        &mut self,
        cpu: impl Cpu,
        moves: &mut [RootMove],
        mut node: Node,
    ) -> Value {
        self.seek_mate(moves);
        let position = self.task.game.position();
        let (in_check, mut child) = (position.is_in_check(), *position);
        moves.iter_mut().for_each(|root_move| root_move.standing = -INFINITE);
        self.frames.at(0).eval = (!in_check).then(|| self.evaluate(position));
        let mut best = -INFINITE;
        for (number, root_move) in (1..).zip(moves.iter_mut()) {
            if number > 1 && self.is_refuted(root_move.mv, node.alpha) {
                continue;
            }
            let nodes_before = self.nodes;
            self.frames.at(0).moves = number;
            self.make(cpu, (position, in_check), 0, root_move.mv, &mut child);
            let mut value = INFINITE;
            if number > 1 {
                let is_forcing = child.is_in_check() || exchange::gain(position, root_move.mv) > 0;
                let reduction = by_lateness(node.depth, number, true)
                    - reduction::ROOT
                    - i32::from(is_forcing) * reduction::CAPTURE;
                let reduced = (node.depth - 1 - reduction / reduction::PLY).max(1);
                if reduced < node.depth - 1 {
                    value =
                        -self.search::<false>(cpu, &child, node.scout(reduced, node.alpha, true));
                }
                if value > node.alpha {
                    let scout = node.scout(node.depth - 1, node.alpha, true);
                    value = -self.search::<false>(cpu, &child, scout);
                }
            }
            if value > node.alpha {
                value = -self.search::<true>(cpu, &child, node.child(node.depth - 1));
            }
            self.unmake();
            root_move.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            value = self.with_foresight(root_move.mv, value, number == 1 || value > node.alpha);
            if number == 1 || value > node.alpha {
                self.record(root_move, value, node);
            }
            best = best.max(value);
            node.alpha = node.alpha.max(value);
            if value >= node.beta {
                break;
            }
        }
        moves.sort_by_key(|root_move| Reverse(root_move.standing));
        // A loss is proved only once every move has been tried.
        let is_partial_loss = self.aborted && best > -INFINITE && is_loss(best);
        if is_partial_loss && moves[0].bound == Bound::Exact {
            moves[0].bound = Bound::Lower;
        }
        self.avoid_mate(moves);
        best
    }

    fn record(&mut self, root_move: &mut RootMove, value: Value, node: Node) {
        root_move.bound = match value {
            _ if value >= node.beta => Bound::Lower,
            _ if value <= node.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        (root_move.value, root_move.standing) = (value, value);
        (root_move.depth, root_move.selective_depth) = (self.iteration, self.selective_depth);
        // A bound leaves hardly any line, so the last whole one stands, or else the table's.
        if root_move.bound == Bound::Exact {
            self.adopt_line(0, root_move.mv);
            root_move.pv = SmallVec::from_slice(&self.lines[0]);
        } else if root_move.pv.len() == 1 {
            let after = self.task.game.position().after(root_move.mv);
            root_move.pv.extend(self.table.line_from(after).take(self.iteration as usize - 1));
        }
    }
}
