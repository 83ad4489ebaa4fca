//! YaneuraOu's binary format: a header, an index sorted by PackedSfen, and then the moves.

use std::borrow::Borrow;
use std::io::{Read, SeekFrom, Write};

use anyhow::{Context, Result, ensure};

use super::entry::{BookMove, Entry};
use super::faults::Faults;
use super::fixed::{FixedRecords, field};
use super::lookup::Lookup;
use super::source::{Input, Source};
use crate::board::Position;
use crate::formats::packed_sfen::{self, PackedSfen};

/// What every version starts with.
pub const SIGNATURE: &[u8] = b"YANE-BINBOOK";
const MAGIC: &[u8; 16] = b"YANE-BINBOOK-V1\0";
/// The magic, the number of positions, and the flags.
const HEADER_BYTES: usize = 32;
/// The position, the offset of its moves among all moves, its move number, and how many it has.
const RECORD_BYTES: usize = 44;
/// A move has its depth after its code and its score.
const HAS_DEPTH: u64 = 1;
const MAX_LEGAL_MOVES: u64 = 593;
/// The score of a mate.
const MAX_SCORE: i32 = 32_000;

type Record = [u8; RECORD_BYTES];

pub struct Ybb {
    records: FixedRecords<PackedSfen, RECORD_BYTES>,
    moves_start: u64,
    move_bytes: u64,
    size: u64,
}

impl Ybb {
    pub fn open(source: &Source) -> Result<Self> {
        let (mut input, mut header) = (source.input()?, [0; HEADER_BYTES]);
        let size = source.size()?;
        ensure!(size >= HEADER_BYTES as u64, "it is a .ybb book that ends within its header");
        input.read_exact(&mut header)?;
        let [count, flags] = [16, 24].map(|at| u64::from_le_bytes(field(&header, at)));
        let version = header[SIGNATURE.len()..MAGIC.len() - 1].escape_ascii();
        ensure!(
            header.starts_with(MAGIC),
            "its .ybb version is {version}, and this release reads -V1"
        );
        ensure!(
            flags & !HAS_DEPTH == 0,
            "it has .ybb flags {flags:#x}, and this release knows only 1"
        );
        let cut = format!("it is cut short: its {size} bytes cannot hold its {count} positions");
        ensure!(count <= (size - HEADER_BYTES as u64) / RECORD_BYTES as u64, cut);
        let records =
            FixedRecords::new(HEADER_BYTES as u64, count, |record| PackedSfen(field(record, 0)));
        let book = Self {
            records: records.index_if_unsorted(source)?,
            moves_start: HEADER_BYTES as u64 + count * RECORD_BYTES as u64,
            move_bytes: if flags == HAS_DEPTH { 6 } else { 4 },
            size,
        };
        if let Some(last) = count.checked_sub(1) {
            ensure!(book.locate_moves(&book.records.get(&mut input, last)?.1).is_some(), cut);
        }
        Ok(book)
    }

    pub fn read_all(
        &self,
        source: &Source,
        mut keep: impl FnMut(&Position, Entry),
    ) -> Result<Faults> {
        let (mut moves, mut faults, mut failure) = (source.input()?, Faults::new(source), Ok(()));
        self.records.read(&mut source.input()?, 0..self.records.count(), |offset, record| {
            let number = u16::from_le_bytes(field(record, 40));
            match PackedSfen(field(record, 0)).unpack(number) {
                Ok(position) => {
                    match self.entry(&mut moves, (offset, *record), &position, &mut faults) {
                        Ok(entry) => keep(&position, entry),
                        Err(error) => failure = Err(error),
                    }
                }
                Err(cause) => faults.add(offset, format!("{cause:#}")),
            }
        })?;
        failure.map(|()| faults)
    }

    /// The offset and the length of a position's moves, if they lie within the file.
    fn locate_moves(&self, record: &Record) -> Option<(u64, u64)> {
        let start = self.moves_start.checked_add(u64::from_le_bytes(field(record, 32)))?;
        let count = u64::from(u16::from_le_bytes(field(record, 42)));
        let length = count * self.move_bytes;
        (count <= MAX_LEGAL_MOVES && start.checked_add(length)? <= self.size)
            .then_some((start, length))
    }

    fn entry(
        &self,
        input: &mut dyn Input,
        (offset, record): (u64, Record),
        position: &Position,
        faults: &mut Faults,
    ) -> Result<Entry> {
        let mut entry = Entry::new(position);
        let Some((start, length)) = self.locate_moves(&record) else {
            faults.add(offset, "its moves are not in the file".into());
            return Ok(entry);
        };
        let mut bytes = vec![0; length as usize];
        input.seek(SeekFrom::Start(start))?;
        input.read_exact(&mut bytes)?;
        let size = self.move_bytes as usize;
        for (offset, one) in (start..).step_by(size).zip(bytes.chunks(size)) {
            let code = u16::from_le_bytes(field(one, 0));
            // No move, resignation and a declaration are coded as going nowhere.
            if code >> 7 == code & 127 {
                continue;
            }
            let depth = one.get(4..6).map(|depth| u16::from_le_bytes(field(depth, 0)).into());
            let score = Some(i16::from_le_bytes(field(one, 2)).into());
            match BookMove::checked(packed_sfen::unpack_move(code), position) {
                Ok(new) => entry.add(BookMove { score, depth, ..new }),
                Err(cause) => faults.add(offset, format!("{cause:#}")),
            }
        }
        Ok(entry)
    }
}

impl Lookup for Ybb {
    fn find(&self, source: &Source, wanted: &Position, faults: &mut Faults) -> Result<Entry> {
        let (mut input, mut all) = (source.input()?, Entry::new(wanted));
        let Some(key) = PackedSfen::pack(wanted) else { return Ok(all) };
        for record in self.records.find(&mut input, key)? {
            all.merge(self.entry(&mut input, record, wanted, faults)?);
        }
        Ok(all)
    }
}

/// Says whether there were counts, replies or comments, which the format cannot hold. A move that
/// is marked bad is left out, as without its mark it would be played.
pub fn write<'a>(
    output: &mut impl Write,
    entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
) -> Result<bool> {
    let (mut index, mut moves, mut loses) = (Vec::new(), Vec::new(), false);
    for (key, entry) in entries {
        let entry = entry.borrow();
        let packed = PackedSfen::pack(&key.parse()?);
        let packed =
            packed.with_context(|| format!(".ybb needs both kings, and {key} lacks one"))?;
        let number = entry.move_number.min(u16::MAX.into()) as u16;
        let playable = entry.moves.iter().filter(|one| !one.is_marked_bad());
        index.push((packed, moves.len(), number, playable.clone().count() as u16));
        loses |= !entry.comments.is_empty()
            || entry
                .moves
                .iter()
                .any(|one| one.count.is_some() || one.reply.is_some() || !one.comments.is_empty());
        for one in playable {
            let score = one.value().clamp(-MAX_SCORE, MAX_SCORE) as u16;
            let depth = one.depth.unwrap_or(0).min(u16::MAX.into()) as u16;
            moves.push([packed_sfen::pack_move(one.mv), score, depth].map(u16::to_le_bytes));
        }
    }
    index.sort_unstable();
    output.write_all(MAGIC)?;
    output.write_all([index.len() as u64, HAS_DEPTH].map(u64::to_le_bytes).as_flattened())?;
    let mut offset = 0_u64;
    for &(packed, _, number, count) in &index {
        output.write_all(&packed.0)?;
        output.write_all(&offset.to_le_bytes())?;
        output.write_all([number, count].map(u16::to_le_bytes).as_flattened())?;
        offset += 6 * u64::from(count);
    }
    for &(_, first, _, count) in &index {
        output.write_all(moves[first..][..count.into()].as_flattened().as_flattened())?;
    }
    Ok(loses)
}
