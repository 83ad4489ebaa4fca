//! What a GUI says.

/// The longest line that a front end need accept: enough for a game of 100,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// What a session is given to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A command.
    Line(String),
    /// A line that is refused. A `position` then holds no more, and a `go` still gets its answer.
    Unreadable {
        /// What the GUI is told.
        cause: String,
        /// As much of it as can be made out.
        text: String,
    },
    /// Nothing follows. A search with a depth, a node count or a time of its own still finishes.
    End,
}
