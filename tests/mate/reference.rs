//! Solvers too plain to be wrong. Lengths are counted in the attacker's checks.

use std::collections::HashMap;

use hisshi::board::{Color, Move, PieceKind, Position, Setup, Square, Stage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interpositions {
    AllCount,
    FutileAreFree,
}

/// The length of the shortest mate, if it is at most `limit`, by depth-first search.
pub fn shortest_mate(position: &Position, limit: usize, counting: Interpositions) -> Option<usize> {
    (1..=limit).find(|&checks| mates(position, checks, counting))
}

fn mates(position: &Position, checks: usize, counting: Interpositions) -> bool {
    let works = |check| is_lost(&position.play(check).unwrap(), checks - 1, counting);
    checks > 0 && position.moves(Stage::Checks).into_iter().any(works)
}

fn is_lost(position: &Position, checks: usize, counting: Interpositions) -> bool {
    position.children().all(|(evasion, next)| {
        mates(&next, checks, counting)
            || (counting == Interpositions::FutileAreFree && is_futile(position, evasion, checks))
    })
}

/// Whether `evasion` interposes, is taken with check, and loses though the piece is given back.
fn is_futile(position: &Position, evasion: Move, checks: usize) -> bool {
    let (defender, square) = (position.turn(), evasion.to());
    let blocked = position.play(evasion).unwrap();
    if position.piece_on(square).is_some() || blocked.king(defender) == Some(square) {
        return false;
    }
    let mut captures = blocked.children().filter(|(mv, taken)| {
        mv.to() == square && taken.attacks_from(square).contains(taken.king(defender).unwrap())
    });
    captures.any(|(_, taken)| {
        is_lost(&given_back(&taken, position), checks, Interpositions::FutileAreFree)
    })
}

/// `taken`, with all that the attacker has won since `before` in the defender's hand instead.
pub fn given_back(taken: &Position, before: &Position) -> Position {
    let mut setup = Setup::new(taken.turn());
    for square in Square::all() {
        setup.place(square, taken.piece_on(square));
    }
    let defender = taken.turn();
    for held in PieceKind::IN_HAND {
        let both: u8 = Color::ALL.map(|color| taken.hand(color).count(held)).iter().sum();
        let kept = before.hand(!defender).count(held);
        setup.hold(!defender, held, kept.into());
        setup.hold(defender, held, (both - kept).into());
    }
    Position::try_from(&setup).unwrap()
}

/// The positions that checks and evasions reach first, solved backwards from the mates. It knows
/// nothing of paths, so repetitions cannot mislead it.
pub struct Graph {
    /// The length of a mate, with every drop counted, or `None` if there is no mate.
    pub mate: Option<usize>,
    pub returns_to_start: bool,
}

const NO_MATE: usize = usize::MAX;

impl Graph {
    /// `None` if the answer depends on what lies beyond the first `limit` positions.
    pub fn solve(start: &Position, limit: usize) -> Option<Self> {
        let (mut positions, mut indices) = (vec![*start], HashMap::from([(*start, 0)]));
        let mut successors: Vec<Vec<usize>> = Vec::new();
        while let Some(&position) = positions.get(successors.len())
            && positions.len() < limit
        {
            let stage = if position.turn() == start.turn() { Stage::Checks } else { Stage::All };
            let index_after = |mv| {
                let next = position.play(mv).unwrap();
                *indices.entry(next).or_insert_with(|| {
                    positions.push(next);
                    positions.len() - 1
                })
            };
            successors.push(position.moves(stage).into_iter().map(index_after).collect());
        }
        let [at_best, at_worst] = [0, NO_MATE].map(|beyond| {
            let mut lengths = vec![NO_MATE; successors.len()];
            lengths.resize(positions.len(), beyond);
            let mut changed = true;
            while std::mem::take(&mut changed) {
                for (index, next) in successors.iter().enumerate().rev() {
                    let next = next.iter().map(|&next| lengths[next]);
                    let length = if positions[index].turn() == start.turn() {
                        next.min().map_or(NO_MATE, |length| length.saturating_add(1))
                    } else {
                        next.max().unwrap_or(0)
                    };
                    changed |= std::mem::replace(&mut lengths[index], length) != length;
                }
            }
            Some(lengths[0]).filter(|&length| length != NO_MATE)
        });
        let returns_to_start = successors.iter().flatten().any(|&next| next == 0);
        (at_best.is_some() == at_worst.is_some())
            .then_some(Self { mate: at_worst, returns_to_start })
    }
}
