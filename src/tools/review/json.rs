//! A review as JSON, which is the same in every language. Values are from Black's side.

use serde_json::{Value as Json, json};

use super::Review;
use super::assessment::Assessment;
use super::formation::{castle, opening};
use super::judgement::Mark;
use super::value::Value;
use crate::board::{Color, Move};

/// `share`, to three places.
pub(super) fn rounded(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}

pub(super) fn usi(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn color_name(color: Color) -> &'static str {
    ["black", "white"][color.index()]
}

/// One line.
pub fn line(review: &Review) -> String {
    let record = &review.record;
    let whole = json!({
        "file": review.source.0.to_string_lossy(),
        "game": review.source.1,
        "sfen": record.start.to_string(),
        "result": record.result(),
        "winner": record.winner().map(color_name),
        "black": side(review, Color::Black),
        "white": side(review, Color::White),
        "moves": Vec::from_iter((0..review.judgements.len()).map(|ply| played(review, ply))),
        "positions": Vec::from_iter(review.assessments.iter().map(position)),
    });
    format!("{whole}\n")
}

fn side(review: &Review, color: Color) -> Json {
    let summary = review.summary(color);
    let marks = Mark::ALL.into_iter().map(Mark::key).zip(summary.marks);
    json!({
        "name": review.record.names[color.index()],
        "opening": opening(&review.game, color),
        "castle": castle(&review.game, color),
        "accuracy": summary.accuracy.map(rounded),
        "moves": summary.moves,
        "best_moves": summary.best_moves,
        "marks": Json::from_iter(marks),
    })
}

fn played(review: &Review, ply: usize) -> Json {
    let judgement = &review.judgements[ply];
    let better = review.better(ply).filter(|_| judgement.mark().is_some());
    json!({
        "number": review.move_number(ply),
        "side": color_name(judgement.mover),
        "move": review.played_move(ply).map(|mv| mv.to_string()),
        "value": value(review.value_after(ply)),
        "loss": rounded(judgement.loss()),
        "mark": judgement.mark().map(Mark::key),
        "better": better.map(|index| usi(&review.assessments[ply].candidates[index].line)),
    })
}

fn position(assessment: &Assessment) -> Json {
    let candidates = assessment.candidates.iter();
    let candidates =
        candidates.map(|each| json!({ "value": value(each.value), "pv": usi(&each.line) }));
    json!({
        "value": value(assessment.value),
        "candidates": Vec::from_iter(candidates),
        "threat": assessment.threat.as_deref().map(usi),
        "brinkmated": assessment.is_brinkmated,
    })
}

fn value(value: Value) -> Json {
    let chance = rounded(value.chance(Color::Black));
    json!({ "score": value.centipawns(), "mate": value.mate(), "chance": chance })
}
