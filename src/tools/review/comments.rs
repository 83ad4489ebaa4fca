//! A review as comments in its record, in the forms that GUIs draw their graphs from.

use super::{Review, Style};
use crate::board::Color;
use crate::formats::record::notation::Notation;
use crate::formats::record::{Notes, Record};
use crate::tools::language::say;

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
    let clean = |notes: &mut Notes| notes.comments.retain(|line| !is_ours(line));
    all_notes(record).for_each(clean);
    // KI2 has no line for the ending, so its comments are read back as the illegal move's.
    if let Some(foul) = record.main.end.as_mut().and_then(|end| end.illegal_move.as_mut()) {
        clean(&mut foul.notes);
    }
}

/// Whether `new` has all of `old` but an earlier review.
pub fn keeps(new: &Record, old: &Record) -> bool {
    let mut old = old.clone();
    remove(&mut old);
    new.keeps(&old)
}

impl Review {
    /// The record, with the analysis after its own comments.
    pub fn annotated(&self, style: Style) -> Record {
        let mut record = self.record.clone();
        let engine = free_number(&mut record);
        record.notes.comments.push(format!("{DECLARATION}{engine} {NAME}"));
        for (plies, notes) in all_notes(&mut record).enumerate() {
            let remarks = match plies.checked_sub(1) {
                Some(ply) => remarks(self, ply, style),
                None => summaries(self, style),
            };
            notes.comments.extend(remarks.iter().map(|remark| format!("{NAME}: {remark}")));
            if plies < self.assessments.len() {
                notes.comments.extend(analysis(self, plies, engine));
            }
        }
        record
    }
}

fn summaries(review: &Review, Style { language, .. }: Style) -> Vec<String> {
    let rows = review.figures(language);
    let summary = |color: Color| {
        let figure =
            |row: &[String; 3]| format!("{} {}", row[0].to_lowercase(), row[1 + color.index()]);
        let text = Vec::from_iter(rows.iter().map(figure)).join(&say!(language, "review-comma"));
        say!(language, "review-labelled", label = review.side(color, language), text = text)
    };
    Color::ALL.into_iter().filter(|_| !review.judgements.is_empty()).map(summary).collect()
}

/// On what was played after `ply` moves.
fn remarks(review: &Review, ply: usize, style: Style) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(criticism) = review.criticism(ply, style.language) {
        let better = say!(style.language, "review-better", line = review.better_line(ply, style));
        remarks.push(format!("{criticism} {better}"));
        remarks.extend(review.other_candidates(ply, style));
    }
    if ply < review.game.moves().len()
        && let Some((name, moves)) = review.threat(ply + 1, style)
    {
        remarks.push(say!(style.language, "review-labelled", label = name, text = moves.join(" ")));
    }
    remarks
}

fn free_number(record: &mut Record) -> u32 {
    let lines = all_notes(record).flat_map(|notes| notes.comments.iter());
    let engines = lines.filter_map(|line| numbered(line, DECLARATION).or(numbered(line, ANALYSIS)));
    let taken: std::collections::HashSet<_> = engines.map(|(number, _)| number).collect();
    (0..u32::MAX).find(|number| !taken.contains(number)).unwrap_or_default()
}

/// The lines for the position after `plies` moves. Values are from Black's side.
fn analysis(review: &Review, plies: usize, engine: u32) -> Vec<String> {
    let assessment = &review.assessments[plies];
    let (value, mate) = match assessment.value.mate() {
        None => (assessment.value.centipawns().to_string(), None),
        Some(mate) => {
            let (sign, side) = if mate > 0 { ('+', "先手") } else { ('-', "後手") };
            let plies = mate.abs();
            (format!("{sign}詰 {plies}"), Some(format!("{MATE}{side}勝ち:{plies}手 ({NAME})")))
        }
    };
    let (depth, reach, nodes) = (assessment.depth, assessment.selective_depth, assessment.nodes);
    let mut line =
        format!("{ANALYSIS}{engine} 深さ {depth}/{reach} ノード数 {nodes} 評価値 {value}");
    if let moves @ [_, ..] = assessment.best_line() {
        line += &format!(" 読み筋 {}", Notation::Kif.write(&review.game, plies, moves));
    }
    [line].into_iter().chain(mate).collect()
}
