//! Making a proper problem of a mate in a game.
//!
//! A problem is proper if every move of the attacker is the only one that mates, though the last of
//! several may have rivals; if no defence lasts longer than its line; and if no piece is left in
//! hand. The defender holds the rest of the set.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::board::{Color, Game, Move, PieceKind, Position, Setup, Square, Stage};
use crate::engine::mate::{Answer, Limits, Solver};

/// Of a longer mate, only the end becomes a problem.
const MAX_PLIES: usize = 15;
/// For each question. What stays undecided counts against the problem.
const NODES: u64 = 30_000;
const ATTACKER: Color = Color::Black;
const DEFENDER: Color = Color::White;

pub struct Composer(pub Solver);

/// A check that a solver might try.
pub struct Attempt {
    pub check: Move,
    pub outcome: Outcome,
}

pub enum Outcome {
    Right,
    /// With the defence that escapes, unless it only mates too slowly.
    Wrong(Option<Move>),
}

/// Where a piece can be taken from.
#[derive(Clone, Copy)]
enum Place {
    Board(Square),
    Hand(PieceKind),
}

fn limits() -> Limits<'static> {
    Limits { nodes: Some(NODES), shortening_nodes: Some(0), ..Limits::default() }
}

impl Composer {
    /// The longest end of the mate `line` that makes a problem.
    /// `tried` has the keys of the positions that earlier calls have dealt with.
    pub fn compose(
        &mut self,
        position: &Position,
        line: &[Move],
        tried: &mut HashSet<u64>,
    ) -> Option<Game> {
        let (mut start, mut line) = (*position, line.to_vec());
        if start.turn() != ATTACKER {
            (start, line) = (start.flipped(), line.into_iter().map(Move::flipped).collect());
        }
        let game = checking(&start, &line)?;
        let skipped = (line.len().saturating_sub(MAX_PLIES)..line.len()).step_by(2);
        let new =
            Vec::from_iter(skipped.take_while(|&ply| tried.insert(game.positions()[ply].key())));
        new.into_iter().find_map(|ply| self.polish(&game.positions()[ply], &line[ply..]))
    }

    /// `line`, from as few of the pieces of `position` as make it the one solution.
    fn polish(&mut self, position: &Position, line: &[Move]) -> Option<Game> {
        let whole =
            with_rest_of_set(Setup::from(position)).filter(|whole| self.mates(whole, line))?;
        let lean = strip(whole, &[ATTACKER], |fewer| self.mates(fewer, line));
        let bare = strip(lean, &Color::ALL, |fewer| self.mates(fewer, line));
        if self.is_only_mate(&bare, line) {
            return checking(&bare, line);
        }
        // Some of the defender's pieces may be there only to stop other mates.
        let mut is_proper = |some: &_| self.mates(some, line) && self.is_only_mate(some, line);
        is_proper(&lean).then(|| checking(&strip(lean, &Color::ALL, is_proper), line))?
    }

    /// Whether `line` mates, and no other defence lasts longer.
    fn mates(&mut self, position: &Position, line: &[Move]) -> bool {
        checking(position, line).is_some() && self.0.mates_in_time(position, line, limits())
    }

    fn is_only_mate(&mut self, position: &Position, line: &[Move]) -> bool {
        let end = line.iter().fold(*position, |position, &mv| position.after(mv));
        end.hand(ATTACKER).is_empty() && self.0.is_only_mate(position, line, limits())
    }

    pub fn attempts(&mut self, solution: &Game) -> Vec<Vec<Attempt>> {
        let line = solution.moves();
        let turn = |ply: usize| {
            let position = &solution.positions()[ply];
            let attempt = |check| {
                let is_right = check == line[ply] || self.mates(position, &[check]);
                let outcome = match is_right {
                    true => Outcome::Right,
                    false => Outcome::Wrong(self.escape(&position.after(check))),
                };
                Attempt { check, outcome }
            };
            position.moves(Stage::Checks).into_iter().map(attempt).collect()
        };
        (0..line.len()).step_by(2).map(turn).collect()
    }

    /// A drop is the least convincing, so it comes last.
    fn escape(&mut self, checked: &Position) -> Option<Move> {
        let mut evasions = checked.legal_moves().to_vec();
        evasions.sort_by_key(|mv| (checked.piece_on(mv.to()).is_none(), mv.from().is_none()));
        evasions
            .into_iter()
            .find(|&mv| self.0.solve(&checked.after(mv), limits()) == Answer::NoMate)
    }
}

/// `line` as a game, if it is legal and the attacker checks with every move.
fn checking(start: &Position, line: &[Move]) -> Option<Game> {
    let mut game = Game::new(*start);
    line.iter().try_for_each(|&mv| game.play(mv)).ok()?;
    game.positions().iter().skip(1).step_by(2).all(Position::is_in_check).then_some(game)
}

/// Takes away pieces of `owners` for as long as what is left `is_good`.
fn strip(
    mut position: Position,
    owners: &[Color],
    mut is_good: impl FnMut(&Position) -> bool,
) -> Position {
    loop {
        let before = position.key();
        for place in places(&position, owners) {
            position = without(&position, place).filter(&mut is_good).unwrap_or(position);
        }
        if position.key() == before {
            return position;
        }
    }
}

/// The attacker's king first, then the pieces farthest from the defender's, then the attacker's hand.
fn places(position: &Position, owners: &[Color]) -> Vec<Place> {
    let Some(king) = position.king(DEFENDER) else { return Vec::new() };
    let distance =
        |to: Square| to.file().abs_diff(king.file()).max(to.rank().abs_diff(king.rank()));
    let mut pieces = Vec::from_iter(position.pieces());
    pieces.retain(|&(square, piece)| square != king && owners.contains(&piece.color()));
    pieces.sort_by_key(|&(at, piece)| Reverse((piece.kind() == PieceKind::King, distance(at))));
    let held = |kind| vec![Place::Hand(kind); position.hand(ATTACKER).count(kind).into()];
    let placed = pieces.into_iter().map(|(square, _)| Place::Board(square));
    placed.chain(PieceKind::IN_HAND.into_iter().flat_map(held)).collect()
}

fn without(position: &Position, place: Place) -> Option<Position> {
    let mut setup = Setup::from(position);
    match place {
        Place::Board(square) => _ = setup.place(square, None),
        Place::Hand(kind) => setup.release(ATTACKER, kind),
    }
    with_rest_of_set(setup)
}

fn with_rest_of_set(mut setup: Setup) -> Option<Position> {
    setup.move_number = 1;
    setup.hold_rest_of_set(DEFENDER);
    Position::try_from(&setup).ok()
}
