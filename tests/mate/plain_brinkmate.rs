//! Brinkmate by its definition, with no ordering, simulation or table of verdicts.

use std::collections::HashMap;

use hisshi::board::{Move, Position};

use crate::reference::{Graph, Interpositions, given_back, shortest_mate};

/// An answer is `None` if it depends on a position that is too large, or the work has run out.
pub struct Plain {
    mates: HashMap<Position, Option<bool>>,
    path: Vec<(Position, usize)>,
    work_left: usize,
}

fn or(first: Option<bool>, second: impl FnOnce() -> Option<bool>) -> Option<bool> {
    match first {
        Some(true) => first,
        Some(false) => second(),
        None => second().filter(|&holds| holds),
    }
}

fn any<T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Option<bool>,
) -> Option<bool> {
    let mut so_far = Some(false);
    for item in items {
        so_far = or(so_far, || test(item));
    }
    so_far
}

impl Plain {
    pub fn new(work: usize) -> Self {
        Self { mates: HashMap::new(), path: Vec::new(), work_left: work }
    }

    fn has_mate(&mut self, position: &Position) -> Option<bool> {
        *self.mates.entry(*position).or_insert_with(|| {
            let is_short = shortest_mate(position, 2, Interpositions::AllCount).is_some();
            or(Some(is_short), || {
                Some(
                    Graph::solve(position, 30)
                        .or_else(|| Graph::solve(position, 300))?
                        .mate
                        .is_some(),
                )
            })
        })
    }

    /// Whether the side to move has a mate, or a brinkmate within `moves` moves of its own.
    pub fn wins(&mut self, position: &Position, moves: usize) -> Option<bool> {
        self.work_left = self.work_left.checked_sub(1)?;
        or(self.has_mate(position), || match moves {
            0 => Some(false),
            _ => any(position.children(), |(_, next)| self.is_lost(&next, moves - 1)),
        })
    }

    /// Whether the side to move is checked or threatened, and loses within `moves` more.
    pub fn is_lost(&mut self, position: &Position, moves: usize) -> Option<bool> {
        self.work_left = self.work_left.checked_sub(1)?;
        if self.path.contains(&(*position, moves)) {
            return Some(true);
        }
        let is_free = position.pass().map_or(Some(false), |passed| Some(!self.has_mate(&passed)?));
        self.path.push((*position, moves));
        let holds = or(is_free, || {
            any(position.legal_moves(), |defence| Some(!self.fails(position, defence, moves)?))
        });
        self.path.pop();
        Some(!holds?)
    }

    fn fails(&mut self, position: &Position, defence: Move, moves: usize) -> Option<bool> {
        let (next, is_threat) = (position.play(defence).unwrap(), !position.is_in_check());
        or(self.wins(&next, moves), || {
            any(next.children(), |(reply, after)| {
                let king = after.king(position.turn()).unwrap();
                let keeps_threat = is_threat && !after.is_in_check();
                let keeps_check = !is_threat && after.attacks_from(reply.to()).contains(king);
                let takes_drop = defence.dropped().is_some() && reply.to() == defence.to();
                if keeps_threat && next.is_in_check() {
                    self.is_lost(&after, moves)
                } else if takes_drop && (keeps_threat || keeps_check) {
                    self.is_lost(&given_back(&after, position), moves)
                } else {
                    Some(false)
                }
            })
        })
    }
}
