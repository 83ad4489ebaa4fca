//! Handing out moves best first, and generating each kind only when it is needed.

use arrayvec::ArrayVec;

use super::history::{Continuations, History, MoveIndex};
use super::move_queue::MoveQueue;
use super::non_promotions::NonPromotions;
use super::policy::features::Features;
use super::policy::{self, Policy};
use super::see;
use crate::board::cpu::{Portable, up_to_avx2};
use crate::board::{Bitboard, CheckSquares, Move, MoveList, PieceKind, Position, Stage, Threats};
use crate::engine::search::params::*;
use crate::engine::search::score::Value;
use crate::engine::vectors::Vectors;

/// Captures and quiet evasions share the 16 bits of a queue's scores. Each kind is scaled down to a
/// range of its own around these, so that captures come first.
const CAPTURES_SCORE: i32 = 0x2000;
const QUIET_EVASIONS_SCORE: i32 = -0x4000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    TtMove,
    ListCaptures,
    GoodCaptures,
    Killer,
    ListQuiets,
    Quiets,
    BadCaptures,
    ListUnlikely,
    ListEvasions,
    Evasions,
    NonPromotions,
}

/// What the search already knows about a node. The moves may be illegal.
#[derive(Clone, Copy, Default)]
pub struct OrderingHints {
    pub tt_move: Option<Move>,
    pub killer: Option<Move>,
    pub continuations: Continuations,
}

/// Which quiet moves are not worth ranking, unless all others lose.
#[derive(Clone, Copy)]
pub struct Unlikely {
    /// Those whose score by the policy is below this.
    pub below: i32,
    /// The drops that lose more than a pawn for nothing.
    pub bad_drops: bool,
}

impl Unlikely {
    const NONE: Self = Self { below: policy::LEAST_SCORE, bad_drops: false };

    #[inline(always)]
    fn holds(self, mv: Move, score: i32, undefended: Bitboard) -> bool {
        let is_piece = mv.dropped() != Some(PieceKind::Pawn);
        score < self.below || (self.bad_drops && is_piece && is_hanging_drop(undefended, mv))
    }
}

pub struct Picker<'a> {
    position: &'a Position,
    threats: &'a Threats,
    non_promotions: NonPromotions,
    hints: OrderingHints,
    /// `None` if quiet moves are wanted only as evasions.
    checks: Option<&'a CheckSquares>,
    only_checks: bool,
    has_used_policy: bool,
    defers_bad_captures: bool,
    unlikely: Unlikely,
    gives_unlikely: bool,
    /// The squares that the opponent attacks: all, until the quiet moves have been listed.
    opposed: Bitboard,
    /// The empty ones of them that we do not: none, until then.
    undefended: Bitboard,
    prior: i32,
    /// The last move given is known to lose no more than this.
    most_loss: Value,
    step: Step,
    queue: MoveQueue,
    bad_captures: ArrayVec<Move, MAX_BAD_CAPTURES>,
    bad_captures_given: usize,
    quiets_given: i32,
}

impl<'a> Picker<'a> {
    /// With `checks`, gives every move. Without, gives only captures, or evasions in check.
    #[inline(always)]
    pub fn new(
        (position, threats): (&'a Position, &'a Threats),
        checks: Option<&'a CheckSquares>,
        non_promotions: NonPromotions,
        hints: OrderingHints,
    ) -> Self {
        Self {
            position,
            threats,
            non_promotions,
            hints,
            checks,
            defers_bad_captures: checks.is_some(),
            unlikely: Unlikely::NONE,
            gives_unlikely: true,
            only_checks: false,
            has_used_policy: false,
            opposed: Bitboard::FULL,
            undefended: Bitboard::EMPTY,
            prior: 0,
            most_loss: Value::MAX,
            step: Step::TtMove,
            queue: MoveQueue::new(),
            bad_captures: ArrayVec::new(),
            bad_captures_given: 0,
            quiets_given: 0,
        }
    }

    /// From now on, gives no quiet moves but evasions.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.checks = None;
    }

    /// Spares the listing of the quiet moves that give no check, unless it is too late for that.
    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self) {
        self.only_checks = true;
    }

    /// Gives the `unlikely` quiet moves only after all other moves.
    #[inline(always)]
    pub fn defer(&mut self, unlikely: Unlikely) {
        self.unlikely = unlikely;
    }

    /// From now on, gives no move that was deferred.
    #[inline(always)]
    pub fn skip_unlikely(&mut self) {
        self.gives_unlikely = false;
    }

    #[inline(always)]
    pub fn has_used_policy(&self) -> bool {
        self.has_used_policy
    }

    #[cfg(feature = "tune")]
    pub fn has_skipped_late_quiets(&self) -> bool {
        let has_skipped = self.checks.is_none() || (self.has_used_policy && !self.gives_unlikely);
        has_skipped && !self.only_checks && !self.threats.in_check()
    }

    /// The next legal move.
    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: impl Vectors,
        history: &History,
        policy: &mut Policy,
    ) -> Option<Move> {
        let (position, tt_move) = (self.position, self.hints.tt_move);
        self.most_loss = Value::MAX;
        loop {
            match (self.step, self.checks) {
                (Step::TtMove, _) => {
                    let in_check = self.threats.in_check();
                    self.step = if in_check { Step::ListEvasions } else { Step::ListCaptures };
                    if tt_move.is_some_and(|mv| self.is_legal(mv)) {
                        return tt_move;
                    }
                }
                (Step::ListCaptures, _) => {
                    self.rank_forcing(Stage::Captures, history);
                    self.step = Step::GoodCaptures;
                }
                (Step::GoodCaptures, _) => match self.take_best(cpu) {
                    Some(mv) => {
                        if !self.defers_bad_captures {
                            return Some(mv);
                        } else if see::see_ge(position, mv, -bad_capture_loss()) {
                            self.most_loss = bad_capture_loss();
                            return Some(mv);
                        } else if self.bad_captures.try_push(mv).is_err() {
                            return Some(mv);
                        }
                    }
                    None => self.step = Step::Killer,
                },
                (Step::Killer, Some(_)) => {
                    self.step = Step::ListQuiets;
                    match self.hints.killer {
                        Some(mv)
                            if Some(mv) != tt_move
                                && position.piece_on(mv.to()).is_none()
                                && self.is_legal(mv) =>
                        {
                            return Some(mv);
                        }
                        _ => self.hints.killer = None,
                    }
                }
                (Step::ListQuiets | Step::ListUnlikely, Some(checks)) => {
                    self.rank_quiets(history, policy, checks);
                    self.gives_unlikely &= self.step == Step::ListQuiets;
                    self.step = Step::Quiets;
                }
                // Sacrifices are common in shogi, and should not wait for a hundred quiet moves.
                (Step::Quiets, Some(_))
                    if self.quiets_given >= quiets_before_bad_captures()
                        && self.bad_captures_given < self.bad_captures.len() =>
                {
                    return self.take_bad_capture();
                }
                (Step::Quiets, Some(_)) => match self.take_best(cpu) {
                    None => self.step = Step::BadCaptures,
                    mv => {
                        self.quiets_given += 1;
                        return mv;
                    }
                },
                (Step::BadCaptures, Some(_))
                    if self.gives_unlikely
                        && self.has_used_policy
                        && self.bad_captures_given >= self.bad_captures.len() =>
                {
                    self.step = Step::ListUnlikely;
                }
                (Step::Killer | Step::ListQuiets | Step::Quiets | Step::ListUnlikely, None)
                | (Step::BadCaptures, _) => {
                    return self.take_bad_capture();
                }
                (Step::ListEvasions, _) => {
                    self.rank_forcing(Stage::Evasions, history);
                    self.step = Step::Evasions;
                }
                (Step::Evasions | Step::NonPromotions, _) => return self.take_best(cpu),
            }
        }
    }

    /// Once [`Self::next`] has no more: the next of the non-promotions that it left out.
    #[cold]
    pub fn next_non_promotion(&mut self) -> Option<Move> {
        if self.step != Step::NonPromotions {
            let (position, mut moves) = (self.position, MoveList::new());
            position.list_moves(Stage::All, self.threats, &mut moves);
            let allowed = std::mem::replace(&mut self.non_promotions, NonPromotions::All);
            let killer = self.hints.killer.filter(|_| !self.threats.in_check());
            let is_new = |mv| !allowed.allow(position, mv) && Some(mv) != killer;
            self.queue.fill(&moves, |mv| is_new(mv).then_some((mv, 0, 0)));
            self.step = Step::NonPromotions;
        }
        self.take_best(Portable)
    }

    /// What the policy thinks of the last move given: above 0 for a likely quiet move.
    #[inline(always)]
    pub fn prior(&self) -> i32 {
        self.prior
    }

    /// Whether `mv`, the last move given, loses at most `loss` by SEE, which must not be negative.
    #[inline(always)]
    pub fn loses_at_most(&self, mv: Move, loss: Value) -> bool {
        if loss >= self.most_loss || is_unopposed(self.opposed, mv) {
            true
        } else if is_hanging_drop(self.undefended, mv) {
            loss >= see::stake(self.position.mover(mv))
        } else {
            see::see_ge(self.position, mv, -loss)
        }
    }

    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        self.position.test_move(mv, self.threats).is_ok()
    }

    #[inline(always)]
    fn take_best(&mut self, cpu: impl Vectors) -> Option<Move> {
        loop {
            let mv;
            (mv, self.prior) = self.queue.take_best(cpu)?;
            if Some(mv) != self.hints.tt_move && self.non_promotions.allow(self.position, mv) {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn take_bad_capture(&mut self) -> Option<Move> {
        (self.bad_captures_given, self.prior) = (self.bad_captures_given + 1, 0);
        self.bad_captures.get(self.bad_captures_given - 1).copied()
    }

    /// Captures go by their victim, their square and their history, and come before all other evasions.
    fn rank_forcing(&mut self, stage: Stage, history: &History) {
        let (position, continuations, mut moves) =
            (self.position, self.hints.continuations, MoveList::new());
        position.list_moves(stage, self.threats, &mut moves);
        let (last_to, their_zone) =
            (continuations[0].square(), position.king_zone(!position.turn()));
        self.queue.fill(
            &moves,
            #[inline(always)]
            |mv| {
                let index = MoveIndex::new(position, mv);
                let score = match position.piece_on(mv.to()) {
                    Some(victim) => {
                        let worth = victim_weight() * see::gain(position, mv)
                            + recapture_bonus() * i32::from(last_to == Some(mv.to()))
                            + near_king_bonus() * i32::from(their_zone.contains(mv.to()))
                            + history.capture(index, victim);
                        CAPTURES_SCORE + worth / 4
                    }
                    None => {
                        let cost = evasion_piece_weight() * mover_worth(position, mv) / 16;
                        (history.quiets(continuations).get(index) - cost) / 4 + QUIET_EVASIONS_SCORE
                    }
                };
                Some((mv, score, 0))
            },
        );
    }

    /// Quiet moves go by their history and the policy, with a bonus for a check that loses nothing.
    fn rank_quiets(&mut self, history: &History, policy: &mut Policy, checks: &CheckSquares) {
        up_to_avx2!(self.position.code_path(), |cpu| self
            .rank_quiets_on(cpu, history, policy, checks))
    }

    #[inline(always)]
    fn rank_quiets_on(
        &mut self,
        cpu: impl Vectors,
        history: &History,
        policy: &mut Policy,
        checks: &CheckSquares,
    ) {
        let (position, continuations, mut moves) =
            (self.position, self.hints.continuations, MoveList::new());
        let (scores, killer) = (history.quiets(continuations), self.hints.killer);
        if self.only_checks {
            position.list_moves(Stage::Checks, self.threats, &mut moves);
            return self.queue.fill(
                &moves,
                #[inline(always)]
                |mv| {
                    let score = scores.get(MoveIndex::new(position, mv))
                        + check_piece_weight() * mover_worth(position, mv) / 16;
                    let is_new = position.piece_on(mv.to()).is_none() && Some(mv) != killer;
                    is_new.then_some((mv, score / 2, 0))
                },
            );
        }

        let (is_rest, deferred) = (self.step == Step::ListUnlikely, self.unlikely);
        let unlikely = if is_rest { Unlikely::NONE } else { deferred };
        let last_moves = [continuations[0].square(), continuations[1].square()];
        scores.prefetch(position);
        let features = Features::new(cpu, position, last_moves);
        let (opposed, empty) = (features.opposed, !position.occupied());
        let undefended = (opposed & empty) - features.defended;
        (self.opposed, self.undefended, self.has_used_policy) = (opposed, undefended, true);
        let drop_targets = if unlikely.bad_drops { empty - undefended } else { empty };
        position.list_moves(Stage::Quiets, self.threats, &mut moves);
        position.add_drops(cpu, [empty, drop_targets], &mut moves);
        policy.fill(cpu, position, &features, drop_targets);

        self.queue.fill(
            policy.likely(cpu, &moves, unlikely.below),
            #[inline(always)]
            |scored| {
                let (mv, logit) = (moves[scored.place()], scored.score());
                if Some(mv) == killer || (is_rest && !deferred.holds(mv, logit, undefended)) {
                    return None;
                }
                let mut total = scores.get(MoveIndex::new(position, mv))
                    + logit * (policy_order() / policy::ONE)
                    - drop_penalty() * i32::from(mv.from().is_none());
                if checks.direct(position.arriving(mv)).contains(mv.to()) {
                    total += safe_check_bonus(position, (opposed, undefended), mv);
                }
                Some((mv, total / 2, logit + policy_offset()))
            },
        );
    }
}

/// What the piece that makes `mv` is worth to the order of checks and evasions.
#[inline(always)]
fn mover_worth(position: &Position, mv: Move) -> Value {
    let mover = position.mover(mv);
    if mover.kind() == PieceKind::King { king_order_worth() } else { see::stake(mover) }
}

/// Whether the opponent attacks neither square of `mv`, so that nothing can recapture.
#[inline(always)]
fn is_unopposed(opposed: Bitboard, mv: Move) -> bool {
    !opposed.contains(mv.to()) && mv.from().is_none_or(|from| !opposed.contains(from))
}

/// Whether `mv` drops a piece where it is taken for nothing.
#[inline(always)]
fn is_hanging_drop(undefended: Bitboard, mv: Move) -> bool {
    mv.from().is_none() && undefended.contains(mv.to())
}

#[inline(always)]
fn safe_check_bonus(
    position: &Position,
    (opposed, undefended): (Bitboard, Bitboard),
    check: Move,
) -> i32 {
    let hangs = is_hanging_drop(undefended, check);
    let is_safe = is_unopposed(opposed, check) || (!hangs && see::see_ge(position, check, 0));
    if is_safe { check_bonus() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_legal_move_comes_once_whatever_the_hints() {
        let history = crate::util::memory::LargeArray::<History>::zeroed(1).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let (mut seen, mut policy) = (vec![], Policy::new(policy::Weights::built_in()));
        for _ in 0..20 {
            let mut position = Position::start();
            for _ in 0..200 {
                let (mut legal, threats) = (position.legal_moves(), position.threats());
                let Some(&played) = random.choice(legal.iter()) else { break };
                seen.push(played);
                let mut hint = || random.choice(seen.iter().rev().take(9)).copied();
                let hints =
                    OrderingHints { tt_move: hint(), killer: hint(), ..OrderingHints::default() };
                let checks = CheckSquares::new(&position);
                let skipped = [NonPromotions::None, NonPromotions::NearMate, NonPromotions::All];
                let skipped = random.choice(skipped).unwrap();
                let mut picker = Picker::new((&position, &threats), Some(&checks), skipped, hints);
                picker.defer(Unlikely {
                    below: random.i32(policy::LEAST_SCORE..=0),
                    bad_drops: random.bool(),
                });
                let mut picked = Vec::from_iter(std::iter::from_fn(|| {
                    let next = picker.next(Portable, &history[0], &mut policy);
                    next.or_else(|| picker.next_non_promotion())
                }));
                drop(picker);
                picked.sort();
                legal.sort();
                assert_eq!(picked, *legal, "{position}");
                position = position.after(played);
            }
        }
    }
}
