//! Options from files, and those that YaneuraOu's users bring along.

use std::fs;
use std::process::Command;

use crate::{Gui, HISSHI};

fn value(gui: &mut Gui, name: &str) -> String {
    gui.send(format!("getoption {name}"));
    let line = gui.read_to("Options[").pop().unwrap();
    line.split_once(" = ").unwrap().1.to_owned()
}

#[test]
fn engine_options_txt_overrides_the_gui_until_it_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine_options.txt");
    fs::write(&path, "\u{feff}MultiPV=3\r\n\r\nThreads many\r\nBookOnTheFly true\r\n").unwrap();
    let mut gui = Gui::running(Command::new(HISSHI).current_dir(&folder));
    let said = gui.answer("setoption name MultiPV value 2");
    let expected = [
        "line 1 sets MultiPV to 3",
        "line 3: Threads must be",
        "line 4: BookOnTheFly has no effect",
    ];
    assert!(said.len() == 3 && said.iter().zip(expected).all(|(a, b)| a.contains(b)), "{said:?}");
    assert_eq!(gui.answer("setoption name MultiPV value 2"), [""; 0]);
    assert_eq!(gui.search("startpos", "depth 1").last().number("multipv"), 3);
    fs::remove_file(&path).unwrap();
    assert_eq!((gui.answer("").len(), value(&mut gui, "multipv")), (0, "2".into()));
}

#[test]
fn eval_options_txt_holds_for_the_network_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let network = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/eval/own/default.net");
    fs::copy(network, folder.path().join("nn.bin")).unwrap();
    let path = folder.path().join("eval_options.txt");
    fs::write(&path, "FV_SCALE 999").unwrap();
    let mut gui = Gui::new();
    gui.set("EvalDir", &folder.path().display().to_string());
    assert!(gui.answer("")[0].contains("eval_options.txt, line 1: FV_SCALE must be"));
    assert_eq!(gui.search("startpos", "depth 1").best, "resign");
    fs::write(&path, "FV_SCALE 24").unwrap();
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
    assert_eq!(value(&mut gui, "FV_SCALE"), "24");

    assert_eq!(gui.answer("setoption name EvalDir value <internal>"), [""; 0]);
    assert_eq!(value(&mut gui, "FV_SCALE"), "0");
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
}

#[test]
fn options_that_are_not_needed_are_accepted_with_the_reason() {
    let mut gui = Gui::new();
    for name in ["ConsiderationMode", "BookOnTheFly", "IgnoreBookPly", "Stochastic_Ponder"] {
        let answer = gui.answer(format!("setoption name {name} value true"));
        assert!(
            answer[0].starts_with(&format!("info string {name} has no effect: ")),
            "{answer:?}"
        );
    }
}

#[test]
fn getoption_gives_every_default() {
    let mut gui = Gui::new();
    let defaults = gui.answer("usi").into_iter().filter_map(|line| {
        let words: Vec<_> = line.strip_prefix("option name ")?.split(' ').collect();
        Some(format!("Options[{}] = {}", words[0], words[4]))
    });
    let values = gui.answer(
        "setoption name USI_Hash value 64\nsetoption name USI_OwnBook value true\ngetoption",
    );
    assert_eq!(values, defaults.collect::<Vec<_>>());
    assert_eq!(gui.answer("getoption Colour"), ["info string unknown option \"Colour\""]);
}

#[test]
fn a_bad_option_right_after_an_answer_is_reported_before_readyok() {
    let mut gui = Gui::new();
    for (go, answer) in [("go depth 1", "bestmove"), ("go mate 10", "checkmate")].repeat(10) {
        gui.send(format!("setoption name EvalDir value <empty>\n{go}"));
        gui.read_to(answer);
        let said = gui.answer("setoption name EvalDir value no-such-folder");
        assert!(said.concat().contains("cannot find the network"), "{go}: {said:?}");
    }
}

#[test]
fn a_value_that_is_not_utf_8_is_shift_jis() {
    let mut gui = Gui::new();
    gui.send(b"setoption name BookDir value C:\\\xbd\xbd\xde\xb7\\book");
    assert_eq!(value(&mut gui, "BookDir"), "C:\\ｽｽﾞｷ\\book");
}

#[test]
fn the_traffic_is_logged_with_times_but_never_into_another_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("game.kif"), "my game").unwrap();
    for _ in 0..2 {
        let mut gui = Gui::running(Command::new(HISSHI).current_dir(&folder));
        for name in ["game.kif", "absent/usi.log", "."] {
            let said = gui.answer(format!("setoption name DebugLogFile value {name}"));
            assert!(
                said.len() == 1 && said[0].contains(&format!("cannot log to {name}: ")),
                "{said:?}"
            );
        }
        gui.set("DebugLogFile", "usi.log");
        gui.send("position sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1\ngo infinite\nstop");
        gui.answer("setoption name DebugLogFile value <empty>");
    }
    let log = read("usi.log");
    let entries = log.lines().map(|line| {
        let [time, process, entry] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(
            time.len() == 24 && time.ends_with('Z') && process.parse::<u32>().is_ok(),
            "{line}"
        );
        entry.split(' ').take(2).collect::<String>()
    });
    let entries = Vec::from_iter(entries.filter(|entry| entry != "<info"));
    assert_eq!(entries, [[">position", ">go", ">stop", "<bestmove", ">setoption"]; 2].concat());
    assert_eq!(read("game.kif"), "my game");
}

#[test]
fn a_networks_options_cannot_start_a_log() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("nn.bin"), "").unwrap();
    fs::write(folder.path().join("eval_options.txt"), "DebugLogFile usi.log").unwrap();
    let mut gui = Gui::running(Command::new(HISSHI).current_dir(&folder));
    let said = gui.answer("setoption name EvalDir value .");
    assert!(said.concat().contains("may not set DebugLogFile"), "{said:?}");
    assert!(!folder.path().join("usi.log").exists());
}
