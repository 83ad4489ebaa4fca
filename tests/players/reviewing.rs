//! What a review finds and prints.

use hisshi::board::{Handicap, Position};

use super::{ENTERED_KING, Folder, MATE_IN_ONE, assert_says, random_game};

#[track_caller]
fn report(game: &str) -> String {
    Folder::with(game).review("game --notation western").unwrap()
}

/// Black's and White's figures.
fn row(report: &str, heading: &str) -> String {
    let figures = report.lines().find_map(|line| line.strip_prefix(heading)).unwrap();
    figures.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn giving_away_a_bishop_is_the_turning_point_in_either_notation() {
    let folder = Folder::with("startpos moves 7g7f 3c3d 8h3c+ 2b3c resign");
    let japanese = folder.review("game").unwrap();
    let blunder = "3. ▲３三角成  Blunder: Black's winning chance went from";
    assert_says(&japanese, &["White wins by resignation after 4 moves", blunder, "Better: ▲"]);
    let western = folder.review("game --notation western").unwrap();
    assert_says(&western, &["Turning points:\n   3. B-3c+  Blunder", "Missed mates: none"]);
    assert!(western.is_ascii(), "{western}");
    assert_eq!(row(&western, "Blunders"), "1 0");
    let accuracy: Vec<u8> = row(&western, "Accuracy")
        .split(' ')
        .map(|figure| figure.replace('%', "").parse::<u8>().unwrap())
        .collect();
    assert!(accuracy[0] < accuracy[1], "{western}");
}

#[test]
fn turning_points_come_worst_first() {
    let folder = Folder::with("startpos moves 7g7f 3c3d 8h3c+ 2b3c 2g2f 3c8h+ 1g1f");
    let all = folder.review("game").unwrap();
    let losses = all.lines().filter_map(|line| {
        let (before, after) =
            line.split_once("went from ")?.1.strip_suffix("%.")?.split_once("% to ")?;
        Some(before.parse::<i32>().unwrap() - after.parse::<i32>().unwrap())
    });
    let losses: Vec<_> = losses.collect();
    assert!(losses.len() >= 2 && losses.is_sorted_by(|one, next| one >= next), "{all}");
    let worst = folder.review("game --top 1").unwrap();
    assert!(worst.contains("(the worst 1 of") && worst.matches("Better").count() == 1, "{worst}");
}

#[test]
fn a_mate_is_missed_by_a_quiet_move_a_wrong_check_or_resigning() {
    for (moves, played) in [("5i5h", "K-5h"), ("G*4b", "G*4b"), ("resign", "resignation")] {
        let report = report(&format!("{MATE_IN_ONE} moves {moves}"));
        let entry = format!("Missed mates:\n   1. {played}  Missed mate in 1");
        assert_says(&report, &[&entry, "Better: G*5b\n"]);
        assert_eq!(row(&report, "Missed mates"), "1 0");
    }
}

#[test]
fn a_slower_mate_is_not_a_missed_one() {
    let report = report("sfen 4k4/9/3+P1+P3/9/9/9/9/9/4K4 b 2G 1 moves G*4b 5a6a G*6b");
    assert_says(&report, &["Black wins by checkmate", "points: none", "Missed mates: none"]);
    assert_eq!(row(&report, "Accuracy"), "100% 100%");
}

#[test]
fn every_ending_is_judged_by_the_rules() {
    let declared = report(&format!("{ENTERED_KING} moves win"));
    assert_eq!(declared, "Black wins by declaration after 0 moves.\n");
    let repeated = report(&format!("startpos moves{}", " 5i5h 5a5b 5h5i 5b5a".repeat(3)));
    assert_says(&repeated, &["Drawn by repetition after 12 moves"]);
    let checks = " 2i1i 1a2a 1i2i 2a1a".repeat(3);
    let checked = report(&format!("sfen 8k/9/9/9/9/9/9/9/K6R1 b - 1 moves{checks}"));
    assert_says(&checked, &["White wins by foul", "11. R-2i  Blunder", "to 0%"]);
    let foul = report("手合割：平手\n1 ７六歩(77)\n2 ３五歩(33)\n3 反則勝ち\n");
    assert_says(&foul, &["Black wins by illegal move after 1 move.", "2. P-3e (illegal)  Blunder"]);
}

#[test]
fn a_game_with_no_moves_gets_its_best_line() {
    let expected =
        "Unfinished after 0 moves.\n\nLast position: Black mates in 1\n      Best: G*5b\n";
    for game in [MATE_IN_ONE, &MATE_IN_ONE.replace("4K4", "9")] {
        assert!(report(game).starts_with(expected), "{game}");
    }
}

#[test]
fn white_moves_first_with_a_handicap() {
    let report = report(&format!("sfen {} moves 3c3d 7g7f 2b7g+ 8h7g", Handicap::Rook.position()));
    assert_says(&report, &["Handicap: rook (飛車落ち)", "3. B-7g+  ", "White's winning chance"]);
}

#[test]
fn each_game_of_a_file_is_reviewed_unless_one_is_picked() {
    let folder = Folder::with(&format!("startpos moves 7g7f\n{MATE_IN_ONE} moves G*5b\n"));
    assert_says(&folder.review("game").unwrap(), &["Game 1 of 2", "Game 2 of 2", "checkmate"]);
    assert!(folder.review("game --game 2").unwrap().starts_with("Game 2 of 2\nBlack wins"));
    assert_says(&folder.review("game --game 3").unwrap_err(), &["no game 3: the last is game 2"]);
}

#[test]
fn a_folder_is_reviewed_in_order_and_a_bad_file_is_named_and_left_out() {
    let folder = Folder::with("startpos");
    std::fs::create_dir_all(folder.0.path().join("club/old")).unwrap();
    assert_says(&folder.review("club").unwrap_err(), &["club has no .kif"]);
    folder.write("club/b.KIF", "先手：乙\n手合割：平手\n");
    folder.write("club/a.usi", "startpos\nstartpos moves 7g7f");
    folder.write("club/old/c.csa", "N+丙\nPI\n+\n");
    for ignored in ["club/._b.kif", "club/notes.txt"] {
        folder.write(ignored, "not a game");
    }
    let report = folder.review("club game").unwrap();
    assert_says(&report, &["Game 2 of 5", "a.usi", "Game 3", "乙", "丙", "Game 5 of 5: game"]);

    folder.write("club/bad.kif", "not a game");
    let run = super::Run::of(&mut folder.command("review club --json --nodes 1000"));
    assert_says(&run.stderr, &["bad.kif, line 1", "left out"]);
    let number =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["game"].to_string();
    assert_eq!((run.status, String::from_iter(run.stdout.lines().map(number))), (1, "1211".into()));
}

#[test]
fn the_encoding_of_the_input_can_be_given() {
    let folder = Folder::with("");
    std::fs::write(folder.0.path().join("game"), b"N+\xbb\xc4\nPI\n+\n").unwrap();
    assert_says(&folder.review("game --input-encoding shift_jis").unwrap(), &["Black: ｻﾄ"]);
    assert_says(&folder.review("game --input-encoding euc-jp").unwrap(), &["Black: 残"]);
}

#[test]
fn random_games_get_the_same_review_on_any_number_of_threads() {
    for start in [Position::start(), Handicap::TenPieces.position()] {
        let game = random_game(start, 30, 9);
        let folder = Folder::with(&game.to_string());
        let review = |threads| {
            let report = folder.review(&format!("game --threads {threads} -o out.kifu")).unwrap();
            (report, folder.read("out.kifu"))
        };
        assert_eq!(review(1), review(3), "{game}");
        assert_eq!(folder.convert("out.kifu", "usi"), format!("position {game}\n"));
    }
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let folder = Folder::with("startpos moves 7g7f");
    folder.write("long", &format!("startpos moves{}", " 5i5h 5a5b 5h5i 5b5a".repeat(501)));
    folder.write("many", &"startpos\n".repeat(1001));
    folder.write("a.kif", "手合割：平手\n");
    folder.write("wrong", "startpos moves 7g7e");
    for (arguments, cause) in [
        ("long", "limit of 2000 moves"),
        ("many", "limit of 1000"),
        ("wrong", "wrong, line 1"),
        ("absent", "cannot read absent"),
        ("game --output out.usi", "can hold comments"),
        ("game --output absent/out.kif", "cannot write absent/out.kif"),
        ("game --html ./game", "is not a review's page"),
        ("game --problems game", "is not a set of next-move problems"),
        ("game --problems set.json --player nobody", "no game has a player named nobody"),
        ("game a.kif --output a.kif", "one of several files"),
        ("game --html other.kif", "names a record"),
        ("game --html .", "not a regular file"),
    ] {
        assert_says(&folder.review(arguments).unwrap_err(), &[cause]);
    }
    assert_eq!(folder.read("game"), "startpos moves 7g7f");
}
