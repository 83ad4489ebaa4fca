//! Writing a `.hbk` book.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::Write;

use anyhow::{Result, ensure};
use miniz_oxide::deflate::compress_to_vec_zlib;

use super::{COLUMNS, Column, Guess, MAX_COLUMN_BYTES, MAX_POSITIONS, SIGNATURE, VERSION};
use super::{oriented, too_large};
use crate::board::{Move, Position};
use crate::formats::book::entry::{BookMove, Entry};

const BEST_COMPRESSION: u8 = 10;
/// It leaves room for the code of no count, and for a flag.
const MAX_COUNT: u64 = u64::MAX / 4;

/// Says whether there were comments, which the format cannot hold. A move that is marked bad is
/// left out, as without its mark it would be played.
pub fn write<'a>(
    output: &mut impl Write,
    entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
) -> Result<bool> {
    let (mut unwritten, mut roots, mut loses) = (HashMap::new(), Vec::new(), false);
    for (key, entry) in entries {
        let Entry { move_number, moves, comments, other_lines } = entry.borrow();
        loses |= !(comments.is_empty() && other_lines.is_empty())
            || moves.iter().any(|one| !one.comments.is_empty());
        let position: Position = format!("{key} {move_number}").parse()?;
        let playable = moves.iter().filter(|one| !one.is_marked_bad());
        unwritten.insert(position.key(), Vec::from_iter(playable.cloned()));
        roots.push(position);
        ensure!(roots.len() <= MAX_POSITIONS, too_large());
    }
    roots.sort_by_key(Position::move_number);
    let mut columns = Columns::new(roots.iter().map(|root| (root, &*unwritten[&root.key()])));
    for root in roots {
        let Some(moves) = unwritten.remove(&root.key()) else { continue };
        writeln!(columns.bytes[Column::Roots as usize], "{root}")?;
        let mut waiting = VecDeque::from([(root, moves, Guess::default())]);
        while let Some((position, moves, mut guess)) = waiting.pop_front() {
            columns.push(Column::Sizes, moves.len() as u64);
            for one in &moves {
                let child = position.after(one.mv);
                let replies = unwritten.remove(&child.key());
                columns.push_move(&position, one, guess, replies.is_some());
                guess.learn(one);
                waiting.extend(replies.map(|replies| (child, replies, Guess::after(one))));
            }
        }
    }
    output.write_all(&[SIGNATURE, &[VERSION]].concat())?;
    for column in &columns.bytes {
        ensure!(column.len() <= MAX_COLUMN_BYTES, too_large());
        let packed = compress_to_vec_zlib(column, BEST_COMPRESSION);
        leb128::write::unsigned(output, packed.len() as u64)?;
        output.write_all(&packed)?;
    }
    Ok(loses)
}

struct Columns {
    bytes: [Vec<u8>; COLUMNS],
    ranks: HashMap<Move, u64>,
}

impl Columns {
    /// With only the table.
    fn new<'a>(entries: impl Iterator<Item = (&'a Position, &'a [BookMove])>) -> Self {
        let mut uses = BTreeMap::<Move, u64>::new();
        for (position, moves) in entries {
            let turn = position.turn();
            let replies = moves.iter().filter_map(|one| Some(oriented(one.reply?, !turn)));
            for mv in moves.iter().map(|one| oriented(one.mv, turn)).chain(replies) {
                *uses.entry(mv).or_default() += 1;
            }
        }
        let mut table = Vec::from_iter(uses.keys().copied());
        table.sort_by_key(|mv| Reverse(uses[mv]));
        let mut bytes: [Vec<u8>; COLUMNS] = Default::default();
        bytes[Column::Table as usize] =
            Vec::from_iter(table.iter().map(Move::to_string)).join(" ").into();
        Self { bytes, ranks: table.into_iter().zip(1..).collect() }
    }

    fn push(&mut self, column: Column, number: u64) {
        leb128::write::unsigned(&mut self.bytes[column as usize], number).expect("a vector grows");
    }

    fn push_move(&mut self, position: &Position, one: &BookMove, guess: Guess, leads_on: bool) {
        let turn = position.turn();
        let rank = |mv: Option<Move>, mover| mv.map_or(0, |mv| self.ranks[&oriented(mv, mover)]);
        let count = one.count.map_or(0, |count| count.min(MAX_COUNT) + 1);
        for (column, number) in [
            (Column::Moves, rank(Some(one.mv).filter(|&mv| Some(mv) != guess.mv), turn)),
            (Column::Replies, rank(one.reply, !turn)),
            (Column::Scores, code(one.score.map(|score| score.wrapping_sub(guess.score)))),
            (Column::Depths, code(one.depth.map(|depth| depth.wrapping_sub(guess.depth) as i32))),
            (Column::Counts, 2 * count + u64::from(leads_on)),
        ] {
            self.push(column, number);
        }
    }
}

/// The inverse of [`super::difference`].
fn code(difference: Option<i32>) -> u64 {
    difference.map_or(0, |by| u64::from((by << 1 ^ by >> 31) as u32) + 1)
}
