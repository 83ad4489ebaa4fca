//! Apery's format: a record for each move, sorted by the position's Zobrist key, with no header.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use once_cell::sync::Lazy;

use super::entry::{BookMove, Entry};
use super::faults::Faults;
use super::fixed::{FixedRecords, field};
use super::lookup::Lookup;
use super::source::Source;
use crate::board::{Color, Handicap, Move, PieceKind, Position, Square};
use crate::formats::packed_sfen::DROPPED;

/// The key, the move, its count and its score.
const RECORD_BYTES: usize = 16;
const PROMOTES: u16 = 1 << 14;

type Record = [u8; RECORD_BYTES];

/// In the order of Apery's keys for the hand.
const HELD: [PieceKind; 7] = {
    use PieceKind::*;
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook]
};
const COUNTS_IN_HAND: usize = 19;
const HAND_KEYS: usize = 31 * Square::COUNT;
const TURN_KEY: usize = HAND_KEYS + HELD.len() * COUNTS_IN_HAND;

/// The first numbers of C++'s `mt19937_64`: for each piece and square, for the hand, for the turn.
static ZOBRIST: Lazy<Vec<u64>> = Lazy::new(|| {
    let mut random = rand_mt::Mt64::new_unseeded();
    (0..=TURN_KEY).map(|_| random.next_u64()).collect()
});

/// Only the mover's hand counts.
pub fn key(position: &Position) -> u64 {
    let on_board = position.pieces().map(|(square, piece)| {
        (16 * piece.color().index() + piece.kind().index()) * Square::COUNT + square.index()
    });
    let hand = position.hand(position.turn());
    let in_hand = HELD.into_iter().enumerate();
    let in_hand =
        in_hand.map(|(row, kind)| HAND_KEYS + row * COUNTS_IN_HAND + usize::from(hand.count(kind)));
    let turn = (position.turn() == Color::White).then_some(TURN_KEY);
    let zobrist = &*ZOBRIST;
    on_board.chain(in_hand).chain(turn).fold(0, |key, index| key ^ zobrist[index])
}

fn key_of(record: &Record) -> u64 {
    u64::from_le_bytes(field(record, 0))
}

fn move_of(record: &Record) -> Option<Move> {
    let code = u16::from_le_bytes(field(record, 8));
    let (origin, promotes) = (usize::from((code & !PROMOTES) >> 7), code & PROMOTES != 0);
    let to = Square::all().nth(usize::from(code & 127))?;
    match Square::all().nth(origin) {
        Some(from) => (from != to).then(|| Move::new(from, to, promotes)),
        None => Move::drop(*DROPPED.get(origin - Square::COUNT).filter(|_| !promotes)?, to),
    }
}

/// With no header to go by, nearly every record must hold a move, as a fifth of noise does.
pub fn starts(head: &[u8]) -> bool {
    let records = head.as_chunks().0;
    let sound = records.iter().filter_map(move_of).count();
    sound > 0 && sound * 10 >= records.len() * 9
}

fn records(source: &Source) -> Result<FixedRecords<u64, RECORD_BYTES>> {
    let size = source.size()?;
    ensure!(
        size.is_multiple_of(RECORD_BYTES as u64),
        "it seems to be Apery's book, cut short: its {size} bytes are not records of {RECORD_BYTES}"
    );
    Ok(FixedRecords::new(0, size / RECORD_BYTES as u64, key_of))
}

fn entry(records: &[(u64, Record)], position: &Position, faults: &mut Faults) -> Entry {
    let mut entry = Entry::new(position);
    for (offset, record) in records {
        let count = Some(u16::from_le_bytes(field(record, 10)).into());
        let score = Some(i32::from_le_bytes(field(record, 12)));
        match BookMove::checked(move_of(record), position) {
            Ok(new) => entry.add(BookMove { count, score, ..new }),
            Err(cause) => faults.add(*offset, format!("{cause:#}")),
        }
    }
    entry
}

pub struct Apery(FixedRecords<u64, RECORD_BYTES>);

impl Apery {
    pub fn open(source: &Source) -> Result<Self> {
        Ok(Self(records(source)?.index_if_unsorted(source)?))
    }
}

impl Lookup for Apery {
    fn find(&self, source: &Source, wanted: &Position, faults: &mut Faults) -> Result<Entry> {
        Ok(entry(&self.0.find(&mut source.input()?, key(wanted))?, wanted, faults))
    }
}

/// A key cannot be turned back into its position, so the positions are found by playing from the
/// usual starts. Every legal move is tried, and every reply to a move of the book, which may list
/// only one side's.
pub fn read_all(source: &Source, mut keep: impl FnMut(&Position, Entry)) -> Result<Faults> {
    let (file, mut all, mut faults) = (records(source)?, Vec::new(), Faults::new(source));
    file.read(&mut source.input()?, 0..file.count(), |offset, &record| all.push((offset, record)))?;
    all.sort_by_key(|(_, record)| key_of(record));
    let mut is_found = vec![false; all.len()];
    for start in
        [Position::start()].into_iter().chain(Handicap::ALL.iter().map(|one| one.position()))
    {
        // Each with whether to go on from it even if the book lacks it.
        let mut waiting = VecDeque::from([(start, true)]);
        while let Some((position, is_bridge)) = waiting.pop_front() {
            let (span, mut listed) = (span_of(&all, &position), Vec::new());
            if !span.is_empty() && !is_found[span.start] {
                is_found[span.clone()].fill(true);
                let entry = entry(&all[span], &position, &mut faults);
                listed.extend(entry.moves.iter().map(|one| one.mv));
                keep(&position, entry);
            } else if !(span.is_empty() && is_bridge) {
                continue;
            }
            let children = position.children().map(|(mv, child)| (child, listed.contains(&mv)));
            waiting.extend(
                children
                    .filter(|(child, is_listed)| *is_listed || !span_of(&all, child).is_empty()),
            );
        }
    }
    let mut lost = all.iter().zip(is_found).filter(|(_, is_found)| !is_found);
    if let Some(((offset, _), _)) = lost.next() {
        let cause = "no line from a usual start reaches its position";
        faults.add(*offset, format!("{cause} (moves skipped for this: {})", 1 + lost.count()));
    }
    Ok(faults)
}

fn span_of(sorted: &[(u64, Record)], position: &Position) -> std::ops::Range<usize> {
    let wanted = key(position);
    let first = sorted.partition_point(|(_, record)| key_of(record) < wanted);
    first..first + sorted[first..].partition_point(|(_, record)| key_of(record) == wanted)
}
