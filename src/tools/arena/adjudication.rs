//! Ending games early on the engines' own scores.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
}

/// A draw once `move_number` moves are played and each engine's last `move_count` scores are
/// within `score` of zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    pub move_number: u16,
    pub move_count: u16,
    pub score: u16,
}

/// A loss for an engine whose last `move_count` scores are `-score` or worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    pub move_count: u16,
    pub score: u16,
    /// Whether the opponent's scores must agree.
    pub two_sided: bool,
}

/// In both questions, `scores` has each search's score so far, from its own engine's side.
impl Adjudication {
    pub fn is_draw(&self, scores: &[Option<i32>], moves_played: usize) -> bool {
        self.draw.is_some_and(|rule| {
            let is_level = |score: i32| score.unsigned_abs() <= rule.score.into();
            moves_played >= rule.move_number.into()
                && (0..2).all(|back| streak(scores, back, rule.move_count, is_level))
        })
    }

    /// Whether the engine that searched last has lost.
    pub fn is_lost(&self, scores: &[Option<i32>]) -> bool {
        self.resign.is_some_and(|rule| {
            let limit = i32::from(rule.score);
            streak(scores, 0, rule.move_count, |score| score <= -limit)
                && (!rule.two_sided || streak(scores, 1, rule.move_count, |score| score >= limit))
        })
    }
}

/// Whether `holds` for the last `length` scores of the engine that searched `back` turns ago.
fn streak(scores: &[Option<i32>], back: usize, length: u16, holds: impl Fn(i32) -> bool) -> bool {
    let own = scores.iter().rev().skip(back).step_by(2).take(length.into());
    own.filter(|score| score.is_some_and(&holds)).count() == usize::from(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_needs_an_unbroken_streak() {
        let is_lost = |two_sided, scores: &[Option<i32>]| {
            let resign = Some(ResignRule { move_count: 2, score: 500, two_sided });
            Adjudication { draw: None, resign }.is_lost(scores)
        };
        assert!(is_lost(false, &[-500, 0, -600].map(Some)));
        assert!(!is_lost(false, &[-499, 0, -600].map(Some)));
        assert!(!is_lost(false, &[Some(-500), None, None, None, Some(-600)]));
        assert!(!is_lost(true, &[0, -500, 500, -600].map(Some)));
        assert!(is_lost(true, &[500, -500, 500, -600].map(Some)));
    }

    #[test]
    fn a_draw_needs_both_engines_and_a_long_game() {
        let draw = Some(DrawRule { move_number: 40, move_count: 1, score: 10 });
        let rules = Adjudication { draw, resign: None };
        assert!(rules.is_draw(&[99, 10, -10].map(Some), 40));
        assert!(!rules.is_draw(&[10, -10].map(Some), 39));
        assert!(!rules.is_draw(&[11, 0].map(Some), 40));
        assert!(!rules.is_draw(&[Some(0)], 40));
    }
}
