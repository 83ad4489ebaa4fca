//! The mates that were on the board in reviewed games, as proper mating problems (tsume).

mod compose;
mod page;

use std::collections::HashSet;

use anyhow::Result;

use super::Review;
use super::problems::is_player;
use crate::board::{Game, Position};
use crate::engine::mate::Solver;
use crate::formats::record::{Ending, Record};
use crate::tools::language::{Language, say};
use crate::util::text::one_line;
use crate::util::workers::share_out_watched;
use compose::{Attempt, Composer};

pub use page::{html, is_page};

/// Every search is short, and begins by clearing it.
const SOLVER_MEGABYTES: usize = 4;

pub struct Tsume<'a> {
    /// Black attacks.
    solution: Game,
    /// For each of the attacker's turns, what becomes of every check.
    attempts: Vec<Vec<Attempt>>,
    review: &'a Review,
    /// How many moves of the game came before the mate.
    ply: usize,
}

/// The problems of `player`, or of both sides, the shortest first. `after_game` is called as each
/// game is done.
pub fn collect<'a>(
    reviews: &'a [Review],
    player: Option<&str>,
    threads: usize,
    after_game: impl FnMut() -> Result<()>,
) -> Result<Vec<Tsume<'a>>> {
    let composer = |_| Ok(Composer(Solver::new(SOLVER_MEGABYTES)?));
    let mut composers =
        (0..threads.min(reviews.len())).map(composer).collect::<Result<Vec<_>>>()?;
    let work = |composer: &mut _, review: &&'a Review| Ok(of_game(composer, review, player));
    let by_game = share_out_watched(&mut composers, &Vec::from_iter(reviews), work, after_game)?;
    let (mut all, mut seen) = (Vec::from_iter(by_game.into_iter().flatten()), HashSet::new());
    all.retain(|tsume| seen.insert(tsume.start().key()));
    all.sort_by_key(Tsume::plies);
    Ok(all)
}

/// A mate stays on the board for some turns, whether it is played or missed, and counts once.
fn of_game<'a>(
    composer: &mut Composer,
    review: &'a Review,
    player: Option<&str>,
) -> Vec<Tsume<'a>> {
    let (mut found, mut tried) = (Vec::<Tsume>::new(), HashSet::new());
    for (ply, assessment) in review.assessments.iter().enumerate() {
        if let Some(line) = &assessment.mate
            && player.is_none_or(|player| is_player(player, &review.record, assessment.turn))
            && let Some(solution) =
                composer.compose(&review.game.positions()[ply], line, &mut tried)
            && !found.iter().any(|other| other.solution.moves().ends_with(solution.moves()))
        {
            found.retain(|other| !solution.moves().ends_with(other.solution.moves()));
            found.push(Tsume { attempts: composer.attempts(&solution), solution, review, ply });
        }
    }
    found
}

impl Tsume<'_> {
    fn start(&self) -> &Position {
        &self.solution.positions()[0]
    }

    fn plies(&self) -> usize {
        self.solution.moves().len()
    }

    /// It sorts by length, and no other problem has it, so a collection can grow from run to run.
    pub fn file_name(&self) -> String {
        let mark = crc32fast::hash(self.start().to_string().as_bytes());
        format!("mate-{:02}-{mark:08x}.kif", self.plies())
    }

    fn title(&self, language: Language) -> String {
        say!(language, "tsume-title", plies = self.plies())
    }

    /// Whether the attacker kept the mate to the end of the game, and won.
    fn is_played(&self) -> bool {
        let (review, attacker) = (self.review, self.review.assessments[self.ply].turn);
        let mut turns = review.judgements.iter().skip(self.ply).step_by(2);
        review.record.winner() == Some(attacker) && turns.all(|turn| turn.mark().is_none())
    }

    /// The game and the move that it comes from.
    fn source(&self, language: Language) -> String {
        let Review { record, source, .. } = self.review;
        let file = source.as_ref().and_then(|(path, _)| path.file_name());
        let names = record.names.iter().filter(|name| !name.is_empty()).cloned();
        let game =
            Vec::from_iter(file.map(|name| name.display().to_string()).into_iter().chain(names));
        let game = one_line(&game.join(&say!(language, "review-comma")));
        let id = if self.is_played() { "tsume-played" } else { "tsume-missed" };
        say!(language, id, game = game, number = self.review.move_number(self.ply))
    }

    pub fn record(&self, language: Language) -> Record {
        let mut record = Record::from_game(&self.solution, Some(Ending::Mated));
        record.add_header("作品名", &self.title(language));
        record.add_header("出典", &self.source(language));
        record.add_header("手数", &self.plies().to_string());
        record
    }
}
