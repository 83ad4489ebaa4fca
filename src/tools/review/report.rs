//! A review as text for the terminal.

use super::Review;
use super::judgement::Mark;
use crate::board::Color;
use crate::formats::record::notation::Notation;
use crate::util::text::one_line;

/// With at most `top` turning points.
pub fn text(review: &Review, notation: Notation, top: usize) -> String {
    let mut lines = Vec::from_iter(review.record.title().map(one_line));
    for (color, name) in Color::ALL.into_iter().zip(&review.record.names) {
        if !name.is_empty() {
            lines.push(format!("{color}: {}", one_line(name)));
        }
    }
    lines.push(review.outline());
    if !review.judgements.is_empty() {
        lines.extend([table(review), turning_points(review, notation, top)]);
        lines.push(missed_mates(review, notation));
    }
    let plies = review.game.moves().len();
    if let line @ [_, ..] = review.best_line(plies) {
        let (value, line) =
            (review.assessments[plies].value, notation.write(&review.game, plies, line));
        lines.push(format!("\nLast position: {value}\n      Best: {line}"));
    }
    lines.join("\n") + "\n"
}

fn table(review: &Review) -> String {
    let [black, white] = Color::ALL.map(|color| review.summary(color).figures());
    let row =
        |heading: &str, black: &str, white: &str| format!("\n{heading:12}{black:>12}{white:>12}");
    let rows = black.iter().zip(&white).map(|(black, white)| row(black.0, &black.1, &white.1));
    row("", "Black", "White") + &String::from_iter(rows)
}

fn turning_points(review: &Review, notation: Notation, top: usize) -> String {
    let judgements = &review.judgements;
    let mut plies: Vec<_> =
        (0..judgements.len()).filter(|&ply| judgements[ply].is_turning_point()).collect();
    plies.sort_by(|&one, &other| judgements[other].loss().total_cmp(&judgements[one].loss()));
    let heading = match plies.len() {
        found if found > top => format!("Turning points (the worst {top} of {found})"),
        _ => "Turning points".to_owned(),
    };
    plies.truncate(top);
    section(review, notation, &heading, &plies)
}

fn missed_mates(review: &Review, notation: Notation) -> String {
    let is_missed = |&ply: &usize| review.judgements[ply].mark() == Some(Mark::MissedMate);
    let plies: Vec<_> = (0..review.judgements.len()).filter(is_missed).collect();
    section(review, notation, "Missed mates", &plies)
}

fn section(review: &Review, notation: Notation, heading: &str, plies: &[usize]) -> String {
    let entry = |&ply: &usize| {
        let criticism = review.criticism(ply, notation)?;
        let (number, played) = (review.move_number(ply), review.played(ply, notation));
        Some(format!(
            "\n{number:>4}. {played}  {}\n      Better: {}",
            criticism.cause, criticism.better
        ))
    };
    let entries: String = plies.iter().filter_map(entry).collect();
    format!("\n{heading}:{}", if entries.is_empty() { " none" } else { &entries })
}
