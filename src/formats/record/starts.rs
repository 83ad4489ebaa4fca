//! Start positions: the names of the handicaps, and the pieces that a problem leaves over.

use once_cell::sync::Lazy;

use super::model::SIDES;
use super::notation::japanese::NUMERALS;
use crate::board::{Color, Handicap, Position, Setup, SetupError};
use crate::util::text::narrow;

pub struct NamedStart {
    pub position: Position,
    pub english: &'static str,
    pub kif: &'static str,
    pub jkf: &'static str,
    /// Whether every program knows the name. The others are written with their board.
    pub is_common: bool,
}

impl NamedStart {
    /// Whether `text` is its Japanese name. People leave out the last letter, or write a digit.
    pub fn is_spelt(&self, text: &str) -> bool {
        let mut text = text.replace("10", "十");
        for (digit, numeral) in ('1'..='9').zip(NUMERALS) {
            text = text.replace(digit, &numeral.to_string());
        }
        text.trim_end_matches('ち') == self.kif.trim_end_matches('ち')
    }
}

pub static NAMED_STARTS: Lazy<Vec<NamedStart>> = Lazy::new(|| {
    let even = NamedStart {
        position: Position::start(),
        english: "even",
        kif: "平手",
        jkf: "HIRATE",
        is_common: true,
    };
    let handicaps = Handicap::ALL.iter().map(|&handicap| {
        let (english, kif, jkf, is_common) = match handicap {
            Handicap::Lance => ("lance", "香落ち", "KY", true),
            Handicap::RightLance => ("right-lance", "右香落ち", "KY_R", true),
            Handicap::Bishop => ("bishop", "角落ち", "KA", true),
            Handicap::Rook => ("rook", "飛車落ち", "HI", true),
            Handicap::RookAndLance => ("rook-lance", "飛香落ち", "HIKY", true),
            Handicap::TwoPieces => ("2-piece", "二枚落ち", "2", true),
            Handicap::ThreePieces => ("3-piece", "三枚落ち", "3", false),
            Handicap::FourPieces => ("4-piece", "四枚落ち", "4", true),
            Handicap::FivePieces => ("5-piece", "五枚落ち", "5", false),
            Handicap::LeftFivePieces => ("left-5-piece", "左五枚落ち", "5_L", false),
            Handicap::SixPieces => ("6-piece", "六枚落ち", "6", true),
            Handicap::LeftSevenPieces => ("left-7-piece", "左七枚落ち", "7_L", false),
            Handicap::RightSevenPieces => ("right-7-piece", "右七枚落ち", "7_R", false),
            Handicap::EightPieces => ("8-piece", "八枚落ち", "8", true),
            Handicap::TenPieces => ("10-piece", "十枚落ち", "10", true),
        };
        NamedStart { position: handicap.position(), english, kif, jkf, is_common }
    });
    [even].into_iter().chain(handicaps).collect()
});

pub fn named(position: &Position) -> Option<&'static NamedStart> {
    NAMED_STARTS.iter().find(|start| start.position == *position)
}

#[derive(Debug, thiserror::Error)]
#[error("expected one of {names}, or a Japanese name such as 二枚落ち")]
pub struct UnknownHandicap {
    pub names: String,
}

/// The start that a user names, in English or in Japanese.
pub fn parse_handicap(text: &str) -> Result<Position, UnknownHandicap> {
    let text = narrow(text).trim().to_lowercase().replace([' ', '_'], "-");
    let short = |name: &str| name.trim_end_matches('s').trim_end_matches("-piece").to_owned();
    let fits = |start: &&NamedStart| short(start.english) == short(&text) || start.is_spelt(&text);
    NAMED_STARTS.iter().find(fits).map(|start| start.position).ok_or_else(|| {
        let names: Vec<_> = NAMED_STARTS.iter().map(|start| start.english).collect();
        UnknownHandicap { names: names.join(", ") }
    })
}

/// What Black and White are called in a game from `start`.
pub fn sides(start: &Position) -> [&'static str; 2] {
    SIDES[usize::from(named(start).is_some() && start.turn() == Color::White)]
}

/// Gives `color` every piece of the set that is not yet anywhere, except the kings.
pub fn hold_the_rest(setup: &mut Setup, color: Color) -> Result<(), SetupError> {
    Position::try_from(&*setup)?;
    setup.hold_rest_of_set(color);
    Ok(())
}
