//! Moves in both notations, from examples and from random games.

use super::*;
use crate::board::{Game, IllegalMove, PieceKind};

fn position(text: &str) -> Position {
    *text.parse::<Game>().unwrap().position()
}

#[test]
fn like_pieces_are_told_apart_by_the_least_that_does_it() {
    let golds = "k8/9/9/9/9/9/4G4/5G3/3GG4 b - 1";
    let silvers = "k8/9/9/9/9/9/3S1S3/9/3S1S3 b - 1";
    let one_in_hand = "k8/9/9/9/9/9/9/9/3S5 b S 1";
    let whites = "3g1g3/9/9/9/9/9/9/9/K8 w - 1";
    let dragons = "9/9/9/9/9/9/k8/9/7+R+R b - 1";
    let knights = "k8/9/9/9/3N1N3/9/9/9/9 b - 1";
    for (sfen, mv, in_japanese, in_western) in [
        ("startpos", "7g7f", "▲７六歩", "P-7f"),
        ("startpos moves 7g7f 3c3d", "8h2b+", "▲２二角成", "Bx2b+"),
        ("startpos moves 7g7f 3c3d", "8h2b", "▲２二角不成", "Bx2b="),
        (golds, "5g5h", "▲５八金引", "G5g-5h"),
        (golds, "4h5h", "▲５八金寄", "G4h-5h"),
        (golds, "5i5h", "▲５八金直", "G5i-5h"),
        (golds, "6i5h", "▲５八金左", "G6i-5h"),
        (silvers, "4i5h", "▲５八銀右上", "S4i-5h"),
        (silvers, "6g5h", "▲５八銀左引", "S6g-5h"),
        (one_in_hand, "S*5h", "▲５八銀打", "S*5h"),
        (one_in_hand, "S*5e", "▲５五銀", "S*5e"),
        (whites, "6a5b", "△５二金右", "G6a-5b"),
        (dragons, "1i1h", "▲１八龍右", "+R1i-1h"),
        (dragons, "2i1h", "▲１八龍左", "+R2i-1h"),
        (knights, "6e5c+", "▲５三桂左成", "N6e-5c+"),
    ] {
        let (position, mv) = (position(sfen), mv.parse().unwrap());
        assert_eq!(japanese(&position, mv, None), in_japanese);
        assert_eq!(western(&position, mv), in_western);
    }
}

#[test]
fn a_recapture_names_no_square() {
    let position = position("startpos moves 7g7f 3c3d 8h2b+");
    let (mv, previous) = ("3a2b".parse().unwrap(), "2b".parse().ok());
    assert_eq!(japanese(&position, mv, previous), "△同　銀");
    for text in ["同銀", "△同　銀", "２二同銀", "Sx2b"] {
        assert_eq!(parse_move(&position, text, previous).unwrap(), mv, "{text}");
    }
}

#[test]
fn a_move_may_be_typed_in_many_ways() {
    for text in
        ["7g7f", " ７ｇ７ｆ ", "P-7f", "p7f", "P-76", "７六歩", "76歩", "☗七六歩", "７六歩(77)"]
    {
        assert_eq!(
            parse_move(&Position::start(), text, None).unwrap().to_string(),
            "7g7f",
            "{text}"
        );
    }
}

#[test]
fn an_illegal_move_keeps_the_boards_reason() {
    let pawn_in_hand = "4k4/9/9/9/9/9/4P4/9/4K4 b P 1";
    let pinned = "4r3k/9/9/9/9/9/9/4S4/4K4 b - 1";
    for (sfen, text, rule) in [
        (pawn_in_hand, "P*5e", IllegalMove::TwoPawns(5)),
        (pawn_in_hand, "５五歩", IllegalMove::TwoPawns(5)),
        (pawn_in_hand, "55金", IllegalMove::NotInHand(PieceKind::Gold)),
        (pawn_in_hand, "P-5f+", IllegalMove::OutsidePromotionZone),
        (pinned, "S-4g", IllegalMove::KingInCheck),
        ("startpos", "５五角", IllegalMove::Blocked),
        ("startpos", "K-5g", IllegalMove::WrongPattern(PieceKind::King)),
        ("startpos", "７八金成", IllegalMove::CannotPromote(PieceKind::Gold)),
    ] {
        let error = parse_move(&position(sfen), text, None).unwrap_err();
        let found = match error {
            MoveError::Illegal(_, rule) | MoveError::Unresolved(_, Unresolved::Illegal(rule)) => {
                rule
            }
            other => panic!("{text}: {other:?}"),
        };
        assert_eq!(found, rule, "{text}");
    }
}

#[test]
fn an_unclear_move_is_refused() {
    for (sfen, text, cause) in [
        ("startpos", "58金", "G4i-5h (▲５八金右) or G6i-5h (▲５八金左)"),
        ("startpos", "７五歩", "no pawn can move to 7e, and there is none in hand"),
        ("startpos", "７八金左", "no gold can move to 7h that way"),
        ("startpos", "△３四歩", "it is Black's turn"),
        ("startpos", "同歩", "no move comes before it"),
        ("startpos", "７六金(77)", "the piece on 7g is a pawn"),
        ("startpos", "７六歩です", "is not a move"),
        ("startpos", "P-歩", "is not a move"),
        ("startpos", "", "is not a move"),
        ("4k4/9/9/9/9/9/9/9/4K4 b P 1", "P-5e", "no pawn can move to 5e"),
    ] {
        let error = anyhow::Error::from(parse_move(&position(sfen), text, None).unwrap_err());
        let error = format!("{error:#}");
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn every_legal_move_reads_back_from_both_notations() {
    let crowd = "k8/9/1+R1GGG3/3+PN+P1+R1/2S1+P1S2/2S3S2/1+B1N1N1+B1/9/8K b Pgn4l 1";
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut position = position(if seed % 2 == 0 { "startpos" } else { crowd });
        let mut previous = None;
        for _ in 0..80 {
            let moves = position.legal_moves();
            for &mv in moves.iter() {
                for text in [japanese(&position, mv, previous), western(&position, mv)] {
                    let read = parse_move(&position, &text, previous).ok();
                    assert_eq!(read, Some(mv), "seed {seed}: {text} in {position}");
                }
            }
            let Some(&mv) = rng.choice(moves.iter()) else { break };
            (position, previous) = (position.play(mv).unwrap(), Some(mv.to()));
        }
    }
}
