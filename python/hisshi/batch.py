"""Whole arrays of positions in one call, on all cores or on `threads`.

`data` is an array of one dimension, of HuffmanCodedPos, HuffmanCodedPosAndEval, PackedSfen or
PackedSfenValue. A bad position raises `ShogiError` with its index.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, dlshogi
from ._analysis import analysers
from ._constants import HuffmanCodedPos
from ._core import Board
from ._errors import ShogiError

__all__ = ["decode", "encode", "evaluate", "features", "legal_masks", "move_labels"]

_Planes = NDArray[Any]


def _position_field(dtype: np.dtype[Any]) -> str:
    for name in dtype.names or ():
        if name in ("hcp", "sfen") and dtype[name] == HuffmanCodedPos["hcp"]:
            return name
    raise TypeError(f"the dtype has no field hcp or sfen of 32 bytes: {dtype}")


def _rows(
    data: NDArray[np.void], threads: int | None
) -> tuple[NDArray[np.uint8], bool, int | None]:
    field = _position_field(data.dtype)
    if data.ndim != 1:
        raise ShogiError(f"the data has {data.ndim} dimensions, not one")
    return data[field], field == "sfen", threads


def decode(data: NDArray[np.void], *, threads: int | None = None) -> list[str]:
    """Each position's SFEN, at move 1."""
    return _core.decode(_rows(data, threads))


def encode(
    positions: Iterable[Board | str],
    dtype: DTypeLike = HuffmanCodedPos,
    *,
    threads: int | None = None,
) -> NDArray[np.void]:
    """An array of `dtype` with these boards or SFENs. Its other fields are 0."""
    field = _position_field(np.dtype(dtype))
    packed = np.frombuffer(
        _core.encode(list(positions), field == "sfen", threads), np.uint8
    )
    data = np.zeros(len(packed) // 32, dtype)
    data[field] = packed.reshape(-1, 32)
    return data


def features(
    data: NDArray[np.void],
    *,
    dtype: DTypeLike = np.float32,
    out: tuple[_Planes, _Planes] | None = None,
    threads: int | None = None,
) -> tuple[_Planes, _Planes]:
    """dlshogi's two inputs, of the shapes (n, 62, 9, 9) and (n, 57, 9, 9), as float32 or uint8.

    They take 38 KB a position as float32. Give `out` to fill the same two arrays for each batch.
    """
    rows, states = _rows(data, threads), dlshogi.FEATURES2_NUM
    shapes = [(len(data), count, 9, 9) for count in (dlshogi.FEATURES1_NUM, states)]
    first, second = out or (np.empty(shapes[0], dtype), np.empty(shapes[1], dtype))
    if [first.shape, second.shape] != shapes or not (
        first.flags.c_contiguous and second.flags.c_contiguous
    ):
        raise ShogiError(
            f"out must have the shapes {shapes[0]} and {shapes[1]}, in C order"
        )
    if first.dtype != second.dtype or first.dtype not in (np.float32, np.uint8):
        raise TypeError("the features must both be float32, or both uint8")
    if not (first.flags.writeable and second.flags.writeable) or np.may_share_memory(
        first, second
    ):
        raise ShogiError("out must be two separate arrays that can be written")
    _core.features(rows, (first, second), states)
    return first, second


def move_labels(data: NDArray[np.void]) -> NDArray[np.int64]:
    """dlshogi's label for the move of each HuffmanCodedPosAndEval or PackedSfenValue."""
    rows, labels = _rows(data, 1), np.empty(len(data), np.int64)
    _core.move_labels(
        rows, data["move" if rows[1] else "bestMove16"].astype(np.uint16), labels
    )
    return labels


def legal_masks(
    data: NDArray[np.void], *, threads: int | None = None
) -> NDArray[np.bool_]:
    """For each position, which of dlshogi's 2187 labels are legal moves."""
    masks = np.zeros((len(data), dlshogi.MOVE_LABELS_NUM), np.bool_)
    _core.legal_masks(_rows(data, threads), masks)
    return masks


def evaluate(
    data: NDArray[np.void],
    *,
    options: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> NDArray[np.int32]:
    """The network's centipawns for each side to move, with no search. `options` are those of USI."""
    scores = np.empty(len(data), np.int32)
    workers = analysers(options, max(1, min(threads or 1024, os.cpu_count() or 1)))
    _core.evaluations(_rows(data, threads), workers, scores)
    return scores
