//! The naive generator with one of the usual mistakes planted in it.

#![allow(dead_code, reason = "each test binary uses its own part")]

use crate::naive::{Board, Foul, Move, Piece, Square};

/// A mistake that a move generator can make.
pub struct Fault {
    /// The group of `tests/data/perft-suite.txt` that exposes it.
    pub name: &'static str,
    /// Whether the generator gets this candidate wrong: lists it although it is a foul, or omits
    /// it although it is legal.
    misjudges: fn(&Board, Move, Option<Foul>) -> bool,
}

impl Fault {
    pub fn named(name: &str) -> Option<&'static Self> {
        FAULTS.iter().find(|fault| fault.name == name)
    }

    /// What a generator with this fault takes for the legal moves.
    pub fn moves(&self, board: &Board) -> Vec<Move> {
        let is_listed = |&mv: &Move| {
            let foul = board.foul(mv);
            foul.is_none() != (self.misjudges)(board, mv, foul)
        };
        board.candidates().into_iter().filter(is_listed).collect()
    }
}

const fn fault(name: &'static str, misjudges: fn(&Board, Move, Option<Foul>) -> bool) -> Fault {
    Fault { name, misjudges }
}

pub const FAULTS: &[Fault] = &[
    fault("pawn-drop-mate", |_, _, foul| foul == Some(Foul::PawnDropMate)),
    fault("pawn-drop-mate-pinned-defender", |board, mv, foul| {
        foul == Some(Foul::PawnDropMate) && !defenders(&board.after(mv), mv.to()).is_empty()
    }),
    fault("pawn-drop-mate-blocked-defender", |board, mv, foul| {
        let bare = Board::empty(board.turn);
        let aims_at_pawn = |(from, piece): (Square, Piece)| {
            bare.reach(from, piece).any(|to| to == mv.to())
                && board.reach(from, piece).all(|to| to != mv.to())
        };
        foul == Some(Foul::PawnDropMate) && board.pieces(board.turn.other()).any(aims_at_pawn)
    }),
    fault("pawn-drop-mate-as-evasion", |board, _, foul| {
        foul == Some(Foul::PawnDropMate) && board.in_check(board.turn)
    }),
    fault("pawn-drop-unpins-defender", |board, mv, foul| {
        foul.is_none() && every_answer(board, mv, |from, _| !pinners(board, from).is_empty())
    }),
    fault("pawn-drop-opens-escape", |board, mv, foul| {
        let was_covered = |from, to| {
            is(board, from, 'K') && to != mv.to() && !board.attackers(to, board.turn).is_empty()
        };
        foul.is_none() && every_answer(board, mv, was_covered)
    }),
    fault("pawn-drop-unprotected", |board, mv, foul| {
        foul.is_none() && every_answer(board, mv, |from, to| is(board, from, 'K') && to == mv.to())
    }),
    fault("pawn-push-mate", |board, mv, foul| {
        let pushes_pawn = mover(board, mv) == Some(Piece::new(board.turn, 'P'));
        foul.is_none() && pushes_pawn && !mv.is_promotion() && board.after(mv).is_mated()
    }),
    fault("two-pawns", |board, mv, foul| foul == Some(Foul::TwoPawns) && is_safe(board, mv)),
    fault("promoted-pawn-on-file", |board, mv, foul| {
        let promoted_pawn = Some(Piece { side: board.turn, kind: 'P', promoted: true });
        let shares_file = (1..=9).any(|rank| board.at((mv.to().0, rank)) == promoted_pawn);
        foul.is_none() && mv.is_pawn_drop() && shares_file
    }),
    fault("dead-drop", |board, mv, foul| {
        foul == Some(Foul::DeadPiece) && mv.is_drop() && is_safe(board, mv)
    }),
    fault("forced-promotion", |board, mv, foul| {
        foul == Some(Foul::DeadPiece) && !mv.is_drop() && is_safe(board, mv)
    }),
    fault("declined-promotion", |board, mv, foul| {
        let gains_only = |piece: Piece| piece.can_promote() && "PBR".contains(piece.kind);
        let declines = !mv.is_promotion() && board.turn.promotes_on(mv.to());
        foul.is_none() && declines && mover(board, mv).is_some_and(gains_only)
    }),
    fault("promotion-leaving-zone", |board, mv, foul| {
        foul.is_none() && mv.is_promotion() && !board.turn.promotes_on(mv.to())
    }),
    fault("double-check", |board, mv, foul| {
        if foul != Some(Foul::KingInCheck) || moves_king(board, mv) {
            return false;
        }
        let (before, after) = (board.checkers(board.turn), board.after(mv).checkers(board.turn));
        before.len() == 2 && after.len() == 1 && before.contains(&after[0])
    }),
    fault("lance-pin", |board, mv, foul| {
        let is_lance = |square| board.at(square) == Some(Piece::new(board.turn.other(), 'L'));
        foul == Some(Foul::KingInCheck)
            && !moves_king(board, mv)
            && !board.in_check(board.turn)
            && board.after(mv).checkers(board.turn).into_iter().all(is_lance)
    }),
    fault("lance-facing-away", |board, mv, foul| {
        // The generator takes a lance for a rook when it looks for pins along a file.
        let Move::Board { from, to, .. } = mv else { return false };
        let mut seen = board.clone();
        for square in (1..=9).map(|rank| (from.0, rank)) {
            if board.at(square) == Some(Piece::new(board.turn.other(), 'L')) {
                seen.set(square, Some(Piece::new(board.turn.other(), 'R')));
            }
        }
        let pins_on_file = |pinner: &Square| pinner.0 == from.0;
        foul.is_none() && to.0 != from.0 && pinners(&seen, from).iter().any(pins_on_file)
    }),
    fault("move-along-pin", |board, mv, foul| {
        foul.is_none() && matches!(mv, Move::Board { from, .. } if !pinners(board, from).is_empty())
    }),
    fault("pinned-piece-answers-check", |board, mv, foul| {
        if foul != Some(Foul::KingInCheck) || moves_king(board, mv) {
            return false;
        }
        let (before, after) = (board.checkers(board.turn), board.after(mv).checkers(board.turn));
        before.len() == 1 && !after.contains(&before[0])
    }),
    fault("blocking-drop", |board, mv, foul| {
        foul.is_none() && mv.is_drop() && board.in_check(board.turn)
    }),
    fault("forbidden-blocking-drop", |board, mv, foul| {
        let is_forbidden = mv.is_drop() && matches!(foul, Some(Foul::DeadPiece | Foul::TwoPawns));
        is_forbidden && board.in_check(board.turn) && is_safe(board, mv)
    }),
    fault("king-along-check", |board, mv, foul| {
        // The square behind the king looks safe as long as the king itself blocks the line.
        foul == Some(Foul::KingInCheck)
            && moves_king(board, mv)
            && board.attackers(mv.to(), board.turn.other()).is_empty()
    }),
];

fn is(board: &Board, square: Square, kind: char) -> bool {
    board.at(square).is_some_and(|piece| piece.kind == kind)
}

fn mover(board: &Board, mv: Move) -> Option<Piece> {
    if let Move::Board { from, .. } = mv { board.at(from) } else { None }
}

fn moves_king(board: &Board, mv: Move) -> bool {
    mover(board, mv).is_some_and(|piece| piece.kind == 'K')
}

fn is_safe(board: &Board, mv: Move) -> bool {
    !board.after(mv).in_check(board.turn)
}

/// The pieces of the side to move, other than its king, that attack `target`.
fn defenders(board: &Board, target: Square) -> Vec<Square> {
    let attackers = board.attackers(target, board.turn);
    attackers.into_iter().filter(|&from| !is(board, from, 'K')).collect()
}

/// The enemy pieces that would newly give check if the piece on `square` were lifted.
fn pinners(board: &Board, square: Square) -> Vec<Square> {
    let side = board.at(square).expect("a piece to lift").side;
    let mut lifted = board.clone();
    lifted.set(square, None);
    let checkers = board.checkers(side);
    lifted.checkers(side).into_iter().filter(|pinner| !checkers.contains(pinner)).collect()
}

/// Whether `mv` is a pawn drop that checks, and `test(from, to)` holds for all answers to it.
fn every_answer(board: &Board, mv: Move, test: impl Fn(Square, Square) -> bool) -> bool {
    let passes = |answer| matches!(answer, Move::Board { from, to, .. } if test(from, to));
    mv.is_pawn_drop()
        && board.gives_check(mv)
        && board.after(mv).legal_moves().into_iter().all(passes)
}
