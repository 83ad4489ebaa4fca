//! The options as a library's user gives them.

use std::path::{Path, PathBuf};

use super::OptionError;
use super::options::Options;
use crate::board::Rules;

/// An option with its value, for [`Engine::set`](super::Engine::set).
///
/// ```
/// use hisshi::engine::{Engine, EngineOption, OptionError};
///
/// let mut engine = Engine::new(drop);
/// engine.set(EngineOption::HashMegabytes(16))?;
/// engine.set(EngineOption::Named { name: "ResignValue".into(), value: "3000".into() })?;
/// let error = engine.set(EngineOption::Threads(0)).unwrap_err();
/// assert!(matches!(error, OptionError::Value { name: "Threads", .. }));
/// # Ok::<(), OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineOption {
    /// The number of search threads, from 1 (the default) to 1024.
    Threads(usize),
    /// The size of the transposition table; 64 by default.
    HashMegabytes(usize),
    /// How many of the best moves get a line, from 1 (the default) to 600.
    MultiPv(usize),
    /// The level of play, from 1 (15 kyu) to 23 (full strength, the default).
    SkillLevel(u8),
    /// Whether [`Engine::go`](super::Engine::go) plays from the book, as it does by default.
    OwnBook(bool),
    /// A book in place of the built-in one.
    BookFile(PathBuf),
    /// A network in place of the built-in one.
    EvalFile(PathBuf),
    /// The entering-king rule and the move limit, which replace those of a searched game.
    Rules(Rules),
    /// Any option of `docs/usi.md`, as USI's `setoption` gives it.
    Named {
        /// The name, in any case.
        name: String,
        /// The value, as text.
        value: String,
    },
}

impl EngineOption {
    /// After an error nothing has changed.
    pub(super) fn apply(&self, options: &mut Options) -> Result<(), OptionError> {
        match self {
            Self::Threads(count) => options.set("Threads", &count.to_string()),
            Self::HashMegabytes(size) => {
                options.set("USI_Hash", &size.to_string())?;
                options.set("Hash", "0")
            }
            Self::MultiPv(count) => options.set("MultiPV", &count.to_string()),
            Self::SkillLevel(level) => options.set("SkillLevel", &level.to_string()),
            Self::OwnBook(is_used) => options.set("USI_OwnBook", &is_used.to_string()),
            Self::BookFile(path) => set_path(options, "BookFile", path),
            Self::EvalFile(path) => set_path(options, "EvalFile", path),
            Self::Rules(rules) => {
                options.set("MaxMovesToDraw", &rules.move_limit.unwrap_or(0).to_string())?;
                options.entering_king_rule = rules.entering_king;
                Ok(())
            }
            Self::Named { name, value } => options.set(name, value),
        }
    }
}

fn set_path(options: &mut Options, name: &'static str, path: &Path) -> Result<(), OptionError> {
    let (expected, found) = ("a path in Unicode".to_owned(), path.display().to_string());
    options.set(name, path.to_str().ok_or(OptionError::Value { name, expected, found })?)
}
