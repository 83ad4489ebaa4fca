//! Problems as a page where they are solved by tapping. `page/data.d.ts` describes what it is given.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::Tsume;
use super::compose::{Attempt, Outcome};
use crate::board::{Color, Position};
use crate::tools::language::Language;
use crate::tools::review::Style;
use crate::tools::review::json::usi;
use crate::tools::review::page::{NOTATIONS, Page, line_moves};

const PAGE: Page = Page {
    template: include_str!("../page/tsume.html"),
    layout: include_str!("../page/tsume.css"),
    modules: &[include_str!("../page/tsume.js")],
};

/// Whether a file that starts with `head` is such a page.
pub fn is_page(head: &[u8]) -> bool {
    String::from_utf8_lossy(head).contains("<title>Hisshi tsume</title>")
}

pub fn html(problems: &[Tsume], style: Style) -> String {
    let sides =
        Color::ALL.map(|color| Language::ALL.map(|each| each.side(color, &Position::start())));
    PAGE.fill(
        style,
        json!({ "sides": sides, "problems": Vec::from_iter(problems.iter().map(problem)) }),
    )
}

fn problem(tsume: &Tsume) -> Json {
    let (game, line) = (&tsume.solution, tsume.solution.moves());
    let turns = game.positions().iter().step_by(2).zip(&tsume.attempts);
    json!({
        "title": Language::ALL.map(|language| tsume.title(language)),
        "source": Language::ALL.map(|language| tsume.source(language)),
        "sfen": tsume.start().to_string(),
        "line": line_moves(line, NOTATIONS.map(|notation| notation.line(game, 0, line))),
        "turns": Vec::from_iter(turns.map(|(position, attempts)| turn(position, attempts))),
    })
}

fn turn(position: &Position, attempts: &[Attempt]) -> Json {
    let (mut right, mut wrong) = (Vec::new(), BTreeMap::new());
    for Attempt { check, outcome } in attempts {
        match outcome {
            Outcome::Right => right.push(check.to_string()),
            Outcome::Wrong(escape) => {
                _ = wrong.insert(check.to_string(), escape.map(|mv| mv.to_string()))
            }
        }
    }
    json!({ "legal": usi(&position.legal_moves()).join(" "), "right": right, "wrong": wrong })
}
