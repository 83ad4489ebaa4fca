//! A review as comments in its record, in the forms that GUIs draw their graphs from.

use super::Review;
use super::value::{Value, WON};
use crate::board::Color;
use crate::formats::record::notation::Notation;
use crate::formats::record::{Notes, Record};

/// In every comment of ours but the analysis lines, which have the number declared for it.
const NAME: &str = "Hisshi review";
/// ShogiGUI's words: `*Engines 0 NAME` gives an engine the number that its `*解析 0 ...` lines have.
const DECLARATION: &str = "*Engines ";
const ANALYSIS: &str = "*解析 ";
/// ShogiHome reads ShogiGUI's centipawns, but only its own form of a mate.
const MATE: &str = "#詰み=";

/// The engine's number, if `comment` starts with `word` and one, and what follows.
fn numbered<'a>(comment: &'a str, word: &str) -> Option<(u32, &'a str)> {
    let rest = comment.strip_prefix(word)?;
    let (number, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    Some((number.parse().ok()?, rest.trim()))
}

/// Those of the start, of each move, and of the ending.
fn all_notes(record: &mut Record) -> impl Iterator<Item = &mut Notes> {
    let moves = record.main.moves.iter_mut().map(|played| &mut played.notes);
    let end = record.main.end.iter_mut().map(|end| &mut end.notes);
    [&mut record.notes].into_iter().chain(moves).chain(end)
}

/// Takes out what an earlier review added, and nothing that a person or another engine did.
pub fn remove(record: &mut Record) {
    let mut declared = record.notes.comments.iter().filter_map(|line| numbered(line, DECLARATION));
    let Some((ours, _)) = declared.find(|&(_, name)| name == NAME) else { return };
    let (remark, mate) = (format!("{NAME}: "), format!(" ({NAME})"));
    let is_ours = |line: &str| {
        numbered(line, DECLARATION) == Some((ours, NAME))
            || numbered(line, ANALYSIS).is_some_and(|(number, _)| number == ours)
            || line.starts_with(&remark)
            || line.starts_with(MATE) && line.ends_with(&mate)
    };
    all_notes(record).for_each(|notes| notes.comments.retain(|line| !is_ours(line)));
}

/// The record of `review`, with the analysis after its own comments.
pub fn annotated(review: &Review, notation: Notation) -> Record {
    let mut record = review.record.clone();
    let engine = free_number(&mut record);
    record.notes.comments.push(format!("{DECLARATION}{engine} {NAME}"));
    for color in Color::ALL.into_iter().filter(|_| !review.judgements.is_empty()) {
        let figures = review.summary(color).figures().into_iter();
        let figures: Vec<_> = figures
            .map(|(heading, figure)| format!("{} {figure}", heading.to_lowercase()))
            .collect();
        record.notes.comments.push(format!("{NAME}: {color}: {}", figures.join(", ")));
    }
    for (plies, notes) in all_notes(&mut record).enumerate() {
        if let Some(found) = plies.checked_sub(1).and_then(|ply| review.criticism(ply, notation)) {
            notes.comments.push(format!("{NAME}: {} Better: {}", found.cause, found.better));
        }
        if plies < review.assessments.len() {
            notes.comments.extend(analysis(review, plies, engine));
        }
    }
    record
}

fn free_number(record: &mut Record) -> u32 {
    let lines = all_notes(record).flat_map(|notes| notes.comments.iter());
    let engines = lines.filter_map(|line| numbered(line, DECLARATION).or(numbered(line, ANALYSIS)));
    let taken: std::collections::BTreeSet<_> = engines.map(|(number, _)| number).collect();
    (0..u32::MAX).find(|number| !taken.contains(number)).unwrap_or_default()
}

/// The lines for the position after `plies` moves. Values are from Black's side.
fn analysis(review: &Review, plies: usize, engine: u32) -> Vec<String> {
    let assessment = &review.assessments[plies];
    let (value, mate) = match assessment.value {
        Value::Centipawns(centipawns) => (centipawns.to_string(), None),
        Value::Win { winner, plies: 0 } => ([WON, -WON][winner.index()].to_string(), None),
        Value::Win { winner, plies } => {
            let (sign, side) = [('+', "先手"), ('-', "後手")][winner.index()];
            (format!("{sign}詰 {plies}"), Some(format!("{MATE}{side}勝ち:{plies}手 ({NAME})")))
        }
    };
    let (depth, reach, nodes) = (assessment.depth, assessment.selective_depth, assessment.nodes);
    let mut line =
        format!("{ANALYSIS}{engine} 深さ {depth}/{reach} ノード数 {nodes} 評価値 {value}");
    if !assessment.line.is_empty() {
        line += &format!(" 読み筋 {}", Notation::Kif.write(&review.game, plies, &assessment.line));
    }
    [line].into_iter().chain(mate).collect()
}
