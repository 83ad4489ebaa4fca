//! Why a perft has no result.

/// The deepest perft.
pub(super) const MAX_DEPTH: u32 = 64;

/// Why a perft has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum PerftError {
    #[error("depth {0} is past the limit of {MAX_DEPTH}")]
    TooDeep(u32),
    #[error("the count does not fit in 64 bits")]
    Overflow,
    #[error("cannot allocate a hash table of {0} MB")]
    OutOfMemory(usize),
    #[error("cannot start the threads: {0}")]
    Threads(String),
    #[error("the count was stopped")]
    Stopped,
}
