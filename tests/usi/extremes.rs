//! The largest things that a user can ask for.

use hisshi::board::Position;

use super::*;

#[test]
fn a_game_of_ten_thousand_plies_gets_a_move() {
    let (mut random, mut game) = (fastrand::Rng::with_seed(1), Game::new(Position::start()));
    while game.moves().len() < 10_000 {
        game.play(random.choice(game.position().legal_moves().to_vec()).unwrap()).unwrap();
        if game.position().legal_moves().is_empty() {
            (0..4).for_each(|_| assert!(game.undo().is_some()));
        }
    }
    assert!(Gui::new().search(&game.to_string(), "nodes 20000").best.parse::<Move>().is_ok());
}

#[test]
fn each_of_593_moves_gets_its_line() {
    let mut gui = Gui::new();
    gui.set("MultiPV", "600");
    gui.set("PvInterval", "100000000");
    let outcome =
        gui.search("sfen R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1", "depth 1");
    let firsts: std::collections::HashSet<_> =
        outcome.infos.iter().map(|info| info.end.moves()[0]).collect();
    assert_eq!(firsts.len(), 593);
}

#[test]
fn every_piece_may_be_in_hand() {
    let mut gui = Gui::new();
    for hands in ["2R2B4G4S4N4L18P", "2r2b4g4s4n4l18p", "RB2G2S2N2L9Prb2g2s2n2l9p"] {
        let outcome = gui.search(&format!("sfen 4k4/9/9/9/9/9/9/9/4K4 b {hands} 1"), "nodes 50000");
        assert!(outcome.best.parse::<Move>().is_ok(), "{hands}");
    }
}

#[test]
fn a_search_on_256_threads_moves_or_says_that_memory_is_short() {
    let mut gui = Gui::new();
    match &gui.answer("setoption name Threads value 256")[..] {
        [] => assert!(gui.search("startpos", "byoyomi 200").best.parse::<Move>().is_ok()),
        refusal => assert!(refusal[0].contains("the search threads"), "{refusal:?}"),
    }
}

#[test]
fn a_line_of_100_mb_is_refused_and_the_next_is_obeyed() {
    let mut gui = Gui::new();
    let answer = gui.answer(vec![b'x'; 100 << 20]);
    assert!(answer.len() == 1 && answer[0].contains("longer than the limit"), "{answer:?}");
    assert_ne!(gui.search("startpos", "depth 1").best, "resign");
}
