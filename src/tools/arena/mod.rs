//! Matches between USI engines: the schedule, the referee, the statistics and the saved state.

mod adjudication;
mod clock;
mod csa_file;
mod elo;
mod openings;
mod player;
mod referee;
mod report;
mod result;
mod run;
mod schedule;
mod settings;
mod sprt;
mod spsa;
mod standings;
mod state;
mod trial;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use clock::TimeControl;
pub use openings::{Openings, default_openings};
pub use run::{Match, merge};
pub use schedule::{Shard, Tournament};
pub use settings::{Entrant, Settings, rules};
pub use sprt::{EloModel, Sprt};
pub use spsa::Spsa;
pub use trial::{Pace, Trial};
