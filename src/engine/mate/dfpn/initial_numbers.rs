//! Initial proof and disproof numbers, for nodes that have not been searched (df-pn+).
//!
//! Listing a node's moves settles it at once or says how much work it holds, and [`mate_odds`] says
//! whether that work is likely to end in a mate. The weights here were fitted to the node counts of
//! game positions and of the later parts of classical problems.

use super::mate_odds;
use crate::board::{Move, MoveList, PieceKind, Square, Stage};
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;
use crate::engine::mate::nodes::value::{Checks, NEVER, ProofNumbers, Value};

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

/// The log-odds that adds nothing to the work, and the weight of the shortfall's square in 1024ths.
const LIKELY: i32 = 2;
const SHORTFALL: u32 = 16;

/// The value of `node`, which `mv` leads to from `parent`. `moves` is scratch space.
#[inline(always)]
pub fn initial_value(
    (parent, mv): (&Node, Move),
    node: &Node,
    budget: Checks,
    moves: &mut MoveList,
) -> Value {
    let captures = parent.position.piece_on(mv.to()).is_some();
    let king = node.position.king(!node.attacker()).expect("a check has a king");
    if node.attacker_moves {
        after_evasion(captures, (node, king), budget, moves)
    } else {
        after_check(mv, captures, (node, king), budget, moves)
    }
}

#[inline(always)]
fn after_check(
    check: Move,
    captures: bool,
    (node, king): (&Node, Square),
    budget: Checks,
    evasions: &mut MoveList,
) -> Value {
    use PieceKind::{Bishop, Gold, Rook};
    let position = &node.position;
    position.list_moves(Stage::All, &position.threats(), evasions);
    if evasions.is_empty() {
        return Value::Proven { checks: 0, hand: node.leaf_proof_pieces() };
    }
    let counts =
        |&evasion: &Move| evasion.from().is_some() && node.interposition(evasion).is_none();
    if budget == 0 && evasions.iter().any(counts) {
        return node.out_of_budget(1);
    }
    let on_board = evasions.iter().filter(|evasion| evasion.from().is_some()).count();
    let is_taken = evasions.iter().any(|evasion| evasion.to() == check.to());
    let hanging = position.piece_on(check.to()).filter(|_| is_taken);
    let hanging = hanging.map(|piece| piece.kind().unpromoted());
    let sacrifice = match hanging.filter(|_| !captures) {
        None => 0,
        Some(Gold | Bishop | Rook) => 2 * SACRIFICE,
        Some(_) => SACRIFICE,
    };
    let drops = if on_board < evasions.len() { DROPS } else { 0 };
    let held = u32::from(node.hand().count()).min(COUNTED_IN_HAND);
    let work = on_board as u32 * BOARD_EVASION + drops + sacrifice;
    Value::Open(ProofNumbers {
        proof: proof_number(work, mate_odds::after_check(node, king, evasions, hanging)),
        disproof: if is_taken { CHECK } else { 2 * CHECK } + held / 2,
    })
}

#[inline(always)]
fn after_evasion(
    captures: bool,
    (node, king): (&Node, Square),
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
            && let Some(mate) = position.mate_in_one()
        {
            // Nothing can block a contact check, so the rest of the hand does not matter.
            return Value::Proven { checks: 1, hand: node.hand_before(mate, ProofPieces::NONE) };
        }
    }
    position.list_moves(Stage::Checks, &threats, checks);
    if checks.is_empty() {
        return Value::Disproven { checks: NEVER, hand: node.leaf_disproof_pieces(), cycle: None };
    }
    let choices = checks.len() as u32 + 1;
    let work = EVASION + if captures { CAPTURE } else { 0 } + FEW_CHECKS / choices;
    let proof = proof_number(work, mate_odds::after_evasion(node, king, checks));
    Value::Open(ProofNumbers { proof, disproof: choices })
}

/// Half of `work`, and more by the square of how far `log_odds` falls short of [`LIKELY`].
#[inline(always)]
fn proof_number(work: u32, log_odds: i32) -> u32 {
    let shortfall = (LIKELY - log_odds).max(0) as u32;
    work.div_ceil(2) + shortfall * shortfall * SHORTFALL / 1024
}
