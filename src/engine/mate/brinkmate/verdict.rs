//! What a question about a position may spend, and what it can find.

/// How many more moves the attacker may play before he needs a mate by checks.
pub type Budget = u8;

/// The nodes that each question first gets, and how that grows when it is too few.
pub const FIRST_EFFORT: u64 = 64;
const EFFORT_GROWTH: u64 = 4;
const MAX_EFFORT: u64 = 1 << 40;

/// The effort for a question that `effort` left open.
pub fn more(effort: u64) -> u64 {
    (effort * EFFORT_GROWTH).min(MAX_EFFORT)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proven,
    /// `for_good` if no budget would be enough.
    Disproven {
        for_good: bool,
    },
    Unknown,
}

impl Verdict {
    pub const NEVER: Self = Self::Disproven { for_good: true };
    pub const OVER_BUDGET: Self = Self::Disproven { for_good: false };

    /// The verdict for an attacker who may choose between the two.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Proven, _) | (_, Self::Proven) => Self::Proven,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::NEVER, Self::NEVER) => Self::NEVER,
            _ => Self::OVER_BUDGET,
        }
    }

    pub fn of_mate(has_mate: Option<bool>) -> Self {
        has_mate.map_or(Self::Unknown, |has_mate| if has_mate { Self::Proven } else { Self::NEVER })
    }
}
