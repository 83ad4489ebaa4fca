//! `Board`, with cshogi's interface.

use std::cmp::Ordering;

use numpy::PyUntypedArray;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use super::arrays::{read_packed, write_packed, write_planes};
use super::errors::refusal;
use super::moves::{self, HAND, MoveList, NONE, PASS, code, color, decode, decode_in, square};
use crate::board::repetition::{OCCURRENCES, repetition, superiority};
use crate::board::{
    Color, DeclarationError, EnteringKingRule, Game, IllegalMove, Move, Outcome, Piece, PieceKind,
    Position, Setup, Square, Stage,
};
use crate::formats::book::apery_key;
use crate::formats::record::notation::japanese;
use crate::formats::record::{csa, diagram_text, parse_usi, svg};
use crate::formats::training::dlshogi::{self, STATE_PLANES, STATE_PLANES_WITH_ENTERING_KINGS};
use crate::formats::training::{HuffmanCodedPos, PackedSfen, unpack_apery_move, unpack_move};

const MAX_MATE_PLIES: u8 = 63;
/// Under the 24-point rule, a declaration with so many points is a draw.
const POINTS_TO_DRAW: u32 = 24;

/// A position, and the moves that led to it.
///
/// It starts as the even game, as `sfen` says, or as a copy of `board`. Moves are integers. An illegal
/// move or an impossible position raises `ShogiError`, and leaves the board as it was.
#[pyclass(module = "hisshi", subclass)]
pub struct Board {
    /// One more than the moves, with the start first. Any after those are room for the next moves.
    positions: Vec<Position>,
    history: Vec<u32>,
}

/// An argument that is a `Board`, an SFEN, or what follows USI's `position`.
pub fn game_of(argument: &Bound<PyAny>) -> PyResult<Game> {
    if let Ok(text) = argument.extract() {
        return Ok(parse_usi(text).map_err(refusal)?.game());
    }
    let board = argument
        .cast::<Board>()
        .map_err(|_| PyTypeError::new_err("a position is a Board or a str"))?;
    let Board { positions, history } = &*board.try_borrow()?;
    let start = history.iter().rposition(|&code| code == PASS).map_or(0, |pass| pass + 1);
    let mut game = Game::new(positions[start]);
    for &code in &history[start..] {
        game.play(decode(code)?).map_err(refusal)?;
    }
    Ok(game)
}

/// The same, where the history does not matter.
pub fn position_of(argument: &Bound<PyAny>) -> PyResult<Position> {
    if let Ok(board) = argument.cast::<Board>() {
        return Ok(*board.try_borrow()?.position());
    }
    match argument.extract::<&str>().ok().and_then(|sfen| sfen.parse().ok()) {
        Some(position) => Ok(position),
        None => Ok(*game_of(argument)?.position()),
    }
}

impl From<&Game> for Board {
    fn from(game: &Game) -> Self {
        let history =
            game.positions().iter().zip(game.moves()).map(|(before, &mv)| code(before, mv));
        Self { positions: game.positions().to_vec(), history: history.collect() }
    }
}

impl Board {
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.positions[self.history.len()]
    }

    #[inline(always)]
    fn position_and_next(&mut self) -> (&Position, &mut Position) {
        let plies = self.history.len();
        if self.positions.len() == plies + 1 {
            self.positions.extend_from_within(plies..);
        }
        let (played, room) = self.positions.split_at_mut(plies + 1);
        (&played[plies], &mut room[0])
    }

    fn restart(&mut self, position: Position) {
        self.history.clear();
        self.positions[0] = position;
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) -> PyResult<u32> {
        let (position, next) = self.position_and_next();
        let code = code(position, mv);
        position.play_into(mv, next).map_err(|rule| illegal(position, mv, rule))?;
        self.history.push(code);
        Ok(code)
    }

    /// 0 unless there is a move, and it is legal.
    fn legal_code(&self, mv: Option<Move>) -> u32 {
        let position = self.position();
        mv.filter(|&mv| position.test_move(mv, &position.threats()).is_ok())
            .map_or(NONE, |mv| code(position, mv))
    }

    fn play_code(&mut self, code: u32) -> PyResult<u32> {
        if code == NONE { Ok(NONE) } else { self.play(decode(code)?) }
    }

    fn last_move(&self) -> Option<Move> {
        unpack_apery_move(*self.history.last()? as u16)
    }

    fn set_piece_planes(&self, features: &Bound<PyAny>, color: Color) -> PyResult<()> {
        write_planes(features, "at least 28", |planes| {
            planes
                .first_chunk_mut()
                .map(|planes| dlshogi::piece_planes(self.position(), color, planes))
        })
    }
}

#[cold]
fn illegal(position: &Position, mv: Move, rule: IllegalMove) -> PyErr {
    refusal(format!("{mv} is illegal in {position}: {rule}"))
}

fn mate_plies(ply: u8) -> PyResult<u8> {
    let too_many =
        || refusal(format!("{ply} plies are more than {MAX_MATE_PLIES}: use solve_mate"));
    (ply <= MAX_MATE_PLIES).then_some(ply).ok_or_else(too_many)
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (sfen = None, board = None))]
    fn new(sfen: Option<&str>, board: Option<PyRef<Self>>) -> PyResult<Self> {
        let start = match (sfen, board) {
            (Some(sfen), _) if !sfen.is_empty() => sfen.parse().map_err(refusal)?,
            (_, Some(board)) => return Ok(board.copy()),
            _ => Position::start(),
        };
        Ok(Self { positions: vec![start], history: Vec::new() })
    }

    /// A board of its own, with the same history.
    fn copy(&self) -> Self {
        Self {
            positions: self.positions[..=self.history.len()].to_vec(),
            history: self.history.clone(),
        }
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,), Vec<u32>) {
        (py.get_type::<Self>(), (self.positions[0].to_string(),), self.history.clone())
    }

    fn __setstate__(&mut self, history: Vec<u32>) -> PyResult<()> {
        history
            .into_iter()
            .try_for_each(|code| if code == PASS { self.push_pass() } else { self.push(code) })
    }

    fn __repr__(&self) -> String {
        format!("'  9  8  7  6  5  4  3  2  1\n{}", self.csa_pos())
    }

    /// Goes back to the start of an even game.
    fn reset(&mut self) {
        self.restart(Position::start());
    }

    /// Starts from the position of an SFEN.
    fn set_sfen(&mut self, sfen: &str) -> PyResult<()> {
        self.restart(sfen.parse().map_err(refusal)?);
        Ok(())
    }

    /// Plays what follows USI's `position`, such as `startpos moves 7g7f`.
    fn set_position(&mut self, position: &str) -> PyResult<()> {
        *self = Self::from(&position.parse::<Game>().map_err(refusal)?);
        Ok(())
    }

    /// Starts from lists like `pieces` and `pieces_in_hand`. The turn and the move number stay.
    fn set_pieces(
        &mut self,
        pieces: [usize; Square::COUNT],
        pieces_in_hand: [[u32; 7]; 2],
    ) -> PyResult<()> {
        let mut setup = Setup::new(self.position().turn());
        setup.move_number = self.position().move_number();
        for (square, slot) in Square::all().zip(pieces).filter(|&(_, slot)| slot != 0) {
            let piece = (slot < Piece::SLOTS).then(|| Piece::in_slot(slot)).flatten();
            setup.place(
                square,
                Some(piece.ok_or_else(|| refusal(format!("{slot} is not a piece")))?),
            );
        }
        for (color, counts) in Color::ALL.into_iter().zip(pieces_in_hand) {
            HAND.into_iter().zip(counts).for_each(|(kind, count)| setup.hold(color, kind, count));
        }
        self.restart(Position::try_from(&setup).map_err(refusal)?);
        Ok(())
    }

    /// Starts from a HuffmanCodedPos, at move 1.
    fn set_hcp(&mut self, hcp: &Bound<PyAny>) -> PyResult<()> {
        let position = HuffmanCodedPos(read_packed(hcp)?).unpack(1);
        self.restart(position.map_err(|cause| refusal(format!("the hcp is bad: {cause}")))?);
        Ok(())
    }

    /// Starts from a PackedSfen, at move 1.
    fn set_psfen(&mut self, psfen: &Bound<PyAny>) -> PyResult<()> {
        let position = PackedSfen(read_packed(psfen)?).unpack(1);
        self.restart(position.map_err(|cause| refusal(format!("the psfen is bad: {cause}")))?);
        Ok(())
    }

    /// Writes a HuffmanCodedPos over the first 32 bytes of an array.
    fn to_hcp(&self, hcp: &Bound<PyUntypedArray>) -> PyResult<()> {
        write_packed(hcp, HuffmanCodedPos::pack(self.position()).map(|packed| packed.0))
    }

    /// Writes a PackedSfen over the first 32 bytes of an array.
    fn to_psfen(&self, psfen: &Bound<PyUntypedArray>) -> PyResult<()> {
        write_packed(psfen, PackedSfen::pack(self.position()).map(|packed| packed.0))
    }

    /// The position as SFEN.
    fn sfen<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        PyString::new(py, self.position().sfen().as_str())
    }

    /// The position in CSA's lines.
    fn csa_pos(&self) -> String {
        csa::rows_text(self.position())
    }

    /// The position as a diagram of KIF.
    fn to_bod(&self) -> String {
        diagram_text(self.position()).trim_end().to_owned()
    }

    /// The position as a picture, with `lastmove` marked. A notebook shows it.
    #[pyo3(signature = (lastmove = None, scale = 1.0))]
    fn to_svg<'py>(
        &self,
        py: Python<'py>,
        lastmove: Option<u32>,
        scale: f64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let last = lastmove.and_then(|code| unpack_apery_move(code as u16));
        py.import("hisshi")?.call_method1("SvgWrapper", (svg::draw(self.position(), last, scale),))
    }

    fn _repr_svg_(&self) -> String {
        svg::draw(self.position(), self.last_move(), 1.0)
    }

    /// Plays a move, of 32 or of 16 bits.
    fn push(&mut self, r#move: u32) -> PyResult<()> {
        self.play(decode_in(self.position(), r#move)?).map(drop)
    }

    /// Plays a move such as `7g7f`, and returns it. If it is not legal, nothing is played and 0 is returned.
    fn push_usi(&mut self, usi: &str) -> PyResult<u32> {
        self.play_code(self.move_from_usi(usi))
    }

    /// As `push_usi`, for a move such as `7776FU`.
    fn push_csa(&mut self, csa: &str) -> PyResult<u32> {
        self.play_code(self.move_from_csa(csa))
    }

    /// Plays a move of HCPE, and returns all its bits.
    fn push_move16(&mut self, move16: u16) -> PyResult<u32> {
        self.play(decode(move16.into())?)
    }

    /// Plays a move of PackedSfenValue, and returns it.
    fn push_psv(&mut self, move16: u16) -> PyResult<u32> {
        self.push_move16(moves::move16_from_psv(move16))
    }

    /// Passes the turn, which a side in check cannot.
    fn push_pass(&mut self) -> PyResult<()> {
        let (position, next) = self.position_and_next();
        *next = position.pass().ok_or_else(|| refusal("a side in check cannot pass"))?;
        self.history.push(PASS);
        Ok(())
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<u32> {
        self.history.pop().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// Takes back a pass.
    fn pop_pass(&mut self) -> PyResult<()> {
        if self.peek() == PASS {
            self.pop().map(drop)
        } else {
            Err(refusal("the last move is not a pass"))
        }
    }

    /// The last move, or 0.
    fn peek(&self) -> u32 {
        self.history.last().copied().unwrap_or(NONE)
    }

    /// The moves so far.
    #[getter]
    fn history(&self) -> &[u32] {
        &self.history
    }

    /// Every legal move, in no particular order.
    #[getter]
    fn legal_moves(&self) -> MoveList {
        MoveList::of(self.position(), Stage::All)
    }

    /// The same as `legal_moves`.
    #[getter]
    fn pseudo_legal_moves(&self) -> MoveList {
        self.legal_moves()
    }

    /// The legal moves that give check.
    #[getter]
    fn check_moves(&self) -> MoveList {
        MoveList::of(self.position(), Stage::Checks)
    }

    /// Whether a move, of 32 or of 16 bits, can be played.
    fn is_legal(&self, r#move: u32) -> bool {
        let code = self.legal_code(unpack_apery_move(r#move as u16));
        code != NONE && [code, code & 0xffff].contains(&r#move)
    }

    /// The same as `is_legal`.
    fn is_pseudo_legal(&self, r#move: u32) -> bool {
        self.is_legal(r#move)
    }

    /// The same as `is_legal`.
    fn pseudo_legal_move_is_legal(&self, r#move: u32) -> bool {
        self.is_legal(r#move)
    }

    /// The move between two squares, legal or not.
    #[pyo3(name = "move")]
    fn board_move(&self, from_square: usize, to_square: usize, promotion: bool) -> PyResult<u32> {
        Ok(code(self.position(), Move::new(square(from_square)?, square(to_square)?, promotion)))
    }

    /// The drop of a type of piece, legal or not.
    fn drop_move(&self, to_square: usize, drop_piece_type: usize) -> PyResult<u32> {
        let (to, kind) = (square(to_square)?, PieceKind::ALL.get(drop_piece_type.wrapping_sub(1)));
        let mv = kind.and_then(|&kind| Move::drop(kind, to));
        Ok(code(
            self.position(),
            mv.ok_or_else(|| refusal(format!("no hand holds the type {drop_piece_type}")))?,
        ))
    }

    /// The move that text such as `7g7f` names, or 0 if it is not legal.
    fn move_from_usi(&self, usi: &str) -> u32 {
        self.legal_code(usi.parse().ok())
    }

    /// The move that text such as `7776FU` names, or 0 if it is not legal.
    fn move_from_csa(&self, csa: &str) -> u32 {
        let sign = ["+", "-"][self.turn()];
        self.legal_code(csa::parse_move(self.position(), &[sign, csa].concat()).ok())
    }

    /// A move of HCPE with all its bits, legal or not, or 0 for what is no move.
    fn move_from_move16(&self, move16: u16) -> u32 {
        unpack_apery_move(move16).map_or(NONE, |mv| code(self.position(), mv))
    }

    /// The same, for a move of PackedSfenValue.
    fn move_from_psv(&self, move16: u16) -> u32 {
        unpack_move(move16).map_or(NONE, |mv| code(self.position(), mv))
    }

    /// The side to move: `BLACK` or `WHITE`. Setting it clears the history.
    #[getter]
    fn turn(&self) -> usize {
        self.position().turn().index()
    }

    #[setter]
    fn set_turn(&mut self, turn: usize) -> PyResult<()> {
        let mut setup = Setup::from(self.position());
        setup.turn = color(turn)?;
        self.restart(Position::try_from(&setup).map_err(refusal)?);
        Ok(())
    }

    /// The number of the next move.
    #[getter]
    fn move_number(&self) -> u32 {
        self.position().move_number()
    }

    #[setter]
    fn set_move_number(&mut self, number: u32) -> PyResult<()> {
        let mut setup = Setup::from(self.position());
        setup.move_number = number;
        self.positions[self.history.len()] = Position::try_from(&setup).map_err(refusal)?;
        Ok(())
    }

    /// What stands on each square.
    #[getter]
    fn pieces(&self) -> [usize; Square::COUNT] {
        self.position().board().map(Piece::slot)
    }

    /// Black's and White's counts, in the order of `HAND_PIECES`.
    #[getter]
    fn pieces_in_hand(&self) -> ([u32; 7], [u32; 7]) {
        Color::ALL
            .map(|color| HAND.map(|kind| self.position().hand(color).count(kind).into()))
            .into()
    }

    /// What stands on a square, or `NONE`.
    fn piece(&self, sq: usize) -> PyResult<usize> {
        Ok(Piece::slot(self.position().piece_on(square(sq)?)))
    }

    /// The type of what stands on a square, or `NONE`.
    fn piece_type(&self, sq: usize) -> PyResult<usize> {
        Ok(self.piece(sq)? % PieceKind::SLOTS)
    }

    /// Where a side's king is, or 81 if it has none.
    fn king_square(&self, c: usize) -> PyResult<usize> {
        Ok(self.position().king(color(c)?).map_or(Square::COUNT, Square::index))
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.position().is_in_check()
    }

    /// Whether the side to move has no legal move.
    fn is_game_over(&self) -> bool {
        !self.position().has_legal_move()
    }

    /// Always true: a board cannot hold an impossible position.
    fn is_ok(&self) -> bool {
        true
    }

    /// One of the `REPETITION_TYPES`, for the side to move, from the last `ply` moves.
    ///
    /// The rules end a game at the fourth occurrence. A search may want `occurrences=2`.
    #[pyo3(signature = (ply = None, *, occurrences = OCCURRENCES))]
    fn is_draw(&self, ply: Option<usize>, occurrences: usize) -> PyResult<u8> {
        if occurrences < 2 {
            return Err(refusal("a repetition has at least 2 occurrences"));
        }
        let ply = ply.filter(|&ply| ply > 0).unwrap_or(usize::MAX);
        let positions =
            &self.positions[self.history.len().saturating_sub(ply)..=self.history.len()];
        Ok(match repetition(positions, occurrences).map(Outcome::winner) {
            Some(None) => 1,
            Some(Some(winner)) => 2 + u8::from(winner != self.position().turn()),
            None => match superiority(positions) {
                Ordering::Equal => 0,
                Ordering::Greater => 4,
                Ordering::Less => 5,
            },
        })
    }

    /// What `is_draw` would say after a move, but for the side that makes it.
    #[pyo3(signature = (r#move, ply = None, *, occurrences = OCCURRENCES))]
    fn move_is_draw(
        &mut self,
        r#move: u32,
        ply: Option<usize>,
        occurrences: usize,
    ) -> PyResult<u8> {
        self.push(r#move)?;
        let theirs = self.is_draw(ply, occurrences);
        self.pop()?;
        Ok([0, 1, 3, 2, 5, 4][usize::from(theirs?)])
    }

    /// Whether the side to move wins by declaring, under `LAW_27` or `LAW_24`.
    #[pyo3(signature = (rule = 1))]
    fn is_nyugyoku(&self, rule: usize) -> PyResult<bool> {
        Ok(self.nyugyoku_result(rule)? == 1)
    }

    /// What a declaration gives: `NYUGYOKU_NONE`, `NYUGYOKU_WIN` or, under `LAW_24`, `NYUGYOKU_DRAW`.
    #[pyo3(signature = (rule = 0))]
    fn nyugyoku_result(&self, rule: usize) -> PyResult<u8> {
        let rules = [EnteringKingRule::Points24, EnteringKingRule::Points27];
        let known =
            *rules.get(rule).ok_or_else(|| refusal(format!("{rule} is not LAW_24 or LAW_27")))?;
        Ok(match self.position().declaration(known) {
            Ok(()) => 1,
            Err(DeclarationError::TooFewPoints { points: POINTS_TO_DRAW.., .. }) if rule == 0 => 2,
            Err(_) => 0,
        })
    }

    /// A move that mates at once, or 0.
    fn mate_move_in_1ply(&self, py: Python) -> PyResult<u32> {
        self.mate_move(py, 1)
    }

    /// A check that mates within `ply` plies, or 0. For more than a few, `solve_mate` is far faster.
    fn mate_move(&self, py: Python, ply: u8) -> PyResult<u32> {
        let mv = self.position().mating_move(mate_plies(ply)?, &mut || py.check_signals())?;
        Ok(mv.map_or(NONE, |mv| code(self.position(), mv)))
    }

    /// Whether the side to move is mated within `ply` plies, whatever it does.
    fn is_mate(&self, py: Python, ply: u8) -> PyResult<bool> {
        self.position().is_mated_within(mate_plies(ply)?, &mut || py.check_signals())
    }

    /// A hash of the position. It may differ in another release.
    fn zobrist_hash(&self) -> u64 {
        self.position().key()
    }

    /// The position's key in Apery's books.
    fn book_key(&self) -> u64 {
        apery_key(self.position())
    }

    /// Sets the 28 planes of Black's and White's pieces to 1, in an array of float32. It clears nothing.
    fn piece_planes(&self, features: &Bound<PyAny>) -> PyResult<()> {
        self.set_piece_planes(features, Color::Black)
    }

    /// As `piece_planes`, but if White is to move, with the board turned round and White's pieces first.
    fn piece_planes_rotate(&self, features: &Bound<PyAny>) -> PyResult<()> {
        self.set_piece_planes(features, self.position().turn())
    }
}

/// Overwrites two arrays of float32 with dlshogi's inputs: 62 planes, and 57 or 119.
#[pyfunction]
pub fn make_input_features(
    board: &Board,
    features1: &Bound<PyAny>,
    features2: &Bound<PyAny>,
) -> PyResult<()> {
    let position = board.position();
    write_planes(features1, "62", |planes| {
        planes.as_mut_array().map(|planes| dlshogi::board_planes(position, planes))
    })?;
    write_planes(features2, "57 or 119", |planes| {
        matches!(planes.len(), STATE_PLANES | STATE_PLANES_WITH_ENTERING_KINGS)
            .then(|| dlshogi::state_planes(position, planes))
    })
}

/// The next move of `board` as books print it, such as `▲５八金右`.
#[pyfunction]
pub fn move_to_ki2(r#move: u32, board: &Board) -> PyResult<String> {
    let (position, mv) = (board.position(), decode_in(board.position(), r#move)?);
    position.play(mv).map_err(|rule| illegal(position, mv, rule))?;
    Ok(japanese(position, mv, board.last_move().map(Move::to)))
}

/// The same position with the board turned round and the sides swapped.
#[pyfunction]
pub fn rotate_sfen(sfen: &str) -> PyResult<String> {
    Ok(sfen.parse::<Position>().map_err(refusal)?.flipped().to_string())
}
