"""Searching and evaluating without an `Analyser` of one's own."""

import os
import threading
from collections.abc import Callable, Mapping

from ._core import Analyser, Board, Line

_last = threading.local()


def analysers(options: Mapping[str, object] | None, count: int = 1) -> list[Analyser]:
    """This thread's, which are kept while the options stay the same: loading a network is slow."""
    wanted = (os.getpid(), dict(options or {}))
    if getattr(_last, "settings", None) != wanted:
        _last.analysers, _last.settings = [], wanted
    kept: list[Analyser] = _last.analysers
    while len(kept) < count:
        kept.append(Analyser(wanted[1]))
    return kept


def analyse(
    position: Board | str,
    *,
    nodes: int | None = None,
    depth: int | None = None,
    seconds: float | None = None,
    multipv: int = 1,
    on_line: Callable[[Line], object] | None = None,
    options: Mapping[str, object] | None = None,
) -> list[Line]:
    """`Analyser.analyse` with USI `options`, and with no memory of earlier searches."""
    analyser = analysers(options)[0]
    analyser.new_game()
    return analyser.analyse(
        position,
        nodes=nodes,
        depth=depth,
        seconds=seconds,
        multipv=multipv,
        on_line=on_line,
    )


def evaluate(
    position: Board | str, *, options: Mapping[str, object] | None = None
) -> int:
    """What the network makes of a position with no search, in centipawns for the side to move."""
    return analysers(options)[0].evaluate(position)
