//! Faults get a message that names them, and the engine goes on.

use crate::Gui;

#[test]
fn each_fault_is_named() {
    let mut gui = Gui::new();
    for (line, cause) in [
        (&b"hello"[..], "unknown command \"hello\""),
        (b"setoption Threads 2", "expected `setoption name NAME value VALUE`"),
        (b"setoption name Colour value red", "unknown option \"Colour\""),
        (
            b"setoption name Threads value 0",
            "Threads must be a whole number from 1 to 1024, not \"0\"",
        ),
        (b"setoption name USI_Ponder value 2", "USI_Ponder must be true or false"),
        (b"setoption name EnteringKingRule value 27", "one of NoEnteringKing, CSARule24,"),
        (b"setoption name EvalDir value \xff", "not UTF-8 at byte 30"),
        (b"go perft", "go perft needs a number"),
        (b"go perft 65", "past the limit of 64"),
        (b"\x1b[2Jbestmove", "unknown command \"\\u{1b}[2Jbestmove\""),
    ] {
        let answer = gui.answer(line);
        assert!(
            matches!(&answer[..], [only] if only.starts_with("info string ") && only.contains(cause)),
            "{answer:?}"
        );
    }
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
}

#[test]
fn after_a_refused_position_go_resigns() {
    let mut gui = Gui::new();
    let endless = format!("position startpos moves{}", " 5i5h 5a5b 5h5i 5b5a".repeat(60_000));
    for (line, cause) in [
        (&b"position sfen 4k4/9/9/9/9/9/9/9/3KK4 b - 1"[..], "Black has two kings"),
        (b"position sfen 4k4/9/9/9/9/9/9/9/4K4 b 19P 1", "there are 19 pawns"),
        (
            b"position sfen 4k4/4G4/9/9/9/9/9/9/4K4 b - 1",
            "White is in check but is not the side to move",
        ),
        (
            b"position startpos moves 7g7f 3c3e",
            "move 2, 3c3e, is illegal: a pawn does not move that way",
        ),
        (b"position", "expected startpos or an SFEN"),
        (b"position startpos moves \x82\xa0", "not UTF-8"),
        (endless.as_bytes(), "longer than the limit"),
    ] {
        assert_ne!(gui.search("startpos", "depth 1").best, "resign");
        let answer = gui.answer(line);
        assert!(answer[0].contains(cause), "{answer:?}");
        gui.send("go byoyomi 100");
        assert_eq!(
            gui.read_to("bestmove"),
            ["info string cannot search: the last position was refused", "bestmove resign"]
        );
    }
}

#[test]
fn a_bad_go_still_gets_a_move() {
    let mut gui = Gui::new();
    for go in
        [&b"go depth 2 sideways"[..], b"go nodes 100 depth \xff", b"go depth 1 searchmoves 1a1b"]
    {
        gui.send(go);
        let lines = gui.read_to("bestmove");
        assert!(
            lines[0].starts_with("info string") && lines[lines.len() - 1] != "bestmove resign",
            "{lines:?}"
        );
    }
}

#[test]
fn a_bom_crlf_and_extra_spaces_change_nothing() {
    let mut gui = Gui::new();
    let clean = gui.answer("position startpos moves 7g7f\nd");
    assert_eq!(
        gui.answer("position startpos\n\u{feff} position  startpos\tmoves 7g7f \r\n\r\nd\r"),
        clean
    );
}

#[test]
fn a_table_too_large_for_memory_is_refused_until_it_is_changed() {
    let mut gui = Gui::new();
    let answer = gui.answer("setoption name USI_Hash value 33554432");
    assert!(
        answer[0].contains("no memory for the hash table: cannot allocate 33554432 MB"),
        "{answer:?}"
    );
    gui.set("Hash", "2");
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
}
