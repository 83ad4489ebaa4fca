//! Which position of a record is the problem.

use anyhow::{Result, ensure};

use crate::board::Game;
use crate::engine::mate::batch::{NoKing, Problem, Question, TakenFrom};
use crate::engine::mate::is_defenders_turn;
use crate::formats::record::{Record, RecordFile, named, parse_usi};
use crate::util::text::one_line;

/// The problem that a position in USI or SFEN gives.
pub fn of_position(text: &str, question: Question) -> Result<Problem> {
    problem(&parse_usi(text)?, None, true, question)
}

/// At least one. A whole file is read first, so that a bad line is refused before any time goes to
/// solving.
pub fn of_file(file: &RecordFile, question: Question) -> Result<Vec<Problem>> {
    let (mut problems, is_usi) = (Vec::new(), file.is_usi());
    file.for_each(|line, record| {
        problems.push(problem(&record, Some(line), is_usi, question)?);
        Ok(())
    })?;
    Ok(problems)
}

/// In USI the moves lead to the problem. In a record they may instead be its solution.
fn problem(
    record: &Record,
    line: Option<usize>,
    is_usi: bool,
    question: Question,
) -> Result<Problem> {
    let game = record.game();
    let taken_from = (!is_usi && !game.moves().is_empty()).then(|| taken_from(&game, question));
    let position = match taken_from {
        Some(TakenFrom::Start | TakenFrom::StartDespite(_)) => record.start,
        Some(TakenFrom::End(_)) | None => *game.position(),
    };
    let (attacker, defender) = (position.turn(), !position.turn());
    let is_for_mate = matches!(question, Question::Mate { .. });
    ensure!(
        position.king(defender).is_some() || (is_for_mate && is_defenders_turn(&position)),
        NoKing(attacker)
    );
    let composers_line = matches!(taken_from, Some(TakenFrom::Start)).then(|| {
        // A solution ends with a check.
        let mut checks = game.positions().iter().enumerate().skip(first_check(&game)).step_by(2);
        game.moves()[..checks.next_back().map_or(0, |(ply, _)| ply)].to_vec()
    });
    Ok(Problem { position, composers_line, taken_from, line, note: record.title().map(one_line) })
}

/// After how many moves the attacker has first checked, if `game` is a solution.
fn first_check(game: &Game) -> usize {
    usize::from(!is_defenders_turn(&game.positions()[0]))
}

fn taken_from(game: &Game, question: Question) -> TakenFrom {
    let (positions, end) = (game.positions(), game.position());
    let mut attacks = (first_check(game)..positions.len()).step_by(2);
    match (question, attacks.find(|&ply| !positions[ply].is_in_check())) {
        // A diagram poses a problem, and a game leads to one.
        (Question::Brinkmate { .. }, _) if named(&positions[0]).is_none() => TakenFrom::Start,
        (Question::Mate { .. }, None) => TakenFrom::Start,
        (Question::Mate { .. }, Some(ply)) if end.king(!end.turn()).is_none() => {
            TakenFrom::StartDespite(ply)
        }
        _ => TakenFrom::End(game.moves().len()),
    }
}
