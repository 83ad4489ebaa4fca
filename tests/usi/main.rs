//! The binary as a GUI sees it.
#![cfg(feature = "cli")]

mod bad_input;
mod book;
mod commands;
mod endings;
mod extremes;
mod hosts;
mod levels;
mod mate;
mod networks;
mod options;
mod protocol;
mod search;
mod soak;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use hisshi::board::{Game, Move};

const HISSHI: &str = env!("CARGO_BIN_EXE_hisshi");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Gui {
    engine: Child,
    lines: Receiver<String>,
}

impl Gui {
    fn new() -> Self {
        Self::running(&mut Command::new(HISSHI))
    }

    fn running(command: &mut Command) -> Self {
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(engine.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut gui = Self { engine, lines };
        gui.set("USI_Hash", "4");
        gui.set("USI_OwnBook", "false");
        gui
    }

    fn send(&mut self, lines: impl AsRef<[u8]>) {
        let input = self.engine.stdin.as_mut().unwrap();
        input.write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    fn set(&mut self, name: &str, value: &str) {
        self.send(format!("setoption name {name} value {value}"));
    }

    /// The lines up to, and with, the one that starts with `prefix`.
    fn read_to(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            let line = self.lines.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|_| panic!("no {prefix:?} after {lines:#?}")));
        }
        lines
    }

    /// All that the engine says to `lines`, if they start no search.
    fn answer(&mut self, lines: impl AsRef<[u8]>) -> Vec<String> {
        self.send([lines.as_ref(), b"\nisready"].concat());
        let mut answer = self.read_to("readyok");
        answer.pop();
        answer
    }

    fn search(&mut self, position: &str, limits: &str) -> Outcome {
        self.send(format!("position {position}\ngo {limits}"));
        self.outcome(position)
    }

    /// Reads to `bestmove`, and checks that every line and move on the way is legal.
    fn outcome(&mut self, position: &str) -> Outcome {
        let game: Game = position.parse().unwrap();
        let lines = self.read_to("bestmove");
        assert!(!lines.iter().any(|line| line.contains("report this bug")), "{position}");
        let words: Vec<_> = lines[lines.len() - 1].split(' ').collect();
        if !["resign", "win"].contains(&words[1]) {
            play(&game, words.iter().skip(1).step_by(2).copied());
        }
        let info = |line: &String| {
            let (head, pv) = line.strip_prefix("info depth ")?.split_once(" pv ").unwrap();
            let score = head.split_once("score ").unwrap().1.split_once(" nodes").unwrap().0;
            let moves = pv.split(' ').filter(|word| !["resign", "win"].contains(word));
            Some(Info { score: score.into(), end: play(&game, moves), text: line.clone() })
        };
        Outcome { best: words[1].into(), infos: lines.iter().filter_map(info).collect() }
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

/// A game that starts where `game` stands, and has `moves`.
fn play<'a>(game: &Game, moves: impl Iterator<Item = &'a str>) -> Game {
    let mut line = Game::new(*game.position());
    for mv in moves {
        line.play(mv.parse::<Move>().unwrap())
            .unwrap_or_else(|rule| panic!("{line}: {mv}: {rule}"));
    }
    line
}

struct Outcome {
    best: String,
    infos: Vec<Info>,
}

impl Outcome {
    fn last(&self) -> &Info {
        self.infos.last().unwrap()
    }
}

struct Info {
    text: String,
    /// Such as `cp 12 lowerbound`.
    score: String,
    /// The principal variation.
    end: Game,
}

impl Info {
    fn number(&self, name: &str) -> i64 {
        self.text.split(' ').skip_while(|word| *word != name).nth(1).unwrap().parse().unwrap()
    }
}
