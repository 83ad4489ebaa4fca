//! Naming a side's opening and its castle, from where its pieces stood.
//!
//! The names are those of JSON, and of the messages `opening-NAME` and `castle-NAME`.

use crate::board::{Color, Game, Piece, PieceKind, Position, Square};
use crate::formats::record::named;

/// By this ply a rook has ranged, or the shape of a static rook opening has appeared.
const OPENING_PLIES: usize = 30;
/// Before this one, a rook that has not ranged still may.
const UNDECIDED_PLIES: usize = 12;
/// Where a rook has settled is judged up to this ply, and a castle up to twice this.
const SETTLED_PLIES: usize = 40;

/// A castle comes before those that it is built from, as the first that appears in a game counts.
const CASTLES: [(&str, &[&str]); 24] = [
    ("static_anaguma", &["K9i L9h S8h"]),
    ("ranging_anaguma", &["K1i L1h S2h"]),
    ("millennium", &["K8i S8h N7g"]),
    ("silver_crown", &["K2h S2g G3h", "K8h S8g G7h"]),
    ("diamond_mino", &["K2h S3h G4i G5h S4g"]),
    ("high_mino", &["K2h S3h G4i G4g", "K3i S3h G4i G4g"]),
    ("kimura_mino", &["K2h G3h S4g"]),
    ("mino", &["K2h S3h G4i G5h", "K3i S3h G4i G5h"]),
    ("half_mino", &["K2h S3h G4i", "K3i S3h G4i"]),
    ("tower_mino", &["K8g S7h G6i"]),
    ("left_mino", &["K8h S7h G6i", "K7i S7h G6i"]),
    ("silver_yagura", &["K8h G7h S7g S6g"]),
    ("gold_yagura", &["K8h G7h S7g G6g", "K7i G7h S7g G6g"]),
    ("half_yagura", &["K7h G6h S7g G6g"]),
    ("doi_yagura", &["K7h G5h S7g G6g"]),
    ("yagura", &["K8h G7h S7g", "K7i G7h S7g", "K6i G7h S7g G6g"]),
    ("right_king", &["K4h S4g N3g R2i", "K3h S4g N3g R2i"]),
    ("gangi", &["K6i G7h S6g P6f", "K7i G7h S6g P6f"]),
    ("elmo", &["K7h G7i S6h"]),
    ("peerless_golds", &["K3h G4h G5h"]),
    ("boat", &["K7h G6i G5h S7i", "K7h G6i G5h S6h"]),
    ("nakahara", &["K6i G7h G5i S4h"]),
    ("crab", &["K6i G7h G5h S6h"]),
    ("central_house", &["K5h G7h G3h", "K5h G7h S3h", "K5h G7h S4h"]),
];

/// The positions up to `plies`, of a game from the even start or a handicap's.
fn early_positions(game: &Game, plies: usize) -> Option<&[Position]> {
    let positions = game.positions();
    named(&positions[0]).map(|_| &positions[..positions.len().min(plies + 1)])
}

pub fn castle(game: &Game, color: Color) -> Option<&'static str> {
    let positions = early_positions(game, 2 * SETTLED_PLIES)?;
    let was_built =
        |shape: &&str| positions.iter().any(|position| position.has_formation(color, shape));
    CASTLES.iter().find(|(_, shapes)| shapes.iter().any(was_built)).map(|&(name, _)| name)
}

pub fn opening(game: &Game, color: Color) -> Option<&'static str> {
    let positions = early_positions(game, OPENING_PLIES)?;
    let was_seen =
        |color, shape| positions.iter().any(|position| position.has_formation(color, shape));
    let is_static = |color| rook_file(game, color) == Some(2);
    let both = |shape| Color::ALL.into_iter().all(|color| was_seen(color, shape));
    Some(match rook_file(game, color)? {
        3 => "sleeve_rook",
        4 => "right_fourth_file_rook",
        5 => "central_rook",
        6 => "fourth_file_rook",
        7 if was_seen(color, "R7f P7e") => "ishida",
        7 => "third_file_rook",
        8.. => "opposing_rook",
        _ if positions.len() <= UNDECIDED_PLIES => return None,
        _ if !is_static(!color) => "static_rook",
        _ if both("P2e") && takes_side_pawn(game) => "side_pawn",
        _ if both("P2e") && trades_rook_pawn_first(positions) => "double_wing",
        _ if positions.iter().any(has_traded_bishops) => "bishop_exchange",
        _ if was_seen(color, "S7g G7h") => "yagura",
        _ if was_seen(color, "S6g G7h P6f") => "gangi",
        _ => "static_rook",
    })
}

/// The file where the rook settled, as its owner counts: 2 for a static rook.
fn rook_file(game: &Game, color: Color) -> Option<u8> {
    let is_rook = |&(_, piece): &(Square, Piece)| piece == Piece::new(color, PieceKind::Rook);
    let rook = |position: &Position| Some(position.pieces().find(is_rook)?.0.seen_by(color));
    let squares: Vec<_> = early_positions(game, SETTLED_PLIES)?.iter().map_while(rook).collect();
    squares.first()?;
    // A rook ranges along its own rank, and not by way of the middle, as one that takes a pawn does.
    let early = squares.iter().take(OPENING_PLIES + 1).take_while(|square| square.rank() >= 8);
    let Some(ranged) = early.map(|square| square.file()).position(|file| file > 2) else {
        return Some(2);
    };
    let plies_on = |file| squares[ranged..].iter().filter(|square| square.file() == file).count();
    (2..=9).max_by_key(|&file| plies_on(file))
}

fn has_traded_bishops(position: &Position) -> bool {
    Color::ALL.into_iter().all(|color| position.hand(color).count(PieceKind::Bishop) == 1)
}

fn takes_side_pawn(game: &Game) -> bool {
    let mut pairs = game.positions().windows(2).take(OPENING_PLIES);
    pairs.any(|pair| {
        let color = pair[0].turn();
        let is_open = pair[0].has_formation(!color, "P7f") && pair[0].has_formation(color, "P7f");
        is_open && pair[0].has_formation(color, "R2d") && pair[1].has_formation(color, "R3d")
    })
}

/// Whether a rook's pawn was traded before the bishops were, and before either side had a Yagura.
fn trades_rook_pawn_first(positions: &[Position]) -> bool {
    let either = |position: &Position, shape| {
        Color::ALL.into_iter().any(|color| position.has_formation(color, shape))
    };
    let is_open = |position: &Position| !has_traded_bishops(position) && !either(position, "S7g");
    positions
        .iter()
        .take_while(|&position| is_open(position))
        .any(|position| either(position, "R2d"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;
    use crate::tools::language::{Language, say};

    /// Black's opening and castle, then White's.
    fn names(game: &str) -> String {
        let game: Game = game.parse().unwrap();
        let names = Color::ALL.map(|color| [opening(&game, color), castle(&game, color)]);
        Vec::from_iter(names.as_flattened().iter().map(|name| name.unwrap_or("-"))).join(" ")
    }

    #[test]
    fn the_main_lines_get_their_names() {
        for (moves, expected) in [
            (
                "7g7f 8c8d 2h6h 3c3d 6g6f 7a6b 5i4h 5a4b 4h3h 4b3b 3h2h 2b3c 3i3h 3b2b 6i5h 1a1b \
                 1g1f 2b1a 7i7h 3a2b",
                "fourth_file_rook mino static_rook static_anaguma",
            ),
            (
                "2g2f 8c8d 7g7f 8d8e 8h7g 3c3d 7i8h 2b7g+ 8h7g 3a2b 6i7h 4a3b 3i3h 2b3c",
                "bishop_exchange - bishop_exchange -",
            ),
            (
                "2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d P*2c 2d2f 7a7b 5i5h 9c9d 3i3h",
                "double_wing central_house double_wing -",
            ),
            (
                "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d 8e8f 8g8f 8b8f 2d3d 2b3c",
                "side_pawn - side_pawn -",
            ),
            (
                "7g7f 8c8d 7i6h 3c3d 6h7g 7a6b 6i7h 4a3b 5i6i 3a4b 4i5h 4c4d 6g6f 4b4c 5h6g 5a4a",
                "yagura yagura gangi gangi",
            ),
            ("7g7f 3c3d 7f7e 8b5b 2h7h 5c5d 7h7f", "ishida - central_rook -"),
            ("7g7f 3c3d 8h7g 8c8d 2h8h", "opposing_rook - - -"),
        ] {
            assert_eq!(names(&format!("startpos moves {moves}")), expected);
        }
    }

    #[test]
    fn a_side_without_a_rook_and_a_problem_have_no_opening() {
        let start = Handicap::Rook.position();
        assert_eq!(names(&format!("{start} moves 3c3d 2h4h")), "right_fourth_file_rook - - -");
        assert_eq!(names("3k5/9/9/9/9/9/9/4R1SK1/5G3 b - 1"), "- - - -");
    }

    #[test]
    fn every_castle_can_be_read_and_has_a_name() {
        for (name, shapes) in CASTLES {
            assert!(!say!(Language::Japanese, format!("castle-{name}")).is_ascii());
            for word in shapes.iter().flat_map(|shape| shape.split(' ')) {
                assert!(
                    word[1..].parse::<Square>().is_ok() && "KRGSNLP".contains(&word[..1]),
                    "{word}"
                );
            }
        }
    }
}
