//! Games on a sound server.

use hisshi::board::{Color, Move, Position};

use crate::mock::{PASSWORD, QUICK, Site, summary};
use crate::program::wait_for;
use crate::{FORCED, FORCED_MOVE, MATED, assert_all};

/// The legal moves, each with its CSA text.
fn notated(position: &Position) -> Vec<(String, Move)> {
    const CODES: &str = "..FUKYKEGIKAHIKIOUTONYNKNGUMRY";
    let sign = if position.turn() == Color::Black { '+' } else { '-' };
    let text = |mv: Move| {
        let from = mv.from().map_or(0, |square| 10 * square.file() + square.rank());
        let kind = position.play(mv).unwrap().piece_on(mv.to()).unwrap().kind() as usize;
        format!("{sign}{from:02}{}{}{}", mv.to().file(), mv.to().rank(), &CODES[2 * kind..][..2])
    };
    position.legal_moves().iter().map(|&mv| (text(mv), mv)).collect()
}

#[track_caller]
fn play(position: &mut Position, text: &str) {
    let found = notated(position).into_iter().find(|(legal, _)| legal == text);
    *position = position.play(found.unwrap_or_else(|| panic!("{text} in {position}")).1).unwrap();
}

#[test]
fn a_game_is_played_with_pondering_and_comments() {
    let site = Site::new();
    let client = site.client(
        "--ponder --comments --option DepthLimit=4 --option BookSeed=1 --option BookMoves=7",
    );
    let time = "Time_Unit:1msec\nTotal_Time:9000000\nIncrement:10000";
    let opening = ["+7776FU", "-3334FU"];
    let mut link = site.start(&summary('+', time, "PI\n+\n+7776FU,T0\n-3334FU,T0"));
    let mut position = Position::start();
    opening.iter().for_each(|text| play(&mut position, text));

    let mut expected = "PI\n+\n+7776FU\nT0\n-3334FU\nT0\n".to_owned();
    let mut hits = 0;
    for turn in 0..6 {
        let line = link.read();
        let (ours, comment) = line.split_once(",'* ").expect(&line);
        play(&mut position, ours);
        let words: Vec<_> = comment.split(' ').collect();
        assert!(words[0].parse::<i32>().is_ok() && line.contains(" #"), "{line}");
        // Every other reply is the one that the client expects, if it has said which.
        let guess = words.get(1).copied().filter(|word| word.starts_with('-'));
        let follows = turn % 2 == 0 && guess.is_some();
        let replies = notated(&position).into_iter().map(|(text, _)| text);
        let reply = replies.filter(|text| (Some(text.as_str()) == guess) == follows).min().unwrap();
        hits += usize::from(follows);
        play(&mut position, &reply);
        link.send(&format!("{ours},T7\n{reply},T1500"));
        expected += &format!("{ours}\nT0.007\n'** {comment}\n{reply}\nT1.500\n");
    }
    link.read();
    link.finish("#TIME_UP\n#LOSE");

    let log = client.exits_with(0);
    assert_all(&log, &["> LOGIN me ****", "After 14 moves: White wins by time"]);
    assert!(log.matches("Ponder hit").count() >= hits, "{hits} hits in:\n{log}");
    let header = "N+b\nN-w\n$EVENT:g\n'result: White wins by time\n";
    assert_all(&site.record("g_black.csa"), &[&format!("{header}{expected}%TIME_UP\n")]);
}

#[test]
fn games_in_a_row_end_each_in_its_own_way() {
    let entered = "P+91HI81HI71KA61KA41KI31KI21KI11KI92GI82GI52OU00FU00FU\nP-59OU\n+";
    let games = [
        (MATED, "%TORYO", "%TORYO,T0\n#RESIGN\n#LOSE", "White wins by resignation", "%TORYO"),
        (entered, "%KACHI", "%KACHI,T0\n%KACHI\n#JISHOGI\n#WIN", "by declaration", "%KACHI"),
        (FORCED, FORCED_MOVE, "+1122OU,T0\n#MAX_MOVES\n#CENSORED", "by move limit", "%MAX_MOVES"),
        (FORCED, FORCED_MOVE, "+1122OU,T0\n#SENNICHITE\n#DRAW", "by repetition", "%SENNICHITE"),
        (
            FORCED,
            FORCED_MOVE,
            "+1122OU,T0\n-5911OU,T1\n#ILLEGAL_MOVE\n#WIN",
            "Black wins by illegal move",
            "%ILLEGAL_MOVE",
        ),
    ];
    let site = Site::new();
    let client = site.client("--games 5 --retries 0");
    for (position, answer, end, ..) in games {
        let mut link = site.start(&summary('+', QUICK, position));
        link.expect(answer);
        link.finish(end);
    }
    client.exits_with(0);
    for (copy, (.., result, ending)) in ["", "_2", "_3", "_4", "_5"].into_iter().zip(games) {
        let record = site.record(&format!("g_black{copy}.csa"));
        assert_all(&record, &[result, &format!("\n{ending}\n")]);
    }
}

#[test]
fn a_mate_is_scored_from_blacks_side_unless_the_move_limit_draws_it() {
    let site = Site::new();
    let _client = site.client("--games 2 --comments --option DepthLimit=3");
    let offer = summary('-', "Total_Time:9999", "P-57FU51OU00KI\nP+59OU\n-");
    for (limit, is_mate) in [("256", true), ("1", false)] {
        let mut link = site.start(&offer.replace("256", limit));
        let line = link.read();
        assert_eq!(line.starts_with("-0058KI,'* -100000 #"), is_mate, "{line}");
        link.finish("#CENSORED");
    }
}

#[test]
fn a_result_stops_a_long_search() {
    let site = Site::new();
    let client = site.client("");
    site.start(&summary('+', "Byoyomi:9999", "PI\n+")).finish("%TORYO\n#RESIGN\n#WIN");
    client.exits_with(0);
    assert_all(&site.record("g_black.csa"), &["Black wins", "\n+\n%-ILLEGAL_ACTION\n"]);
}

#[test]
fn keep_alive_is_never_more_frequent_than_the_protocol_allows() {
    let site = Site::new();
    let client = site.client("--keep-alive 0.001");
    let mut link = site.offer(&summary('+', QUICK, MATED));
    link.expect("AGREE");
    link.finish("START:g\n#RESIGN\n#LOSE");
    assert_all(&client.exits_with(0), &["--keep-alive is raised to 30s"]);
}

#[test]
fn the_operator_sees_each_move_with_the_clocks_the_score_and_the_board() {
    for (flags, is_shown) in [("", true), ("--quiet", false)] {
        let site = Site::new();
        let client = site.client(flags);
        let mut link = site.start(&summary('+', "Total_Time:600", "P-23KI59OU\nP+11OU\n-"));
        link.send("-2322KI,T65");
        link.expect(FORCED_MOVE);
        link.finish("+1122OU,T2\n#RESIGN\n#WIN");
        let log = client.exits_with(0);
        for part in [
            "\nMove 1: -2322KI in 1:05 | Black 10:00 | White 8:55\n",
            "\nMove 2: +1122OU in 0:02 | score ",
            " for Black | depth ",
            " | Black 9:58 | White 8:55\nExpecting -59",
            "\n|  .  .  .  .  .  .  .  K  . | b\n",
        ] {
            assert_eq!(log.contains(part), is_shown, "{part:?} in:\n{log}");
        }
    }
}

#[test]
fn a_stop_file_ends_the_run_after_the_game_unless_it_is_from_an_earlier_run() {
    let site = Site::new();
    let stop = site.folder.path().join("games/stop");
    std::fs::create_dir(site.folder.path().join("games")).unwrap();
    std::fs::File::create(&stop).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let client = site.client("--games 9");
    let mut link = site.start(&summary('+', QUICK, FORCED));
    std::fs::write(&stop, "now").unwrap();
    link.expect(FORCED_MOVE);
    link.finish("+1122OU,T0\n#RESIGN\n#WIN");
    assert_all(&client.exits_with(0), &["create or touch games", "Asked to stop", "Black wins"]);
}

#[test]
fn a_stop_file_ends_the_wait_for_a_game_or_for_a_retry() {
    for hangs_up in [false, true] {
        let site = Site::new();
        let client = site.client("--games 9 --retry-delay 9999");
        let link = Some(site.offer("")).filter(|_| !hangs_up);
        let log = || std::fs::read_to_string(site.folder.path().join("log")).unwrap();
        wait_for("the wait", || log().find(if hangs_up { "Trying again" } else { "waiting" }));
        std::fs::write(site.folder.path().join("games/stop"), "").unwrap();
        link.into_iter().for_each(|link| link.finish(""));
        assert_all(&client.exits_with(0), &["Asked to stop"]);
    }
}

#[test]
fn a_killed_client_leaves_the_game_so_far() {
    let site = Site::new();
    let client = site.client("");
    let mut link = site.start(&summary('-', "Byoyomi:9999", "PI\n+"));
    link.send("+7776FU,T3");
    wait_for("the move's record", || site.record("g_white.csa").find("+7776FU"));
    drop(client);
    assert_all(&site.record("g_white.csa"), &["Unfinished\nPI\n+\n+7776FU\nT3\n%CHUDAN\n"]);
}

#[test]
fn a_password_file_may_be_saved_by_any_editor() {
    let site = Site::new();
    std::fs::write(site.folder.path().join("key"), format!("\u{feff}{PASSWORD}\r\n")).unwrap();
    let mut command = site.command("--password-file key");
    command.env("HISSHI_CSA_PASSWORD", "another");
    let client = site.launch(command);
    site.start(&summary('+', QUICK, MATED)).finish("#RESIGN\n#LOSE");
    assert_all(&client.exits_with(0), &["Logged in as me"]);
}
