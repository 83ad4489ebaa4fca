use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;

use super::*;
use crate::board::Position;

#[test]
fn a_panic_in_a_search_thread_still_gives_a_legal_move_and_a_message() {
    for threads in ["1", "3"] {
        // The first line is reported from within the search, so this stands for a bug there.
        let ((sender, events), has_failed) = (channel(), AtomicBool::new(false));
        let mut engine = Engine::new(move |event| {
            assert!(has_failed.swap(true, Relaxed), "a planted bug");
            sender.send(event).unwrap();
        });
        for (name, value) in [("Threads", threads), ("PvInterval", "0"), ("USI_OwnBook", "false")] {
            engine.set_option(name, value).unwrap();
        }
        for expected_messages in [1, 0] {
            let game = Game::new(Position::start());
            engine.go(&game, Limits { depth: Some(4), ..Limits::default() });
            engine.wait();
            let events: Vec<_> = events.try_iter().collect();
            let is_report =
                |event: &&Event| matches!(event, Event::Message(text) if text.contains("failed"));
            assert_eq!(events.iter().filter(is_report).count(), expected_messages);
            let Some(&Event::Decision(Decision::Move { best, .. })) = events.last() else {
                panic!("{events:?}")
            };
            assert!(game.position().play(best).is_ok());
        }
    }
}

#[test]
fn a_soft_limit_goes_deeper_and_ends_with_a_whole_iteration() {
    let (mut engine, mut game) = (Engine::new(|_| {}), Game::new(Position::start()));
    engine.set_option("USI_Hash", "1").unwrap();
    let (mut depths, mut nodes) = ([0; 2], 0);
    for _ in 0..20 {
        let [soft, hard] = [Limits::soft(300), Limits::of_nodes(300)].map(|limits| {
            engine.new_game();
            engine.analyse(&game, limits).unwrap().remove(0)
        });
        assert!(soft.bound == Bound::Exact && soft.nodes >= 180, "{soft:?}");
        (depths, nodes) = ([depths[0] + soft.depth, depths[1] + hard.depth], nodes + soft.nodes);
        game.play(soft.pv[0]).unwrap();
    }
    assert!(depths[0] > depths[1] && nodes < 20 * 400, "{depths:?} {nodes}");
}

#[test]
fn an_engine_can_be_shared_between_threads() {
    let mut engine = Engine::new(drop);
    engine.set(EngineOption::SkillLevel(3)).unwrap();
    let level = std::thread::scope(|scope| scope.spawn(|| engine.level()).join().unwrap());
    assert_eq!(level.number(), 3);
}
