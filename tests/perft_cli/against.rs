//! `--against`, on mocks with planted faults.

use serde_json::json;

use crate::faults::FAULTS;
use crate::mock::against;
use crate::{COUNTS_DIFFER, SUITE_PATH, perft};

/// What the report on each planted fault must say.
fn diagnosis(fault: &str) -> (&'static str, &'static str) {
    match fault {
        _ if fault.starts_with("pawn-drop-mate") => ("extra", "a pawn drop may not give mate"),
        _ if fault.starts_with("pawn-drop") => ("missing", "may give check if it is not mate"),
        "pawn-push-mate" => ("missing", "a pawn on the board may give mate"),
        "two-pawns" => ("extra", "two pawns on file"),
        "promoted-pawn-on-file" => ("missing", "a promoted pawn does not count"),
        "dead-drop" => ("extra", "may not be dropped where it could never move"),
        "forced-promotion" => ("extra", "must promote"),
        "declined-promotion" => ("missing", "promotion is optional"),
        "promotion-leaving-zone" => ("missing", "may promote as it leaves"),
        "double-check" => ("extra", "only the king can answer a double check"),
        "lance-pin" | "pinned-piece-answers-check" => ("extra", "the piece is pinned"),
        "lance-facing-away" => ("missing", "is not pinned"),
        "move-along-pin" => ("missing", "along the line of the pin"),
        "blocking-drop" => ("missing", "a drop may block a check"),
        "forbidden-blocking-drop" => ("extra", "may not be dropped|two pawns on file"),
        "king-along-check" => ("extra", "it steps into an attack"),
        _ => panic!("no diagnosis for {fault}"),
    }
}

#[test]
fn each_planted_fault_is_reported_with_its_rule() {
    let suite = std::fs::read_to_string(SUITE_PATH).unwrap();
    let directory = tempfile::tempdir().unwrap();
    for (fault, group) in FAULTS.iter().zip(suite.split("# group: ").skip(1)) {
        let path = directory.path().join(fault.name);
        std::fs::write(&path, format!("# {group}")).unwrap();
        let report = against(fault.name, &["1", "--suite", path.to_str().unwrap(), "--json"]);
        let report = report.json(COUNTS_DIFFER);
        let failures = report["failures"].as_array().unwrap();
        assert_eq!(report["positions"], failures.len(), "{}", fault.name);
        let (side, rules) = diagnosis(fault.name);
        for failure in failures {
            let reasons = failure["difference"][side].to_string();
            assert!(
                rules.split('|').any(|rule| reasons.contains(rule)),
                "{}: {failure}",
                fault.name
            );
        }
    }
}

#[test]
fn the_walk_ends_at_the_shallowest_wrong_position() {
    let expected = "Mock differs at depth 3\n\
        Moves: 7g7f 1a1b\n\
        SFEN: lnsgkgsn1/1r5bl/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL b - 3\n\
        Missing: 8h3c (promotion is optional)\n";
    assert_eq!(against("declined-promotion", &["9"]).text(COUNTS_DIFFER), expected);
}

#[test]
fn a_repeated_move_is_extra() {
    let run = against("repeats-captures", &["3"]);
    assert!(run.text(COUNTS_DIFFER).ends_with("Extra: 8h3c 8h3c+ (it is listed more than once)\n"));
}

#[test]
fn a_fault_in_making_moves_is_told_from_one_in_listing_them() {
    let arguments = ["3", "--sfen", "8k/9/9/9/9/9/9/p8/K8 b - 1", "--json"];
    let difference =
        &against("loses-captured-pieces", &arguments).json(COUNTS_DIFFER)["difference"];
    assert_eq!((&difference["kind"], &difference["moves"][0]), (&json!("update"), &json!("9i9h")));
    assert!(difference["missing"]["P*5e"].is_string(), "{difference}");
}

#[test]
fn a_wrong_count_of_the_right_moves_is_reported() {
    for (fault, plies, counted, expected) in
        [("skips-promoting-leaves", 2, 36, 37), ("adds-wrongly", 0, 31, 30)]
    {
        let difference = &against(fault, &["3", "--json"]).json(COUNTS_DIFFER)["difference"];
        assert_eq!(difference["kind"], "count");
        assert_eq!(difference["moves"].as_array().unwrap().len(), plies);
        assert_eq!([&difference["counted"], &difference["expected"]], [counted, expected]);
    }
}

#[test]
fn an_engine_that_gives_no_counts_is_an_error() {
    for (fault, cause) in [
        ("crashes", "the engine crashed"),
        ("searches", "it has no `go perft`"),
        ("prints-only-a-total", "it printed no `MOVE: COUNT` lines"),
        ("uses-chess-squares", "\"c3c4\" is not a move in USI notation"),
    ] {
        against(fault, &["2"]).assert_refused(cause);
    }
    against("stays-silent", &["2", "--timeout", "1"]).assert_refused("--timeout");
    perft(&["2", "--against", "./no-such-engine"]).assert_refused("cannot start ./no-such-engine");
}
