"""Hisshi, a shogi engine and library. A program for cshogi runs after `import hisshi as cshogi`.

>>> import hisshi
>>> board = hisshi.Board()
>>> board.push_usi("7g7f")
73275
>>> best = hisshi.analyse(board, nodes=10_000)[0]
>>> best.move in board.legal_moves
True

`hisshi.batch` works on whole arrays. `CSA`, `KIF`, `KI2`, `dlshogi` and `usi` are cshogi's modules.
"""

from . import _core
from ._analysis import analyse as analyse, evaluate as evaluate
from ._constants import *
from ._core import (
    Analyser as Analyser,
    Board as Board,
    Book as Book,
    BookMove as BookMove,
    Line as Line,
    Mate as Mate,
    MoveList as MoveList,
    Ply as Ply,
    Record as Record,
    Review as Review,
    move16 as move16,
    move16_from_psv as move16_from_psv,
    move16_to_psv as move16_to_psv,
    move_cap as move_cap,
    move_drop_hand_piece as move_drop_hand_piece,
    move_from as move_from,
    move_from_piece_type as move_from_piece_type,
    move_is_drop as move_is_drop,
    move_is_promotion as move_is_promotion,
    move_rotate as move_rotate,
    move_to as move_to,
    move_to_csa as move_to_csa,
    move_to_usi as move_to_usi,
    parse_records as parse_records,
    perft as perft,
    read_records as read_records,
    review as review,
    rotate_sfen as rotate_sfen,
    solve_mate as solve_mate,
    write_records as write_records,
)
from ._errors import ShogiError as ShogiError

__version__ = _core.VERSION


class SvgWrapper(str):
    """The text of a picture, which a notebook shows."""

    def _repr_svg_(self) -> str:
        return self


def to_usi(move: int) -> bytes:
    """`move_to_usi`, as bytes."""
    return move_to_usi(move).encode()


def to_csa(move: int) -> bytes:
    """`move_to_csa`, as bytes."""
    return move_to_csa(move).encode()
