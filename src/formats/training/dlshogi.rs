//! The inputs and the move labels of dlshogi's networks.
//!
//! A plane has a number for each square. The side to move comes first, and for White the board is
//! turned round.
//!
//! ```
//! use hisshi::board::{Color, Position};
//! use hisshi::formats::training::dlshogi::{BOARD_PLANES, board_planes, move_label};
//!
//! let mut planes = [[0.0_f32; 81]; BOARD_PLANES];
//! board_planes(&Position::start(), &mut planes);
//! assert_eq!(planes[0].iter().sum::<f32>(), 9.0);
//! assert_eq!(move_label("7g7f".parse()?, Color::Black), move_label("3c3d".parse()?, Color::White));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::board::PieceKind::{self, *};
use crate::board::cpu::on_path;
use crate::board::{Color, EnteringKingRule, Move, Origin, Piece, Position, Square, attacks};

/// A number for each square, by its [index](Square::index).
pub type Plane<T> = [T; 81];

const KINDS: usize = PieceKind::ALL.len();
const MAX_ATTACKERS: usize = 3;
/// Each side's pieces by kind, their attacks by kind, and the squares attacked at least once, twice
/// and three times.
pub const BOARD_PLANES: usize = 2 * SIDE_PLANES;
const SIDE_PLANES: usize = 2 * KINDS + MAX_ATTACKERS;
/// Each side's pieces by kind.
pub const PIECE_PLANES: usize = 2 * KINDS;

/// A hand has a plane for each piece that it could hold, but for only eight pawns.
const HAND: [(PieceKind, u8); 7] =
    [(Pawn, 8), (Lance, 4), (Knight, 4), (Silver, 4), (Gold, 4), (Bishop, 2), (Rook, 2)];
/// The two hands, and whether the side to move is in check.
pub const STATE_PLANES: usize = 57;
/// With these follows, for each side, whether its king is in the enemy camp, and which of 0 to 9
/// pieces and of 0 to 19 points it lacks for a declaration.
pub const STATE_PLANES_WITH_ENTERING_KINGS: usize = 119;
const LACKING_PLANES: [i32; 2] = [10, 20];

/// For each destination: ten directions, the same with a promotion, and seven drops.
pub const MOVE_LABELS: usize = 27 * Square::COUNT;
const DIRECTIONS: usize = 10;

#[inline(always)]
fn seen_by(color: Color, square: Square) -> usize {
    if color == Color::Black { square.index() } else { Square::COUNT - 1 - square.index() }
}

/// A loop over a constant becomes `memset`, where `fill` with an argument is a slower loop.
#[inline(always)]
fn clear<T: From<bool>>(planes: &mut [Plane<T>]) {
    planes.as_flattened_mut().iter_mut().for_each(|number| *number = false.into());
}

/// The index of `piece` among planes that have `stride` for each side, and `color`'s first.
#[inline(always)]
fn plane_of(piece: Piece, color: Color, stride: usize) -> usize {
    usize::from(piece.color() != color) * stride + piece.kind_index() - 1
}

/// Sets the pieces as `color` sees them, and clears nothing. python-dlshogi2's inputs start with these.
pub fn piece_planes<T: From<bool>>(
    position: &Position,
    color: Color,
    planes: &mut [Plane<T>; PIECE_PLANES],
) {
    for (square, piece) in position.pieces() {
        planes[plane_of(piece, color, KINDS)][seen_by(color, square)] = true.into();
    }
}

/// Overwrites `planes` with dlshogi's first input.
pub fn board_planes<T: Copy + From<bool>>(
    position: &Position,
    planes: &mut [Plane<T>; BOARD_PLANES],
) {
    clear(planes);
    let (us, one) = (position.turn(), T::from(true));
    on_path!(position.code_path(), |cpu| {
        let mut attackers = [[0_u8; Square::COUNT]; 2];
        for (from, piece) in position.pieces() {
            let (plane, side) =
                (plane_of(piece, us, SIDE_PLANES), usize::from(piece.color() != us));
            planes[plane][seen_by(us, from)] = one;
            for to in attacks::of(cpu, piece, from, position.occupied()) {
                let (at, count) = (seen_by(us, to), &mut attackers[side][to.index()]);
                planes[plane + KINDS][at] = one;
                planes
                    [side * SIDE_PLANES + 2 * KINDS + usize::from(*count).min(MAX_ATTACKERS - 1)]
                    [at] = one;
                *count += 1;
            }
        }
    });
}

/// Overwrites `planes` with dlshogi's second input, of either length.
pub fn state_planes<T: Copy + From<bool>>(position: &Position, planes: &mut [Plane<T>]) {
    let sides = [position.turn(), !position.turn()];
    // Bit `n` is plane `n`.
    let (mut set, mut next) = (0_u128, 0);
    for color in sides {
        for (kind, most) in HAND {
            set |= ((1 << position.hand(color).count(kind).min(most)) - 1) << next;
            next += i32::from(most);
        }
    }
    set |= u128::from(position.is_in_check()) << next;
    next += 1;
    for color in sides.into_iter().filter(|_| planes.len() > STATE_PLANES) {
        set |= u128::from(position.has_entered(color)) << next;
        next += 1;
        let lacking = position.lacks_to_declare(color, EnteringKingRule::Points27);
        for (lacking, count) in lacking.into_iter().zip(LACKING_PLANES) {
            set |= if (0..count).contains(&lacking) { 1 << (next + lacking) } else { 0 };
            next += count;
        }
    }
    clear(planes);
    while let Some(plane) = planes.get_mut(set.trailing_zeros() as usize).filter(|_| set != 0) {
        *plane = [true.into(); _];
        set &= set - 1;
    }
}

/// The index of `color`'s move among the [`MOVE_LABELS`].
pub fn move_label(mv: Move, color: Color) -> usize {
    let to = seen_by(color, mv.to());
    let class = match mv.origin() {
        Origin::Hand(kind) => 2 * DIRECTIONS + kind.index() - 1,
        Origin::Board(from) => {
            let from = seen_by(color, from);
            let (left, down) =
                ((to / 9) as i32 - (from / 9) as i32, (to % 9) as i32 - (from % 9) as i32);
            let direction = match (left, down) {
                (1, -2) => 8,
                (-1, -2) => 9,
                _ => [[2, 0, 1], [4, 0, 3], [7, 5, 6]][(down.signum() + 1) as usize]
                    [(left.signum() + 1) as usize],
            };
            direction + DIRECTIONS * usize::from(mv.is_promotion())
        }
    };
    class * Square::COUNT + to
}
