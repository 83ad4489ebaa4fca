//! The positions where a player went wrong, as a set of next-move problems (次の一手) in
//! ShogiHome's format `shogihome-next-move`, version 1.

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};

use super::Review;
use super::assessment::Candidate;
use super::json::usi;
use super::judgement::{INACCURACY, MISTAKE};
use super::value::{CENTIPAWN_SCALE, Value};
use crate::board::{Color, Move, Position, Square};
use crate::formats::record::Record;
use crate::tools::language::{Language, say};

const FORMAT: &str = "shogihome-next-move";
/// As many as two moves of each side change.
const NEAR_SQUARES: usize = 8;

/// Whether a file that starts with `head` is such a set.
pub fn is_collection(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).contains(FORMAT)
}

/// Whether `player`, which is a name in the record or a word for a side, plays `color`.
pub fn is_player(player: &str, record: &Record, color: Color) -> bool {
    const WORDS: [[&str; 5]; 2] =
        [["black", "sente", "shitate", "先手", "下手"], ["white", "gote", "uwate", "後手", "上手"]];
    match record.names.iter().any(|name| name == player) {
        true => record.names[color.index()] == player,
        false => WORDS[color.index()].iter().any(|word| word.eq_ignore_ascii_case(player)),
    }
}

/// The mistakes as ShogiHome's next-move problems: the file's text, and how many it has. `player` is
/// a name in the records, `black` or `white`. Without one, both sides' mistakes are taken.
pub fn next_move_problems(
    reviews: &[Review],
    player: Option<&str>,
    language: Language,
) -> (String, usize) {
    let (mut problems, mut seen) = (Vec::new(), Seen::default());
    for review in reviews {
        for (ply, judgement) in review.judgements.iter().enumerate().take(review.game.moves().len())
        {
            let is_missed_win = judgement.mark().is_some_and(|mark| mark.is_missed_win());
            if (is_missed_win || judgement.loss() >= MISTAKE)
                && player.is_none_or(|player| is_player(player, &review.record, judgement.mover))
                && let Some(better) = review.better(ply)
                && seen.is_new(&review.game.positions()[ply], &answers(review, ply, better))
            {
                problems.push(problem(review, ply, better));
            }
        }
    }
    let collection = json!({
        "format": FORMAT,
        "version": 1,
        "metadata": {
            "title": say!(language, "review-problems-title"),
            "engine": { "name": concat!("Hisshi ", env!("CARGO_PKG_VERSION")) },
            "criteria": {
                "winRateDropThreshold": 100.0 * MISTAKE,
                "acceptableWinRateDiff": 100.0 * INACCURACY,
                "coefficientInSigmoid": CENTIPAWN_SCALE,
            },
        },
        "problems": problems,
    });
    (format!("{collection:#}\n"), problems.len())
}

/// The positions of the problems so far, with those that were dropped, so that a move which is missed
/// for many turns still counts once.
#[derive(Default)]
struct Seen<'a> {
    keys: HashSet<u64>,
    by_answer: HashMap<(Color, Move), Vec<&'a Position>>,
}

impl<'a> Seen<'a> {
    /// It is not, if one of its answers also solves a problem with nearly the same board.
    fn is_new(&mut self, position: &'a Position, answers: &[Move]) -> bool {
        let is_near = |other: &&Position| {
            let differs = |&square: &Square| position.piece_on(square) != other.piece_on(square);
            Square::all().filter(differs).nth(NEAR_SQUARES).is_none()
        };
        let mut is_new = self.keys.insert(position.key());
        for &answer in answers {
            let solved = self.by_answer.entry((position.turn(), answer)).or_default();
            is_new = is_new && !solved.iter().any(is_near);
            solved.push(position);
        }
        is_new
    }
}

/// The moves that count as right, where the candidate `better` should have been played.
fn answers(review: &Review, ply: usize, better: usize) -> Vec<Move> {
    let (played, assessment) = (review.game.moves()[ply], &review.assessments[ply]);
    let (turn, best) = (assessment.turn, assessment.candidates[better].value);
    let is_right = |&(index, Candidate { value, line }): &(usize, &Candidate)| {
        // Where there is a forced win, a move that only keeps a large lead is not an answer.
        let is_as_good = best.chance(turn) - value.chance(turn) < INACCURACY
            && (best.winner() != Some(turn) || value.winner() == Some(turn));
        index == 0 || is_as_good && line[0] != played
    };
    let right = assessment.candidates.iter().enumerate().filter(is_right);
    right.map(|(_, candidate)| candidate.line[0]).collect()
}

/// The format wants every move number to be 1.
fn sfen(position: &Position) -> String {
    let text = position.to_string();
    format!("{} 1", text.rsplit_once(' ').map_or(&*text, |(fields, _)| fields))
}

/// `object`, with either a `mate` or a `score`.
fn with_value(mut object: Json, value: Value) -> Json {
    match value.mate() {
        Some(mate) => object["mate"] = mate.into(),
        None => object["score"] = value.centipawns().into(),
    }
    object
}

fn problem(review: &Review, ply: usize, better: usize) -> Json {
    let (game, assessment) = (&review.game, &review.assessments[ply]);
    let (played, answers) = (game.moves()[ply], answers(review, ply, better));
    let candidate = |Candidate { value, line }: &Candidate| {
        let accepted = answers.contains(&line[0]);
        let object = json!({ "usi": line[0].to_string(), "accepted": accepted, "pv": usi(line) });
        with_value(object, *value)
    };
    let actual = json!({ "usi": played.to_string(), "scoreSource": "research" });
    let mut problem = json!({
        "sfen": sfen(&game.positions()[ply]),
        "candidates": Vec::from_iter(assessment.candidates.iter().map(candidate)),
        "actualMove": with_value(actual, review.value_after(ply).one_ply_earlier()),
        "source": { "ply": ply + 1 },
    });
    if let Some(before) = ply.checked_sub(1) {
        let (mv, position) = (game.moves()[before], &game.positions()[before]);
        problem["previousMove"] = json!({ "usi": mv.to_string(), "sfen": sfen(position) });
    }
    let path = review
        .source
        .as_ref()
        .and_then(|(path, _)| std::path::absolute(path).ok())
        .unwrap_or_default();
    let date = review.record.headers.iter().find(|(key, _)| key == "開始日時" || key == "対局日");
    let [black, white] = &review.record.names;
    for (key, text) in [
        ("path", &*path.to_string_lossy()),
        ("blackPlayer", black),
        ("whitePlayer", white),
        ("date", date.map_or("", |(_, date)| date)),
    ] {
        if !text.is_empty() {
            problem["source"][key] = text.into();
        }
    }
    problem
}
