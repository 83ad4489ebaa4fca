//! SFEN and the text of a game: round trips, and every way in which they are refused.

use fastrand::Rng;
use hisshi::board::Color::{Black, White};
use hisshi::board::PieceKind::*;
use hisshi::board::{
    Game, Handicap, IllegalMove, ParseGameError, Position, Setup, SetupError, SfenError,
};

use crate::{game, position, square};

/// Up to 300 random moves, from the start or a handicap.
fn random_game(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    let handicap = rng.choice(Handicap::ALL).filter(|_| rng.bool());
    let mut game = Game::new(handicap.map_or_else(Position::start, |handicap| handicap.position()));
    for _ in 0..rng.usize(..300) {
        let Some(&mv) = rng.choice(&game.position().legal_moves()) else { break };
        game.play(mv).unwrap();
    }
    game
}

#[test]
fn a_position_survives_its_sfen_and_its_setup() {
    for seed in 0..100 {
        for original in random_game(seed).positions() {
            let rebuilt = Position::try_from(&Setup::from(original)).unwrap();
            for copy in [position(&original.to_string()), rebuilt] {
                assert_eq!(&copy, original, "seed {seed}");
                assert_eq!(copy.move_number(), original.move_number(), "seed {seed}, {original}");
            }
        }
    }
}

#[test]
fn a_game_survives_its_text() {
    for seed in 0..200 {
        let original = random_game(seed);
        let copy = game(&original.to_string());
        assert_eq!(copy.moves(), original.moves(), "seed {seed}");
        assert_eq!(copy.positions(), original.positions(), "seed {seed}");
    }
}

#[test]
fn a_game_keeps_the_number_of_its_first_move() {
    let text = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 5 moves 7g7f";
    assert_eq!((&*game(text).to_string(), game(text).position().move_number()), (text, 6));
}

#[test]
fn a_damaged_sfen_is_refused_or_survives_like_any_other() {
    let mut accepted = 0;
    for seed in 0..200 {
        let (mut rng, sfen) = (Rng::with_seed(seed), random_game(seed).position().to_string());
        for _ in 0..100 {
            let mut symbols: Vec<_> = sfen.chars().collect();
            let at = rng.usize(..symbols.len());
            symbols.splice(
                at..at + rng.usize(..2),
                rng.choice("0129/+- bwKkPpGr歩".chars().collect::<Vec<_>>()),
            );
            let text = String::from_iter(symbols);
            if let Ok(damaged) = text.parse::<Position>() {
                assert_eq!(position(&damaged.to_string()), damaged, "{text}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 100, "only {accepted} damaged SFENs were positions");
}

#[test]
fn loose_spellings_give_the_standard_sfen() {
    for text in ["4k4/9/9/9/9/9/9/9/4K4 b R2Pb", " 4k13/9/9/9/9/9/9/9/4K4  b\tbP1RP 1\r\n"] {
        assert_eq!(position(text).to_string(), "4k4/9/9/9/9/9/9/9/4K4 b R2Pb 1");
    }
}

#[test]
fn a_malformed_sfen_is_refused_with_its_fault() {
    use SfenError::*;
    let after_board = |rest| format!("4k4/9/9/9/9/9/9/9/4K4 {rest}");
    let with_rank_2 = |rank| format!("4k4/{rank}/9/9/9/9/9/9/4K4 b - 1");
    let unknown = |text: &str| UnknownPiece { rank: 2, text: text.into() };
    for (text, fault) in [
        (String::new(), MissingField("board")),
        (after_board(""), MissingField("side to move")),
        (after_board("b"), MissingField("hands")),
        (after_board("x - 1"), Turn("x".into())),
        (after_board("b 2 1"), Hands("2".into())),
        (after_board("b 0P 1"), Hands("0P".into())),
        (after_board("b +P 1"), Hands("+P".into())),
        (after_board("b - -1"), MoveNumber("-1".into())),
        (after_board("b - 1 7g7f"), TrailingText("7g7f".into())),
        (with_rank_2("9/9"), RankCount(10)),
        (with_rank_2("8"), RankLength { rank: 2, squares: 8 }),
        (with_rank_2("9G"), RankLength { rank: 2, squares: 10 }),
        (with_rank_2("8X"), unknown("X")),
        (with_rank_2("8+G"), unknown("+G")),
        (with_rank_2("8+"), unknown("+")),
        (with_rank_2("09"), unknown("0")),
    ] {
        assert_eq!(text.parse::<Position>(), Err(fault), "{text}");
    }
}

#[test]
fn an_impossible_sfen_is_refused_with_its_cause() {
    use SetupError::*;
    let dead = |kind, name| DeadPiece { kind, square: square(name) };
    for (sfen, cause) in [
        ("4k4/9/9/9/9/9/9/9/K3K4 b - 1", TwoKings(Black)),
        ("k3k4/9/9/9/9/9/9/9/9 b - 1", TwoKings(White)),
        ("4k4/9/9/9/+P8/9/9/9/4K4 b 9P9p 1", TooMany { kind: Pawn, count: 19 }),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2Rr 1", TooMany { kind: Rook, count: 3 }),
        ("4k4/9/9/9/9/9/9/9/4K4 b 256G 1", TooMany { kind: Gold, count: 256 }),
        ("4k4/9/9/9/9/9/9/9/9 b K 1", CannotBeHeld(King)),
        ("4k4/9/p8/9/p8/9/9/9/4K4 b - 1", TwoPawns { color: White, file: 9 }),
        ("P3k4/9/9/9/9/9/9/9/4K4 b - 1", dead(Pawn, "9a")),
        ("4k4/9/9/9/9/9/9/9/4K3l b - 1", dead(Lance, "1i")),
        ("4k4/N8/9/9/9/9/9/9/4K4 b - 1", dead(Knight, "9b")),
        ("4k4/9/9/9/4R4/9/9/9/4K4 b - 1", WaitingSideInCheck(White)),
        ("9/9/9/4k4/4K4/9/9/9/9 w - 1", WaitingSideInCheck(Black)),
        ("4k4/9/9/9/9/9/9/9/4K4 b - 1000000001", MoveNumberTooLarge),
    ] {
        assert_eq!(sfen.parse::<Position>(), Err(SfenError::Impossible(cause)), "{sfen}");
    }
}

#[test]
fn a_faulty_game_is_refused_with_the_place_of_its_fault() {
    use ParseGameError::*;
    let cause = "7g".parse::<hisshi::board::Move>().unwrap_err();
    let (mv, rule) = ("7g7f".parse().unwrap(), IllegalMove::NoPiece(square("7g")));
    for (text, fault) in [
        ("position", Start(String::new())),
        ("start moves 7g7f", Start("start".into())),
        ("startpos 7g7f", MovesKeyword("7g7f".into())),
        ("sfen 9/9 b - 1", Sfen(SfenError::RankCount(2))),
        ("startpos moves 7g7f 7g", Notation { number: 2, cause }),
        ("startpos moves 7g7f 3c3d 7g7f", Illegal { number: 3, mv, rule }),
    ] {
        assert_eq!(text.parse::<Game>().err(), Some(fault), "{text}");
    }
}
