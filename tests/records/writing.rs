//! What is written, and in which encoding.

use encoding_rs::SHIFT_JIS;
use serde_json::{Value, json};

use crate::{DIAGRAM, DIAGRAM_SFEN, KIF, USI, assert_refused, convert, run_in};

#[test]
fn each_format_has_all_that_it_can_hold() {
    assert_eq!(convert(KIF, "kif"), KIF);
    assert_eq!(convert(KIF, "usi"), USI);
    let last = "lnsgkg1nl/1r5s1/pppppp1pp/6p2/5B3/2P6/PP1PPPPPP/7R1/LNSGKGSNL w b 6\n";
    assert_eq!(convert(KIF, "sfen"), last);
    assert_eq!(convert(DIAGRAM_SFEN, "bod"), format!("{DIAGRAM}先手番\n"));
    let ki2 = "棋戦：練習\n手合割：平手\n先手：甲\n後手：乙\n▲７六歩\n△３四歩\n\
        ▲２二角成\n*角交換\n△同　銀\n▲４五角\nまで5手で先手の勝ち\n\n変化：3手\n▲５八金右\n";
    assert_eq!(convert(KIF, "ki2"), ki2);
    let csa = "'CSA encoding=UTF-8\nV2.2\nN+甲\nN-乙\n$EVENT:練習\nPI\n+\n+7776FU\nT3\n-3334FU\nT1\n\
        +8822UM\nT62\n'*角交換\n-3122GI\nT0\n+0045KA\nT10\n%TORYO\nT5\n";
    assert_eq!(convert(KIF, "csa"), csa);
}

#[test]
fn jkf_is_normalised() {
    let game: Value = serde_json::from_str(&convert(KIF, "jkf")).unwrap();
    assert_eq!(game["header"], json!({"先手": "甲", "後手": "乙", "棋戦": "練習"}));
    let expected = json!({
        "move": {"color": 0, "from": {"x": 8, "y": 8}, "to": {"x": 2, "y": 2}, "piece": "KA",
            "promote": true, "capture": "KA"},
        "time": {"now": {"m": 1, "s": 2}, "total": {"h": 0, "m": 1, "s": 5}},
        "comments": ["角交換"],
        "forks": [[{"move": {"color": 0, "from": {"x": 4, "y": 9}, "to": {"x": 5, "y": 8},
            "piece": "KI", "relative": "R"}}]],
    });
    assert_eq!(game["moves"][3], expected);
    assert_eq!(game["moves"][4]["move"]["same"], true);
    assert_eq!(game["moves"][6]["special"], "TORYO");
}

#[test]
fn the_name_of_the_file_chooses_the_encoding_and_no_character_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let save = |content: &str, options: &str| {
        let output =
            run_in(folder.path(), content, &format!("convert game --force --output {options}"));
        assert!(output.status == 0 && output.stdout.is_empty(), "{output:?}");
        let bytes = std::fs::read(folder.path().join(options.split(' ').next().unwrap()));
        (bytes.unwrap(), output.stderr)
    };
    let shift_jis = SHIFT_JIS.encode(&KIF.replace("UTF-8", "Shift_JIS")).0.into_owned();
    assert_eq!(save(KIF, "a.KIF"), (shift_jis.clone(), String::new()));
    assert_eq!(save(KIF, "a.txt --to kif --encoding shift_jis").0, shift_jis);
    assert_eq!(save(KIF, "a.kifu").0, KIF.as_bytes());
    assert_eq!(save(KIF, "a.kif --encoding utf-8").0, KIF.as_bytes());

    let rare = KIF.replace('甲', "𠮷田");
    let (bytes, warning) = save(&rare, "a.kif");
    assert_eq!(bytes, rare.as_bytes());
    assert!(warning.contains("a.kif is in UTF-8, as Shift_JIS cannot hold '𠮷'"), "{warning}");
    assert_refused(&rare, "convert game --to kif --encoding shift_jis", "cannot hold '𠮷'");
    assert_refused(KIF, "convert game --to jkf --encoding shift_jis", "always in UTF-8");
    assert_refused(KIF, "convert game --output a.txt", "--to");
}

#[test]
fn a_fault_leaves_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csa"), "PI\n+\n").unwrap();
    let output =
        run_in(folder.path(), format!("{USI}startpos moves 1a1b"), "convert game -o a.csa");
    output.assert_refused("line 2: move 1: 1a1b is illegal");
    assert_eq!(std::fs::read_to_string(folder.path().join("a.csa")).unwrap(), "PI\n+\n");
}

#[test]
fn only_a_record_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let replace = |old: &[u8]| {
        std::fs::write(folder.path().join("old"), old).unwrap();
        run_in(folder.path(), KIF, "convert game --to kif -o old --force")
    };
    for format in ["kif", "ki2", "csa", "jkf", "usi", "sfen", "bod"] {
        replace(&SHIFT_JIS.encode(&convert(KIF, format)).0).text(0);
    }
    for name in ["book-v1.db", "games-v1.bin", "match-v1.jsonl", "scripted-engine.sh"] {
        let old = std::fs::read(format!("{}/{name}", crate::program::DATA)).unwrap();
        replace(&old).assert_refused("old would be replaced, and is not a game record");
        assert_eq!(std::fs::read(folder.path().join("old")).unwrap(), old);
    }
}

/// Kifu-for-JS rejects each of the other ways.
#[test]
fn the_plainest_form_is_written() {
    let timed = "PI\n+\n+7776FU\nT1.5\n";
    assert!(convert(timed, "csa").ends_with("V3.0\nPI\n+\n+7776FU\nT1.500\n"));
    assert!(convert(timed, "csa2.2").ends_with("V2.2\nPI\n+\n+7776FU\nT1\n"));
    let declared = convert("1 ７六歩(77)\n&栞\n2 入玉勝ち\n*24点", "ki2");
    assert_eq!(declared, "手合割：平手\n▲７六歩\n*24点\n*後手の入玉勝ちにて終局\n&栞\n");
    let later = DIAGRAM_SFEN.replace("p 1", "p 41");
    assert!(convert(&later, "kif").contains("\n#手数＝40\n"));
    assert_eq!(convert(convert(&later, "bod"), "sfen").trim(), later);
}
