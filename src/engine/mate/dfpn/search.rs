//! Depth-first proof-number search (df-pn). The attacker moves at OR nodes, and the defender at AND
//! nodes.
//!
//! The stack is a vector of frames, so that a mate of thousands of plies needs no deep recursion.

use super::backup;
use super::initial_numbers::initial_value;
use super::monitor::{Interrupted, Monitor};
use super::proof_numbers::ChildNumbers;
use super::team::Membership;
use crate::board::cpu::{Cpu, on_path};
use crate::board::{Move, MoveList};
use crate::engine::mate::nodes::children::{Child, ChildGenerator, Expansion};
use crate::engine::mate::nodes::node::{Node, spend};
use crate::engine::mate::nodes::path::Path;
use crate::engine::mate::nodes::value::{
    Checks, Cycle, Depth, NEVER, ProofNumbers, UNBOUNDED, Value,
};
use crate::engine::mate::tables::continuation::{self, Continuation};
use crate::engine::mate::tables::simulation::SimulationCache;
use crate::engine::mate::tables::table::{Probe, SharedTable, TableHandle};

/// The longest line that is followed, in plies.
pub const MAX_DEPTH: Depth = 10_000;

#[derive(Clone)]
pub(super) struct Frame {
    pub node: Node,
    continuation: Continuation,
    pub budget: Checks,
    /// The search leaves the node when either of its numbers reaches its threshold.
    thresholds: ProofNumbers,
    /// Where its children start in [`Dfpn::children`].
    pub first_child: usize,
    /// The child that the next frame is searching.
    chosen: usize,
    nodes_before: u64,
    /// It must go on to a new node, whatever its thresholds: see [`Dfpn::step`].
    raises_thresholds: bool,
}

pub struct Dfpn<'a> {
    pub(super) table: TableHandle<'a>,
    pub(super) simulation: &'a SimulationCache,
    pub monitor: Monitor<'a>,
    /// How many threads a long search may use.
    pub(super) threads: usize,
    /// Set while other threads search too.
    pub(super) membership: Option<Membership>,
    /// The nodes that this thread has entered.
    pub(super) entered: u64,
    /// Whether the table holds positions that were declared failures.
    pub(super) has_forbidden: bool,
    pub(super) path: Path,
    pub(super) frames: Vec<Frame>,
    pub(super) children: Vec<Child>,
    /// Scratch space.
    moves: MoveList,
    generator: ChildGenerator,
}

impl<'a> Dfpn<'a> {
    pub fn new(
        table: &'a SharedTable,
        simulation: &'a SimulationCache,
        monitor: Monitor<'a>,
        threads: usize,
    ) -> Self {
        let (frames, children) = (Vec::new(), Vec::new());
        Self {
            table: TableHandle::new(table),
            simulation,
            monitor,
            threads,
            membership: None,
            entered: 0,
            has_forbidden: false,
            path: Path::new(),
            frames,
            children,
            moves: MoveList::new(),
            generator: ChildGenerator::new(),
        }
    }

    /// How many nodes are on the stack.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub(super) fn top(&self) -> &Frame {
        self.frames.last().expect("a node is on the stack")
    }

    /// The children of the top node.
    pub fn children(&self) -> &[Child] {
        &self.children[self.top().first_child..]
    }

    /// Makes `line` the mate in hand.
    pub fn announce(&mut self, line: &[Move]) {
        self.monitor.announce(line, &self.table);
    }

    /// Takes nodes off the stack until `depth` are left.
    pub fn unwind(&mut self, depth: usize) {
        self.leave_marked(depth);
        while self.frames.len() > depth {
            self.children.truncate(self.top().first_child);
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
        self.path.floor = if scope == Scope::Path { 1 } else { base as Depth };
        let last_node = self.monitor.nodes.saturating_add(effort);
        self.enter(
            (&node.for_budget(budget), Continuation::default()),
            budget,
            ProofNumbers::INFINITE,
        );
        if self.threads > 1 { self.run_in_parallel(last_node) } else { self.run(base, last_node) }
    }

    /// Searches the node at the depth `base`, until it is settled or the count reaches `last_node`.
    pub(super) fn run(&mut self, base: usize, last_node: u64) -> Result<Value, Interrupted> {
        loop {
            self.monitor.poll(self.frames.len(), &self.table)?;
            self.synchronize(base)?;
            let Some(value) = self.step(self.monitor.nodes < last_node) else { continue };
            let frame = &self.frames[self.frames.len() - 1];
            self.simulation.note(&frame.node, value);
            let (key, work) = (frame.node.key(), self.entered - frame.nodes_before);
            self.table.record(key, value, work, &self.path);
            if self.uses_continuations()
                && let Some(lesson) = continuation::lesson(value)
            {
                self.table.record(frame.continuation.key(key.hand), lesson, work, &self.path);
            }
            if self.frames.len() == base {
                return Ok(value);
            }
            self.unwind(self.frames.len() - 1);
            let chosen = self.top().chosen;
            (self.children[chosen].value, self.children[chosen].expansion) =
                (value, Expansion::Searched);
            self.share_result(key, value);
        }
    }

    /// Whether the attacker's `node` has a mate, if that is seen without a search.
    pub fn known_mate(&mut self, node: &Node) -> Option<bool> {
        self.unwind(0);
        self.table.prefetch(node.key());
        if node.mate_in_one().is_some() {
            return Some(true);
        }
        match self.table.probe(node.key(), UNBOUNDED, &self.path) {
            Probe::Settled(value) => value.has_mate(),
            _ => None,
        }
    }

    /// Whether the attacker's `node` has a mate, if `effort` nodes tell. It empties the stack first.
    pub fn has_mate(&mut self, node: &Node, effort: u64) -> Result<Option<bool>, Interrupted> {
        match self.known_mate(node) {
            None => Ok(self.solve(node, UNBOUNDED, effort, Scope::Own)?.has_mate()),
            known => self.count_node().map(|()| known),
        }
    }

    /// Counts a node that was visited outside this search, and looks at the limits.
    pub fn count_node(&mut self) -> Result<(), Interrupted> {
        self.monitor.nodes += 1;
        self.monitor.poll(self.frames.len(), &self.table)
    }

    /// Makes the board of `node` count as having no mate, whatever the hands.
    pub fn forbid(&mut self, node: &Node) {
        let failure = Value::Disproven { checks: NEVER, hand: node.both_hands(), cycle: None };
        self.table.record(node.key(), failure, u64::MAX, &self.path);
        self.has_forbidden = true;
    }

    /// Enters the top node's best child, or gives the node's value if it is time to leave it.
    fn step(&mut self, may_descend: bool) -> Option<Value> {
        let this = &mut *self;
        let summary = on_path!(this.top().node.position.code_path(), |cpu| this.sum_up(cpu));
        let Some((summary, best)) =
            summary.and_then(|summary| summary.best().map(|best| (summary, best)))
        else {
            return Some(backup::conclude(&self.top().node, self.children(), self.path.depth()));
        };
        let numbers = summary.numbers();
        let frame = self.frames.last_mut().expect("a node is on the stack");
        // Proof numbers grow without bound around a cycle, and can pass any threshold with no new
        // node searched. Kishimoto's threshold controlling algorithm (TCA) raises the thresholds
        // until one is.
        let raises_thresholds = std::mem::take(&mut frame.raises_thresholds);
        let thresholds = &mut frame.thresholds;
        if raises_thresholds {
            thresholds.proof = thresholds.proof.max(numbers.proof + 1);
            thresholds.disproof = thresholds.disproof.max(numbers.disproof + 1);
        }
        if !may_descend
            || numbers.proof >= thresholds.proof
            || numbers.disproof >= thresholds.disproof
        {
            return Some(Value::Open(numbers));
        }
        let thresholds = *thresholds;
        let (best, thresholds) = self
            .avoid_busy_child(best, thresholds)
            .unwrap_or_else(|| (best, summary.thresholds_of_best(thresholds)));
        self.frames.last_mut().expect("a node is on the stack").chosen = best;
        let child = self.children[best];
        let (node, budget) = (self.follow(&child), self.budget_after(&child));
        let continuation = self.top().continuation.after(child.mv);
        let has_old_child = self.enter((&node, continuation), budget, thresholds);
        let entered = self.frames.last_mut().expect("it was just entered");
        entered.raises_thresholds =
            child.expansion == Expansion::Searched && (raises_thresholds || has_old_child);
        None
    }

    /// Sums up the top node's open children, unless one wins. A child is estimated only now, when
    /// it no longer waits for another.
    #[inline(always)]
    fn sum_up(&mut self, cpu: impl Cpu) -> Option<ChildNumbers> {
        let Frame { first_child, node: Node { attacker_moves, .. }, .. } = *self.top();
        if self.children().iter().any(|child| backup::wins(&self.top().node, child.value)) {
            return None;
        }
        let (mut summary, mut is_held_up) = (ChildNumbers::new(attacker_moves), false);
        for index in first_child..self.children.len() {
            let child = &self.children[index];
            is_held_up &= child.is_delayed;
            if is_held_up {
                let is_new_square = self.children[index - 1].mv.to() != child.mv.to();
                if is_new_square && matches!(child.value, Value::Open(_)) {
                    summary.add_waiting_square();
                }
                continue;
            }
            if let (Value::Open(least), Expansion::Listed) = (child.value, child.expansion) {
                self.estimate(cpu, index, least);
            }
            match self.children[index].value {
                Value::Open(numbers) => {
                    summary.add(index, numbers);
                    is_held_up = true;
                }
                value if backup::wins(&self.top().node, value) => return None,
                _ => {}
            }
        }
        Some(summary)
    }

    #[inline(always)]
    fn estimate(&mut self, cpu: impl Cpu, index: usize, least: ProofNumbers) {
        let child = self.children[index];
        let (parent, budget) =
            (&self.frames[self.frames.len() - 1].node, self.budget_after(&child));
        let node = if child.is_free { self.follow(&child) } else { parent.after_on(cpu, child.mv) };
        let shape = self.simulation.locate(&node);
        let value = match initial_value((parent, child.mv), &node, budget, &mut self.moves) {
            Value::Open(initial) => {
                let ProofNumbers { proof, disproof } =
                    if self.simulation.suggests_mate(shape, child.key.hand, budget) {
                        initial.if_mate_is_likely()
                    } else if self.uses_continuations() {
                        let key = self.top().continuation.after(child.mv).key(child.key.hand);
                        continuation::correct(initial, self.table.probe(key, budget, &self.path))
                    } else {
                        initial
                    };
                Value::Open(ProofNumbers {
                    proof: proof.max(least.proof),
                    disproof: disproof.max(least.disproof),
                })
            }
            // A mate in one is seen without a look at the table, and may end in a forbidden position.
            Value::Proven { .. } if self.has_forbidden && node.attacker_moves => Value::Open(least),
            settled => settled,
        };
        (self.children[index].value, self.children[index].expansion) =
            (value, Expansion::Estimated);
    }

    /// The continuation history keeps no lengths, so it serves only a search for any mate.
    #[inline(always)]
    fn uses_continuations(&self) -> bool {
        self.top().budget == UNBOUNDED
            && self.entered - self.frames[0].nodes_before >= continuation::LEAST_NODES
    }

    /// The node that an open child of the top node leads to.
    #[inline(always)]
    fn follow(&self, child: &Child) -> Node {
        let node = &self.top().node;
        if child.is_free { node.after_free_capture(child.mv) } else { node.after(child.mv) }
    }

    fn budget_after(&self, child: &Child) -> Checks {
        let Frame { node, budget, .. } = self.top();
        spend(*budget, child.cost(node)).expect("an open child is within budget")
    }

    /// Pushes `node` with what is known of its children. Tells whether one of them was searched
    /// nearer the root, which is the sign of a cycle.
    fn enter(
        &mut self,
        (node, continuation): (&Node, Continuation),
        budget: Checks,
        thresholds: ProofNumbers,
    ) -> bool {
        let first_child = self.children.len();
        // With no bound on the length, a capture that gains nothing is never the better one.
        self.generator.list(node, budget != UNBOUNDED, |child| {
            self.table.prefetch(child.key);
            self.children.push(child);
        });
        self.path.push(node.key());
        let nodes_before = self.entered;
        self.entered += 1;
        self.monitor.nodes += 1;
        self.frames.push(Frame {
            node: *node,
            continuation,
            budget,
            thresholds,
            first_child,
            chosen: 0,
            nodes_before,
            raises_thresholds: false,
        });

        let (depth, mut has_old_child) = (self.path.depth(), false);
        let uses_continuations = self.uses_continuations();
        for child in &mut self.children[first_child..] {
            let cut_off = |cycle| Value::Disproven {
                checks: NEVER,
                hand: child.key.hand,
                cycle: Some(cycle),
            };
            child.value = match spend(budget, child.cost(node)) {
                None => node.after(child.mv).out_of_budget(0),
                Some(_) if depth >= MAX_DEPTH => cut_off(Cycle::horizon(depth)),
                Some(budget) => match (
                    self.table.probe(child.key, budget, &self.path),
                    self.path.repeated_by(child.key),
                ) {
                    (Probe::Settled(value), _) => value,
                    (_, Some(ancestor)) => cut_off(Cycle::to(ancestor)),
                    (Probe::New(least), None) => {
                        if uses_continuations {
                            self.table.prefetch(continuation.after(child.mv).key(child.key.hand));
                        }
                        Value::Open(least)
                    }
                    (Probe::Searched { numbers, depth: least_depth }, None) => {
                        has_old_child |= least_depth < depth;
                        child.expansion = Expansion::Searched;
                        Value::Open(numbers)
                    }
                },
            };
        }
        has_old_child
    }
}

/// Which positions an attack may not return to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those of its own search.
    Own,
    /// Also those that lead to it.
    Path,
}
