//! Sharing a game's positions among the analysers, and making sure of each mark.

use anyhow::Result;

use super::Review;
use super::analyser::Analyser;
use super::assessment::{Assessment, Candidate};
use super::judgement::Judgement;
use super::propagation::propagate;
use crate::board::{Game, Move};
use crate::formats::record::Record;
use crate::util::workers::share_out_watched;

/// How many times the nodes a re-search gets.
const RESEARCH_FACTOR: u64 = 3;

/// A review's work, in which the first search of a position counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// So far.
    pub done: u64,
    /// At first one for each position. It grows as doubtful moves are searched again.
    pub total: u64,
}

/// The analysers, and whoever watches them. An error of `watch` ends the work.
struct Team<'a, F> {
    analysers: &'a mut [Analyser],
    progress: Progress,
    watch: F,
}

impl<F: FnMut(Progress) -> Result<()>> Team<'_, F> {
    /// Does `work` on each of `jobs`, which counts as `cost`.
    fn share<J: Sync, R: Send>(
        &mut self,
        jobs: &[J],
        cost: u64,
        work: impl Fn(&mut Analyser, &J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.progress.total += cost * jobs.len() as u64;
        (self.watch)(self.progress)?;
        share_out_watched(self.analysers, jobs, work, || {
            self.progress.done += cost;
            (self.watch)(self.progress)
        })
    }
}

/// Reviews the main line of `record`, with a first search of `nodes` in each position. There
/// must be an analyser.
///
/// A mark stands only after the positions on both sides of its move have been re-searched, and the
/// better move has been played and searched as deeply. Each result can put another move in doubt,
/// so this goes on until none is.
pub fn study(
    record: Record,
    analysers: &mut [Analyser],
    nodes: u64,
    watch: impl FnMut(Progress) -> Result<()>,
) -> Result<Review> {
    let mut game = record.game();
    game.rules = analysers[0].rules();
    let mut team = Team { analysers, progress: Progress { done: 0, total: 0 }, watch };
    let search = |team: &mut Team<_>, plies: &[usize], factor: u64| {
        team.share(plies, factor, |analyser, &ply| {
            assess(&game, ply, analyser, nodes.saturating_mul(factor))
        })
    };
    let mut searched_once: Vec<_> = (0..game.positions().len()).collect();
    let mut searched = search(&mut team, &searched_once, 1)?;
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
            for (&ply, assessment) in plies.iter().zip(search(&mut team, &plies, RESEARCH_FACTOR)?)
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
        let verified = team.share(&better, 1, |analyser, &(ply, mv)| {
            verify(&game, ply, mv, analyser, nodes.saturating_mul(RESEARCH_FACTOR))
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
