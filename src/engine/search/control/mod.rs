//! What a search is asked to do, when it stops, and what it reports.

pub mod clock;
pub mod report;
pub mod signals;
pub mod skill;
pub mod style;
pub mod task;
pub mod throttle;
