"""cshogi's client for any USI engine. `hisshi.Analyser` runs Hisshi without another process."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, Self

__all__ = ["Engine", "InfoListener", "MultiPVListener", "parse_info"]

Listener = Callable[[str], object] | None

_NUMBERS = {
    "depth",
    "seldepth",
    "time",
    "nodes",
    "multipv",
    "hashfull",
    "nps",
    "cp",
    "mate",
}
_QUIT_SECONDS = 10


class Engine:
    """A program that speaks USI, run in its own folder. A `listener` hears each line in both directions.

    If the program ends while an answer is due, `EOFError` is raised.
    """

    def __init__(
        self, cmd: str | os.PathLike[str], connect: bool = True, debug: bool = False
    ) -> None:
        self.cmd, self.debug = cmd, debug
        self.proc: subprocess.Popen[bytes] | None = None
        self.name: str | None = None
        if connect:
            self.connect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.quit()

    def _hear(self, line: str, listener: Listener) -> None:
        if self.debug:
            print(line)
        if listener:
            listener(line)

    def _send(self, line: str, listener: Listener) -> None:
        if self.proc is None or self.proc.stdin is None:
            raise EOFError(f"{self.cmd} is not running")
        if "\n" in line or "\r" in line:
            raise ValueError(f"a command is one line, not {line!r}")
        self._hear(line, listener)
        try:
            self.proc.stdin.write(line.encode() + b"\n")
            self.proc.stdin.flush()
        except OSError as error:
            raise EOFError(f"{self.cmd} has ended") from error

    def _ask(self, command: str, answer: str, listener: Listener) -> Iterator[str]:
        """The lines up to and including the first whose first word is `answer`."""
        self._send(command, listener)
        for raw in (self.proc and self.proc.stdout) or ():
            try:
                line = raw.decode().strip()
            except UnicodeDecodeError:
                line = raw.decode("cp932", "replace").strip()
            self._hear(line, listener)
            yield line
            if line.partition(" ")[0] == answer:
                return
        raise EOFError(f"{self.cmd} ended before it said {answer}")

    def connect(self, listener: Listener = None) -> None:
        """Starts the program, and learns its `name`."""
        path = os.path.abspath(shutil.which(self.cmd) or self.cmd)
        self.proc = subprocess.Popen(
            [path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=os.path.dirname(path),
        )
        for line in self.usi(listener):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ")

    def usi(self, listener: Listener = None) -> list[str]:
        """The lines that come before `usiok`."""
        return list(self._ask("usi", "usiok", listener))[:-1]

    def setoption(self, name: str, value: object, listener: Listener = None) -> None:
        """Sets an option."""
        text = str(value).lower() if isinstance(value, bool) else value
        self._send(f"setoption name {name} value {text}", listener)

    def isready(self, listener: Listener = None) -> None:
        """Waits for `readyok`."""
        list(self._ask("isready", "readyok", listener))

    def usinewgame(self, listener: Listener = None) -> None:
        """Announces a game."""
        self._send("usinewgame", listener)

    def position(
        self,
        moves: Sequence[str] | None = None,
        sfen: str = "startpos",
        listener: Listener = None,
    ) -> None:
        """Sets the position: `startpos` or an SFEN, with or without that word, and then `moves`."""
        start = sfen if sfen.startswith(("startpos", "sfen ")) else f"sfen {sfen}"
        self._send(
            " ".join(["position", start, *(["moves", *moves] if moves else [])]),
            listener,
        )

    def go(
        self,
        ponder: bool = False,
        btime: int | None = None,
        wtime: int | None = None,
        byoyomi: int | None = None,
        binc: int | None = None,
        winc: int | None = None,
        nodes: int | None = None,
        listener: Listener = None,
    ) -> tuple[str, str | None]:
        """Waits for the best move and the expected reply. Times are in milliseconds."""
        extra = (
            {"binc": binc, "winc": winc} if byoyomi is None else {"byoyomi": byoyomi}
        )
        limits = {"btime": btime, "wtime": wtime, **extra, "nodes": nodes}
        words = [
            f"{name} {value}" for name, value in limits.items() if value is not None
        ]
        *_, last = self._ask(
            " ".join(["go", *["ponder"] * ponder, *words]), "bestmove", listener
        )
        match last.split():
            case [_, best, "ponder", reply, *_]:
                return best, reply
            case [_, best, *_]:
                return best, None
        raise ValueError(f"{self.cmd} said bestmove with no move")

    def go_mate(self, byoyomi: int | None = None, listener: Listener = None) -> str:
        """What follows `checkmate`: the moves, `nomate` or `timeout`."""
        *_, last = self._ask(
            f"go mate {'infinite' if byoyomi is None else byoyomi}",
            "checkmate",
            listener,
        )
        return last.partition(" ")[2]

    def ponderhit(self, listener: Listener = None) -> None:
        """Tells a `go(ponder=True)` on another thread that the expected move was played."""
        self._send("ponderhit", listener)

    def stop(self, listener: Listener = None) -> None:
        """Ends a `go` on another thread."""
        self._send("stop", listener)

    def gameover(self, result: str | None = None, listener: Listener = None) -> None:
        """Tells the result: win, lose or draw."""
        self._send(f"gameover {result}" if result else "gameover", listener)

    def quit(self, listener: Listener = None) -> None:
        """Ends the program, by force if it takes more than ten seconds."""
        if self.proc is None:
            return
        with suppress(EOFError):
            self._send("quit", listener)
        with suppress(OSError), self.proc:
            with suppress(subprocess.TimeoutExpired):
                self.proc.wait(_QUIT_SECONDS)
            self.proc.kill()
        self.proc = None


def parse_info(line: str) -> dict[str, Any]:
    """The numbers of an `info` line by their names, and its `pv`. `score` is "cp" or "mate"."""
    found: dict[str, Any] = {}
    words = takewhile(lambda word: word != "string", line.split())
    for word in words:
        if word == "pv":
            found[word] = list(words)
        elif word in _NUMBERS:
            value = next(words, "")
            found[word] = int(value) if value.lstrip("+-").isdecimal() else value
            if word in ("cp", "mate"):
                found["score"] = word
    return found


class InfoListener:
    """A `listener` that keeps the last line of each first move, and then tells that of the best."""

    def __init__(self, mate_score: int = 100_000, listner: Listener = None) -> None:
        self.mate_score, self._listener = mate_score, listner
        self.bestmove: str | None = None
        self._lines: dict[str | None, dict[str, Any]] = {}

    def __call__(self, line: str) -> None:
        if self._listener:
            self._listener(line)
        match line.split():
            case ["go", *_]:
                self.listen()
            case ["bestmove", move, *_]:
                self.bestmove = move
            case ["info", *_] if (found := parse_info(line)).get("pv"):
                self._lines[found["pv"][0]] = found

    def listen(self) -> "InfoListener":
        """Forgets the last search."""
        self.bestmove, self._lines = None, {}
        return self

    @property
    def info(self) -> dict[str, Any] | None:
        """As `parse_info` gives it."""
        return self._lines.get(self.bestmove)

    @property
    def pv(self) -> list[str] | None:
        """The moves that are expected."""
        return (self.info or {}).get("pv")

    @property
    def score(self) -> int | None:
        """Centipawns for the side that searched, or `mate_score` with a sign."""
        info = self.info or {}
        if "mate" in info:
            return (
                -self.mate_score
                if str(info["mate"]).startswith("-")
                else self.mate_score
            )
        return info.get("cp")


class MultiPVListener:
    """A `listener` that keeps the last line of each rank."""

    def __init__(self, listner: Listener = None) -> None:
        self._listener = listner
        self._lines: dict[int, dict[str, Any]] = {}

    def __call__(self, line: str) -> None:
        if self._listener:
            self._listener(line)
        if line.partition(" ")[0] == "go":
            self.listen()
        elif line.startswith("info ") and "pv" in (found := parse_info(line)):
            self._lines[found.get("multipv", 1)] = found

    def listen(self) -> "MultiPVListener":
        """Forgets the last search."""
        self._lines = {}
        return self

    @property
    def info(self) -> list[dict[str, Any]]:
        """The lines as `parse_info` gives them, the best first."""
        return [self._lines[rank] for rank in sorted(self._lines)]
