"""cshogi's parser and exporter for KI2. `hisshi.read_records` gives more of a record."""

from ._core import move_to_ki2 as move_to_ki2
from ._exporter import KakinokiExporter
from .KIF import Parser as Parser


class Exporter(KakinokiExporter):
    """Writes a game: `header`, then `move` for each move, then `end`."""

    _format = "ki2"

    def move(self, move: int, comment: str | None = None) -> None:
        """Adds a move."""
        self._move(move, None, (comment or "").splitlines())

    def end(self, reason: str) -> None:
        """Ends the game by resign, win, draw, sennichite, illegal_win, illegal_lose or time_up."""
        self._end_for(reason, None)
