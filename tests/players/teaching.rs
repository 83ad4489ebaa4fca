//! Threats, brinkmates, candidates and problems, and a review that agrees with itself.

use hisshi::board::{Game, Position};
use serde_json::{Value, json};

use super::{Folder, MATE_IN_ONE, assert_says, random_game};

/// White, far ahead, lets `G*5b` mate.
pub const IGNORED_THREAT: &str = "sfen 4k4/9/9/4P4/9/9/9/9/9 b G2r2b 1 moves 5d5c+ R*1i G*5b";
/// `2d2c+` is a brinkmate, though White has more pieces.
const BRINKMATE: &str = "sfen 8k/9/9/7P1/9/9/9/ssss5/ggg6 b G 1";

fn reviewed(game: &str) -> Value {
    serde_json::from_str(&Folder::with(game).review("game --json").unwrap()).unwrap()
}

#[test]
fn a_threat_is_marked_and_so_is_ignoring_it() {
    let folder = Folder::with(IGNORED_THREAT);
    let report = folder.review("game --notation western -o out.kifu").unwrap();
    let ignored = "Ignored threats:\n   2. R*1i  Ignored threat of mate in 1";
    assert_says(&report, &[ignored, "Threats and brinkmates:\n   1. P-5c+  Threat: G*5b\n"]);
    assert_says(
        &folder.read("out.kifu"),
        &["1 ５三歩成", "review: Threat: G*5b", "Ignored threat"],
    );
}

#[test]
fn a_brinkmate_is_marked_and_no_answer_to_it_is() {
    let review = reviewed(&format!("{BRINKMATE} moves 2d2c+ 9h8g G*2b"));
    assert_eq!(review["positions"][1]["brinkmated"], true);
    for played in review["moves"].as_array().unwrap() {
        assert_eq!([&played["mark"], &played["value"]["chance"]], [&json!(null), &json!(1.0)]);
    }
}

#[test]
fn a_missed_brinkmate_is_marked() {
    let played = &reviewed(&format!("{BRINKMATE} moves G*9a"))["moves"][0];
    assert_eq!([&played["mark"], &played["better"][0]], ["missed_brinkmate", "2d2c+"]);
}

#[test]
fn values_and_marks_agree_all_through_random_games() {
    for seed in 0..2 {
        let game = random_game(Position::start(), 50, seed);
        let review = reviewed(&game.to_string());
        let mut marks = 0;
        for (ply, played) in review["moves"].as_array().unwrap().iter().enumerate() {
            let [before, after] = [ply, ply + 1].map(|at| {
                let black = review["positions"][at]["value"]["chance"].as_f64().unwrap();
                if ply % 2 == 0 { black } else { 1.0 - black }
            });
            assert!(after <= before, "move {} of {game}", ply + 1);
            if !played["mark"].is_null() {
                marks += 1;
                assert!(
                    before > 0.0 && played["better"][0] != played["move"],
                    "{played} of {game}"
                );
            }
        }
        assert!(marks > 0, "{game}");
    }
}

#[test]
fn an_illegal_last_move_has_one_value() {
    let folder = Folder::with("手合割：平手\n1 ７六歩(77)\n2 ３五歩(33)\n3 反則勝ち\n");
    let report = folder.review("game --html page.html").unwrap();
    assert!(report.contains("to 0%") && !report.contains("Last position"), "{report}");
    let ending = &folder.page_data("page.html")["games"][0]["frames"][2];
    assert_eq!([&ending["value"][0], &ending["chance"]], [&json!("Black wins"), &json!(1.0)]);
}

#[test]
fn multipv_gives_that_many_candidates_with_the_best_first() {
    let folder = Folder::with("startpos");
    for (arguments, count) in [("--multipv 1", 1), ("--top 1", 3), ("--option MultiPV=4", 4)] {
        let review: Value =
            serde_json::from_str(&folder.review(&format!("game --json {arguments}")).unwrap())
                .unwrap();
        let candidates = review["positions"][0]["candidates"].as_array().unwrap();
        let scores = candidates.iter().map(|each| -each["value"]["score"].as_i64().unwrap());
        assert!(candidates.len() == count && scores.is_sorted(), "{review}");
    }
    assert_eq!(folder.review("game").unwrap().matches("Also: ").count(), 2);
}

#[test]
fn the_opening_and_the_castle_are_named() {
    let moves = "2h6h 8c8d 5i4h 7a6b 4h3h 5a4b 3h2h 4b3b 3i3h 6a5b 6i5h 1c1d";
    let report = Folder::with(&format!("startpos moves {moves}")).review("game").unwrap();
    assert_says(&report, &["Opening", "Fourth File Rook", "Static Rook", "Castle", "Mino", "Boat"]);
}

#[test]
fn mistakes_become_problems_for_one_player_or_both() {
    let missed = format!("{MATE_IN_ONE} moves G*9a");
    let folder = Folder::with(&format!("{missed}\n{IGNORED_THREAT}\n{missed}\n"));
    let problems = |arguments: &str| {
        folder.review(&format!("game --problems set.json{arguments}")).unwrap();
        let set: Value = serde_json::from_str(&folder.read("set.json")).unwrap();
        assert_eq!([&set["format"], &set["version"]], [&json!("shogihome-next-move"), &json!(1)]);
        set["problems"].as_array().unwrap().clone()
    };
    let all = problems("");
    let of_mate = |problem: &&Value| problem["sfen"] == MATE_IN_ONE["sfen ".len()..];
    assert_eq!(all.iter().filter(of_mate).count(), 1);
    let answer = json!({ "usi": "G*5b", "mate": 1, "accepted": true, "pv": ["G*5b"] });
    assert_eq!([&all[0]["candidates"][0], &all[0]["actualMove"]["usi"]], [&answer, &json!("G*9a")]);

    let [ignored] = &problems(" --player 後手")[..] else { panic!("White went wrong once") };
    assert_eq!([&ignored["actualMove"]["mate"], &ignored["source"]["ply"]], [2, 2]);
    let text = |key| ignored["previousMove"][key].as_str().unwrap();
    let led: Game = format!("{} moves {}", text("sfen"), text("usi")).parse().unwrap();
    assert_eq!(ignored["sfen"], led.position().to_string().replace("b 2", "b 1"));
    let mut candidates = ignored["candidates"].as_array().unwrap().iter();
    assert!(candidates.all(|each| each["usi"] != "R*1i" || each["accepted"] == false));
}

#[test]
fn a_move_that_is_missed_turn_after_turn_is_one_problem() {
    let dawdling = "5i4i 1a1b 4i3i 1b1c 3i2i 1c1d 2i2h 1d1e";
    let game = format!("sfen 4k3l/9/4P4/9/9/9/9/9/4K4 b G 1 moves {dawdling}");
    let folder = Folder::with(&game);
    let report = folder.review("game --problems set.json --player black").unwrap();
    let set: Value = serde_json::from_str(&folder.read("set.json")).unwrap();
    assert_says(&report, &["Missed mates:", "1. ", "3. ", "5. ", "7. "]);
    assert_eq!(set["problems"].as_array().unwrap().len(), 1, "{set}");
}
