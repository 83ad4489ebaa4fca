//! Solutions as records, with their variations.

use crate::board::Move;
use crate::engine::mate::batch::{Problem, Solution};
use crate::engine::mate::{BrinkmateAnswer, DefenceKind, OtherMateKind, Refutation};
use crate::formats::record::{Ending, Notes, Record, RecordedMove, Variation};
use crate::tools::language::{Language, say};
use crate::tools::mate::text::{better_defence, other_mate};

/// KIF's header for the name of a problem.
const TITLE: &str = "作品名";
/// The messages that are written as comments, besides the kinds of variation.
const WORDS: [&str; 3] = ["brinkmate-word", "mate-no-solution", "mate-unknown"];

pub fn of(problem: &Problem, solution: &Solution, language: Language) -> Record {
    let mut record = Record::new(problem.position);
    record.add_header(TITLE, problem.note.as_deref().unwrap_or_default());
    let line = solution.check.as_ref().map_or(solution.line(), |check| &check.line);
    let is_solved = matches!(solution.answer, BrinkmateAnswer::Mate(_)) && line == solution.line();
    let is_refuted = solution.variations.iter().any(|other| other.ply == line.len());
    record.main = variation(line, (is_solved || solution.check.is_some()) && !is_refuted, None);
    match (&solution.answer, record.main.moves.last_mut()) {
        (BrinkmateAnswer::Brinkmate(_), Some(last)) => {
            last.notes.comments.push(say!(language, "brinkmate-word"))
        }
        (BrinkmateAnswer::NoBrinkmate, _) => {
            record.notes.comments.push(say!(language, "mate-no-solution"))
        }
        (BrinkmateAnswer::Unknown, _) => record.notes.comments.push(say!(language, "mate-unknown")),
        _ => {}
    }

    let mut add = |ply, variation| record.main.variations.entry(ply).or_default().push(variation);
    for other in solution.check.iter().flat_map(|check| &check.other_mates) {
        let mates = other.kind == OtherMateKind::Cook;
        add(other.ply, variation(&other.line, mates, Some(other_mate(language, other.kind))));
    }
    for other in &solution.variations {
        let mates = matches!(other.kind, DefenceKind::Mated | DefenceKind::Longer);
        add(other.ply, variation(&other.line, mates, better_defence(language, other.kind)));
    }
    for (defence, refutation) in solution.defences.iter().flat_map(|all| &all.refutations) {
        let (answer, mates, comment) = match refutation {
            Refutation::Mate(mate) => (mate.clone(), true, None),
            Refutation::Reply(reply) => (vec![*reply], false, None),
            Refutation::Unknown => (Vec::new(), false, Some(say!(language, "mate-kind-undecided"))),
        };
        add(line.len(), variation(&[vec![*defence], answer].concat(), mates, comment));
    }
    record
}

/// Whether `new` has all of `old`, or `old` is only an earlier answer to the same problem: threads
/// may find another line of the same length, and a longer search may find one where there was none.
pub fn keeps(new: &Record, old: &Record) -> bool {
    let mut problem = Record { main: Variation::default(), ..old.clone() };
    problem.notes.comments.retain(|comment| !is_ours(comment));
    let is_as_good = [0, new.main.plies()].contains(&old.main.plies());
    new.keeps(old) || new.keeps(&problem) && is_as_good && has_only_our_notes(&old.main)
}

fn is_ours(comment: &str) -> bool {
    Language::ALL.into_iter().any(|language| {
        let is_comment = |id: &&str| id.starts_with("mate-kind-") || WORDS.contains(id);
        language.ids().filter(is_comment).any(|id| say!(language, id) == comment)
    })
}

fn has_only_our_notes(line: &Variation) -> bool {
    let moves = line.moves.iter().map(|played| &played.notes);
    let is_plain = |notes: &Notes| {
        let comments = notes.comments.iter().filter(|comment| is_ours(comment)).cloned().collect();
        *notes == Notes { comments, ..Notes::default() }
    };
    moves.chain(line.end.iter().map(|end| &end.notes)).all(is_plain)
        && line.variations.values().flatten().all(has_only_our_notes)
}

/// `comment` goes with the first move.
fn variation(line: &[Move], mates: bool, comment: Option<String>) -> Variation {
    let mut moves: Vec<_> = line.iter().map(|&mv| RecordedMove::new(mv, None)).collect();
    if let Some(first) = moves.first_mut() {
        first.notes.comments.extend(comment);
    }
    Variation::new(moves, Some(if mates { Ending::Mated } else { Ending::Interrupted }))
}
