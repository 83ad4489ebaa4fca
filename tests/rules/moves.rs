//! What may be played, and the reason for each refusal.

use hisshi::board::IllegalMove::{self, *};
use hisshi::board::PieceKind::*;
use hisshi::board::{Color, Position};

use crate::{game, position, square};

fn refusal(sfen: &str, mv: &str) -> Option<IllegalMove> {
    position(sfen).play(mv.parse().unwrap()).err()
}

/// The legal moves of the piece on `from`, sorted.
fn moves_from(sfen: &str, from: &str) -> String {
    let moves = position(sfen).legal_moves().into_iter().map(|mv| mv.to_string());
    let mut names: Vec<_> = moves.filter(|name| name.starts_with(from)).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn each_illegal_move_is_refused_with_its_rule() {
    let start = &Position::start().to_string()[..];
    let advanced = "4k4/P8/1N7/7G1/9/9/4P4/9/4K4 b NLP 1";
    for (sfen, mv, rule) in [
        (start, "5e5d", NoPiece(square("5e"))),
        (start, "3c3d", OpponentsPiece(square("3c"))),
        (start, "7g7e", WrongPattern(Pawn)),
        (start, "5i5i", WrongPattern(King)),
        (start, "8h2b+", Blocked),
        (start, "2h2g", OwnPiece(square("2g"))),
        (start, "7g7f+", OutsidePromotionZone),
        (start, "G*5e", NotInHand(Gold)),
        (advanced, "2d2c+", CannotPromote(Gold)),
        (advanced, "9b9a", MustPromote(Pawn)),
        (advanced, "8c7a", MustPromote(Knight)),
        (advanced, "L*2d", DropOnPiece(square("2d"))),
        (advanced, "P*1a", DeadDrop(Pawn)),
        (advanced, "L*1a", DeadDrop(Lance)),
        (advanced, "N*1b", DeadDrop(Knight)),
        (advanced, "P*5e", TwoPawns(5)),
        ("8k/6G2/7G1/9/9/9/9/9/K8 b P 1", "P*1b", PawnDropMate),
        // A pinned piece leaves its line; the king stays on the checker's; a drop ignores a check.
        ("4r3k/9/9/9/9/9/9/4G4/4K4 b - 1", "5h4h", KingInCheck),
        ("4r3k/9/9/9/9/9/9/4K4/9 b - 1", "5h5i", KingInCheck),
        ("4r3k/9/9/9/9/9/9/4K4/9 b G 1", "G*4e", KingInCheck),
    ] {
        assert_eq!(refusal(sfen, mv), Some(rule), "{mv} in {sfen}");
    }
}

#[test]
fn the_neighbours_of_those_moves_are_legal() {
    for (sfen, mv) in [
        // A tokin is not a pawn, and neither is the opponent's pawn ours.
        ("4k4/9/9/9/9/9/4+P4/9/4K4 b P 1", "P*5e"),
        ("4k4/9/4p4/9/9/9/9/9/4K4 b P 1", "P*5e"),
        ("4k4/9/9/9/9/9/9/9/4K4 b N 1", "N*1c"),
        // A pushed pawn and a dropped lance may mate, and a dropped pawn may check.
        ("8k/6G2/7GP/9/9/9/9/9/K8 b - 1", "1c1b"),
        ("8k/6G2/7G1/9/9/9/9/9/K8 b L 1", "L*1b"),
        ("8k/9/7G1/9/9/9/9/9/K8 b P 1", "P*1b"),
        ("4r3k/9/9/9/9/9/9/4G4/4K4 b - 1", "5h5g"),
        ("4r3k/9/9/9/9/9/9/4K4/9 b G 1", "G*5e"),
    ] {
        assert_eq!(refusal(sfen, mv), None, "{mv} in {sfen}");
    }
}

#[test]
fn promotion_is_forced_only_where_the_piece_could_never_move() {
    let sfen = "4k4/9/9/L5N2/1N7/9/9/9/4K4 b - 1";
    assert_eq!(moves_from(sfen, "9d"), "9d9a+ 9d9b 9d9b+ 9d9c 9d9c+");
    assert_eq!(moves_from(sfen, "8e"), "8e7c 8e7c+ 8e9c 8e9c+");
    assert_eq!(moves_from(sfen, "3d"), "3d2b+ 3d4b+");
}

#[test]
fn a_piece_may_promote_as_it_leaves_the_zone() {
    let sfen = "4k4/9/S8/9/9/9/9/9/4K4 b - 1";
    assert_eq!(moves_from(sfen, "9c8d"), "9c8d 9c8d+");
}

#[test]
fn a_captured_piece_goes_to_the_hand_unpromoted() {
    let game = game("startpos moves 7g7f 3c3d 8h2b+ 3a2b");
    for color in Color::ALL {
        let hand = game.position().hand(color);
        assert_eq!((hand.count(Bishop), hand.count(Horse)), (1, 0), "{color}");
    }
}

#[test]
fn a_refused_move_leaves_the_game_as_it_was() {
    let mut game = game("startpos moves 7g7f");
    assert_eq!(game.play("2g2f".parse().unwrap()), Err(OpponentsPiece(square("2g"))));
    assert_eq!(game.to_string(), "startpos moves 7g7f");
    assert_eq!(game.positions().len(), 2);
}
