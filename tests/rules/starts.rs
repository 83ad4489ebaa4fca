//! Handicaps, and positions that lack a king.

use hisshi::board::Handicap::{self, *};
use hisshi::board::{Color, IllegalMove, Outcome, Stage};

use crate::{game, position};

#[test]
fn each_handicap_has_its_standard_position() {
    let camps = [
        (Lance, "lnsgkgsn1/1r5b1"),
        (RightLance, "1nsgkgsnl/1r5b1"),
        (Bishop, "lnsgkgsnl/1r7"),
        (Rook, "lnsgkgsnl/7b1"),
        (RookAndLance, "lnsgkgsn1/7b1"),
        (TwoPieces, "lnsgkgsnl/9"),
        (ThreePieces, "lnsgkgsn1/9"),
        (FourPieces, "1nsgkgsn1/9"),
        (FivePieces, "2sgkgsn1/9"),
        (LeftFivePieces, "1nsgkgs2/9"),
        (SixPieces, "2sgkgs2/9"),
        (LeftSevenPieces, "2sgkg3/9"),
        (RightSevenPieces, "3gkgs2/9"),
        (EightPieces, "3gkg3/9"),
        (TenPieces, "4k4/9"),
    ];
    assert_eq!(camps.map(|(handicap, _)| handicap), Handicap::ALL);
    for (handicap, camp) in camps {
        let sfen = format!("{camp}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
        assert_eq!(handicap.position().to_string(), sfen, "{handicap:?}");
    }
}

#[test]
fn an_attacker_with_no_king_is_never_in_check_or_pinned() {
    let problem = position("4k4/4r4/9/9/4G4/9/9/9/9 b - 1");
    assert_eq!((problem.king(Color::Black), problem.is_in_check()), (None, false));
    assert_eq!(problem.legal_moves().len(), 6);
}

#[test]
fn an_attacker_with_no_king_may_mate_but_not_with_a_dropped_pawn() {
    let mut problem = game("8k/6G2/7G1/9/9/9/9/9/9 b GP 1");
    assert_eq!(problem.play("P*1b".parse().unwrap()), Err(IllegalMove::PawnDropMate));
    problem.play("G*1b".parse().unwrap()).unwrap();
    assert_eq!(problem.outcome(), Some(Outcome::Checkmate { winner: Color::Black }));
}

#[test]
fn a_side_with_no_king_cannot_be_checked_but_can_run_out_of_moves() {
    let defender = position("4k4/9/9/9/9/9/9/9/9 w r 1");
    assert_eq!((defender.legal_moves().len(), defender.moves(Stage::Checks).len()), (85, 0));
    let nothing_left = game("4k4/9/9/9/9/9/9/9/9 b - 1");
    assert_eq!(nothing_left.outcome(), Some(Outcome::NoLegalMove { winner: Color::White }));
}
