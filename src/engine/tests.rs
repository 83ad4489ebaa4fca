use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;

use super::*;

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
