//! Sharing a game's positions among the analysers, and looking again where the value drops.

use anyhow::{Context, Result};

use super::Review;
use super::analyser::{Analyser, Assessment};
use super::judgement::Judgement;
use crate::board::Game;
use crate::formats::record::Record;
use crate::util::workers::share_out;

/// In one game. Every position is searched with its whole history.
pub const MAX_MOVES: usize = 2000;
/// How many times the nodes a re-search gets.
const RESEARCH_FACTOR: u64 = 3;

/// Work, in which the first look at a position counts as 1.
pub enum Progress {
    /// Beyond the first looks.
    Added(u64),
    Done(u64),
}

/// Reviews the main line of `record`, with a first look of `nodes` at each position.
pub fn study(
    record: Record,
    analysers: &mut [Analyser],
    nodes: u64,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Review> {
    let mut game = record.game();
    game.rules = analysers.first().context("there is no thread to analyse with")?.rules();
    let mut look = |plies: &[usize], effort: u64| {
        share_out(analysers, plies, |analyser, &ply| {
            let assessment = assess(&game, ply, analyser, nodes.saturating_mul(effort));
            progress(Progress::Done(effort));
            assessment
        })
    };
    let mut unconfirmed: Vec<_> = (0..game.positions().len()).collect();
    let mut assessments = look(&unconfirmed, 1)?;
    // A deeper value can put the move next to it in doubt, so this goes on until none is.
    loop {
        let is_doubted = |ply: usize| {
            let mover = game.positions()[ply].turn();
            let (before, after) = (&assessments[ply], &assessments[ply + 1]);
            Judgement::of(mover, game.moves()[ply], before, after).is_doubtful()
        };
        let is_wanted = |ply: &mut usize| {
            (*ply > 0 && is_doubted(*ply - 1)) || (*ply < game.moves().len() && is_doubted(*ply))
        };
        let plies: Vec<_> = unconfirmed.extract_if(.., is_wanted).collect();
        if plies.is_empty() {
            break;
        }
        progress(Progress::Added(plies.len() as u64 * RESEARCH_FACTOR));
        for (&ply, assessment) in plies.iter().zip(look(&plies, RESEARCH_FACTOR)?) {
            assessments[ply] = assessment;
        }
    }
    Ok(Review::new(record, game, assessments))
}

fn assess(game: &Game, ply: usize, analyser: &mut Analyser, nodes: u64) -> Result<Assessment> {
    // Only the last position can end the game: some records play on past a repetition.
    if let Some(outcome) = game.outcome().filter(|_| ply == game.moves().len()) {
        return Ok(Assessment::decided(outcome.winner(), game.position().turn()));
    }
    let mut so_far = game.clone();
    while so_far.moves().len() > ply {
        so_far.undo();
    }
    analyser.assess(&so_far, nodes)
}
