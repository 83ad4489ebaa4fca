//! A position as the trainer sees it.

use once_cell::sync::Lazy;

use crate::board::{Move, Position, Square};
use crate::engine::eval::nnue::features::{self, Features, PIECES_IN_SET, PLACES};
use crate::engine::eval::nnue::motifs::{self, Motifs};

const PIECES: usize = PIECES_IN_SET + 2;

/// What each place of the mover's view becomes for each side, plain and mirrored.
static VIEWS: Lazy<[[[u16; PLACES.next_power_of_two()]; 2]; 2]> = Lazy::new(|| {
    [false, true].map(|is_turned| {
        [false, true].map(|is_mirrored| {
            std::array::from_fn(|place| {
                let place = place % PLACES;
                let place = if is_turned { features::turned(place) } else { place };
                (if is_mirrored { features::mirrored(place) } else { place }) as u16
            })
        })
    })
});

#[derive(Clone)]
#[repr(C)]
pub struct Sample {
    /// From the view of the side to move.
    places: [u16; PIECES],
    /// For the side to move and the other, whether its view is mirrored, and whether it could as
    /// well be either way, as its king is on the middle file.
    mirrors: [(bool, bool); 2],
    /// Those of the side to move and of the other, as each sees them.
    pub motifs: [Motifs; 2],
    /// The chance of winning to learn.
    pub target: f32,
}

impl Sample {
    /// `None` unless the position is quiet: the search never trusts an evaluation of any other.
    pub fn new(position: &Position, best: Move, target: f32) -> Option<Self> {
        if position.piece_on(best.to()).is_some() || position.is_in_check() {
            return None;
        }
        let us = position.turn();
        let places = features::all(us, position).into_inner().ok()?.map(|place| place as u16);
        let mirrors = [us, !us].map(|view| {
            let is_central = position.king(view).map(Square::file) == Some(5);
            (Features::Mirrored.bucket(view, position) == 1, is_central)
        });
        let motifs = motifs::of(position, mirrors.map(|(is_mirrored, _)| is_mirrored));
        Some(Self { places, mirrors, motifs, target })
    }

    /// Mirrors the views that are free to be mirrored.
    pub fn mirror(&mut self) {
        for ((is_mirrored, is_free), motifs) in self.mirrors.iter_mut().zip(&mut self.motifs) {
            if *is_free {
                *is_mirrored ^= true;
                motifs.iter_mut().for_each(|row| *row = motifs::mirrored((*row).into()) as u16);
            }
        }
    }

    /// The places as the side to move sees them, and as the other side does.
    #[inline(always)]
    pub fn places(&self) -> [[u16; PIECES]; 2] {
        let mut rows = [self.places; 2];
        for side in 0..2 {
            let view = &VIEWS[side][usize::from(self.mirrors[side].0)];
            for row in &mut rows[side] {
                *row = view[usize::from(*row) % view.len()];
            }
        }
        rows
    }
}
