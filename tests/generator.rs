//! The move generator against the naive one, on every code path.

mod naive;
mod setups;

use std::collections::HashSet;
use std::fmt::Display;

use fastrand::Rng;
use hisshi::board::{
    Bitboard, CodePath, Color, Handicap, IllegalMove, Move, Piece, PieceKind, Position, Square,
    Stage,
};
use naive::{Board, Foul, Side};

/// A position, as the crate has it on each code path and as the naive generator has it.
struct Sample {
    positions: Vec<(CodePath, Position)>,
    board: Board,
}

impl Sample {
    fn new(board: Board) -> Self {
        let sfen = board.sfen();
        let position: Position = sfen.parse().unwrap_or_else(|error| panic!("{sfen}: {error}"));
        let on_path = |path| (path, position.with_code_path(path));
        Self { positions: CodePath::available().into_iter().map(on_path).collect(), board }
    }

    /// Each side makes the move its own way, so what a move updates is tested too.
    fn after(&self, mv: naive::Move) -> Self {
        let play = |&(path, position): &(CodePath, Position)| match position.play(translate(mv)) {
            Ok(next) => (path, next),
            Err(error) => panic!("{mv} refused on {path} in {position}: {error}"),
        };
        Self { positions: self.positions.iter().map(play).collect(), board: self.board.after(mv) }
    }
}

fn translate(mv: naive::Move) -> Move {
    mv.to_string().parse().unwrap()
}

fn sorted(moves: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    let mut names: Vec<String> = moves.into_iter().map(|mv| mv.to_string()).collect();
    names.sort();
    names
}

fn random_game(board: Board, plies: usize, rng: &mut Rng) -> impl Iterator<Item = Sample> {
    let next = move |sample: &Sample| Some(sample.after(rng.choice(sample.board.legal_moves())?));
    std::iter::successors(Some(Sample::new(board)), next).take(plies)
}

/// Games from the start and from every handicap, then short ones from random setups, and the
/// positions of the suite, some of which chance would not find.
fn samples(seed: u64, setups: usize) -> Vec<Sample> {
    let mut rng = Rng::with_seed(seed);
    let mut samples = Vec::new();
    let handicaps = Handicap::ALL.iter().map(|handicap| (handicap.position(), 60));
    for (start, plies) in [(Position::start(), 400); 2].into_iter().chain(handicaps) {
        samples.extend(random_game(Board::from_sfen(&start.to_string()), plies, &mut rng));
    }
    let both = [Side::Black, Side::White];
    let kings = [&both[..], &both, &both, &both[..1], &both[1..], &[]];
    for kings in kings.into_iter().cycle().take(setups) {
        let on_board = rng.usize(..=38);
        let board = setups::random_setup(&mut rng, on_board, kings);
        samples.extend(random_game(board, 3, &mut rng));
    }
    let lines = include_str!("data/perft-suite.txt").lines().filter(|line| !line.starts_with('#'));
    let sfens = lines.filter_map(|line| Some(line.split_once(" ;")?.0));
    samples.extend(sfens.map(|sfen| Sample::new(Board::from_sfen(sfen))));
    samples
}

#[test]
fn the_legal_moves_and_every_stage_are_the_naive_ones() {
    for Sample { positions, board } in samples(1, 1500) {
        let legal = board.legal_moves();
        let those =
            |test: &dyn Fn(naive::Move) -> bool| sorted(legal.iter().filter(|&&mv| test(mv)));
        let is_capture = |mv: naive::Move| board.at(mv.to()).is_some();
        let stages = [
            (Stage::Captures, those(&is_capture)),
            (Stage::Quiets, those(&|mv| !is_capture(mv) && !mv.is_drop())),
            (Stage::Drops, those(&|mv| mv.is_drop())),
            (Stage::Evasions, those(&|_| board.in_check(board.turn))),
            (Stage::Checks, those(&|mv| board.gives_check(mv))),
        ];
        for (path, position) in positions {
            assert_eq!(sorted(position.legal_moves()), sorted(&legal), "{path}, {position}");
            for (stage, expected) in &stages {
                assert_eq!(
                    &sorted(position.moves(*stage)),
                    expected,
                    "{stage:?}, {path}, {position}"
                );
            }
        }
    }
}

#[test]
fn counting_leaves_gives_what_listing_them_gives() {
    for Sample { positions, board } in samples(2, 1000) {
        let moves = board.legal_moves().len() as u64;
        for (path, position) in positions {
            let replies = |mv| position.play(mv).unwrap().legal_moves().len() as u64;
            let two_plies = position.legal_moves().into_iter().map(replies).sum();
            assert_eq!(hisshi::board::perft(&position, 1), Ok(moves), "{path}, {position}");
            assert_eq!(hisshi::board::perft(&position, 2), Ok(two_plies), "{path}, {position}");
        }
    }
}

#[test]
fn a_move_leads_to_the_naive_position() {
    for Sample { positions, board } in samples(3, 1000) {
        let sfen = board.sfen();
        let without_number = |sfen: &str| sfen.rsplit_once(' ').unwrap().0.to_owned();
        for (path, position) in positions {
            assert_eq!(without_number(&position.to_string()), without_number(&sfen), "{path}");
            assert_eq!(position, sfen.parse().unwrap(), "{path}");
            assert_eq!(position.is_in_check(), board.in_check(board.turn), "{path}, {sfen}");
        }
    }
}

#[test]
fn play_accepts_exactly_the_legal_moves_among_all_that_can_be_written() {
    let mut writable = Vec::new();
    for to in Square::all() {
        writable.extend(PieceKind::IN_HAND.map(|kind| Move::drop(kind, to).unwrap()));
        for from in Square::all() {
            writable.extend([false, true].map(|promotes| Move::new(from, to, promotes)));
        }
    }
    for Sample { positions, board } in samples(4, 300) {
        let legal = sorted(board.legal_moves());
        for (path, position) in positions {
            let accepted = writable.iter().filter(|&&mv| position.play(mv).is_ok());
            assert_eq!(sorted(accepted), legal, "{path}, {position}");
        }
    }
}

#[test]
fn a_refusal_names_a_rule_that_the_move_breaks() {
    let mut fouls_seen = HashSet::new();
    for Sample { positions, board } in samples(5, 1000) {
        for mv in board.candidates() {
            let Some(foul) = board.foul(mv) else { continue };
            fouls_seen.insert(foul);
            for (path, position) in &positions {
                let refusal = position.play(translate(mv)).err();
                let is_true = match refusal {
                    Some(IllegalMove::DeadDrop(_)) => foul == Foul::DeadPiece && mv.is_drop(),
                    Some(IllegalMove::MustPromote(_)) => foul == Foul::DeadPiece && !mv.is_drop(),
                    Some(IllegalMove::TwoPawns(_)) => foul == Foul::TwoPawns,
                    Some(IllegalMove::PawnDropMate) => foul == Foul::PawnDropMate,
                    // A move may break this rule as well as an earlier one.
                    Some(IllegalMove::KingInCheck) => board.after(mv).in_check(board.turn),
                    _ => false,
                };
                assert!(is_true, "{mv} is {foul:?}, not {refusal:?}, on {path} in {position}");
            }
        }
    }
    assert_eq!(fouls_seen.len(), 4, "the samples lack a kind of foul: {fouls_seen:?}");
}

#[test]
fn the_bitboards_agree_with_the_board() {
    let squares_where = |holds: &dyn Fn(Square) -> bool| {
        Square::all().filter(|&square| holds(square)).fold(Bitboard::EMPTY, |set, s| set | s.into())
    };
    for sample in samples(7, 50).iter().step_by(7) {
        let position = sample.positions[0].1;
        let attacks = |from, target| {
            let piece = position.piece_on(from);
            piece.is_some_and(|piece| piece.attacks(from, position.occupied()).contains(target))
        };
        for color in Color::ALL {
            let owns = |square| position.piece_on(square).is_some_and(|p| p.color() == color);
            assert_eq!(position.occupied_by(color), squares_where(&owns), "{position}");
            for piece in PieceKind::ALL.map(|kind| Piece::new(color, kind)) {
                let expected = squares_where(&|square| position.piece_on(square) == Some(piece));
                assert_eq!(position.squares_of(piece), expected, "{piece} in {position}");
            }
            for target in Square::all() {
                let expected = squares_where(&|from| owns(from) && attacks(from, target));
                assert_eq!(position.attackers(target, color), expected, "{target} in {position}");
            }
        }
        let king = position.king(position.turn());
        let checkers = king.map(|king| position.attackers(king, !position.turn()));
        assert_eq!(position.checkers(), checkers.unwrap_or(Bitboard::EMPTY), "{position}");
        assert_eq!(position.pass().is_none(), position.is_in_check());
        for mv in position.legal_moves() {
            assert_eq!(Ok(position.play_unchecked(mv)), position.play(mv), "{mv} in {position}");
        }
    }
}

#[test]
fn unchecked_play_cannot_create_pieces() {
    for mv in ["P*5e", "5e5d", "3c3d", "7g7g", "2h2g"] {
        let play = || Position::start().play_unchecked(mv.parse().unwrap());
        assert!(std::panic::catch_unwind(play).is_err(), "{mv}");
    }
}
