//! What a book says about one position, and its lines in a file.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::board::{Move, Position, excerpt};
use crate::util::text::has_all;

/// The words that stand for an absent move or number.
const NOTHING: [&str; 4] = ["none", "None", "resign", "win"];

/// The SFEN without its move number, on which books disagree. Files are sorted by it.
pub fn key(position: &Position) -> String {
    let mut sfen = position.to_string();
    sfen.truncate(sfen.rfind(' ').unwrap_or(sfen.len()));
    sfen
}

/// ShogiGUI's marks for a dubious move and a blunder, which are kept as comments.
pub const BAD_MOVE_MARKS: [&str; 2] = ["疑問手", "悪手"];

/// What a book says about one move. It prints as the five columns of a `.db` book.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move, which is legal.
    pub mv: Move,
    /// The reply that is expected.
    pub reply: Option<Move>,
    /// Centipawns, for the mover.
    pub score: Option<i32>,
    /// Of the search that gave the score.
    pub depth: Option<u32>,
    /// How often the move was played.
    pub count: Option<u64>,
    /// One for each line of text.
    pub comments: Vec<String>,
}

impl BookMove {
    pub(crate) fn new(mv: Move) -> Self {
        Self { mv, reply: None, score: None, depth: None, count: None, comments: Vec::new() }
    }

    /// The move that a binary book's code stands for, if it is one and is legal.
    pub(super) fn checked(decoded: Option<Move>, position: &Position) -> Result<Self> {
        let mv = decoded.context("its code is not a move")?;
        position.play(mv).with_context(|| format!("{mv} is illegal"))?;
        Ok(Self::new(mv))
    }

    /// Whether the book has it only as a warning.
    pub(super) fn is_marked_bad(&self) -> bool {
        self.comments.iter().any(|comment| BAD_MOVE_MARKS.contains(&comment.as_str()))
    }

    /// Reads `MOVE REPLY SCORE DEPTH COUNT`, which may end early. `None` if it names no move.
    pub(super) fn parse(line: &str, position: &Position) -> Result<Option<Self>> {
        // ShogiHome 1.20 left an absent score or depth empty, between single spaces.
        let has_gaps = line.split(' ').count() == 5 && line.split(' ').nth(1) != Some("");
        let words = line.split(char::is_whitespace).filter(|word| has_gaps || !word.is_empty());
        let mut words = words.map(|word| if word.is_empty() { NOTHING[0] } else { word });
        let Some(mv) = column(words.next(), "a move")? else { return Ok(None) };
        let after = position.play(mv).with_context(|| format!("{mv} is illegal"))?;
        let parsed = Self {
            // A stale reply costs only the pondering.
            reply: column(words.next(), "a reply")?.filter(|&reply| after.play(reply).is_ok()),
            score: column(words.next(), "a score")?,
            depth: column(words.next(), "a depth")?,
            count: column(words.next(), "a count")?,
            ..Self::new(mv)
        };
        let rest = words.collect::<Vec<_>>().join(" ");
        let comments = Vec::from_iter((!rest.is_empty()).then_some(rest));
        Ok(Some(Self { comments, ..parsed }))
    }

    /// A move with no score counts as level, as it does in YaneuraOu.
    pub(crate) fn value(&self) -> i32 {
        self.score.unwrap_or(0)
    }

    /// Its share in the choice. A move that has no count, or was never played, still has one.
    pub(crate) fn weight(&self) -> u64 {
        self.count.unwrap_or(1).max(1)
    }

    pub(super) fn flip(&mut self) {
        (self.mv, self.reply) = (self.mv.flipped(), self.reply.map(Move::flipped));
    }

    /// Whether its score may replace that of `other`: only a deeper one does.
    pub(crate) fn is_deeper_than(&self, other: &Self) -> bool {
        self.score.is_some() && (other.score.is_none() || self.depth > other.depth)
    }

    /// Whether it says all that `old` does, or knows better.
    fn keeps(&self, old: &Self) -> bool {
        let keeps_score = old.score.is_none() || (old.score, old.depth) == (self.score, self.depth);
        let keeps_reply = old.reply.is_none() || old.reply == self.reply;
        self.mv == old.mv
            && (keeps_score && keeps_reply || self.is_deeper_than(old))
            && self.count >= old.count
            && has_all(&self.comments, &old.comments)
    }

    /// The counts add up, and the score of the deeper search stands.
    fn merge(&mut self, other: Self) {
        if other.is_deeper_than(self) {
            (self.score, self.depth) = (other.score, other.depth);
            self.reply = other.reply.or(self.reply);
        }
        self.reply = self.reply.or(other.reply);
        self.count = [self.count, other.count].into_iter().flatten().reduce(u64::saturating_add);
        add_comments(&mut self.comments, other.comments);
    }
}

fn column<T: FromStr>(word: Option<&str>, expected: &str) -> Result<Option<T>> {
    let parse = |word: &str| {
        word.parse().ok().with_context(|| format!("expected {expected}, found {:?}", excerpt(word)))
    };
    word.filter(|word| !NOTHING.contains(word)).map(parse).transpose()
}

/// Merging a book a second time repeats none of its comments.
pub fn add_comments(comments: &mut Vec<String>, more: Vec<String>) {
    if !(comments.starts_with(&more) || comments.ends_with(&more)) {
        comments.extend(more);
    }
}

impl fmt::Display for BookMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn column(f: &mut fmt::Formatter<'_>, value: Option<impl fmt::Display>) -> fmt::Result {
            match value {
                Some(value) => write!(f, " {value}"),
                None => write!(f, " {}", NOTHING[0]),
            }
        }
        write!(f, "{}", self.mv)?;
        column(f, self.reply)?;
        column(f, self.score)?;
        column(f, self.depth)?;
        column(f, self.count)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The lowest move number that the position was seen with.
    pub move_number: u32,
    pub moves: Vec<BookMove>,
    pub comments: Vec<String>,
    /// Lines that name no move, such as `resign none -9999 32 1`. Other programs may play them.
    pub other_lines: Vec<String>,
}

impl Entry {
    pub fn new(position: &Position) -> Self {
        Self { move_number: position.move_number(), ..Self::default() }
    }

    /// Whether nothing of `old` would be lost if this took its place.
    pub fn keeps(&self, old: &Self) -> bool {
        old.moves.iter().all(|old| self.moves.iter().any(|new| new.keeps(old)))
            && has_all(&self.comments, &old.comments)
            && has_all(&self.other_lines, &old.other_lines)
    }

    pub fn add(&mut self, new: BookMove) {
        match self.moves.iter_mut().find(|known| known.mv == new.mv) {
            Some(known) => known.merge(new),
            None => self.moves.push(new),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.move_number = self.move_number.min(other.move_number);
        other.moves.into_iter().for_each(|new| self.add(new));
        add_comments(&mut self.comments, other.comments);
        add_comments(&mut self.other_lines, other.other_lines);
    }

    pub fn sort(&mut self) {
        self.moves.sort_by_key(|one| (Reverse(one.value()), Reverse(one.count), one.mv));
    }
}
