"""Talks to a USI engine, for the scripts beside this file."""

import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

DIVIDE_LINE = re.compile(r"(\S+)\s*:\s*(\d+)")
TOTAL_PREFIX = "Nodes searched:"


class Engine:
    """The conversation with a running engine."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self._name = process.args
        self._input = process.stdin
        self._output = process.stdout

    def ask(self, commands: str, last_prefix: str) -> list[str]:
        """The answer to `commands`, up to and with the line that starts with `last_prefix`."""
        with suppress(BrokenPipeError):  # The read below reports a dead engine.
            self._input.write(commands + "\n")
            self._input.flush()
        lines = []
        for line in self._output:
            lines.append(line.strip())
            if line.startswith(last_prefix):
                return lines
        raise SystemExit(
            f"{self._name!r} ended without `{last_prefix}` after:\n{commands}"
        )

    def fresh_search(self, position: str, limits: str) -> list[str]:
        """The answer to the `position` command and `go limits`, in a new game."""
        self.ask("usinewgame\nisready", "readyok")
        return self.ask(f"{position}\ngo {limits}", "bestmove")

    def perft(self, sfen: str, depth: int) -> tuple[list[str], int]:
        """The root moves that the engine lists, and its total."""
        *lines, total = self.ask(
            f"position sfen {sfen}\ngo perft {depth}", TOTAL_PREFIX
        )
        moves = [match[1] for match in map(DIVIDE_LINE.fullmatch, lines) if match]
        return moves, int(total.removeprefix(TOTAL_PREFIX))


@contextmanager
def running(path: str, options: Mapping[str, object] | None = None) -> Iterator[Engine]:
    """The engine at `path`, ready, and on one thread unless `options` say otherwise."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            path, stdin=pipe, stdout=pipe, text=True, errors="replace"
        )
    except OSError as error:
        raise SystemExit(f"cannot start {path}: {error.strerror}") from None
    try:
        engine = Engine(process)
        engine.ask("usi", "usiok")
        settings = {"Threads": 1, "USI_Hash": 16, **(options or {})}
        lines = [
            f"setoption name {name} value {value}" for name, value in settings.items()
        ]
        engine.ask("\n".join([*lines, "isready"]), "readyok")
        yield engine
    finally:
        process.kill()
        process.wait()
