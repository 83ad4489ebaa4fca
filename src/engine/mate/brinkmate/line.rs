//! Reading the main line of a brinkmate.

use super::search::{BrinkmateSearch, is_delaying_check};
use super::verdict::{Budget, Verdict};
use crate::board::Move;
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::node::Node;

/// A line, or `None` if more effort is needed.
type Reading = Result<Option<Vec<Move>>, Interrupted>;

/// Reading a line goes on this long past any limit, so that a proof is not lost for want of it.
pub const GRACE_NODES: u64 = 200_000;
/// The nodes for looking for a line whose last move leaves not even a futile drop.
const STRICT_NODES: u64 = 100_000;

/// The line of the proof that starts with `first` from `root`, with `left` as the budget after it.
/// If it ends in a check, it is only the start of a mate.
pub fn read(
    search: &mut BrinkmateSearch,
    root: &Node,
    (first, left): (Move, Budget),
) -> Result<Vec<Move>, Interrupted> {
    let read = |search: &mut BrinkmateSearch, ends_strictly| {
        LineReader { search, ends_strictly, visited: Vec::new() }.attack(root, first, left)
    };
    search.dfpn.monitor.grant(GRACE_NODES);
    let line = search.with_growing_effort(|search| read(search, false));
    let limit = search.dfpn.monitor.limit_nodes(Some(STRICT_NODES));
    let strict = read(search, true);
    search.dfpn.monitor.restore_limit(limit);
    line.map(|line| {
        strict.ok().flatten().filter(|strict| strict.len() == line.len()).unwrap_or(line)
    })
}

struct LineReader<'r, 's, 'a> {
    search: &'r mut BrinkmateSearch<'s, 'a>,
    ends_strictly: bool,
    /// The defender's turns that have been tried.
    visited: Vec<Key>,
}

impl LineReader<'_, '_, '_> {
    /// The line from the attacker's `node`, where `mv` wins with a budget of `left` after it.
    fn attack(&mut self, node: &Node, mv: Move, mut left: Budget) -> Reading {
        let next = node.after(mv);
        while left > 0 && self.search.defend(&next, left - 1)? == Verdict::Proven {
            left -= 1;
        }
        match left {
            0 if self.ends_strictly => Ok(self.search.strict_brinkmate(node)?.map(|mv| vec![mv])),
            0 => Ok(Some(vec![mv])),
            _ => Ok(self.longest_defence(&next, left)?.map(|rest| [vec![mv], rest].concat())),
        }
    }

    /// The line from the defender's `node`, which needs all of `budget`. A move that goes uncounted
    /// is shown only if nothing else holds out so long.
    fn longest_defence(&mut self, node: &Node, budget: Budget) -> Reading {
        if self.visited.contains(&node.key()) {
            return Ok(None);
        }
        self.visited.push(node.key());
        let mut second_bests = Vec::new();
        for defence in self.search.ordered_moves(node) {
            let sooner = self.search.answer(node, defence, budget - 1)?;
            if sooner == Verdict::Proven {
                continue;
            }
            let is_uncounted = is_delaying_check(node, defence)
                || self.search.take_futile_drop(node, defence, budget)?.mv.is_some();
            if is_uncounted || sooner == Verdict::Unknown {
                second_bests.push((is_uncounted, defence));
            } else if let line @ Some(_) = self.defence(node, defence, budget)? {
                return Ok(line);
            }
        }
        second_bests.sort_by_key(|&(is_uncounted, _)| is_uncounted);
        for (_, defence) in second_bests {
            if let line @ Some(_) = self.defence(node, defence, budget)? {
                return Ok(line);
            }
        }
        Ok(None)
    }

    fn defence(&mut self, node: &Node, defence: Move, budget: Budget) -> Reading {
        let (next, parries) = (node.after(defence), is_delaying_check(node, defence));
        let mut attack = None;
        for budget in 0..=budget {
            if attack.is_none() {
                attack = self.search.attack(&next, budget, parries)?.mv;
            }
        }
        if attack.is_none() {
            attack = self.search.take_futile_drop(node, defence, budget)?.mv;
        }
        let Some((mv, left)) = attack else { return Ok(None) };
        // A last move that checks shows a mate, so this defence was not the longest.
        let is_mate = |rest: &[Move]| rest.len() == 1 && next.position.after(rest[0]).is_in_check();
        let rest = self.attack(&next, mv, left)?.filter(|rest| !is_mate(rest));
        Ok(rest.map(|rest| [vec![defence], rest].concat()))
    }
}
