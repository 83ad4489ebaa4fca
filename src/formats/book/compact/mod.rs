//! Hisshi's own format, `.hbk`, which holds a book in less than a tenth of the bytes of `.db`.
//!
//! It stores moves and hardly any positions: those follow from playing the moves, breadth first,
//! from a few roots. After the signature and a version byte come the [`Column`]s, each as its size
//! and a zlib stream. Numbers are LEB128. A move is named by its rank in a table, from the mover's
//! side of the board, and a score or a depth by how it differs from the one before.

#[cfg(feature = "cli")]
mod writer;

use std::collections::{HashMap, VecDeque};

use anyhow::{Context, Result, anyhow, ensure};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

#[cfg(feature = "cli")]
pub use writer::write;

use super::entry::{BookMove, Entry};
use super::faults::Faults;
use super::lookup::Lookup;
use super::source::Source;
use crate::board::{Color, Move, Position};

pub const SIGNATURE: &[u8] = b"HISSHI-BOOK\0";
const VERSION: u8 = 1;
/// The whole book is unpacked and indexed when it is opened.
const MAX_POSITIONS: usize = 1_000_000;
const MAX_COLUMN_BYTES: usize = 16 << 20;
const DAMAGED: &str = "it is a .hbk book that is damaged or cut short";

/// Like numbers are kept together, as they compress better so. 0 stands for none.
#[derive(Clone, Copy)]
enum Column {
    /// An SFEN on each line.
    Roots,
    /// Moves in USI, the commonest first.
    Table,
    /// For each position, how many moves it has. The other columns have a number for each move.
    Sizes,
    /// Ranks from 1. Here 0 is the reply that was expected to the move which led to the position.
    Moves,
    Replies,
    Scores,
    Depths,
    /// Twice one more than the count, plus 1 if the move leads to a position that is yet to come.
    Counts,
}

const COLUMNS: usize = Column::Counts as usize + 1;

/// What the next move is likely to have, by the move before it or the one that led to its position.
#[derive(Clone, Copy, Default)]
struct Guess {
    mv: Option<Move>,
    score: i32,
    depth: u32,
}

impl Guess {
    fn after(led: &BookMove) -> Self {
        let (score, depth) = (led.value().wrapping_neg(), led.depth.unwrap_or(0).saturating_sub(1));
        Self { mv: led.reply, score, depth }
    }

    fn learn(&mut self, one: &BookMove) {
        (self.score, self.depth) =
            (one.score.unwrap_or(self.score), one.depth.unwrap_or(self.depth));
    }
}

/// `mv` as Black would play it, or back again.
fn oriented(mv: Move, mover: Color) -> Move {
    if mover == Color::Black { mv } else { mv.flipped() }
}

/// Where a position's numbers start.
#[derive(Clone, Copy, Default)]
struct Cursor {
    offsets: [u32; COLUMNS],
    guess: Guess,
}

pub struct Compact {
    columns: [Vec<u8>; COLUMNS],
    table: Vec<Move>,
    index: HashMap<u64, Cursor>,
}

impl Compact {
    /// Gives `keep` each entry. Any damage refuses the whole book, as all that follows depends on it.
    pub fn open(source: &Source, mut keep: impl FnMut(&Position, Entry)) -> Result<Self> {
        let (&version, bytes) =
            source.in_memory()[SIGNATURE.len()..].split_first().context(DAMAGED)?;
        ensure!(
            version == VERSION,
            "its .hbk version is {version}, and this release reads {VERSION}"
        );
        let columns = unpack(bytes).context(DAMAGED)?;
        let text = |column: Column| str::from_utf8(&columns[column as usize]).context(DAMAGED);
        let table =
            text(Column::Table)?.split_whitespace().map(str::parse).collect::<Result<_, _>>();
        let roots = text(Column::Roots)?.to_owned();
        let mut book = Self { table: table.context(DAMAGED)?, columns, index: HashMap::new() };
        let (mut offsets, mut positions) = ([0; COLUMNS], 0);
        for root in roots.lines() {
            let mut waiting =
                VecDeque::from([(root.parse::<Position>().context(DAMAGED)?, Guess::default())]);
            while let Some((position, guess)) = waiting.pop_front() {
                positions += 1;
                ensure!(positions + waiting.len() <= MAX_POSITIONS, too_large());
                let mut cursor = Cursor { offsets, guess };
                book.index.insert(position.key(), cursor);
                let follow = |child, one: &BookMove| waiting.push_back((child, Guess::after(one)));
                keep(&position, book.entry(&mut cursor, &position, follow).context(DAMAGED)?);
                offsets = cursor.offsets;
            }
        }
        Ok(book)
    }

    /// `follow` gets each position that is yet to come, with the move that leads there.
    fn entry(
        &self,
        Cursor { offsets, guess }: &mut Cursor,
        position: &Position,
        mut follow: impl FnMut(Position, &BookMove),
    ) -> Option<Entry> {
        let mut next = |column: Column| {
            let (all, offset) = (&self.columns[column as usize], &mut offsets[column as usize]);
            let mut rest = &all[*offset as usize..];
            let number = leb128::read::unsigned(&mut rest).ok()?;
            *offset = (all.len() - rest.len()) as u32;
            Some(number)
        };
        let ranked = |rank: u64, mover| {
            Some(oriented(*self.table.get(usize::try_from(rank.checked_sub(1)?).ok()?)?, mover))
        };
        let (mut entry, turn) = (Entry::new(position), position.turn());
        for _ in 0..next(Column::Sizes)? {
            let mv = ranked(next(Column::Moves)?, turn).or(guess.mv)?;
            let child = position.play(mv).ok()?;
            let counts = next(Column::Counts)?;
            let one = BookMove {
                reply: ranked(next(Column::Replies)?, !turn)
                    .filter(|&reply| child.play(reply).is_ok()),
                score: difference(next(Column::Scores)?).map(|by| guess.score.wrapping_add(by)),
                depth: difference(next(Column::Depths)?)
                    .map(|by| guess.depth.wrapping_add_signed(by)),
                count: (counts / 2).checked_sub(1),
                ..BookMove::new(mv)
            };
            entry.moves.iter().all(|known| known.mv != mv).then_some(())?;
            guess.learn(&one);
            if counts % 2 == 1 {
                follow(child, &one);
            }
            entry.moves.push(one);
        }
        Some(entry)
    }
}

impl Lookup for Compact {
    fn find(&self, _: &Source, wanted: &Position, _: &mut Faults) -> Result<Entry> {
        let cursor = self.index.get(&wanted.key()).copied();
        Ok(cursor.and_then(|mut at| self.entry(&mut at, wanted, |_, _| {})).unwrap_or_default())
    }
}

fn too_large() -> anyhow::Error {
    anyhow!(
        "a .hbk book is limited to {MAX_POSITIONS} positions, and {MAX_COLUMN_BYTES} bytes a column"
    )
}

fn unpack(mut bytes: &[u8]) -> Option<[Vec<u8>; COLUMNS]> {
    let mut columns: [Vec<u8>; COLUMNS] = Default::default();
    for column in &mut columns {
        let size = usize::try_from(leb128::read::unsigned(&mut bytes).ok()?).ok()?;
        *column =
            decompress_to_vec_zlib_with_limit(bytes.split_off(..size)?, MAX_COLUMN_BYTES).ok()?;
    }
    bytes.is_empty().then_some(columns)
}

/// Codes from 1 on stand for 0, -1, 1, -2 and so on.
fn difference(code: u64) -> Option<i32> {
    let zigzag = code.checked_sub(1)? as u32;
    Some((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))
}
