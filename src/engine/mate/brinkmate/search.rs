//! The AND/OR search over checks, threats and defences. Its leaves are questions to df-pn.
//!
//! A question may be too hard to answer, so each gets a limited effort and there is a third
//! verdict, unknown. The other two are proofs, whatever the effort.

use std::cmp::Reverse;

use super::cache::VerdictCache;
use super::proof_tree::ProofTree;
use super::verdict::{Budget, Verdict, more};
use crate::board::{Move, Square, Stage};
use crate::engine::mate::dfpn::Dfpn;
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::node::{Counting, Node};

/// The most defender's turns on a line, uncounted ones included. It bounds the recursion.
const MAX_TURNS: usize = 80;
/// Every move is asked whether it threatens, and few do, so each gets this fraction of the effort.
const THREAT_SHARE: u64 = 8;
/// A mate after a defence gets this many times the effort, as there are far fewer hard ones.
const DEFENCE_EFFORT: u64 = 4;
/// The defender's own mate gets this many times, as no proof stands until it is ruled out.
const COUNTERATTACK_EFFORT: u64 = 16;
/// Following the defender's checks may take this many times the effort.
const CHECKING_EFFORT: u64 = 1000;
/// After this many undecided defences to a last move, no clear refutation is looked for.
const UNDECIDED_DEFENCES: usize = 3;
/// The threat's proof is read only once this many defences have failed: mostly the first one holds.
const DEFENCES_BEFORE_SIMULATION: usize = 2;
/// How many proofs are kept to try on the next defence.
const TREES: usize = 3;

/// How the attacker goes on.
#[derive(Clone, Copy)]
pub struct Attack {
    pub verdict: Verdict,
    /// Of a proof: the move and the budget after it. `None` means a mate by checks.
    pub mv: Option<(Move, Budget)>,
}

/// A defender's turn on the line being searched.
struct Turn {
    key: Key,
    budget: Budget,
    /// If a repetition has assumed it to be proven: the first of the proofs that may rest on that.
    assumed_since: Option<usize>,
}

/// How often each move has been the best, by where it comes from and goes.
struct History(Vec<u32>);

impl History {
    fn new() -> Self {
        Self(vec![0; (Square::COUNT + 8) * Square::COUNT])
    }

    fn of(&mut self, mv: Move) -> &mut u32 {
        let origin = mv.from().map(Square::index);
        let origin = origin.or(mv.dropped().map(|kind| Square::COUNT + kind.index()));
        &mut self.0[origin.unwrap_or(0) * Square::COUNT + mv.to().index()]
    }
}

pub struct BrinkmateSearch<'s, 'a> {
    pub dfpn: &'s mut Dfpn<'a>,
    /// The nodes for each question.
    pub effort: u64,
    /// Whether a futile drop counts as a defence.
    is_strict: bool,
    cache: VerdictCache,
    /// The attacker's, then the defender's.
    histories: [History; 2],
    turns: Vec<Turn>,
    /// The proofs stored while some turn is assumed to be proven.
    tentative: Vec<Key>,
    /// The node count at which the present run of the defender's checks is given up.
    checking_ends: Option<u64>,
}

impl<'s, 'a> BrinkmateSearch<'s, 'a> {
    pub fn new(dfpn: &'s mut Dfpn<'a>, effort: u64, cache_bytes: usize) -> Self {
        Self {
            dfpn,
            effort,
            is_strict: false,
            cache: VerdictCache::new(cache_bytes),
            histories: [History::new(), History::new()],
            turns: Vec::new(),
            tentative: Vec::new(),
            checking_ends: None,
        }
    }

    /// Repeats `attempt` until it has an answer.
    pub fn with_growing_effort<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>, Interrupted>,
    ) -> Result<T, Interrupted> {
        let first = self.effort;
        let answer = loop {
            match attempt(self).transpose() {
                Some(answer) => break answer,
                None => self.effort = more(self.effort),
            }
        };
        self.effort = first;
        answer
    }

    pub fn mate(&mut self, node: &Node, effort: u64) -> Result<Verdict, Interrupted> {
        Ok(Verdict::of_mate(self.dfpn.has_mate(node, effort)?))
    }

    /// The legal moves, the likeliest first. A defender's checks come last, as they cost most.
    pub fn ordered_moves(&mut self, node: &Node) -> Vec<Move> {
        let position = &node.position;
        let king = position.king(!node.attacker()).expect("the defender has a king");
        let (checks, best) = if node.attacker_moves {
            (None, None)
        } else {
            (Some(position.moves(Stage::Checks)), self.cache.best_defence(node.key()))
        };
        let history = &mut self.histories[usize::from(!node.attacker_moves)];
        let mut moves = position.legal_moves().to_vec();
        moves.sort_by_cached_key(|&mv| {
            let is_check = checks.as_ref().is_some_and(|checks| checks.contains(&mv));
            let (distance, captures) =
                (mv.to().distance(king), position.piece_on(mv.to()).is_some());
            let is_urgent = captures && (distance <= 2 || position.is_in_check());
            let likelihood = (is_urgent, *history.of(mv), Reverse(distance), mv.from().is_some());
            (Some(mv) != best, is_check, Reverse(likelihood), !mv.is_promotion())
        });
        moves
    }

    /// Tries the moves of the attacker's `node`, but not a mate by checks. With `parries`, he is
    /// in check in the middle of a threat, and an evasion that keeps it up costs nothing.
    pub fn attack(
        &mut self,
        node: &Node,
        budget: Budget,
        parries: bool,
    ) -> Result<Attack, Interrupted> {
        if budget == 0 && !parries {
            return Ok(Attack { verdict: Verdict::OVER_BUDGET, mv: None });
        }
        let mut verdict = Verdict::NEVER;
        for mv in self.ordered_moves(node) {
            let next = node.after(mv);
            let is_free = parries && !next.position.is_in_check();
            let Some(left) = budget.checked_sub((!is_free).into()) else {
                verdict = verdict.or(Verdict::OVER_BUDGET);
                continue;
            };
            verdict = verdict.or(self.defend(&next, left)?);
            if verdict == Verdict::Proven {
                *self.histories[0].of(mv) += 1;
                return Ok(Attack { verdict, mv: Some((mv, left)) });
            }
        }
        Ok(Attack { verdict, mv: None })
    }

    /// Whether the attacker's last move, which led to `node`, checks or threatens, and wins.
    pub fn defend(&mut self, node: &Node, budget: Budget) -> Result<Verdict, Interrupted> {
        let key = self.key(node);
        self.dfpn.count_node()?;
        if let Some(verdict) = self.cache.verdict(key, budget, self.effort) {
            return Ok(verdict);
        }
        // Only the defender's checks and futile drops leave the budget as it was. Perpetual check
        // loses and pieces run out, so this is a win unless he has something better on the way.
        if let Some(turn) =
            self.turns.iter_mut().find(|turn| (turn.key, turn.budget) == (key, budget))
        {
            turn.assumed_since.get_or_insert(self.tentative.len());
            return Ok(Verdict::Proven);
        }
        let is_out_of_nodes = self.checking_ends.is_some_and(|end| self.dfpn.monitor.nodes >= end);
        if is_out_of_nodes || self.turns.len() == MAX_TURNS {
            return Ok(Verdict::Unknown);
        }
        if !node.position.is_in_check() {
            let threat = self.mate(&node.after_pass(), self.effort / THREAT_SHARE)?;
            if threat != Verdict::Proven {
                return Ok(threat);
            }
        }

        self.turns.push(Turn { key, budget, assumed_since: None });
        let checking_ends = self.checking_ends;
        let result = self.try_defences(node, budget);
        self.checking_ends = checking_ends;
        let assumed_since = self.turns.pop().and_then(|turn| turn.assumed_since);
        let is_proven = matches!(result, Ok((Verdict::Proven, _)));
        if let Some(first) = assumed_since.filter(|_| !is_proven) {
            // They stay listed, so that the places noted by the turns above remain right.
            self.tentative[first..].iter().for_each(|&key| self.cache.retract_proof(key));
        }
        if self.turns.iter().all(|turn| turn.assumed_since.is_none()) {
            self.tentative.clear();
        } else if is_proven {
            self.tentative.push(key);
        }
        let (verdict, best_defence) = result?;
        self.cache.store(key, (budget, self.effort), verdict, best_defence);
        Ok(verdict)
    }

    /// The verdict on the defender's `node`, and the defence that holds, if one may.
    fn try_defences(
        &mut self,
        node: &Node,
        budget: Budget,
    ) -> Result<(Verdict, Option<Move>), Interrupted> {
        let counterattack = Node::keyed_by_board(&node.position, Counting::EveryMove);
        let mates_first = match node.position.king(node.attacker()) {
            Some(_) => self.dfpn.has_mate(&counterattack, self.effort * COUNTERATTACK_EFFORT)?,
            None => Some(false),
        };
        if mates_first == Some(true) {
            return Ok((Verdict::NEVER, None));
        }
        let (mut trees, mut undecided) = (Vec::new(), Vec::new());
        for (index, defence) in self.ordered_moves(node).into_iter().enumerate() {
            let next = node.after(defence);
            if next.position.is_in_check() {
                if mates_first.is_none() || !undecided.is_empty() {
                    return Ok((Verdict::Unknown, undecided.first().copied()));
                }
                self.checking_ends
                    .get_or_insert(self.dfpn.monitor.nodes + self.effort * CHECKING_EFFORT);
            }
            if index == DEFENCES_BEFORE_SIMULATION && !node.position.is_in_check() {
                trees.push(ProofTree::read(self.dfpn, &node.after_pass())?);
            }
            let mate = self.mate_by_simulation(&next, &mut trees)?;
            match self.answer_unless(mate, node, defence, budget)? {
                Verdict::Proven => {}
                Verdict::Unknown => {
                    undecided.push(defence);
                    if budget > 0 || undecided.len() == UNDECIDED_DEFENCES {
                        break;
                    }
                }
                disproven => {
                    *self.histories[1].of(defence) += 1;
                    return Ok((disproven, Some(defence)));
                }
            }
        }
        let verdict = if undecided.is_empty() { Verdict::Proven } else { Verdict::Unknown };
        Ok((verdict, undecided.first().copied()))
    }

    /// Looks for a mate from `node` by one of `trees`, and then by a search, which adds its tree.
    fn mate_by_simulation(
        &mut self,
        node: &Node,
        trees: &mut Vec<ProofTree>,
    ) -> Result<Verdict, Interrupted> {
        if let Some(has_mate) = self.dfpn.known_mate(node) {
            return Ok(Verdict::of_mate(Some(has_mate)));
        }
        for index in 0..trees.len() {
            if trees[index].proves(self.dfpn, node)? {
                trees[..=index].rotate_right(1);
                return Ok(Verdict::Proven);
            }
        }
        let verdict = self.mate(node, self.effort * DEFENCE_EFFORT)?;
        if verdict == Verdict::Proven && !trees.is_empty() {
            trees.truncate(TREES - 1);
            trees.insert(0, ProofTree::read(self.dfpn, node)?);
        }
        Ok(verdict)
    }

    /// Whether the attacker wins after `defence` to `node`, in any way.
    pub fn answer(
        &mut self,
        node: &Node,
        defence: Move,
        budget: Budget,
    ) -> Result<Verdict, Interrupted> {
        let mate = self.mate(&node.after(defence), self.effort * DEFENCE_EFFORT)?;
        self.answer_unless(mate, node, defence, budget)
    }

    /// As [`Self::answer`], given the verdict on a `mate` by checks.
    fn answer_unless(
        &mut self,
        mate: Verdict,
        node: &Node,
        defence: Move,
        budget: Budget,
    ) -> Result<Verdict, Interrupted> {
        if mate == Verdict::Proven {
            return Ok(mate);
        }
        let futile = self.take_futile_drop(node, defence, budget)?.verdict;
        if futile == Verdict::Proven {
            return Ok(futile);
        }
        let attack = self.attack(&node.after(defence), budget, is_delaying_check(node, defence))?;
        Ok(mate.or(futile).or(attack.verdict))
    }

    /// Whether `defence` is a drop that is simply taken, and loses as quickly even with the piece
    /// given back.
    pub fn take_futile_drop(
        &mut self,
        node: &Node,
        defence: Move,
        budget: Budget,
    ) -> Result<Attack, Interrupted> {
        let mut verdict = Verdict::NEVER;
        // Taking a delaying check is free anyway. With the piece given back, the checks never end.
        if is_delaying_check(node, defence) {
            return Ok(Attack { verdict, mv: None });
        }
        // After a check and with no budget, only a mate would do, and that has been looked for.
        if self.is_strict || (budget == 0 && node.position.is_in_check()) {
            return Ok(Attack { verdict: Verdict::OVER_BUDGET, mv: None });
        }
        for capture in node.captures_if_futile(defence) {
            let taken = node.after(defence).after_free_capture(capture);
            verdict = verdict.or(self.defend(&taken, budget)?);
            if verdict == Verdict::Proven {
                return Ok(Attack { verdict, mv: Some((capture, budget)) });
            }
        }
        Ok(Attack { verdict, mv: None })
    }

    /// A brinkmate in one from the attacker's `node` that not even a futile drop can put off.
    pub fn strict_brinkmate(&mut self, node: &Node) -> Result<Option<Move>, Interrupted> {
        self.is_strict = true;
        let attack = self.attack(node, 1, false);
        self.is_strict = false;
        Ok(attack?.mv.map(|(mv, _)| mv))
    }

    fn key(&self, node: &Node) -> Key {
        let key = node.key();
        Key { board: if self.is_strict { !key.board } else { key.board }, ..key }
    }
}

/// Whether `defence` answers a threat with a check.
pub fn is_delaying_check(node: &Node, defence: Move) -> bool {
    !node.position.is_in_check() && node.position.after(defence).is_in_check()
}
