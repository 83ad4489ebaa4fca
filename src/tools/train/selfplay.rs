//! Playing one game against ourselves.

use anyhow::Result;

use super::game_file::PlayedGame;
use super::starts::{self, Kind};
use crate::board::{Color, Game};
use crate::engine::Engine;

const MAX_PLIES: usize = 400;
/// A game is given up when both sides have seen this score for this many plies in a row.
const DECISIVE_CENTIPAWNS: i32 = 3000;
const DECISIVE_PLIES: i32 = 6;
/// The games that are played to the end anyway, so that mating attacks are learned.
const PLAYED_OUT_PERCENT: u8 = 15;
/// What a file records for a win that the search has proved.
const WON: i32 = 32_000;

#[derive(Clone, Copy)]
pub struct Selfplay<'a> {
    pub seed: u64,
    pub nodes: u64,
    /// Lines for some games to start within.
    pub openings: &'a [Game],
}

impl Selfplay<'_> {
    /// The same settings, number and engine always give the same game.
    pub fn play(self, engine: &mut Engine, number: u64) -> Result<PlayedGame> {
        let mut random =
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ number).fork();
        engine.new_game();
        let (start, kind) = starts::choose(&mut random, engine, self.openings)?;
        let is_played_out = kind != Kind::Even || random.u8(..100) < PLAYED_OUT_PERCENT;
        let (mut game, mut moves) = (Game::new(start), Vec::new());
        game.rules = engine.rules();
        // The plies for which Black has been winning, or, if negative, White.
        let mut streak: i32 = 0;
        let winner = loop {
            let (position, us) = (*game.position(), game.position().turn());
            if let Some(outcome) = game.outcome() {
                break outcome.winner();
            } else if position.declaration(game.rules.entering_king).is_ok() {
                break Some(us);
            } else if streak.abs() >= DECISIVE_PLIES && !is_played_out {
                break Some(if streak > 0 { Color::Black } else { Color::White });
            } else if moves.len() >= MAX_PLIES {
                break None;
            }
            let line = engine.best_line(&game, self.nodes)?;
            let score = line.score.centipawns().clamp(-WON, WON);
            let leader = score / DECISIVE_CENTIPAWNS * if us == Color::Black { 1 } else { -1 };
            streak = leader.signum() + if leader * streak > 0 { streak } else { 0 };
            moves.push((line.pv[0], score as i16));
            game.play(line.pv[0])?;
        };
        Ok(PlayedGame { id: [self.seed, number], start, moves, winner })
    }
}
