//! Opening the book that the options name, and answering from it.

use std::path::PathBuf;

use super::files::{Stamp, locate_books};
use super::host::Host;
use super::{Decision, Event, Limits};
use crate::board::{Game, Position};
use crate::engine::search::{Candidate, Listener, Plan};
use crate::formats::book::{self, Book, BookMove, Faults};

#[derive(Clone, PartialEq, Eq)]
pub enum BookName {
    None,
    BuiltIn,
    /// The first of these that exists.
    File(Vec<PathBuf>),
}

/// Which of a book's moves may be played.
#[derive(Clone, Copy)]
pub struct BookFilter {
    /// How many centipawns a move may trail the best.
    pub margin: i32,
    /// The same for a move that has a count.
    pub main_line_margin: i32,
    pub min_score: i32,
    /// A position whose best move was searched less deeply is left to the search.
    pub min_depth: u32,
}

#[derive(Default)]
pub struct BookCache {
    /// What was opened. A GUI may rewrite a book between games.
    stamp: Option<(BookName, Vec<Stamp>)>,
    /// The first that has a position answers for it.
    books: Vec<Book>,
}

impl BookCache {
    /// A book that cannot be had is reported once, and play goes on without it.
    pub fn prepare(&mut self, name: BookName, listener: &Listener, host: &dyn Host) {
        let paths = match &name {
            BookName::File(names) => locate_books(host, names),
            _ => Ok(Vec::new()),
        };
        let files = paths.iter().flatten().filter_map(|path| Stamp::of(host, path));
        let (is_built_in, stamp) = (name == BookName::BuiltIn, Some((name, files.collect())));
        if self.stamp == stamp {
            return;
        }
        *self = Self { stamp, books: Vec::from_iter(is_built_in.then(Book::built_in)) };
        let tell = |text| listener(Event::Message(text));
        for path in paths.map_err(|error| tell(format!("{error:#}"))).unwrap_or_default() {
            match host
                .file(&path)
                .map_or_else(|| Book::open(&path), |bytes| Book::from_bytes(&*bytes))
            {
                Ok((book, faults)) => {
                    self.books.push(book);
                    faults.messages().into_iter().for_each(tell);
                    tell(format!("opened the book {}", path.display()));
                }
                Err(error) => tell(error.to_string()),
            }
        }
    }

    /// The moves of the first book that has any.
    fn probe(
        &mut self,
        position: &Position,
        listener: &Listener,
        host: &dyn Host,
    ) -> Option<Vec<BookMove>> {
        self.books.iter_mut().find_map(|book| {
            let report = |error| listener(Event::Message(format!("{error:#}")));
            let (moves, faults) = book.probe(position).map_err(report).ok()?;
            report_in_background(faults, listener, host);
            (!moves.is_empty()).then_some(moves)
        })
    }

    /// Shows the book's moves, if one can be chosen. That one has rank 1, and is shown last: match
    /// runners take the last score as that of the move.
    pub fn answer(
        &mut self,
        (game, limits): (&Game, &Limits),
        (filter, plan): (BookFilter, Plan),
        seed: u64,
        (listener, host): (&Listener, &dyn Host),
    ) -> Option<Decision> {
        let mut moves = self.probe(game.position(), listener, host)?;
        let allowed = |one: &BookMove| limits.moves.is_empty() || limits.moves.contains(&one.mv);
        let best = moves.iter().map(BookMove::value).max()?;
        let is_good_enough = |one: &BookMove| {
            let margin = if one.count.is_some() { filter.main_line_margin } else { filter.margin };
            if plan.is_ranging {
                plan.step.is_some_and(|step| {
                    step.mv == one.mv && one.value() >= best.saturating_sub(step.allowance)
                })
            } else {
                one.value() >= best.saturating_sub(margin) && plan.allows(game.position(), one.mv)
            }
        };
        let is_playable =
            |one: &BookMove| allowed(one) && one.value() >= filter.min_score && is_good_enough(one);
        if moves.first()?.depth.is_some_and(|depth| depth < filter.min_depth) {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let chosen = book::choose(game, &moves, is_playable, &mut random)?;
        moves[..=chosen].rotate_right(1);
        let ranked: Vec<_> = (1..).zip(moves.iter().filter(|one| allowed(one))).collect();
        for (rank, one) in ranked.into_iter().rev() {
            let pv = [one.mv].into_iter().chain(one.reply).collect();
            let (depth, centipawns) = (one.depth.unwrap_or(0), one.value());
            listener(Event::Candidate(Candidate { rank, depth, centipawns, pv }));
        }
        Some(Decision::Move { best: moves[0].mv, ponder: moves[0].reply })
    }
}

/// Finding a line's number in a huge book takes longer than a move may.
fn report_in_background(faults: Faults, listener: &Listener, host: &dyn Host) {
    if !faults.is_empty() {
        let tell = listener.clone();
        let report = move || faults.messages().into_iter().map(Event::Message).for_each(&*tell);
        if host.spawn(Box::new(report)).is_err() {
            listener(Event::Message("damaged entries of the book are skipped".into()));
        }
    }
}
