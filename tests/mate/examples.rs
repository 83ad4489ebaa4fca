//! Problems that each turn on one rule or convention.

use serde_json::{Value, json};

use crate::{Ending, replay, report, strings};

#[track_caller]
fn solution(sfen: &str, ending: Ending) -> String {
    let report = report(sfen, &[]);
    assert_eq!((replay(&report), &report["shortest"]), (ending, &json!(true)), "{report}");
    strings(&report["moves"]).join(" ")
}

fn result(sfen: &str) -> Value {
    report(sfen, &[])["result"].clone()
}

#[test]
fn either_side_attacks_with_or_without_a_king() {
    assert_eq!(solution("4k4/9/4P4/9/9/9/9/9/9 b G 1", Ending::Checkmate), "G*5b");
    assert_eq!(solution("4k4/9/4P4/9/9/9/9/9/4K4 b G 1", Ending::Checkmate), "G*5b");
    assert_eq!(solution("9/9/9/9/9/9/4p4/9/4K4 w g 1", Ending::Checkmate), "G*5h");
}

#[test]
fn the_attacker_must_mind_his_own_king() {
    // The gold cannot be dropped for mate while the rook checks.
    assert_eq!(result("4k4/9/4P4/9/9/9/9/9/K7r b G 1"), "nomate");
}

#[test]
fn a_pawn_drop_may_not_mate() {
    assert_eq!(result("7lk/7p1/9/7N1/9/9/9/9/9 b P 1"), "nomate");
    assert_eq!(solution("7lk/7p1/9/7N1/9/9/9/9/9 b L 1", Ending::Checkmate), "L*1b");
}

#[test]
fn declining_a_promotion_avoids_a_pawn_drop_mate() {
    let bishop = solution("5B+P2/8k/9/7G1/9/9/9/9/9 b P2gs6p 1", Ending::Checkmate);
    assert!(bishop.starts_with("4a2c 1b1a P*1b"), "{bishop}");
    let rook = solution("7k1/6R2/9/6L1S/6sp1/9/9/9/9 b P2gs5p 1", Ending::Checkmate);
    assert!(rook.starts_with("3b3a 2a1b P*1c"), "{rook}");
}

#[test]
fn perpetual_check_is_no_mate() {
    assert_eq!(result("4k4/9/9/9/9/9/9/9/R8 b - 1"), "nomate");
}

#[test]
fn a_futile_interposition_is_left_out() {
    assert_eq!(solution("7lk/7p1/9/7N1/9/9/9/9/R8 b 4g 1", Ending::OnlyInterpositionsLeft), "9i1i");
}

#[test]
fn an_interposition_from_the_board_is_futile_unless_it_changes_the_mate() {
    let stepping_in = "kl7/1p7/9/1N7/9/1g7/9/9/8R b - 1";
    assert_eq!(solution(stepping_in, Ending::OnlyInterpositionsLeft), "1i9i");
    assert_eq!(report(stepping_in, &["--check"])["check"]["better_defences"], json!([]));
    // The silver that steps in leaves its square to the king, which only a dragon covers.
    let checked_by = |piece| format!("kl7/1s7/1p7/1N7/9/9/9/9/{piece}8 w - 1");
    assert_eq!(report(&checked_by("R"), &[])["length"], 0);
    assert_eq!(result(&checked_by("L")), "nomate");
}

#[test]
fn a_check_lists_other_first_moves_and_pieces_left() {
    let flawed = report("8k/9/7+P1/9/9/9/9/9/9 b 2G2P 1", &["--check"]);
    assert_eq!(flawed["moves"], json!(["G*1b"]));
    assert_eq!(flawed["check"]["left_in_hand"], json!({"gold": 1, "pawn": 2}));
    assert!(strings(&flawed["check"]["other_first_moves"]).contains(&"G*2b"), "{flawed}");

    let sound = report("4k4/9/4P4/9/9/9/9/9/9 b G 1", &["--check"]);
    let nothing = json!({
        "moves": ["G*5b"], "other_first_moves": [], "undecided_first_moves": [], "other_mates": [],
        "better_defences": [], "left_in_hand": {},
    });
    assert_eq!(sound["check"], nothing);
}

#[test]
fn a_drop_that_only_sends_the_saw_round_again_is_futile() {
    let saw = |pawns| {
        solution(&format!("1k7/2p+B5/sS7/9/5n3/9/9/9/9 b 2rb4g2s3n4l{pawns} 1"), Ending::Checkmate)
    };
    assert_eq!(saw("").split(' ').count(), 29);
    assert_eq!(saw("17p"), saw(""));
}

#[test]
fn the_defender_may_be_to_move() {
    let problem = "6+Pnl/6Sk1/6sp1/9/8P/9/9/9/9 b GS2r2b3gs3n3l15p 1";
    let whole = solution(problem, Ending::Checkmate);
    let moves: Vec<_> = whole.split(' ').collect();
    assert_eq!(moves.len(), 7);
    for played in [1, 3, 5, 7] {
        let rest = report(&format!("{problem} moves {}", moves[..played].join(" ")), &[]);
        assert_eq!(
            (&rest["length"], &rest["shortest"]),
            (&json!(7 - played), &json!(true)),
            "{rest}"
        );
    }
    assert_eq!(result(&format!("{problem} moves G*1c")), "nomate");
}
