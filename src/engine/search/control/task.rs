//! What one search is asked to do.

use std::cmp::Reverse;
use std::time::Duration;

use super::clock::{Clock, ClockSettings};
use super::skill::Level;
use super::style::Plan;
use crate::board::{CheckSquares, Game, Move, Position, Rules};
use crate::engine::search::ordering::non_promotions::NonPromotions;
use crate::engine::search::ordering::see;
use crate::engine::search::score::Score;

/// When a search ends. It ends at the first limit that it reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// A fixed time for this move.
    pub move_time: Option<Duration>,
    /// The last iteration, in plies. No search goes beyond 200.
    pub depth: Option<u32>,
    /// The nodes of all threads together.
    pub nodes: Option<u64>,
    /// The decision waits for a stop.
    pub infinite: bool,
    /// The clock starts, and the decision may come, only once the opponent plays as expected.
    pub ponder: bool,
    /// The only first moves to search. Illegal ones are ignored, and none means all.
    pub moves: Vec<Move>,
    /// For self-play: no iteration starts after this many nodes, and the root's late moves are pruned.
    pub(crate) soft_nodes: Option<u64>,
}

impl Limits {
    pub(crate) fn of_nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Whole iterations, of about `nodes` nodes on average.
    pub(crate) fn soft(nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes / 5 * 3), ..Self::of_nodes(nodes.saturating_mul(4)) }
    }

    /// Whether the answer is a declaration, which a choice of first moves rules out.
    pub(crate) fn can_declare(&self, position: &Position, rules: Rules) -> bool {
        self.moves.is_empty() && position.declaration(rules.entering_king).is_ok()
    }

    /// Whether a depth, a node count or a time ends the search, whatever the clock says.
    pub(crate) fn is_fixed(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.move_time.is_some()
    }
}

/// The choices of the user that last from one search to the next.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How many of the best moves get a line.
    pub lines: usize,
    pub clock: ClockSettings,
    /// What a draw is worth to the engine when it plays Black, and when it plays White.
    pub draw: [Score; 2],
    /// Resign at this score or below.
    pub resign: Score,
    /// The least time between two reports of the lines.
    pub report_interval: Duration,
    /// Search even the declined promotions that seem pointless.
    pub all_moves: bool,
    pub level: Level,
    /// Whether a level below the top gives up a hopeless game.
    pub level_resigns: bool,
    /// Seeds the mistakes of a level below the top.
    pub seed: u64,
    pub plan: Plan,
}

pub struct Task {
    /// The position, how it arose, and the rules.
    pub game: Game,
    pub limits: Limits,
    pub settings: Settings,
}

impl Task {
    /// Whether someone studies the position, and so wants rare moves more than depth.
    pub fn is_analysis(&self) -> bool {
        self.limits.infinite || self.settings.lines > 1
    }

    pub fn non_promotions(&self) -> NonPromotions {
        match (self.settings.all_moves, self.is_analysis()) {
            (true, _) => NonPromotions::All,
            (false, true) => NonPromotions::NearMate,
            (false, false) => NonPromotions::None,
        }
    }

    /// Whether `mv` is a first move that is asked for.
    pub fn allows(&self, mv: Move) -> bool {
        self.root_moves().iter().flatten().any(|&allowed| allowed == mv)
    }

    /// The moves that are asked for, the likeliest first: those to search, and those to try only
    /// if all of these lose, as they decline a promotion or go against the plan.
    pub fn root_moves(&self) -> [Vec<Move>; 2] {
        let position = self.game.position();
        let mut moves = position.legal_moves().to_vec();
        // With no time at all, the first is played unsearched.
        let checks = CheckSquares::new(position);
        moves.sort_by_cached_key(|&mv| {
            let mates = checks.is_check(position, mv) && !position.after(mv).has_legal_move();
            (Reverse((mates, see::see_ge(position, mv, 0), see::gain(position, mv))), mv)
        });
        if moves.iter().any(|mv| self.limits.moves.contains(mv)) {
            moves.retain(|mv| self.limits.moves.contains(mv));
            return [moves, Vec::new()];
        }
        let is_usual = |mv| self.non_promotions().allow(position, mv);
        let is_planned = |mv| is_usual(mv) && self.settings.plan.allows(position, mv);
        let has_plan = moves.iter().any(|&mv| is_planned(mv));
        let is_searched = |&mv: &Move| if has_plan { is_planned(mv) } else { is_usual(mv) };
        <(Vec<_>, Vec<_>)>::into(moves.into_iter().partition(is_searched))
    }

    pub fn can_declare(&self) -> bool {
        self.limits.can_declare(self.game.position(), self.game.rules)
    }

    /// The ply at which the move limit draws the game, unless the game has gone on past it.
    pub fn drawing_ply(&self) -> Option<usize> {
        let limit = self.game.rules.move_limit?;
        Some(limit.checked_sub(self.game.position().move_number())? as usize + 1)
    }
}
