//! The rules of shogi, written to be obviously right: one square at a time, and every move tried
//! on a copy of the board. It shares nothing with the crate, and meets it only as SFEN and USI text.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fmt;

/// A file and a rank, each from 1 to 9. Black moves toward rank 1.
pub type Square = (i8, i8);

/// The kinds that a hand can hold, in SFEN's order.
pub const HAND_KINDS: [char; 7] = ['R', 'B', 'G', 'S', 'N', 'L', 'P'];

pub fn squares() -> impl Iterator<Item = Square> + Clone {
    (1..=9).flat_map(|file| (1..=9).map(move |rank| (file, rank)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Black,
    White,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }

    /// The change of rank in one step forward.
    pub fn forward(self) -> i8 {
        if self == Self::Black { -1 } else { 1 }
    }

    pub fn ranks_ahead(self, (_, rank): Square) -> i8 {
        if self == Self::Black { rank - 1 } else { 9 - rank }
    }

    pub fn promotes_on(self, square: Square) -> bool {
        self.ranks_ahead(square) < 3
    }

    fn of_letter(letter: char) -> Self {
        if letter.is_ascii_uppercase() { Self::Black } else { Self::White }
    }

    fn letter(self, kind: char) -> char {
        if self == Self::Black { kind } else { kind.to_ascii_lowercase() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    /// The capital letter that SFEN uses.
    pub kind: char,
    pub promoted: bool,
}

/// Directions, as squares sideways and squares forward.
type Directions = &'static [(i8, i8)];
const STRAIGHT: Directions = &[(0, 1), (0, -1), (1, 0), (-1, 0)];
const DIAGONAL: Directions = &[(1, 1), (-1, 1), (1, -1), (-1, -1)];

impl Piece {
    pub fn new(side: Side, kind: char) -> Self {
        Self { side, kind, promoted: false }
    }

    /// The directions in which the piece takes one step, and those in which it slides.
    fn movement(self) -> (Directions, Directions) {
        match (self.kind, self.promoted) {
            ('P', false) => (&[(0, 1)], &[]),
            ('L', false) => (&[], &[(0, 1)]),
            ('N', false) => (&[(1, 2), (-1, 2)], &[]),
            ('S', false) => (&[(0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1)], &[]),
            ('B', false) => (&[], DIAGONAL),
            ('B', true) => (STRAIGHT, DIAGONAL),
            ('R', false) => (&[], STRAIGHT),
            ('R', true) => (DIAGONAL, STRAIGHT),
            ('K', _) => {
                (&[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)], &[])
            }
            _ => (&[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1)], &[]),
        }
    }

    pub fn can_promote(self) -> bool {
        !self.promoted && !matches!(self.kind, 'G' | 'K')
    }

    /// Whether the piece could never move from `square`.
    pub fn is_dead_on(self, square: Square) -> bool {
        match (self.kind, self.promoted) {
            ('P' | 'L', false) => self.side.ranks_ahead(square) < 1,
            ('N', false) => self.side.ranks_ahead(square) < 2,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Board { from: Square, to: Square, promote: bool },
    Drop { kind: char, to: Square },
}

impl Move {
    pub fn to(self) -> Square {
        match self {
            Self::Board { to, .. } | Self::Drop { to, .. } => to,
        }
    }

    pub fn is_drop(self) -> bool {
        matches!(self, Self::Drop { .. })
    }

    pub fn is_pawn_drop(self) -> bool {
        matches!(self, Self::Drop { kind: 'P', .. })
    }

    pub fn is_promotion(self) -> bool {
        matches!(self, Self::Board { promote: true, .. })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(file, rank): Square| format!("{file}{}", char::from(b'a' + rank as u8 - 1));
        match *self {
            Self::Board { from, to, promote } => {
                write!(f, "{}{}{}", name(from), name(to), if promote { "+" } else { "" })
            }
            Self::Drop { kind, to } => write!(f, "{kind}*{}", name(to)),
        }
    }
}

/// A rule that forbids a move which the piece could otherwise make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foul {
    DeadPiece,
    TwoPawns,
    KingInCheck,
    PawnDropMate,
}

#[derive(Clone, Debug)]
pub struct Board {
    cells: [[Option<Piece>; 9]; 9],
    /// By side, then in the order of `HAND_KINDS`.
    hands: [[u8; 7]; 2],
    pub turn: Side,
}

impl Board {
    pub fn empty(turn: Side) -> Self {
        Self { cells: [[None; 9]; 9], hands: [[0; 7]; 2], turn }
    }

    /// Reads a well-formed SFEN, and ignores its move number.
    pub fn from_sfen(sfen: &str) -> Self {
        let fields: Vec<&str> = sfen.split(' ').collect();
        let mut board = Self::empty(if fields[1] == "b" { Side::Black } else { Side::White });
        for (rank, row) in (1..).zip(fields[0].split('/')) {
            let (mut file, mut promoted) = (9, false);
            for letter in row.chars() {
                if letter == '+' {
                    promoted = true;
                } else if let Some(gap) = letter.to_digit(10) {
                    file -= gap as i8;
                } else {
                    let (side, kind) = (Side::of_letter(letter), letter.to_ascii_uppercase());
                    board.set((file, rank), Some(Piece { side, kind, promoted }));
                    (file, promoted) = (file - 1, false);
                }
            }
        }
        let mut count = 0;
        for letter in fields[2].trim_matches('-').chars() {
            if let Some(digit) = letter.to_digit(10) {
                count = count * 10 + digit as u8;
            } else {
                *board.hand(Side::of_letter(letter), letter.to_ascii_uppercase()) = count.max(1);
                count = 0;
            }
        }
        board
    }

    /// The position as SFEN, with move number 1.
    pub fn sfen(&self) -> String {
        let cell = |square| match self.at(square) {
            Some(Piece { side, kind, promoted: true }) => format!("+{}", side.letter(kind)),
            Some(Piece { side, kind, .. }) => side.letter(kind).to_string(),
            None => ".".to_owned(),
        };
        let row = |rank| (1..=9).rev().map(|file| cell((file, rank))).collect::<String>();
        let mut rows = (1..=9).map(row).collect::<Vec<_>>().join("/");
        for gap in (1..=9).rev() {
            rows = rows.replace(&".".repeat(gap), &gap.to_string());
        }
        let mut hands = String::new();
        for side in [Side::Black, Side::White] {
            for (kind, count) in HAND_KINDS.into_iter().zip(self.hands[side as usize]) {
                match count {
                    0 => {}
                    1 => hands.push(side.letter(kind)),
                    _ => hands += &format!("{count}{}", side.letter(kind)),
                }
            }
        }
        let turn = if self.turn == Side::Black { 'b' } else { 'w' };
        format!("{rows} {turn} {} 1", if hands.is_empty() { "-" } else { &hands })
    }

    pub fn at(&self, (file, rank): Square) -> Option<Piece> {
        self.cells[file as usize - 1][rank as usize - 1]
    }

    pub fn set(&mut self, (file, rank): Square, piece: Option<Piece>) {
        self.cells[file as usize - 1][rank as usize - 1] = piece;
    }

    /// How many pieces of `kind` are in the hand of `side`.
    pub fn hand(&mut self, side: Side, kind: char) -> &mut u8 {
        let index = HAND_KINDS.iter().position(|&held| held == kind).expect("a kind for the hand");
        &mut self.hands[side as usize][index]
    }

    pub fn pieces(&self, side: Side) -> impl Iterator<Item = (Square, Piece)> {
        squares()
            .filter_map(move |square| Some((square, self.at(square).filter(|p| p.side == side)?)))
    }

    pub fn king(&self, side: Side) -> Option<Square> {
        self.pieces(side).find(|(_, piece)| piece.kind == 'K').map(|(square, _)| square)
    }

    /// The squares that `piece` attacks from `from`, whoever stands on them.
    pub fn reach(&self, from: Square, piece: Piece) -> impl Iterator<Item = Square> {
        let step = move |(file, rank): Square, (sideways, forward): (i8, i8)| {
            let next = (file + sideways, rank + forward * piece.side.forward());
            ((1..=9).contains(&next.0) && (1..=9).contains(&next.1)).then_some(next)
        };
        let (steps, slides) = piece.movement();
        let slide = move |&direction| {
            std::iter::successors(step(from, direction), move |&square| {
                if self.at(square).is_some() { None } else { step(square, direction) }
            })
        };
        let stepped = steps.iter().filter_map(move |&direction| step(from, direction));
        stepped.chain(slides.iter().flat_map(slide))
    }

    /// Where the pieces of `side` that attack `target` stand.
    pub fn attackers(&self, target: Square, side: Side) -> Vec<Square> {
        let attacks =
            |&(from, piece): &(Square, Piece)| self.reach(from, piece).any(|to| to == target);
        self.pieces(side).filter(attacks).map(|(from, _)| from).collect()
    }

    /// Where the pieces that attack the king of `side` stand. A side with no king has none.
    pub fn checkers(&self, side: Side) -> Vec<Square> {
        self.king(side).map_or(Vec::new(), |king| self.attackers(king, side.other()))
    }

    pub fn in_check(&self, side: Side) -> bool {
        !self.checkers(side).is_empty()
    }

    pub fn has_pawn_on_file(&self, side: Side, file: i8) -> bool {
        (1..=9).any(|rank| self.at((file, rank)) == Some(Piece::new(side, 'P')))
    }

    /// Every move and drop that the pieces could make if no `Foul` were forbidden.
    pub fn candidates(&self) -> Vec<Move> {
        let us = self.turn;
        let mut moves = Vec::new();
        for (from, piece) in self.pieces(us) {
            for to in self.reach(from, piece) {
                if self.at(to).is_some_and(|other| other.side == us) {
                    continue;
                }
                moves.push(Move::Board { from, to, promote: false });
                if piece.can_promote() && (us.promotes_on(from) || us.promotes_on(to)) {
                    moves.push(Move::Board { from, to, promote: true });
                }
            }
        }
        for (kind, count) in HAND_KINDS.into_iter().zip(self.hands[us as usize]) {
            if count > 0 {
                let vacant = squares().filter(|&square| self.at(square).is_none());
                moves.extend(vacant.map(|to| Move::Drop { kind, to }));
            }
        }
        moves
    }

    /// The board after one of the `candidates`.
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        match mv {
            Move::Board { from, to, promote } => {
                let piece = self.at(from).expect("a piece to move");
                // Only a generator with a planted fault ever takes a king.
                if let Some(captured) = self.at(to).filter(|captured| captured.kind != 'K') {
                    *next.hand(self.turn, captured.kind) += 1;
                }
                next.set(from, None);
                next.set(to, Some(Piece { promoted: piece.promoted || promote, ..piece }));
            }
            Move::Drop { kind, to } => {
                *next.hand(self.turn, kind) -= 1;
                next.set(to, Some(Piece::new(self.turn, kind)));
            }
        }
        next.turn = self.turn.other();
        next
    }

    /// The first rule that one of the `candidates` breaks.
    pub fn foul(&self, mv: Move) -> Option<Foul> {
        let next = self.after(mv);
        if next.at(mv.to()).is_some_and(|piece| piece.is_dead_on(mv.to())) {
            Some(Foul::DeadPiece)
        } else if mv.is_pawn_drop() && self.has_pawn_on_file(self.turn, mv.to().0) {
            Some(Foul::TwoPawns)
        } else if next.in_check(self.turn) {
            Some(Foul::KingInCheck)
        } else if mv.is_pawn_drop() && next.is_mated() {
            Some(Foul::PawnDropMate)
        } else {
            None
        }
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        self.candidates().into_iter().filter(|&mv| self.foul(mv).is_none()).collect()
    }

    pub fn is_mated(&self) -> bool {
        self.in_check(self.turn) && self.legal_moves().is_empty()
    }

    pub fn gives_check(&self, mv: Move) -> bool {
        self.after(mv).in_check(self.turn.other())
    }

    /// Whether play can go on from here: no dead piece, no two pawns on a file, no king to take.
    pub fn is_sound(&self) -> bool {
        let is_placed_well = |side| {
            let pawn = Some(Piece::new(side, 'P'));
            let pawns_on = |file| (1..=9).filter(|&rank| self.at((file, rank)) == pawn).count();
            (1..=9).all(|file| pawns_on(file) <= 1)
                && self.pieces(side).all(|(square, piece)| !piece.is_dead_on(square))
        };
        is_placed_well(Side::Black)
            && is_placed_well(Side::White)
            && !self.in_check(self.turn.other())
    }
}
