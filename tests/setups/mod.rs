//! Seeded random setups, far stranger than games: they pack pins, checks and mates around a king.

use fastrand::Rng;

use crate::naive::{Board, Piece, Side, Square};

/// Every piece of a set but the kings.
const SET: &str = "RRBBGGGGSSSSNNNNLLLLPPPPPPPPPPPPPPPPPP";

/// A sound position with at most `on_board` pieces on the board, and the king of each of `kings`.
pub fn random_setup(rng: &mut Rng, on_board: usize, kings: &[Side]) -> Board {
    loop {
        let board = scatter(rng, on_board, kings);
        // No move gives more than two checks.
        if board.is_sound() && board.checkers(board.turn).len() <= 2 {
            return board;
        }
    }
}

fn scatter(rng: &mut Rng, on_board: usize, kings: &[Side]) -> Board {
    let mut board = Board::empty(random_side(rng));
    // Clamping favours the edges, where kings are mated.
    let focus = (rng.i8(-1..=11).clamp(1, 9), rng.i8(-1..=11).clamp(1, 9));
    let mut square = focus;
    let mut kings = kings.to_vec();
    rng.shuffle(&mut kings);
    for side in kings {
        board.set(square, Some(Piece::new(side, 'K')));
        while board.at(square).is_some() {
            square = square_near(rng, focus);
        }
    }

    // Pawns come later than the rest on average, or a sparse board would hold little else.
    let mut kinds: Vec<char> = SET.chars().collect();
    kinds.sort_by_cached_key(|&kind| rng.u32(..if kind == 'P' { 300 } else { 100 }));
    let tenths_held = rng.u8(..=10);
    for (index, kind) in kinds.into_iter().enumerate() {
        let (side, square) = (random_side(rng), square_near(rng, focus));
        let piece = Piece { side, kind, promoted: kind != 'G' && rng.u8(..4) == 0 };
        if index < on_board && board.at(square).is_none() {
            board.set(square, Some(piece));
            if board.is_sound() {
                continue;
            }
            board.set(square, None);
        }
        if rng.u8(..10) < tenths_held {
            *board.hand(side, kind) += 1;
        }
    }
    board
}

fn random_side(rng: &mut Rng) -> Side {
    if rng.bool() { Side::Black } else { Side::White }
}

fn square_near(rng: &mut Rng, (file, rank): Square) -> Square {
    let radius = [1, 2, 4, 8][rng.usize(..4)];
    let mut near = |centre: i8| rng.i8((centre - radius).max(1)..=(centre + radius).min(9));
    (near(file), near(rank))
}
