//! A position, and making a move in it.

use std::hash::{Hash, Hasher};

use super::bitboard::for_squares;
use super::cpu::{Cpu, on_path};
use super::{Bitboard, CodePath, Color, Hand, Move, Origin, Piece, PieceKind, Placement, Square};
use super::{attacks, keys};

/// The board, the hands, the side to move and the move number.
///
/// A position is always playable: [`Setup`](super::Setup) and the SFEN parser refuse impossible
/// ones, and [`Position::play`] refuses illegal moves. It has no history (see
/// [`Game`](super::Game)) and no heap data. A move gives a new position, so taking the move back
/// is just using the old one. Two positions are equal when the rules would call them a repetition,
/// so the move number does not count.
#[derive(Clone, Copy)]
pub struct Position {
    pub(crate) placement: Placement,
    state: State,
}

/// Everything but the bitboards, apart so that a move copies it in one piece.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct State {
    /// What stands on each origin of a move. The kinds in hand follow the squares, as Black's.
    origins: [Option<Piece>; Move::ORIGINS],
    path: CodePath,
    kings: [Option<Square>; 2],
    turn: Color,
    move_number: u32,
    hands: [Hand; 2],
    /// The key of the board and the side to move, without the hands.
    board_key: u64,
}

impl Position {
    /// Builds a position without checking that it is possible.
    pub(super) fn assemble(
        board: &[Option<Piece>; Square::COUNT],
        occupied: Bitboard,
        hands: [Hand; 2],
        turn: Color,
        move_number: u32,
    ) -> Self {
        let board_key = if turn == Color::White { keys::TURN } else { 0 };
        let path = CodePath::active();
        let mut origins = [None; Move::ORIGINS];
        origins[..Square::COUNT].copy_from_slice(board);
        for kind in PieceKind::IN_HAND {
            origins[Move::drop_origin(kind)] = Some(Piece::new(Color::Black, kind));
        }
        let mut state =
            State { origins, path, kings: [None; 2], turn, move_number, hands, board_key };
        let (mut squares, mut key) = ([Bitboard::EMPTY; Piece::SLOTS], 0);
        for_squares!(square in occupied => {
            let content = board[square.index()];
            squares[Piece::slot(content)] |= square.into();
            key ^= keys::content(content, square);
        });
        state.board_key ^= key;
        state.kings =
            Color::ALL.map(|color| squares[Piece::new(color, PieceKind::King).index()].first());
        Self { placement: Placement::of(&squares), state }
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.state.turn
    }

    /// The number of the next move, as in SFEN: 1 at the start, and one more after every ply.
    #[inline(always)]
    pub fn move_number(&self) -> u32 {
        self.state.move_number
    }

    /// What stands on `square`.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.state.origins[square.index()]
    }

    /// The pieces that `color` holds.
    #[inline(always)]
    pub fn hand(&self, color: Color) -> Hand {
        self.state.hands[color.index()]
    }

    /// Where `color`'s king is. The attacker in a mating problem often has none.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.state.kings[color.index()]
    }

    /// The squares within two steps of `color`'s king.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn king_zone(&self, color: Color) -> Bitboard {
        self.king(color).map_or(Bitboard::EMPTY, attacks::zone)
    }

    /// The squares that hold a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.placement.occupied()
    }

    /// The squares that hold a piece of `color`.
    #[inline]
    pub fn occupied_by(&self, color: Color) -> Bitboard {
        self.placement.side(color)
    }

    /// The squares that hold `piece`. A promoted piece is a kind of its own.
    ///
    /// ```
    /// use hisshi::board::{Color, Piece, PieceKind, Position};
    ///
    /// let position = Position::start();
    /// let pawns = position.squares_of(Piece::new(Color::White, PieceKind::Pawn));
    /// assert_eq!((pawns.len(), (position.occupied_by(Color::White) - pawns).len()), (9, 11));
    /// ```
    #[inline]
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        // Kinds that move alike share their bitboards, and only the board tells them apart.
        let mut squares = self.placement.moving_like(piece);
        for square in squares {
            if self.piece_on(square) != Some(piece) {
                squares -= square.into();
            }
        }
        squares
    }

    /// The squares that the piece on `square` attacks or defends; none if it is empty.
    pub fn attacks_from(&self, square: Square) -> Bitboard {
        let Some(piece) = self.piece_on(square) else { return Bitboard::EMPTY };
        on_path!(self.code_path(), |cpu| attacks::of(cpu, piece, square, self.placement.occupied()))
    }

    /// This position, and all that follow from it, on another code path.
    #[must_use]
    pub fn with_code_path(mut self, path: CodePath) -> Self {
        self.state.path = path;
        self
    }

    #[inline(always)]
    pub(crate) fn code_path(&self) -> CodePath {
        self.state.path
    }

    /// What stands on each square, by index.
    #[inline(always)]
    pub(crate) fn board(&self) -> &[Option<Piece>; Square::COUNT] {
        &self.state.origins.as_chunks().0[0]
    }

    /// The pieces on the board.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let occupied = self.placement.occupied().into_iter();
        occupied.filter_map(|square| Some((square, self.piece_on(square)?)))
    }

    /// A Zobrist hash of the board, the hands and the side to move. It is the same in every run,
    /// but may differ in another release.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.state.board_key ^ keys::hands(self.state.hands)
    }

    /// A hash of the board and the side to move.
    #[inline(always)]
    pub(crate) fn board_key(&self) -> u64 {
        self.state.board_key
    }

    /// The piece that the legal move `mv` takes from the board or the hand, before any promotion.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Piece {
        // With no branch, as drops and other moves come in no order that a processor can predict.
        let piece = self.state.origins[mv.origin_index()].expect("a legal move starts on a piece");
        piece.claimed_by(self.turn())
    }

    /// The piece that the legal move `mv` puts on its destination.
    #[inline(always)]
    pub(crate) fn arriving(&self, mv: Move) -> Piece {
        self.mover(mv).promoted_if(mv.is_promotion())
    }

    /// The position after `mv`, which must be one of the [legal moves](Position::legal_moves).
    ///
    /// It skips the tests of [`Position::play`]. An illegal move is a bug in the caller, but never
    /// undefined behaviour: it panics, or gives a position on which other calls may panic or give
    /// wrong answers.
    ///
    /// # Panics
    ///
    /// If the side to move has no such piece to move or drop, or one of its own on the destination.
    #[inline]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        // This much keeps the pieces within one set, which bounds every table's index.
        let ours = self.occupied_by(self.turn());
        let has_piece = match mv.origin() {
            Origin::Board(from) => ours.contains(from),
            Origin::Hand(kind) => self.hand(self.turn()).has(kind),
        };
        assert!(has_piece && !ours.contains(mv.to()), "{mv} is illegal");
        self.after(mv)
    }

    /// The position after the side to move passes, as in null-move pruning; `None` in check.
    ///
    /// ```
    /// use hisshi::board::{Color, Position};
    ///
    /// let passed = Position::start().pass().unwrap();
    /// assert_eq!((passed.turn(), passed.move_number()), (Color::White, 2));
    /// ```
    pub fn pass(&self) -> Option<Self> {
        (!self.is_in_check()).then(|| self.after_pass())
    }

    /// The position after `mv`, which must be legal.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        on_path!(self.code_path(), |cpu| self.after_on(cpu, mv))
    }

    #[inline(always)]
    pub(crate) fn after_on(&self, cpu: impl Cpu, mv: Move) -> Self {
        let mut next = *self;
        self.write_after(cpu, mv, &mut next);
        next
    }

    /// Overwrites `next` with the position after `mv`, which must be legal.
    #[inline(always)]
    pub(crate) fn write_after(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        let (us, to) = (self.turn(), mv.to());
        let mut cleared = Bitboard::from(to);
        let mut key = self.state.board_key ^ keys::TURN;
        let mut hand = self.hand(us);
        // Read before the copy, or the compiler copies the state twice.
        let (captured, move_number) = (self.piece_on(to), self.move_number());
        let leaving = self.state.origins[mv.origin_index()];
        next.state = self.state;
        let arriving = match mv.origin() {
            Origin::Hand(kind) => {
                hand.remove(kind);
                Piece::new(us, kind)
            }
            Origin::Board(from) => {
                let mover = leaving.expect("a legal move starts on a piece");
                key ^= keys::content(Some(mover), from) ^ keys::content(captured, to);
                hand.capture(captured);
                cleared |= from.into();
                next.state.origins[from.index()] = None;
                if mover == Piece::new(us, PieceKind::King) {
                    next.state.kings[us.index()] = Some(to);
                }
                mover.promoted_if(mv.is_promotion())
            }
        };
        next.state.origins[to.index()] = Some(arriving);
        next.state.hands[us.index()] = hand;
        next.state.board_key = key ^ keys::content(Some(arriving), to);
        next.state.turn = !us;
        next.state.move_number = move_number.wrapping_add(1);
        next.placement = self.placement.with(cpu, cleared, arriving, to);
    }

    /// The position after the side to move, which must not be in check, passes.
    #[inline]
    pub(crate) fn after_pass(&self) -> Self {
        let mut next = *self;
        next.state.turn = !self.turn();
        next.state.board_key ^= keys::TURN;
        next.state.move_number = self.move_number().wrapping_add(1);
        next
    }

    /// The position after the side to move gets back the piece that it has just lost, in hand.
    #[cfg(feature = "engine")]
    pub(crate) fn with_returned(mut self, lost: Piece) -> Self {
        let loser = self.turn();
        self.state.hands[(!loser).index()].remove(lost.kind().unpromoted());
        self.state.hands[loser.index()].capture(Some(lost));
        self
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.state, &other.state);
        a.board_key == b.board_key
            && a.hands == b.hands
            && a.turn == b.turn
            && a.origins == b.origins
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key());
    }
}
