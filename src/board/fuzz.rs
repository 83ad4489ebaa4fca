//! The fuzz target for positions and moves.

use super::setup::MAX_MOVE_NUMBER;
use super::{Game, Position};

/// A position, with or without moves, reads back as it is written, and so does each one after it.
pub fn sfen(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let Ok(game) = text.parse::<Game>().or_else(|_| text.parse().map(Game::new)) else {
        return false;
    };
    assert_eq!(game.to_string().parse::<Game>().unwrap().positions(), game.positions());
    game.outcome();
    let position = game.position();
    // A game may go on past the last number that one may start from.
    if position.move_number() >= MAX_MOVE_NUMBER {
        return true;
    }
    assert_eq!(super::perft(position, 1), Ok(position.legal_moves().len() as u64));
    for mv in position.legal_moves().into_iter().step_by(16) {
        assert_eq!(mv.to_string().parse(), Ok(mv));
        let played = position.play(mv).unwrap();
        let fresh: Position = played.to_string().parse().unwrap();
        assert_eq!((fresh, fresh.key()), (played, played.key()));
    }
    true
}
