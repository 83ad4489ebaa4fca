//! `bench` and `genfens`, as OpenBench calls them.

use std::collections::HashSet;
use std::process::Command;

use hisshi::board::{CodePath, Position};

use crate::{Gui, HISSHI};

/// The count of `hisshi bench`. It changes only with the search or the network, after a match.
const BENCH_NODES: u64 = 2_753_859;

fn lines(command: &mut Command) -> Vec<String> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn bench_counts_the_same_nodes_on_every_code_path() {
    let nodes = |path: CodePath| {
        let mut command = Command::new(HISSHI);
        let last =
            lines(command.args(["bench 6", "quit"]).env("HISSHI_CODE_PATH", path.to_string()))
                .pop()
                .unwrap();
        let [nodes, "nodes", _, "nps"] = last.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{last}")
        };
        nodes.parse::<u64>().unwrap()
    };
    let counts: Vec<_> = CodePath::available().repeat(2).into_iter().map(nodes).collect();
    assert!(counts[0] > 1000 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

/// The command comes as a line of input, and `quit` right after it, as from ShogiBench.
#[test]
fn the_bench_count_is_the_pinned_one() {
    let mut gui = Gui::new();
    gui.send("setoption name USI_Hash value 64\nbench\nquit");
    let last = gui.lines.iter().last().unwrap();
    assert!(last.starts_with(&format!("{BENCH_NODES} nodes ")) && last.ends_with(" nps"), "{last}");
}

#[test]
fn genfens_gives_different_positions_that_follow_from_the_seed() {
    let run = |seed| {
        lines(Command::new(HISSHI).args([&format!("genfens 6 seed {seed} book None"), "quit"]))
    };
    let (first, second) = (run(1), run(u64::MAX));
    assert_eq!(first, run(1));
    let position =
        |line: &String| line.strip_prefix("info string genfens ").unwrap().parse().unwrap();
    assert_eq!(first.iter().chain(&second).map(position).collect::<HashSet<Position>>().len(), 12);
}

#[test]
fn a_bad_argument_is_an_error_on_standard_error() {
    for (arguments, cause) in [
        (&["bench", "--option", "Threads=many"][..], "Threads must be a whole number"),
        (&["bench", "--option", "EvalFile=no-such-file"], "cannot find the network"),
        (&["genfens 1 seed"], "expected `seed NUMBER` or `book FILE`"),
        (&["genfens 1 book no-such-file"], "no-such-file"),
        (&["dance"], "unrecognized subcommand"),
    ] {
        let output = Command::new(HISSHI).args(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && output.stdout.is_empty() && message.contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn the_program_names_what_it_runs_and_completes_its_commands() {
    let version = lines(Command::new(HISSHI).arg("--version").env("HISSHI_CODE_PATH", "portable"));
    assert_eq!(
        version[..2],
        [concat!("hisshi ", env!("CARGO_PKG_VERSION")), "code path: portable"]
    );
    assert!(version[2].starts_with("network: Hisshi ") && version[2].ends_with("portable"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = lines(Command::new(HISSHI).args(["completions", shell])).concat();
        assert!(script.contains("review") && script.contains("min-games"), "{shell}");
    }
}
