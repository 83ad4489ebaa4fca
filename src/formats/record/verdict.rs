//! How a game ended, where a site's record has no line for it.

use super::model::Ending;
use crate::board::{Color, IllegalMove, Move, Piece, Position, Setup, Square};

/// Reads the comment that lishogi puts on the last move, such as `Gote resigns.`
pub fn parse_sentence(comment: &str, turn: Color) -> Option<Ending> {
    let sentence = comment.trim().strip_suffix('.')?;
    match sentence {
        "Game was aborted" | "Game was adjourned" => return Some(Ending::Interrupted),
        "The game is a draw" => return Some(Ending::Draw),
        "The game is a draw due to repetition" => return Some(Ending::Repetition),
        _ => {}
    }
    let (side, words) = sentence.split_once(' ')?;
    let side = match side {
        "Sente" | "Shitate" => Color::Black,
        "Gote" | "Uwate" => Color::White,
        _ => return None,
    };
    let (ending, loser) = match words {
        "resigns" => (Ending::Resignation, side),
        "left the game" => (Ending::Disconnection, side),
        "made an illegal move" => (Ending::IllegalMove, side),
        "lost due to perpetual check" => (Ending::Foul(side), side),
        "wins" => (Ending::Resignation, !side),
        "wins on time" => (Ending::TimeUp, !side),
        "wins by checkmate" | "wins by stalemate" => (Ending::Mated, !side),
        "wins by try rule" => (Ending::Try, !side),
        "wins by impasse" => (Ending::Declaration, !side),
        // lishogi names the loser here, who never made a first move.
        "wins by forfeit" => (Ending::Absence(turn), turn),
        _ => return None,
    };
    // Most endings name the loser only through the turn.
    Some(if ending.winner(turn) == Some(!loser) { ending } else { Ending::Foul(loser) })
}

/// Whether `foul` leaves its king in check, and the move that `read` makes of the board after it
/// takes that king. On Shogi Club 24, such a game goes on until then.
pub fn takes_king(
    before: &Position,
    foul: Move,
    read: impl FnOnce(&Position) -> Option<Move>,
) -> bool {
    let capture = || {
        (before.play(foul) == Err(IllegalMove::KingInCheck)).then_some(())?;
        let (offender, moved) = (before.turn(), before.mover(foul).kind());
        let king = before.king(offender)?;
        let king: Square = if foul.from() == Some(king) { foul.to() } else { king };
        let arrives = if foul.is_promotion() { moved.promoted()? } else { moved };
        // No position has a king that can be taken, so it is left off the board.
        let mut setup = Setup::new(!offender);
        for (square, piece) in before.pieces().filter(|&(square, _)| Some(square) != foul.from()) {
            setup.place(square, Some(piece));
        }
        setup.place(foul.to(), Some(Piece::new(offender, arrives)));
        setup.place(king, None);
        let after = Position::try_from(&setup).ok()?;
        let mv = read(&after).filter(|mv| mv.to() == king)?;
        let from = mv.from()?;
        Some(after.piece_on(from)?.color() != offender && after.attacks_from(from).contains(king))
    };
    capture() == Some(true)
}
