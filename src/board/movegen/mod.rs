//! The legal move generator.
//!
//! [`generate`] finds sets of legal destinations, straight from the pins and the checkers, and
//! hands them to a [`Sink`]. One sink writes moves to a list, one counts them, and one keeps the
//! checks; the search and perft share everything else.

mod checks;
mod count;
mod list;
mod sink;

pub(crate) use checks::CheckSquares;
pub use list::MoveList;
use sink::Sink;

use super::attacks::{self, Reach};
use super::bitboard::for_squares;
use super::cpu::{Cpu, on_path, up_to_avx2};
use super::{Bitboard, Color, Group, Move, PieceKind, Position, Square, Threats};

/// A part of the legal moves. In check, each stage holds only evasions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Every legal move: the captures, the quiet moves and the drops.
    All,
    /// Moves that take a piece.
    Captures,
    /// Moves on the board that take nothing.
    Quiets,
    /// Drops.
    Drops,
    /// Moves and drops that give check.
    Checks,
    /// Every legal move when in check, and none otherwise.
    Evasions,
}

impl Position {
    /// Every legal move, declined promotions included, in no particular order.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        self.moves(Stage::All)
    }

    /// The legal moves of one stage.
    #[inline]
    pub fn moves(&self, stage: Stage) -> MoveList {
        let mut list = MoveList::new();
        self.list_moves(stage, &self.threats(), &mut list);
        list
    }

    /// Every legal move, with the position that it leads to.
    pub fn children(&self) -> impl Iterator<Item = (Move, Position)> {
        self.legal_moves().into_iter().map(|mv| (mv, self.after(mv)))
    }

    /// Whether the side to move can move. If it cannot, it has lost.
    pub fn has_legal_move(&self) -> bool {
        on_path!(self.code_path(), |cpu| self.count_moves(cpu) != 0)
    }

    /// Replaces the contents of `list` with the moves of `stage`.
    pub(crate) fn list_moves(&self, stage: Stage, threats: &Threats, list: &mut MoveList) {
        if stage == Stage::Checks {
            up_to_avx2!(self.code_path(), |cpu| self.list_checks_on(cpu, threats, list));
        } else {
            on_path!(self.code_path(), |cpu| self.list_moves_on(cpu, stage, threats, list));
        }
    }

    #[inline(always)]
    fn list_checks_on<C: Cpu>(&self, cpu: C, threats: &Threats, list: &mut MoveList) {
        let mut writer = list::Writer::new(list, None::<C>);
        generate(cpu, self, Stage::All, threats, &mut checks::Filter::new(cpu, self, &mut writer));
        writer.finish();
    }

    /// For any stage but the checks.
    #[inline(always)]
    pub(super) fn list_moves_on(
        &self,
        cpu: impl Cpu,
        stage: Stage,
        threats: &Threats,
        list: &mut MoveList,
    ) {
        let mut writer = list::Writer::new(list, (stage == Stage::Quiets).then_some(cpu));
        generate(cpu, self, stage, threats, &mut writer);
        writer.finish();
    }

    /// Adds to `list` the drops of a side that is not in check: a pawn's on the first set of empty
    /// squares, and the other kinds' on the second.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn add_drops(&self, cpu: impl Cpu, targets: [Bitboard; 2], list: &mut MoveList) {
        let mut writer = list::Writer::after(list, Some(cpu));
        drops(cpu, self, targets, &mut writer);
        writer.finish();
    }

    #[inline(always)]
    pub(super) fn count_moves(&self, cpu: impl Cpu) -> u32 {
        let mut counter = count::Counter::new(cpu);
        generate(cpu, self, Stage::All, &self.threats(), &mut counter);
        counter.total()
    }
}

#[inline(always)]
fn generate(
    cpu: impl Cpu,
    position: &Position,
    stage: Stage,
    threats: &Threats,
    sink: &mut impl Sink,
) {
    let (us, placement) = (position.turn(), &position.placement);
    let vacant = !placement.occupied();
    let (mut move_targets, mut drop_targets, moves_pieces, drops_pieces) = match stage {
        Stage::Captures => (placement.side(!us), vacant, true, false),
        Stage::Quiets => (vacant, vacant, true, false),
        Stage::Drops => (vacant, vacant, false, true),
        Stage::Evasions if !threats.in_check() => return,
        Stage::All | Stage::Checks | Stage::Evasions => (!placement.side(us), vacant, true, true),
    };
    let mut movers = placement.side(us);

    if let Some(king) = position.king(us) {
        movers -= king.into();
        if moves_pieces {
            king_moves(cpu, position, king, move_targets, sink);
        }
        if threats.in_check() {
            let mut checkers = threats.checkers.into_iter();
            // Only the king can answer a double check.
            let (Some(checker), None) = (checkers.next(), checkers.next()) else { return };
            drop_targets = attacks::between(king, checker);
            move_targets &= drop_targets | threats.checkers;
        }
        if moves_pieces && movers.meets(threats.blockers) {
            pinned_moves(cpu, position, king, movers & threats.blockers, move_targets, sink);
            movers -= threats.blockers;
        }
    }
    if stage == Stage::Captures {
        movers &= placement.sliders() | move_targets.within_a_step(us);
    }
    if moves_pieces {
        free_moves(cpu, position, movers, move_targets, sink);
    }
    if drops_pieces && !position.hand(us).is_empty() {
        drops(cpu, position, [drop_targets; 2], sink);
    }
}

#[inline(always)]
fn king_moves(
    cpu: impl Cpu,
    position: &Position,
    king: Square,
    targets: Bitboard,
    sink: &mut impl Sink,
) {
    let steps = attacks::ring(king) & targets;
    if !steps.is_empty() {
        let occupied = position.placement.occupied() - king.into();
        let safe = position.safe_squares(cpu, (king, !position.turn()), steps, occupied);
        sink.piece_moves(king, Reach::new(safe, Bitboard::EMPTY), Bitboard::FULL);
    }
}

#[inline(always)]
fn pinned_moves(
    cpu: impl Cpu,
    position: &Position,
    king: Square,
    pinned: Bitboard,
    targets: Bitboard,
    sink: &mut impl Sink,
) {
    for from in pinned {
        let content = position.piece_on(from);
        let Some(piece) = content else { continue };
        let attacked = attacks::of(cpu, piece, from, position.placement.occupied());
        sink.piece_moves(
            from,
            Reach::of(content, from),
            attacked & targets & attacks::ray(king, from),
        );
    }
}

/// The moves to `targets` of `movers`, which holds neither the king nor a pinned piece.
#[inline(always)]
fn free_moves(
    cpu: impl Cpu,
    position: &Position,
    movers: Bitboard,
    targets: Bitboard,
    sink: &mut impl Sink,
) {
    let (us, placement) = (position.turn(), &position.placement);
    let occupied = placement.occupied();
    let reach = |from| Reach::of(position.piece_on(from), from);

    let pawns = movers & placement.group(Group::Pawns);
    let pawn_reach = Reach::new(!Bitboard::far_ranks(us, 1), Bitboard::promotion_zone(us));
    sink.pawn_moves(us, pawn_reach, pawns.advanced(us) & targets);

    for_squares!(from in movers - pawns - placement.sliders() => {
        sink.piece_moves(from, reach(from), targets)
    });
    for_squares!(from in movers & placement.group(Group::Lances) => {
        sink.piece_moves(from, reach(from), targets & attacks::ranks_reached(from, occupied))
    });
    // The ring is for horses and dragons: it lies outside the reach of a bishop or a rook.
    for_squares!(from in movers & placement.group(Group::DiagonalSliders) => {
        let attacked = attacks::bishop(cpu, from, occupied) | attacks::ring(from);
        sink.piece_moves(from, reach(from), targets & attacked)
    });
    for_squares!(from in movers & placement.group(Group::StraightSliders) => {
        let attacked = attacks::rook(cpu, from, occupied) | attacks::ring(from);
        sink.piece_moves(from, reach(from), targets & attacked)
    });
}

#[inline(always)]
fn drops(
    cpu: impl Cpu,
    position: &Position,
    [for_pawns, targets]: [Bitboard; 2],
    sink: &mut impl Sink,
) {
    let us = position.turn();
    let hand = position.hand(us);
    let alive =
        |kind: PieceKind, squares: Bitboard| squares - Bitboard::far_ranks(us, kind.dead_ranks());

    if hand.has(PieceKind::Pawn) {
        let mut squares = alive(PieceKind::Pawn, for_pawns) & position.files_without_pawn(us);
        // Only the square in front of the enemy king can be a pawn-drop mate.
        if let Some(king) = position.king(!us)
            && let Some(front) = (squares & attacks::unblocked(!us, PieceKind::Pawn, king)).first()
            && position.is_pawn_drop_mate(cpu, king, front)
        {
            squares -= front.into();
        }
        sink.drops(PieceKind::Pawn, squares);
    }
    if hand.has(PieceKind::Lance) {
        sink.drops(PieceKind::Lance, alive(PieceKind::Lance, targets));
    }
    if hand.has(PieceKind::Knight) {
        sink.drops(PieceKind::Knight, alive(PieceKind::Knight, targets));
    }
    sink.drops_of_each(hand.unrestricted_kinds(), targets);
}

impl Position {
    #[inline(always)]
    pub(crate) fn files_without_pawn(&self, color: Color) -> Bitboard {
        (self.placement.group(Group::Pawns) & self.placement.side(color)).files_without()
    }
}
