//! Playing below full strength, with the faults of a person.
//!
//! A weak player thinks only of the few moves that look good at a glance, which does not see the
//! reply, and then reads those a short way.

use std::cmp::Reverse;
use std::fmt;

use crate::board::{Game, Move, Position};
use crate::engine::eval::Evaluator;
use crate::engine::eval::material::{self, PAWN};
use crate::engine::search::score::{INFINITE, Value, is_loss, mate_distance};

const KYU_LEVELS: u8 = 15;
const ALL: usize = usize::MAX;

/// The longest mate that a player trusts the opponent to see.
const PLAIN_MATE_PLIES: usize = 6;
/// The material that the highest level gives up at: a piece counts for both sides, so this is a
/// rook and a silver. Each level down bears a step more, as its opponents give more back.
const HOPELESS_DEFICIT: Value = 32 * PAWN;
const DEFICIT_STEP: Value = 3 * PAWN / 2;
/// For how many of its turns it must have been so, which an exchange does not last.
const HOPELESS_TURNS: usize = 4;
/// The search must see no compensation either.
const HOPELESS_VALUE: Value = -20 * PAWN;

/// For each level below the top: how many moves come to mind, how far the glance typically
/// misjudges one, and the nodes that are read.
const LEVELS: [(usize, f32, u64); Level::FULL.0 as usize - 1] = [
    (1, 400.0, 30),
    (1, 290.0, 30),
    (1, 205.0, 30),
    (1, 130.0, 30),
    (2, 220.0, 30),
    (2, 160.0, 35),
    (3, 170.0, 45),
    (3, 120.0, 55),
    (4, 115.0, 65),
    (6, 110.0, 85),
    (8, 95.0, 130),
    (12, 80.0, 200),
    (16, 70.0, 310),
    (26, 55.0, 550),
    (38, 50.0, 1000),
    (60, 50.0, 1800),
    (ALL, 0.0, 3300),
    (ALL, 0.0, 5500),
    (ALL, 0.0, 9000),
    (ALL, 0.0, 15_000),
    (ALL, 0.0, 26_000),
    (ALL, 0.0, 45_000),
];

/// From 1, which is called 15 kyu, to [`Level::FULL`], which is called 8 dan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    pub const FULL: Self = Self(23);

    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number))
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    fn settings(self) -> Option<(usize, f32, u64)> {
        LEVELS.get(usize::from(self.0) - 1).copied()
    }

    /// The most that a move's search may take.
    pub fn nodes(self) -> Option<u64> {
        self.settings().map(|(_, _, nodes)| nodes)
    }

    /// How many plies of the opening book the player knows.
    pub fn book_plies(self) -> u32 {
        self.settings().map_or(u32::MAX, |_| 1 + u32::from(self.0))
    }

    /// Whether the player gives up, whose best move has `value`. `is_sure` is false if that is a
    /// loss only for the moves that came to mind.
    pub fn resigns(self, game: &Game, value: Value, is_sure: bool) -> bool {
        let is_mated =
            is_loss(value) && mate_distance(value).is_some_and(|plies| plies <= PLAIN_MATE_PLIES);
        let (positions, steps) =
            (game.positions(), Value::from(Self::FULL.0 - 1) - Value::from(self.0));
        // Whoever gives a handicap starts behind.
        let sign = if positions[0].turn() == game.position().turn() { 1 } else { -1 };
        let handicap = (sign * material::balance(&positions[0])).min(0);
        let limit = handicap - HOPELESS_DEFICIT - steps * DEFICIT_STEP;
        let turns = positions.iter().rev().step_by(2).take(HOPELESS_TURNS);
        let is_routed =
            turns.filter(|&turn| material::balance(turn) <= limit).count() == HOPELESS_TURNS;
        self != Self::FULL && (is_mated && is_sure || is_routed && value <= HOPELESS_VALUE)
    }

    /// Keeps those of `moves` that the player thinks of.
    pub fn shortlist(
        self,
        moves: &mut Vec<Move>,
        position: &Position,
        evaluator: &mut Evaluator,
        seed: u64,
    ) {
        let Some((count, blur, _)) = self.settings().filter(|settings| settings.0 < moves.len())
        else {
            return;
        };
        let mut random = fastrand::Rng::with_seed(seed);
        evaluator.reset(position);
        moves.sort_by_cached_key(|&mv| {
            let after = position.after(mv);
            evaluator.push(position, mv, &after);
            let glance = -evaluator.evaluate(&after);
            evaluator.pop();
            // With Gumbel's noise, the odds of a move fall by e for each `blur` that it trails.
            let noise = -blur * (-random.f32().max(f32::MIN_POSITIVE).ln()).ln();
            Reverse(if after.has_legal_move() { glance + noise as i32 } else { INFINITE })
        });
        moves.truncate(count);
    }
}

/// The rank.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            number @ ..=KYU_LEVELS => write!(f, "{} kyu", KYU_LEVELS + 1 - number),
            number => write!(f, "{} dan", number - KYU_LEVELS),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_levels_are_named_from_15_kyu_to_8_dan() {
        let name = |number| Level::new(number).map(|level| level.to_string()).unwrap_or_default();
        assert_eq!([0, 1, 15, 16, 23, 24].map(name), ["", "15 kyu", "1 kyu", "1 dan", "8 dan", ""]);
    }

    #[test]
    fn a_lasting_rout_is_resigned_sooner_by_a_better_player_and_a_handicap_is_no_rout() {
        // Black loses a bishop, a rook and two pawns, and then waits.
        let rout = "startpos moves 7g7f 3c3d 2h7h 2b8h+ 1g1f 8h7h 1f1e 7h8g 1e1d 1c1d";
        let resigning = |start: &str, turns: usize, value| {
            let game: Game =
                format!("{start}{}", " 5i4h 5a4b 4h5i 4b5a".repeat(turns / 2)).parse().unwrap();
            Vec::from_iter((1..=23).filter(|&number| Level(number).resigns(&game, value, true)))
        };
        assert_eq!(resigning(rout, 4, -3000), Vec::from_iter(13..=22));
        assert_eq!([resigning(rout, 0, -3000), resigning(rout, 4, -500)], [[0; 0]; 2]);
        let handicap = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/9/4K4 b - 1 moves";
        assert_eq!(resigning(handicap, 4, -9000), [0; 0]);
    }
}
