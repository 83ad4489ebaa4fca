//! What the search finds, and how it reports it.

use std::collections::HashSet;

use hisshi::board::Game;

use crate::{Gui, Info};

const MOST_MOVES: &str = "sfen R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1";

/// A line with a mate score must be that long, and end in mate.
fn check_mate_line(info: &Info) {
    if let Some(Ok(plies)) = info.score.strip_prefix("mate ").map(str::parse::<i32>) {
        assert_eq!(info.end.moves().len(), plies.unsigned_abs() as usize, "{}", info.text);
        assert!(!info.end.position().has_legal_move(), "{}", info.text);
    }
}

#[test]
fn limits_are_kept() {
    let mut gui = Gui::new();
    assert_eq!(gui.search("startpos", "depth 6").last().number("depth"), 6);
    for nodes in (2000..4000).step_by(37) {
        assert_eq!(gui.search("startpos", &format!("nodes {nodes}")).last().number("nodes"), nodes);
    }
    assert!(
        ["1g1f", "9i9h"].contains(&&*gui.search("startpos", "searchmoves 1g1f 9i9h depth 5").best)
    );
    gui.set("DepthLimit", "3");
    assert_eq!(gui.search("startpos", "byoyomi 9999999").last().number("depth"), 3);
}

#[test]
fn any_depth_is_taken() {
    let (mut gui, mate) = (Gui::new(), "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1");
    assert_eq!(gui.answer("setoption name DepthLimit value 245"), [""; 0]);
    for depth in ["245", "99999999999999999999"] {
        gui.send(format!("position {mate}\ngo depth {depth}"));
        let lines = gui.read_to("bestmove G*5b");
        assert!(lines.iter().all(|line| !line.starts_with("info string")), "{lines:?}");
        assert!(lines[lines.len() - 2].starts_with("info depth 200 "), "{lines:?}");
    }
}

#[test]
fn a_new_game_searches_as_a_new_process_does() {
    let mut gui = Gui::new();
    let mut search = || {
        gui.send("usinewgame");
        let outcome = gui.search("startpos moves 7g7f", "depth 9");
        (outcome.last().number("nodes"), outcome.last().end.to_string())
    };
    assert_eq!(search(), search());
}

#[test]
fn multipv_gives_different_moves_in_order() {
    let mut gui = Gui::new();
    for (position, asked, given) in [("startpos", "5", 5), (MOST_MOVES, "600", 593)] {
        gui.set("MultiPV", asked);
        let outcome = gui.search(position, "depth 3");
        let lines = &outcome.infos[outcome.infos.len() - given..];
        assert!(lines.iter().map(|line| line.number("multipv")).eq(1..=given as i64));
        assert_eq!(
            lines.iter().map(|line| line.end.moves()[0]).collect::<HashSet<_>>().len(),
            given
        );
        assert_eq!(lines[0].end.moves()[0].to_string(), outcome.best);
        let centipawns = lines.iter().filter(|line| line.score.starts_with("cp"));
        assert!(centipawns.map(|line| -line.number("cp")).is_sorted());
        lines.iter().for_each(check_mate_line);
    }
}

#[test]
fn an_interrupted_multipv_ends_on_one_whole_iteration() {
    let mut gui = Gui::new();
    gui.set("MultiPV", "3");
    for nodes in (5000..30_000).step_by(3000) {
        let outcome = gui.search("startpos", &format!("nodes {nodes}"));
        let lines = &outcome.infos[outcome.infos.len() - 3..];
        let is_whole = |line: &Info| {
            line.number("depth") == lines[0].number("depth") && !line.score.contains("bound")
        };
        assert!(
            lines.iter().all(is_whole) && lines.iter().all(|line| line.end.moves().len() > 1),
            "{nodes}"
        );
    }
}

#[test]
fn lost_lines_do_not_hold_up_the_best() {
    let mut gui = Gui::new();
    gui.set("EvalFile", "<material>");
    gui.set("MultiPV", "5");
    let lost = "sfen l4p3/6+P+B1/1p1kp3p/3p5/1gr6/4S1p2/pK1PP3P/9/P1GL4L w R2G3S3NL2Pbn4p 132";
    // With every line at full depth, these nodes reach 10.
    let depth = gui.search(lost, "nodes 150000").last().number("depth");
    assert!(depth >= 12, "{depth}");
}

#[test]
fn lines_are_throttled_but_the_last_always_comes() {
    let mut gui = Gui::new();
    gui.set("PvInterval", "9999999");
    assert_eq!(gui.search("startpos", "depth 8").infos.len(), 1);
    gui.set("PvInterval", "0");
    assert_eq!(gui.search("startpos", "depth 8").infos.len(), 9);
}

#[test]
fn mates_have_their_exact_length_for_both_sides() {
    let mut gui = Gui::new();
    let problem = "sfen 3sks3/9/4S4/9/9/8B/9/9/9 b S 1";
    for threads in ["1", "3"] {
        gui.set("Threads", threads);
        for (position, score) in
            [(problem.to_owned(), "mate 3"), (format!("{problem} moves 1f5b+"), "mate -2")]
        {
            let outcome = gui.search(&position, "depth 14");
            assert_eq!(outcome.last().score, score);
            check_mate_line(outcome.last());
        }
    }
}

#[test]
fn analysis_declines_a_promotion_to_avoid_pawn_drop_mate() {
    // A horse on 2c would leave the king no answer to P*1b.
    let mut gui = Gui::new();
    gui.set("MultiPV", "6");
    let outcome = gui.search("sfen 5B+P2/8k/9/7G1/9/9/9/9/9 b P2gs6p 1", "depth 18");
    let declined = outcome.infos.iter().rfind(|info| info.text.contains(" pv 4a2c ")).unwrap();
    assert_eq!(declined.score, "mate 5");
    check_mate_line(declined);
}

#[test]
fn a_side_that_only_a_non_promotion_saves_plays_it() {
    // A horse on 2b could take the pawn of P*1b, which would then be legal.
    let position = "sfen 7nk/5R1S1/9/7N1/9/1+p+p6/2b6/K8/9 w P2g 1";
    let mut gui = Gui::new();
    gui.set("EvalFile", "<material>");
    gui.set("ResignValue", "20000");
    gui.set("PvInterval", "0");
    for nodes in [30, 300, 3000, 300_000] {
        gui.send("usinewgame");
        let outcome = gui.search(position, &format!("nodes {nodes}"));
        assert!(outcome.best == "7g2b" || (nodes < 300_000 && outcome.best != "resign"), "{nodes}");
        for Info { score, .. } in outcome.infos {
            assert!(
                !score.starts_with("mate -") || score.ends_with("lowerbound"),
                "{nodes}: {score}"
            );
        }
    }
}

#[test]
fn whole_games_have_only_legal_lines_and_true_mates() {
    let mut gui = Gui::new();
    gui.set("PvInterval", "0");
    gui.set("MaxMovesToDraw", "300");
    for (opening, threads, lines) in [("7g7f", "1", "1"), ("2g2f", "2", "1"), ("5g5f", "1", "2")] {
        gui.set("Threads", threads);
        gui.set("MultiPV", lines);
        let mut game: Game = format!("startpos moves {opening}").parse().unwrap();
        game.rules.move_limit = Some(300);
        while game.outcome().is_none() {
            let outcome = gui.search(&game.to_string(), "nodes 3000");
            outcome.infos.iter().for_each(check_mate_line);
            game.play(outcome.best.parse().unwrap()).unwrap();
        }
    }
}

#[test]
fn a_loss_is_not_given_as_proved_before_every_move_has_been_tried() {
    // The capture that is tried first leaves the gold's drop a mate. Threads would vote for a proof.
    let (mut gui, mut losses) = (Gui::new(), 0);
    gui.set("EvalFile", "<material>");
    for nodes in 1..40 {
        gui.send("usinewgame");
        let position = "sfen 4k4/9/7b1/9/9/9/4p4/7R1/4K4 b GSNLg 1";
        for info in gui.search(position, &format!("nodes {nodes}")).infos {
            assert_ne!(info.score, "mate -2", "{nodes} nodes");
            losses += usize::from(info.score == "mate -2 lowerbound");
        }
    }
    assert!(losses > 0);
}
