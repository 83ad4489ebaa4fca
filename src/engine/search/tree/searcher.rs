//! The state of one thread during one search, and the steps that every kind of node shares.

use std::time::Duration;

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Zeroable;

use super::stack::{Played, Stack};
use crate::board::{Bitboard, Move, Position, Rules};
use crate::engine::eval::{Evaluator, Model};
use crate::engine::mate::ResumableSolver;
use crate::engine::search::control::clock::PastValue;
use crate::engine::search::control::signals::{Control, Owner};
use crate::engine::search::control::task::Task;
use crate::engine::search::control::throttle::Throttle;
use crate::engine::search::ordering::history::{History, MoveIndex, PieceTo};
use crate::engine::search::ordering::non_promotions::NonPromotions;
use crate::engine::search::ordering::picker::Picker;
use crate::engine::search::ordering::policy::{self, Policy};
use crate::engine::search::score::{
    Bound, MAX_PLY, MAX_RAW_EVAL, PERPETUAL_CHECK, SUPERIOR, Value, mate_at, mate_distance,
};
use crate::engine::search::tables::correction::CorrectionHistory;
use crate::engine::search::tables::mate_findings::MateFindings;
use crate::engine::search::tables::repetition::{KeyHistory, Repetition};
use crate::engine::search::tables::transposition::{Entry, TranspositionTable};
use crate::engine::tunable::count;
use crate::engine::vectors::Vectors;
use crate::util::memory::LargeArray;

#[derive(Zeroable)]
struct Histories {
    history: History,
    correction: CorrectionHistory,
}

/// What a thread keeps from one search to the next.
pub struct ThreadData {
    /// One element, for the sake of large pages.
    histories: LargeArray<Histories>,
    pub evaluator: Evaluator,
    /// Boxed, or each move of an engine would copy it on a stack that may be small.
    policy: Box<Policy>,
    last_value: Option<PastValue>,
}

impl ThreadData {
    /// What every thread fills.
    pub const BYTES: usize = size_of::<Histories>();

    pub fn new(model: &Model, policy: &Arc<policy::Weights>) -> Result<Self> {
        Ok(Self {
            histories: LargeArray::zeroed(1)?,
            evaluator: Evaluator::new(model),
            policy: Box::new(Policy::new(policy.clone())),
            last_value: None,
        })
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.histories[0]);
        self.last_value = None;
    }
}

/// Where a node is, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Value,
    pub beta: Value,
    /// A cutoff is expected here.
    pub cut: bool,
    /// The node is searched without this move, to see how much it stands out.
    pub excluded: Option<Move>,
}

impl Node {
    /// A child that is asked for its value within our window.
    #[inline(always)]
    pub fn child(self, depth: i32) -> Self {
        Self {
            ply: self.ply + 1,
            depth,
            alpha: -self.beta,
            beta: -self.alpha,
            cut: false,
            excluded: None,
        }
    }

    /// A child that is asked only whether its move gives us more than `bar`.
    #[inline(always)]
    pub fn null_window(self, depth: i32, bar: Value, cut: bool) -> Self {
        Self { ply: self.ply + 1, depth, alpha: -bar - 1, beta: -bar, cut, excluded: None }
    }
}

pub struct Searcher<'a> {
    pub task: &'a Task,
    pub control: &'a Control,
    pub table: &'a TranspositionTable,
    pub history: &'a mut History,
    pub correction: &'a mut CorrectionHistory,
    pub policy: &'a mut Policy,
    evaluator: &'a mut Evaluator,
    pub last_value: &'a mut Option<PastValue>,
    pub mates: MateFindings,
    /// Only the main thread has these three. It also decides when the search has had enough.
    pub owner: Option<Owner<'a>>,
    pub solver: Option<&'a mut ResumableSolver>,
    pub throttle: Option<Throttle<'a>>,
    pub stack: Stack,
    /// For each ply, the best line from there.
    pub lines: Vec<Vec<Move>>,
    /// The principal variation before this pass over the root.
    pub last_pv: Vec<Move>,
    key_history: KeyHistory,
    rules: Rules,
    drawing_ply: usize,
    /// What a draw is worth to the side to move, at even and at odd plies.
    draw: [Value; 2],
    pub non_promotions: NonPromotions,
    /// A level below the top has left out some first moves, so no loss at the root is a proof.
    pub has_shortlist: bool,
    pub nodes: u64,
    nodes_at_last_poll: u64,
    next_poll: u64,
    /// Once it is set, no value that a node returns means anything.
    pub aborted: bool,
    pub iteration: u32,
    pub selective_depth: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: &'a Task,
        control: &'a Control,
        table: &'a TranspositionTable,
        data: &'a mut ThreadData,
        main: Option<(Owner<'a>, &'a mut ResumableSolver)>,
    ) -> Self {
        let (owner, solver) = main.unzip();
        let throttle = owner.map(|owner| {
            Throttle::new(owner.listener, control, table, task.settings.report_interval)
        });
        let draw = task.settings.draw[task.game.position().turn().index()].0;
        let Histories { history, correction } = &mut data.histories[0];
        history.age();
        data.evaluator.reset(task.game.position());
        Self {
            task,
            control,
            table,
            history,
            correction,
            policy: &mut data.policy,
            evaluator: &mut data.evaluator,
            last_value: &mut data.last_value,
            mates: MateFindings::default(),
            owner,
            solver,
            throttle,
            stack: Stack::after(&task.game),
            lines: vec![Vec::new(); MAX_PLY + 2],
            last_pv: Vec::new(),
            key_history: KeyHistory::new(&task.game.positions()[..task.game.moves().len()]),
            rules: task.game.rules,
            drawing_ply: task.drawing_ply().unwrap_or(usize::MAX),
            draw: [draw, -draw],
            non_promotions: task.non_promotions(),
            has_shortlist: false,
            nodes: 0,
            nodes_at_last_poll: 0,
            next_poll: 0,
            aborted: false,
            iteration: 0,
            selective_depth: 0,
        }
    }

    /// Shares the node count, checks the signals and the limits, and sends lines that are due.
    #[cold]
    pub fn poll(&mut self) {
        self.owner.inspect(|&owner| self.control.hear(owner, Duration::ZERO));
        // A move that is made on the way out is not searched, and must not overrun a node limit.
        let searched = if self.aborted { 0 } else { self.nodes - self.nodes_at_last_poll };
        let allowance = self.control.poll(searched);
        (self.nodes_at_last_poll, self.next_poll) = (self.nodes, self.nodes + allowance);
        self.aborted = allowance == 0;
        if let Some(throttle) = &mut self.throttle {
            throttle.send_if_due();
        }
    }

    /// Does `work` outside the limits of the search, and takes its nodes off the count.
    #[cfg(feature = "tune")]
    pub fn unlimited<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let before = (self.nodes, std::mem::replace(&mut self.next_poll, u64::MAX));
        let result = work(self);
        (self.nodes, self.next_poll) = before;
        result
    }

    /// The next move of `picker`. A node that `is_lost` so far gets even the non-promotions.
    #[inline(always)]
    pub fn next_move(
        &mut self,
        cpu: impl Vectors,
        picker: &mut Picker,
        is_lost: bool,
    ) -> Option<Move> {
        match picker.next(cpu, self.history, self.policy) {
            None if is_lost => picker.next_non_promotion(),
            next => next,
        }
    }

    /// Makes `child` the position after `mv`, which is followed until [`Self::unmake`].
    #[inline(always)]
    pub fn make(
        &mut self,
        cpu: impl Vectors,
        (position, in_check): (&Position, bool),
        ply: usize,
        mv: Move,
        child: &mut Position,
    ) {
        position.write_after(cpu, mv, child);
        self.table.prefetch(child.key());
        let piece_to = PieceTo::new(position.arriving(mv), mv.to());
        self.nodes += 1;
        count!("nodes after a drop", mv.from().is_none());
        let (index, victim) = (MoveIndex::new(position, mv), position.piece_on(mv.to()));
        let entry = self.stack.at(ply);
        (entry.played, entry.piece_to) = (Some(Played { mv, index, victim }), piece_to);
        self.key_history.push(position, in_check, false);
        self.evaluator.push(position, mv, child);
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.key_history.pop();
        self.evaluator.pop();
    }

    /// The position after a pass, which is followed until [`Self::unpass`].
    #[inline(always)]
    pub fn pass(&mut self, position: &Position, ply: usize) -> Position {
        let child = position.after_pass();
        self.table.prefetch(child.key());
        let entry = self.stack.at(ply);
        (entry.played, entry.piece_to) = (None, PieceTo::default());
        self.key_history.push(position, false, true);
        child
    }

    #[inline(always)]
    pub fn unpass(&mut self) {
        self.key_history.pop();
    }

    /// Begins a node below the root. Gives its value if it needs no search: the rules end the game
    /// here, or the search must stop.
    #[inline(always)]
    pub fn enter<const PV: bool>(
        &mut self,
        position: &Position,
        in_check: bool,
        Node { ply, depth, .. }: Node,
    ) -> Option<Value> {
        if PV {
            self.lines[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.nodes >= self.next_poll {
            self.poll();
        }
        if self.aborted {
            return Some(0);
        }
        count!("nodes in check", in_check);
        count!("nodes in quiescence", depth <= 0);
        if self.rules.is_try(position) {
            return Some(-mate_at(ply));
        }
        match self.key_history.repetition(position, in_check) {
            Some(Repetition::Draw) => return Some(self.draw[ply % 2]),
            Some(Repetition::Win) => return Some(PERPETUAL_CHECK),
            Some(Repetition::Loss) => return Some(-PERPETUAL_CHECK),
            // These only steer the search. On a line that is shown they would hide a mate.
            Some(Repetition::Superior) if !PV => return Some(SUPERIOR),
            Some(Repetition::Inferior) if !PV => return Some(-SUPERIOR),
            _ => {}
        }
        if ply >= self.drawing_ply.min(MAX_PLY) {
            return Some(self.draw[ply % 2]);
        }
        position.declaration(self.rules.entering_king).is_ok().then(|| mate_at(ply + 1))
    }

    /// Whether the opponent could declare a win if we passed.
    #[inline(always)]
    pub fn faces_declaration(&self, position: &Position) -> bool {
        let them = !position.turn();
        position.king(them).is_some_and(|king| Bitboard::promotion_zone(them).contains(king))
            && position.after_pass().declaration(self.rules.entering_king).is_ok()
    }

    /// The table's entry, without a mate that would come after the move limit.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut entry = self.table.get(key, ply)?;
        let is_too_late = |value| mate_distance(value).is_some_and(|end| end >= self.drawing_ply);
        entry.result = entry.result.filter(|&(value, _)| !is_too_late(value));
        Some(entry)
    }

    /// The value of a mate in one, if one is found. The side to move must not be in check.
    #[inline(always)]
    pub fn find_mate<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        entry: Option<Entry>,
    ) -> Option<Value> {
        // A search that found a move or failed low has looked already.
        if entry.is_some_and(|entry| {
            entry.mv.is_some() || matches!(entry.result, Some((_, Bound::Upper)))
        }) {
            return None;
        }
        let mv = position.mate_in_one().filter(|_| ply + 1 < self.drawing_ply)?;
        if PV {
            self.lines[ply].push(mv);
        }
        Some(mate_at(ply + 1))
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> Value {
        self.evaluator.evaluate(position).clamp(-MAX_RAW_EVAL, MAX_RAW_EVAL)
    }

    /// Makes `mv`, followed by its child's line, the line of `ply`.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }
}
