//! A USI engine built on the naive generator, with a planted fault.
//!
//! The engine is this test binary: run with `FAULT_VARIABLE` set, one of its tests speaks USI.

use std::{env, io, process};

use crate::faults::Fault;
use crate::naive::{Board, Move};
use crate::{Run, command};

const FAULT_VARIABLE: &str = "HISSHI_MOCK_FAULT";

/// Runs `hisshi perft` against a mock with a fault from `FAULTS` or one that this file names.
pub fn against(fault: &str, arguments: &[&str]) -> Run {
    let mut command = command(arguments);
    command.env(FAULT_VARIABLE, fault).arg("--against").arg(env::current_exe().unwrap());
    let entry = "mock::an_engine_without_a_fault_agrees";
    Run::of(command.args(["--", "--exact", entry, "--nocapture", "--quiet"]))
}

#[test]
fn an_engine_without_a_fault_agrees() {
    if let Ok(fault) = env::var(FAULT_VARIABLE) {
        Mock { fault }.serve();
        process::exit(0);
    }
    assert_eq!(
        against("none", &["3"]).text(0),
        "Mock agrees up to depth 3\nNodes searched: 25470\n"
    );
}

struct Mock {
    fault: String,
}

impl Mock {
    fn serve(&self) {
        let mut position = None;
        for line in io::stdin().lines().map_while(Result::ok) {
            match line.split(' ').collect::<Vec<_>>().as_slice() {
                ["usi"] => println!("id name Mock\nusiok"),
                ["isready"] => println!("readyok"),
                ["position", "sfen", words @ ..] => {
                    let root = Board::from_sfen(&words.join(" "));
                    position = Some(words.iter().skip(5).fold(root, |board, name| {
                        let mv = board.candidates().into_iter().find(|mv| mv.to_string() == *name);
                        self.after(&board, mv.unwrap())
                    }));
                }
                ["go", "perft", depth] => {
                    self.go(position.as_ref().unwrap(), depth.parse().unwrap())
                }
                _ => {}
            }
        }
    }

    fn go(&self, board: &Board, depth: u32) {
        match &*self.fault {
            "crashes" => process::exit(7),
            "searches" => println!("info depth 1\nbestmove 7g7f"),
            "stays-silent" => {}
            "prints-only-a-total" => println!("Nodes searched: 30"),
            "uses-chess-squares" => println!("c3c4: 1\nNodes searched: 1"),
            fault => {
                let mut total = u64::from(fault == "adds-wrongly");
                for mv in self.moves(board) {
                    let count = self.count(&self.after(board, mv), depth - 1);
                    println!("{mv}: {count}");
                    total += count;
                }
                println!("Elapsed Time = 1 [ms]\n\nNodes searched: {total}");
            }
        }
    }

    fn count(&self, board: &Board, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let below = |mv: Move| match depth {
            1 if self.fault == "skips-promoting-leaves" && mv.is_promotion() => 0,
            _ => self.count(&self.after(board, mv), depth - 1),
        };
        self.moves(board).into_iter().map(below).sum()
    }

    fn moves(&self, board: &Board) -> Vec<Move> {
        let mut moves =
            Fault::named(&self.fault).map_or_else(|| board.legal_moves(), |f| f.moves(board));
        if self.fault == "repeats-captures" {
            moves.extend(board.legal_moves().into_iter().filter(|mv| board.at(mv.to()).is_some()));
        }
        moves
    }

    fn after(&self, board: &Board, mv: Move) -> Board {
        let mut board = board.clone();
        if self.fault == "loses-captured-pieces" {
            board.set(mv.to(), None);
        }
        board.after(mv)
    }
}
