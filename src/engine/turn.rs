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
    /// What the search took of our clock, once it is over, if that ran.
    pub time_spent: Option<Duration>,
}

impl Turn {
    pub fn known(decision: Decision, limits: &Limits) -> Self {
        Self::Known { decision, infinite: limits.infinite, ponder: limits.ponder }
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
            Self::Search(parts) => {
                let decision = search(&mut parts.pool, &parts.task, &parts.control, owner);
                parts.time_spent = parts.control.time_meant();
                decision
            }
        }
    }
}
