//! The standard handicaps.

use super::{Color, Position, Setup};

/// The pieces that White plays without. Left and right are as White sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handicap {
    /// 香落ち: the left lance.
    Lance,
    /// 右香落ち: the right lance.
    RightLance,
    /// 角落ち: the bishop.
    Bishop,
    /// 飛車落ち: the rook.
    Rook,
    /// 飛香落ち: the rook and the left lance.
    RookAndLance,
    /// 二枚落ち: the rook and the bishop.
    TwoPieces,
    /// 三枚落ち: those two and the left lance.
    ThreePieces,
    /// 四枚落ち: those two and both lances.
    FourPieces,
    /// 五枚落ち: those four and the right knight.
    FivePieces,
    /// 左五枚落ち: those four and the left knight.
    LeftFivePieces,
    /// 六枚落ち: those four and both knights.
    SixPieces,
    /// 左七枚落ち: those six and the left silver.
    LeftSevenPieces,
    /// 右七枚落ち: those six and the right silver.
    RightSevenPieces,
    /// 八枚落ち: those six and both silvers.
    EightPieces,
    /// 十枚落ち: those eight and both golds.
    TenPieces,
}

use Handicap::*;

impl Handicap {
    /// Every handicap, roughly from the smallest.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Lance, RightLance, Bishop, Rook, RookAndLance, TwoPieces, ThreePieces, FourPieces,
        FivePieces, LeftFivePieces, SixPieces, LeftSevenPieces, RightSevenPieces, EightPieces,
        TenPieces,
    ];

    /// The start position: White moves first, and the missing pieces are in nobody's hand.
    pub fn position(self) -> Position {
        let mut setup = Setup::from(&Position::start());
        setup.turn = Color::White;
        for square in self.emptied_squares().split(' ') {
            setup.place(square.parse().expect("the squares are valid"), None);
        }
        Position::try_from(&setup).expect("removing White's pieces leaves a valid position")
    }

    fn emptied_squares(self) -> &'static str {
        match self {
            Lance => "1a",
            RightLance => "9a",
            Bishop => "2b",
            Rook => "8b",
            RookAndLance => "8b 1a",
            TwoPieces => "8b 2b",
            ThreePieces => "8b 2b 1a",
            FourPieces => "8b 2b 1a 9a",
            FivePieces => "8b 2b 1a 9a 8a",
            LeftFivePieces => "8b 2b 1a 9a 2a",
            SixPieces => "8b 2b 1a 9a 2a 8a",
            LeftSevenPieces => "8b 2b 1a 9a 2a 8a 3a",
            RightSevenPieces => "8b 2b 1a 9a 2a 8a 7a",
            EightPieces => "8b 2b 1a 9a 2a 8a 3a 7a",
            TenPieces => "8b 2b 1a 9a 2a 8a 3a 7a 4a 6a",
        }
    }
}
