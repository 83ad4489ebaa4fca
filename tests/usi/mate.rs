//! `go mate`.

use crate::Gui;

/// A bare king against a large hand, which takes far longer than a test to settle.
const HARD: &str = "sfen 4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1";

fn solve(gui: &mut Gui, position: &str, go: &str) -> Vec<String> {
    gui.send(format!("position {position}\n{go}"));
    gui.read_to("checkmate")
}

#[test]
fn each_kind_of_answer_is_given() {
    let mut gui = Gui::new();
    for (position, go, answer) in [
        ("sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1", "go mate infinite", "checkmate G*5b"),
        ("startpos", "go mate 100000", "checkmate nomate"),
        ("sfen 4k4/4G4/4P4/9/9/9/9/9/9 w - 1", "go mate infinite", "checkmate nomate"),
        (HARD, "go mate 0", "checkmate timeout"),
        ("nonsense", "go mate 100", "checkmate timeout"),
        ("startpos", "go mate soon", "checkmate timeout"),
    ] {
        assert_eq!(solve(&mut gui, position, go).pop().unwrap(), answer, "{position}");
    }
    assert_ne!(gui.search("startpos", "depth 2").best, "resign");
}

#[test]
fn a_problem_goes_on_from_the_defenders_turn_on_any_number_of_threads() {
    let mut gui = Gui::new();
    for threads in ["1", "3"] {
        gui.set("Threads", threads);
        let checked = "sfen 6+Pnl/6Sk1/6sp1/9/8P/9/9/9/9 b GS2r2b3gs3n3l15p 1 moves S*1c";
        let answer = solve(&mut gui, checked, "go mate infinite").pop().unwrap();
        assert_eq!(answer.split(' ').count(), 1 + 6, "{answer}");
    }
}

#[test]
fn an_option_asks_for_a_brinkmate() {
    let (mut gui, problem) = (Gui::new(), "sfen 8k/9/8P/9/9/9/9/9/9 b 2S2r2b4g2s4n4l17p 1");
    assert_eq!(solve(&mut gui, problem, "go mate infinite").pop().unwrap(), "checkmate nomate");
    gui.set("Brinkmate", "true");
    let lines = solve(&mut gui, problem, "go mate infinite");
    assert_eq!(lines[lines.len() - 2..], ["info string brinkmate in 1", "checkmate S*2c"]);
    let mate = solve(&mut gui, "sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1", "go mate infinite");
    assert_eq!(mate.last().unwrap(), "checkmate G*5b");
}

#[test]
fn a_long_solve_shows_progress_answers_isready_and_obeys_stop() {
    let mut gui = Gui::new();
    gui.send(format!("position {HARD}\ngo mate infinite"));
    assert!(gui.read_to("info depth")[0].contains(" nodes "));
    assert!(gui.answer("").iter().all(|line| line.starts_with("info")));
    assert_eq!(gui.answer("stop").iter().filter(|line| line.starts_with("checkmate ")).count(), 1);
}

#[test]
fn a_new_game_ends_a_solve() {
    let mut gui = Gui::new();
    let said = gui.answer(format!("position {HARD}\ngo mate infinite\nusinewgame"));
    assert!(said.last().unwrap().starts_with("checkmate "), "{said:?}");
}
