//! The order of commands and answers.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{Gui, HISSHI};

const MATE_IN_ONE: &str = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1";

#[test]
fn every_option_accepts_its_own_default() {
    let mut gui = Gui::new();
    let lines = gui.answer("usi");
    assert!(lines[0].starts_with("id name Hisshi ") && lines[lines.len() - 1] == "usiok");
    let options: Vec<Vec<_>> = lines
        .iter()
        .filter(|line| line.starts_with("option"))
        .map(|line| line.split(' ').collect())
        .collect();
    assert!(options.len() > 15);
    for words in options {
        assert_eq!(gui.answer(format!("setoption name {} value {}", words[2], words[6])), [""; 0]);
    }
}

#[test]
fn the_manual_lists_every_option() {
    let manual = include_str!("../../docs/usi.md");
    for line in Gui::new().answer("usi") {
        let name = line.strip_prefix("option name ").and_then(|rest| rest.split(' ').next());
        assert!(name.is_none_or(|name| manual.contains(&format!("`{name}`"))), "{line}");
    }
}

#[test]
fn a_finished_search_holds_its_move_while_pondering_or_infinite() {
    let mut gui = Gui::new();
    gui.set("PvInterval", "0");
    for position in [MATE_IN_ONE, "sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "nonsense"] {
        for (go, ignored, release) in [
            ("go ponder depth 1", "", "ponderhit"),
            ("go ponder byoyomi 1", "", "stop"),
            ("go ponder byoyomi 1", "", "gameover lose"),
            ("go infinite depth 1", "ponderhit", "stop"),
        ] {
            gui.send(format!("position {position}\n{go}\n{ignored}"));
            sleep(Duration::from_millis(30));
            let early = gui.answer("");
            assert!(!early.iter().any(|line| line.starts_with("bestmove")), "{go}: {early:?}");
            gui.send(release);
            gui.read_to("bestmove");
            assert_eq!(gui.answer("stop\nponderhit"), [""; 0]);
        }
    }
}

#[test]
fn random_commands_get_one_bestmove_for_each_go() {
    #[rustfmt::skip]
    let commands = [
        "go infinite", "go ponder btime 50 wtime 50", "go depth 3", "go nodes 500", "go movetime 2",
        "go byoyomi 3", "go btime 0 wtime 0 binc 5 winc 5", "go depth x", "go", "stop", "stop",
        "ponderhit", "usinewgame", "gameover win", "position startpos moves 7g7f", "position bad",
        "position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "setoption name Threads value 3",
        "setoption name Threads value 1", "setoption name MultiPV value 4", "d", "eval", "usi",
        "setoption name USI_OwnBook value true", "setoption name USI_OwnBook value false",
        "setoption name SkillLevel value 3", "setoption name SkillLevel value 23", "isready",
    ];
    for seed in 0..4 {
        let (mut gui, mut random, mut searches) = (Gui::new(), fastrand::Rng::with_seed(seed), 0);
        for _ in 0..150 {
            let command = random.choice(commands).unwrap();
            searches += usize::from(command.split(' ').next() == Some("go"));
            gui.send(command);
            sleep(Duration::from_micros(random.u64(..3000) * u64::from(random.bool())));
        }
        gui.send("stop\nlast");
        let answers = gui.read_to("info string unknown command \"last\"");
        assert_eq!(
            answers.iter().filter(|line| line.starts_with("bestmove")).count(),
            searches,
            "seed {seed}"
        );
    }
}

#[test]
fn the_end_of_input_finishes_a_scripted_search_and_stops_any_other() {
    for (go, last_info) in
        [("go depth 7", "info depth 7 "), ("go infinite", ""), ("go btime 99999999", "")]
    {
        let mut gui = Gui::new();
        gui.send(go);
        drop(gui.engine.stdin.take());
        assert!(gui.read_to("bestmove").concat().contains(last_info), "{go}");
        assert!(gui.engine.wait().unwrap().success());
    }
}

#[test]
fn quit_and_a_closed_pipe_end_the_process_cleanly() {
    let mut gui = Gui::new();
    gui.send("go infinite\nquit");
    gui.read_to("bestmove");
    assert!(gui.engine.wait().unwrap().success());

    let [input, output, errors] = [(); 3].map(|()| Stdio::piped());
    let mut engine =
        Command::new(HISSHI).stdin(input).stdout(output).stderr(errors).spawn().unwrap();
    drop(engine.stdout.take());
    let mut input = engine.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    let ended = engine.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn perft_divides_and_can_be_stopped() {
    let mut gui = Gui::new();
    let lines = gui.answer("position startpos\ngo perft 2");
    assert_eq!((lines.len(), &*lines[0], &*lines[30]), (31, "1g1f: 30", "Nodes searched: 900"));
    assert_eq!(gui.answer("go perft 12\nstop"), ["info string go perft: the count was stopped"]);
}

#[test]
fn d_draws_the_board() {
    let lines = Gui::new().answer("position startpos moves 7g7f 3c3d 8h2b+\nd");
    assert_eq!(lines[4], "|  .  r  .  .  .  .  . +B  . | b");
    assert_eq!(lines[13..15], ["Black holds bishop", "Move 4: White to play"]);
}

#[test]
fn the_clocks_may_come_with_ponderhit() {
    let mut gui = Gui::new();
    for clocks in ["btime 0 wtime 0 byoyomi 30", "btime 100 wtime 99999999 binc 10 winc 10"] {
        gui.send("position startpos\ngo ponder");
        gui.read_to("info depth");
        gui.send(format!("ponderhit {clocks}"));
        assert_ne!(gui.outcome("startpos").best, "resign");
    }
}

#[test]
fn a_pass_gives_the_turn_away_unless_in_check() {
    let mut gui = Gui::new();
    let expected = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/7P1/PPPPPPP1P/1B1K3R1/LNSG1GSNL w - 4";
    for pass in ["pass", "0000", "null"] {
        let drawn = gui.answer(format!("position startpos moves 2g2f {pass} 5i6h\nd"));
        assert_eq!(drawn.last().unwrap(), expected);
        gui.send("go depth 2");
        assert_ne!(gui.outcome(expected).best, "resign");
    }
    let refusal = gui.answer("position startpos moves 7g7f 3c3d 8h3c pass");
    assert!(refusal[0].ends_with("move 4, a pass, is illegal: the king is in check"));
}

#[test]
fn a_bare_cr_ends_a_line() {
    let mut gui = Gui::new();
    let input = gui.engine.stdin.as_mut().unwrap();
    input.write_all(b"position sfen 8k/9/9/9/9/9/9/9/K8 b - 1\rmoves\risready\r").unwrap();
    assert_eq!(gui.read_to("readyok"), ["9i8h 9i8i 9i9h", "readyok"]);
}

#[test]
fn help_names_the_commands_of_the_manual() {
    let help = Gui::new().answer("help").concat();
    let manual = include_str!("../../docs/usi.md");
    let rows = manual.lines().take_while(|line| *line != "## Options");
    for command in rows.filter_map(|row| row.strip_prefix("| `")?.split(['`', ' ']).next()) {
        assert!(help.contains(command), "{command}");
    }
}
