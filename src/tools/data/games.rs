//! Joining positions into games, and writing those.

use std::io::Write;

use anyhow::Result;

use crate::board::Position;
use crate::formats::training::{Entry, MAX_MOVES, PlayedGame, write_games};

/// The seed in the id of a game that self-play did not make.
pub const FOREIGN: u64 = u64::MAX;

/// A position goes on with the game before it if the last move leads to it, and the winner is the same.
pub struct GameJoiner<W> {
    output: W,
    /// The game so far, where it leads, and the id that its positions came with.
    open: Option<(PlayedGame, Position, Option<[u64; 2]>)>,
    games: u64,
}

impl<W: Write> GameJoiner<W> {
    pub fn new(mut output: W) -> Result<Self> {
        write_games(&mut output, [])?;
        Ok(Self { output, open: None, games: 0 })
    }

    /// Says whether `entry` had a legal move, without which it is left out. `id` is that of its game,
    /// if it is from one.
    pub fn push(&mut self, entry: &Entry, id: Option<[u64; 2]>) -> Result<bool> {
        let Some((mv, after)) = entry.mv.and_then(|mv| Some((mv, entry.position.play(mv).ok()?)))
        else {
            return Ok(false);
        };
        if let Some((game, end, open_id)) = &mut self.open
            && (*end, game.winner, *open_id) == (entry.position, entry.winner(), id)
            && game.moves.len() < MAX_MOVES
        {
            game.moves.push((mv, entry.score));
            *end = after;
        } else {
            self.close()?;
            let game = PlayedGame {
                id: id.unwrap_or([FOREIGN, self.games]),
                start: entry.position,
                moves: vec![(mv, entry.score)],
                winner: entry.winner(),
            };
            self.open = Some((game, after, id));
        }
        Ok(true)
    }

    pub fn close(&mut self) -> Result<()> {
        if let Some((game, ..)) = self.open.take() {
            self.output.write_all(&game.encode()?)?;
            self.games += 1;
        }
        Ok(())
    }
}
