//! Depth-first proof-number search.
//!
//! The stack is a vector of frames, so that a mate of thousands of plies needs no deep recursion.

use super::branch::{Branch, Lister, Maturity};
use super::combine;
use super::estimate::estimate;
use super::node::{Node, spend};
use super::path::Path;
use super::precedent::Precedents;
use super::table::{Probe, Table};
use super::tally::Tally;
use super::value::{Checks, Cycle, Depth, NEVER, Numbers, UNBOUNDED, Value};
use super::watch::{Interrupted, Watch};
use crate::board::cpu::{Cpu, on_path};
use crate::board::{Move, MoveList};

/// The longest line that is followed, in plies.
pub const MAX_DEPTH: Depth = 10_000;

struct Frame {
    node: Node,
    budget: Checks,
    /// The search leaves the node when either of its numbers reaches its threshold.
    thresholds: Numbers,
    /// Where its branches start in [`Search::branches`].
    first_branch: usize,
    /// The branch that the next frame is searching.
    chosen: usize,
    nodes_before: u64,
    /// It must go on to a new node, whatever its thresholds: see [`Search::step`].
    insists: bool,
}

pub struct Search<'a> {
    table: &'a mut Table,
    precedents: &'a mut Precedents,
    pub watch: Watch<'a>,
    path: Path,
    frames: Vec<Frame>,
    branches: Vec<Branch>,
    /// Scratch space.
    moves: MoveList,
    lister: Lister,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a mut Table, precedents: &'a mut Precedents, watch: Watch<'a>) -> Self {
        let (frames, branches) = (Vec::new(), Vec::new());
        Self {
            table,
            precedents,
            watch,
            path: Path::new(),
            frames,
            branches,
            moves: MoveList::new(),
            lister: Lister::new(),
        }
    }

    /// How many nodes are on the stack.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    fn top(&self) -> &Frame {
        self.frames.last().expect("a node is on the stack")
    }

    /// The branches of the top node.
    pub fn branches(&self) -> &[Branch] {
        &self.branches[self.top().first_branch..]
    }

    /// Makes `line` the mate in hand.
    pub fn announce(&mut self, line: &[Move]) {
        self.watch.announce(line, self.table);
    }

    /// Takes nodes off the stack until `depth` are left.
    pub fn unwind(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.branches.truncate(self.top().first_branch);
            self.frames.pop();
            self.path.pop();
        }
    }

    /// Puts `node`, which follows the top one, on the stack, and searches it for a mate within
    /// `budget`. Its value is still open if `effort` nodes do not settle it.
    pub fn solve(
        &mut self,
        node: &Node,
        budget: Checks,
        effort: u64,
        scope: Scope,
    ) -> Result<Value, Interrupted> {
        let base = self.frames.len() + 1;
        self.path.floor = if scope == Scope::Line { 1 } else { base as Depth };
        let last_node = self.watch.nodes.saturating_add(effort);
        self.enter(node, budget, Numbers::INFINITE);
        loop {
            self.watch.poll(self.frames.len(), self.table)?;
            let Some(value) = self.step(self.watch.nodes < last_node) else { continue };
            let frame = &self.frames[self.frames.len() - 1];
            self.precedents.note(&frame.node, value);
            let (key, work) = (frame.node.key(), self.watch.nodes - frame.nodes_before);
            self.table.store(key, value, work, &self.path);
            if self.frames.len() == base {
                return Ok(value);
            }
            self.unwind(self.frames.len() - 1);
            let chosen = self.top().chosen;
            (self.branches[chosen].value, self.branches[chosen].maturity) =
                (value, Maturity::Searched);
        }
    }

    /// Enters the top node's best branch, or gives the node's value if it is time to leave it.
    fn step(&mut self, may_descend: bool) -> Option<Value> {
        let this = &mut *self;
        let tally = on_path!(this.top().node.position.code_path(), |cpu| this.tally(cpu));
        let Some((tally, best)) = tally.and_then(|tally| tally.best().map(|best| (tally, best)))
        else {
            return Some(combine::conclude(&self.top().node, self.branches(), self.path.depth()));
        };
        let numbers = tally.numbers();
        let frame = self.frames.last_mut().expect("a node is on the stack");
        // Around a cycle, numbers feed on themselves and can pass any threshold with no new node
        // searched. Kishimoto's threshold control raises the thresholds until one is.
        let insists = std::mem::take(&mut frame.insists);
        let thresholds = &mut frame.thresholds;
        if insists {
            thresholds.proof = thresholds.proof.max(numbers.proof + 1);
            thresholds.disproof = thresholds.disproof.max(numbers.disproof + 1);
        }
        if !may_descend
            || numbers.proof >= thresholds.proof
            || numbers.disproof >= thresholds.disproof
        {
            return Some(Value::Open(numbers));
        }
        let thresholds = tally.thresholds_of_best(*thresholds);
        frame.chosen = best;
        let branch = self.branches[best];
        let (node, budget) = (self.follow(&branch), self.budget_after(&branch));
        let has_old_branch = self.enter(&node, budget, thresholds);
        let entered = self.frames.last_mut().expect("it was just entered");
        entered.insists = branch.maturity == Maturity::Searched && (insists || has_old_branch);
        None
    }

    /// Sums up the top node's open branches, unless one wins. A branch is estimated only now, when
    /// it no longer waits for another.
    #[inline(always)]
    fn tally(&mut self, cpu: impl Cpu) -> Option<Tally> {
        let Frame { first_branch, node: Node { attacker_moves, .. }, .. } = *self.top();
        if self.branches().iter().any(|branch| combine::wins(&self.top().node, branch.value)) {
            return None;
        }
        let (mut tally, mut is_held_up) = (Tally::new(attacker_moves), false);
        for index in first_branch..self.branches.len() {
            let branch = &self.branches[index];
            is_held_up &= branch.waits;
            if is_held_up {
                let is_new_square = self.branches[index - 1].mv.to() != branch.mv.to();
                if is_new_square && matches!(branch.value, Value::Open(_)) {
                    tally.add_waiting_square();
                }
                continue;
            }
            if let (Value::Open(least), Maturity::Listed) = (branch.value, branch.maturity) {
                self.estimate(cpu, index, least);
            }
            match self.branches[index].value {
                Value::Open(numbers) => {
                    tally.add(index, numbers);
                    is_held_up = true;
                }
                value if combine::wins(&self.top().node, value) => return None,
                _ => {}
            }
        }
        Some(tally)
    }

    #[inline(always)]
    fn estimate(&mut self, cpu: impl Cpu, index: usize, least: Numbers) {
        let branch = self.branches[index];
        let (parent, budget) =
            (&self.frames[self.frames.len() - 1].node, self.budget_after(&branch));
        let node =
            if branch.is_free { self.follow(&branch) } else { parent.after_on(cpu, branch.mv) };
        let shape = self.precedents.locate(&node);
        let value = match estimate(cpu, (parent, branch.mv), &node, budget, &mut self.moves) {
            // It is as easy to prove as any node can be, and so harder to refute than it looks.
            Value::Open(Numbers { disproof, .. })
                if self.precedents.promise_mate(shape, branch.key.hand, budget) =>
            {
                Value::Open(Numbers {
                    proof: least.proof,
                    disproof: least.disproof.max(2 * disproof),
                })
            }
            Value::Open(Numbers { proof, disproof }) => Value::Open(Numbers {
                proof: proof.max(least.proof),
                disproof: disproof.max(least.disproof),
            }),
            settled => settled,
        };
        (self.branches[index].value, self.branches[index].maturity) = (value, Maturity::Estimated);
    }

    /// The node that an open branch of the top node leads to.
    #[inline(always)]
    fn follow(&self, branch: &Branch) -> Node {
        if branch.is_free {
            self.frames[self.frames.len() - 2].node.after_futile_drop(branch.mv)
        } else {
            self.top().node.after(branch.mv)
        }
    }

    fn budget_after(&self, branch: &Branch) -> Checks {
        let Frame { node, budget, .. } = self.top();
        spend(*budget, branch.cost(node)).expect("an open branch is within budget")
    }

    /// Pushes `node` with what is known of its branches. Tells whether one of them was searched
    /// nearer the root, which is the sign of a cycle.
    fn enter(&mut self, node: &Node, budget: Checks, thresholds: Numbers) -> bool {
        let first_branch = self.branches.len();
        // With no bound on the length, a capture that gains nothing is never the better one.
        let parent = self.frames.last().filter(|_| budget != UNBOUNDED).map(|frame| &frame.node);
        self.lister.list(node, parent, |branch| {
            self.table.prefetch(branch.key);
            self.branches.push(branch);
        });
        self.path.push(node.key());
        let nodes_before = self.watch.nodes;
        self.watch.nodes += 1;
        self.frames.push(Frame {
            node: *node,
            budget,
            thresholds,
            first_branch,
            chosen: 0,
            nodes_before,
            insists: false,
        });

        let (depth, mut has_old_branch) = (self.path.depth(), false);
        for branch in &mut self.branches[first_branch..] {
            let cut_off =
                |cycle| Value::Escape { checks: NEVER, hand: branch.key.hand, cycle: Some(cycle) };
            branch.value = match spend(budget, branch.cost(node)) {
                None => node.after(branch.mv).out_of_budget(0),
                Some(_) if depth >= MAX_DEPTH => cut_off(Cycle::horizon(depth)),
                Some(budget) => match (
                    self.table.probe(branch.key, budget, &self.path),
                    self.path.repeated_by(branch.key),
                ) {
                    (Probe::Settled(value), _) => value,
                    (_, Some(ancestor)) => cut_off(Cycle::to(ancestor)),
                    (Probe::New(least), None) => Value::Open(least),
                    (Probe::Searched { numbers, depth: least_depth }, None) => {
                        has_old_branch |= least_depth < depth;
                        branch.maturity = Maturity::Searched;
                        Value::Open(numbers)
                    }
                },
            };
        }
        has_old_branch
    }
}

/// Which positions an attack may not return to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those of its own search.
    Own,
    /// Also those that lead to it.
    Line,
}
