//! Reviews as one web page that needs no other file. `page/data.d.ts` describes what it is given.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::assessment::Candidate;
use super::engine_output::separate;
use super::json::rounded;
use super::{Review, Style};
use crate::board::{Color, Move, Piece, PieceKind};
use crate::formats::record::notation::{Notation, one_kanji};
use crate::formats::record::{Notes, parse_side};
use crate::tools::language::{Language, say};

/// Whether a file that starts with `head` is such a page.
pub fn is_page(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).contains("<title>Hisshi review</title>")
}

const REVIEWS: Page = Page {
    template: include_str!("page/page.html"),
    layout: include_str!("page/layout.css"),
    modules: &[
        include_str!("page/view.js"),
        include_str!("page/graph.js"),
        include_str!("page/panels.js"),
        include_str!("page/note.js"),
        include_str!("page/main.js"),
    ],
};
const SHARED_STYLES: [&str; 2] = [include_str!("page/page.css"), include_str!("page/pictures.css")];
const SHARED_MODULES: [&str; 3] =
    [include_str!("page/dom.js"), include_str!("page/position.js"), include_str!("page/board.js")];
pub(super) const NOTATIONS: [Notation; 2] = [Notation::Western, Notation::Japanese];

/// What a page with a board has of its own.
pub(super) struct Page {
    pub template: &'static str,
    pub layout: &'static str,
    /// Each after those that it imports. They are joined into one module, so no two may share a name.
    pub modules: &'static [&'static str],
}

impl Page {
    /// `data` is an object, to which the words and the first `style` are added.
    pub fn fill(&self, style: Style, mut data: Json) -> String {
        let message = |id: &'static str| Some((id.strip_prefix("page-")?, translations(id)));
        data["language"] = json!(style.language as usize);
        data["script"] = json!(usize::from(style.notation != Notation::Western));
        data["messages"] = json!(BTreeMap::from_iter(Language::English.ids().filter_map(message)));
        data["kanji"] = kanji();
        // Without a `<`, no text of a record can end the script element or start a comment in it.
        let data = data.to_string().replace('<', "\\u003c");
        let data = data.replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
        let modules = SHARED_MODULES.iter().chain(self.modules).copied().map(without_imports);
        // The data goes in last, so that it is never searched for a placeholder.
        self.template
            .replace("/* style */", &(SHARED_STYLES.concat() + self.layout))
            .replace("/* script */", &String::from_iter(modules))
            .replace("\"data here\"", &data)
    }
}

/// One web page that needs no other file. It holds both languages and notations, starts in `style`,
/// and lists each side's `top` worst moves.
pub fn html(reviews: &[Review], style: Style, top: usize) -> String {
    let games = Vec::from_iter(reviews.iter().map(|review| game(review, top)));
    REVIEWS.fill(style, json!({ "games": games }))
}

/// What the board's picture shows on each kind of piece, by its letters in SFEN.
pub fn kanji() -> Json {
    let letters = |kind| Piece::new(Color::Black, kind).to_string();
    json!(BTreeMap::from(PieceKind::ALL.map(|kind| (letters(kind), one_kanji(kind)))))
}

fn without_imports(module: &str) -> &str {
    module.rsplit_once(".js\";").map_or(module, |(_, code)| code)
}

fn translations(id: &str) -> [String; 2] {
    Language::ALL.map(|language| say!(language, id))
}

/// KIF's headers are Japanese. The known ones have an English name too, also after a side's.
fn header_names(key: &str) -> [String; 2] {
    let english = |key: &str| {
        let ids = Language::Japanese.ids().filter(|id| id.starts_with("header-"));
        ids.map(translations).find(|[_, japanese]| japanese == key).map(|[english, _]| english)
    };
    let of_side = || {
        let (side, rest) = key.split_at_checked("先手".len())?;
        Some(format!("{} ({})", english(rest.trim_start_matches('の'))?, parse_side(side)?))
    };
    [english(key).or_else(of_side).unwrap_or_else(|| key.to_owned()), key.to_owned()]
}

fn game(review: &Review, top: usize) -> Json {
    let record = &review.record;
    let frames = review.assessments.len() + usize::from(record.main.end.is_some());
    let [english, japanese] = Language::ALL.map(|language| review.figures(language));
    let figures = english.iter().zip(&japanese).map(|(en, ja)| Vec::from_iter(en.iter().zip(ja)));
    let worst = Color::ALL.map(|color| {
        let plies = review.turning_points().into_iter();
        let plies = plies.filter(|&ply| review.judgements[ply].mover == color);
        Vec::from_iter(plies.take(top).map(|ply| ply + 1))
    });
    json!({
        "title": record.title(),
        "names": record.names,
        "sides": Color::ALL.map(|color| Language::ALL.map(|language| review.side(color, language))),
        "headers": Vec::from_iter(record.headers.iter().map(|(key, value)| (header_names(key), value))),
        "outline": Language::ALL.map(|language| review.outline(language)),
        "start": record.start.to_string(),
        "figures": Vec::from_iter(figures),
        "worst": worst,
        "frames": Vec::from_iter((0..frames).map(|index| frame(review, index))),
    })
}

/// What is shown after `index` moves, where the ending counts as one more.
fn frame(review: &Review, index: usize) -> Json {
    let (main, ply) = (&review.record.main, index.checked_sub(1));
    let played = ply.and_then(|ply| main.moves.get(ply));
    let notes: Vec<&Notes> = match (played, &main.end) {
        (Some(played), _) => vec![&played.notes],
        (None, Some(end)) if index > 0 => {
            end.illegal_move.iter().map(|illegal| &illegal.notes).chain([&end.notes]).collect()
        }
        (None, _) => vec![&review.record.notes],
    };
    let comments = Vec::from_iter(notes.iter().flat_map(|notes| &notes.comments).cloned());
    let [comments, engine_comments] = separate(&comments);
    let value = ply.map_or(review.assessments[0].value, |ply| review.value_after(ply));
    let candidates = review.assessments.get(index).map_or(&[][..], |after| &after.candidates);
    let mv = ply.and_then(|ply| Some((ply, review.played_move(ply)?)));
    let ending = |ply| {
        let [english, japanese] = Language::ALL.map(|language| review.ending(ply, language));
        english.zip(japanese)
    };
    json!({
        "number": ply.map(|ply| review.move_number(ply)),
        "move": mv.map(|(ply, mv)| NOTATIONS.map(|notation| notation.write(&review.game, ply, &[mv]))),
        "ending": ply.and_then(ending),
        "usi": played.map(|played| played.mv.to_string()),
        "chance": rounded(value.chance(Color::Black)),
        "value": Language::ALL.map(|language| review.describe(value, language)),
        "candidates": Vec::from_iter(candidates.iter().map(|each| candidate(review, index, each))),
        "threat": played.and_then(|_| threat(review, index)),
        "criticism": ply.and_then(|ply| criticism(review, ply)),
        "comments": comments,
        "engineComments": engine_comments,
    })
}

pub(super) fn line_moves(moves: &[Move], [western, japanese]: [Vec<String>; 2]) -> Json {
    let texts = western.into_iter().zip(japanese);
    moves.iter().zip(texts).map(|(mv, texts)| json!([mv.to_string(), texts])).collect()
}

fn candidate(review: &Review, ply: usize, Candidate { value, line }: &Candidate) -> Json {
    json!({
        "value": Language::ALL.map(|language| review.describe(*value, language)),
        "moves": line_moves(line, NOTATIONS.map(|notation| notation.line(&review.game, ply, line))),
    })
}

fn threat(review: &Review, plies: usize) -> Option<Json> {
    let worded = |at: usize| {
        review.threat(plies, Style { language: Language::ALL[at], notation: NOTATIONS[at] })
    };
    let ((english, western), (japanese, kanji)) = (worded(0)?, worded(1)?);
    let moves = line_moves(review.assessments[plies].threat.as_ref()?, [western, kanji]);
    Some(json!({ "name": [english, japanese], "moves": moves }))
}

fn criticism(review: &Review, ply: usize) -> Option<Json> {
    let judgement = review.judgements.get(ply)?;
    let mark = judgement.mark()?;
    Some(json!({
        "mark": mark.key(),
        "symbol": mark.symbol(),
        "cause": Language::ALL.map(|language| review.criticism(ply, language)),
        "loss": judgement.points_lost(),
        "better": review.better(ply),
    }))
}
