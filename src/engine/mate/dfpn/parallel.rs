//! Parallel df-pn.
//!
//! Every thread searches from the same root, and they share the table. A node that a thread has been
//! in for a while is marked busy, and looks harder to the others than it is (virtual proof numbers,
//! after Kaneko). So they follow the best line together, and part where another move is nearly as
//! good. The main thread alone looks at the limits and gives the answer.

use std::sync::Arc;
use std::thread;

use super::monitor::{Interrupted, Monitor};
use super::proof_numbers::ChildNumbers;
use super::search::Dfpn;
use super::team::{Membership, Team};
use crate::engine::mate::limits::Limits;
use crate::engine::mate::nodes::children::Expansion;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::node::spend;
use crate::engine::mate::nodes::value::{ProofNumbers, Value};
use crate::engine::mate::tables::table::Probe;

/// A search that takes fewer nodes is not worth starting threads for.
const SOLO_NODES: u64 = 2000;
/// How many nodes a thread enters between its looks at what the others have done.
const SYNC_NODES: u64 = 8;

impl Dfpn<'_> {
    /// As [`Dfpn::run`] for the top node, with helpers if it takes long.
    pub(super) fn run_in_parallel(&mut self, last_node: u64) -> Result<Value, Interrupted> {
        let base = self.frames.len();
        let value = self.run(base, last_node.min(self.monitor.nodes + SOLO_NODES))?;
        if !matches!(value, Value::Open(_)) || self.monitor.nodes >= last_node {
            return Ok(value);
        }
        let (team, table, simulation) =
            (Arc::new(Team::new()), self.table.shared(), self.simulation);
        let has_forbidden = self.has_forbidden;
        let value = thread::scope(|scope| {
            let _dismissal = team.dismissal();
            for _ in 1..self.threads.min(self.table.most_threads()) {
                let stack = (self.path.clone(), self.frames.clone(), self.children.clone());
                let (team, entered) = (&team, self.entered);
                let stopwatch = self.monitor.stopwatch.clone();
                let help = move || {
                    let mut helper =
                        Dfpn::new(table, simulation, Monitor::new(Limits::default(), stopwatch), 1);
                    (helper.path, helper.frames, helper.children) = stack;
                    (helper.entered, helper.has_forbidden) = (entered, has_forbidden);
                    helper.join(team, true);
                    if helper.run(base, u64::MAX).is_ok() {
                        team.note_overtaking();
                    }
                    helper.leave_marked(base);
                };
                // Without this helper the search is only slower.
                let _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            self.join(&team, false);
            let value = self.run(base, last_node);
            self.membership = None;
            // A helper may be waiting to rebuild the table.
            self.table.release();
            value
        });
        self.table.acquire();
        self.monitor.nodes += team.take_nodes();
        value
    }

    fn join(&mut self, team: &Arc<Team>, is_helper: bool) {
        let (marked, entered) = (self.frames.len(), self.entered);
        self.membership =
            Some(Membership { team: team.clone(), is_helper, marked, entered, overtakings: 0 });
    }

    /// Now and then, marks this thread's nodes busy, and leaves any that another has settled.
    #[inline(always)]
    pub(super) fn synchronize(&mut self, base: usize) -> Result<(), Interrupted> {
        match &self.membership {
            Some(member) if self.entered >= member.entered + SYNC_NODES => self.catch_up(base),
            _ => Ok(()),
        }
    }

    #[cold]
    fn catch_up(&mut self, base: usize) -> Result<(), Interrupted> {
        let Some(member) = &mut self.membership else { return Ok(()) };
        let nodes = self.entered - std::mem::replace(&mut member.entered, self.entered);
        if !member.is_helper {
            self.monitor.nodes += member.team.take_nodes();
        } else if member.team.is_done() {
            return Err(Interrupted);
        } else {
            member.team.add_nodes(nodes);
        }
        let unmarked = std::mem::replace(&mut member.marked, self.frames.len());
        self.frames[unmarked..].iter().for_each(|frame| member.team.enter(frame.node.key()));

        let overtakings = member.team.overtakings();
        let is_news = std::mem::replace(&mut member.overtakings, overtakings) != overtakings;
        let first = if is_news { base - 1 } else { unmarked };
        let settled = (first..self.frames.len()).find(|&index| self.is_settled(index));
        if let Some(index) = settled {
            self.unwind(index.max(base));
            self.refresh_children();
        }
        Ok(())
    }

    /// Whether the table settles the frame at `index`, as its parent would see it. Otherwise the
    /// parent would send the thread down the same line for ever.
    fn is_settled(&self, index: usize) -> bool {
        let frame = &self.frames[index];
        match self.table.probe(frame.node.key(), frame.budget, &self.path) {
            // This may be of a later visit to the same board, and rest on the path below the frame.
            Probe::Settled(Value::Disproven { cycle: Some(cycle), .. }) => {
                usize::from(cycle.deepest) <= index
            }
            probe => matches!(probe, Probe::Settled(_)),
        }
    }

    /// Takes the marks off the frames below `depth`.
    #[inline(always)]
    pub(super) fn leave_marked(&mut self, depth: usize) {
        if let Some(member) = self.membership.as_mut().filter(|member| member.marked > depth) {
            let left = depth..std::mem::replace(&mut member.marked, depth);
            self.frames[left].iter().for_each(|frame| member.team.leave(frame.node.key()));
        }
    }

    /// After a return from the child `key`: tells whoever is in it that it is settled, and hears
    /// what has become of its siblings meanwhile.
    #[inline(always)]
    pub(super) fn share_result(&mut self, key: Key, value: Value) {
        let Some(member) = &self.membership else { return };
        if !matches!(value, Value::Open(_)) && member.team.is_busy(key) {
            member.team.note_overtaking();
        }
        if member.marked == self.frames.len() {
            self.refresh_children();
        }
    }

    fn refresh_children(&mut self) {
        let frame = &self.frames[self.frames.len() - 1];
        for child in &mut self.children[frame.first_child..] {
            let (Value::Open(_), Some(budget)) =
                (child.value, spend(frame.budget, child.cost(&frame.node)))
            else {
                continue;
            };
            match self.table.probe(child.key, budget, &self.path) {
                Probe::Settled(value) => child.value = value,
                Probe::Searched { numbers, .. } => {
                    (child.value, child.expansion) = (Value::Open(numbers), Expansion::Searched);
                }
                Probe::New(_) => {}
            }
        }
    }

    /// If another thread is in the top node's `best` child and a sibling is nearly as good, that
    /// one, with its thresholds. `thresholds` are the top node's.
    #[inline(always)]
    pub(super) fn avoid_busy_child(
        &self,
        best: usize,
        thresholds: ProofNumbers,
    ) -> Option<(usize, ProofNumbers)> {
        let team = &self.membership.as_ref()?.team;
        if !team.is_busy(self.children[best].key) {
            return None;
        }
        let (attacker_moves, first) = (self.top().node.attacker_moves, self.top().first_child);
        let (mut summary, mut is_held_up) = (ChildNumbers::new(attacker_moves), false);
        for (index, child) in self.children.iter().enumerate().skip(first) {
            is_held_up &= child.is_delayed;
            if let (Value::Open(numbers), false) = (child.value, is_held_up) {
                let is_busy = team.is_busy(child.key);
                summary.add(
                    index,
                    if is_busy { virtual_numbers(numbers, attacker_moves) } else { numbers },
                );
                is_held_up = true;
            }
        }
        let other = summary.best().filter(|&other| other != best)?;
        // The sibling may already be past the node's own threshold, and must still get some work.
        let (win, loss) = thresholds.for_mover(attacker_moves);
        let least = summary.numbers().for_mover(attacker_moves).0;
        let win = win.max(least.saturating_add(least / 8).saturating_add(2));
        Some((other, summary.thresholds_of_best(ProofNumbers::of_mover(attacker_moves, win, loss))))
    }
}

/// How much harder a busy child looks: in sixteenths of its number, and at the least. Every defence
/// has to be mated in the end, so threads part more readily at the defender's turn.
const ATTACKER_PENALTY: (u32, u32) = (2, 2);
const DEFENDER_PENALTY: (u32, u32) = (16, 4);

/// The virtual numbers of a busy child, of a node where `attacker_moves` or not.
fn virtual_numbers(numbers: ProofNumbers, attacker_moves: bool) -> ProofNumbers {
    let (sixteenths, least) = if attacker_moves { ATTACKER_PENALTY } else { DEFENDER_PENALTY };
    let (win, loss) = numbers.for_mover(attacker_moves);
    let penalty = (win / 16).saturating_mul(sixteenths) + win % 16 * sixteenths / 16 + least;
    ProofNumbers::of_mover(attacker_moves, win.saturating_add(penalty).min(u32::MAX - 1), loss)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::mate::dfpn::Scope;
    use crate::engine::mate::nodes::node::{Counting, Node};
    use crate::engine::mate::nodes::value::{Cycle, NEVER, UNBOUNDED};
    use crate::engine::mate::{Limits, Solver};

    #[test]
    fn a_repetition_settles_only_the_frames_below_its_cycle() {
        let root = Node::root(&"4k4/9/9/9/9/9/9/9/3R5 b - 1".parse().unwrap(), Counting::Book);
        let nodes = root.along(&["6i5i", "5a4a", "5i4i"].map(|mv| mv.parse().unwrap()));
        let settled = Solver::new(1).unwrap().run(Limits::default(), |search| {
            for node in &nodes {
                search.solve(node, UNBOUNDED, 0, Scope::Path).unwrap();
            }
            for node in &nodes {
                let cycle = Some(Cycle::to(2));
                let failure = Value::Disproven { checks: NEVER, hand: node.hand(), cycle };
                search.table.record(node.key(), failure, 1, &search.path);
            }
            [0, 1, 2, 3].map(|index| search.is_settled(index))
        });
        assert_eq!(settled, [false, false, true, true]);
    }
}
