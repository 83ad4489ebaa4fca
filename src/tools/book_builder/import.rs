//! A book of the moves that games played.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use smallvec::SmallVec;

use crate::board::{Move, Position};
use crate::formats::book::{BookMove, BookOutput, Entry, Written, key};
use crate::formats::record::Record;

/// Most positions come in one game only, so each is kept far smaller than a book's `Entry`.
#[derive(Default)]
pub struct MoveCounts {
    moves: BTreeMap<Box<str>, SmallVec<[Played; 1]>>,
    starts: BTreeMap<u64, Position>,
}

struct Played {
    mv: Move,
    reply: Option<Move>,
    games: u32,
    /// The lowest that it was played as.
    move_number: u32,
}

impl MoveCounts {
    /// Counts the first `plies` moves of a game, each once however often the game repeats it.
    pub fn add(&mut self, record: &Record, plies: usize) {
        let (mut position, mut seen) = (record.start, HashSet::new());
        self.starts.entry(position.key()).or_insert(position);
        let moves = &record.main.moves;
        for (ply, mv) in moves.iter().map(|played| played.mv).enumerate().take(plies) {
            if seen.insert((position.key(), mv)) {
                let (reply, move_number) =
                    (moves.get(ply + 1).map(|next| next.mv), position.move_number());
                let known = self.moves.entry(key(&position).as_str().into()).or_default();
                match known.iter_mut().find(|known| known.mv == mv) {
                    Some(known) => {
                        known.games = known.games.saturating_add(1);
                        known.reply = known.reply.or(reply);
                        known.move_number = known.move_number.min(move_number);
                    }
                    None => known.push(Played { mv, reply, games: 1, move_number }),
                }
            }
            position = position.after(mv);
        }
    }

    /// Where the games start.
    pub(super) fn starts(&self) -> impl Iterator<Item = Position> {
        self.starts.values().copied()
    }

    /// The moves that were played in `position`, each with its games.
    pub(super) fn played(&self, position: &Position) -> Vec<(Move, u64)> {
        let known = self.moves.get(key(position).as_str()).into_iter().flatten();
        known.map(|played| (played.mv, played.games.into())).collect()
    }

    /// Writes the moves that at least `min_games` played.
    pub fn write(&self, output: &mut BookOutput, min_games: u64) -> Result<Written> {
        let book_move = |played: &Played| {
            let count = Some(played.games.into());
            BookMove { reply: played.reply, count, ..BookMove::new(played.mv) }
        };
        output.write(
            &[],
            self.moves.iter().filter_map(|(key, all)| {
                let moves = all.iter().filter(|played| u64::from(played.games) >= min_games);
                let move_number = all.iter().map(|played| played.move_number).min()?;
                let mut entry = Entry {
                    move_number,
                    moves: moves.map(book_move).collect(),
                    ..Entry::default()
                };
                entry.sort();
                (!entry.moves.is_empty()).then_some((&**key, entry))
            }),
        )
    }
}
