//! A mate score of the ordinary search is a proof, even where a non-promotion refutes the mate.

use fastrand::Rng;
use hisshi::board::{Color, Game, Move, Piece, PieceKind, Position, Setup, Square};
use hisshi::engine::{Bound, Engine, EngineOption, Limits};

/// White's only answer to the check is 7g2b without promotion, which leaves P*1b a pawn-drop mate.
const NEAR_PAWN_DROP_MATE: &str = "7nk/5R1S1/9/7N1/9/1+p+p6/2b6/K8/9 w P2g 1";
/// The plain solver tries every move of both sides, so it can follow only short mates.
const MOST_PLIES: i32 = 5;

type Filter = fn(&Position, Move) -> bool;

/// Whether the side to move is mated within `plies`, if it has only the moves that pass `tries`.
fn loses(position: &Position, plies: i32, tries: Filter) -> bool {
    position.children().all(|(mv, next)| !tries(position, mv) || wins(&next, plies - 1, tries))
}

fn wins(position: &Position, plies: i32, tries: Filter) -> bool {
    // Checks first, as they have few answers.
    let with = |checks: bool| {
        let mut children = position.children().filter(|(_, next)| next.is_in_check() == checks);
        children.any(|(_, next)| loses(&next, plies - 1, tries))
    };
    plies > 0 && (with(true) || with(false))
}

fn always_promotes(position: &Position, mv: Move) -> bool {
    let is_major_or_pawn = |piece: Piece| {
        matches!(piece.kind(), PieceKind::Pawn | PieceKind::Bishop | PieceKind::Rook)
    };
    let promotion = format!("{mv}+").parse().ok().filter(|&mv| position.play(mv).is_ok());
    promotion.is_none()
        || !mv.from().and_then(|from| position.piece_on(from)).is_some_and(is_major_or_pawn)
}

/// That position with a few squares changed, for either colour, and half the time a ply earlier.
fn variation(rng: &mut Rng) -> Option<Position> {
    let problem: Position = NEAR_PAWN_DROP_MATE.parse().unwrap();
    let mut changes = Vec::new();
    for _ in 0..rng.usize(..4) {
        let kind = rng.choice(PieceKind::ALL).filter(|&kind| kind != PieceKind::King)?;
        let piece = Piece::new(rng.choice(Color::ALL)?, kind);
        changes.push((Square::new(rng.u8(1..=9), rng.u8(1..=9))?, Some(piece)));
    }
    let (attacker, is_earlier) = (rng.choice(Color::ALL)?, rng.bool());
    let mut setup = Setup::new(if is_earlier { attacker } else { !attacker });
    if is_earlier {
        // The silver that gives check has yet to take a pawn.
        let silver = Square::new(2, 2)?;
        changes.extend([
            (silver, Some(Piece::new(Color::White, PieceKind::Pawn))),
            (Square::new(3, rng.choice([1, 3])?)?, problem.piece_on(silver)),
        ]);
    }
    let unchanged = Square::all().map(|square| (square, problem.piece_on(square)));
    for (square, piece) in unchanged.chain(changes) {
        if attacker == Color::Black {
            setup.place(square, piece);
        } else {
            let turned = Square::new(10 - square.file(), 10 - square.rank())?;
            setup.place(turned, piece.map(|piece| Piece::new(!piece.color(), piece.kind())));
        }
    }
    // With a lance the mate is a true one.
    setup.hold(attacker, rng.choice([PieceKind::Pawn, PieceKind::Lance])?, rng.u8(1..=2).into());
    setup.hold(!attacker, PieceKind::Gold, rng.u8(..=1).into());
    Position::try_from(&setup).ok()
}

#[test]
fn every_short_mate_that_the_search_claims_is_one_for_the_plain_solver() {
    let (mut rng, mut engine) = (Rng::with_seed(1), Engine::new(drop));
    engine.set(EngineOption::EvalFile("<material>".into())).unwrap();
    engine.set(EngineOption::HashMegabytes(1)).unwrap();
    let (mut claims, mut saved) = (0, 0);
    for position in std::iter::repeat_with(|| variation(&mut rng)).flatten().take(300) {
        let mut limits = Limits::default();
        limits.nodes = Some(20_000 >> (position.key() % 4));
        engine.new_game();
        let lines = engine.analyse(&Game::new(position), limits).unwrap();
        let Some(line) = lines.first() else { continue };
        let every_move: Filter = |_, _| true;
        match (line.score.mate_plies(), line.bound) {
            (Some(plies @ 1..=MOST_PLIES), Bound::Exact | Bound::Lower) => {
                let next = position.play(line.pv[0]).unwrap();
                assert!(loses(&next, plies - 1, every_move), "mate {plies} in {position}");
                claims += 1;
            }
            (Some(plies @ ..=0), Bound::Exact | Bound::Upper) if -plies <= MOST_PLIES => {
                assert!(loses(&position, -plies, every_move), "mate {plies} in {position}");
                claims += 1;
            }
            _ if position.is_in_check() && loses(&position, 4, always_promotes) => {
                saved += usize::from(!loses(&position, 4, every_move));
            }
            _ => {}
        }
    }
    assert!(claims > 50 && saved > 20, "{claims} claims, {saved} saved by a non-promotion");
}
