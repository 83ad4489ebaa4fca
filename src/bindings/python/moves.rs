//! Moves as cshogi's integers: Apery's 16 bits, then four for the kind that moves on the board, and
//! four for the kind that it takes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyIterator, PyList, PyString};

use super::errors::refusal;
use crate::board::{Color, Move, Origin, Piece, PieceKind, Position, Square, Stage};
use crate::formats::record::csa::unsigned_move_text;
use crate::formats::record::notation::kind_with_origin;
use crate::formats::training::{
    dlshogi, pack_apery_move, pack_move, unpack_apery_move, unpack_move,
};

pub const NONE: u32 = 0;
pub const PASS: u32 = 129;
const MOVER_SHIFT: u32 = 16;
const CAPTURE_SHIFT: u32 = 20;
/// The order of cshogi's hands.
pub const HAND: [PieceKind; 7] = {
    use PieceKind::*;
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook]
};

#[inline(always)]
pub fn code(position: &Position, mv: Move) -> u32 {
    code_on(position.board(), mv)
}

#[inline(always)]
fn code_on(board: &[Option<Piece>; Square::COUNT], mv: Move) -> u32 {
    let kind = |index: usize| {
        let content = board.get(index).copied().flatten();
        (Piece::slot(content) % PieceKind::SLOTS) as u32
    };
    u32::from(pack_apery_move(mv))
        | kind(mv.origin_index()) << MOVER_SHIFT
        | kind(mv.to().index()) << CAPTURE_SHIFT
}

/// The codes of legal moves that follow one another.
pub fn codes(start: Position, line: impl IntoIterator<Item = Move>) -> Vec<u32> {
    // The board alone says all that a code needs, and is far quicker to move on.
    let mut board = *start.board();
    let step = |mv: Move| {
        let code = code_on(&board, mv);
        board[mv.to().index()] = match mv.origin() {
            Origin::Board(from) => {
                board[from.index()].take().map(|piece| piece.promoted_if(mv.is_promotion()))
            }
            // No code has a colour.
            Origin::Hand(kind) => Some(Piece::new(Color::Black, kind)),
        };
        code
    };
    line.into_iter().map(step).collect()
}

#[inline(always)]
pub fn decode(code: u32) -> PyResult<Move> {
    unpack_apery_move(code as u16).ok_or_else(|| refusal(format!("{code} is not a move")))
}

/// The move that `given` stands for in `position`, if it has only 16 bits or names the right pieces.
#[inline(always)]
pub fn decode_in(position: &Position, given: u32) -> PyResult<Move> {
    let mv = decode(given)?;
    if given >> MOVER_SHIFT != 0 && given != code(position, mv) {
        return Err(refusal(format!("{mv} is a move from another position than {position}")));
    }
    Ok(mv)
}

pub fn color(index: usize) -> PyResult<Color> {
    Color::ALL.get(index).copied().ok_or_else(|| refusal(format!("{index} is not BLACK or WHITE")))
}

pub fn square(index: usize) -> PyResult<Square> {
    Square::at(index).ok_or_else(|| refusal(format!("{index} is not a square, from 0 to 80")))
}

/// The kind that stood on the origin, which a move of 16 bits does not know.
fn mover(code: u32) -> PyResult<PieceKind> {
    let kind = Piece::in_slot(move_from_piece_type(code) as usize).map(Piece::kind);
    let kind = kind.filter(|kind| kind.promoted().is_some() || !move_is_promotion(code));
    let unknown = || refusal(format!("{code} does not name its piece: use Board.move_from_move16"));
    decode(code)?.dropped().or(kind).ok_or_else(unknown)
}

pub fn to_list<'py>(py: Python<'py>, codes: &[u32]) -> PyResult<Bound<'py, PyList>> {
    /// Making and freeing an integer costs more than generating its move, so recent ones are kept.
    static INTEGERS: Mutex<Vec<Slot>> = Mutex::new(Vec::new());
    type Slot = Option<(u32, Py<PyInt>)>;
    const SLOT_BITS: u32 = 14;
    // Allocating the list may run the collector, and so any Python code, even this.
    let Ok(mut kept) = INTEGERS.try_lock() else { return PyList::new(py, codes) };
    kept.resize_with(1 << SLOT_BITS, || None);
    let integer = |&code: &u32| match &mut kept
        [(code.wrapping_mul(0x9e37_79b9) >> (32 - SLOT_BITS)) as usize]
    {
        Some((key, integer)) if *key == code => integer.clone_ref(py),
        slot => slot.insert((code, PyInt::new(py, code).unbind())).1.clone_ref(py),
    };
    PyList::new(py, codes.iter().map(integer))
}

/// Moves, as integers. It can be iterated any number of times.
#[pyclass(module = "hisshi", frozen, sequence)]
pub struct MoveList {
    codes: Vec<u32>,
    /// For `next`, as cshogi's lists are iterators.
    taken: AtomicUsize,
}

impl MoveList {
    pub fn of(position: &Position, stage: Stage) -> Self {
        let codes = position.moves(stage).iter().map(|&mv| code(position, mv)).collect();
        Self { codes, taken: AtomicUsize::new(0) }
    }
}

#[pymethods]
impl MoveList {
    fn __len__(&self) -> usize {
        self.codes.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        to_list(py, &self.codes)?.try_iter()
    }

    fn __next__(&self) -> Option<u32> {
        self.codes.get(self.taken.fetch_add(1, Relaxed)).copied()
    }

    fn __getitem__(&self, index: isize) -> PyResult<u32> {
        let index =
            if index < 0 { self.codes.len().wrapping_add_signed(index) } else { index as usize };
        self.codes
            .get(index)
            .copied()
            .ok_or_else(|| PyIndexError::new_err("no move has that index"))
    }

    fn __repr__(&self) -> String {
        let moves = Vec::from_iter(self.codes.iter().filter_map(|&code| decode(code).ok()));
        format!("<MoveList {moves:?}>")
    }
}

/// The destination.
#[pyfunction]
pub fn move_to(r#move: u32) -> u32 {
    r#move & 127
}

/// The origin, or for a drop 80 + the piece's type.
#[pyfunction]
pub fn move_from(r#move: u32) -> u32 {
    r#move >> 7 & 127
}

/// The type of the piece that is taken, or 0.
#[pyfunction]
pub fn move_cap(r#move: u32) -> u32 {
    r#move >> CAPTURE_SHIFT & 15
}

/// The type of the piece before the move, or 0 for a drop.
#[pyfunction]
pub fn move_from_piece_type(r#move: u32) -> u32 {
    r#move >> MOVER_SHIFT & 15
}

/// Whether the piece promotes.
#[pyfunction]
pub fn move_is_promotion(r#move: u32) -> bool {
    r#move >> 14 & 1 != 0
}

/// Whether the piece comes from the hand.
#[pyfunction]
pub fn move_is_drop(r#move: u32) -> bool {
    move_from(r#move) as usize >= Square::COUNT
}

/// The index in a hand of the piece that is dropped.
#[pyfunction]
pub fn move_drop_hand_piece(r#move: u32) -> PyResult<usize> {
    let mv = decode(r#move)?;
    let index = HAND.iter().position(|&kind| mv.dropped() == Some(kind));
    index.ok_or_else(|| refusal(format!("{mv} is not a drop")))
}

/// The low 16 bits, which HCPE stores.
#[pyfunction]
pub fn move16(r#move: u32) -> u16 {
    r#move as u16
}

/// A move as PackedSfenValue stores it, or 0 for what is no move.
#[pyfunction]
pub fn move16_to_psv(move16: u32) -> u16 {
    unpack_apery_move(move16 as u16).map_or(0, pack_move)
}

/// The inverse of `move16_to_psv`.
#[pyfunction]
pub fn move16_from_psv(move16: u16) -> u16 {
    unpack_move(move16).map_or(0, pack_apery_move)
}

/// The same move on a board that is turned round.
#[pyfunction]
pub fn move_rotate(r#move: u32) -> PyResult<u32> {
    Ok(r#move >> MOVER_SHIFT << MOVER_SHIFT | u32::from(pack_apery_move(decode(r#move)?.flipped())))
}

/// As in `7g7f`.
#[pyfunction]
pub fn move_to_usi(py: Python<'_>, r#move: u32) -> PyResult<Bound<'_, PyString>> {
    Ok(match r#move {
        NONE => PyString::new(py, "None"),
        PASS => PyString::new(py, "pass"),
        _ => PyString::new(py, &decode(r#move)?.usi()),
    })
}

/// As in `7776FU`.
#[pyfunction]
pub fn move_to_csa(r#move: u32) -> PyResult<String> {
    if r#move == NONE {
        return Ok("None".to_owned());
    }
    let mv = decode(r#move)?;
    let moved = matches!(mv.origin(), Origin::Board(_)).then_some(mover(r#move)?);
    Ok(unsigned_move_text(mv, moved))
}

/// As in `７六歩(77)`. The move before it decides whether it starts with 同.
#[pyfunction]
#[pyo3(signature = (r#move, prev_move = None))]
pub fn move_to_kif(r#move: u32, prev_move: Option<u32>) -> PyResult<String> {
    let previous = prev_move.and_then(|code| unpack_apery_move(code as u16)).map(Move::to);
    Ok(kind_with_origin(mover(r#move)?, decode(r#move)?, previous))
}

/// The index of a move of `color` among dlshogi's 2187 labels.
#[pyfunction]
pub fn make_move_label(r#move: u32, color: usize) -> PyResult<usize> {
    Ok(dlshogi::move_label(decode(r#move)?, self::color(color)?))
}
