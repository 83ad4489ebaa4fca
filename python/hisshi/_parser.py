"""What cshogi's parsers share."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ._core import Parsed

_T = TypeVar("_T")


class Field(Generic[_T]):
    """An attribute that is made when it is first asked for, as most programs want only the moves."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, parser: "ParsedGame", owner: type) -> _T:
        if parser is None or parser._game is None:
            raise AttributeError(self._name)
        if self._name == "moves":
            parser.moves = moves = parser._game.moves()
            return moves  # type: ignore[return-value]
        for name, value in type(parser)._fields(parser._game).items():
            parser.__dict__.setdefault(name, value)
        found: _T = parser.__dict__[self._name]
        return found


class ParsedGame:
    _fields: Callable[[Parsed], dict[str, Any]]

    sfen = Field[str]()
    moves = Field[list[int]]()
    times = Field[list[int]]()
    comment = Field[str]()
    var_info = Field[dict[str, str]]()
    win = Field[int | None]()

    def __init__(self, game: Parsed | None = None) -> None:
        self._game = game

    def __getstate__(self) -> dict[str, Any]:
        made = (
            {"moves": self.moves, **type(self)._fields(self._game)}
            if self._game
            else {}
        )
        return {**made, **self.__dict__, "_game": None}
