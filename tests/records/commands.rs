//! The commands that take a position or games.

use crate::{DIAGRAM, KIF, assert_refused, convert, printed};

const FORMATS: [&str; 7] = ["kif", "ki2", "csa", "jkf", "usi", "sfen", "bod"];

#[test]
fn perft_counts_from_the_end_of_the_main_line() {
    let expected = format!("\"sfen\":\"{}\"", convert(KIF, "sfen").trim());
    for format in FORMATS {
        let report = printed(convert(KIF, format), "perft 1 --json --sfen game");
        assert!(report.contains(&expected), "{format}: {report}");
    }
    assert_refused(KIF.repeat(2), "perft 1 --file game", "line 18: a second game starts here");
}

#[test]
fn mate_solves_the_problem_and_not_the_end_of_its_solution() {
    let solved = format!("作品名：頭金\n{DIAGRAM}▲５二金\nまで1手詰");
    assert!(printed(&solved, "mate game").contains(" ; 頭金\nMate in 1: G*5b"));
    for format in ["kif", "csa", "jkf"] {
        assert!(printed(convert(&solved, format), "mate game").contains("Mate in 1: G*5b"));
    }
    let led_up_to = format!("{DIAGRAM}▲４三と△４一玉");
    assert!(printed(led_up_to, "mate game").contains("Mate in 1: G*4b"));
}

#[test]
fn openings_come_from_any_format() {
    let opening = |format| printed(convert(KIF, format), "genfens 1 seed 1 book game");
    let expected = opening("usi");
    assert_ne!(expected, printed("", "genfens 1 seed 1"));
    for format in ["kif", "ki2", "csa", "jkf"] {
        assert_eq!(opening(format), expected, "{format}");
    }
}
