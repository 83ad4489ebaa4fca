//! Files of self-play games. Games are only appended, each with its own checksum.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use super::entry::{Labelled, result_for};
use crate::board::{Color, IllegalMove, Move, Position};
use crate::util::container;

pub const MAGIC: &[u8; 8] = b"HISSHIGM";
const VERSION: u32 = 1;
/// As many as fit in a game's body, beside the longest SFEN.
pub const MAX_MOVES: usize = 16_000;
/// The winner's code is its index here.
pub const WINNERS: [Option<Color>; 3] = [None, Some(Color::Black), Some(Color::White)];

/// Why self-play games could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GamesError {
    /// The input or the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not a file of games, or is of a later version, as these words say.
    #[error("{0}")]
    Header(String),
    /// The game at this offset is damaged.
    #[error("the game at byte {0} is damaged")]
    Damaged(u64),
    /// This move of a game, in the position with this SFEN, breaks this rule.
    #[error("{0} is illegal in {1}: {2}")]
    Illegal(Move, String, IllegalMove),
    /// A game has this many moves, and the format holds about 16,000.
    #[error("a game of {0} moves is too long to store")]
    TooLong(usize),
}

/// A game of `hisshi selfplay`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    /// The seed of the run and the game's number in it, which together decide the game.
    pub id: [u64; 2],
    /// The position before the first move.
    pub start: Position,
    /// Each move, with the mover's score in centipawns.
    pub moves: Vec<(Move, i16)>,
    /// `None` for a draw.
    pub winner: Option<Color>,
}

impl PlayedGame {
    /// The position before each move. This is where the moves are checked.
    pub fn positions(&self) -> Result<Vec<Labelled>, GamesError> {
        let mut next = self.start;
        let label = |&(mv, score): &(Move, i16)| {
            let position = next;
            next = position
                .play(mv)
                .map_err(|rule| GamesError::Illegal(mv, position.to_string(), rule))?;
            Ok(Labelled { position, mv, score, result: result_for(position.turn(), self.winner) })
        };
        self.moves.iter().map(label).collect()
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, GamesError> {
        let sfen = self.start.to_string();
        let mut body = self.id.map(u64::to_le_bytes).concat();
        let sfen_length = u8::try_from(sfen.len()).expect("no SFEN is that long");
        body.extend([self.winner.map_or(0, |winner| 1 + winner as u8), sfen_length]);
        body.extend(sfen.bytes());
        body.extend(
            self.moves
                .iter()
                .flat_map(|(mv, score)| [mv.to_bits().to_le_bytes(), score.to_le_bytes()])
                .flatten(),
        );
        // The length comes twice, so that damage to it is not taken for the end of a killed run.
        let length =
            u16::try_from(body.len()).map_err(|_| GamesError::TooLong(self.moves.len()))?;
        Ok([
            &length.to_le_bytes()[..],
            &(!length).to_le_bytes(),
            &body,
            &crc32fast::hash(&body).to_le_bytes(),
        ]
        .concat())
    }

    pub(crate) fn decode(body: &[u8]) -> Option<Self> {
        let ((seed, rest), number) = (body.split_first_chunk()?, body.get(8..)?.first_chunk()?);
        let (&[winner, sfen_length], rest) = rest.get(8..)?.split_first_chunk()?;
        let (sfen, moves) = rest.split_at_checked(sfen_length.into())?;
        let (moves, []) = moves.as_chunks() else { return None };
        let scored = |&[a, b, c, d]: &[u8; 4]| {
            Some((Move::from_bits(u16::from_le_bytes([a, b]))?, i16::from_le_bytes([c, d])))
        };
        Some(Self {
            id: [*seed, *number].map(u64::from_le_bytes),
            start: str::from_utf8(sfen).ok()?.parse().ok()?,
            moves: moves.iter().map(scored).collect::<Option<_>>()?,
            winner: *WINNERS.get(usize::from(winner))?,
        })
    }
}

/// Writes a whole file of `games`.
pub fn write_games<'a>(
    mut output: impl Write,
    games: impl IntoIterator<Item = &'a PlayedGame>,
) -> Result<(), GamesError> {
    output.write_all(&container::header(MAGIC, VERSION))?;
    games.into_iter().try_for_each(|game| Ok(output.write_all(&game.encode()?)?))
}

/// The games of a file. One that a killed or running writer has not finished ends it.
#[derive(Debug)]
pub struct GameReader<R = BufReader<File>> {
    input: R,
    /// The end of the last whole game.
    pub(crate) offset: u64,
}

impl GameReader {
    /// Opens a file, and checks its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, GamesError> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: Read> GameReader<R> {
    /// The same, for bytes or any other input.
    pub fn new(mut input: R) -> Result<Self, GamesError> {
        container::check_header(&mut input, MAGIC, VERSION).map_err(|error| {
            error
                .downcast()
                .map_or_else(|other| GamesError::Header(other.to_string()), GamesError::Io)
        })?;
        Ok(Self { input, offset: container::HEADER_BYTES as u64 })
    }

    /// The next game, or `None` after the last.
    pub fn read(&mut self) -> Result<Option<PlayedGame>, GamesError> {
        let offset = self.offset;
        let damaged = || GamesError::Damaged(offset);
        let Some(&[a, b, c, d]) = self.take(4)?.as_deref() else { return Ok(None) };
        if [a, b] != [!c, !d] {
            return Err(damaged());
        }
        let length = usize::from(u16::from_le_bytes([a, b]));
        let Some(bytes) = self.take(length + 4)? else { return Ok(None) };
        let (body, checksum) = bytes.split_at(length);
        if checksum != crc32fast::hash(body).to_le_bytes() {
            return Err(damaged());
        }
        self.offset += length as u64 + 8;
        PlayedGame::decode(body).map(Some).ok_or_else(damaged)
    }

    fn take(&mut self, count: usize) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(count);
        (&mut self.input).take(count as u64).read_to_end(&mut bytes)?;
        Ok((bytes.len() == count).then_some(bytes))
    }
}
