//! Arguments, files, text output and exit statuses.

use serde_json::json;

use crate::{mate, report, reports, text_of, with_file};

const HEAD_GOLD: &str = "4k4/9/4P4/9/9/9/9/9/9 b G 1";
const NO_MATE: &str = "4k4/9/9/9/9/9/9/9/9 b G 1";
const ENDLESS: &str = "9/9/9/9/4k4/9/9/9/9 b RB2G2S2N2L9Prb2g2s2n2l9p 1";

fn text(arguments: &[&str]) -> (i32, String) {
    text_of("mate", arguments)
}

#[track_caller]
fn assert_refused(arguments: &[&str], cause: &str) {
    mate(arguments).assert_refused(cause);
}

#[test]
fn each_answer_has_its_text_and_status() {
    assert_eq!(text(&[HEAD_GOLD]), (0, "Mate in 1: G*5b".into()));
    assert_eq!(text(&[HEAD_GOLD, "--any"]), (0, "Mate in 1: G*5b".into()));
    assert_eq!(text(&[NO_MATE]), (0, "No mate".into()));
    let unknown = (3, "Unknown: the search reached a limit".into());
    assert_eq!(text(&[ENDLESS, "--nodes", "100"]), unknown);
    assert_eq!(text(&[ENDLESS, "--timeout", "0.001"]), unknown);
    let checked =
        "Mate in 1: G*5b\nOther first moves that mate: none\nCooks found: none\nLeft in hand: none";
    assert_eq!(text(&[HEAD_GOLD, "--check"]), (0, checked.into()));
}

#[test]
fn a_mate_not_proved_shortest_says_so() {
    let (status, text) = text(&["5+P3/8k/8B/9/7S1/9/9/9/9 b GS2P2g2n2l9p 1", "--any"]);
    assert!(status == 0 && text.contains(" (not proved shortest): "), "{text}");
}

#[test]
fn json_has_a_version_and_every_field() {
    let mut report = report(&format!("position sfen {HEAD_GOLD} ; head gold"), &[]);
    assert!(report["nodes"].take().is_u64() && report["time_ms"].take().is_f64());
    let expected = json!({
        "version": 1, "sfen": HEAD_GOLD, "note": "head gold", "result": "mate", "length": 1,
        "shortest": true, "moves": ["G*5b"], "nodes": null, "time_ms": null,
    });
    assert_eq!(report, expected);
}

#[test]
fn a_file_is_reported_in_order_on_any_number_of_threads() {
    let content = format!(
        "\u{feff}# title\r\n{ENDLESS}\r\n\r\n sfen {HEAD_GOLD} ; 1 ; 頭金\r\n{NO_MATE} # none\r\n\
         4k4/9/9/4P4/9/9/9/9/K8 b G 1 moves 5d5c 5a4a 9i9h 4a5a"
    );
    for threads in ["1", "3"] {
        let options = ["--nodes", "2000", "--threads", threads];
        let reports = with_file(&content, |path| reports(path, &options));
        let rows: Vec<_> = reports.iter().map(|r| [&r["line"], &r["result"], &r["note"]]).collect();
        let expected = json!([
            [2, "unknown", null],
            [4, "mate", "1 ; 頭金"],
            [5, "nomate", "none"],
            [6, "mate", null]
        ]);
        assert_eq!(json!(rows), expected);
    }
    let (status, text) = with_file(&content, |path| text(&[path, "--nodes", "2000"]));
    assert!(text.contains(&format!("Line 4: {HEAD_GOLD} ; 1 ; 頭金\nMate in 1: G*5b\n")), "{text}");
    assert!(
        status == 3 && text.ends_with("Problems: 4, mate: 2, no mate: 1, unknown: 1"),
        "{text}"
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    assert_refused(&["4k4/9/9/9/9/9/9/9 b G 1"], "8 ranks");
    assert_refused(&["4k4/9/9/9/9/9/9/9/9 w G 1"], "Black has no king to mate");
    assert_refused(&["no/such/file.txt"], "cannot read no/such/file.txt");
    assert_refused(&[HEAD_GOLD, "--any", "--check"], "cannot be used with");
    for seconds in ["0", "nan", "inf", "1e30", "soon"] {
        assert_refused(&[HEAD_GOLD, "--timeout", seconds], "number of seconds");
    }
    for option in ["--hash", "--threads", "--nodes"] {
        assert_refused(&[HEAD_GOLD, option, "0"], option);
    }
    with_file("# nothing\n", |path| assert_refused(&[path], "has no position"));
    with_file(b"\0\x01", |path| assert_refused(&[path], "UTF-8"));
    with_file(format!("{HEAD_GOLD}\n4k4 b\n"), |path| assert_refused(&[path], ", line 2: "));
}

#[test]
fn lines_are_printed_in_each_notation_and_language() {
    const THREE: &str = "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1";
    let line = |options: &[&str]| text(&[&[THREE], options].concat()).1;
    assert_eq!(line(&["--notation", "western"]), "Mate in 3: B-5b+ S4ax5b S*4b");
    assert_eq!(line(&["--notation", "japanese"]), "Mate in 3: ▲５二角成 △同銀左 ▲４二銀打");
    assert_eq!(line(&["--lang", "ja"]), "3手詰: ▲５二角成 △同銀左 ▲４二銀打");
    assert_eq!(text(&[NO_MATE, "--lang", "ja"]).1, "不詰");
    assert_refused(&["4k4/9/9/9/9/9/9/9/9 w G 1", "--lang", "ja"], "先手に玉がありません");
}
