//! Known perft counts, on every code path.

mod faults;
mod naive;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use faults::{FAULTS, Fault};
use hisshi::board::{CodePath, Leaves, Perft, Position};
use naive::Board;

const SUITE: &str = include_str!("data/perft-suite.txt");

/// The SFEN, depth and count of every count in a suite.
fn counts(suite: &str) -> Vec<(&str, u32, u64)> {
    let mut counts = Vec::new();
    for line in suite.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (sfen, fields) = line.split_once(" ; D").unwrap();
        for field in fields.split(" ; D") {
            let (depth, count) = field.split_once(' ').unwrap();
            counts.push((sfen, depth.parse().unwrap(), count.parse().unwrap()));
        }
    }
    assert!(!counts.is_empty());
    counts
}

/// Checks the counts of `suite` that are at most `max_count`.
fn check(suite: &str, perft: Perft, max_count: u64) {
    for (sfen, depth, count) in counts(suite).into_iter().filter(|case| case.2 <= max_count) {
        for path in CodePath::available() {
            let position = sfen.parse::<Position>().unwrap().with_code_path(path);
            let total = perft.run(&position, depth).unwrap().total;
            assert_eq!(total, count, "depth {depth}, {:?}, {path}, {sfen}", perft.leaves);
        }
    }
}

/// `../shared/perft.txt` is not part of the repository, so this test passes without it.
#[test]
fn the_shared_counts_hold() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/perft.txt");
    if path.exists() {
        check(&fs::read_to_string(path).unwrap(), Perft::default(), u64::MAX);
    } else {
        eprintln!("skipped: {} is absent", path.display());
    }
}

#[test]
fn the_counts_of_the_suite_hold() {
    check(SUITE, Perft::default(), u64::MAX);
}

#[test]
fn no_setting_changes_a_count() {
    let settings = [(Leaves::List, 1, 0), (Leaves::Play, 1, 0), (Leaves::Count, 3, 1)];
    for (leaves, threads, hash_megabytes) in settings {
        let mut perft = Perft::default();
        (perft.leaves, perft.threads, perft.hash_megabytes) = (leaves, threads, hash_megabytes);
        check(SUITE, perft, 100_000);
    }
}

#[test]
fn a_table_that_is_too_small_still_gives_the_published_count() {
    let mut perft = Perft::default();
    (perft.threads, perft.hash_megabytes) = (2, 1);
    assert_eq!(perft.run(&Position::start(), 6).unwrap().total, 547_581_517);
}

#[test]
fn each_position_of_the_suite_exposes_the_fault_that_its_group_names() {
    let (mut names, mut sfens) = (Vec::new(), HashSet::new());
    for group in SUITE.split("# group: ").skip(1) {
        let (name, lines) = group.split_once('\n').unwrap();
        let (name, lines) = (name.trim(), counts(lines));
        let fault = Fault::named(name).unwrap_or_else(|| panic!("no fault is named {name}"));
        for (sfen, _, count) in lines.into_iter().filter(|&(_, depth, _)| depth == 1) {
            let board = Board::from_sfen(sfen);
            assert_eq!(board.legal_moves().len() as u64, count, "{sfen}");
            assert_ne!(fault.moves(&board).len() as u64, count, "{name} goes unseen in {sfen}");
            assert!(sfens.insert(sfen), "{sfen} is there twice");
        }
        names.push(name);
    }
    assert_eq!(names, FAULTS.iter().map(|fault| fault.name).collect::<Vec<_>>());
    assert!(sfens.len() >= 200);
}
