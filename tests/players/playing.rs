//! Playing through a pipe.

use hisshi::board::Handicap;

use super::{ENTERED_KING, Folder, MATE_IN_ONE, assert_says};

#[track_caller]
fn resumed(game: &str, typed: &str) -> String {
    Folder::with(game).play("--resume game --board latin", typed).unwrap()
}

#[test]
fn a_move_may_be_typed_in_any_notation_and_is_answered() {
    for typed in ["7g7f", "P-7f", "７六歩", "▲76歩", "\u{feff} p7f \r"] {
        let said = Folder::with("").play("--side black", typed).unwrap();
        let board = "|v香v桂v銀v金v玉v金v銀v桂v香 | 一 a";
        assert_says(&said, &[board, "1. You: ▲７六歩 (7g7f)", "2. Hisshi: △", "3. Your move>"]);
    }
}

#[test]
fn the_board_is_drawn_from_the_players_side() {
    let said = Folder::with("").play("--side gote --board latin", "flip").unwrap();
    let (files, turned_back) = ("   1  2  3  4  5  6  7  8  9\n", "   9  8  7  6  5  4  3  2  1\n");
    assert_says(&said, &["1. Hisshi: ", "Black holds", files, " | i\n", " | a\n", turned_back]);
}

#[test]
fn an_illegal_move_is_explained_and_asked_again() {
    let game = "sfen 4k4/9/9/9/9/9/4P4/9/3GKG3 b P 1";
    for (typed, rule) in [
        ("P*5e", "two pawns on file 5"),
        ("５五歩打", "two pawns on file 5"),
        ("5g5e", "a pawn does not move that way"),
        ("R*1a", "there is no rook in hand"),
        ("G-5h", "it could be G"),
        ("hello\u{1b}[2J", "is not a move"),
        (&"x".repeat(5000), "longer than the limit"),
    ] {
        let said = resumed(game, &format!("{typed};P-5f"));
        assert_says(&said, &["1. Your move>", rule, "1. Your move>", "1. You: P-5f"]);
        assert!(!said.contains('\u{1b}'));
    }
}

#[test]
fn perpetual_check_is_refused_like_any_foul() {
    let before =
        format!("sfen 7k1/9/9/9/9/9/9/9/K6R1 w - 1 moves{}", " 2a1a 2i1i 1a2a 1i2i".repeat(3));
    let said = resumed(before.strip_suffix(" 1i2i").unwrap(), "1i2i;9i9h");
    assert_says(&said, &["1i2i is illegal: perpetual check", "12. You: K-9h"]);
}

#[test]
fn the_furigoma_decides_who_starts() {
    let starts = (1..=8).map(|seed| {
        let said = Folder::with("").play(&format!("--seed {seed} --level 1"), "").unwrap();
        let toss = said.lines().next().unwrap();
        assert_eq!(toss.matches(['歩', 'と']).count(), 5, "{toss}");
        let starts = toss.matches('歩').count() >= 3;
        assert_eq!((said.contains("You are Black"), said.contains("1. Hisshi")), (starts, !starts));
        starts
    });
    let starts: Vec<_> = starts.collect();
    assert!(starts.contains(&true) && starts.contains(&false));
}

#[test]
fn hisshi_gives_the_handicap_unless_the_player_takes_white() {
    let start = format!("position sfen {}", Handicap::TwoPieces.position());
    for name in ["2-piece", "二枚落ち", "2枚落", "2"] {
        let folder = Folder::with("");
        let said = folder.play(&format!("--handicap {name} --save out.kif"), "").unwrap();
        assert_says(&said, &["You are Black", "1. Hisshi: △"]);
        assert!(folder.convert("out.kif", "usi").starts_with(&start));
    }
    let said = Folder::with("").play("--handicap rook --side white", "3c3d").unwrap();
    assert_says(&said, &["1. You: △３四歩", "2. Hisshi: ▲"]);
}

#[test]
fn a_hint_is_at_full_strength_and_a_mate_ends_the_game() {
    let said = resumed(MATE_IN_ONE, "level 15k;hint;G*5b;5i5h;undo;resign");
    let mate = "Black wins by checkmate after 1 move. You win.";
    let resigned = "White wins by resignation after 0 moves. Hisshi wins.";
    let hint = "Hint: G*5b (G*5b)\nBlack mates in 1";
    assert_says(&said, &["level 1 (15 kyu)", hint, mate, "is over", "1. Your move>", resigned]);
}

#[test]
fn undo_goes_back_to_the_players_last_choice() {
    let folder = Folder::with("");
    let typed = "undo;7g7f;2g2f;undo;resign;undo;undo;undo;5g5f;moves";
    let said = folder.play("--side black --level 1 --save out.kif", typed).unwrap();
    let prompts = said.lines().filter_map(|line| line.split_once(". Your move>"));
    let numbers: Vec<_> = prompts.map(|(number, _)| number).collect();
    assert_eq!(numbers, ["1", "1", "3", "5", "3", "3", "1", "1", "3", "3"]);
    assert_eq!(said.matches("no move to take back").count(), 2);
    assert_says(&said, &["1. ▲５六歩  2. △"]);
    assert!(folder.convert("out.kif", "usi").starts_with("position startpos moves 5g5f"));
}

#[test]
fn either_side_can_win_by_declaring() {
    assert_says(&resumed("startpos", "declare"), &["cannot declare: the king is not in the enemy"]);
    let said = resumed(ENTERED_KING, "hint;declare");
    assert_says(
        &said,
        &["typing declare", "Hint: declare", "by declaration after 0 moves. You win"],
    );
    let said = Folder::with(ENTERED_KING).play("--resume game --side white", "").unwrap();
    assert_says(&said, &["by declaration after 0 moves. Hisshi wins"]);
}

#[test]
fn a_threat_of_mate_is_told_only_if_asked_for() {
    let folder = Folder::with("sfen 4k4/9/4P4/9/9/9/9/9/4K4 w G 1");
    let warnings = |arguments, typed| {
        folder.play(arguments, typed).unwrap().matches("Hisshi threatens mate in 1.").count()
    };
    assert_eq!(warnings("--resume game", ""), 0);
    assert_eq!(warnings("--resume game --warn", "warn"), 1);
    assert_eq!(warnings("--resume game", "詰めろ"), 1);
    assert_eq!(warnings("--side black --warn", ""), 0);
}

#[test]
fn bad_arguments_are_refused_with_what_would_do() {
    for (arguments, cause) in [
        ("--level 9dan", "from 15 kyu to 8 dan"),
        ("--handicap queen", "rook-lance"),
        ("--option SkillLevel=3", "--level"),
        ("--resume game", "game, line 2: a second game"),
    ] {
        let error = Folder::with("startpos\nstartpos").play(arguments, "").unwrap_err();
        assert_says(&error, &[cause]);
    }
}
