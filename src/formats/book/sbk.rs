//! ShogiGUI's format: Protocol Buffers for a graph of states. Only the roots say what their positions
//! are, so the graph is walked when the book is opened.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_protobuf::BytesReader;

use super::entry::{BAD_MOVE_MARKS, BookMove, Entry};
use super::faults::Faults;
use super::fixed::values_of;
use super::lookup::Lookup;
use super::source::Source;
use crate::board::{Move, PieceKind, Position, Square};
use crate::util::text::decode_line;

// A tag is a field's number times eight, plus 2 for bytes or 0 for a number.
const BOOK_AUTHOR: u32 = 1 << 3 | 2;
const BOOK_DESCRIPTION: u32 = 2 << 3 | 2;
const BOOK_STATE: u32 = 3 << 3 | 2;
const STATE_SFEN: u32 = 7 << 3 | 2;
const STATE_COMMENT: u32 = 8 << 3 | 2;
const STATE_MOVE: u32 = 9 << 3 | 2;
const MOVE_CODE: u32 = 1 << 3;
const MOVE_MARK: u32 = 2 << 3;
const MOVE_WEIGHT: u32 = 3 << 3;
const MOVE_NEXT_STATE: u32 = 4 << 3;

/// By their numbers, from 1.
const MARKS: [&str; 4] = ["絶対手", "好手", BAD_MOVE_MARKS[0], BAD_MOVE_MARKS[1]];
const DROPPED: [PieceKind; 7] = {
    use PieceKind::*;
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook]
};

pub fn starts(head: &[u8]) -> bool {
    head.first()
        .is_some_and(|&tag| [BOOK_AUTHOR, BOOK_DESCRIPTION, BOOK_STATE].contains(&tag.into()))
}

/// Gives `keep` each field of `message`: its tag, and its number or the span of its bytes.
fn read_fields(
    message: &[u8],
    mut keep: impl FnMut(u32, i32, Range<usize>) -> Result<()>,
) -> Result<()> {
    let mut reader = BytesReader::from_bytes(message);
    while !reader.is_eof() {
        let at = message.len() - reader.len();
        let mut read = || -> quick_protobuf::Result<_> {
            Ok(match reader.next_tag(message)? {
                tag if tag & 7 == 0 => (tag, reader.read_int64(message)? as i32, 0),
                tag if tag & 7 == 2 => (tag, 0, reader.read_bytes(message)?.len()),
                tag => reader.read_unknown(message, tag).map(|()| (tag, 0, 0))?,
            })
        };
        let (tag, number, length) =
            read().map_err(|_| anyhow!("the field at byte {at} is cut short or damaged"))?;
        let end = message.len() - reader.len();
        keep(tag, number, end - length..end)?;
    }
    Ok(())
}

#[derive(Default)]
struct State<'a> {
    sfen: &'a [u8],
    comment: &'a [u8],
    moves: Vec<StateMove>,
}

#[derive(Default)]
struct StateMove {
    code: i32,
    mark: i32,
    weight: i32,
    /// The index of the state that it leads to, or -1.
    next: i32,
}

impl<'a> State<'a> {
    fn parse(message: &'a [u8]) -> Result<Self> {
        let mut state = Self::default();
        let read = read_fields(message, |tag, _, span| {
            match tag {
                STATE_SFEN => state.sfen = message[span].trim_ascii(),
                STATE_COMMENT => state.comment = &message[span],
                STATE_MOVE => state.moves.push(StateMove::parse(&message[span])?),
                _ => {}
            }
            Ok(())
        });
        read.map(|()| state).map_err(|_| anyhow!("its fields are damaged"))
    }

    /// Tells `follow` of each move, or of why it is skipped.
    fn entry(&self, position: &Position, mut follow: impl FnMut(Result<Move>, i32)) -> Entry {
        let mut entry = Entry::new(position);
        entry.comments.extend(decode_line(self.comment).lines().map(str::to_owned));
        for one in &self.moves {
            let added = BookMove::checked(one.decode(), position).map(|new| {
                let mark = (1..).zip(MARKS).find(|&(number, _)| number == one.mark);
                let comments = Vec::from_iter(mark.map(|(_, word)| word.to_owned()));
                let count = u64::try_from(one.weight).ok().filter(|&weight| weight > 0);
                let mv = new.mv;
                entry.add(BookMove { count, comments, ..new });
                mv
            });
            follow(added, one.next);
        }
        entry
    }
}

impl StateMove {
    fn parse(message: &[u8]) -> Result<Self> {
        let mut one = Self::default();
        read_fields(message, |tag, number, _| {
            match tag {
                MOVE_CODE => one.code = number,
                MOVE_MARK => one.mark = number,
                MOVE_WEIGHT => one.weight = number,
                MOVE_NEXT_STATE => one.next = number,
                _ => {}
            }
            Ok(())
        })?;
        Ok(one)
    }

    /// Four bits each for the ranks and files, bit 19 for a promotion, and the piece from bit 24.
    fn decode(&self) -> Option<Move> {
        let nibble = |shift: u32| (self.code >> shift & 15) as u8;
        let to = Square::new(nibble(12), nibble(8))?;
        match (nibble(4), nibble(0)) {
            (0, 0) => Move::drop(*DROPPED.get(usize::from(nibble(24)).checked_sub(1)?)?, to),
            (file, rank) => Some(Move::new(Square::new(file, rank)?, to, self.code >> 19 & 1 == 1)),
        }
    }
}

/// Gives `keep` each state that has a known position, with the span of its bytes.
pub fn walk(
    source: &Source,
    mut keep: impl FnMut(Range<usize>, &Position, Entry),
) -> Result<Faults> {
    let (bytes, mut spans, mut faults) = (source.in_memory(), Vec::new(), Faults::new(source));
    let read = read_fields(bytes, |tag, _, span| match tag {
        BOOK_STATE => {
            spans.push(span);
            Ok(())
        }
        BOOK_AUTHOR | BOOK_DESCRIPTION => Ok(()),
        _ if spans.is_empty() => bail!("it has an unknown field before any position"),
        _ => Ok(()),
    });
    read.context("it is binary, but no sound .sbk book")?;
    ensure!(!spans.is_empty(), "it is an .sbk book that ends before its first position");
    let (mut is_reached, mut waiting) = (vec![false; spans.len()], VecDeque::new());
    for (index, span) in spans.iter().enumerate() {
        let state = State::parse(&bytes[span.clone()]);
        // Nothing else shows a cut that falls between two states.
        let last = state.iter().flat_map(|state| &state.moves).map(|one| one.next).max();
        if let Some(last) = last.filter(|&last| i64::from(last) >= spans.len() as i64) {
            let (wanted, count) = (i64::from(last) + 1, spans.len());
            bail!("it is cut short: a move leads to position {wanted}, and it has only {count}");
        }
        let root = state.and_then(|state| match state.sfen {
            [] => Ok((index == 0).then(Position::start)),
            sfen => Ok(Some(decode_line(sfen).trim_start_matches("sfen").parse()?)),
        });
        let root = root.map_err(|cause| faults.add(span.start as u64, format!("{cause:#}")));
        is_reached[index] = root != Ok(None);
        waiting.extend(root.ok().flatten().map(|position| (index, position)));
    }
    while let Some((index, position)) = waiting.pop_front() {
        let span = spans[index].clone();
        let entry = State::parse(&bytes[span.clone()])?.entry(&position, |mv, next| match mv {
            Ok(mv) if is_reached.get(next as usize) == Some(&false) => {
                is_reached[next as usize] = true;
                waiting.push_back((next as usize, position.after(mv)));
            }
            Ok(_) => {}
            Err(cause) => faults.add(span.start as u64, format!("{cause:#}")),
        });
        if !(entry.moves.is_empty() && entry.comments.is_empty()) {
            keep(span, &position, entry);
        }
    }
    for (span, _) in spans.into_iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        if !State::parse(&bytes[span.clone()])?.moves.is_empty() {
            faults.add(span.start as u64, "no move leads to this position".into());
        }
    }
    Ok(faults)
}

/// Each position's key, sorted, with the span of its state.
pub struct Sbk(Vec<(u64, Range<usize>)>);

impl Sbk {
    pub fn open(source: &Source, faults: &mut Faults) -> Result<Self> {
        let mut index = Vec::new();
        *faults = walk(source, |span, position, _| index.push((position.key(), span)))?;
        index.sort_by_key(|&(key, _)| key);
        Ok(Self(index))
    }
}

impl Lookup for Sbk {
    fn find(&self, source: &Source, wanted: &Position, _: &mut Faults) -> Result<Entry> {
        let mut all = Entry::new(wanted);
        for span in values_of(&self.0, wanted.key()) {
            all.merge(State::parse(&source.in_memory()[span])?.entry(wanted, |_, _| {}));
        }
        Ok(all)
    }
}
