//! `hisshi mate` and `hisshi brinkmate`, run as their users run them.

#![cfg(feature = "cli")]

mod brinkmate;
mod command;
mod composing;
mod examples;
#[path = "../naive/mod.rs"]
mod naive;
mod plain_brinkmate;
mod play;
#[path = "../program/mod.rs"]
mod program;
mod proofs;
mod random;
mod reference;
mod shared;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use naive::Board;
use program::{HISSHI, Run};

fn mate(arguments: &[&str]) -> Run {
    hisshi("mate", arguments)
}

fn hisshi(command: &str, arguments: &[&str]) -> Run {
    Run::of(Command::new(HISSHI).env("HISSHI_LANG", "en").arg(command).args(arguments))
}

fn with_file<T>(content: impl AsRef<[u8]>, run: impl FnOnce(&str) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    run(file.path().to_str().unwrap())
}

/// The exit status, and the output without its lines of timing.
fn text_of(command: &str, arguments: &[&str]) -> (i32, String) {
    let output = hisshi(command, arguments);
    let is_timing = |line: &&str| line.starts_with("Time: ") || line.starts_with("時間: ");
    let lines: Vec<_> = output.stdout.lines().filter(|line| !is_timing(line)).collect();
    (output.status, lines.join("\n"))
}

/// The JSON report of each problem that `problems` gives or names.
fn reports(problems: &str, options: &[&str]) -> Vec<Value> {
    reports_of("mate", problems, options)
}

fn reports_of(command: &str, problems: &str, options: &[&str]) -> Vec<Value> {
    let threads: &[&str] = if options.contains(&"--threads") { &[] } else { &["--threads", "1"] };
    // Tests are limited by nodes, never by the clock.
    let output =
        hisshi(command, &[&[problems, "--json", "--timeout", "100000"], options, threads].concat());
    assert!(matches!(output.status, 0 | 3) && output.stderr.is_empty(), "{output:?}");
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn report(sfen: &str, options: &[&str]) -> Value {
    reports(sfen, options).remove(0)
}

fn reports_of_file(path: &Path, options: &[&str]) -> Vec<Value> {
    reports(path.to_str().unwrap(), options)
}

fn reports_of_all(sfens: &[String], options: &[&str]) -> Vec<Value> {
    let reports = with_file(sfens.join("\n"), |path| reports(path, options));
    assert_eq!(reports.len(), sfens.len());
    reports
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// How a line ends.
#[derive(Debug, PartialEq, Eq)]
enum Ending {
    Checkmate,
    OnlyInterpositionsLeft,
}

/// Plays a report's line by the naive rules: every move must be legal, and every attack a check.
#[track_caller]
fn replay(report: &Value) -> Ending {
    assert_eq!(report["result"], "mate", "{report}");
    let mut board = Board::from_sfen(report["sfen"].as_str().unwrap());
    let (defender, line) = (board.turn.other(), strings(&report["moves"]));
    assert!(line.len() % 2 == 1 && report["length"] == line.len(), "{report}");
    for text in line {
        let mv = board.candidates().into_iter().find(|mv| mv.to_string() == text);
        let mv = mv.filter(|&mv| board.foul(mv).is_none());
        board = board.after(mv.unwrap_or_else(|| panic!("{text} is illegal in {report}")));
        assert!(board.turn != defender || board.in_check(defender), "{text} in {report}");
    }
    let evasions = board.legal_moves();
    // Whatever is left is taken on its square with check.
    for &evasion in &evasions {
        let (blocked, square) = (board.after(evasion), evasion.to_string()[2..4].to_owned());
        let mut captures = blocked.legal_moves().into_iter();
        let retakes = |mv| blocked.after(mv).in_check(defender);
        assert!(captures.any(|mv| mv.to_string()[2..4] == square && retakes(mv)), "{report}");
    }
    if evasions.is_empty() { Ending::Checkmate } else { Ending::OnlyInterpositionsLeft }
}
