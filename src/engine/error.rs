//! Why the engine refuses an option or a search.

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum OptionError {
    #[error("unknown option {0:?}")]
    Unknown(String),
    #[error("{name} must be {expected}, not {found:?}")]
    Value { name: &'static str, expected: String, found: String },
}

/// Why the engine cannot search.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The network, or the file of options beside it, is missing or damaged.
    #[error("{0}")]
    Network(String),
    /// There is not enough memory, or the threads cannot be started.
    #[error("{0}")]
    Resources(String),
    /// A search that is waited for has no limit that would end it.
    #[error("the search needs a depth, a node count, a time or a clock")]
    NoLimit,
    /// A bug made a search thread panic.
    #[error("{0}")]
    SearchFailed(String),
}

impl EngineError {
    pub(super) fn network(cause: anyhow::Error) -> Self {
        Self::Network(format!("{cause:#}"))
    }

    pub(super) fn resources(cause: anyhow::Error) -> Self {
        Self::Resources(format!("{cause:#}"))
    }
}
