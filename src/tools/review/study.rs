//! Sharing a game's positions among the analysers, and making sure of each mark.

use anyhow::{Context, Result};

use super::Review;
use super::analyser::Analyser;
use super::assessment::{Assessment, Candidate};
use super::judgement::Judgement;
use super::propagation::propagate;
use crate::board::{Game, Move};
use crate::formats::record::Record;
use crate::util::workers::share_out;

/// How many times the nodes a re-search gets.
const RESEARCH_FACTOR: u64 = 3;

/// Work, in which the first search of a position counts as 1.
pub enum Progress {
    /// Beyond the first searches.
    Added(u64),
    Done(u64),
}

/// Reviews the main line of `record`, with a first search of `nodes` in each position.
///
/// A mark stands only after the positions on both sides of its move have been re-searched, and the
/// better move has been played and searched as deeply. Each result can put another move in doubt,
/// so this goes on until none is.
pub fn study(
    record: Record,
    analysers: &mut [Analyser],
    nodes: u64,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Review> {
    let mut game = record.game();
    game.rules = analysers.first().context("there is no thread to analyse with")?.rules();
    let search = |analysers: &mut [Analyser], plies: &[usize], factor: u64| {
        share_out(analysers, plies, |analyser, &ply| {
            let assessment = assess(&game, ply, analyser, nodes.saturating_mul(factor));
            progress(Progress::Done(factor));
            assessment
        })
    };
    let mut searched_once: Vec<_> = (0..game.positions().len()).collect();
    let mut searched = search(analysers, &searched_once, 1)?;
    loop {
        let assessments = propagate(&game, searched.clone());
        let is_marked = |ply: usize| {
            let judge = |&mv| Judgement::of(mv, &assessments[ply], &assessments[ply + 1]);
            game.moves().get(ply).map(judge).is_some_and(|judgement| judgement.mark().is_some())
        };
        let is_next_to_mark =
            |&mut ply: &mut usize| is_marked(ply) || ply > 0 && is_marked(ply - 1);
        let plies: Vec<_> = searched_once.extract_if(.., is_next_to_mark).collect();
        if !plies.is_empty() {
            progress(Progress::Added(plies.len() as u64 * RESEARCH_FACTOR));
            for (&ply, assessment) in plies.iter().zip(search(analysers, &plies, RESEARCH_FACTOR)?)
            {
                searched[ply] = assessment;
            }
            continue;
        }
        let marked = (0..game.moves().len()).filter(|&ply| is_marked(ply));
        let better: Vec<_> =
            marked.filter_map(|ply| Some((ply, unverified(&assessments[ply])?))).collect();
        if better.is_empty() {
            return Ok(Review::new(record, game, assessments));
        }
        progress(Progress::Added(better.len() as u64));
        let verified = share_out(analysers, &better, |analyser, &(ply, mv)| {
            let candidate = verify(&game, ply, mv, analyser, nodes.saturating_mul(RESEARCH_FACTOR));
            progress(Progress::Done(1));
            candidate
        })?;
        for (&(ply, _), candidate) in better.iter().zip(verified) {
            searched[ply].verified.push(candidate);
        }
    }
}

/// The best move, if only this position's own search speaks for it.
fn unverified(assessment: &Assessment) -> Option<Move> {
    let mv = assessment.candidates.first().filter(|best| best.value.winner().is_none())?.line[0];
    assessment.verified.iter().all(|candidate| candidate.line[0] != mv).then_some(mv)
}

fn first_moves(game: &Game, plies: usize) -> Game {
    let mut start = game.clone();
    while start.moves().len() > plies {
        start.undo();
    }
    start
}

fn decided(game: &Game) -> Option<Assessment> {
    Some(Assessment::decided(game.outcome()?.winner(), game.position().turn()))
}

fn assess(game: &Game, ply: usize, analyser: &mut Analyser, nodes: u64) -> Result<Assessment> {
    // Only the last position can end the game: some records play on past a repetition.
    match (ply == game.moves().len()).then(|| decided(game)).flatten() {
        Some(assessment) => Ok(assessment),
        None => analyser.assess(&first_moves(game, ply), nodes),
    }
}

fn verify(
    game: &Game,
    ply: usize,
    mv: Move,
    analyser: &mut Analyser,
    nodes: u64,
) -> Result<Candidate> {
    let mut variation = first_moves(game, ply);
    variation.play(mv)?;
    let after = decided(&variation).map_or_else(|| analyser.assess_best(&variation, nodes), Ok)?;
    Ok(Candidate::leading_to(mv, &after))
}
