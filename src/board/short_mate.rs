//! Mates within a few plies, by trying every check and every evasion. With no table to set up, it suits
//! a caller that asks at each of many positions.

use super::{Move, Position, Stage};

impl Position {
    /// A check that mates within `plies`. `watch` is called before each check, and its error ends the search.
    pub(crate) fn mating_move<E>(
        &self,
        plies: u8,
        watch: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Option<Move>, E> {
        let Some(plies_after) = plies.checked_sub(1) else { return Ok(None) };
        if let Some(mv) = self.mate_in_one() {
            return Ok(Some(mv));
        }
        for &check in self.moves(Stage::Checks).iter() {
            watch()?;
            if self.after(check).is_mated_within(plies_after, watch)? {
                return Ok(Some(check));
            }
        }
        Ok(None)
    }

    /// Whether every move of the side to move lets it be mated within `plies`, that move included.
    pub(crate) fn is_mated_within<E>(
        &self,
        plies: u8,
        watch: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<bool, E> {
        if plies < 2 {
            return Ok(!self.has_legal_move());
        }
        for &mv in self.legal_moves().iter() {
            if self.after(mv).mating_move(plies - 1, watch)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
