//! Start positions: the names of the handicaps, and the pieces that a problem leaves over.

use std::sync::LazyLock;

use anyhow::Result;

use super::model::SIDES;
use crate::board::{Color, Handicap, PieceKind, Position, Setup};

pub struct NamedStart {
    pub position: Position,
    pub kif: &'static str,
    pub jkf: &'static str,
    /// Whether every program knows the name. The others are written with their board.
    pub is_common: bool,
}

pub static NAMED_STARTS: LazyLock<Vec<NamedStart>> = LazyLock::new(|| {
    let even =
        NamedStart { position: Position::start(), kif: "平手", jkf: "HIRATE", is_common: true };
    let handicaps = Handicap::ALL.iter().map(|&handicap| {
        let (kif, jkf, is_common) = match handicap {
            Handicap::Lance => ("香落ち", "KY", true),
            Handicap::RightLance => ("右香落ち", "KY_R", true),
            Handicap::Bishop => ("角落ち", "KA", true),
            Handicap::Rook => ("飛車落ち", "HI", true),
            Handicap::RookAndLance => ("飛香落ち", "HIKY", true),
            Handicap::TwoPieces => ("二枚落ち", "2", true),
            Handicap::ThreePieces => ("三枚落ち", "3", false),
            Handicap::FourPieces => ("四枚落ち", "4", true),
            Handicap::FivePieces => ("五枚落ち", "5", false),
            Handicap::LeftFivePieces => ("左五枚落ち", "5_L", false),
            Handicap::SixPieces => ("六枚落ち", "6", true),
            Handicap::LeftSevenPieces => ("左七枚落ち", "7_L", false),
            Handicap::RightSevenPieces => ("右七枚落ち", "7_R", false),
            Handicap::EightPieces => ("八枚落ち", "8", true),
            Handicap::TenPieces => ("十枚落ち", "10", true),
        };
        NamedStart { position: handicap.position(), kif, jkf, is_common }
    });
    [even].into_iter().chain(handicaps).collect()
});

pub fn named(position: &Position) -> Option<&'static NamedStart> {
    NAMED_STARTS.iter().find(|start| start.position == *position)
}

/// What Black and White are called in a game from `start`.
pub fn sides(start: &Position) -> [&'static str; 2] {
    SIDES[usize::from(named(start).is_some() && start.turn() == Color::White)]
}

/// Gives `color` every piece of the set that is not yet anywhere, except the kings.
pub fn hold_the_rest(setup: &mut Setup, color: Color) -> Result<()> {
    let position = Position::try_from(&*setup)?;
    for kind in PieceKind::IN_HAND {
        let on_board =
            position.pieces().filter(|(_, piece)| piece.kind().unpromoted() == kind).count();
        let held: u8 = Color::ALL.map(|color| position.hand(color).count(kind)).iter().sum();
        setup.hold(color, kind, u32::from(kind.count_in_set() - held) - on_board as u32);
    }
    Ok(())
}
