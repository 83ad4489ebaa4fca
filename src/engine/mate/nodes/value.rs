//! What is known of a position.

use super::proof_pieces::ProofPieces;

/// The length of a mate, as the number of checks that the attacker has yet to give.
pub type Checks = u16;

/// The budget of a search that any mate satisfies. It is never spent.
pub const UNBOUNDED: Checks = NEVER - 1;
/// The length of a mate that does not exist.
pub const NEVER: Checks = Checks::MAX;

/// A position's place on the search path. The root has 1.
pub type Depth = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Open(ProofNumbers),
    /// With the proof pieces `hand` or more, the attacker mates in at most `checks`.
    Proven {
        checks: Checks,
        hand: ProofPieces,
    },
    /// With the disproof pieces `hand` or less, a mate takes at least `checks`, which is more than
    /// the budget.
    Disproven {
        checks: Checks,
        hand: ProofPieces,
        cycle: Option<Cycle>,
    },
}

impl Value {
    /// The answer of a search with no bound on the length, from the root of its path.
    pub fn has_mate(self) -> Option<bool> {
        match self {
            Self::Proven { .. } => Some(true),
            Self::Disproven { cycle: None, .. } => Some(false),
            _ => None,
        }
    }
}

/// Estimates of the work that a proof and a disproof would take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
}

impl ProofNumbers {
    /// Thresholds that no position reaches.
    pub const INFINITE: Self = Self { proof: u32::MAX, disproof: u32::MAX };

    /// A node that resembles a proven one is as easy to prove as any can be, and so harder to
    /// refute than it looks.
    pub fn if_mate_is_likely(self) -> Self {
        Self { proof: 1, disproof: 2 * self.disproof }
    }

    /// The work for the side to move to win, and for it to lose.
    pub fn for_mover(self, attacker_moves: bool) -> (u32, u32) {
        if attacker_moves { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }

    /// The inverse of [`ProofNumbers::for_mover`].
    pub fn of_mover(attacker_moves: bool, win: u32, loss: u32) -> Self {
        let (proof, disproof) = if attacker_moves { (win, loss) } else { (loss, win) };
        Self { proof, disproof }
    }
}

/// The depths of the search path whose positions a disproof repeats. Such a disproof is true of the
/// path, not of the position, since by another path the same attack may mate. This is the graph
/// history interaction (GHI) problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub shallowest: Depth,
    pub deepest: Depth,
}

impl Cycle {
    pub fn to(depth: Depth) -> Self {
        Self { shallowest: depth, deepest: depth }
    }

    /// For a line cut off at `depth`. It reaches above the root, so it never becomes a disproof.
    pub fn horizon(depth: Depth) -> Self {
        Self { shallowest: 0, deepest: depth }
    }

    pub fn is_horizon(self) -> bool {
        self.shallowest == 0
    }

    pub fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
        Some(Self { shallowest: a.shallowest.min(b.shallowest), deepest: a.deepest.max(b.deepest) })
    }

    /// The part above `depth`. The shortest mate from a position never returns to it, so for
    /// that position, repeating itself or what follows it is a true failure.
    pub fn above(self, depth: Depth) -> Option<Self> {
        (self.shallowest < depth).then(|| Self { deepest: self.deepest.min(depth - 1), ..self })
    }
}
