//! Sliding attacks, one line at a time: kindergarten bitboards.
//!
//! A rank or a diagonal has at most one square on each file, so how far a piece slides along it
//! depends only on the piece's file and on which of files 2 to 8 are blocked. Those seven bits,
//! gathered by PEXT or a magic multiplication, index a table of whole files, and masking with the
//! line leaves the attack. All ranks and diagonals share that one table of 18 KB, and files have
//! its transpose, so the sliders leave the cache to the network and the search.

use super::geometry::{self, Step};
use crate::board::bitboard::{DENSE_FILE, DENSE_RANK, SECOND_LANE};
use crate::board::cpu::{Cpu, Gather};
use crate::board::{Bitboard, Square};

/// What is reached from one place on a line, for each pattern of its seven inner squares.
type Fills = [Bitboard; 128];

static FILES_REACHED: [Fills; 9] = table!([Bitboard::EMPTY; 128]; 9, |file| {
    table!(Bitboard::EMPTY; 128, |blocked| {
        let (first, end) = reached(file, blocked);
        Bitboard::from_dense((1 << (9 * end)) - (1 << (9 * first)) - (DENSE_FILE << (9 * file)))
    })
});

static RANKS_REACHED: [Fills; 9] = table!([Bitboard::EMPTY; 128]; 9, |rank| {
    table!(Bitboard::EMPTY; 128, |blocked| {
        let (first, end) = reached(rank, blocked);
        Bitboard::from_dense(((1 << end) - (1 << first) - (1 << rank)) * DENSE_RANK)
    })
});

/// The range that is reached from `place` on a line of nine, whose inner seven are `blocked`.
const fn reached(place: usize, blocked: usize) -> (usize, usize) {
    let (stops, mut first, mut last) = (blocked << 1 & !(1 << place), place, place);
    while first > 0 && stops >> first & 1 == 0 {
        first -= 1;
    }
    while last < 8 && stops >> last & 1 == 0 {
        last += 1;
    }
    (first, last + 1)
}

/// A rank or diagonal through one square.
#[derive(Clone, Copy)]
struct LineMask {
    squares: Bitboard,
    blockers: Gather,
}

impl LineMask {
    const fn new(square: Square, step: Step) -> Self {
        let mut blockers = Gather { mask: 0, padded_mask: 0, magic: 0 };
        let mut inner_file = 0;
        while inner_file < 7 {
            let rank = square.rank() as i8 - 1 + (inner_file + 2 - square.file() as i8) * step.1;
            if 0 <= rank && rank < 9 {
                let bit = 9 * inner_file + rank;
                blockers.mask |= 1 << bit;
                blockers.padded_mask |= 1 << bit;
                // The line's bits are at least 8 apart, so no two partial products meet.
                blockers.magic |= 1 << (57 + inner_file - bit);
            } else {
                // Any square will do: the line has left the board, and nothing beyond is kept.
                blockers.padded_mask |= 1 << (9 * inner_file);
            }
            inner_file += 1;
        }
        Self { squares: Bitboard::from_dense(geometry::line(square.index(), step, 0)), blockers }
    }
}

#[derive(Clone, Copy)]
struct SliderMasks {
    rank: LineMask,
    diagonals: [LineMask; 2],
    file: Bitboard,
    files_reached: &'static Fills,
    ranks_reached: &'static Fills,
    /// Where the seven inner squares of the file start in their lane.
    file_shift: u8,
}

static MASKS: [SliderMasks; Square::COUNT] = table!(SliderMasks::new(Square::from_index(0)); Square::COUNT, |index| SliderMasks::new(Square::from_index(index as u8)));

impl SliderMasks {
    const fn new(square: Square) -> Self {
        Self {
            rank: LineMask::new(square, (1, 0)),
            diagonals: [LineMask::new(square, (1, 1)), LineMask::new(square, (1, -1))],
            file: Bitboard::from_dense(geometry::line(square.index(), (0, 1), 0)),
            files_reached: &FILES_REACHED[square.file() as usize - 1],
            ranks_reached: &RANKS_REACHED[square.rank() as usize - 1],
            file_shift: (square.file() - 1) * 9 % SECOND_LANE + 1,
        }
    }

    #[inline(always)]
    fn along(&self, cpu: impl Cpu, line: &LineMask, occupied: Bitboard) -> Bitboard {
        self.files_reached[cpu.gather(inner_files(occupied), &line.blockers)] & line.squares
    }
}

/// Files 2 to 8 in one word. A piece on the edge blocks nothing.
#[inline(always)]
fn inner_files(occupied: Bitboard) -> u64 {
    let [low, high] = occupied.0.get();
    low >> 9 | high << 54
}

/// The whole ranks that a slide along the file of `from` reaches; the caller masks the file.
#[inline(always)]
pub fn ranks_reached(from: Square, occupied: Bitboard) -> Bitboard {
    let masks = &MASKS[from.index()];
    let [low, high] = occupied.0.get();
    let lane = if from.index() < usize::from(SECOND_LANE) { low } else { high };
    masks.ranks_reached[lane.wrapping_shr(masks.file_shift.into()) as usize % 128]
}

#[inline(always)]
pub fn rook(cpu: impl Cpu, from: Square, occupied: Bitboard) -> Bitboard {
    let masks = &MASKS[from.index()];
    masks.along(cpu, &masks.rank, occupied) | (ranks_reached(from, occupied) & masks.file)
}

#[inline(always)]
pub fn bishop(cpu: impl Cpu, from: Square, occupied: Bitboard) -> Bitboard {
    let masks = &MASKS[from.index()];
    let [rising, falling] = &masks.diagonals;
    masks.along(cpu, rising, occupied) | masks.along(cpu, falling, occupied)
}
