//! Game records as training games, and back.

use std::io::{self, Read};

use crate::board::{Color, EnteringKingRule, Game};
use crate::formats::record::{Ending, Evaluation, Record};
use crate::formats::training::{GameReader, GamesError, PlayedGame, stored_score};

/// The main line, with 0 for each score that it lacks, and how many those are.
pub fn game_of(record: &Record, id: [u64; 2]) -> (PlayedGame, u64) {
    let (mut turn, mut unscored) = (record.start.turn(), 0);
    let mut moves = Vec::with_capacity(record.main.moves.len());
    for played in &record.main.moves {
        let score = played.notes.score();
        unscored += u64::from(score.is_none());
        let sign = if turn == Color::Black { 1 } else { -1 };
        moves.push((played.mv, sign * stored_score(score.unwrap_or(0))));
        turn = !turn;
    }
    (PlayedGame { id, start: record.start, moves, winner: record.winner() }, unscored)
}

/// Each game of a `.games` file, with its scores as comments.
pub fn records_of(input: impl Read) -> impl Iterator<Item = io::Result<Record>> {
    let mut reader = GameReader::new(input).map_err(Some);
    let next = move || match &mut reader {
        Ok(reader) => {
            reader.read().and_then(|game| game.as_ref().map(record_of).transpose()).transpose()
        }
        Err(error) => error.take().map(Err),
    };
    std::iter::from_fn(next).map(|read| read.map_err(io::Error::other))
}

fn record_of(played: &PlayedGame) -> Result<Record, GamesError> {
    let mut game = Game::new(played.start);
    for &(mv, _) in &played.moves {
        game.play(mv).map_err(|rule| GamesError::Illegal(mv, game.position().to_string(), rule))?;
    }
    let mut record = Record::from_game(&game, Some(ending(&game, played.winner)));
    for (recorded, &(_, score)) in record.main.moves.iter_mut().zip(&played.moves) {
        recorded.evaluation =
            Some(Evaluation { score: score.into(), line: Vec::new(), nodes: None, depth: None });
    }
    Ok(record)
}

/// The data says only who won, so this is the likeliest ending that has that winner.
fn ending(game: &Game, winner: Option<Color>) -> Ending {
    let position = game.position();
    match (game.outcome(), winner) {
        (Some(outcome), _) if outcome.winner() == winner => outcome.into(),
        (_, None) => Ending::Draw,
        (_, Some(winner)) if winner != position.turn() => Ending::Resignation,
        _ if position.declaration(EnteringKingRule::default()).is_ok() => Ending::Declaration,
        (_, Some(winner)) => Ending::Foul(!winner),
    }
}
