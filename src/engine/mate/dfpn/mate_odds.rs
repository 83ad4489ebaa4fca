//! How likely an attack is to mate, from the forces around the king.
//!
//! The weights are tenths of a logit. They come from a logistic regression of whether a short
//! search mates, over nodes sampled from the searches of self-play endings and classical problems.

use once_cell::sync::Lazy;

use crate::board::{Bitboard, Group, Move, PieceKind, Square, attacks};
use crate::engine::mate::nodes::node::Node;

/// For each piece in hand, until their sum reaches [`FULL_HAND`]. Only two pawns count.
const IN_HAND: [(PieceKind, i32); 6] = {
    use PieceKind::*;
    [(Lance, 4), (Knight, 4), (Silver, 6), (Gold, 6), (Bishop, 6), (Rook, 8)]
};
const PAWN_IN_HAND: i32 = 2;
const FULL_HAND: i32 = 30;
/// For each piece but pawns within two steps of the king, and for silvers and above that guard it.
const NEAR_ATTACKER: i32 = 6;
const NEAR_DEFENDER: i32 = -4;
/// For each of the attacker's rooks and bishops on the board.
const ROOK: i32 = 9;
const BISHOP: i32 = 6;
/// For each step of the king from its back rank and from the side, up to six and two.
const ADVANCE: i32 = -3;
const CENTRE: i32 = -6;

/// After a check, by the number of the king's moves.
const KING_MOVES: [i32; 7] = [-8, -19, -24, -27, -30, -33, -35];
/// For each other evasion on the board, up to four.
const OTHER_EVASION: i32 = -3;

/// After an evasion, by the number of checks.
const CHECKS: [i32; 16] =
    [-49, -40, -36, -33, -31, -29, -27, -25, -23, -21, -20, -19, -17, -16, -15, -13];
/// For each check that captures, up to two.
const CAPTURING_CHECK: i32 = 4;

/// The squares within two steps of each square.
static ZONES: Lazy<Vec<Bitboard>> = Lazy::new(|| {
    let widen = |ring: Bitboard| ring.into_iter().fold(ring, |zone, at| zone | attacks::ring(at));
    Square::all().map(attacks::ring).map(widen).collect()
});

fn up_to(most: usize, count: impl Into<usize>) -> i32 {
    count.into().min(most) as i32
}

/// The log-odds of `node`, where the defender's `king` is in check. `hanging` is the checking
/// piece, if it can be taken.
#[inline(always)]
pub fn after_check(
    node: &Node,
    king: Square,
    evasions: &[Move],
    hanging: Option<PieceKind>,
) -> i32 {
    let on_board = evasions.iter().filter(|mv| mv.from().is_some()).count();
    let by_king = evasions.iter().filter(|mv| mv.from() == Some(king)).count();
    let loss = match hanging {
        None => 0,
        Some(PieceKind::Pawn) => -4,
        Some(PieceKind::Lance | PieceKind::Knight) => -8,
        Some(PieceKind::Silver | PieceKind::Gold) => -13,
        Some(_) => -17,
    };
    forces(node, king)
        + KING_MOVES[by_king.min(KING_MOVES.len() - 1)]
        + OTHER_EVASION * up_to(4, on_board - by_king)
        + loss
}

/// The log-odds of `node`, where the attacker has `checks` against `king`.
#[inline(always)]
pub fn after_evasion(node: &Node, king: Square, checks: &[Move]) -> i32 {
    let captures = checks.iter().filter(|mv| node.position.piece_on(mv.to()).is_some()).count();
    forces(node, king)
        + CHECKS[checks.len().min(CHECKS.len() - 1)]
        + CAPTURING_CHECK * up_to(2, captures)
}

#[inline(always)]
fn forces(node: &Node, king: Square) -> i32 {
    let (attacker, placement) = (node.attacker(), &node.position.placement);
    let (hand, ours) = (node.position.hand(attacker), placement.side(attacker));
    let held = IN_HAND.iter().map(|&(kind, weight)| weight * i32::from(hand.count(kind)));
    let held = held.sum::<i32>() + PAWN_IN_HAND * up_to(2, hand.count(PieceKind::Pawn));
    let [rooks, bishops] =
        [placement.group(Group::StraightSliders), placement.group(Group::DiagonalSliders)];
    let steppers = placement.group(Group::GoldSteppers) | placement.group(Group::SilverSteppers);
    let zone = ZONES[king.index()];
    let guards = (zone - ours) & (steppers | rooks | bishops);
    held.min(FULL_HAND)
        + NEAR_ATTACKER * up_to(5, ((ours & zone) - placement.group(Group::Pawns)).len())
        + NEAR_DEFENDER * up_to(5, guards.len())
        + ROOK * (ours & rooks).len() as i32
        + BISHOP * (ours & bishops).len() as i32
        + ADVANCE * up_to(6, king.relative_rank(attacker) - 1)
        + CENTRE * up_to(2, (king.file() - 1).min(9 - king.file()))
}
