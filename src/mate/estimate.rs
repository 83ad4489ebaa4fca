//! First values for nodes that have not been searched.
//!
//! Listing a node's moves settles it at once or says how hard it looks. The weights were fitted to
//! the node counts of game positions and of the later parts of classical problems.

use super::node::Node;
use super::pieces::Pieces;
use super::value::{Checks, NEVER, Numbers, Value};
use crate::board::cpu::Cpu;
use crate::board::{Move, MoveList, PieceKind, Stage};

// The work to prove a check: for each evasion on the board, and for all drops together.
const BOARD_EVASION: u32 = 2;
const DROPS: u32 = 1;
/// More if the check gives a piece away, and twice that for a gold, a bishop or a rook.
const SACRIFICE: u32 = 2;
/// The work to refute a check: twice this if the piece cannot be taken, and one more for every
/// two of the first few pieces in hand.
const CHECK: u32 = 2;
const COUNTED_IN_HAND: u32 = 8;

/// The work to mate after an evasion: more if it captured, and a share for having few checks.
const EVASION: u32 = 3;
const CAPTURE: u32 = 2;
const FEW_CHECKS: u32 = 12;

/// The value of `node`, which `mv` leads to from `parent`. `moves` is scratch space.
#[inline(always)]
pub fn estimate(
    cpu: impl Cpu,
    (parent, mv): (&Node, Move),
    node: &Node,
    budget: Checks,
    moves: &mut MoveList,
) -> Value {
    let captures = parent.position.piece_on(mv.to()).is_some();
    if node.attacker_moves {
        after_evasion(cpu, captures, node, budget, moves)
    } else {
        after_check(mv, captures, node, budget, moves)
    }
}

#[inline(always)]
fn after_check(
    check: Move,
    captures: bool,
    node: &Node,
    budget: Checks,
    evasions: &mut MoveList,
) -> Value {
    use PieceKind::{Bishop, Gold, Rook};
    let position = &node.position;
    position.list_moves(Stage::All, &position.threats(), evasions);
    if evasions.is_empty() {
        return Value::Mate { checks: 0, hand: node.hand_that_denies_drops() };
    }
    let on_board = evasions.iter().filter(|evasion| evasion.from().is_some()).count();
    if budget == 0 && on_board > 0 {
        return node.out_of_budget(1);
    }
    let is_taken = evasions.iter().any(|evasion| evasion.to() == check.to());
    let sacrifice = match position.piece_on(check.to()).map(|piece| piece.kind().unpromoted()) {
        _ if captures || !is_taken => 0,
        Some(Gold | Bishop | Rook) => 2 * SACRIFICE,
        _ => SACRIFICE,
    };
    let drops = if on_board < evasions.len() { DROPS } else { 0 };
    let held = u32::from(node.hand().count()).min(COUNTED_IN_HAND);
    Value::Open(Numbers {
        proof: on_board as u32 * BOARD_EVASION + drops + sacrifice,
        disproof: if is_taken { CHECK } else { 2 * CHECK } + held / 2,
    })
}

#[inline(always)]
fn after_evasion(
    cpu: impl Cpu,
    captures: bool,
    node: &Node,
    budget: Checks,
    checks: &mut MoveList,
) -> Value {
    let (position, threats) = (&node.position, node.position.threats());
    // After an interposition, taking it may mate at no cost, which only the search finds.
    if node.interposed.is_none() {
        if budget == 0 {
            return node.out_of_budget(1);
        }
        if !threats.in_check()
            && let Some(mate) = position.mate_in_one(cpu)
        {
            // Nothing can block a contact check, so the rest of the hand does not matter.
            return Value::Mate { checks: 1, hand: node.hand_before(mate, Pieces::NONE) };
        }
    }
    position.list_moves(Stage::Checks, &threats, checks);
    if checks.is_empty() {
        return Value::Escape { checks: NEVER, hand: node.hand_without_new_checks(), cycle: None };
    }
    let choices = checks.len() as u32 + 1;
    let proof = EVASION + if captures { CAPTURE } else { 0 } + FEW_CHECKS / choices;
    Value::Open(Numbers { proof, disproof: choices })
}
