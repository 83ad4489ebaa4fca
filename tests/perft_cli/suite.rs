//! `--suite`.

use serde_json::json;

use crate::{COUNTS_DIFFER, Run, START, SUITE_PATH, perft};

fn check(text: &str, flags: &[&str]) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("suite.txt");
    std::fs::write(&path, text).unwrap();
    perft(&[&["--suite", path.to_str().unwrap()], flags].concat())
}

#[test]
fn our_own_suite_passes() {
    let report = perft(&["2", "--suite", SUITE_PATH, "--json"]).json(0);
    assert!(report["positions"].as_u64().unwrap() >= 200);
    assert_eq!(report["failures"], json!([]));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in [
        format!("{START} ; D1 30 ; D2 900\n"),
        format!("\u{feff}# 平手\r\n\r\n  {START};D2\t900;d1  30;\r\n"),
        format!("sfen {START} ;D1 30 ;D2 900"),
        "startpos ; D1 30 ; D2 900 # the start".to_owned(),
    ] {
        assert_eq!(check(&text, &[]).text(0), "Positions: 1, counts: 2, failed: 0\n", "{text}");
    }
}

#[test]
fn a_wrong_count_is_named_and_the_rest_is_still_checked() {
    let text = format!("#\n{START} ; D1 30 ; D2 901 ; D3 1\n{START} ; D1 30\n{START} ; D3 7\n");
    let failure = |line, depth, expected, counted| json!({"line": line, "sfen": START, "depth": depth, "expected": expected, "counted": counted});
    let failures = json!([failure(2, 2, 901, 900), failure(4, 3, 7, 25_470)]);
    assert_eq!(check(&text, &["--json"]).json(COUNTS_DIFFER)["failures"], failures);
    let first = format!("Line 2: {START}\nDepth 2: the file has 901, Hisshi counts 900\n");
    assert!(check(&text, &[]).text(COUNTS_DIFFER).starts_with(&first));
    assert_eq!(check(&text, &["1"]).text(0), "Positions: 2, counts: 2, failed: 0\n");
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    for (line, cause) in [
        (START.to_owned(), "no count follows"),
        (format!("{START} ; 30"), "\"30\" is not a depth and a count"),
        (format!("{START} ; D3 25,470"), "\"D3 25,470\" is not"),
        (format!("{START} ; D1 18446744073709551616"), "is not a depth and a count"),
        (format!("{START} ; D65 1"), "depth 65 is not between 1 and 64"),
        (format!("{START} ; D1 30 ; D1 31"), "depth 1 is given twice"),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1 ; D1 1".to_owned(), "two kings"),
    ] {
        let run = check(&format!("{START} ; D1 30\n\n{line}\n"), &[]);
        run.assert_refused("suite.txt, line 3: ");
        run.assert_refused(cause);
    }
}

#[test]
fn a_suite_that_checks_nothing_does_not_pass() {
    check("# Only a comment\n", &[]).assert_refused("has no count\n");
    check(&format!("{START} ; D2 900"), &["1"]).assert_refused("has no count up to depth 1");
    perft(&["--suite", "no-such-suite.txt"]).assert_refused("cannot read no-such-suite.txt");
}
