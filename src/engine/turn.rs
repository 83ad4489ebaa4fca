//! One `go`, from its start to its decision.

use std::time::Duration;

use super::search::{Control, Decision, Limits, Owner, Pool, Signal, Task, search};

/// It holds all that it needs, so it runs on any thread, and the engine is free meanwhile.
pub enum Turn {
    /// The decision needs no search, but may have to wait.
    Known {
        decision: Decision,
        infinite: bool,
        ponder: bool,
    },
    Search(Box<Search>),
}

pub struct Search {
    pub pool: Pool,
    pub task: Task,
    pub control: Control,
    /// The move is the book's, and the search only prepares for what follows it.
    pub book_move: Option<Decision>,
    /// What the search took of our clock, once it is over, if that ran.
    pub time_spent: Option<Duration>,
}

impl Turn {
    pub fn known(decision: Decision, limits: &Limits) -> Self {
        Self::Known { decision, infinite: limits.infinite, ponder: limits.ponder }
    }

    /// Has the search leave the move to the book.
    pub fn after(mut self, book_move: Decision) -> Self {
        if let Self::Search(search) = &mut self {
            search.book_move = Some(book_move);
        }
        self
    }

    /// Returns when the decision is due. Sending it is left to the caller.
    pub fn run(&mut self, owner: Owner) -> Decision {
        match self {
            Self::Known { decision, infinite, ponder } => {
                while *infinite || *ponder {
                    match (owner.signals)(Duration::MAX) {
                        Some(Signal::Stop) => break,
                        Some(Signal::PonderHit(_)) => *ponder = false,
                        None => {}
                    }
                }
                *decision
            }
            Self::Search(parts) => parts.run(owner),
        }
    }
}

impl Search {
    fn run(&mut self, owner: Owner) -> Decision {
        let Self { pool, task, control, .. } = self;
        let Some(Decision::Move { best, ponder }) = self.book_move else {
            let decision = search(pool, task, control, owner);
            self.time_spent = control.time_meant();
            return decision;
        };
        // None of our own time goes to it.
        let signals = |patience| (owner.signals)(patience).map(|_| Signal::Stop);
        match search(pool, task, control, Owner { signals: &signals, ..owner }) {
            Decision::Move { ponder: found, .. } => {
                Decision::Move { best, ponder: ponder.or(found) }
            }
            _ => Decision::Move { best, ponder },
        }
    }
}
