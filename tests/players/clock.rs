//! Main time and byoyomi in `play`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Folder, assert_says};

#[test]
fn a_player_who_types_nothing_loses_on_time_and_can_take_that_back() {
    let folder = Folder::with("");
    let mut command = folder.command("play --side black --level 1 --byoyomi 1 --save a.kif");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line == "Time left: you 1 s a move, Hisshi 1 s a move."));
    assert!(said.any(|line| line == "White wins by time forfeit after 0 moves. Hisshi wins."));
    assert_says(&folder.convert("a.kif", "csa"), &["%TIME_UP"]);
    writeln!(child.stdin.take().unwrap(), "undo").unwrap();
    assert_says(&String::from_iter(said), &["Taken back.", "1. Your move>"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_clock_follows_the_record_through_resuming_and_undoing() {
    let folder = Folder::with(
        "Hisshi：plays White at level 1 with a clock of 600+30 s after 0 moves\n手合割：平手\n\
         1 ７六歩(77) (2:30/00:02:30)\n2 ３四歩(33) (10:20/00:10:20)\n",
    );
    let restarted = folder.play("--resume game --time 1.5 --save other.kif", "").unwrap();
    assert_says(&restarted, &["you 1:30, Hisshi 1:30."]);
    assert_says(&folder.play("--resume other.kif", "").unwrap(), &["you 1:30, Hisshi 1:30."]);
    let said = folder.play("--resume game", "undo").unwrap();
    assert_says(&said, &["you 7:30 + 30 s, Hisshi 30 s a move", "you 10:00 + 30 s, Hisshi 10:00"]);
}

#[test]
fn a_clock_with_no_time_or_an_absurd_one_is_refused() {
    for (arguments, cause) in [
        ("--time 0", "needs some"),
        ("--time NaN", "minutes from 0 to 1440"),
        ("--time=-1", "minutes from 0 to 1440"),
        ("--byoyomi 3601", "3600"),
    ] {
        assert_says(&Folder::with("").play(arguments, "").unwrap_err(), &[cause]);
    }
}
