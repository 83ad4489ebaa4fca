//! Writing a game as one line of JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::schema::{
    self, Board, Cell, DROP, Entry, Game, Initial, MOTIONS, OTHER, Place, SIDES, Time, Times,
};
use super::unknown::{ENTRY, Fields, GAME, INITIAL, MOVE, TIME};
use crate::board::{Color, Move, PieceKind, Position, Square};
use crate::formats::record::csa::{code, ending_word, lost_word};
use crate::formats::record::kif::safe_key;
use crate::formats::record::model::{Record, Variation};
use crate::formats::record::notation::Description;
use crate::formats::record::starts::{named, sides};
use crate::formats::record::steps::{Action, GameState, Step, comment_lines, steps};
use crate::util::text::plain_lines;

#[derive(Serialize)]
struct Nested(Entry<Nested>);

pub fn record_text(record: &Record) -> String {
    let names = sides(&record.start).map(String::from).into_iter().zip(&record.names);
    let others = record.headers.iter().map(|(key, value)| (safe_key(key), value));
    let mut header = BTreeMap::<_, Vec<&str>>::new();
    for (key, value) in names.chain(others).filter(|(_, value)| !value.is_empty()) {
        header.entry(key).or_default().push(value);
    }
    let header = header.into_iter().map(|(key, values)| (key, values.join("\n").into())).collect();
    let comments = some(plain_lines(&record.notes.comments).collect());
    let unknown = ENTRY.fields(&record.notes.unknown_fields);
    let mut moves =
        vec![Nested(Entry { mv: None, special: None, time: None, comments, forks: None, unknown })];
    moves.extend(line(&record.main, GameState::start(record.start)));
    let initial = Some(initial(&record.start, INITIAL.fields(&record.unknown_fields)));
    let game = Game { header, initial, moves, unknown: GAME.fields(&record.unknown_fields) };
    serde_json::to_string(&game).expect("every key is a string") + "\n"
}

fn some<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

fn line(line: &Variation, start: GameState) -> Vec<Nested> {
    steps(line, start).iter().map(entry).collect()
}

fn entry(step: &Step) -> Nested {
    let unknown = &step.notes.unknown_fields;
    let (mv, special) = match step.action {
        Action::Move(mv) => (Some(move_of(&step.before, mv, MOVE.fields(unknown))), None),
        Action::End(ending) => (None, Some(ending_word(ending, step.word).to_owned())),
        Action::Pass => unreachable!("the caller has refused passes"),
    };
    let time = step.times().map(|(time, total)| {
        let (time, total) = (time.as_secs(), total.as_secs());
        Times {
            now: Time { h: None, m: time / 60, s: time % 60 },
            total: Time { h: Some(total / 3600), m: total / 60 % 60, s: total % 60 },
            unknown: TIME.fields(unknown),
        }
    });
    let forks =
        some(step.variations.iter().map(|variation| line(variation, step.before)).collect());
    Nested(Entry {
        mv,
        special,
        time,
        comments: some(lost_word(step.word).into_iter().chain(comment_lines(step)).collect()),
        forks,
        unknown: ENTRY.fields(unknown),
    })
}

fn move_of(before: &GameState, mv: Move, unknown: Fields) -> schema::Move {
    let place = |square: Square| Place { x: square.file(), y: square.rank() };
    let description = Description::of(&before.position, mv);
    let side = SIDES.iter().find(|&&(_, side)| Some(side) == description.side);
    let motion = MOTIONS.iter().find(|&&(_, motion)| Some(motion) == description.motion);
    let letters =
        [side.map(|entry| entry.0), motion.map(|entry| entry.0), description.drops.then_some(DROP)];
    schema::Move {
        color: Some(before.turn as u8),
        from: mv.from().map(place),
        to: Some(place(mv.to())),
        piece: code(description.kind).to_owned(),
        same: (before.previous == Some(mv.to())).then_some(true),
        promote: description.promotes,
        capture: before.position.piece_on(mv.to()).map(|piece| code(piece.kind()).to_owned()),
        relative: some(letters.into_iter().flatten().collect()).map(String::from_iter),
        unknown,
    }
}

fn initial(start: &Position, unknown: Fields) -> Initial {
    if let Some(named) = named(start).filter(|named| named.is_common) {
        return Initial { preset: named.jkf.to_owned(), data: None, unknown };
    }
    let mut board: [[Cell; 9]; 9] = Default::default();
    for (square, piece) in start.pieces() {
        board.as_flattened_mut()[square.index()] =
            Cell { color: Some(piece.color() as u8), kind: Some(code(piece.kind()).to_owned()) };
    }
    let hands = Color::ALL.map(|color| {
        let count = |kind| (code(kind).to_owned(), start.hand(color).count(kind).into());
        PieceKind::IN_HAND.map(count).into()
    });
    Initial {
        preset: OTHER.to_owned(),
        data: Some(Board { color: start.turn() as u8, board, hands }),
        unknown,
    }
}
