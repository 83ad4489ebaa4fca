//! Mate, repetition and the move limit.

use hisshi::board::Color::{Black, White};
use hisshi::board::{Game, Outcome};

use crate::game;

/// The first outcome as `moves` are played, and after how many of them it comes.
fn first_outcome(mut game: Game, moves: &str) -> Option<(usize, Outcome)> {
    (1..).zip(moves.split_whitespace()).find_map(|(played, mv)| {
        game.play(mv.parse().unwrap()).unwrap();
        Some((played, game.outcome()?))
    })
}

#[test]
fn mate_wins_for_either_side() {
    let outcome = |text| game(text).outcome();
    assert_eq!(
        outcome("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b"),
        Some(Outcome::Checkmate { winner: Black })
    );
    assert_eq!(
        outcome("4k4/9/9/9/9/9/4p4/9/4K4 w g 1 moves G*5h"),
        Some(Outcome::Checkmate { winner: White })
    );
    assert_eq!(outcome("4k4/9/9/9/9/9/9/9/4K4 b G 1 moves G*5b"), None);
}

#[test]
fn having_no_move_loses_even_without_check() {
    let stalemate = game("8k/6G2/8P/9/9/9/9/9/K8 w - 1");
    assert_eq!(stalemate.outcome(), Some(Outcome::NoLegalMove { winner: Black }));
    assert_eq!(game("8k/6G2/8P/9/9/9/9/9/K8 w p 1").outcome(), None);
}

#[test]
fn the_fourth_occurrence_is_a_draw() {
    let moves = "2h3h 8b7b 3h2h 7b8b ".repeat(3);
    assert_eq!(first_outcome(game("startpos"), &moves), Some((12, Outcome::Repetition)));
    assert_eq!(Outcome::Repetition.winner(), None);
}

#[test]
fn occurrences_count_however_they_are_reached() {
    let moves = "2h3h 8b7b 3h2h 7b8b  2h4h 8b6b 4h5h 6b5b 5h2h 5b8b  5i5h 5a5b 5h5i 5b5a";
    assert_eq!(first_outcome(game("startpos"), moves), Some((14, Outcome::Repetition)));
}

#[test]
fn the_same_board_with_the_other_side_to_move_is_another_position() {
    // Black's king takes three moves to come home and White's two, so the turn passes.
    let cycle = "5i5h 5a5b 5h4h 5b5a 4h5i  5a5b 5i5h 5b4b 5h5i 4b5a ";
    let kings = game("4k4/9/9/9/9/9/9/9/4K4 b - 1");
    assert_eq!(first_outcome(kings, &cycle.repeat(3)), Some((30, Outcome::Repetition)));
}

#[test]
fn the_same_board_with_other_hands_is_another_position() {
    // Each cycle gives White a pawn.
    let cycle = "P*5b 5a5b 5i5h 5b4a 5h5i 4a5a ";
    assert_eq!(first_outcome(game("4k4/9/9/9/9/9/9/9/4K4 b 5P 1"), &cycle.repeat(5)), None);
}

#[test]
fn the_side_that_checks_throughout_loses() {
    // In the first of each pair the checker is to move at the end, and in the second it has moved.
    for (start, cycle, winner) in [
        ("8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e1e 1a2a 1e2e 2a1a ", White),
        ("8k/9/9/9/8R/9/9/9/K8 w - 1", "1a2a 1e2e 2a1a 2e1e ", White),
        ("8k/9/9/9/1r7/9/9/9/K8 w - 1", "8e9e 9i8i 9e8e 8i9i ", Black),
        ("8k/9/9/9/r8/9/9/9/K8 b - 1", "9i8i 9e8e 8i9i 8e9e ", Black),
    ] {
        let expected = Some((12, Outcome::PerpetualCheck { winner }));
        assert_eq!(first_outcome(game(start), &cycle.repeat(3)), expected, "{start}");
    }
}

#[test]
fn one_quiet_move_since_the_first_occurrence_makes_it_a_draw() {
    let (checks, with_a_pause) = ("2e1e 1a2a 1e2e 2a1a", "2e1e 1a2a 1e3e 2a1a 3e1e 1a2b 1e2e 2b1a");
    for paused in 0..3 {
        let mut cycles = [checks; 3];
        cycles[paused] = with_a_pause;
        let start = game("8k/9/9/9/7R1/9/9/9/K8 b - 1");
        let (_, outcome) = first_outcome(start, &cycles.join(" ")).unwrap();
        assert_eq!(outcome, Outcome::Repetition, "a pause in cycle {paused}");
    }
}

#[test]
fn quiet_moves_before_the_first_occurrence_do_not_excuse_the_checker() {
    let start = game("7k1/9/9/9/6R2/9/9/9/K8 b - 1 moves 9i9h 2a1a");
    let moves = format!("3e1e {}", "1a2a 1e2e 2a1a 2e1e ".repeat(3));
    assert_eq!(first_outcome(start, &moves), Some((13, Outcome::PerpetualCheck { winner: White })));
}

#[test]
fn undoing_the_last_move_reopens_the_game() {
    let mut game = game(&format!("startpos moves {}", "2h3h 8b7b 3h2h 7b8b ".repeat(3)));
    assert_eq!(game.outcome(), Some(Outcome::Repetition));
    assert_eq!(game.undo(), "7b8b".parse().ok());
    assert_eq!((game.outcome(), game.moves().len()), (None, 11));
}

fn limited(text: &str, move_limit: u32) -> Game {
    let mut game = game(text);
    game.rules.move_limit = Some(move_limit);
    game
}

#[test]
fn the_move_limit_draws_once_its_move_is_played() {
    let moves = "7g7f 3c3d 2g2f 8c8d";
    assert_eq!(first_outcome(limited("startpos", 3), moves), Some((3, Outcome::MoveLimit)));
    assert_eq!(first_outcome(limited("startpos", 5), moves), None);
}

#[test]
fn a_mate_counts_before_the_last_move_and_not_on_it() {
    let mate = "4k4/9/4P4/9/9/9/9/9/4K4 b G 255 moves G*5b";
    assert_eq!(limited(mate, 256).outcome(), Some(Outcome::Checkmate { winner: Black }));
    assert_eq!(limited(mate, 255).outcome(), Some(Outcome::MoveLimit));
}
