//! Errors in Japanese.
//!
//! An error's English is its `Display`. Its Japanese is a message of `ja/errors.ftl`, which its
//! type and its variant choose. A cause of any other type is shown as it is.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use super::{Language, say};
use crate::board::{
    Color, DeclarationError, IllegalMove, Move, ParseGameError, ParseMoveError, PieceKind,
    Position, SetupError, SfenError, Square,
};
use crate::engine::mate::OutOfMemory;
use crate::engine::mate::batch::NoKing;
use crate::engine::{EngineError, OptionError};
use crate::formats::record::notation::{MoveError, Unresolved, square_symbols};
use crate::formats::record::{
    AtLine, Fault, InputEncoding, ReadError, RecordError, UnknownEncoding, UnknownHandicap,
    WriteError,
};
#[cfg(feature = "cli")]
use crate::formats::record::{RECORDS, SavedInUtf8};
#[cfg(feature = "cli")]
use crate::util::output::OutputError;
use crate::util::text::{CannotRead, LineError, TextError};

type Cause = dyn Error + 'static;

impl Language {
    /// `error` and its causes, on one line.
    pub(crate) fn explain(self, error: &Cause) -> String {
        let say = |cause: &Cause| match self {
            Self::English => cause.to_string(),
            Self::Japanese => translate(cause),
        };
        let causes = std::iter::successors(Some(error), |&cause| cause.source());
        Vec::from_iter(causes.map(say)).join(": ")
    }

    pub(crate) fn error(self, error: &anyhow::Error) -> String {
        self.explain(error.as_ref())
    }

    pub(crate) fn warning(self, warning: &Cause) -> String {
        say!(self, "warning", text = self.explain(warning))
    }
}

/// One cause, without its own.
fn translate(cause: &Cause) -> String {
    macro_rules! by_type {
        ($($type:ty),* $(,)?) => {
            None$(.or_else(|| cause.downcast_ref::<$type>().map(Japanese::japanese)))*
        };
    }
    let translation = by_type! {
        IllegalMove, DeclarationError, SetupError, SfenError, ParseGameError, NoKing, OutOfMemory,
        Unresolved, MoveError, RecordError, Fault, AtLine, ReadError, WriteError,
        UnknownHandicap, UnknownEncoding, EngineError, OptionError,
        io::Error, CannotRead, TextError, LineError,
    };
    #[cfg(feature = "cli")]
    let translation = translation.or_else(|| by_type!(OutputError, SavedInUtf8));
    translation.unwrap_or_else(|| cause.to_string())
}

/// An error, or something that an error names.
trait Japanese {
    fn japanese(&self) -> String;
}

/// `ja!("id", name = value, other)` is the message `error-id`, with each value in Japanese.
macro_rules! ja {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        say!(Language::Japanese, concat!("error-", $id) $(, $name = ja!(@value $name $($value)?).japanese())*)
    };
}

/// `japanese!(Type: value => text)` implements the trait.
macro_rules! japanese {
    ($($type:ty),+: $value:pat => $text:expr) => {$(
        impl Japanese for $type {
            fn japanese(&self) -> String {
                let $value = self;
                $text
            }
        }
    )+};
}

japanese!(u8, u32, u64, usize, i32, str, Move, InputEncoding: value => value.to_string());
japanese!(PathBuf: path => path.display().to_string());
japanese!(Square: &square => String::from_iter(square_symbols(square)));
japanese!(Color: &color => Language::Japanese.side(color, &Position::start()));
japanese!(PieceKind: kind => say!(Language::Japanese, format!("piece-{kind}").replace(' ', "-")));
japanese!(anyhow::Error: error => Language::Japanese.error(error));

fn quoted(text: &str) -> String {
    format!("{text:?}")
}

impl Japanese for IllegalMove {
    fn japanese(&self) -> String {
        match self {
            Self::NoPiece(square) => ja!("no-piece", square),
            Self::OpponentsPiece(square) => ja!("opponents-piece", square),
            Self::WrongPattern(piece) => ja!("wrong-pattern", piece),
            Self::Blocked => ja!("blocked"),
            Self::OwnPiece(square) => ja!("own-piece", square),
            Self::CannotPromote(piece) => ja!("cannot-promote", piece),
            Self::OutsidePromotionZone => ja!("promotion-zone"),
            Self::MustPromote(piece) => ja!("must-promote", piece),
            Self::NotInHand(piece) => ja!("not-in-hand", piece),
            Self::DropOnPiece(square) => ja!("drop-on-piece", square),
            Self::DeadDrop(piece) => ja!("dead-drop", piece),
            Self::TwoPawns(number) => ja!("two-pawns", number),
            Self::PawnDropMate => ja!("pawn-drop-mate"),
            Self::KingInCheck => ja!("king-in-check"),
        }
    }
}

impl Japanese for DeclarationError {
    fn japanese(&self) -> String {
        match self {
            Self::NotInRules => ja!("no-declaration"),
            Self::KingOutsideCamp => ja!("king-outside"),
            Self::InCheck => ja!("in-check"),
            Self::TooFewPieces(number) => ja!("few-pieces", number),
            Self::TooFewPoints { points, needed } => ja!("few-points", points, needed),
        }
    }
}

impl Japanese for SetupError {
    fn japanese(&self) -> String {
        match self {
            Self::TwoKings(side) => ja!("two-kings", side),
            Self::TooMany { kind, count } => {
                ja!("too-many", piece = kind, count, limit = kind.count_in_set())
            }
            Self::CannotBeHeld(piece) => ja!("cannot-be-held", piece),
            Self::TwoPawns { color, file } => ja!("setup-pawns", side = color, number = file),
            Self::DeadPiece { kind, square } => ja!("dead-piece", piece = kind, square),
            Self::WaitingSideInCheck(side) => ja!("waiting-check", side),
            Self::MoveNumberTooLarge => ja!("large-move-number"),
        }
    }
}

impl Japanese for SfenError {
    fn japanese(&self) -> String {
        match self {
            Self::MissingField(field) => ja!("sfen-field", field),
            Self::TrailingText(text) => ja!("sfen-trailing", text = quoted(text)),
            Self::RankCount(number) => ja!("sfen-ranks", number),
            Self::RankLength { rank, squares } => ja!("sfen-squares", rank, squares),
            Self::UnknownPiece { rank, text } => ja!("sfen-piece", rank, text = quoted(text)),
            Self::Turn(text) => ja!("sfen-turn", text = quoted(text)),
            Self::Hands(text) => ja!("sfen-hands", text = quoted(text)),
            Self::MoveNumber(text) => ja!("sfen-move-number", text = quoted(text)),
            Self::Impossible(cause) => because(ja!("impossible"), cause),
        }
    }
}

/// For an error whose message includes its cause.
fn because(message: String, cause: &(impl Japanese + ?Sized)) -> String {
    format!("{message}: {}", cause.japanese())
}

impl Japanese for ParseGameError {
    fn japanese(&self) -> String {
        match self {
            Self::Start(text) => ja!("no-start", text = quoted(text)),
            Self::MovesKeyword(text) => ja!("no-moves-keyword", text = quoted(text)),
            Self::Sfen(cause) => cause.japanese(),
            Self::Notation { number, cause } => because(ja!("move-number", number), cause),
            Self::Illegal { number, mv, rule } => {
                because(ja!("numbered-illegal", number, text = mv), rule)
            }
        }
    }
}

japanese!(ParseMoveError: error => ja!("not-usi", text = quoted(&error.0)));

impl Japanese for Unresolved {
    fn japanese(&self) -> String {
        match self {
            Self::Ambiguous(one, other) => ja!("ambiguous", one, other),
            Self::Illegal(rule) => rule.japanese(),
            Self::Turn(side) => ja!("turn", side),
            Self::NoPrevious => ja!("no-previous"),
            Self::PromotingDrop => ja!("promoting-drop"),
            Self::CannotDrop(piece) => ja!("cannot-drop", piece),
            Self::OtherPiece { square, found, named } => ja!("other-piece", square, found, named),
            Self::NoMover(piece, square) => ja!("no-mover", piece, square),
            Self::NoSuchMotion(piece, square) => ja!("no-such-motion", piece, square),
        }
    }
}

impl Japanese for MoveError {
    fn japanese(&self) -> String {
        match self {
            Self::Syntax(text) => ja!("not-a-move", text = quoted(text)),
            Self::Ambiguous { text, one, other } => {
                format!("{text}: {}", ja!("ambiguous", one, other))
            }
            Self::Unresolved(text, _) => text.clone(),
            Self::Illegal(text, _) => ja!("illegal", text),
        }
    }
}

impl Japanese for RecordError {
    fn japanese(&self) -> String {
        match self {
            Self::TrainingData => ja!("training-data"),
            Self::NoRecord(text) => ja!("no-record", text = quoted(text)),
            Self::OtherFormat => ja!("other-format"),
            Self::ReadAs(cause, encoding) => ja!("read-as", cause, encoding),
            Self::Impossible(_) => ja!("impossible"),
            Self::RankCount(number) => ja!("board-ranks", number),
            Self::RankLength { rank, squares } => ja!("rank-squares", rank, squares),
            Self::Move(number, _) => ja!("move-number", number),
            Self::WrittenMove(number, text, _) => ja!("numbered-move", number, text),
            Self::Illegal(number, text, _) => ja!("numbered-illegal", number, text),
            Self::UnmarkedFoul(cause) => ja!("unmarked-foul", cause),
            Self::MoveOrder { found, expected } => ja!("move-order", found, expected),
            Self::AfterEnd(text) => ja!("after-end", text),
            Self::Pass(number) => ja!("pass", number),
            Self::NotKifLine(text) => ja!("not-kif-line", text = quoted(text)),
            Self::NotKifMove(text) => ja!("not-kif-move", text = quoted(text)),
            Self::WordsFirst(text) => ja!("words-first", text = quoted(text)),
            Self::NotKifTime(text) => ja!("not-time", text = quoted(text)),
            Self::NotCsaMove(text) => ja!("not-csa-move", text = quoted(text)),
            Self::NotCsa(text) => ja!("not-csa", text = quoted(text)),
            Self::NotJkf(cause) => because(ja!("not-jkf"), cause.as_str()),
        }
    }
}

impl Japanese for ReadError {
    fn japanese(&self) -> String {
        match self {
            Self::Io { path, cause } => because(ja!("cannot-read", path), cause),
            Self::Invalid { path, line, cause } => because(ja!("line", path, line), cause.as_str()),
            Self::Empty { path } => ja!("no-game", path),
        }
    }
}

impl Japanese for WriteError {
    fn japanese(&self) -> String {
        match self {
            Self::Io(cause) => cause.japanese(),
            &Self::Unencodable(lost) => {
                ja!("shift-jis", text = format!("{lost:?} (U+{:04X})", u32::from(lost)))
            }
            Self::JkfNeedsUtf8 | Self::Pass(_) => self.to_string(),
        }
    }
}

japanese!(Fault: fault => fault.cause.japanese());
japanese!(AtLine: AtLine { path, line, .. } => ja!("line", path, line));
#[cfg(feature = "cli")]
japanese!(SavedInUtf8: SavedInUtf8 { path, cause } => ja!("in-utf8", path, cause));
japanese!(UnknownHandicap: UnknownHandicap { names } => ja!("handicap", names));
japanese!(UnknownEncoding: _ => ja!("encoding"));
japanese!(CannotRead: CannotRead { path, .. } => ja!("cannot-read", path));

japanese!(NoKing: &NoKing(attacker) => ja!("no-king", attacker, defender = (!attacker)));
japanese!(OutOfMemory: error => ja!("solver-memory", number = error.megabytes));

impl Japanese for EngineError {
    fn japanese(&self) -> String {
        match self {
            Self::Network(cause) => because(ja!("network"), cause.as_str()),
            Self::Resources(cause) => because(ja!("resources"), cause.as_str()),
            _ => self.to_string(),
        }
    }
}

impl Japanese for OptionError {
    fn japanese(&self) -> String {
        match self {
            Self::Unknown(name) => ja!("unknown-option", name = quoted(name)),
            _ => self.to_string(),
        }
    }
}

impl Japanese for io::Error {
    fn japanese(&self) -> String {
        if let Some(ours) = self.get_ref() {
            return translate(ours);
        }
        // Windows speaks the user's language itself.
        match (self.kind(), self.raw_os_error().filter(|_| cfg!(unix))) {
            (ErrorKind::NotFound, Some(number)) => ja!("os-not-found", number),
            (ErrorKind::PermissionDenied, Some(number)) => ja!("os-denied", number),
            (ErrorKind::IsADirectory, Some(number)) => ja!("os-folder", number),
            (ErrorKind::StorageFull, Some(number)) => ja!("os-full", number),
            _ => self.to_string(),
        }
    }
}

impl Japanese for TextError {
    fn japanese(&self) -> String {
        match self {
            Self::TooLarge(number) => ja!("too-large", number),
            Self::NotText { line, encoding } => ja!("not-text", line, encoding),
        }
    }
}

impl Japanese for LineError {
    fn japanese(&self) -> String {
        match self {
            Self::TooLong(number) => ja!("long-line", number),
            Self::NotUtf8 { valid_up_to, .. } => ja!("not-utf8", number = valid_up_to + 1),
        }
    }
}

#[cfg(feature = "cli")]
impl Japanese for OutputError {
    fn japanese(&self) -> String {
        match self {
            Self::CannotWrite { path, .. } => ja!("cannot-write", path),
            Self::OtherKind { path, wanted } if *wanted == RECORDS.name => ja!("not-record", path),
            Self::OtherKind { path, .. } => ja!("other-kind", path),
            Self::NotRegular => ja!("not-regular"),
            Self::ReadOnly => ja!("read-only"),
            Self::Busy => ja!("busy"),
            Self::Loss => ja!("loss"),
            Self::Changed => ja!("changed"),
            Self::Spared { cause, spare } => ja!("spare", cause, path = spare),
        }
    }
}
