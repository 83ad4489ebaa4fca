//! Layer stacks: an SFNN network has a set of layers for each bucket of positions.

use std::fmt;

use super::layers::Layers;
use crate::board::PieceKind::{self, *};
use crate::board::{Color, Hand, Position, Square};
use crate::engine::eval::piece_index::{self, NON_KING_INDICES};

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
static KING_RULES: [Rule<(usize, usize)>; 7] = [
    ("", 1, |_| 0),
    ("k3k3", 3, |(_, rank)| rank / 3),
    ("k9k9", 9, |(_, rank)| rank),
    ("k9k9z", 9, |(file, rank)| if rank < 7 { rank / 3 } else { 3 * (rank - 6) + file / 3 }),
    ("k13k13z", 13, |(file, rank)| if rank < 7 { rank } else { 7 + 3 * (rank - 7) + file / 3 }),
    ("k21k21", 21, |(file, rank)| if rank < 7 { rank / 3 } else { 3 + 9 * (rank - 7) + file }),
    ("k29k29", 29, |(file, rank)| if rank < 6 { rank / 3 } else { 2 + 9 * (rank - 6) + file }),
];

const PROGRESS_BUCKETS: [usize; 7] = [1, 2, 3, 4, 8, 16, 32];

/// A bit for each set of kinds, of which `hand` has some.
fn holdings(hand: Hand, sets: &[&[PieceKind]]) -> usize {
    let has_any = |kinds: &[PieceKind]| kinds.iter().any(|&kind| hand.has(kind));
    sets.iter().rev().fold(0, |bits, kinds| bits << 1 | usize::from(has_any(kinds)))
}

/// How a position's stack is chosen: by the hands, then the kings, then the game's progress.
#[derive(Clone, Copy)]
pub struct Scheme {
    hand: &'static Rule<Hand>,
    king: &'static Rule<(usize, usize)>,
    pub progress: usize,
}

impl Scheme {
    pub const SINGLE: Self = Self { hand: &HAND_RULES[0], king: &KING_RULES[0], progress: 1 };

    pub fn all() -> impl Iterator<Item = Self> {
        let with = |hand| {
            KING_RULES.iter().flat_map(move |king| {
                PROGRESS_BUCKETS.map(|progress| Self { hand, king, progress })
            })
        };
        HAND_RULES.iter().flat_map(with)
    }

    pub fn stacks(self) -> usize {
        (self.hand.1 * self.king.1).pow(2) * self.progress
    }

    /// The words of its name.
    pub fn words(self) -> Vec<String> {
        let progress =
            if self.progress > 1 { format!("progress{}", self.progress) } else { String::new() };
        [self.hand.0.into(), self.king.0.into(), progress]
            .into_iter()
            .filter(|word: &String| !word.is_empty())
            .collect()
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.words().join("_"))
    }
}

/// A logistic regression on HalfKP features, which says how far the game has gone.
pub struct Progress {
    /// The bias, and then the weights. 1.0 is 65,536.
    numbers: Vec<i32>,
    /// The sum at which each bucket but the first begins.
    thresholds: Vec<i64>,
}

impl Progress {
    pub const NUMBERS: usize = 1 + Square::COUNT * NON_KING_INDICES;

    /// YaneuraOu first cuts the probability into 256 steps, and so must we.
    pub fn new(numbers: Vec<i32>, buckets: usize) -> Self {
        let threshold = |bucket: usize| {
            let chance = (256 * bucket).div_ceil(buckets) as f64 / 256.0;
            ((chance / (1.0 - chance)).ln() * 65_536.0).round() as i64
        };
        Self { numbers, thresholds: (1..buckets).map(threshold).collect() }
    }

    fn bucket(&self, position: &Position) -> usize {
        let mut sum = i64::from(self.numbers[0]);
        for perspective in Color::ALL {
            let first = 1 + piece_index::king_square(perspective, position) * NON_KING_INDICES;
            let weights = &self.numbers[first..][..NON_KING_INDICES];
            let indices = piece_index::all(perspective, position);
            sum += indices
                .iter()
                .filter_map(|&index| weights.get(index))
                .map(|&weight| i64::from(weight))
                .sum::<i64>();
        }
        self.thresholds.partition_point(|&threshold| threshold <= sum)
    }
}

pub struct Stacks {
    pub scheme: Scheme,
    pub progress: Option<Progress>,
    pub layers: Vec<Layers>,
}

impl Stacks {
    #[inline(always)]
    pub fn of(&self, position: &Position) -> &Layers {
        &self.layers[if self.layers.len() == 1 { 0 } else { self.bucket(position) }]
    }

    pub fn bucket(&self, position: &Position) -> usize {
        let Scheme { hand: &(_, hands, hand), king: &(_, kings, king), progress } = self.scheme;
        let (us, mut bucket) = (position.turn(), 0);
        if hands > 1 {
            bucket = hand(position.hand(us)) * hands + hand(position.hand(!us));
        }
        for side in [us, !us] {
            let square = piece_index::king_square(side, position);
            bucket = bucket * kings + king((square / 9, square % 9));
        }
        bucket * progress + self.progress.as_ref().map_or(0, |model| model.bucket(position))
    }
}
