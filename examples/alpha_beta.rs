//! A small alpha-beta player that uses `hisshi::board` alone, and plays against itself.
//!
//! `cargo run --release --no-default-features --example alpha_beta [SFEN]`

use std::collections::HashMap;
use std::error::Error;

use hisshi::board::{Color, Game, Move, Piece, PieceKind, Position, Stage};

const DEPTH: i32 = 4;
const MAX_MOVES: u32 = 40;
const MATE: i32 = 30_000;

fn value(kind: PieceKind) -> i32 {
    use PieceKind::*;
    match kind {
        King => 0,
        Pawn => 100,
        Lance | Knight => 400,
        Silver | Gold | Tokin | PromotedLance | PromotedKnight | PromotedSilver => 550,
        Bishop | Rook => 950,
        Horse | Dragon => 1200,
    }
}

/// Material, and a little for each square that a piece attacks.
fn evaluate(position: &Position, color: Color) -> i32 {
    let mut total = 0;
    for kind in PieceKind::ALL {
        let piece = Piece::new(color, kind);
        total += value(kind) * i32::from(position.hand(color).count(kind));
        for square in position.squares_of(piece) {
            let mobility = piece.attacks(square, position.occupied()) - position.occupied_by(color);
            total += value(kind) + 3 * mobility.len() as i32;
        }
    }
    total
}

#[derive(Default)]
struct Search {
    /// The best move that was found in each position, by its key.
    best_moves: HashMap<u64, Move>,
}

impl Search {
    /// Below depth 1 this is a quiescence search: only captures, and evasions in check.
    fn negamax(&mut self, position: &Position, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        let is_quiescent = depth <= 0 && (position.checkers().is_empty() || depth < -4);
        if is_quiescent {
            let us = position.turn();
            alpha = alpha.max(evaluate(position, us) - evaluate(position, !us));
            if alpha >= beta || depth < -4 {
                return alpha;
            }
        }

        // Null-move pruning.
        if depth >= 3
            && beta < MATE
            && let Some(passed) = position.pass()
            && -self.negamax(&passed, depth - 3, -beta, 1 - beta) >= beta
        {
            return beta;
        }

        let mut moves = position.moves(if is_quiescent { Stage::Captures } else { Stage::All });
        if moves.is_empty() && !is_quiescent {
            return -MATE - depth;
        }
        let known = self.best_moves.get(&position.key()).copied();
        let gain = |mv: Move| position.piece_on(mv.to()).map_or(0, |piece| value(piece.kind()));
        moves.sort_by_key(|&mv| (Some(mv) != known, -gain(mv)));
        for &mv in &moves {
            let score = -self.negamax(&position.play_unchecked(mv), depth - 1, -beta, -alpha);
            if score > alpha {
                alpha = score;
                self.best_moves.insert(position.key(), mv);
            }
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game: Game = std::env::args().nth(1).as_deref().unwrap_or("startpos").parse()?;
    game.rules.move_limit = Some(game.position().move_number() + MAX_MOVES - 1);
    loop {
        if let Some(outcome) = game.outcome() {
            println!("{outcome}");
            return Ok(());
        }
        let (mut search, position, mut score) = (Search::default(), *game.position(), 0);
        for depth in 1..=DEPTH {
            score = search.negamax(&position, depth, -2 * MATE, 2 * MATE);
        }
        let best = search.best_moves[&position.key()];
        println!("{:>3} {best} {score:+}", position.move_number());
        game.play(best)?;
    }
}
