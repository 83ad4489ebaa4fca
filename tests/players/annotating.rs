//! The files that a review writes. `page.cjs` tries the page in a browser.

use serde_json::json;

use super::{Folder, MATE_IN_ONE, assert_says};

const KIF: &str = "\
#KIF version=2.0 encoding=UTF-8
場所：自宅
手合割：平手
先手：甲
手数----指手---------消費時間--
**Engines 0 Other
   1 ７六歩(77)   ( 0:03/00:00:03)
**解析 0 深さ 9 評価値 77 読み筋 △３四歩(33)
   2 ３四歩(33)   ( 0:01/00:00:01)
   3 ３三角成(88) ( 1:02/00:01:05)+
*うっかり
*#詰み=後手勝ち:99手
&しおり
   4 同　角(22)   ( 0:00/00:00:01)
   5 投了         ( 0:05/00:01:10)
まで4手で後手の勝ち

変化：3手
   3 ２六歩(27)
";

#[test]
fn the_analysis_is_added_and_all_else_is_kept() {
    let folder = Folder::with(KIF);
    folder.review("game --output game.kif").unwrap();
    let annotated = folder.convert("game.kif", "kif");
    let is_added =
        |line: &&str| line.contains("Hisshi review") || line.starts_with("**解析 1 深さ ");
    let (added, kept): (Vec<_>, Vec<_>) = annotated.split_inclusive('\n').partition(is_added);
    assert_eq!(kept.concat(), KIF);
    assert_eq!(added.iter().filter(|line| line.contains(" 評価値 ")).count(), 5);
    let summary = "**Engines 1 Hisshi review\n*Hisshi review: Black: accuracy";
    // The value is Black's, and the line starts with the reply, spelt out in place of 同.
    let blunder =
        ["うっかり", "*Hisshi review: Blunder", "Better: ▲", " 評価値 -", " 読み筋 △３三"];
    assert_says(&annotated, &[summary]);
    assert_says(annotated.split_once("   4 同").unwrap().0, &blunder);
}

#[test]
fn a_second_review_replaces_the_first_in_every_format() {
    let foul = "手合割：平手\n1 ７六歩(77)\n2 ３五歩(33)\n3 反則勝ち\n";
    for game in [KIF, foul, &format!("{MATE_IN_ONE} moves 5i5h 5a4a 5h5i 4a5a resign")] {
        for name in ["out.kifu", "out.ki2u", "out.csa", "out.jkf"] {
            let folder = Folder::with(game);
            folder.review(&format!("game --threads 1 --output {name}")).unwrap();
            let first = folder.read(name);
            folder.review(&format!("{name} --threads 1 --output {name}")).unwrap();
            assert_eq!(folder.read(name), first);
            assert_says(&first, &["Hisshi review", "評価値"]);
        }
    }
}

#[test]
fn a_mate_is_written_for_both_guis() {
    let folder = Folder::with("sfen 4k4/9/9/9/9/9/4p4/9/4K4 w g 1 moves G*5h");
    folder.review("game --output out.kifu").unwrap();
    let mate = " 評価値 -詰 1 読み筋 △５八金打\n*#詰み=後手勝ち:1手";
    assert_says(&folder.read("out.kifu"), &[mate, "1 ５八金打", " 評価値 -30000\n"]);
}

#[test]
fn games_that_are_not_picked_are_written_as_they_were() {
    let folder = Folder::with(&format!("{KIF}\n{KIF}\n{KIF}"));
    folder.review("game --game 2 --output out.kifu").unwrap();
    let written = folder.read("out.kifu");
    assert!(written.starts_with(KIF) && written.ends_with(KIF) && written.contains("Blunder"));
}

#[test]
fn the_page_keeps_an_engines_output_apart_from_peoples_comments() {
    let people = ["うっかり", "#1 の変化", "* a star", "互角", "* 評価値が高い", "【研究】"];
    let shogihome = ["【悪手】", "後手有利", "*評価値=-480", "*読み筋=▲７六歩", "#詰み=先手勝ち"];
    let others = ["* -480 #80", "* 30 +7776FU", "*解析 0 評価値 77", "#形勢[3]", "* 棋神 評価値 5"];
    let engines = [shogihome, others].concat();
    let moves = json!([{ "comments": ([&people[..], &engines].concat()) }]);
    let folder = Folder::with(&json!({ "header": {}, "moves": moves }).to_string());
    folder.review("game --html page.html").unwrap();
    let start = &folder.page_data("page.html")["games"][0]["frames"][0];
    assert_eq!([&start["comments"], &start["engineComments"]], [&json!(people), &json!(engines)]);
}

#[test]
fn the_page_starts_in_the_script_of_its_language_and_has_english_headers() {
    let folder = Folder::with("対局日：1\n後手段級：2\n先手の囲い：3\n天気：4\n手合割：平手\n");
    for (arguments, script) in
        [("en", 0), ("ja", 1), ("en --notation japanese", 1), ("ja --notation western", 0)]
    {
        folder.review(&format!("game --html page.html --lang {arguments}")).unwrap();
        assert_eq!(folder.page_data("page.html")["script"], script, "{arguments}");
    }
    let headers = &folder.page_data("page.html")["games"][0]["headers"];
    let labels = [0, 1, 2, 3].map(|index| &headers[index][0][0]);
    assert_eq!(labels, ["Date", "Rank (White)", "Castle (Black)", "天気"]);
}

#[test]
fn names_and_comments_stay_text() {
    for text in [
        "</script><b>\"'&amp;",
        "<!--<script>",
        "a\u{2028}b\u{1b}[2J\\",
        "/* script */ \"data here\"",
    ] {
        let moves = json!([{ "comments": [text] }]);
        let folder =
            Folder::with(&json!({ "header": { "先手": text }, "moves": moves }).to_string());
        let report = folder.review("game --html page.html").unwrap();
        assert!(!report.contains(['\u{1b}', '\u{2028}']), "{report}");
        let game = &folder.page_data("page.html")["games"][0];
        assert_eq!([&game["names"][0], &game["frames"][0]["comments"][0]], [text; 2]);
    }
}
