//! A game: a start position, the moves since, and how it ends.

use std::fmt;
use std::str::FromStr;

use super::repetition::{OCCURRENCES, repetition};
use super::{IllegalMove, Move, Outcome, ParseMoveError, Position, Rules, SfenError, excerpt};

/// A start position and the legal moves played from it.
///
/// It reads and writes the text that follows USI's `position` command.
///
/// ```
/// use hisshi::board::{Game, Outcome};
///
/// let mut game: Game = "startpos".parse()?;
/// for mv in ["5i5h", "5a5b", "5h5i", "5b5a"].repeat(3) {
///     assert_eq!(game.outcome(), None);
///     game.play(mv.parse()?)?;
/// }
/// assert_eq!(game.outcome(), Some(Outcome::Repetition));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    /// One more than the moves: the start comes first.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// The rules that [`Game::outcome`] applies.
    pub rules: Rules,
}

impl Game {
    /// A game with no moves yet, under the default rules.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new(), rules: Rules::default() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays `mv`. Play may go on after a repetition or the move limit, as it does in analysis.
    ///
    /// # Errors
    ///
    /// The rule that an illegal move breaks. The game is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the current position ends the game, if it does.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        let winner = !position.turn();
        if self.rules.is_try(position) {
            Some(Outcome::Try { winner })
        } else if let Some(repetition) = repetition(&self.positions, OCCURRENCES) {
            Some(repetition)
        } else if self.rules.is_past_limit(position) {
            Some(Outcome::MoveLimit)
        } else if position.has_legal_move() {
            None
        } else if position.is_in_check() {
            Some(Outcome::Checkmate { winner })
        } else {
            Some(Outcome::NoLegalMove { winner })
        }
    }
}

/// Why text is not a game in USI notation. Moves are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum ParseGameError {
    #[error("expected startpos or an SFEN, found {0:?}")]
    Start(String),
    #[error("expected \"moves\" after startpos, found {0:?}")]
    MovesKeyword(String),
    #[error(transparent)]
    Sfen(#[from] SfenError),
    #[error("move {number}: {cause}")]
    Notation { number: usize, cause: ParseMoveError },
    #[error("move {number}, {mv}, is illegal: {rule}")]
    Illegal { number: usize, mv: Move, rule: IllegalMove },
}

/// Reads `startpos` or `sfen SFEN`, then perhaps `moves` and the moves. The word `position` may
/// come first, and the word `sfen` may be left out.
impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(text: &str) -> Result<Self, ParseGameError> {
        let mut words = text.split_whitespace().peekable();
        words.next_if_eq(&"position");
        let start: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
        let mut game = Self::new(match start[..] {
            ["startpos"] => Position::start(),
            ["startpos", extra, ..] => return Err(ParseGameError::MovesKeyword(excerpt(extra))),
            ["sfen", ..] => start[1..].join(" ").parse()?,
            [board, ..] if board.contains('/') => start.join(" ").parse()?,
            _ => return Err(ParseGameError::Start(excerpt(start.first().unwrap_or(&"")))),
        });
        for (number, word) in (1..).zip(words) {
            let mv = word.parse().map_err(|cause| ParseGameError::Notation { number, cause })?;
            game.play(mv).map_err(|rule| ParseGameError::Illegal { number, mv, rule })?;
        }
        Ok(game)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = &self.positions[0];
        if start.move_number() == 1 && *start == Position::start() {
            f.write_str("startpos")?;
        } else {
            write!(f, "sfen {start}")?;
        }
        if !self.moves.is_empty() {
            f.write_str(" moves")?;
        }
        self.moves.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}
