//! The move policy: how likely each quiet move is to be the best, judged from the position alone.
//!
//! A shogi position has around a hundred quiet moves, and the histories know few of them. The policy
//! is a linear model, learned from self-play. Each feature of a square has a row with a weight for
//! each class of mover, so one sum of rows scores all the moves and drops to that square.

use bytemuck::must_cast_ref;

use super::history::WAY;
use crate::board::cpu::Cpu;
use crate::board::{Bitboard, Color, Group, Move, Piece, PieceKind, Position, Square, attacks};

/// The seven drops, and nine ways of moving.
pub const CLASSES: usize = 16;
/// With room to spare, so that no byte of a feature can index past the end.
pub const ROWS: usize = 2048;
/// What a factor of e in a move's probability is in the weights.
pub const ONE: i32 = 8;

type Row = [i8; CLASSES];

static WEIGHTS: &[Row; ROWS] = must_cast_ref(include_bytes!("policy.bin"));

/// The edge, an empty square or one of 20 pieces, each as attacked by neither side, one or both.
const CONTENTS: usize = 22 * 4;
/// The seven bits of [`Features::control`].
const CONTROLS: usize = 128;
/// Files apart, and ranks ahead or behind.
const OFFSETS: usize = 9 * 17;
/// The squares of the right half of the board.
const SQUARES: usize = 5 * 9;

// The rows of a destination. Its neighbours are the three ahead, two beside, three behind, and a
// knight's two; left and right share their rows.
const NEIGHBOURS: usize = 0;
const TO_CONTROL: usize = NEIGHBOURS + 6 * CONTENTS;
const TO_OUR_KING: usize = TO_CONTROL + CONTROLS;
const TO_THEIR_KING: usize = TO_OUR_KING + OFFSETS;
const TO_LAST_MOVE: usize = TO_THEIR_KING + OFFSETS;
const TO_SQUARE: usize = TO_LAST_MOVE + OFFSETS;
const TO_TARGETS: usize = TO_SQUARE + SQUARES;
// The rows of an origin, and of a promotion.
const FROM_CONTROL: usize = TO_TARGETS + 64;
const FROM_OUR_KING: usize = FROM_CONTROL + CONTROLS;
const FROM_THEIR_KING: usize = FROM_OUR_KING + OFFSETS;
const FROM_LAST_MOVE: usize = FROM_THEIR_KING + OFFSETS;
const FROM_SQUARE: usize = FROM_LAST_MOVE + OFFSETS;
const PROMOTION: usize = FROM_SQUARE + SQUARES;
const _: () = assert!(PROMOTION + CONTROLS <= ROWS);

/// The length of a file on the board that has a margin around it.
const STRIDE: usize = 12;

/// For each square as Black sees it: its place on the board with a margin, and in the right half.
static PLACES: [(u8, u8); Square::COUNT] = {
    let (mut places, mut square) = ([(0, 0); Square::COUNT], 0);
    while square < Square::COUNT {
        let (file, rank) = (square as u8 / 9, square as u8 % 9);
        places[square] = ((file + 1) * STRIDE as u8 + rank + 2, 9 * (4 - file.abs_diff(4)) + rank);
        square += 1;
    }
    places
};

/// For each square, the offset from it to each other.
static OFFSET: [[u8; Square::COUNT]; Square::COUNT] = {
    let (mut offsets, mut index) = ([[0; Square::COUNT]; Square::COUNT], 0);
    while index < Square::COUNT * Square::COUNT {
        let (from, to) = (index / Square::COUNT, index % Square::COUNT);
        offsets[from][to] = (17 * (to / 9).abs_diff(from / 9) + 8 + to % 9 - from % 9) as u8;
        index += 1;
    }
    offsets
};

/// What each piece adds to an empty square's number among the [`CONTENTS`], if Black is to move.
static CONTENT: [u8; Piece::SLOTS] = {
    let (mut contents, mut piece) = ([0; Piece::SLOTS], 0);
    while piece < Piece::SLOTS {
        let (color, kind) = (piece / PieceKind::SLOTS, piece % PieceKind::SLOTS);
        contents[piece] = 4 * (1 + WAY[kind] + 10 * color as u8);
        piece += 1;
    }
    contents
};

/// The column of `mv` in every row.
#[inline(always)]
pub fn class(mover: Piece, mv: Move) -> usize {
    if mv.from().is_none() { class_of_drop(mover.kind()) } else { class_of_move(mover) }
}

#[inline(always)]
fn class_of_drop(kind: PieceKind) -> usize {
    usize::from(WAY[kind.index()]) % CLASSES
}

/// A pawn that moves shares a class with the lance.
#[inline(always)]
fn class_of_move(mover: Piece) -> usize {
    (6 + usize::from(WAY[mover.index() % PieceKind::SLOTS]).max(1)) % CLASSES
}

/// What the policy looks at in one position.
pub struct Features {
    us: Color,
    /// For each square, a bit for each of: we attack it, they do, we do twice, they do twice, they
    /// do with a pawn, with a small piece, and with more than their king.
    control: [u8; 96],
    /// For each square, whether it has one or more targets on its diagonals, the same on its rank
    /// and file, and whether their king is on the former and the latter.
    targets: [u8; 96],
    /// The board with a margin, as the side to move sees it.
    contents: [u8; 11 * STRIDE],
    /// Our king, their king and the last move, each as its offsets to the squares.
    anchors: [&'static [u8; Square::COUNT]; 3],
}

impl Features {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &Position, last_move: Option<Square>) -> Self {
        let (us, placement) = (position.turn(), &position.placement);
        let (ours, theirs) = (position.attack_map(cpu, us), position.attack_map(cpu, !us));
        let control = cpu.transpose([
            ours.all.once.to_dense(),
            theirs.all.once.to_dense(),
            ours.all.twice.to_dense(),
            theirs.all.twice.to_dense(),
            theirs.by_pawns.to_dense(),
            theirs.by_small_pieces.to_dense(),
            theirs.without_king.once.to_dense(),
        ]);

        // A slider's targets are the major pieces, and others that are loose, but for pawns.
        let (occupied, king) = (placement.occupied(), position.king(!us));
        let majors =
            placement.group(Group::DiagonalSliders) | placement.group(Group::StraightSliders);
        let loose = occupied - theirs.all.once - placement.group(Group::Pawns);
        let mut lines = [Bitboard::EMPTY; 6];
        for square in
            (majors | loose | king.map_or(Bitboard::EMPTY, Into::into)) & placement.side(!us)
        {
            let seen =
                [attacks::bishop(cpu, square, occupied), attacks::rook(cpu, square, occupied)];
            for (direction, &seen) in seen.iter().enumerate() {
                lines[2 + direction] |= lines[direction] & seen;
                lines[direction] |= seen;
                if Some(square) == king {
                    lines[4 + direction] = seen;
                }
            }
        }

        let mut dense_lines = [0; 6];
        for index in 0..lines.len() {
            dense_lines[index] = lines[index].to_dense();
        }

        let mut contents = [0; _];
        let mut by_square = [0; Square::COUNT];
        for (square, content) in by_square.iter_mut().enumerate() {
            *content = 4 + control[square] % 4;
        }
        for square in occupied {
            let Some(piece) = position.piece_on(square) else { continue };
            by_square[square.index()] += CONTENT[piece.index() ^ (PieceKind::SLOTS * us.index())];
        }
        if us == Color::White {
            by_square.reverse();
        }
        for (file, ranks) in by_square.as_chunks::<9>().0.iter().enumerate() {
            contents[(file + 1) * STRIDE + 2..].as_chunks_mut().0[0] = *ranks;
        }
        let anchor = |square: Option<Square>| {
            &OFFSET[square.map_or(Square::COUNT / 2, |square| square.seen_by(us).index())]
        };
        let anchors = [anchor(position.king(us)), anchor(king), anchor(last_move)];
        Self { us, control, targets: cpu.transpose(dense_lines), contents, anchors }
    }

    /// The rows that say where `square` is: from the two kings and the last move, and on the board.
    #[inline(always)]
    fn whereabouts(&self, square: Square) -> [usize; 4] {
        let seen = square.seen_by(self.us).index();
        let [a, b, c] = self.anchors;
        [a[seen].into(), b[seen].into(), c[seen].into(), PLACES[seen].1.into()]
    }

    /// Gives `visit` each row of a move to `to`.
    #[inline(always)]
    pub fn of_destination(&self, to: Square, mut visit: impl FnMut(usize)) {
        let place = usize::from(PLACES[to.seen_by(self.us).index()].0);
        let around = &self.contents[place - STRIDE - 2..][..2 * STRIDE + 4];
        // Each is a table, a file and a rank, counted from the knight's square to the right.
        macro_rules! neighbours {
            ($(($table:literal, $file:literal, $rank:literal))*) => {
                $(visit(NEIGHBOURS + $table * CONTENTS + usize::from(around[$file * STRIDE + $rank]));)*
            };
        }
        neighbours!((0, 1, 1)(1, 0, 1)(1, 2, 1)(2, 0, 2)(2, 2, 2)(3, 1, 3)(4, 0, 3)(4, 2, 3)(
            5, 0, 0
        )(5, 2, 0));
        visit(TO_CONTROL + usize::from(self.control[to.index()]));
        visit(TO_TARGETS + usize::from(self.targets[to.index()]));
        let [our_king, their_king, last_move, square] = self.whereabouts(to);
        visit(TO_OUR_KING + our_king);
        visit(TO_THEIR_KING + their_king);
        visit(TO_LAST_MOVE + last_move);
        visit(TO_SQUARE + square);
    }

    #[inline(always)]
    pub fn of_origin(&self, from: Square) -> [usize; 5] {
        let [our_king, their_king, last_move, square] = self.whereabouts(from);
        [
            FROM_CONTROL + usize::from(self.control[from.index()]),
            FROM_OUR_KING + our_king,
            FROM_THEIR_KING + their_king,
            FROM_LAST_MOVE + last_move,
            FROM_SQUARE + square,
        ]
    }

    #[inline(always)]
    pub fn of_promotion(&self, to: Square) -> usize {
        PROMOTION + usize::from(self.control[to.index()])
    }
}

/// The policy of one position.
pub struct Policy {
    features: Features,
    by_destination: [Row; Square::COUNT],
    by_origin: [i16; Square::COUNT],
}

impl Policy {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &Position, last_move: Option<Square>) -> Self {
        let features = Features::new(cpu, position, last_move);
        let mut by_destination = [[0; CLASSES]; Square::COUNT];
        for to in !position.placement.occupied() {
            let mut sum: Row = [0; CLASSES];
            features.of_destination(
                to,
                #[inline(always)]
                |row| {
                    for (class, sum) in sum.iter_mut().enumerate() {
                        *sum = sum.saturating_add(WEIGHTS[row][class]);
                    }
                },
            );
            by_destination[to.index()] = sum;
        }
        let mut by_origin = [0; _];
        for from in position.placement.side(position.turn()) {
            let class = position.piece_on(from).map_or(0, class_of_move);
            for row in &features.of_origin(from) {
                by_origin[from.index()] += i16::from(WEIGHTS[*row][class]);
            }
        }
        Self { features, by_destination, by_origin }
    }

    /// Whether the opponent attacks neither square of `mv`, so that nothing can recapture.
    #[inline(always)]
    pub fn is_unopposed(&self, mv: Move) -> bool {
        let control = |square: Square| self.features.control[square.index()];
        (control(mv.to()) | mv.from().map_or(0, control)) & 2 == 0
    }

    /// The logarithm of the probability of the quiet move `mv`, in which 1 is [`ONE`].
    #[inline(always)]
    pub fn score(&self, mover: Piece, mv: Move) -> i32 {
        match mv.from() {
            Some(from) => self.of_move(mover, from, mv),
            None => self.of_drop(mover.kind(), mv.to()),
        }
    }

    #[inline(always)]
    pub fn of_move(&self, mover: Piece, from: Square, mv: Move) -> i32 {
        let (class, to) = (class_of_move(mover), mv.to());
        let promotion = WEIGHTS[self.features.of_promotion(to)][class];
        i32::from(self.by_destination[to.index()][class])
            + i32::from(self.by_origin[from.index()])
            + i32::from(promotion) * i32::from(mv.is_promotion())
    }

    #[inline(always)]
    pub fn of_drop(&self, kind: PieceKind, to: Square) -> i32 {
        self.by_destination[to.index()][class_of_drop(kind)].into()
    }
}
