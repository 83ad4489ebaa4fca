//! The fuzz target for USI's commands.

use std::cell::RefCell;
use std::path::Path;
use std::sync::mpsc::channel;

use super::MAX_LINE_BYTES;
use super::command::{self, Command};
use super::{go, position};
use crate::board::{Game, Position};
use crate::engine::{Decision, Engine, Event, Options, option_files};
use crate::util::text::LineReader;

const MAX_NODES: u64 = 100;
const MAX_SEARCHES: usize = 2;
/// These would have the fuzzer open any file, take all the memory, or wait.
#[rustfmt::skip]
const PINNED: [(&str, &str); 8] = [
    ("Threads", "1"), ("Hash", "1"), ("EvalDir", ""), ("EvalFile", ""), ("PolicyFile", ""), ("BookDir", ""), ("BookFile", ""),
    ("MinimumThinkingTime", "1"),
];

thread_local! {
    /// It is kept, as starting one takes far longer than a search.
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(drop));
}

/// Whatever the options, the position and the limits, a `go` gets one decision, and a legal one.
/// The bytes are also read as the files of options.
pub fn usi(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    _ = option_files::parse_profile(&text);
    let as_file = option_files::parse((Path::new(""), &text), Options::new(), &drop, |_| Ok(()));
    as_file.unwrap().iter().for_each(|(name, value)| Options::new().set(name, value).unwrap());
    ENGINE.with_borrow_mut(|engine| {
        restore_defaults(engine);
        let (mut game, mut searches) = (Game::new(Position::start()), 0);
        for line in LineReader::new(bytes, MAX_LINE_BYTES).flatten() {
            match command::parse(&line) {
                Ok(Some(Command::SetOption { name, value })) => _ = engine.set_option(name, value),
                Ok(Some(Command::Position(text))) => game = position::parse(text).unwrap_or(game),
                Ok(Some(Command::Go(text))) if searches < MAX_SEARCHES => {
                    search(engine, &game, text);
                    searches += 1;
                }
                _ => {}
            }
        }
        searches > 0
    })
}

fn restore_defaults(engine: &mut Engine) {
    for (name, kind) in Options::new().offered() {
        engine.set_option(name, &Options::new().value(kind)).unwrap();
    }
}

fn search(engine: &mut Engine, game: &Game, text: &str) {
    let (mut limits, _) = go::parse_limits(text, Some(game.position()));
    limits.nodes = Some(limits.nodes.unwrap_or(MAX_NODES).min(MAX_NODES));
    let (is_infinite, clock, (sender, events)) = (limits.infinite, limits.clock, channel());
    PINNED.into_iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine.listen(move |event| sender.send(event).unwrap());
    engine.go(game, limits);
    engine.ponder_hit(clock);
    if !is_infinite {
        engine.wait();
    }
    engine.stop();
    let mut decisions = 0;
    for event in events.try_iter() {
        decisions += usize::from(matches!(event, Event::Decision(_)));
        let moves = match event {
            Event::Line(line) => line.pv.to_vec(),
            Event::Decision(Decision::Move { best, ponder }) => {
                [best].into_iter().chain(ponder).collect()
            }
            _ => continue,
        };
        moves.into_iter().try_fold(*game.position(), |position, mv| position.play(mv)).unwrap();
    }
    assert_eq!(decisions, 1);
}
