//! Naming the rule behind a move that another engine wrongly lists or omits.

use std::collections::HashSet;

use crate::board::{Bitboard, IllegalMove, Move, Piece, PieceKind, Position, Square};

/// `rule`, made more exact where a generator can break it in several ways.
pub fn why_illegal(position: &Position, mv: Move, rule: IllegalMove) -> String {
    if rule != IllegalMove::KingInCheck {
        return rule.to_string();
    }
    let threats = position.threats();
    let detail = match mv.from() {
        Some(from) if position.king(position.turn()) == Some(from) => "it steps into an attack",
        _ if threats.checkers.len() > 1 => "only the king can answer a double check",
        Some(from) if threats.blockers.contains(from) => "the piece is pinned",
        _ => "the move neither takes the checker nor blocks it",
    };
    format!("{rule}: {detail}")
}

/// The likeliest rule to have been missed by an engine that gave `listed` without the legal `mv`.
pub fn why_legal(position: &Position, mv: Move, listed: &HashSet<Move>) -> String {
    match mv.from() {
        Some(from) => why_it_may_move(position, from, mv, listed),
        None => why_it_may_drop(position, mv),
    }
}

fn why_it_may_move(position: &Position, from: Square, mv: Move, listed: &HashSet<Move>) -> String {
    let (kind, after) = (position.mover(mv).kind(), position.after(mv));
    let has_twin = listed.contains(&Move::new(from, mv.to(), !mv.is_promotion()));
    let ends_in_zone = Bitboard::far_ranks(position.turn(), 3).contains(mv.to());
    let mates = after.is_in_check() && after.legal_moves().is_empty();
    let rule = if kind == PieceKind::Pawn && !mv.is_promotion() && mates {
        "a pawn on the board may give mate"
    } else if has_twin && !mv.is_promotion() {
        "promotion is optional"
    } else if has_twin && ends_in_zone {
        "a piece may promote in the last three ranks"
    } else if has_twin {
        "a piece may promote as it leaves the last three ranks"
    } else if kind == PieceKind::King {
        "the king may step to any square that is not attacked"
    } else if position.is_in_check() {
        "a piece may take or block the checker"
    } else if position.threats().blockers.contains(from) {
        "a pinned piece may move along the line of the pin"
    } else {
        return format!("the {kind} is not pinned, and moves that way");
    };
    rule.to_owned()
}

fn why_it_may_drop(position: &Position, mv: Move) -> String {
    let (kind, after) = (position.mover(mv).kind(), position.after(mv));
    let promoted_pawn = Piece::new(position.turn(), PieceKind::Pawn).promoted_if(true);
    let shares_file = |(square, piece): (Square, Piece)| {
        piece == promoted_pawn && square.file() == mv.to().file()
    };
    match (kind, after.legal_moves().first()) {
        (PieceKind::Pawn, Some(answer)) if after.is_in_check() => {
            format!("a pawn drop may give check if it is not mate, and {answer} answers it")
        }
        (_, None) if after.is_in_check() => {
            "any piece but a pawn may be dropped to mate".to_owned()
        }
        _ if position.is_in_check() => "a drop may block a check".to_owned(),
        (PieceKind::Pawn, _) if position.pieces().any(shares_file) => {
            "a promoted pawn does not count toward two pawns on a file".to_owned()
        }
        (PieceKind::Pawn, _) => {
            "a pawn may be dropped on a file where its side has none".to_owned()
        }
        _ => format!("a {kind} may be dropped on any empty square from which it can move"),
    }
}
