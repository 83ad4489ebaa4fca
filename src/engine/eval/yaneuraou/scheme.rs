//! Bucket schemes: an SFNN network has a stack of layers for each bucket of positions.

use std::fmt;

use crate::board::PieceKind::{self, *};
use crate::board::{Hand, Position, Square};
use crate::engine::eval::piece_index::king_square;

/// One way of sorting a side's hand or king: YaneuraOu's name, the classes, and the class of one.
type Rule<T> = (&'static str, usize, fn(T) -> usize);

static HAND_RULES: [Rule<Hand>; 7] = [
    ("", 1, |_| 0),
    ("hand4", 2, |hand| holdings(hand, &[&[Bishop]])),
    ("hand16", 4, |hand| holdings(hand, &[&[Pawn], &[Bishop]])),
    ("hand64", 8, |hand| {
        holdings(hand, &[&[Pawn, Lance, Knight], &[Silver, Gold, Rook], &[Bishop]])
    }),
    ("hand64z", 8, |hand| {
        let count = |kind| usize::from(hand.count(kind));
        let points = count(Pawn)
            + 2 * (count(Lance) + count(Knight))
            + 3 * (count(Silver) + count(Gold))
            + 5 * (count(Bishop) + count(Rook));
        points.div_ceil(4).min(7)
    }),
    ("hand256", 16, |hand| {
        holdings(hand, &[&[Pawn, Lance, Knight], &[Silver, Gold], &[Bishop], &[Rook]])
    }),
    ("hand1024", 32, |hand| {
        holdings(hand, &[&[Pawn], &[Lance, Knight], &[Silver, Gold], &[Bishop], &[Rook]])
    }),
];

/// These take the king's file and rank, from 0, as its own side sees them.
static KING_RULES: [Rule<(usize, usize)>; 8] = [
    ("", 1, |_| 0),
    ("k3k3", 3, |(_, rank)| rank / 3),
    ("k3k3z", 3, |(_, rank)| (8 - rank).min(2)),
    ("k9k9", 9, |(_, rank)| rank),
    ("k9k9z", 9, |(file, rank)| if rank < 7 { rank / 3 } else { 3 * (rank - 6) + file / 3 }),
    ("k13k13z", 13, |(file, rank)| if rank < 7 { rank } else { 7 + 3 * (rank - 7) + file / 3 }),
    ("k21k21", 21, |(file, rank)| if rank < 7 { rank / 3 } else { 3 + 9 * (rank - 7) + file }),
    ("k29k29", 29, |(file, rank)| if rank < 6 { rank / 3 } else { 2 + 9 * (rank - 6) + file }),
];

/// The counts of progress buckets that YaneuraOu combines with the other rules.
const PROGRESS_BUCKETS: [usize; 7] = [1, 2, 3, 4, 8, 16, 32];
/// Other engines use any count up to this, alone.
const MAX_PROGRESS_BUCKETS: usize = 32;

/// A bit for each set of kinds, of which `hand` has some.
fn holdings(hand: Hand, sets: &[&[PieceKind]]) -> usize {
    let has_any = |kinds: &[PieceKind]| kinds.iter().any(|&kind| hand.has(kind));
    sets.iter().rev().fold(0, |bits, kinds| bits << 1 | usize::from(has_any(kinds)))
}

/// NAGISA's fork of YaneuraOu has a ninth stack after eight progress buckets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NinthStack {
    Unused,
    /// For when both kings have reached the fifth rank.
    EnteringKings,
}

/// How a position's stack is chosen: by the hands, then the kings, then the game's progress.
#[derive(Clone, Copy)]
pub struct Scheme {
    hand: &'static Rule<Hand>,
    king: &'static Rule<(usize, usize)>,
    /// The count of progress buckets.
    pub progress: usize,
    ninth: Option<NinthStack>,
}

impl Scheme {
    pub const SINGLE: Self =
        Self { hand: &HAND_RULES[0], king: &KING_RULES[0], progress: 1, ninth: None };

    pub fn all() -> impl Iterator<Item = Self> {
        let with = |hand| {
            KING_RULES.iter().flat_map(move |king| {
                PROGRESS_BUCKETS.map(|progress| Self { hand, king, progress, ninth: None })
            })
        };
        let alone = |progress| Self { progress, ..Self::SINGLE };
        let others = (2..=MAX_PROGRESS_BUCKETS).filter(|count| !PROGRESS_BUCKETS.contains(count));
        let forks = [NinthStack::Unused, NinthStack::EnteringKings]
            .map(|ninth| Self { ninth: Some(ninth), ..alone(8) });
        HAND_RULES.iter().flat_map(with).chain(forks).chain(others.map(alone))
    }

    /// Whether YaneuraOu itself has it.
    pub fn is_yaneuraous(self) -> bool {
        self.ninth.is_none() && PROGRESS_BUCKETS.contains(&self.progress)
    }

    pub fn stacks(self) -> usize {
        (self.hand.1 * self.king.1).pow(2) * self.progress + usize::from(self.ninth.is_some())
    }

    /// The words of its name.
    pub fn words(self) -> Vec<String> {
        let variant = match self.ninth {
            None => "",
            Some(NinthStack::Unused) => "kpabs",
            Some(NinthStack::EnteringKings) => "ek",
        };
        let progress = (self.progress > 1).then(|| format!("progress{}{variant}", self.progress));
        let rules = [self.hand.0, self.king.0].into_iter().filter(|word| !word.is_empty());
        rules.map(String::from).chain(progress).collect()
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.words().join("_"))
    }
}

/// A scheme, ready to run.
pub struct Buckets {
    scheme: Scheme,
    king_classes: [u8; Square::COUNT],
}

impl Buckets {
    pub fn new(scheme: Scheme) -> Self {
        let class = |square| scheme.king.2((square / 9, square % 9)) as u8;
        Self { scheme, king_classes: std::array::from_fn(class) }
    }

    /// The stack of `position`, whose progress bucket is `progress`.
    #[inline(always)]
    pub fn of(&self, position: &Position, progress: usize) -> usize {
        let Scheme { hand: &(_, hands, hand), king: &(_, kings, _), ninth, .. } = self.scheme;
        let (us, mut bucket) = (position.turn(), 0);
        let squares = [king_square(us, position), king_square(!us, position)];
        if hands > 1 {
            bucket = hand(position.hand(us)) * hands + hand(position.hand(!us));
        }
        if kings > 1 {
            for square in squares {
                bucket = bucket * kings + usize::from(self.king_classes[square]);
            }
        }
        if ninth == Some(NinthStack::EnteringKings) && squares[0] % 9 < 5 && squares[1] % 9 < 5 {
            return self.scheme.progress;
        }
        bucket * self.scheme.progress + progress
    }
}
