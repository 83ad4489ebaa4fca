//! A review as text for the terminal.

use console::{Alignment, measure_text_width, pad_str};

use super::judgement::Mark;
use super::{Review, Style};
use crate::board::Color;
use crate::tools::language::say;
use crate::util::text::one_line;

const INDENT: &str = "      ";
const COLUMN_GAP: usize = 3;

/// With at most `top` turning points.
pub fn text(review: &Review, style: Style, top: usize) -> String {
    let language = style.language;
    let mut lines = Vec::from_iter(review.record.title().map(one_line));
    for (color, name) in Color::ALL.into_iter().zip(&review.record.names) {
        if !name.is_empty() {
            let side = review.side(color, language);
            lines.push(say!(language, "review-labelled", label = side, text = one_line(name)));
        }
    }
    lines.push(review.outline(language));
    if !review.judgements.is_empty() {
        lines.extend([table(review, style), turning_points(review, style, top)]);
        for mark in [Mark::MissedMate, Mark::MissedBrinkmate, Mark::IgnoredThreat] {
            let has_mark = |&ply: &usize| review.judgements[ply].mark() == Some(mark);
            let plies: Vec<_> = (0..review.judgements.len()).filter(has_mark).collect();
            if mark == Mark::MissedMate || !plies.is_empty() {
                let heading = say!(language, format!("figure-{}", mark.key()));
                lines.push(section(review, style, &heading, &plies));
            }
        }
        lines.extend(threats(review, style));
    }
    lines.extend(last_position(review, style));
    lines.join("\n") + "\n"
}

fn table(review: &Review, style: Style) -> String {
    let [black, white] = Color::ALL.map(|color| review.side(color, style.language));
    let rows = [vec![[String::new(), black, white]], review.figures(style.language)].concat();
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let [first, second, third] = [0, 1, 2].map(|column| width(column).unwrap_or(0));
    let line = |[heading, black, white]: &[String; 3]| {
        let right = |text, width| pad_str(text, width + COLUMN_GAP, Alignment::Right, None);
        let heading = pad_str(heading, first, Alignment::Left, None);
        format!("\n{heading}{}{}", right(black, second), right(white, third))
    };
    rows.iter().map(line).collect()
}

fn turning_points(review: &Review, style: Style, top: usize) -> String {
    let plies = review.turning_points();
    let id =
        if plies.len() > top { "review-worst-turning-points" } else { "review-turning-points" };
    let heading = say!(style.language, id, top = top, all = plies.len());
    section(review, style, &heading, &plies[..top.min(plies.len())])
}

fn section(review: &Review, style: Style, heading: &str, plies: &[usize]) -> String {
    let language = style.language;
    if plies.is_empty() {
        return format!("\n{}", say!(language, "review-empty-section", heading = heading));
    }
    let mut text = format!("\n{}", say!(language, "review-section", heading = heading));
    for &ply in plies {
        let (number, played) = (review.move_number(ply), review.played(ply, style));
        let criticism = review.criticism(ply, language).unwrap_or_default();
        let better = say!(language, "review-better", line = review.better_line(ply, style));
        text += &format!("\n{number:>4}. {played}  {criticism}\n{INDENT}{better}");
        text.extend(
            review.other_candidates(ply, style).map(|others| format!("\n{INDENT}{others}")),
        );
    }
    text
}

fn threats(review: &Review, style: Style) -> Option<String> {
    let entry = |ply| {
        let (name, moves) = review.threat(ply + 1, style)?;
        let threat = say!(style.language, "review-labelled", label = name, text = moves.join(" "));
        Some(format!("\n{:>4}. {}  {threat}", review.move_number(ply), review.played(ply, style)))
    };
    let entries: String = (0..review.game.moves().len()).filter_map(entry).collect();
    (!entries.is_empty()).then(|| format!("\n{}{entries}", say!(style.language, "review-threats")))
}

/// A forfeit has already been given its value and the better line.
fn last_position(review: &Review, style: Style) -> Option<String> {
    let (plies, language) = (review.game.moves().len(), style.language);
    let last = Some(&review.assessments[plies]).filter(|_| !review.is_forfeited())?;
    let (best, others) = last.candidates.split_first()?;
    let value = say!(language, "review-last", value = review.describe(last.value, language));
    let best = say!(language, "review-best", line = review.write(plies, &best.line, style));
    let others = others.iter().map(|other| {
        let (line, value) =
            (review.write(plies, &other.line, style), review.describe(other.value, language));
        format!("\n{INDENT}{}", say!(language, "review-other", line = line, value = value))
    });
    Some(format!("\n{value}\n{INDENT}{best}{}", String::from_iter(others)))
}
