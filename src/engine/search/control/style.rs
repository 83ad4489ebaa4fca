//! Opening styles: ranging the rook and castling by a plan, as a person does.
//!
//! A book ends when the opponent leaves it, and a search sees too little gain in a castle. So the
//! plan's next move gets a search of its own, and is played unless it loses too much.

use crate::board::{Game, Move, PieceKind, Position};
use crate::engine::search::score::Value;
use crate::formats::record::named;

/// A rook ranges by this move, and a king castles by that.
const RANGING_MOVES: u32 = 30;
const CASTLING_MOVES: u32 = 60;
/// What a step may cost. The evaluation thinks little of any ranging rook.
const RANGING_ALLOWANCE: Value = 300;
const CASTLING_ALLOWANCE: Value = 100;

/// Each step is a formation, and the move that it calls for. The first that applies is the next.
type Steps = &'static [(&'static str, &'static str)];

/// For a rook on each of files 5 to 8.
const RANGING: [Steps; 4] = [
    &[("P5g", "5g5f"), ("R2h", "2h5h")],
    &[("P7g", "7g7f"), ("P6g B8h", "6g6f"), ("R2h", "2h6h")],
    &[("P7g", "7g7f"), ("P6g B8h", "6g6f"), ("R2h", "2h7h")],
    &[("P7g", "7g7f"), ("P6g B8h", "6g6f"), ("B8h", "8h7g"), ("R2h", "2h8h")],
];
/// A Mino, or an Anaguma if the lance has made room for one.
const CASTLING: Steps = &[
    ("K5i", "5i4h"),
    ("K4h", "4h3h"),
    ("K4h S3h", "4h3i"),
    ("K3h", "3h2h"),
    ("K3i", "3i2h"),
    ("K2h S3i L1h", "2h1i"),
    ("K1i S3i", "3i2h"),
    ("K1i S2h G4i", "4i3i"),
    ("K2h S3i", "3i3h"),
    ("K2h S3h G4i G6i", "6i5h"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningStyle {
    Any,
    StaticRook,
    /// On this file, from 5 to 8 as its owner counts, or on any of them.
    RangingRook(Option<u8>),
}

impl OpeningStyle {
    pub const NAMES: [&str; 7] = [
        "Any",
        "StaticRook",
        "RangingRook",
        "CentralRook",
        "FourthFileRook",
        "ThirdFileRook",
        "OpposingRook",
    ];

    /// The style at `index` in [`Self::NAMES`].
    pub fn new(index: usize) -> Self {
        match index {
            0 => Self::Any,
            1 => Self::StaticRook,
            2 => Self::RangingRook(None),
            _ => Self::RangingRook(Some(index as u8 + 2)),
        }
    }

    /// What the style asks of the next move of `game`. `seed` chooses a file that is left open.
    pub fn plan(self, game: &Game, seed: u64) -> Plan {
        let position = game.position();
        let (us, number) = (position.turn(), position.move_number());
        if number > CASTLING_MOVES
            || position.is_in_check()
            || named(&game.positions()[0]).is_none()
        {
            return Plan::default();
        }
        let has_ranged = position.pieces().any(|(square, piece)| {
            let square = square.seen_by(us);
            (piece.color(), piece.kind()) == (us, PieceKind::Rook)
                && square.file() >= 5
                && square.rank() >= 6
        });
        let step = |steps, allowance| next_move(position, steps).map(|mv| Step { mv, allowance });
        match self {
            Self::StaticRook => Plan { keeps_rook_static: true, ..Plan::default() },
            _ if has_ranged => Plan { step: step(CASTLING, CASTLING_ALLOWANCE), ..Plan::default() },
            Self::RangingRook(file)
                if number <= RANGING_MOVES && position.has_formation(us, "R2h") =>
            {
                let file = file.unwrap_or_else(|| fastrand::Rng::with_seed(seed).u8(5..=8));
                let step = step(RANGING[usize::from(file - 5)], RANGING_ALLOWANCE);
                Plan { step, is_ranging: true, ..Plan::default() }
            }
            _ => Plan::default(),
        }
    }
}

fn next_move(position: &Position, steps: Steps) -> Option<Move> {
    let us = position.turn();
    steps.iter().filter(|(formation, _)| position.has_formation(us, formation)).find_map(
        |(_, mv)| {
            let mv: Move = mv.parse().expect("a move");
            let mv = Move::new(mv.from()?.seen_by(us), mv.to().seen_by(us), false);
            position.play(mv).is_ok().then_some(mv)
        },
    )
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub mv: Move,
    /// By how much it may trail the best move.
    pub allowance: Value,
}

/// What a style asks of one move. The default asks nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    pub step: Option<Step>,
    /// The rook has yet to range, so a book's other moves lead elsewhere.
    pub is_ranging: bool,
    keeps_rook_static: bool,
}

impl Plan {
    pub fn allows(self, position: &Position, mv: Move) -> bool {
        let (us, Some(from)) = (position.turn(), mv.from()) else { return true };
        let (from, to) = (from.seen_by(us), mv.to().seen_by(us));
        let ranges = position.mover(mv).kind() == PieceKind::Rook
            && position.piece_on(mv.to()).is_none()
            && from.file() < 5
            && to.file() >= 5
            && to.rank() >= 8;
        !(self.keeps_rook_static && ranges)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves of the side to move, while the other side's king steps to and fro.
    fn followed(style: OpeningStyle, start: &str, idle: [&str; 2]) -> String {
        let (mut game, mut moves): (Game, _) = (start.parse().unwrap(), Vec::new());
        while let Some(Step { mv, .. }) = style.plan(&game, 0).step {
            game.play(mv).unwrap();
            game.play(idle[moves.len() % 2].parse().unwrap()).unwrap();
            moves.push(mv.to_string());
        }
        moves.join(" ")
    }

    #[test]
    fn a_plan_ranges_the_rook_and_then_castles() {
        let style = |name| {
            OpeningStyle::new(OpeningStyle::NAMES.iter().position(|&known| known == name).unwrap())
        };
        let black = |name| followed(style(name), "startpos", ["5a5b", "5b5a"]);
        assert_eq!(black("FourthFileRook"), "7g7f 6g6f 2h6h 5i4h 4h3h 3h2h 3i3h 6i5h");
        assert_eq!(black("CentralRook"), "5g5f 2h5h 5i4h 4h3h 3h2h 3i3h");
        assert_eq!([black("Any"), black("StaticRook")], ["", ""]);
        let white = |name, start| followed(style(name), start, ["5i5h", "5h5i"]);
        assert!(
            white("OpposingRook", "startpos moves 1g1f").starts_with("3c3d 4c4d 2b3c 8b2b 5a6b")
        );
        let anaguma = "startpos moves 1g1f 8b3b 9g9f 9a9b 2g2f";
        assert_eq!(white("Any", anaguma), "5a6b 6b7b 7b8b 8b9a 7a8b 6a7a");
    }

    #[test]
    fn only_a_static_rook_may_not_range() {
        let game = Game::new(Position::start());
        let allows = |style: OpeningStyle, mv: &str| {
            style.plan(&game, 0).allows(game.position(), mv.parse().unwrap())
        };
        assert!(
            !allows(OpeningStyle::StaticRook, "2h5h") && allows(OpeningStyle::StaticRook, "2h4h")
        );
        assert!(allows(OpeningStyle::Any, "2h5h"));
    }
}
