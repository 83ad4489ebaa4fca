use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::*;

/// The bare king in the middle, against a hand that keeps the search busy for a very long time.
const ENDLESS: &str = "9/9/9/9/4k4/9/9/9/9 b RB2G2S2N2L9Prb2g2s2n2l9p 1";
/// The first mate found is not the shortest.
const LOOSE: &str = "5+P3/8k/8B/9/7S1/9/9/9/9 b GS2P2g2n2l9p 1";

fn solve(sfen: &str, megabytes: usize, limits: Limits) -> (Answer, u64) {
    let mut solver = Solver::new(megabytes).unwrap();
    (solver.solve(&sfen.parse().unwrap(), limits), solver.nodes())
}

#[track_caller]
fn mate(sfen: &str, megabytes: usize, limits: Limits) -> Mate {
    match solve(sfen, megabytes, limits) {
        (Answer::Mate(mate), _) => mate,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_limit_gives_unknown() {
    let none = Limits::default();
    assert_eq!(solve(ENDLESS, 1, Limits { nodes: Some(500), ..none }), (Answer::Unknown, 500));
    assert_eq!(solve(ENDLESS, 1, Limits { time: Some(Duration::ZERO), ..none }).0, Answer::Unknown);
    let asked = Cell::new(0);
    let stop = || asked.replace(asked.get() + 1) == 2;
    assert_eq!(solve(ENDLESS, 1, Limits { stop: Some(&stop), ..none }).0, Answer::Unknown);
    assert_eq!(asked.get(), 3);
}

#[test]
fn stopping_keeps_the_mate_in_hand() {
    let in_hand = RefCell::new(Vec::new());
    let progress = |progress: &Progress| *in_hand.borrow_mut() = progress.line.to_vec();
    let stop = || !in_hand.borrow().is_empty();
    let limits = Limits { stop: Some(&stop), progress: Some(&progress), ..Limits::default() };
    let stopped = mate(LOOSE, 16, limits);
    assert_eq!(stopped, Mate { line: in_hand.take(), is_shortest: false });
    assert_eq!(stopped, mate(LOOSE, 16, Limits { shortening_nodes: Some(0), ..Limits::default() }));
    let shortest = mate(LOOSE, 16, Limits::default());
    assert!(shortest.is_shortest && shortest.line.len() < stopped.line.len());
}

#[test]
fn garbage_collection_does_not_change_the_length() {
    let (roomy, nodes) = solve(LOOSE, 64, Limits::default());
    assert!(nodes > 10_000, "{nodes} nodes do not fill the least table");
    let (Answer::Mate(roomy), cramped) = (roomy, mate(LOOSE, 0, Limits::default())) else {
        panic!()
    };
    assert_eq!((cramped.line.len(), cramped.is_shortest), (roomy.line.len(), true));
}

#[test]
fn a_solver_forgets_its_last_problem() {
    let (mut solver, limits) =
        (Solver::new(4).unwrap(), Limits { nodes: Some(5000), ..Limits::default() });
    solver.solve(&ENDLESS.parse().unwrap(), limits);
    let answer = solver.solve(&LOOSE.parse().unwrap(), limits);
    assert_eq!((answer, solver.nodes()), solve(LOOSE, 4, limits));
}

#[test]
fn a_small_stack_is_enough() {
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let limits = || Limits { nodes: Some(20_000), ..Limits::default() };
    let (answer, _) = thread.spawn(move || solve(ENDLESS, 1, limits())).unwrap().join().unwrap();
    assert_eq!(answer, Answer::Unknown);
}

#[test]
fn a_missing_king_cannot_be_mated() {
    assert_eq!(solve("9/9/9/9/9/9/9/9/4K4 b G 1", 1, Limits::default()).0, Answer::NoMate);
}

#[test]
fn neither_a_pawn_drop_mate_nor_a_check_is_a_threat() {
    let threat =
        |sfen: &str| Solver::new(1).unwrap().threat(&sfen.parse().unwrap(), Limits::default());
    assert!(matches!(threat("7lk/7p1/9/7N1/9/9/9/9/9 w L 1"), Answer::Mate(_)));
    assert_eq!(threat("7lk/7p1/9/7N1/9/9/9/9/9 w P 1"), Answer::NoMate);
    assert_eq!(threat("4k4/4P4/9/9/9/9/9/9/9 w 2G 1"), Answer::NoMate);
}

#[test]
fn an_impossible_size_is_refused() {
    let error = Solver::new(usize::MAX).err().unwrap().to_string();
    assert_eq!(error, format!("cannot allocate {} MB for the mate solver", usize::MAX));
}
