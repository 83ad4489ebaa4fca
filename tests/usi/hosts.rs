//! The engine on a system with one thread and a clock of its own, as in a browser.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use hisshi::board::Position;
use hisshi::engine::usi::{Input, serve};
use hisshi::engine::{Engine, EngineOption, Host, Limits, PvLine};

use crate::Gui;
use crate::networks::write_network;

/// How often the session asks for input before a line that starts with `later` comes.
const DELAY: usize = 300;

/// Its time passes only while the session waits, and a millisecond at each question for input.
#[derive(Default)]
struct Worker(AtomicU64, HashMap<PathBuf, Arc<[u8]>>);

impl Host for Worker {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.load(Relaxed))
    }

    fn file(&self, name: &Path) -> Option<Arc<[u8]>> {
        self.1.get(name).cloned()
    }
}

/// What a session says to `script`, each line with its time in milliseconds. `wait` waits for the
/// search, and `later` for [`DELAY`] questions.
fn converse(script: &str) -> Vec<(u64, String)> {
    converse_on(Worker::default(), script)
}

fn converse_on(host: Worker, script: &str) -> Vec<(u64, String)> {
    let (host, ours) = (Arc::new(host), thread::current().id());
    let script = format!(
        "setoption name USI_Hash value 4\nsetoption name USI_OwnBook value false\n{script}"
    );
    let script = script.replace("later ", &"nothing\n".repeat(DELAY));
    let mut script = VecDeque::from_iter(script.lines());
    let receive = |patience: Duration| {
        assert_eq!(thread::current().id(), ours);
        if script.front() == Some(&"wait") && patience != Duration::MAX {
            host.0.fetch_add((patience.as_millis() as u64).max(1), Relaxed);
            return None;
        }
        match script.pop_front() {
            Some("wait" | "nothing") => None,
            line => Some(line.map_or(Input::End, |line| Input::Line(line.into()))),
        }
    };
    let ((sender, said), clock) = (mpsc::channel(), host.clone());
    serve(host.clone(), receive, move |line| {
        sender.send((clock.0.load(Relaxed), line.into())).unwrap()
    });
    said.try_iter().collect()
}

fn answers(script: &str) -> Vec<String> {
    let lines = converse(script).into_iter().map(|(_, line)| line);
    lines.filter(|line| !line.starts_with("info depth")).collect()
}

#[test]
fn one_thread_hears_commands_in_the_middle_of_each_kind_of_search() {
    let endless = "position sfen 4k4/9/9/9/9/9/9/9/9 b B4G2S9P2rb2s4n4l9p 1\ngo mate infinite";
    for (go, answer) in [("go infinite", "bestmove "), (endless, "checkmate ")] {
        let said = answers(&format!("{go}\nisready\nlater stop\nisready"));
        assert!(said[0] == "readyok" && said[said.len() - 2].starts_with(answer), "{said:?}");
    }
    assert_eq!(answers("go perft 12\nlater stop"), ["info string go perft: the count was stopped"]);
}

#[test]
fn the_clock_is_the_hosts() {
    let time = |script| converse(script).pop().unwrap().0;
    assert!((200..205).contains(&time("go movetime 200\nwait")));
    assert!((150..155).contains(&time("go ponder\nlater ponderhit byoyomi 300\nwait")));
    let patient = "setoption name MinimumThinkingTime value 90000\ngo byoyomi 99000 depth 1\nwait";
    assert_eq!(time(patient), 90_000);
}

#[test]
fn it_searches_the_same_nodes_as_the_program() {
    let expected = Gui::new().search("startpos", "depth 9");
    let said = converse("go depth 9\nwait");
    let (line, (_, last)) = (expected.last(), &said[said.len() - 2]);
    assert!(
        last.contains(&format!("score {} nodes {} ", line.score, line.number("nodes"))),
        "{last}"
    );
}

#[test]
fn a_network_its_options_and_a_book_come_from_the_hosts_memory() {
    let folder = tempfile::tempdir().unwrap();
    write_network(&folder.path().join("nn.bin"), 240);
    let book = format!("#YANEURAOU-DB2016 1.00\nsfen {}\n9g9f none 0 1 1\n", Position::start());
    let files = [
        ("held/nn.bin", std::fs::read(folder.path().join("nn.bin")).unwrap()),
        ("held/eval_options.txt", "FV_SCALE 24".into()),
        ("held/my-000.db", book.into()),
    ];
    let host = Worker(0.into(), files.map(|(name, bytes)| (name.into(), bytes.into())).into());
    let script = "setoption name EvalDir value held\nsetoption name BookFile value held/my.db\n\
        setoption name USI_OwnBook value true\neval\ngo nodes 1";
    let said = Vec::from_iter(converse_on(host, script).into_iter().map(|(_, line)| line));
    assert!(
        said.contains(&"eval = 10".into()) && said.ends_with(&["bestmove 9g9f".into()]),
        "{said:?}"
    );
}

#[test]
fn threads_that_the_host_lacks_are_refused_by_name() {
    let said = answers("setoption name Threads value 2\nisready");
    assert!(
        said[0].contains("cannot start the search threads: this system has no threads"),
        "{said:?}"
    );
}

#[test]
fn an_analysis_reports_and_stops_on_the_calling_thread_however_small_its_stack() {
    for threads in [1, 3] {
        let analyse = move || {
            let (mut engine, ours) = (Engine::new(drop), thread::current().id());
            engine.set(EngineOption::Threads(threads)).unwrap();
            engine.set(EngineOption::HashMegabytes(1)).unwrap();
            let (mut last, mut questions) = (None, 0);
            let report = |line: &PvLine| last = Some((line.pv.clone(), thread::current().id()));
            let stop = || {
                questions += 1;
                questions > DELAY
            };
            let game = "startpos".parse().unwrap();
            let lines = engine.analyse_with(&game, Limits::default(), report, stop).unwrap();
            assert_eq!(last, Some((lines[0].pv.clone(), ours)));
            assert!(lines[0].depth > 5, "{lines:?}");
        };
        thread::Builder::new().stack_size(128 << 10).spawn(analyse).unwrap().join().unwrap();
    }
}

#[test]
fn an_analysis_has_a_line_however_tight_its_limit() {
    let mut limits = Limits::default();
    limits.move_time = Some(Duration::ZERO);
    let mut engine = Engine::on(Arc::new(Worker::default()), drop);
    assert_eq!(engine.analyse(&"startpos".parse().unwrap(), limits).unwrap()[0].depth, 1);
}
