//! Reviewing a game, as `hisshi review` does. `docs/review.md` gives the definitions.
//!
//! A [`Reviewer`] makes a [`Review`] of a record. That is data, and can also be written as JSON, as
//! comments in the record, or as a web page. Nothing here needs a file or a terminal.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use hisshi::board::Color;
//! use hisshi::formats::record::{Format, RecordFile, notation::Notation};
//! use hisshi::review::{self, Language, Mark, Reviewer, Settings, Style};
//!
//! let file = RecordFile::from_text("sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b 1 moves G*4b");
//! let record = file.records().next().unwrap()?;
//!
//! let mut settings = Settings::default();
//! settings.nodes = 5000;
//! let mut reviewer = Reviewer::new([Reviewer::engine()], settings)?;
//! let review = reviewer.review(&record, |progress| {
//!     eprintln!("{} of {}", progress.done, progress.total);
//!     ControlFlow::Continue(())
//! })?;
//!
//! assert_eq!(review.judgements()[0].mark(), Some(Mark::MissedMate));
//! assert_eq!(review.better_move(0).unwrap().line[0].to_string(), "G*5b");
//! assert_eq!(review.summary(Color::Black).count(Mark::MissedMate), 1);
//!
//! let style = Style { language: Language::Japanese, notation: Notation::Japanese };
//! assert!(review.annotated(style).to_text(Format::Kif)?.contains("▲５二金"));
//! assert!(review::html(&[review], style, 8).contains("<title>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// An `analyser` makes the `assessment` of one position, and `study` has them all made.
// `propagation` makes them agree, and a `judgement` compares those on each side of a move.
// `report`, `comments` and `page` present the result in the sentences of `wording`; `json` and
// `problems` are for programs, and `tsume` makes mating problems. A `batch` is the games of the
// user's files.
mod analyser;
mod assessment;
#[cfg(feature = "cli")]
mod batch;
pub(crate) mod comments;
mod engine_output;
mod formation;
mod json;
mod judgement;
mod model;
pub(crate) mod page;
pub(crate) mod problems;
mod propagation;
#[cfg(feature = "cli")]
pub(crate) mod report;
mod reviewer;
mod study;
#[cfg(feature = "cli")]
pub(crate) mod tsume;
mod value;
mod wording;

pub use assessment::{Assessment, Candidate};
#[cfg(feature = "cli")]
pub(crate) use batch::Batch;
pub use judgement::{Judgement, Mark, Summary};
pub use model::Review;
pub use page::html;
pub use problems::next_move_problems;
pub use reviewer::{ReviewError, Reviewer, Settings};
pub use study::Progress;
pub use value::Value;
pub use wording::Style;

pub use super::language::Language;
