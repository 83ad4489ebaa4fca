"""cshogi's parser and exporter for CSA. `hisshi.read_records` gives more of a record."""

from collections.abc import Mapping, Sequence
from typing import Self

from . import _core
from ._core import Board
from ._exporter import Path, RecordExporter
from ._parser import Field, ParsedGame

COLOR_SYMBOLS = ["+", "-"]


class Parser(ParsedGame):
    """One game. `scores` are for Black, and `win` is None if the game is unfinished."""

    _fields = staticmethod(_core.Parsed.csa_fields)

    names = Field[list[str]]()
    ratings = Field[list[float]]()
    scores = Field[list[int]]()
    comments = Field[list[str]]()
    endgame = Field[str]()

    @classmethod
    def parse_file(cls, file: Path, encoding: str | None = None) -> list[Self]:
        """The games of a file."""
        return list(map(cls, _core.parse(file, True, encoding)))

    @classmethod
    def parse_str(cls, csa_str: str) -> list[Self]:
        """The games of a text."""
        return list(map(cls, _core.parse(csa_str, False)))

    def parse_csa_file(self, path: Path) -> None:
        """Becomes the first game of a file."""
        self.__dict__ = self.parse_file(path)[0].__dict__

    def parse_csa_str(self, csa_str: str) -> None:
        """Becomes the first game of a text."""
        self.__dict__ = self.parse_str(csa_str)[0].__dict__


class Exporter(RecordExporter):
    """Writes games: for each, `info`, then `move` for each move, then `endgame`."""

    _format = "csa"
    _separator = b"/\n"

    def __init__(
        self,
        path: Path | None = None,
        append: bool = False,
        encoding: str | None = None,
    ) -> None:
        if path:
            self.open(path, append, encoding)

    def open(
        self, path: Path, append: bool = False, encoding: str | None = None
    ) -> None:
        """Starts a file or adds to one, in "utf-8", which is the default, or in "shift_jis"."""
        self._open(path, "a" if append else "w", encoding or "utf-8")

    def info(
        self,
        init_board: Board | str | None = None,
        names: Sequence[str] | None = None,
        var_info: Mapping[str, object] | None = None,
        comment: str | None = None,
        version: str | None = None,
    ) -> None:
        """Starts a game. The version that is written is the one that the game needs."""
        record = self._begin(init_board, names)
        record.headers = {
            _core.kif_key(key): str(value) for key, value in (var_info or {}).items()
        }
        record.remarks = [
            line.removeprefix("'") for line in (comment or "").splitlines()
        ]

    def move(
        self,
        move: int,
        time: float | None = None,
        comment: str | None = None,
        sep: str = "\n",
    ) -> None:
        """Adds a move. An engine's comment is `** SCORE MOVES`. Each statement has a line of its own."""
        self._move(
            move,
            time,
            [line.removeprefix("*") for line in (comment or "").splitlines()],
        )

    def endgame(self, endgame: str, time: float | None = None) -> None:
        """Ends the game with a word such as `%TORYO`, and writes it."""
        self._end(endgame, time)
