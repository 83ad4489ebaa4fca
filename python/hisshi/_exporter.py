"""What cshogi's exporters share: a record that grows by a move at a time, and is written when it ends."""

import os
import warnings
from collections.abc import Sequence
from datetime import datetime
from typing import BinaryIO, Self

from . import _core
from ._core import Board, Ply, Record
from ._errors import ShogiError

Path = str | os.PathLike[str]

HANDICAPS = dict(_core.handicaps())
START_TIME = "開始日時"


class RecordExporter:
    """A game is written at its ending, when the next one starts, or when the file is closed."""

    _format: str
    _separator = b"\n"
    _file: BinaryIO | None = None
    _record: Record | None = None

    def _open(self, path: Path, mode: str, encoding: str) -> None:
        self.close()
        self._file, self._encoding = open(path, "ab" if mode == "a" else "wb"), encoding  # noqa: SIM115

    def _begin(
        self, start: Board | str | None, names: Sequence[str | None] | None
    ) -> Record:
        if self._file is None:
            raise ShogiError("the exporter has no open file")
        self._write()
        self._board = Board(
            start.sfen()
            if isinstance(start, Board)
            else start and start.removeprefix("sfen ")
        )
        self._record = Record(self._board)
        self._record.names = [name or "" for name in names or ("", "")]
        return self._record

    def _game(self) -> Record:
        return self._record or self._begin(None, None)

    def _move(self, move: int, seconds: float | None, comments: list[str]) -> None:
        plies = self._game().plies
        self._board.push(move)
        plies.append(Ply(move, seconds=seconds, comments=comments))

    def _end(self, ending: str, seconds: float | None) -> None:
        plies = self._game().plies
        plies.append(Ply(ending=ending, seconds=seconds))
        try:
            self._write()
        except ShogiError:
            plies.pop()
            raise

    def _write(self) -> None:
        if self._record is None or self._file is None:
            return
        try:
            content = _core.record_bytes(self._record, self._format, self._encoding)
        except ShogiError as error:
            if self._file.tell():
                raise
            content, self._encoding = (
                _core.record_bytes(self._record, self._format, "utf-8"),
                "utf-8",
            )
            warnings.warn(f"{self._file.name} is in UTF-8: {error}", stacklevel=4)
        self._file.write(self._separator * bool(self._file.tell()) + content)
        self._file.flush()
        self._record = None

    def close(self) -> None:
        """Writes any game that has not ended, and closes the file."""
        if self._file is not None:
            try:
                self._write()
            finally:
                self._file.close()
                self._file = self._record = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()


class KakinokiExporter(RecordExporter):
    """What KIF and KI2 share."""

    def __init__(self, path: Path | None = None) -> None:
        if path:
            self.open(path)

    def open(self, path: Path) -> None:
        """Starts a file: in UTF-8 if its name ends in `u`, as `.kifu` does, and otherwise in Shift_JIS."""
        self._open(
            path,
            "w",
            "utf-8"
            if os.fspath(path).lower().endswith((".kifu", ".ki2u"))
            else "shift_jis",
        )

    def header(
        self,
        names: Sequence[str | None],
        starttime: datetime | None = None,
        handicap: Board | str | None = None,
    ) -> None:
        """Starts a game, from a board, an SFEN or the name of a handicap. It starts now by default."""
        start = (
            HANDICAPS.get(handicap, handicap) if isinstance(handicap, str) else handicap
        )
        self._begin(start, names).headers[START_TIME] = (
            f"{starttime or datetime.now():%Y/%m/%d %H:%M:%S}"
        )

    def _end_for(self, reason: str, seconds: float | None) -> None:
        self._game()
        endings = {
            "resign": "%TORYO",
            "win": "%KACHI",
            "draw": "%JISHOGI",
            "sennichite": "%SENNICHITE",
            "illegal_win": f"%{'-+'[self._board.turn]}ILLEGAL_ACTION",
            "illegal_lose": "%ILLEGAL_MOVE",
            "time_up": "%TIME_UP",
        }
        if reason not in endings:
            raise ShogiError(
                f"the reason is {reason!r}, not one of {', '.join(endings)}"
            )
        self._end(endings[reason], seconds)
