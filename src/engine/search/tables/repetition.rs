//! The key history: the positions that led to a node, for spotting repetitions.

use crate::board::{Hand, Position};

const FILTER_SLOTS: usize = 4096;

/// How a repetition turns out for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Draw,
    /// The opponent checked with every move.
    Win,
    /// We did.
    Loss,
    /// The board is the same, and we hold all that we did and more.
    Superior,
    Inferior,
}

#[derive(Clone, Copy)]
struct Visit {
    board_key: u64,
    /// The hand of the side to move. With the board, it fixes the other.
    hand: Hand,
    in_check: bool,
    left_by_pass: bool,
}

pub struct KeyHistory {
    visits: Vec<Visit>,
    /// The index that the root has once it is pushed.
    root: usize,
    /// How many visits have each slot's bits in their key, with those before the root as one, so that
    /// a byte holds it. Most nodes find 0 and look no further.
    filter: Box<[u8; FILTER_SLOTS]>,
}

impl KeyHistory {
    /// `earlier` is the game up to, and without, the root.
    pub fn new(earlier: &[Position]) -> Self {
        let filter = Box::new([0; FILTER_SLOTS]);
        let mut key_history = Self { visits: Vec::new(), root: earlier.len(), filter };
        for position in earlier {
            key_history.push(position, position.is_in_check(), false);
            key_history.filter[position.board_key() as usize % FILTER_SLOTS] = 1;
        }
        key_history
    }

    /// Notes that the search moves on from `position`.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, in_check: bool, left_by_pass: bool) {
        let (board_key, hand) = (position.board_key(), position.hand(position.turn()));
        self.filter[board_key as usize % FILTER_SLOTS] += 1;
        self.visits.push(Visit { board_key, hand, in_check, left_by_pass });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(visit) = self.visits.pop() {
            self.filter[visit.board_key as usize % FILTER_SLOTS] -= 1;
        }
    }

    /// Whether `position`, which follows the last one pushed, counts as repeated.
    #[inline(always)]
    pub fn repetition(&self, position: &Position, in_check: bool) -> Option<Repetition> {
        match self.filter[position.board_key() as usize % FILTER_SLOTS] {
            0 => None,
            _ => self.look_back(position, in_check),
        }
    }

    /// A cycle within the search can be played again, so once is enough. A position from before
    /// the root counts only at its fourth occurrence: until then either side may still vary.
    #[inline(never)]
    fn look_back(&self, position: &Position, in_check: bool) -> Option<Repetition> {
        let hand = position.hand(position.turn());
        let (mut we_are_checked, mut they_are_checked) = (in_check, true);
        let (mut occurrences, mut verdict) = (1, None);
        let mut index = self.visits.len();
        for pair in self.visits.rchunks_exact(2) {
            let (ours, theirs) = (pair[0], pair[1]);
            index -= 2;
            if ours.left_by_pass || theirs.left_by_pass {
                break;
            }
            we_are_checked &= ours.in_check;
            they_are_checked &= theirs.in_check;
            if ours.board_key != position.board_key() {
                continue;
            }
            if ours.hand == hand {
                occurrences += 1;
                if occurrences == 4 || index >= self.root {
                    verdict = Some(match (we_are_checked, they_are_checked) {
                        (true, _) => Repetition::Win,
                        (_, true) => Repetition::Loss,
                        _ => Repetition::Draw,
                    });
                }
                // The rules judge the checks since the first of four occurrences.
                if occurrences == 4 {
                    break;
                }
            } else if verdict.is_none() && index >= self.root {
                if hand.covers(ours.hand) {
                    return Some(Repetition::Superior);
                } else if ours.hand.covers(hand) {
                    return Some(Repetition::Inferior);
                }
            }
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;

    /// The verdict on the last position, when the root is `root` plies into the game.
    fn verdict(start: &str, moves: &str, root: usize) -> Option<Repetition> {
        let game: Game = format!("{start} moves {moves}").parse().unwrap();
        let (last, earlier) = game.positions().split_last().unwrap();
        let mut key_history = KeyHistory::new(&earlier[..root]);
        earlier[root..].iter().for_each(|at| key_history.push(at, at.is_in_check(), false));
        key_history.repetition(last, last.is_in_check())
    }

    #[test]
    fn a_cycle_counts_at_once_only_within_the_search() {
        let cycle = "5i5h 5a5b 5h5i 5b5a ";
        assert_eq!(verdict("startpos", cycle, 0), Some(Repetition::Draw));
        assert_eq!(verdict("startpos", cycle, 2), None);
        assert_eq!(verdict("startpos", &cycle.repeat(2), 7), None);
        assert_eq!(verdict("startpos", &cycle.repeat(3), 11), Some(Repetition::Draw));
    }

    #[test]
    fn the_side_that_keeps_checking_loses() {
        let (start, cycle) = ("8k/9/9/9/9/9/9/9/K6R1 b -", "2i1i 1a2a 1i2i 2a1a ");
        assert_eq!(verdict(start, cycle, 0), Some(Repetition::Loss));
        assert_eq!(verdict(start, &format!("{cycle} 2i1i"), 0), Some(Repetition::Win));
        let once_quiet = format!("2i3i 1a1b 3i2i 1b1a {cycle} {cycle}");
        assert_eq!(verdict(start, &once_quiet, 11), Some(Repetition::Draw));
    }

    #[test]
    fn a_piece_given_away_for_nothing_is_inferior() {
        let (start, gift) = ("8k/9/9/9/9/9/9/9/K8 b P", "P*1b 1a1b 9i9h 1b2a 9h8i 2a1a 8i9i");
        assert_eq!(
            verdict(start, &format!("{gift} 1a1b 9i9h 1b2a 9h9i 2a1a"), 0),
            Some(Repetition::Inferior)
        );
        let (start, gift) = ("8k/9/9/9/9/9/9/9/K8 w P", "1a2a P*2b 2a2b 9i9h 2b1a 9h9i");
        assert_eq!(verdict(start, gift, 0), Some(Repetition::Superior));
    }
}
