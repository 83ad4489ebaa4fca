//! The evaluation that needs no network: material, and attacks weighed by nearness to the kings.

use once_cell::sync::Lazy;

use super::material;
use crate::board::cpu::Cpu;
use crate::board::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// A piece in hand can go anywhere, and so is worth this percentage of one on the board.
const HAND_PERCENT: i32 = 112;
/// What an attack earns for lying within 1, 2 and 3 steps of the enemy king. They add up.
const ATTACK: [i32; 3] = [16, 9, 5];
/// The same near our own king.
const DEFENCE: [i32; 3] = [10, 6, 3];
const MOBILITY: i32 = 5;
/// The king's worth by its rank, from the enemy's edge to ours, and by its file.
const KING_RANK: [i32; 9] = [160, 160, 110, 0, -70, -90, -30, 50, 70];
const KING_FILE: [i32; 9] = [60, 70, 45, 15, 0, 15, 45, 70, 60];
const TEMPO: i32 = 25;

/// For each square, the squares within 1, 2 and 3 steps.
static ZONES: Lazy<Vec<[Bitboard; 3]>> = Lazy::new(|| {
    let widen = |zone: Bitboard| zone.into_iter().fold(zone, |all, at| all | attacks::ring(at));
    let zones = |ring| [ring, widen(ring), widen(widen(ring))];
    Square::all().map(attacks::ring).map(zones).collect()
});

#[inline(always)]
pub fn evaluate(cpu: impl Cpu, position: &Position) -> i32 {
    cpu.enter(
        #[inline(always)]
        || side(cpu, position, position.turn()) - side(cpu, position, !position.turn()) + TEMPO,
    )
}

#[inline(always)]
fn side(cpu: impl Cpu, position: &Position, us: Color) -> i32 {
    let zones = |color| position.king(color).map_or([Bitboard::EMPTY; 3], |at| ZONES[at.index()]);
    let (home, away) = (zones(us), zones(!us));
    let held = |kind| i32::from(position.hand(us).count(kind)) * material::on_board(kind);
    let mut total = PieceKind::IN_HAND.into_iter().map(held).sum::<i32>() * HAND_PERCENT / 100;
    for square in position.placement.side(us) {
        let Some(piece) = position.piece_on(square) else { continue };
        if piece.kind() == PieceKind::King {
            total += KING_RANK[usize::from(square.relative_rank(us)) - 1];
            total += KING_FILE[usize::from(square.file()) - 1];
            continue;
        }
        let attacked = attacks::of(cpu, piece, square, position.placement.occupied());
        total += material::on_board(piece.kind()) + MOBILITY * attacked.len() as i32;
        for steps in 0..3 {
            total += ATTACK[steps] * (attacked & away[steps]).len() as i32;
            total += DEFENCE[steps] * (attacked & home[steps]).len() as i32;
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;

    fn value(sfen: &str) -> i32 {
        evaluate(Portable, &sfen.parse().unwrap())
    }

    #[test]
    fn both_colours_are_judged_alike() {
        let black = value("4k4/2g6/9/5+B3/9/9/2P6/1K7/9 b Rp 1");
        assert_eq!(black, value("9/7k1/6p2/9/9/3+b5/9/6G2/4K4 w Pr 1"));
        assert!(black > material::on_board(PieceKind::Rook));
    }

    #[test]
    fn a_piece_near_the_enemy_king_is_worth_more() {
        assert!(value("8k/9/7G1/9/9/9/9/9/8K b - 1") > value("8k/9/1G7/9/9/9/9/9/8K b - 1"));
    }
}
