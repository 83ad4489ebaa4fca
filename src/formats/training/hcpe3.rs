//! HCPE3, dlshogi's format for whole games.
//!
//! A game has its start as a HuffmanCodedPos, its number of moves (u16), its result (u8: the winner as
//! in HCPE, and flags from bit 2 up) and a byte about the players. Each move has its code, the mover's
//! score and the number of candidates (16 bits each), and then each candidate's code and visits.

use std::io::{ErrorKind, Read};

use super::any_format::DataError;
use super::entry::DataFormat;
use super::game_file::{PlayedGame, WINNERS};
use super::hcpe::{HuffmanCodedPos, unpack_apery_move};
use crate::formats::huffman::UnpackError;

const FORMAT: DataFormat = DataFormat::Hcpe3;
const WINNER_BITS: u8 = 3;

/// Reads the game at `offset`, and moves that past each part that is sound. Candidates are left out.
pub fn read_game(input: &mut impl Read, offset: &mut u64) -> Result<PlayedGame, DataError> {
    let game_offset = *offset;
    let mut fill = |bytes: &mut [u8]| {
        input.read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => DataError::Cut { format: FORMAT, offset: game_offset },
            _ => error.into(),
        })
    };
    let bad = |offset, cause: String| DataError::Bad { format: FORMAT, offset, cause };
    let mut head = [0; 36];
    fill(&mut head)?;
    let [hcp @ .., low, high, result, _] = head;
    let unpacked = HuffmanCodedPos(hcp).unpack(1).and_then(|start| {
        let code = result & WINNER_BITS;
        Ok((start, *WINNERS.get(usize::from(code)).ok_or(UnpackError::Winner(code))?))
    });
    let (start, winner) = unpacked.map_err(|cause| bad(*offset, cause.to_string()))?;
    *offset += head.len() as u64;

    let (mut position, mut moves, mut candidates) = (start, Vec::new(), Vec::new());
    for _ in 0..u16::from_le_bytes([low, high]) {
        let mut fields = [[0; 2]; 3];
        fill(fields.as_flattened_mut())?;
        let [code, score, count] = fields.map(u16::from_le_bytes);
        let read_move = |code| {
            unpack_apery_move(code).ok_or_else(|| bad(*offset, format!("{code} is not a move")))
        };
        let mv = read_move(code)?;
        position =
            (position.play(mv)).map_err(|rule| bad(*offset, format!("{mv} is illegal: {rule}")))?;
        candidates.resize(count.into(), [0; 4]);
        fill(candidates.as_flattened_mut())?;
        for &[low, high, ..] in &candidates {
            read_move(u16::from_le_bytes([low, high]))?;
        }
        moves.push((mv, score as i16));
        *offset += (size_of_val(&fields) + size_of_val(&candidates[..])) as u64;
    }
    Ok(PlayedGame { id: [0, game_offset], start, moves, winner })
}
