//! What kinds of move each ply of a perft has.

use super::{Perft, PerftError};
use crate::board::{Move, Position, Stage};

/// The moves of one ply. As in the published tables, a move counts in every column that fits it,
/// so a mate is also a check.
// Every count comes from a move that was listed, so none can reach 64 bits in a lifetime.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlyStats {
    pub nodes: u64,
    pub captures: u64,
    pub promotions: u64,
    pub drops: u64,
    pub checks: u64,
    pub mates: u64,
}

impl PlyStats {
    fn tally(&mut self, position: &Position, moves: &[Move]) {
        self.nodes += moves.len() as u64;
        for mv in moves {
            self.captures += u64::from(position.piece_on(mv.to()).is_some());
            self.promotions += u64::from(mv.is_promotion());
            self.drops += u64::from(mv.from().is_none());
        }
        for &check in &position.moves(Stage::Checks) {
            self.checks += 1;
            self.mates += u64::from(position.after(check).legal_moves().is_empty());
        }
    }

    fn add(&mut self, other: &Self) {
        self.nodes += other.nodes;
        self.captures += other.captures;
        self.promotions += other.promotions;
        self.drops += other.drops;
        self.checks += other.checks;
        self.mates += other.mates;
    }
}

impl Perft<'_> {
    /// The statistics of plies 1 to `depth`. Only `threads` and `progress` apply.
    pub(crate) fn stats(
        &self,
        position: &Position,
        depth: u32,
    ) -> Result<Vec<PlyStats>, PerftError> {
        if depth > Self::MAX_DEPTH {
            return Err(PerftError::TooDeep(depth));
        }
        let mut plies = vec![PlyStats::default(); depth as usize];
        let Some((first, later)) = plies.split_first_mut() else { return Ok(plies) };
        let moves = position.legal_moves();
        first.tally(position, &moves);
        let subtrees = self.count_each(&moves, |&mv| {
            let mut subtree = vec![PlyStats::default(); later.len()];
            walk(&position.after(mv), &mut subtree);
            Ok(subtree)
        })?;
        for subtree in subtrees {
            later.iter_mut().zip(&subtree).for_each(|(sum, part)| sum.add(part));
        }
        Ok(plies)
    }
}

fn walk(position: &Position, plies: &mut [PlyStats]) {
    let Some((first, later)) = plies.split_first_mut() else { return };
    let moves = position.legal_moves();
    first.tally(position, &moves);
    if !later.is_empty() {
        for &mv in &moves {
            walk(&position.after(mv), later);
        }
    }
}
