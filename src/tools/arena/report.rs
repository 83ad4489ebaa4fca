//! The standings as text.

use super::Entrant;
use super::elo::Estimate;
use super::result::Cause;
use super::sprt::{EloModel, Hypothesis, Sprt};
use super::standings::{EngineTotals, Standings, Tally};

pub fn report(standings: &Standings, entrants: &[Entrant], sprt: Option<&Sprt>) -> String {
    let mut lines = Vec::new();
    for (&[first, second], tally) in standings.schedule.pairings.iter().zip(&standings.pairings) {
        lines.push(format!("Results of {} vs {}:", entrants[first].name, entrants[second].name));
        lines.extend(pairing_lines(tally));
        lines.extend(sprt.map(|sprt| sprt_line(sprt, tally)));
    }
    let endings =
        standings.endings.iter().map(|(cause, count)| format!("{} {count}", cause.name()));
    lines.push(format!("Endings: {}", endings.collect::<Vec<_>>().join(", ")));
    lines.extend(engine_table(standings, entrants));
    lines.extend(standings.tuner.as_ref().map(ToString::to_string));
    lines.join("\n")
}

fn pairing_lines(tally: &Tally) -> [String; 3] {
    let ([losses, draws, wins], pairs) = (tally.games, tally.pairs);
    let (games, score) = (tally.played(), number(tally.percentage(), 1));
    [
        format!("Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Score: {score}%"),
        format!("Pairs: {}, Ptnml(0-2): {:?}", pairs.pairs(), pairs.0),
        format!("Elo: {}, nElo: {} (95%)", estimate(pairs.elo()), estimate(pairs.normalized_elo())),
    ]
}

fn sprt_line(sprt: &Sprt, tally: &Tally) -> String {
    let (llr, [lower, upper], [elo0, elo1]) = (sprt.llr(tally.pairs), sprt.bounds, sprt.elo);
    let unit = match sprt.model {
        EloModel::Logistic => "Elo",
        EloModel::Normalized => "nElo",
    };
    let verdict = match sprt.verdict(tally.pairs) {
        Some(Hypothesis::H0) => "H0 accepted",
        Some(Hypothesis::H1) => "H1 accepted",
        None => "undecided",
    };
    format!("LLR: {llr:.2} ({lower:.2}, {upper:.2}) [{elo0}, {elo1}] {unit}: {verdict}")
}

/// A row for each engine. Names come last, where their width cannot upset the columns.
fn engine_table(standings: &Standings, entrants: &[Entrant]) -> Vec<String> {
    let headings =
        ["score%", "Elo", "ms/move", "nodes/s"].into_iter().chain(Cause::FORFEITS.map(Cause::name));
    let mut rows = vec![headings.map(str::to_owned).collect()];
    rows.extend(standings.engines.iter().map(engine_row));
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let names = ["engine"].into_iter().chain(entrants.iter().map(|entrant| entrant.name.as_str()));
    let line = |(row, name): (&Vec<String>, &str)| {
        let cells = row.iter().enumerate().map(|(i, cell)| format!("{cell:>0$}  ", width(i)));
        cells.collect::<String>() + name
    };
    rows.iter().zip(names).map(line).collect()
}

fn engine_row(totals: &EngineTotals) -> Vec<String> {
    let mut row = vec![
        number(totals.tally.percentage(), 1),
        estimate(totals.tally.pairs.elo()),
        number(totals.effort.millis_per_move(), 1),
        number(totals.effort.nodes_per_second(), 0),
    ];
    row.extend(Cause::FORFEITS.map(|cause| totals.losses.get(&cause).unwrap_or(&0).to_string()));
    row
}

fn number(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn estimate(estimate: Option<Estimate>) -> String {
    estimate
        .map_or("-".to_owned(), |Estimate { value, margin }| format!("{value:.1} +/- {margin:.1}"))
}
