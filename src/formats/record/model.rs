//! A game with its players, comments, times and variations, whatever format it came in.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail};

use super::error::RecordError;
use crate::board::{Color, Game, Move, Position};

/// The score that records give to a forced mate, in place of centipawns.
pub const MATE_SCORE: i32 = 100_000;

/// The header that names the tournament.
pub const EVENT: &str = "棋戦";
pub const TITLE: &str = "表題";
const PROBLEM_TITLE: &str = "作品名";

/// The words for Black and White in an even game, then in a handicap game.
pub const SIDES: [[&str; 2]; 2] = [["先手", "後手"], ["下手", "上手"]];

pub fn parse_side(word: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|color| SIDES.iter().any(|sides| sides[color.index()] == word))
}

/// Fields of JKF that only other programs know: the object that has each, its key, and its JSON.
pub type UnknownFields = Vec<(&'static str, String, String)>;

/// A game, with what is known about how it was played. Any text may go in its strings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Black's, then White's; empty if unknown.
    pub names: [String; 2],
    /// The date, the place and the like, under the keys that KIF gives them.
    pub headers: Vec<(String, String)>,
    /// Lines for whoever opens the file in an editor. Programs do not show them.
    pub(crate) remarks: Vec<String>,
    /// Titles, footers and other lines that the format has no place for. Only a file that is
    /// rewritten in place keeps them.
    pub(crate) stray_lines: Vec<String>,
    pub(crate) unknown_fields: UnknownFields,
    pub(crate) start: Position,
    /// On the start position.
    pub(crate) notes: Notes,
    pub(crate) main: Variation,
}

impl Record {
    /// The moves of `game`, with no names and no headers.
    pub fn from_game(game: &Game, ending: Option<Ending>) -> Self {
        let main = Variation::new(RecordedMove::all_of(game), ending);
        Self { main, ..Self::new(game.positions()[0]) }
    }

    /// A game that has no moves yet.
    pub fn new(start: Position) -> Self {
        Self {
            names: Default::default(),
            headers: Vec::new(),
            remarks: Vec::new(),
            stray_lines: Vec::new(),
            unknown_fields: Vec::new(),
            start,
            notes: Notes::default(),
            main: Variation::default(),
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The comments on that position. No format has a time there.
    pub fn start_notes(&self) -> &Notes {
        &self.notes
    }

    /// The same, to change.
    pub fn start_notes_mut(&mut self) -> &mut Notes {
        &mut self.notes
    }

    /// The legal moves of the main line, and the positions between them. It stops at a
    /// [pass](Self::first_pass).
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        for played in self.main.moves.iter().take(self.first_pass().unwrap_or(usize::MAX)) {
            game.play(played.mv).expect("the moves of a line are legal");
        }
        game
    }

    /// How many moves come before the main line's first pass. Studies of joseki have passes.
    pub fn first_pass(&self) -> Option<usize> {
        self.main.passes.keys().next().copied()
    }

    /// Only `convert` can follow a game through a pass.
    pub(crate) fn refuse_pass(&self) -> Result<()> {
        let Some(plies) = self.first_pass() else { return Ok(()) };
        bail!(RecordError::Pass(plies + 1))
    }

    /// The lines of comment on the main line's position after `plies` moves.
    pub fn comments(&self, plies: usize) -> &[String] {
        let Some(index) = plies.checked_sub(1) else { return &self.notes.comments };
        self.main.moves.get(index).map_or(&[], |played| &played.notes.comments)
    }

    /// How the record says that the main line ends.
    pub fn ending(&self) -> Option<Ending> {
        self.main.end.as_ref().map(|end| end.ending)
    }

    /// The name of the problem or the game.
    pub fn title(&self) -> Option<&str> {
        let find = |wanted| self.headers.iter().find(|(key, _)| key == wanted);
        find(PROBLEM_TITLE).or_else(|| find(TITLE)).map(|(_, value)| value.as_str())
    }

    /// Adds a header, or sets the name that it gives. One with no value says nothing.
    pub(crate) fn add_header(&mut self, key: &str, value: &str) {
        let (key, value) = (key.trim(), value.trim());
        match parse_side(key) {
            _ if value.is_empty() => {}
            Some(color) => self.names[color.index()] = value.to_owned(),
            None => self.headers.push((key.to_owned(), value.to_owned())),
        }
    }
}

/// Moves that follow one another: the game itself, or a variation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// Each must be legal after those before it.
    pub moves: Vec<RecordedMove>,
    /// By their index among the moves and passes together.
    pub passes: BTreeMap<usize, Notes>,
    pub end: Option<End>,
    /// The lines that replace the move or pass with this index, or `end` if the index is one past the last.
    pub variations: BTreeMap<usize, Vec<Variation>>,
}

impl Variation {
    pub fn new(moves: Vec<RecordedMove>, ending: Option<Ending>) -> Self {
        Self { moves, end: ending.map(End::new), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.plies() == 0 && self.end.is_none()
    }

    pub fn plies(&self) -> usize {
        self.moves.len() + self.passes.len()
    }

    pub fn variations_at(&self, index: usize) -> &[Self] {
        self.variations.get(&index).map_or(&[], Vec::as_slice)
    }

    /// Whether it, or any variation within it, has a pass.
    pub fn has_pass(&self) -> bool {
        !self.passes.is_empty() || self.variations.values().flatten().any(Self::has_pass)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordedMove {
    pub mv: Move,
    pub notes: Notes,
    /// Written as the first comment, and read back as one.
    pub evaluation: Option<Evaluation>,
}

impl RecordedMove {
    pub fn new(mv: Move, time: Option<Duration>) -> Self {
        Self { mv, notes: Notes { time, ..Notes::default() }, evaluation: None }
    }

    /// The moves of `game`, with nothing known about them.
    pub fn all_of(game: &Game) -> Vec<Self> {
        game.moves().iter().map(|&mv| Self::new(mv, None)).collect()
    }
}

/// What a record says about a move, an ending or the start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Notes {
    /// How long the player thought.
    pub time: Option<Duration>,
    /// One for each line of text.
    pub comments: Vec<String>,
    /// The name of a bookmark (しおり), which only KIF and KI2 hold.
    pub bookmark: Option<String>,
    /// KIF's `#` lines, which programs do not show.
    pub(crate) remarks: Vec<String>,
    pub(crate) unknown_fields: UnknownFields,
}

/// What the engine that chose a move thought of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Centipawns, from the side of the player who moved.
    pub score: i32,
    /// The moves expected after this one.
    pub line: Vec<Move>,
    pub nodes: Option<u64>,
    /// Of the search. No format holds it.
    pub depth: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct End {
    pub ending: Ending,
    /// With [`Ending::IllegalMove`], the move itself, where the record gives it.
    pub illegal_move: Option<RecordedMove>,
    /// With [`Ending::Other`], what the record calls it.
    pub word: Option<String>,
    pub notes: Notes,
}

impl End {
    pub fn new(ending: Ending) -> Self {
        Self { ending, illegal_move: None, word: None, notes: Notes::default() }
    }
}

/// How a line ends. Unless a colour is named, it concerns the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// 投了.
    Resignation,
    /// It has no legal move.
    Mated,
    /// The other king has reached this one's starting square.
    Try,
    /// It wins by declaring an entering king.
    Declaration,
    /// Its time ran out.
    TimeUp,
    /// It lost its connection to the server, and so the game.
    Disconnection,
    /// It lost by an illegal move.
    IllegalMove,
    /// This player lost by a foul that is not an illegal move, such as perpetual check.
    Foul(Color),
    /// This player lost by not turning up.
    Absence(Color),
    /// A draw by 千日手.
    Repetition,
    /// A draw with both kings out of reach.
    Impasse,
    /// A draw at the limit on moves.
    MoveLimit,
    /// Any other draw.
    Draw,
    /// A mating problem has no solution.
    NoMate,
    /// Stopped with no result.
    Interrupted,
    /// Adjourned, with the next move in an envelope.
    Sealed,
    /// Stopped to take a move back.
    TakeBack,
    /// Stopped by a program's fault.
    Error,
    /// In a word that Hisshi does not know, and writes again as it was.
    Other,
}
