//! What each format offers to a probe.

use anyhow::Result;

use super::entry::Entry;
use super::faults::Faults;
use super::source::Source;
use crate::board::Position;

/// How one format finds a position.
pub trait Lookup: Send + Sync {
    /// Adds to `faults` what it skips, unless that was reported when the book was opened.
    fn find(&self, source: &Source, wanted: &Position, faults: &mut Faults) -> Result<Entry>;
}
