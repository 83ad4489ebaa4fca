//! Where self-play games begin.

use std::iter::repeat_n;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;

use crate::board::{Bitboard, Color, Game, Handicap, Move, Piece, PieceKind, Position, Setup};
use crate::engine::{Engine, Limits, below, wander};
use crate::formats::record::{InputEncoding, read_games};

const HANDICAP_PERCENT: u8 = 4;
const ENTERING_KING_PERCENT: u8 = 4;
const SPARSE_PERCENT: u8 = 2;
/// The games that begin within one of the user's openings, if there are any.
const OPENING_PERCENT: u8 = 92;
/// An even game whose first score is beyond this is decided before it starts.
const MAX_CENTIPAWNS: i32 = 700;
/// After this many lopsided starts, which a poor evaluation may see everywhere, any will do.
const MAX_ATTEMPTS: usize = 50;
const QUICK_NODES: u64 = 150;

/// The games of some files, for self-play to start within.
#[derive(Default)]
pub struct Openings {
    /// Starts and moves, which are far smaller than a game's positions.
    files: Vec<Vec<(Position, Box<[Move]>)>>,
}

impl Openings {
    pub fn read(paths: &[PathBuf], encoding: Option<InputEncoding>) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let mut lines = Vec::new();
            read_games(path, encoding, |record| {
                lines.push((record.start, record.game().moves().into()));
                Ok(())
            })?;
            files.push(lines);
        }
        Ok(Self { files })
    }

    /// A file's share is the square root of its games, so that a small one is not drowned.
    fn choose(&self, random: &mut Rng) -> Option<Position> {
        let shares = || self.files.iter().flat_map(|lines| repeat_n(lines, lines.len().isqrt()));
        let lines = shares().nth(below(random, shares().count().max(1)))?;
        let (start, moves) = &lines[below(random, lines.len())];
        // The later of two draws, as games differ most at their ends.
        let ply = below(random, moves.len() + 1).max(below(random, moves.len() + 1));
        Some(moves[..ply].iter().fold(*start, |position, &mv| position.after(mv)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Even,
    Handicap,
    /// A middle game in which both kings have been moved to the enemy camp.
    EnteringKing,
    /// Pieces have been put in the box, as in lessons and problems.
    Sparse,
}

pub fn choose(
    random: &mut Rng,
    engine: &mut Engine,
    openings: &Openings,
) -> Result<(Position, Kind)> {
    let kind = match random.u8(..100) {
        lot if lot < HANDICAP_PERCENT => Kind::Handicap,
        lot if lot < HANDICAP_PERCENT + ENTERING_KING_PERCENT => Kind::EnteringKing,
        lot if lot >= 100 - SPARSE_PERCENT => Kind::Sparse,
        _ => Kind::Even,
    };
    let has_opening = random.u8(..100) < OPENING_PERCENT;
    let mut last = Position::start();
    for _ in 0..MAX_ATTEMPTS {
        let (start, plies) = match kind {
            Kind::Handicap => {
                (Handicap::ALL[below(random, Handicap::ALL.len())].position(), random.u32(6..=14))
            }
            _ if has_opening && let Some(position) = openings.choose(random) => {
                (position, random.u32(0..=2))
            }
            _ => (Position::start(), random.u32(6..=14)),
        };
        let Some(position) = wander(random, start, plies) else { continue };
        let Some(position) = (match kind {
            Kind::Even | Kind::Handicap => Some(position),
            Kind::EnteringKing => {
                enter_kings(&play_on(engine, position, random.u32(30..70))?, random)
            }
            Kind::Sparse => thin_out(&position, random),
        }) else {
            continue;
        };
        let Some(line) = engine.analyse(&Game::new(position), quick())?.into_iter().next() else {
            continue;
        };
        last = position;
        if line.score.mate_plies().is_none()
            && (kind != Kind::Even || line.score.centipawns().abs() <= MAX_CENTIPAWNS)
        {
            break;
        }
    }
    Ok((last, kind))
}

fn quick() -> Limits {
    Limits::soft(QUICK_NODES)
}

fn play_on(engine: &mut Engine, start: Position, plies: u32) -> Result<Position> {
    let mut game = Game::new(start);
    for _ in 0..plies {
        let Some(line) = engine.analyse(&game, quick())?.into_iter().next() else { break };
        game.play(line.pv[0])?;
    }
    Ok(*game.position())
}

/// Tries a few empty squares of the enemy camps, until neither king is in check.
fn enter_kings(position: &Position, random: &mut Rng) -> Option<Position> {
    (0..MAX_ATTEMPTS).find_map(|_| {
        let mut setup = Setup::from(position);
        for color in Color::ALL {
            let empty = Bitboard::promotion_zone(color) - position.placement.occupied();
            let square = empty.into_iter().nth(below(random, empty.len()))?;
            setup.place(position.king(color)?, None);
            setup.place(square, Some(Piece::new(color, PieceKind::King)));
        }
        Position::try_from(&setup).ok().filter(|entered| !entered.is_in_check())
    })
}

/// Keeps the kings, and any share of the other pieces. `None` if that uncovers an illegal check.
fn thin_out(position: &Position, random: &mut Rng) -> Option<Position> {
    let (mut setup, kept) = (Setup::new(position.turn()), random.f32());
    for (square, piece) in position.pieces() {
        if piece.kind() == PieceKind::King || random.f32() < kept {
            setup.place(square, Some(piece));
        }
    }
    for color in Color::ALL {
        for kind in PieceKind::IN_HAND {
            let held = 0..position.hand(color).count(kind);
            setup.hold(color, kind, held.filter(|_| random.f32() < kept).count() as u32);
        }
    }
    Position::try_from(&setup).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparse_start_has_both_kings_and_any_number_of_other_pieces() {
        let (mut random, start) = (Rng::with_seed(1), Position::start());
        let mut counts = Vec::new();
        for position in (0..300).filter_map(|_| thin_out(&start, &mut random)) {
            assert!(Color::ALL.iter().all(|&color| position.king(color) == start.king(color)));
            assert!(position.pieces().all(|(square, piece)| start.piece_on(square) == Some(piece)));
            counts.push(position.pieces().count() / 8);
        }
        assert!((0..5).all(|eights| counts.contains(&eights)), "{counts:?}");
    }
}
