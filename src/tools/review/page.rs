//! Reviews as one web page that needs no other file. `page/data.d.ts` describes what it is given.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::Review;
use crate::board::{Color, Piece, PieceKind};
use crate::formats::record::Notes;
use crate::formats::record::notation::{Notation, one_kanji};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = concat!(include_str!("page/page.css"), include_str!("page/pictures.css"));
/// Each after those that it imports. They are joined into one module, so no two may share a name.
const MODULES: [&str; 6] = [
    include_str!("page/dom.js"),
    include_str!("page/position.js"),
    include_str!("page/board.js"),
    include_str!("page/graph.js"),
    include_str!("page/panels.js"),
    include_str!("page/main.js"),
];

pub fn html(reviews: &[Review], notation: Notation) -> String {
    let letters = |kind| Piece::new(Color::Black, kind).to_string();
    let kanji = BTreeMap::from(PieceKind::ALL.map(|kind| (letters(kind), one_kanji(kind))));
    let games: Vec<_> = reviews.iter().map(|review| game(review, notation)).collect();
    // Without a `<`, no text of a record can end the script element or start a comment in it.
    let data = json!({ "kanji": kanji, "games": games }).to_string().replace('<', "\\u003c");
    let data = data.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
    let script = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = script.filter(|line| !line.starts_with("import ")).collect();
    // The data goes in last, so that it is never searched for a placeholder.
    TEMPLATE
        .replace("/* style */", STYLE)
        .replace("/* script */", &script)
        .replace("\"data here\"", &data)
}

fn game(review: &Review, notation: Notation) -> Json {
    let record = &review.record;
    let frames = review.assessments.len() + usize::from(record.main.end.is_some());
    json!({
        "title": record.title(),
        "names": record.names,
        "headers": record.headers,
        "outline": review.outline(),
        "start": record.start.to_string(),
        "figures": Color::ALL.map(|color| review.summary(color).figures()),
        "frames": Vec::from_iter((0..frames).map(|index| frame(review, index, notation))),
    })
}

/// What is shown after `index` moves, where the ending counts as one more.
fn frame(review: &Review, index: usize, notation: Notation) -> Json {
    let (main, ply) = (&review.record.main, index.checked_sub(1));
    let plies = index.min(main.moves.len());
    let played = ply.and_then(|ply| main.moves.get(ply));
    let notes: Vec<&Notes> = match (played, &main.end) {
        (Some(played), _) => vec![&played.notes],
        (None, Some(end)) if index > 0 => {
            end.illegal_move.iter().map(|illegal| &illegal.notes).chain([&end.notes]).collect()
        }
        (None, _) => vec![&review.record.notes],
    };
    let criticism = ply.and_then(|ply| review.criticism(ply, notation)).map(|found| {
        json!({ "mark": found.mark.name(), "symbol": found.mark.symbol(), "cause": found.cause })
    });
    let (value, line) = (review.assessments[plies].value, review.best_line(plies));
    let line = line.iter().zip(notation.line(&review.game, plies, line));
    json!({
        "number": ply.map(|ply| review.move_number(ply)),
        "text": ply.map_or("Start".to_owned(), |ply| review.played(ply, notation)),
        "usi": played.map(|played| played.mv.to_string()),
        "chance": (value.chance(Color::Black) * 1000.0).round() / 1000.0,
        "value": value.to_string(),
        "line": Vec::from_iter(line.map(|(mv, text)| json!({ "usi": mv.to_string(), "text": text }))),
        "criticism": criticism,
        "comments": Vec::from_iter(notes.iter().flat_map(|notes| &notes.comments)),
    })
}
