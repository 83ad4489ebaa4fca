//! A review as JSON, which is the same in every language. Values are from Black's side.

use serde_json::{Value as Json, json};

use super::Review;
use super::assessment::Assessment;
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

impl Review {
    /// The line that `hisshi review --json` prints.
    pub fn to_json(&self) -> String {
        let (record, source) = (&self.record, self.source.as_ref());
        let whole = json!({
            "file": source.map(|(path, _)| path.to_string_lossy()),
            "game": source.map(|(_, number)| number),
            "sfen": record.start.to_string(),
            "result": record.result(),
            "winner": record.winner().map(color_name),
            "black": side(self, Color::Black),
            "white": side(self, Color::White),
            "moves": Vec::from_iter((0..self.judgements.len()).map(|ply| played(self, ply))),
            "positions": Vec::from_iter(self.assessments.iter().map(position)),
        });
        format!("{whole}\n")
    }
}

fn side(review: &Review, color: Color) -> Json {
    let summary = review.summary(color);
    let marks = Mark::ALL.into_iter().map(Mark::key).zip(summary.marks);
    json!({
        "name": review.record.names[color.index()],
        "opening": review.opening(color),
        "castle": review.castle(color),
        "accuracy": summary.accuracy.map(rounded),
        "moves": summary.moves,
        "best_moves": summary.best_moves,
        "marks": Json::from_iter(marks),
    })
}

fn played(review: &Review, ply: usize) -> Json {
    let judgement = &review.judgements[ply];
    json!({
        "number": review.move_number(ply),
        "side": color_name(judgement.mover),
        "move": review.played_move(ply).map(|mv| mv.to_string()),
        "value": value(review.value_after(ply)),
        "loss": rounded(judgement.loss()),
        "mark": judgement.mark().map(Mark::key),
        "better": review.better_move(ply).map(|better| usi(&better.line)),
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
