//! Pulling each square's row toward those of its neighbours.
//!
//! A piece does much the same a square away, so a rare square borrows from common ones. That keeps
//! a network from learning its few games by heart better than pulling rows toward zero does.

use rayon::prelude::*;

use crate::board::cpu::up_to_avx2;
use crate::board::{CodePath, Square};
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{Part, Weights};
use crate::engine::eval::piece_index::{FIRST_ON_BOARD, PIECE_INDICES};

/// Moves each row by `share` of the way to the mean of the four beside it.
pub fn smooth(weights: &mut Weights, share: f32) {
    let parts = weights.architecture.width / LANES;
    let boards =
        &mut weights.tensors[Weights::ROWS].parts[FIRST_ON_BOARD * parts..PIECE_INDICES * parts];
    boards.par_chunks_mut(Square::COUNT * parts).with_min_len(10).for_each(|board| {
        up_to_avx2!(CodePath::active(), |_cpu| smooth_board(board, parts, share));
    });
}

#[inline(always)]
fn smooth_board(board: &mut [Part], parts: usize, share: f32) {
    for part in 0..parts {
        let old: [Part; Square::COUNT] = std::array::from_fn(|square| board[square * parts + part]);
        for square in 0..Square::COUNT {
            let (file, rank) = (square / 9, square % 9);
            // Beyond the edge, a square is its own neighbour.
            let at = |file: usize, rank: usize| &old[9 * file.min(8) + rank.min(8)].0;
            let (right, left) = (at(file.saturating_sub(1), rank), at(file + 1, rank));
            let (above, below) = (at(file, rank.saturating_sub(1)), at(file, rank + 1));
            let mut row = old[square].0;
            for lane in 0..row.len() {
                let mean = (right[lane] + left[lane] + above[lane] + below[lane]) / 4.0;
                row[lane] += share * (mean - row[lane]);
            }
            board[square * parts + part].0 = row;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::own::Architecture;

    #[test]
    fn a_corner_spreads_to_its_two_neighbours_and_no_other_piece() {
        let (mut model, corner) = (
            Weights::zeros(Architecture { width: 64, ..Architecture::SMALL }),
            FIRST_ON_BOARD + Square::COUNT - 1,
        );
        model.tensors[Weights::ROWS].numbers_mut()[corner * 64 + 40] = 8.0;
        smooth(&mut model, 0.5);
        let numbers = model.numbers().enumerate().filter(|(_, number)| **number != 0.0);
        let spread: Vec<_> = numbers.map(|(index, &number)| (index - 40, number)).collect();
        assert_eq!(
            spread,
            [((corner - 9) * 64, 1.0), ((corner - 1) * 64, 1.0), (corner * 64, 6.0)]
        );
    }
}
