//! Handing out moves best first, and generating each kind only when it is needed.

use arrayvec::ArrayVec;

use super::exchange;
use super::history::History;
use super::promotion::Declines;
use crate::board::cpu::Cpu;
use crate::board::{Move, MoveList, Position, Stage, Threats};
use crate::eval::material;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    TableMove,
    ListCaptures,
    GoodCaptures,
    Killer,
    ListQuiets,
    Quiets,
    BadCaptures,
    ListEvasions,
    Evasions,
}

/// Moves that are taken out best first.
///
/// Most nodes take a few of their many moves, so a vector scan for each beats sorting.
struct Ranking {
    moves: ArrayVec<Move, { Self::CAPACITY }>,
    /// A score, with the move's index in the low bits.
    keys: ArrayVec<i32, { Self::CAPACITY }>,
}

impl Ranking {
    const INDEX_BITS: u32 = 10;
    const CAPACITY: usize = 1 << Self::INDEX_BITS;
    const LANES: usize = 8;
    const TAKEN: i32 = i32::MIN;

    #[inline(always)]
    fn clear(&mut self) {
        self.moves.clear();
        self.keys.clear();
    }

    #[inline(always)]
    fn add(&mut self, mv: Move, score: i32) {
        self.keys.push(score << Self::INDEX_BITS | self.moves.len() as i32);
        self.moves.push(mv);
    }

    /// Pads the keys, so that the scan needs no loop for a remainder.
    #[inline(always)]
    fn seal(&mut self) {
        self.keys.extend([Self::TAKEN; Self::LANES - 1]);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        let mut best = [Self::TAKEN; Self::LANES];
        for chunk in self.keys.as_chunks::<{ Self::LANES }>().0 {
            for lane in 0..Self::LANES {
                best[lane] = best[lane].max(chunk[lane]);
            }
        }
        let best = best.into_iter().fold(Self::TAKEN, i32::max);
        let index = best as usize % Self::CAPACITY;
        (best != Self::TAKEN).then(|| {
            self.keys[index] = Self::TAKEN;
            self.moves[index]
        })
    }
}

pub struct Picker<'a> {
    position: &'a Position,
    threats: &'a Threats,
    declines: Declines,
    step: Step,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiets: bool,
    wants_bad_captures: bool,
    ranking: Ranking,
    bad_captures: ArrayVec<Move, 32>,
    bad_captures_given: usize,
}

impl<'a> Picker<'a> {
    /// Every move. `table_move` and `killer` may be illegal.
    #[inline(always)]
    pub fn new(
        (position, threats): (&'a Position, &'a Threats),
        declines: Declines,
        table_move: Option<Move>,
        killer: Option<Move>,
    ) -> Self {
        Self {
            position,
            threats,
            declines,
            step: Step::TableMove,
            table_move,
            killer,
            wants_quiets: true,
            wants_bad_captures: true,
            ranking: Ranking { moves: ArrayVec::new(), keys: ArrayVec::new() },
            bad_captures: ArrayVec::new(),
            bad_captures_given: 0,
        }
    }

    /// From now on, gives no quiet moves but evasions.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Gives the captures in one run, without testing which lose material.
    #[inline(always)]
    pub fn only_captures(&mut self) {
        (self.wants_quiets, self.wants_bad_captures) = (false, false);
    }

    /// The next legal move.
    #[inline(always)]
    pub fn next(&mut self, cpu: impl Cpu, history: &History) -> Option<Move> {
        let position = self.position;
        loop {
            match self.step {
                Step::TableMove => {
                    let in_check = self.threats.in_check();
                    self.step = if in_check { Step::ListEvasions } else { Step::ListCaptures };
                    if self.table_move.is_some_and(|mv| self.is_legal(mv)) {
                        return self.table_move;
                    }
                }
                Step::ListCaptures => {
                    self.rank(Stage::Captures, |mv| capture_score(position, mv));
                    self.ranking.seal();
                    self.step = Step::GoodCaptures;
                }
                Step::GoodCaptures => match self.ranking.take_best() {
                    Some(mv) => {
                        if !self.wants_bad_captures
                            || exchange::gains_at_least(cpu, position, mv, 0)
                            || self.bad_captures.try_push(mv).is_err()
                        {
                            return Some(mv);
                        }
                    }
                    None => self.step = Step::Killer,
                },
                Step::Killer | Step::ListQuiets | Step::Quiets if !self.wants_quiets => {
                    self.step = Step::BadCaptures;
                }
                Step::Killer => {
                    self.step = Step::ListQuiets;
                    self.killer = self.killer.filter(|&mv| {
                        Some(mv) != self.table_move
                            && position.piece_on(mv.to()).is_none()
                            && self.is_legal(mv)
                    });
                    if self.killer.is_some() {
                        return self.killer;
                    }
                }
                Step::ListQuiets => {
                    self.ranking.clear();
                    self.rank(Stage::Quiets, |mv| history.quiet(position.turn(), mv));
                    self.rank(Stage::Drops, |mv| history.quiet(position.turn(), mv));
                    self.ranking.seal();
                    self.step = Step::Quiets;
                }
                Step::Quiets => match self.ranking.take_best() {
                    None => self.step = Step::BadCaptures,
                    mv if mv == self.killer => {}
                    mv => return mv,
                },
                Step::BadCaptures => {
                    self.bad_captures_given += 1;
                    return self.bad_captures.get(self.bad_captures_given - 1).copied();
                }
                Step::ListEvasions => {
                    self.rank(Stage::Evasions, |mv| match position.piece_on(mv.to()) {
                        Some(_) => (1 << 18) + capture_score(position, mv),
                        None => history.quiet(position.turn(), mv),
                    });
                    self.ranking.seal();
                    self.step = Step::Evasions;
                }
                Step::Evasions => return self.ranking.take_best(),
            }
        }
    }

    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        self.position.test_move(mv, self.threats).is_ok()
    }

    #[inline(always)]
    fn rank(&mut self, stage: Stage, score: impl Fn(Move) -> i32) {
        let mut moves = MoveList::new();
        self.position.list_moves(stage, self.threats, &mut moves);
        for &mv in &moves {
            if Some(mv) != self.table_move && self.declines.allow(self.position, mv) {
                self.ranking.add(mv, score(mv));
            }
        }
    }
}

/// The most valuable victim first, and then the cheapest attacker.
#[inline(always)]
fn capture_score(position: &Position, mv: Move) -> i32 {
    8 * exchange::gain(position, mv) - material::on_board(position.mover(mv).kind())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;

    #[test]
    fn every_legal_move_comes_once_whatever_the_hints() {
        let history = crate::memory::LargeArray::<History>::zeroed(1).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut seen = vec![];
        for _ in 0..20 {
            let mut position = Position::start();
            for _ in 0..200 {
                let (mut legal, threats) = (position.legal_moves(), position.threats());
                let Some(&played) = random.choice(legal.iter()) else { break };
                seen.push(played);
                let mut hint = || random.choice(seen.iter().rev().take(9)).copied();
                let mut picker = Picker::new((&position, &threats), Declines::All, hint(), hint());
                let mut picked: Vec<_> =
                    std::iter::from_fn(|| picker.next(Portable, &history[0])).collect();
                drop(picker);
                picked.sort();
                legal.sort();
                assert_eq!(picked, *legal, "{position}");
                position = position.after(played);
            }
        }
    }
}
