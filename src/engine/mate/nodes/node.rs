//! A position of the search, its moves, and the hands that its results depend on.

use super::key::{self, Key};
use super::proof_pieces::ProofPieces;
use super::value::{Checks, UNBOUNDED, Value};
use crate::board::cpu::Cpu;
use crate::board::{Bitboard, Color, Group, Move, PieceKind, Position, Square, Stage, attacks};

/// Which moves count toward the length of a mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// All but futile interpositions, from the hand or the board: those that are taken with check,
    /// with a mate to follow that would work even if the defender got the piece back in hand.
    Book,
    /// All but futile drops, which leaves more transpositions. Its proofs hold for [`Self::Book`]
    /// too, so the two share their keys.
    AllButDrops,
    EveryMove,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub attacker_moves: bool,
    pub counting: Counting,
    /// Where the defender has just interposed a piece, if that may prove futile.
    pub interposed: Option<Square>,
    /// A hash of how the board differs from the root's.
    pub changes: u64,
}

impl Node {
    pub fn root(position: &Position, counting: Counting) -> Self {
        Self { position: *position, attacker_moves: true, counting, interposed: None, changes: 0 }
    }

    /// A root that may share a table with any other. Its keys depend on the board alone.
    pub fn keyed_by_board(position: &Position, counting: Counting) -> Self {
        // The key's side to move tells who attacks.
        Self { changes: position.board_key(), ..Self::root(position, counting) }
    }

    /// The root of a problem, which may be at the defender's turn.
    pub fn of_problem(position: &Position, counting: Counting) -> Self {
        Self { attacker_moves: !is_defenders_turn(position), ..Self::root(position, counting) }
    }

    /// This node with no memory of the last move, for a search that does not pass through its parent.
    pub fn as_root(&self) -> Self {
        Self { interposed: None, ..*self }
    }

    /// This node as the root of a search within `budget`. One for any mate need not count closely.
    pub fn for_budget(&self, budget: Checks) -> Self {
        match (self.counting, budget) {
            (Counting::Book, UNBOUNDED) => Self { counting: Counting::AllButDrops, ..*self },
            _ => *self,
        }
    }

    /// This node, and the one after each of `moves`.
    pub fn along(&self, moves: &[Move]) -> Vec<Self> {
        let mut nodes = vec![*self];
        for &mv in moves {
            nodes.push(nodes[nodes.len() - 1].after(mv));
        }
        nodes
    }

    /// The node after a pass by the side to move, which is not in check.
    pub fn after_pass(&self) -> Self {
        Self {
            position: self.position.after_pass(),
            attacker_moves: !self.attacker_moves,
            ..self.as_root()
        }
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        self.followed_by(mv, self.position.after(mv))
    }

    /// [`Node::after`], for code that is already on a path.
    #[inline(always)]
    pub fn after_on(&self, cpu: impl Cpu, mv: Move) -> Self {
        self.followed_by(mv, self.position.after_on(cpu, mv))
    }

    #[inline(always)]
    pub fn followed_by(&self, mv: Move, position: Position) -> Self {
        Self {
            position,
            attacker_moves: !self.attacker_moves,
            counting: self.counting,
            interposed: self.interposition(mv),
            changes: self.changes ^ key::change(&self.position, mv),
        }
    }

    /// The node after the attacker's `capture`, with the piece given back to the defender's hand.
    pub fn after_free_capture(&self, capture: Move) -> Self {
        let (next, taken) = (self.after(capture), self.position.piece_on(capture.to()));
        Self { position: next.position.with_returned(taken.expect("it is a capture")), ..next }
    }

    /// The ways to take `defence`, if it is a drop or an interposition, that might show it to be
    /// futile: with a check from its square if it interposes, and otherwise with no check.
    pub fn captures_if_futile(&self, defence: Move) -> Vec<Move> {
        if defence.from().is_some() && self.interposition(defence).is_none() {
            return Vec::new();
        }
        let next = Self { interposed: Some(defence.to()), ..self.after(defence) };
        let captures =
            next.position.moves(Stage::Captures).into_iter().filter(|mv| mv.to() == defence.to());
        if self.position.is_in_check() {
            captures.filter(|&mv| next.recaptures(mv)).collect()
        } else {
            captures.filter(|&mv| !next.position.after(mv).is_in_check()).collect()
        }
    }

    /// A quick mate in one for the attacker, who is to move. It misses distant checks.
    pub fn mate_in_one(&self) -> Option<Move> {
        if self.position.is_in_check() {
            return None;
        }
        self.position.mate_in_one()
    }

    /// Where `mv` blocks a check, if that may go uncounted.
    #[inline(always)]
    pub fn interposition(&self, mv: Move) -> Option<Square> {
        let may_be_futile = match self.counting {
            _ if self.attacker_moves => false,
            // Any other evasion takes the checker or moves the king.
            Counting::Book => {
                self.position.piece_on(mv.to()).is_none()
                    && self.position.mover(mv).kind() != PieceKind::King
            }
            Counting::AllButDrops => mv.from().is_none(),
            Counting::EveryMove => false,
        };
        may_be_futile.then(|| mv.to())
    }

    pub fn key(&self) -> Key {
        let board = self.changes ^ self.state_key(self.attacker_moves, self.interposed);
        Key { board, hand: self.hand() }
    }

    /// The key of [`Node::after`], at a fraction of its cost.
    #[inline(always)]
    pub fn key_after(&self, mv: Move) -> Key {
        let state = self.state_key(!self.attacker_moves, self.interposition(mv));
        let hand = match (self.attacker_moves, mv.dropped(), self.position.piece_on(mv.to())) {
            (true, Some(dropped), _) => self.hand().minus(dropped),
            (true, None, Some(captured)) => self.hand().plus(captured.kind()),
            _ => self.hand(),
        };
        Key { board: self.changes ^ key::change(&self.position, mv) ^ state, hand }
    }

    /// Lengths depend on what may go uncounted, so that is part of the key.
    #[inline(always)]
    fn state_key(&self, attacker_moves: bool, interposed: Option<Square>) -> u64 {
        key::state([attacker_moves, self.counting != Counting::EveryMove], interposed)
    }

    pub fn attacker(&self) -> Color {
        if self.attacker_moves { self.position.turn() } else { !self.position.turn() }
    }

    pub fn hand(&self) -> ProofPieces {
        self.position.hand(self.attacker()).into()
    }

    /// The most that the attacker could hold on this board.
    pub fn both_hands(&self) -> ProofPieces {
        ProofPieces::sum(self.position.hand(Color::Black), self.position.hand(Color::White))
    }

    /// Whether the attacker's `mv` takes the interposed piece and checks from its square. Each such
    /// check is nearer the king than the last, so a run of them ends.
    pub fn recaptures(&self, mv: Move) -> bool {
        self.interposed == Some(mv.to())
            && self.position.king(!self.attacker()).is_some_and(|king| {
                let arriving = self.position.arriving(mv);
                attacks::unblocked(arriving.color(), arriving.kind(), mv.to()).contains(king)
            })
    }

    /// The attacker's hand before the check `mv`, given the one after it.
    pub fn hand_before(&self, mv: Move, after: ProofPieces) -> ProofPieces {
        match (mv.dropped(), self.position.piece_on(mv.to())) {
            (Some(dropped), _) => after.plus(dropped),
            (None, Some(captured)) => after.minus(captured.kind()),
            (None, None) => after,
        }
    }

    /// The proof pieces that keep the defender, who is to move, from having more evasions.
    pub fn leaf_proof_pieces(&self) -> ProofPieces {
        let defender = self.position.turn();
        let checkers = self.position.threats().checkers;
        let gap = match (self.position.king(defender), checkers.first()) {
            (Some(king), Some(checker)) if !checkers.has_several() => {
                attacks::between(king, checker)
            }
            _ => Bitboard::EMPTY,
        };
        if gap.is_empty() {
            return ProofPieces::NONE;
        }
        let lacking = |kind: &PieceKind| !self.position.hand(defender).has(*kind);
        let lacked = PieceKind::IN_HAND.into_iter().filter(lacking);
        lacked.fold(ProofPieces::NONE, |hand, kind| hand.with_count_of(kind, self.hand()))
    }

    /// The greatest disproof pieces that give the attacker, who is to move, no more checks.
    pub fn leaf_disproof_pieces(&self) -> ProofPieces {
        let (attacker, placement) = (self.position.turn(), &self.position.placement);
        let mut hand = self.both_hands();
        let Some(king) = self.position.king(!attacker) else { return hand };
        let pawns = placement.group(Group::Pawns) & placement.side(attacker);
        for kind in PieceKind::IN_HAND {
            if self.hand().has(kind) || !hand.has(kind) {
                continue;
            }
            let mut squares = attacks::unblocked(!attacker, kind, king) - placement.occupied();
            if kind != PieceKind::Knight {
                // A slider that can check from afar can check from next to the king.
                squares &= attacks::ring(king);
            }
            let second_pawn =
                kind == PieceKind::Pawn && pawns.into_iter().any(|pawn| pawn.file() == king.file());
            if !squares.is_empty() && !second_pawn {
                hand = hand.with_count_of(kind, ProofPieces::NONE);
            }
        }
        hand
    }

    /// The value of a node whose mate would take `checks`, whatever the attacker held.
    pub fn out_of_budget(&self, checks: Checks) -> Value {
        Value::Disproven { checks, hand: self.both_hands(), cycle: None }
    }
}

/// Whether the side to move can only be the defender: it is in check from a side with no king.
pub fn is_defenders_turn(position: &Position) -> bool {
    position.king(!position.turn()).is_none() && position.is_in_check()
}

/// What is left of `budget` after a move that costs `cost`, if it can pay for the move.
pub fn spend(budget: Checks, cost: Checks) -> Option<Checks> {
    if budget == UNBOUNDED { Some(budget) } else { budget.checked_sub(cost) }
}
