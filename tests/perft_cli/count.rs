//! Counting one position.

use serde_json::json;

use crate::naive::Board;
use crate::{Run, START, command, perft};

const MOST_MOVES: &str = "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1";

#[test]
fn the_output_ends_with_the_time_and_the_count() {
    for flags in
        ["", "--threads 2", "--hash 1", "--leaves list", "--leaves play", "--divide", "--stats"]
    {
        let run = perft(&format!("4 {flags}").split_whitespace().collect::<Vec<_>>());
        let lines: Vec<&str> = run.text(0).lines().rev().collect();
        assert_eq!(lines[0], "Nodes searched: 719731");
        let time = lines[1].strip_prefix("Time: ").and_then(|rest| rest.strip_suffix(" ms"));
        assert!(time.unwrap().parse::<f64>().is_ok(), "{run:?}");
    }
    assert!(perft(&["0", "--stats"]).text(0).ends_with("Nodes searched: 1\n"));
}

#[test]
fn divide_lists_each_move_in_order() {
    let moves = Board::from_sfen(START).legal_moves();
    let mut expected: Vec<_> = moves.iter().map(|mv| format!("{mv}: 30")).collect();
    expected.sort();
    assert_eq!(perft(&["2", "--divide"]).text(0).lines().take(30).collect::<Vec<_>>(), expected);
}

#[test]
fn json_has_a_version_and_the_counts() {
    let sfen = "8k/9/9/9/9/9/9/9/K8 b - 1";
    let mut report = perft(&["2", "--sfen", sfen, "--divide", "--json"]).json(0);
    assert!(report["time_ms"].take().is_f64());
    let divide = json!({"9i8h": 3, "9i8i": 3, "9i9h": 3});
    let expected = json!({"version": 1, "sfen": sfen, "depth": 2, "nodes": 9, "time_ms": null, "divide": divide});
    assert_eq!(report, expected);
}

/// The figures are the ones that other authors have published; those leave out drops.
#[test]
fn stats_match_the_published_tables() {
    let start = [
        [30, 0, 0, 0, 0],
        [900, 0, 0, 0, 0],
        [25_470, 59, 30, 48, 0],
        [719_731, 1803, 842, 1121, 0],
        [19_861_490, 113_680, 57_214, 71_434, 0],
    ];
    let most_moves = [
        [593, 0, 52, 40, 6],
        [105_677, 538, 0, 3802, 0],
        [53_393_368, 197_899, 4_875_102, 3_493_971, 566_203],
    ];
    for (sfen, table) in [(START, &start[..]), (MOST_MOVES, &most_moves)] {
        let depth = table.len().to_string();
        let report =
            perft(&[&depth, "--sfen", sfen, "--stats", "--json", "--threads", "2"]).json(0);
        let heads = ["nodes", "captures", "promotions", "checks", "mates"];
        let rows = report["stats"].as_array().unwrap().iter();
        let rows: Vec<_> = rows.map(|row| heads.map(|head| row[head].as_u64().unwrap())).collect();
        assert_eq!(rows, table);
    }
}

#[test]
fn stats_print_as_a_table() {
    let drops = Board::from_sfen(MOST_MOVES).legal_moves().iter().filter(|mv| mv.is_drop()).count();
    let table = format!(
        "depth  nodes  captures  promotions  drops  checks  mates\n    \
             1    593         0          52    {drops}      40      6\n"
    );
    let run = perft(&["1", "--sfen", MOST_MOVES, "--stats"]);
    assert!(run.text(0).starts_with(&table), "{run:?}");
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    for (arguments, cause) in [
        (&[][..], "DEPTH"),
        (&["65"], "64"),
        (&["1", "--threads", "0"], "--threads"),
        (&["1", "--leaves", "all"], "count, list, play"),
        (&["1", "--sfen", "4k4/9/9/9/9/9/9/9/3KK4 b - 1"], "two kings"),
        (&["1", "--hash", "99999999999999"], "cannot allocate"),
        (&["1", "--stats", "--hash", "16"], "cannot be used with"),
        (&["1", "--divide", "--against", "engine"], "cannot be used with"),
        (&["0", "--against", "engine"], "at least 1"),
        (&["1", "--timeout", "5"], "--against"),
    ] {
        perft(arguments).assert_refused(cause);
    }
}

#[test]
fn a_count_past_64_bits_is_an_error() {
    let kings = "4k4/9/9/9/9/9/9/9/4K4 b - 1";
    perft(&["30", "--sfen", kings, "--hash", "16"]).assert_refused("does not fit in 64 bits");
}

#[test]
fn a_closed_output_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Run::of(command(&["2", "--divide"]).stdout(writer)).text(0), "");
}
