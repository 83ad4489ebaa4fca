//! The search knows how games end.

use crate::Gui;

/// Black has 28 points, and ten pieces in the camp with the king.
const DECLARABLE: &str = "sfen RBGGSS+N+N1/LL2K4/9/9/9/9/9/9/8k b 10P 1";
/// The same, once the lance has stepped in.
const ONE_STEP_SHORT: &str = "RBGGSS+N+N1/L3K4/9/1L7/9/9/9/9/8k";
const MATED: &str = "sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1";

#[test]
fn a_win_is_declared_when_the_rule_allows() {
    let mut gui = Gui::new();
    assert_eq!(gui.search(DECLARABLE, "byoyomi 1000").best, "win");
    assert_ne!(gui.search(&DECLARABLE.replace("10P", "9P"), "depth 1").best, "win");
    for rule in ["CSARule24", "NoEnteringKing"] {
        gui.set("EnteringKingRule", rule);
        assert_ne!(gui.search(DECLARABLE, "depth 1").best, "win");
    }
}

#[test]
fn a_declaration_and_a_mated_side_have_a_score() {
    let mut gui = Gui::new();
    for (position, score, best) in [(DECLARABLE, "mate 1", "win"), (MATED, "mate -0", "resign")] {
        let outcome = gui.search(position, "nodes 20000");
        assert_eq!((&*outcome.last().score, &*outcome.best), (score, best));
        assert!(gui.answer("go infinite")[0].contains(score));
        assert_eq!(gui.answer("stop"), [format!("bestmove {best}")]);
    }
}

#[test]
fn both_sides_see_a_declaration_coming() {
    // Two plies show it, however the evaluation rates the step.
    for limit in ["depth 2", "depth 8"] {
        let outcome = Gui::new().search(&format!("sfen {ONE_STEP_SHORT} b 10P 1"), limit);
        assert_eq!(outcome.last().score, "mate 3", "{limit}");
    }
    assert_eq!(
        Gui::new().search(&format!("sfen {ONE_STEP_SHORT} w 10P 1"), "depth 8").last().score,
        "mate -4"
    );
}

#[test]
fn the_try_rule_wins_by_reaching_the_square() {
    let mut gui = Gui::new();
    gui.set("EnteringKingRule", "TryRule");
    let outcome = gui.search("sfen 9/4K4/9/9/9/9/9/9/k8 b 2r 1", "depth 4");
    assert_eq!((&*outcome.best, &*outcome.last().score), ("5b5a", "mate 1"));
}

#[test]
fn perpetual_check_is_a_loss_for_the_checker() {
    let mut gui = Gui::new();
    let checks =
        format!("sfen 8k/9/9/9/9/9/9/9/K6R1 b 2b4g 1 moves{}", " 2i1i 1a2a 1i2i 2a1a".repeat(3));
    let checker =
        gui.search(checks.strip_suffix(" 1i2i 2a1a").unwrap(), "depth 6 searchmoves 1i2i");
    assert!(checker.last().number("cp") < -30_000);
    let victim = gui.search(checks.strip_suffix(" 2a1a").unwrap(), "depth 6");
    assert!(victim.best == "2a1a" && victim.last().number("cp") > 30_000);
}

#[test]
fn the_losing_side_takes_a_repetition() {
    let mut gui = Gui::new();
    gui.set("EvalFile", "<material>");
    gui.set("DrawValueWhite", "-50");
    let shuffle =
        format!("sfen 8k/9/9/9/9/9/PPPPP4/GG7/K8 b - 1 moves{}", " 9i8i 1a2a 8i9i 2a1a".repeat(3));
    let outcome = gui.search(shuffle.strip_suffix(" 2a1a").unwrap(), "depth 6");
    assert_eq!((&*outcome.best, &*outcome.last().score), ("2a1a", "cp -50"));
}

#[test]
fn a_third_occurrence_is_no_draw_but_a_fourth_is() {
    let mut gui = Gui::new();
    gui.set("EvalFile", "<material>");
    gui.set("DrawValueWhite", "0");
    // White is a bishop down, and 7b8b repeats.
    let mut after = |cycles| {
        let cycles = " 7b8b 2h3h 8b7b 3h2h".repeat(cycles);
        let game = format!("startpos moves 7g7f 3c3d 8h2b+ 8b7b 2b8h{cycles}");
        gui.search(&game, "depth 8").last().number("cp")
    };
    let scores = [1, 2, 3].map(&mut after);
    assert!(scores[0] < -1000 && scores[1] < -1000 && scores[2] == 0, "{scores:?}");
}

#[test]
fn a_mate_past_the_move_limit_is_a_draw() {
    let (mut gui, problem) = (Gui::new(), "sfen 3sks3/9/4S4/9/9/8B/9/9/9 b S 101");
    gui.set("DrawValueBlack", "0");
    for (limit, score) in [("104", "mate 3"), ("103", "cp 0")] {
        gui.set("MaxMovesToDraw", limit);
        assert_eq!(gui.search(problem, "depth 14").last().score, score);
    }
}

#[test]
fn it_resigns_when_mated_or_below_the_resign_value() {
    let (mut gui, lost) =
        (Gui::new(), "sfen ln2k2nl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w RB2G2S 1");
    assert_eq!(gui.search(MATED, "depth 3").best, "resign");
    assert_ne!(gui.search(lost, "depth 3").best, "resign");
    gui.set("ResignValue", "2000");
    assert_eq!(gui.search(lost, "depth 3").best, "resign");
}
