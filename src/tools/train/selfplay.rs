//! Playing games against ourselves.

use std::path::Path;

use anyhow::{Context, Result};

use super::starts::{self, Kind, Openings};
use crate::board::{Color, Game};
use crate::engine::{Engine, Limits};
use crate::formats::training::{GameWriter, PlayedGame, stored_score};
use crate::tools::arena::Shard;
use crate::util::workers::run_queue;

const MAX_PLIES: usize = 400;
/// A game is given up when both sides have seen this score for this many plies in a row.
const DECISIVE_CENTIPAWNS: i32 = 1500;
const DECISIVE_PLIES: i32 = 2;
/// The games that are played to the end anyway, so that mating attacks are learned.
const PLAYED_OUT_PERCENT: u8 = 10;

#[derive(Clone, Copy)]
pub struct Selfplay<'a> {
    pub seed: u64,
    pub nodes: u64,
    pub openings: &'a Openings,
}

impl Selfplay<'_> {
    /// The same settings, number and engine always give the same game.
    fn play(self, engine: &mut Engine, number: u64) -> Result<PlayedGame> {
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
            // Or a start that comes up again would give the same game, which teaches nothing new
            // and, if it is held out, rewards a network that knows it by heart.
            let nodes = self.nodes as f64 * (0.5 + random.f64());
            let lines = engine.analyse(&game, Limits::soft(nodes as u64))?;
            let line = lines.first().context("the search could judge no move")?;
            let score = stored_score(line.score.centipawns());
            let leader =
                i32::from(score) / DECISIVE_CENTIPAWNS * if us == Color::Black { 1 } else { -1 };
            streak = leader.signum() + if leader * streak > 0 { streak } else { 0 };
            moves.push((line.pv[0], score));
            game.play(line.pv[0])?;
        };
        Ok(PlayedGame { id: [self.seed, number], start, moves, winner })
    }
}

/// One shard of a run of games, and the file that they go to.
pub struct SelfplayRun<'a> {
    pub selfplay: Selfplay<'a>,
    pub file: &'a Path,
    pub games: u64,
    pub shard: Shard,
}

impl SelfplayRun<'_> {
    /// Plays the games that the file lacks, one at a time on each of `engines`, and gives their
    /// positions. `progress` is told how many are done, and how many there are.
    pub fn play(&self, engines: &mut [Engine], mut progress: impl FnMut(u64, u64)) -> Result<u64> {
        let unwritable = || format!("cannot add games to {}", self.file.display());
        let mut writer = GameWriter::open(self.file).with_context(unwritable)?;
        let done = std::mem::take(&mut writer.done);
        let numbers = || {
            self.shard
                .numbers(self.games)
                .filter(|&number| !done.contains(&[self.selfplay.seed, number]))
        };
        let (total, mut games, mut positions) = (numbers().count() as u64, 0, 0);
        let play = |engine: &mut Engine, number| self.selfplay.play(engine, number);
        run_queue(engines, numbers(), play, |game| {
            writer.append(&game).with_context(unwritable)?;
            (games, positions) = (games + 1, positions + game.moves.len() as u64);
            progress(games, total);
            Ok(())
        })?;
        Ok(positions)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::Position;

    #[test]
    fn games_from_one_start_differ() {
        let file = tempfile::NamedTempFile::with_suffix(".usi").unwrap();
        std::fs::write(&file, "startpos").unwrap();
        let openings = Openings::read(&[file.path().into()], None).unwrap();
        let (selfplay, mut engine) =
            (Selfplay { seed: 1, nodes: 200, openings: &openings }, Engine::new(|_| {}));
        let games = Vec::from_iter(
            (0..30)
                .map(|number| selfplay.play(&mut engine, number).unwrap())
                .filter(|game| game.start == Position::start())
                .map(|game| Vec::from_iter(game.moves.iter().map(|&(mv, _)| mv))),
        );
        assert!(games.len() >= 5, "{}", games.len());
        assert_eq!(HashSet::<_>::from_iter(&games).len(), games.len());
    }
}
