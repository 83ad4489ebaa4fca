//! CSA's moves, such as `+7776FU`: the player, the two squares, and the piece as it arrives. An
//! evaluation's line is written so in every format.

use anyhow::{Result, bail, ensure};

use crate::board::{Color, IllegalMove, Move, PieceKind, Position, Square, excerpt};
use crate::formats::record::error::RecordError;
use crate::formats::record::model::Evaluation;
use crate::formats::record::notation::MoveError;

/// The square of a piece in hand.
pub const IN_HAND: &str = "00";

pub fn sign(color: Color) -> &'static str {
    ["+", "-"][color.index()]
}

pub fn parse_sign(text: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|&color| sign(color) == text)
}

pub const fn code(kind: PieceKind) -> &'static str {
    match kind {
        PieceKind::Pawn => "FU",
        PieceKind::Lance => "KY",
        PieceKind::Knight => "KE",
        PieceKind::Silver => "GI",
        PieceKind::Gold => "KI",
        PieceKind::Bishop => "KA",
        PieceKind::Rook => "HI",
        PieceKind::King => "OU",
        PieceKind::Tokin => "TO",
        PieceKind::PromotedLance => "NY",
        PieceKind::PromotedKnight => "NK",
        PieceKind::PromotedSilver => "NG",
        PieceKind::Horse => "UM",
        PieceKind::Dragon => "RY",
    }
}

#[inline]
pub fn parse_code(text: &str) -> Option<PieceKind> {
    const fn slot([first, second]: [u8; 2]) -> usize {
        first as usize % 32 * 32 + second as usize % 32
    }
    static KINDS: [Option<PieceKind>; 1024] = {
        let (mut kinds, mut index) = ([None; _], 0);
        while index < PieceKind::ALL.len() {
            let letters = code(PieceKind::ALL[index]).as_bytes();
            kinds[slot([letters[0], letters[1]])] = Some(PieceKind::ALL[index]);
            index += 1;
        }
        kinds
    };
    let letters @ [b'A'..=b'Z', b'A'..=b'Z'] = *text.as_bytes().as_array()? else { return None };
    KINDS[slot(letters)]
}

#[inline]
pub fn parse_square(text: &str) -> Option<Square> {
    let [file, rank] = *text.as_bytes() else { return None };
    Square::new(file.wrapping_sub(b'0'), rank.wrapping_sub(b'0'))
}

/// `mv`, which must start on a piece or be a drop.
pub fn move_text(position: &Position, mv: Move) -> String {
    let moved = mv.from().and_then(|from| position.piece_on(from)).map(|piece| piece.kind());
    sign(position.turn()).to_owned() + &unsigned_move_text(mv, moved)
}

/// The same without the player. `moved` is what stood on its origin.
pub fn unsigned_move_text(mv: Move, moved: Option<PieceKind>) -> String {
    let digits = |square: Option<Square>| square.map_or([0; 2], |one| [one.file(), one.rank()]);
    let arrives = if mv.is_promotion() { moved.and_then(PieceKind::promoted) } else { moved };
    let digits = [mv.from(), Some(mv.to())].into_iter().flat_map(digits);
    let piece = arrives.or(mv.dropped()).map_or("", code);
    digits.map(|digit| char::from(b'0' + digit)).chain(piece.chars()).collect()
}

/// Reads a move, which must be legal in `position`.
pub fn parse_move(position: &Position, text: &str) -> Result<Move> {
    let mv = read_move(position, text)?;
    position.play(mv).map_err(|rule| MoveError::Illegal(text.to_owned(), rule))?;
    Ok(mv)
}

/// Reads a move that may be illegal, but names the side to move and the piece that is there.
#[inline]
pub fn read_move(position: &Position, text: &str) -> Result<Move> {
    let parse = || {
        let (to, arrives) = (parse_square(text.get(3..5)?)?, parse_code(text.get(5..)?)?);
        match text.get(1..3)? {
            IN_HAND => Some((Move::drop(arrives, to)?, Some(true))),
            from => {
                let from = parse_square(from)?;
                let moved = position.piece_on(from).map(|piece| piece.kind());
                let promotes = moved.and_then(PieceKind::promoted) == Some(arrives);
                Some((Move::new(from, to, promotes), moved.map(|kind| promotes || kind == arrives)))
            }
        }
    };
    let (mv, names_piece) = parse().ok_or_else(|| RecordError::NotCsaMove(excerpt(text)))?;
    if let (Some(from), None) = (mv.from(), names_piece) {
        bail!(MoveError::Illegal(text.to_owned(), IllegalMove::NoPiece(from)));
    }
    ensure!(
        names_piece == Some(true) && text.as_bytes()[0] == sign(position.turn()).as_bytes()[0],
        "{text} names the wrong player or piece: that move is {}",
        move_text(position, mv)
    );
    Ok(mv)
}

/// The moves of `line` from `position`, as far as they are legal.
pub fn line_texts(mut position: Position, line: &[Move]) -> impl Iterator<Item = String> {
    line.iter().map_while(move |&mv| {
        let next = position.play(mv).ok()?;
        Some(move_text(&std::mem::replace(&mut position, next), mv))
    })
}

/// The score from Black's side, the expected moves and the nodes, as floodgate's comments have them.
pub fn evaluation_text(before: &Position, mv: Move, evaluation: &Evaluation) -> Option<String> {
    let Evaluation { score, line, nodes, .. } = evaluation;
    let is_black = before.turn() == Color::Black;
    let mut text = if is_black { *score } else { score.saturating_neg() }.to_string();
    text.extend(line_texts(before.play(mv).ok()?, line).map(|mv| format!(" {mv}")));
    text.extend(nodes.map(|nodes| format!(" #{nodes}")));
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;
    use crate::formats::record::csa::{parse_position, position_text};

    #[test]
    fn moves_and_positions_of_random_games_read_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10 {
            let mut position = Position::start();
            for _ in 0..200 {
                let text = position_text(&position);
                assert_eq!(parse_position(text.lines()).unwrap(), position, "{text}");
                let moves = position.legal_moves();
                for &mv in moves.iter() {
                    assert_eq!(
                        parse_move(&position, &move_text(&position, mv)).unwrap(),
                        mv,
                        "{position}"
                    );
                }
                let Some(&mv) = rng.choice(moves.iter()) else { break };
                position = position.play(mv).unwrap();
            }
        }
    }

    #[test]
    fn a_wrong_move_is_refused_with_its_reason() {
        let game: Game = "startpos moves 7g7f 3c3d".parse().unwrap();
        assert_eq!(parse_move(game.position(), "+8822UM").unwrap().to_string(), "8h2b+");
        for (text, reason) in [
            ("-2726FU", "wrong player or piece"),
            ("+8822RY", "that move is +8822KA"),
            ("+2726TO", "is illegal"),
            ("+0055FU", "is illegal"),
            ("+0055OU", "not a CSA move"),
            ("+27２6FU", "not a CSA move"),
            ("", "not a CSA move"),
        ] {
            let error = parse_move(game.position(), text).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
