//! `hisshi match` as its users run it, with scripted engines.
#![cfg(all(feature = "cli", unix))]

mod program;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use program::{DATA, HISSHI, wait_for};

/// A folder to run matches in, which holds the scripted engine as `./engine`.
struct Arena(tempfile::TempDir);

impl Arena {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(
            format!("{DATA}/scripted-engine.sh"),
            folder.path().join("engine"),
        )
        .unwrap();
        Self(folder)
    }

    /// `arguments` are split at spaces, and a comma stands for a space within one.
    fn bare_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(HISSHI);
        command.current_dir(&self.0).arg("match");
        command.args(arguments.split_whitespace().map(|word| word.replace(',', " ")));
        command
    }

    /// The scripts are games from the start position.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.bare_command(arguments);
        if !arguments.contains("-openings") && !arguments.contains("-merge") {
            command.args(["-openings", "startpos"]);
        }
        command
    }

    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn error(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(!output.status.success(), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The numbers of the games in a file of records, sorted.
    fn recorded_games(&self, name: &str) -> Vec<u32> {
        let number = |record: &str| {
            assert!(record.starts_with("'CSA") && record.contains("\n%"), "{record}");
            record.lines().find_map(|line| line.strip_prefix("'game: ")?.parse().ok()).unwrap()
        };
        let mut games: Vec<u32> = self.read(name).split("\n/\n").map(number).collect();
        games.sort_unstable();
        games
    }
}

/// Engines `a` and `b`, which both follow `script`.
fn pair(script: &str) -> String {
    format!("-engine name=a -engine name=b -each cmd=./engine nodes=1 args={script}")
}

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    wait_for(what, || holds().then_some(()));
}

fn assert_children_die(log: &str) {
    assert_has(log, "child ");
    for pid in log.lines().filter_map(|line| line.strip_prefix("child ")) {
        wait_until(&format!("process {pid} ended"), || {
            let ps = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
            ps.stdout.trim_ascii().first().is_none_or(|&state| state == b'Z')
        });
    }
}

#[test]
fn the_referee_knows_every_ending() {
    let shuffle = ["5i5h,5a5b,5h5i,5b5a"; 3].join(",");
    let checks = ["2b2a,5a5b,2a2b,5b5a"; 3].join(",");
    let mate = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1";
    let entered = "RRBB1GGGG/SS2K4/9/9/9/9/9/9/4k4 b 2P 1";
    for (opening, script, flags, summary, ending) in [
        ("startpos", "7g7f", "", "Black wins by resignation", "%TORYO"),
        (mate, "G*5b", "", "Black wins by mate", "%TORYO"),
        (mate, "G*5b", "-maxmoves 1", "Draw by move limit", "%MAX_MOVES"),
        ("startpos", &shuffle, "", "Draw by repetition", "%SENNICHITE"),
        (
            "4k4/7R1/9/9/9/9/9/9/4K4 b - 1",
            &checks,
            "",
            "White wins by perpetual check",
            "%+ILLEGAL_ACTION",
        ),
        ("startpos moves 5i5h", &shuffle, "-maxmoves 3", "Draw by move limit", "%MAX_MOVES"),
        (entered, "win", "", "Black wins by declaration", "%KACHI"),
        (
            entered,
            "win",
            "-entering-king NoEnteringKing",
            "White wins by illegal move",
            "%ILLEGAL_MOVE",
        ),
        ("startpos", "win", "", "White wins by illegal move", "%ILLEGAL_MOVE"),
        (
            "9/4K4/9/9/9/9/9/k8/9 b - 1",
            "5b5a",
            "-entering-king TryRule",
            "Black wins by try",
            "%TORYO",
        ),
        (
            "7nk/9/7G1/9/9/9/9/9/4K4 b P 1",
            "P*1b",
            "",
            "White wins by illegal move",
            "%ILLEGAL_MOVE",
        ),
        ("startpos", "7g7f,banana", "", "Black wins by illegal move", "%ILLEGAL_MOVE"),
        (
            "startpos",
            &shuffle,
            "-draw movenumber=4 movecount=1 score=0",
            "Draw by adjudication",
            "%HIKIWAKE",
        ),
        (
            "startpos",
            &shuffle,
            "option.Score=-9 -resign movecount=2 score=9",
            "White wins by adjudication",
            "%TORYO",
        ),
    ] {
        let arena = Arena::new();
        arena.write("book", opening);
        let output =
            arena.run(&format!("{} {flags} -openings file=book -csaout games", pair(script)));
        assert_has(&output, &format!("Game 1 (a vs b): {summary}"));
        assert_has(&output, &format!("Game 2 (b vs a): {summary}"));
        assert_has(&output, "Ptnml(0-2): [0, 0, 1, 0, 0]");
        assert_has(&arena.read("games"), &format!("\n{ending}\n"));
    }
}

#[test]
fn a_broken_engine_loses_by_name_and_is_restarted() {
    for (misdeed, limit, summary, forfeits) in [
        (
            "crash",
            "tc=60",
            "crash (exit status: 3; last on stderr: out of memory)",
            ["2", "0", "0", "0", "0"],
        ),
        ("hang", "tc=0.5", "hang", ["0", "2", "0", "0", "0"]),
        ("flood", "tc=60", "flood", ["0", "0", "2", "0", "0"]),
        ("1a1i", "tc=60", "illegal move (1a1i: ", ["0", "0", "0", "2", "0"]),
        ("late", "byoyomi=0.01", "time (answered after ", ["0", "0", "0", "0", "2"]),
    ] {
        let arena = Arena::new();
        let bad = format!("name=bad args={misdeed},{misdeed} {limit} option.Log=log");
        let output =
            arena.run(&format!("-engine {bad} -engine args=7g7f tc=60 -each cmd=./engine"));
        assert_has(&output, &format!("Game 1 (bad vs engine): White wins by {summary}"));
        assert_has(&output, &format!("Game 2 (engine vs bad): Black wins by {summary}"));
        let row: Vec<_> = output
            .lines()
            .find(|line| line.ends_with("  bad"))
            .unwrap()
            .split_whitespace()
            .collect();
        assert_eq!(row[4..9], forfeits, "{output}");
        if misdeed == "hang" {
            assert_children_die(&arena.read("log"));
        }
    }
}

#[test]
fn killing_the_runner_leaves_no_process() {
    let arena = Arena::new();
    let mut runner = arena.command(&(pair("hang") + " option.Log=log")).spawn().unwrap();
    wait_until("the engine started a child", || arena.read("log").contains("child "));
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_children_die(&arena.read("log"));
}

#[test]
fn pondering_is_hit_or_stopped() {
    let arena = Arena::new();
    let script = "args=7g7f/3c3d,3c3d,2g2f/4c4d,8c8d,2f2e/8d8e";
    arena.run(&format!(
        "-engine ponder option.Log=log -engine name=b -each cmd=./engine depth=2 {script}"
    ));
    let expected = "usinewgame\nposition startpos\ngo depth 2\n\
        position startpos moves 7g7f 3c3d\ngo ponder depth 2\nponderhit\n\
        position startpos moves 7g7f 3c3d 2g2f 4c4d\ngo ponder depth 2\nstop\n\
        position startpos moves 7g7f 3c3d 2g2f 8c8d\ngo depth 2\n\
        position startpos moves 7g7f 3c3d 2g2f 8c8d 2f2e 8d8e\ngo ponder depth 2\nstop\ngameover win\n";
    assert_has(&arena.read("log"), expected);
}

#[test]
fn an_engine_is_told_the_rules_that_it_has_options_for() {
    let arena = Arena::new();
    for (own, limit) in [("", "320"), ("option.maxmovestodraw=9", "9")] {
        let mut command = arena.command(&format!("{} {own} -maxmoves 320", pair("7g7f")));
        assert!(command.env("ENGINE_LOG", limit).output().unwrap().status.success());
        let expected = format!(
            "usi\nsetoption name USI_Ponder value false\n\
            setoption name MaxMovesToDraw value {limit}\nisready\n"
        );
        assert_has(&arena.read(limit), &expected);
    }
}

#[test]
fn a_killed_match_resumes_with_every_game_once() {
    let arena = Arena::new();
    let arguments = pair("7g7f,3c3d") + " -rounds 30 -concurrency 2 -state state -csaout games";
    for lines in [3, 4, 8] {
        let mut runner = arena.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(runner.stdout.take().unwrap()).lines().take(lines).for_each(drop);
        runner.kill().unwrap();
        runner.wait().unwrap();
    }
    assert_has(&arena.run(&arguments), "Games: 60, Wins: 30, Losses: 30");

    // A kill in the middle of the last record, and then one in the middle of a line of state.
    let (state, games) = (arena.read("state"), arena.read("games"));
    arena.write("games", &games[..games.len() - 20]);
    arena.write("state", &(state.clone() + r#"{"game":61,"win"#));
    assert_has(&arena.run(&arguments), "Resuming after 60 games");
    assert_eq!((arena.read("state"), arena.read("games")), (state, games));
    assert_eq!(arena.recorded_games("games"), Vec::from_iter(1..=60));

    let error = arena.error(&arguments.replace("nodes=1", "nodes=2"));
    assert_has(&error, "another match, in which engines.1.nodes is 1, not 2");
}

#[test]
fn shards_merge_into_the_whole_match() {
    let arena = Arena::new();
    let arguments = "-engine name=a args=7g7f,3c3d -engine name=b args=7g7f -engine name=c \
        -each cmd=./engine nodes=1 -rounds 3";
    for shard in 1..=2 {
        arena.run(&format!("{arguments} --shard {shard}/2 -state part{shard}"));
    }
    let results = |output: &str| {
        let lines = output.lines().skip_while(|line| !line.starts_with("Results"));
        lines.take_while(|line| !line.contains("ms/move")).collect::<Vec<_>>().join("\n")
    };
    let merged = arena.run("-merge part1 part2 part1 -state all -csaout games");
    assert_has(&merged, "Results of a vs c:\nGames: 6, Wins: 6");
    assert_has(&merged, "10 games were in more than one file");
    assert_eq!(results(&merged), results(&arena.run(arguments)));
    assert_eq!(arena.recorded_games("games"), Vec::from_iter(1..=18));
    assert_has(&arena.run(&format!("{arguments} -state all")), "Resuming after 18 games");
    assert_has(&arena.run(&format!("{arguments} --shard 10/10")), "This shard has no games");
    assert_has(&arena.run("-merge part1"), "8 games before the last one are missing");
    assert_has(&arena.error("-merge part1 -state part2"), "part2 exists");
    arena.write("other", include_str!("data/match-v1.jsonl"));
    assert_has(&arena.error("-merge part1 other"), "other holds another match than part1");
}

#[test]
fn an_sprt_stops_at_its_bound() {
    let arena = Arena::new();
    let arguments = "-engine args=7g7f,3c3d -engine name=b -each cmd=./engine nodes=1 \
        -sprt elo0=0 elo1=100 model=logistic -state state";
    // Each pair won adds ln(0.64 / 0.5) = 0.247 to the ratio, and the bound is 2.94.
    for _ in 0..2 {
        let output = arena.run(arguments);
        assert_has(&output, "Pairs: 12, ");
        assert_has(&output, "[0, 100] Elo: H1 accepted");
    }
}

#[test]
fn the_command_lines_of_other_runners_carry_over() {
    let arena = Arena::new();
    let flags = "-engine name=a -engine name=b -each cmd=./engine proto=usi tc=N=1 -repeat -recover \
        -variant standard -testEnv -games 6 -maxmoves inf -report penta=true -site here";
    assert_has(&arena.run(flags), "Games: 6, ");
    for (flag, advice) in [
        ("-pgnout file=a.pgn nodes=true", "there is no -pgnout: use -csaout FILE"),
        ("-use-affinity", "under taskset"),
        ("-games 1", "use -rounds N"),
    ] {
        assert_has(&arena.error(&format!("{} nodes=1 {flag}", pair("7g7f"))), advice);
    }
}

/// The side whose score is -50 or less is adjudicated lost, so a higher `Score` is stronger.
const TUNING: &str = "-engine cmd=./engine args=7g7f,3c3d nodes=1 -resign movecount=1 score=50 \
    -spsa tuned -rounds 6";

fn tuning_arena() -> Arena {
    let arena = Arena::new();
    arena.write("tuned", "\u{feff}# a title\r\n\r\nScore, int, -50, -100, 100, 10, 0.02\r\n");
    arena
}

fn tuned_value(output: &str) -> f64 {
    let line = output.lines().last().unwrap().strip_prefix("Score, int, ").unwrap();
    line.strip_suffix(", -100, 100, 10, 0.02").unwrap().parse().unwrap()
}

#[test]
fn spsa_moves_an_option_towards_the_winner_and_resumes_and_merges() {
    let arena = tuning_arena();
    let whole = arena.run(&format!("{TUNING} -state whole"));
    assert_has(&whole, "# SPSA after 6 of 6 pairs");
    // The higher value wins every game, and the twelve steps add up to this by the schedule.
    assert!((tuned_value(&whole) + 46.7416).abs() < 1e-3, "{whole}");

    arena.write("cut", include_str!("data/match-spsa-v1.jsonl"));
    let resumed = arena.run(&format!("{TUNING} -state cut"));
    assert_has(&resumed, "Resuming after 3 games");
    assert_eq!(tuned_value(&resumed), tuned_value(&whole));

    for shard in 1..=2 {
        arena.run(&format!("{TUNING} -shard {shard}/2 -state part{shard}"));
    }
    assert!((tuned_value(&arena.run("-merge part1 part2")) - tuned_value(&whole)).abs() < 1e-3);
    let longer = TUNING.replace("-rounds 6", "-rounds 7 -state whole");
    assert_has(&arena.error(&longer), "spsa.rounds is 6, not 7");
}

#[test]
fn spsa_refuses_an_option_that_the_engine_lacks() {
    let arena = tuning_arena();
    arena.write("tuned", "Scroe, int, 0, 0, 9, 1, 0.002");
    assert_has(&arena.error(TUNING), "it has no option named Scroe");
}

#[test]
fn a_value_that_the_engine_would_ignore_stops_the_match_before_any_game() {
    let arena = Arena::new();
    std::os::unix::fs::symlink(HISSHI, arena.0.path().join("hisshi")).unwrap();
    arena.write("fraction", "SlowMover, float, 100, 50, 200, 8, 0.002");
    arena.write("wide", "SkillLevel, int, 9, 1, 24, 1, 0.002");
    for (flags, expected) in [
        ("-engine name=b option.SkillLevel=99", "SkillLevel must be a whole number from 1 to 23"),
        ("-engine name=b option.Threads=four", "Threads must be a whole number from 1 to 1024"),
        ("-engine name=b option.SlowMover=99.5", "not \"99.5\""),
        ("-engine name=b option.USI_OwnBook=no", "USI_OwnBook must be true or false"),
        ("-engine name=b -engine name=c option.OpeningStyle=Ishida", "must be one of Any, "),
        ("-spsa fraction", "SlowMover takes whole numbers"),
        ("-spsa wide", "from 1 to 23, not \"24\""),
    ] {
        let rest = "-each cmd=./hisshi nodes=1 option.USI_Hash=1 -rounds 9 -state state";
        assert_has(&arena.error(&format!("-engine name=a {flags} {rest}")), expected);
        assert_eq!(arena.read("state").lines().count(), 1, "{flags}");
    }
}

#[test]
fn a_match_does_not_go_on_with_another_build() {
    let arena = Arena::new();
    arena.run(&(pair("7g7f") + " -state state"));
    arena.run("-merge state -state merged");
    std::fs::remove_file(arena.0.path().join("engine")).unwrap();
    arena.write("engine", "a new build");
    for state in ["state", "merged"] {
        let error = arena.error(&format!("{} -state {state} -rounds 2", pair("7g7f")));
        assert_has(&error, "a played its games with another build of ./engine");
    }
}

#[test]
fn a_state_file_of_version_1_still_resumes() {
    let arena = Arena::new();
    let saved = include_str!("data/match-v1.jsonl");
    arena.write("state", &format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    let output = arena
        .run(&(pair("7g7f") + " tc=60+1 -resign movecount=3 score=900 -rounds 2 -state state"));
    assert_has(&output, "Resuming after 2 games");
    assert_has(&output, "Games: 4, Wins: 2, Losses: 2");
}

#[test]
fn mistakes_stop_the_match_before_it_starts() {
    let arena = Arena::new();
    arena.write("book", "startpos\n\nstartpos moves 7g7f 7g7f\n");
    arena.write("notes", "my notes");
    for (flags, expected) in [
        ("option.Hsah=1", "it has no option named Hsah"),
        ("cmd=./missing", "cannot start ./missing"),
        ("-openings file=book", "line 3"),
        ("-sprt elo0=5 elo1=0", "elo0 must be below elo1"),
        ("-engine name=c -sprt elo0=0 elo1=5", "exactly two engines"),
        ("-seeds 1", "-seeds needs -tournament gauntlet"),
        ("-state notes", "not the state of a match"),
        ("-csaout notes", "something other than CSA records"),
        ("-csaout /dev/null", "not a regular file"),
    ] {
        assert_has(&arena.error(&format!("{} {flags}", pair("7g7f"))), expected);
    }
    assert_eq!(arena.read("notes"), "my notes");
    let output = arena.bare_command(&format!("{} -maxmoves 9", pair("7g7f"))).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "too low for the built-in openings");
}

#[test]
fn the_built_in_openings_are_the_default_but_for_a_match_begun_without_them() {
    let arena = Arena::new();
    let run = |flags: &str| {
        let output = arena.bare_command(&format!("{} {flags}", pair("7g7f"))).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    run("-state new");
    // Saved matches know these openings by this hash, so the file must never change.
    assert_has(&arena.read("new"), "\"openings\":\"2000-1c5be08e9fe4c98e");
    run("-state old -openings startpos");
    run("-state old -rounds 2");
    assert_eq!(arena.read("old").lines().count(), 5);
}
