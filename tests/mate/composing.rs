//! What composers use: `--check`, records with a line, and saved variations.

use serde_json::{Value, json};

use crate::{hisshi, mate, report, reports, strings, text_of, with_file};

/// Five plies, which the rook starts by declining to promote.
const ROOK: &str = "7k1/6R2/9/6L1S/6sp1/9/9/9/9 b P2gs5p 1";
const SAW: &str = "1k7/2p+B5/sS7/9/5n3/9/9/9/9 b 2rb4g2s3n4l17p 1";

/// Runs `run` on a KIF file with `moves` from the diagram of `sfen`.
fn with_record<T>(sfen: &str, moves: &str, run: impl FnOnce(&str) -> T) -> T {
    let kif = with_file(format!("sfen {sfen} moves {moves}"), |path| {
        hisshi("convert", &[path, "--to", "kif"])
    });
    with_file(kif.text(0), run)
}

fn check_record(sfen: &str, moves: &str) -> Value {
    with_record(sfen, moves, |path| reports(path, &["--check"]).remove(0)["check"].take())
}

/// The kind that `list` gives to `mv` as the move numbered `ply`.
fn kind<'a>(list: &'a Value, ply: usize, mv: &str) -> Option<&'a str> {
    let mut all = list.as_array().unwrap().iter();
    all.find(|other| other["ply"] == ply && other["moves"][0] == mv)?["kind"].as_str()
}

#[test]
fn a_cook_is_told_from_a_harmless_choice_at_every_move() {
    let saw = report(SAW, &["--check"])["check"]["other_mates"].take();
    assert_eq!(kind(&saw, 7, "6c7c"), Some("order"), "a step back only returns to the line");
    assert_eq!(kind(&saw, 25, "8c7b"), Some("cook"));
    assert_eq!(kind(&saw, 29, "7b8b"), Some("last_move"));
    assert_eq!(kind(&saw, 3, "7b8b"), None);

    let lance = check_record("7lk/7p1/9/7N1/9/9/9/9/9 b L 1", "L*1c");
    assert_eq!(kind(&lance["other_mates"], 1, "L*1e"), Some("distance"));
    let rook = check_record("7lk/7p1/R8/7N1/9/9/9/9/9 b - 1", "9c1c");
    assert_eq!(kind(&rook["other_mates"], 1, "9c1c+"), Some("promotion"));
    // Here the promotion mates in quite another way.
    assert_eq!(kind(&report(ROOK, &["--check"])["check"]["other_mates"], 1, "3b3a+"), Some("cook"));
}

#[test]
fn a_change_of_order_is_no_cook() {
    let check = check_record("3nkn3/R2ppp2R/9/9/9/9/9/9/9 b 2N 1", "N*6c 6b6c N*4c 4b4c 1b5b+");
    assert_eq!(kind(&check["other_mates"], 1, "N*4c"), Some("order"));
    assert_eq!(check["other_first_moves"], json!(["N*4c"]));
}

#[test]
fn a_longer_defence_and_an_escape_are_reported() {
    let sound = check_record(ROOK, "3b3a 2a1b P*1c 1b2b 3d3b+");
    assert_eq!(sound["better_defences"], json!([]));
    let escaped = check_record("4k4/9/4P4/9/9/9/9/9/9 b GS 1", "S*5b");
    assert_eq!(kind(&escaped["better_defences"], 2, "5a4b"), Some("escapes"));
    assert_eq!(escaped["left_in_hand"], json!({"gold": 1}));
    let longer = check_record("7nl/7k1/6p2/6S1p/9/9/9/9/9 b GS2r2b3g2s3n3l16p 1", "S*2c 2b3a G*3b");
    let defences = &longer["better_defences"];
    assert_eq!(
        (kind(defences, 2, "2b1c"), strings(&defences[0]["moves"]).len()),
        (Some("longer"), 4)
    );
    let saw = report(SAW, &[]);
    assert_eq!(check_record(SAW, &strings(&saw["moves"]).join(" "))["better_defences"], json!([]));
}

#[test]
fn a_record_says_which_position_was_tried() {
    let tried = |moves| {
        with_record(ROOK, moves, |path| (text_of("mate", &[path]).1, reports(path, &[]).remove(0)))
    };
    let (text, report) = tried("3b3a 2a1b 3a4a+");
    assert!(
        text.contains("Tried the start position; move 3 of the record is not a check"),
        "{text}"
    );
    assert_eq!(
        [&report["sfen"], &report["after_moves"], &report["length"]],
        [&json!(ROOK), &json!(0), &json!(5)]
    );
    let (text, report) = tried("3b9b+ 2e2f");
    assert!(
        text.contains("Tried the last position, after move 2") && report["after_moves"] == 2,
        "{text}"
    );
}

#[test]
fn a_solution_is_saved_with_its_variations() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    let solved = report(&format!("{ROOK} ; 不成"), &["--check", "--output", &path("rook.kif")]);
    let saved = reports(&path("rook.kif"), &["--check"]).remove(0);
    assert_eq!((&saved["note"], &saved["check"]), (&json!("不成"), &solved["check"]));
    let kif = hisshi("convert", &[&path("rook.kif"), "--to", "kif"]);
    for variation in
        ["変化：2手\n   2 ２二玉(21)\n   3 ３二香成(34)\n", "変化：1手\n   1 ３一飛成(32)\n*cook\n"]
    {
        assert!(kif.text(0).contains(variation), "{kif:?}");
    }
    mate(&[&path("rook.kif"), "--output", &path("rook.kif")])
        .assert_refused("would replace the problems");
    mate(&[ROOK, "--output", &path("rook.csa")]).assert_refused("hold variations");
}
