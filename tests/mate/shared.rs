//! The problems in `../shared/tsume`. They are not part of the repository, so these tests pass
//! without them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::reference::{Interpositions, shortest_mate};
use crate::{Ending, replay, reports_of, reports_of_file};

fn path(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/tsume").join(name);
    if !path.exists() {
        eprintln!("skipped: there is no {}", path.display());
        return None;
    }
    Some(path)
}

fn reports(name: &str, options: &[&str]) -> Vec<Value> {
    path(name).map_or(Vec::new(), |path| reports_of_file(&path, options))
}

/// The length that the file gives, if it gives one.
fn published_length(report: &Value) -> Option<u64> {
    report["note"].as_str()?.split(';').next()?.trim().parse().ok()
}

#[test]
fn short_problems_have_their_lengths() {
    for report in reports("short.txt", &["--nodes", "1000000"]) {
        let (ending, length) = (replay(&report), report["length"].as_u64().unwrap());
        if Some(length) == published_length(&report) {
            assert_eq!(ending, Ending::Checkmate, "{report}");
        } else {
            // The file counts futile interpositions from the board.
            let position = report["sfen"].as_str().unwrap().parse().unwrap();
            let checks = length.div_ceil(2) as usize;
            let plain = shortest_mate(&position, checks, Interpositions::FutileAreFree);
            assert!(Some(length) < published_length(&report) && plain == Some(checks), "{report}");
        }
        assert_eq!(report["shortest"], true, "{report}");
    }
}

#[test]
fn positions_without_a_mate_are_proved_so() {
    for report in reports("no-mate.txt", &["--nodes", "1000000"]) {
        assert_eq!(report["result"], "nomate", "{report}");
    }
}

#[test]
fn the_easier_classics_have_their_published_lengths() {
    let reports = reports("classics.txt", &["--nodes", "60000", "--hash", "1"]);
    let mut compared = 0;
    for report in reports.iter().filter(|report| report["result"] != "unknown") {
        replay(report);
        if let (true, Some(length)) = (report["shortest"] == true, published_length(report)) {
            assert_eq!(report["length"], length, "{report}");
            compared += 1;
        }
    }
    assert!(reports.is_empty() || compared >= 4, "{compared} lengths");
}

/// Without the continuation history, Kotobuki takes more than twice the limit.
#[test]
fn later_rounds_of_a_long_problem_learn_from_the_first() {
    let Some(path) = path("classics.txt") else { return };
    let problems = std::fs::read_to_string(path).unwrap();
    let kotobuki = problems.lines().find(|line| line.contains("Kotobuki")).unwrap();
    let sfen = kotobuki.split(';').next().unwrap().trim();
    let report = &reports_of("mate", sfen, &["--any", "--nodes", "250000"])[0];
    assert_eq!(report["result"], "mate", "{report}");
    replay(report);
}

#[test]
fn the_brinkmates_in_one_are_found() {
    let Some(path) = path("brinkmates.txt") else { return };
    for report in
        reports_of("brinkmate", path.to_str().unwrap(), &["--nodes", "1000000", "--defences"])
    {
        assert!(report["result"] == "brinkmate" && report["length"] == 1, "{report}");
        let defences = report["defences"].as_array().unwrap();
        assert!(defences.iter().all(|defence| defence["mate"].is_array()), "{report}");
    }
}
