//! Servers that lose lines, hang up or talk nonsense, and users who make mistakes.

use crate::mock::{PASSWORD, QUICK, SECRET, Site, summary};
use crate::{FORCED, FORCED_MOVE, MATED, assert_all};

#[test]
fn a_game_survives_the_loss_of_start_an_echo_and_the_reason() {
    let site = Site::new();
    let client = site.client("--retries 0");
    let mut link = site.offer(&summary('+', QUICK, "P-23KI59OU\nP+11OU\n-"));
    link.expect("AGREE");
    link.send("-2322KI,T1");
    link.expect(FORCED_MOVE);
    link.send("##[CHAT] hello\n-5958OU,T2");
    assert!(link.read().starts_with('+'));
    link.finish("#LOSE");
    client.exits_with(0);
    let parts = ["White wins\n", "-2322KI\nT0.001\n+1122OU\nT", "-5958OU\nT0.002\n%+ILLEGAL"];
    assert_all(&site.record("g_black.csa"), &parts);
}

#[test]
fn each_failure_is_named_and_retried_after_a_longer_wait() {
    let site = Site::new();
    let client = site.client("");
    let waiting = summary('-', QUICK, "PI\n+");
    drop(site.accept());
    site.offer(&waiting.replace("END Time\n", "")).expect("REJECT");
    let mut called_off = site.offer(&waiting);
    called_off.expect("AGREE");
    called_off.send("REJECT:g by b");
    let mut flooded = site.start(&waiting);
    flooded.send_bytes(&[b'x'; 5000]);
    site.accept().send("LOGIN:incorrect");
    let mut adjourned = site.start(&waiting);
    adjourned.send("#CHUDAN");
    site.start(&waiting).send_bytes(b"+77");
    let _headless = site.offer(&waiting.replace("BEGIN Game_Summary", "##[ERROR] bad name"));
    // The game is taken up again from its moves.
    let mut link = site.start(&summary('+', QUICK, "P-23KI59OU\nP+11OU\n-\n-2322KI,T1"));
    link.expect(FORCED_MOVE);
    link.finish("+1122OU,T0\n%TORYO\n#RESIGN\n#WIN");

    let failures = [
        "in 0.001 s: waiting for an answer to LOGIN: the connection was closed",
        "in 0.002 s: rejected a game summary: line 12: \"BEGIN Position\" is out of place",
        "in 0.004 s: the game was called off",
        "in 0.008 s: cannot read from the server: the line is longer than the limit of 4096",
        "in 0.016 s: the server refused the name or the password",
        "in 0.032 s: the server adjourned the game",
        "in 0.064 s: the server sent a bad move: \"+77\" is not a CSA move",
        "The server says: ##[ERROR] bad name",
        "in 0.128 s: a game summary came without its first line",
    ];
    assert_all(&client.exits_with(0), &failures);
    assert_all(&site.record("g_white_2.csa"), &["Unfinished: the server adjourned", "%CHUDAN"]);
    assert_all(&site.record("g_black.csa"), &["Black wins by resignation"]);
}

#[test]
fn a_silent_server_is_given_up() {
    let site = Site::new();
    let client = site.client("--timeout 0.05 --retries 1");
    let _links = [site.accept(), site.accept()];
    let error = "error: giving up after 1 retries: the server did not send an answer to LOGIN";
    assert_all(&client.exits_with(1), &[error]);
}

#[test]
fn a_lost_result_ends_the_game_once_the_clock_has_run_out() {
    let site = Site::new();
    // A stalled machine may time out sooner, at the login, and so the client is left to retry.
    let _client = site.client("--timeout 0.5");
    let greeting = format!("LOGIN:me OK\n{}\nSTART:g\n", summary('-', QUICK, "PI\n+"));
    let mut links = Vec::new();
    while !site.record("g_white.csa").contains("fell silent") {
        assert!(links.len() < 10, "{}", site.record("g_white.csa"));
        links.push(site.accept());
        links.last_mut().unwrap().send_bytes(greeting.as_bytes());
    }
}

#[test]
fn a_refused_login_is_final_and_never_shows_the_password() {
    let site = Site::new();
    let client = site.client("");
    let mut link = site.accept();
    link.send(&format!("unknown: LOGIN me {PASSWORD}\nLOGIN:incorrect {SECRET}"));
    let log = client.exits_with(1);
    assert_all(&log, &["< LOGIN:incorrect ****", "error: the server refused the name"]);
    assert!(!log.contains("Trying again"), "{log}");
}

#[test]
fn the_servers_text_stays_text() {
    let site = Site::new();
    let client = site.client("");
    let offer = summary('+', QUICK, MATED).replace("ID:g", "ID:../g\u{1b}[2J");
    let (head, tail) = offer.split_once("Name+:b\n").unwrap();
    let mut link = site.offer(head);
    link.send_bytes(b"Name+:\x8f\xab\r%KACHI,+7776FU\n");
    link.send(tail);
    link.expect("AGREE");
    link.finish("START:g\n#RESIGN\n#LOSE");
    assert!(!client.exits_with(0).contains(['\u{1b}', '\r']));
    let record = site.record("___g__2J_black.csa");
    assert_all(&record, &["\nN+将 %KACHI;+7776FU\n", "\n$EVENT:../g [2J\n"]);
}

#[test]
fn games_go_on_though_a_record_cannot_be_written() {
    let site = Site::new();
    let client = site.client("--games 2");
    let mut link = site.offer(&summary('+', QUICK, FORCED));
    link.expect("AGREE");
    std::fs::remove_dir(site.folder.path().join("games")).unwrap();
    link.send("START:g");
    link.expect(FORCED_MOVE);
    link.finish("+1122OU,T0\n#RESIGN\n#WIN");
    std::fs::create_dir(site.folder.path().join("games")).unwrap();
    site.start(&summary('+', QUICK, MATED)).finish("#RESIGN\n#LOSE");
    let parts =
        ["Warning: cannot write games", "the record follows\n", "\n+1122OU\nT0\n", "Saved "];
    assert_all(&client.exits_with(0), &parts);
}

#[test]
fn mistakes_are_named_before_any_connection() {
    let site = Site::new();
    std::fs::write(site.folder.path().join("two"), format!("{SECRET}\nLOGOUT\n")).unwrap();
    let mut no_password = site.command("");
    no_password.env_remove("HISSHI_CSA_PASSWORD");
    for (command, code, expected) in [
        (no_password, 1, "set HISSHI_CSA_PASSWORD, or give --password-file"),
        (site.command("--password-file none"), 1, "cannot read none"),
        (site.command("--password-file two"), 1, "no space or line break"),
        (site.command(&format!("--password={SECRET}")), 2, "unexpected argument"),
        (site.command("--option Hsah=1"), 1, "Hsah"),
        (site.command("--option Threads"), 2, "expected NAME=VALUE"),
        (site.command("--option USI_Ponder=true"), 1, "is set by --ponder"),
        (site.command("--timeout 0"), 2, "seconds above 0"),
    ] {
        assert_all(&site.launch(command).exits_with(code), &[expected]);
    }
    std::fs::write(site.folder.path().join("games"), "").unwrap();
    assert_all(&site.client("").exits_with(1), &["cannot keep records in games"]);
}
