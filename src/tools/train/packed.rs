//! PackedSfenValue, the format that YaneuraOu's trainers read: 40 bytes a position, with no header.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::game_file::{GameReader, Labelled};
use crate::board::PieceKind::{self, *};
use crate::board::{Color, Move, Origin, Piece, Position, Setup, Square};
use crate::engine::eval::material::PAWN;

pub const RECORD_BYTES: usize = 40;
pub type Record = [u8; RECORD_BYTES];

const POSITION_BITS: usize = 256;
/// The code of each kind in hand, and its length. On the board a 1 comes first.
const CODES: [(PieceKind, u32, usize); 7] = [
    (Pawn, 0, 1),
    (Lance, 1, 3),
    (Knight, 5, 3),
    (Silver, 3, 3),
    (Gold, 7, 4),
    (Bishop, 15, 5),
    (Rook, 31, 5),
];
const DROP: u16 = 1 << 14;
const PROMOTES: u16 = 1 << 15;
/// From here on a score is a mate, which is not rescaled.
const MATE: i32 = 31_000;

/// A stream of bits, the lowest of each byte first.
struct Bits {
    bytes: [u8; POSITION_BITS / 8],
    next: usize,
}

impl Bits {
    fn write(&mut self, value: u32, count: usize) {
        for bit in 0..count {
            self.bytes[self.next / 8] |= ((value >> bit & 1) as u8) << (self.next % 8);
            self.next += 1;
        }
    }

    fn read(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |value, bit| {
            let byte = *self.bytes.get(self.next / 8)?;
            self.next += 1;
            Some(value | u32::from(byte >> ((self.next - 1) % 8) & 1) << bit)
        })
    }

    fn write_piece(&mut self, piece: Piece) {
        let kind = piece.kind();
        for (_, code, length) in CODES.into_iter().filter(|code| code.0 == kind.unpromoted()) {
            self.write(code, length);
        }
        self.write(kind.is_promoted().into(), usize::from(kind != Gold));
        self.write(piece.color() as u32, 1);
    }

    fn read_piece(&mut self) -> Option<Piece> {
        let (mut value, mut length) = (0, 0);
        let kind = loop {
            value |= self.read(1)? << length;
            length += 1;
            if let Some(code) = CODES.iter().find(|code| (code.1, code.2) == (value, length)) {
                break code.0;
            }
        };
        let kind = if kind != Gold && self.read(1)? == 1 { kind.promoted()? } else { kind };
        Some(Piece::new(Color::ALL[self.read(1)? as usize], kind))
    }
}

/// `None` if a piece is missing, as in a handicap game: the format needs the whole set.
pub fn pack(labelled: &Labelled) -> Option<Record> {
    let Labelled { position, mv, score, result } = *labelled;
    let mut bits = Bits { bytes: [0; _], next: 0 };
    bits.write(position.turn() as u32, 1);
    for color in Color::ALL {
        bits.write(position.king(color)?.index() as u32, 7);
    }
    for content in Square::all().map(|square| position.piece_on(square)) {
        match content {
            Some(piece) if piece.kind() == King => {}
            Some(piece) => {
                bits.write(1, 1);
                bits.write_piece(piece);
            }
            None => bits.write(0, 1),
        }
    }
    for color in Color::ALL {
        for (kind, ..) in CODES {
            (0..position.hand(color).count(kind))
                .for_each(|_| bits.write_piece(Piece::new(color, kind)));
        }
    }
    let origin = match mv.origin() {
        Origin::Board(from) => {
            ((from.index() as u16) << 7) | (PROMOTES * u16::from(mv.is_promotion()))
        }
        Origin::Hand(kind) => (kind as u16) << 7 | DROP,
    };
    let score =
        if i32::from(score).abs() >= MATE { score } else { (i32::from(score) * PAWN / 100) as i16 };
    let number = position.move_number().min(u16::MAX.into()) as u16;
    let fields = [score as u16, origin | mv.to().index() as u16, number, u16::from(result as u8)];
    let record = [&bits.bytes[..], fields.map(u16::to_le_bytes).as_flattened()].concat();
    record.try_into().ok().filter(|_| bits.next == POSITION_BITS)
}

fn unpack_setup(mut bits: Bits) -> Option<Setup> {
    let mut setup = Setup::new(Color::ALL[bits.read(1)? as usize]);
    let mut kings = [None; 2];
    for color in Color::ALL {
        let square = Square::all().nth(bits.read(7)? as usize)?;
        kings[color.index()] = Some(square);
        setup.place(square, Some(Piece::new(color, King)));
    }
    for square in Square::all().filter(|&square| !kings.contains(&Some(square))) {
        if bits.read(1)? == 1 {
            setup.place(square, Some(bits.read_piece()?));
        }
    }
    while bits.next < POSITION_BITS {
        let piece = bits.read_piece()?;
        setup.hold(piece.color(), piece.kind(), 1);
    }
    Some(setup)
}

/// `None` for a position with no move, as the last of a game may be.
pub fn unpack(record: &Record) -> Result<Option<Labelled>> {
    let [bytes @ .., a, b, c, d, e, f, result, _] = *record;
    let mut setup = unpack_setup(Bits { bytes, next: 0 }).context("its bits are not a position")?;
    setup.move_number = u16::from_le_bytes([e, f]).into();
    let (position, result) = (Position::try_from(&setup)?, result as i8);
    ensure!((-1..=1).contains(&result), "its result is {result}, not -1, 0 or 1");
    let score = i32::from(i16::from_le_bytes([a, b]));
    let score = if score.abs() >= MATE { score } else { score * 100 / PAWN };
    let score = score.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let mv = unpack_move(u16::from_le_bytes([c, d]));
    Ok(mv.map(|mv| Labelled { position, mv, score, result }))
}

fn unpack_move(bits: u16) -> Option<Move> {
    let (origin, to) = (usize::from(bits >> 7 & 127), Square::all().nth(usize::from(bits & 127))?);
    if bits & DROP != 0 {
        return Move::drop(*PieceKind::ALL.get(origin.checked_sub(1)?)?, to);
    }
    Square::all()
        .nth(origin)
        .filter(|&from| from != to)
        .map(|from| Move::new(from, to, bits & PROMOTES != 0))
}

/// Writes every position of `games` that the format can hold, and gives how many it could not.
pub fn export(mut games: GameReader, output: &mut impl Write) -> Result<u64> {
    let mut skipped = 0;
    while let Some(game) = games.read()? {
        for labelled in game.positions()? {
            match pack(&labelled) {
                Some(record) => output.write_all(&record)?,
                None => skipped += 1,
            }
        }
    }
    Ok(skipped)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;

    #[test]
    fn the_positions_of_random_games_survive_packing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10 {
            let mut position = Position::start();
            for _ in 0..250 {
                let Some((mv, next)) = random.choice(position.children().collect::<Vec<_>>())
                else {
                    break;
                };
                let score = [-32_000, -1000, 0, 250][random.usize(..4)];
                let result = random.i8(-1..=1);
                let read = unpack(&pack(&Labelled { position, mv, score, result }).unwrap())
                    .unwrap()
                    .unwrap();
                assert_eq!(read.position.to_string(), position.to_string());
                assert_eq!((read.mv, read.score, read.result), (mv, score, result));
                position = next;
            }
        }
    }

    #[test]
    fn a_handicap_cannot_be_packed_and_noise_is_refused() {
        let mv = "3c3d".parse().unwrap();
        assert!(
            pack(&Labelled { position: Handicap::Lance.position(), mv, score: 0, result: 0 })
                .is_none()
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            assert!(unpack(&std::array::from_fn(|_| random.u8(..))).is_err());
        }
        assert!(unpack(&[0; RECORD_BYTES]).is_err());
    }
}
