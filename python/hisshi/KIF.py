"""cshogi's parser and exporter for KIF. `hisshi.read_records` gives more of a record."""

import re
from datetime import datetime
from typing import Any, Self

from . import _core
from ._constants import BLACK
from ._core import Board, move_to_ki2 as _move_to_ki2, move_to_kif as move_to_kif
from ._errors import ShogiError
from ._exporter import HANDICAPS, START_TIME, KakinokiExporter, Path
from ._parser import Field, ParsedGame
from .usi import parse_info

ParserException = ShogiError


class Parser(ParsedGame):
    """The main line of one game. `win` and `endgame` are None if it is unfinished."""

    HANDYCAP_SFENS = HANDICAPS
    _fields = staticmethod(_core.Parsed.kif_fields)

    names = Field[list[str | None]]()
    comments = Field[list[str | None]]()
    endgame = Field[str | None]()

    @property
    def starttime(self) -> datetime | None:
        """When the game started, if a header gives at least the day."""
        fields: list[Any] = [
            int(one) for one in re.findall(r"\d+", self.var_info.get(START_TIME, ""))
        ]
        try:
            return datetime(*fields[:6])
        except (TypeError, ValueError, OverflowError):
            return None

    @classmethod
    def _only(cls, games: list[_core.Parsed]) -> Self:
        if len(games) > 1:
            raise ShogiError(
                f"there are {len(games)} games: hisshi.read_records reads them all"
            )
        return cls(games[0])

    @classmethod
    def parse_file(cls, path: Path) -> Self:
        """The game of a file, in any encoding."""
        return cls._only(_core.parse(path, True))

    @classmethod
    def parse_str(cls, kif_str: str) -> Self:
        """The game of a text."""
        return cls._only(_core.parse(kif_str, False))


class Exporter(KakinokiExporter):
    """Writes a game: `header`, then `move` and perhaps `info` for each move, then `end`."""

    _format = "kif"

    def move(self, move: int, sec: int = 0, sec_sum: int = 0) -> None:
        """Adds a move and its seconds. The total is worked out from those."""
        self._move(move, sec, [])

    def info(self, info: str) -> None:
        """Adds a USI `info` line to the last move, as ShogiGUI's comment."""
        found, record = parse_info(info), self._game()
        sign = -1 if self._board.turn == BLACK else 1
        words = {"深さ": found.get("depth"), "ノード数": found.get("nodes")}
        if "cp" in found:
            words["評価値"] = sign * found["cp"]
        elif "mate" in found:
            words["評価値"] = (
                "+詰" if str(found["mate"]).startswith("-") == (sign < 0) else "-詰"
            )
        if "time" in found:
            words["時間"] = (
                f"{found['time'] // 60_000:02}:{found['time'] % 60_000 // 100 / 10:04.1f}"
            )
        text = "".join(
            f" {key} {value}" for key, value in words.items() if value is not None
        )
        (record.plies[-1].comments if record.plies else record.comments).append(
            "*対局" + text
        )

    def end(self, reason: str, sec: int = 0, sec_sum: int = 0) -> None:
        """Ends the game by resign, win, draw, sennichite, illegal_win, illegal_lose or time_up."""
        self._end_for(reason, sec)


def board_to_bod(board: Board) -> str:
    """The position as a diagram."""
    return board.to_bod()


def move_to_bod(move: int, board: Board) -> str:
    """The next move of `board` as books print it."""
    return _move_to_ki2(move, board)
