#!/usr/bin/env python3
"""Solves a file of problems with Hisshi and with a USI mate engine, and prints a Markdown table.

Each problem gets a new process of each solver, on one thread. Both stop at the first mate that
they find. Times are the processor time of the process, which other load disturbs least, and a
problem that is not solved counts for the time that was spent on it. The limit is by the clock, so
under load it buys less processor time: a search that reaches it counts for the whole limit. cshogi
replays every line.
"""

import argparse
import json
import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cshogi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from usi_perft import running

NO_LINE = {"nomate", "timeout", "notimplemented", "none"}
# A mating line, or why there is none.
Answer = list[str] | str


@dataclass(frozen=True)
class Limits:
    seconds: int
    megabytes: int


Asker = Callable[[Limits, str], Answer]


@dataclass
class Score:
    solved: int = 0
    seconds: float = 0.0
    clock_seconds: float = 0.0


def ask_hisshi(path: str, limits: Limits, sfen: str) -> Answer:
    options = ["--timeout", str(limits.seconds), "--hash", str(limits.megabytes)]
    command = [path, "mate", sfen, "--any", "--json", *options]
    try:
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise SystemExit(f"cannot start {path}: {error.strerror}") from None
    if not run.stdout:
        raise SystemExit(f"{path} gave no answer for {sfen}: {run.stderr}")
    report = json.loads(run.stdout)
    answer: Answer = report.get("moves", report["result"])
    return answer


def ask_peer(path: str, limits: Limits, sfen: str) -> Answer:
    with running(path) as engine:
        option = f"setoption name USI_Hash value {limits.megabytes}"
        engine.ask(f"{option}\nisready", "readyok")
        go = f"position sfen {sfen}\ngo mate {limits.seconds * 1000}"
        try:
            words = engine.ask(go, "checkmate")[-1].split()[1:]
        except SystemExit:
            return "crashed"
    return words[0] if words and words[0] in NO_LINE else words


def is_mating_line(sfen: str, line: list[str]) -> bool:
    """Whether `line` is legal, is all checks, and leaves the defender nothing but drops."""
    board = cshogi.Board(sfen)
    for ply, move in enumerate(line):
        if move not in map(cshogi.move_to_usi, board.legal_moves):
            return False
        board.push_usi(move)
        if ply % 2 == 0 and not board.is_check():
            return False
    return len(line) % 2 == 1 and all(map(cshogi.move_is_drop, board.legal_moves))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(ask: Asker, limits: Limits, sfen: str, score: Score) -> str:
    """Adds one problem to `score`, and gives its three cells of the table."""
    before, started = children_seconds(), time.monotonic()
    answer = ask(limits, sfen)
    seconds, clock_seconds = children_seconds() - before, time.monotonic() - started
    if clock_seconds >= limits.seconds:
        seconds = max(seconds, limits.seconds)
    score.seconds += seconds
    score.clock_seconds += clock_seconds
    if isinstance(answer, list):
        is_sound = is_mating_line(sfen, answer)
        score.solved += is_sound
        answer = str(len(answer)) if is_sound else "wrong line"
    return f"{answer} | {seconds:.2f} | {clock_seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="lines of `SFEN ; ... ; name`")
    parser.add_argument("hisshi", help="the path of Hisshi")
    parser.add_argument("peer", help="the path of the USI mate engine")
    parser.add_argument("--seconds", type=int, default=60, help="for each problem")
    parser.add_argument("--hash", type=int, default=1024, help="megabytes")
    arguments = parser.parse_args()
    limits = Limits(arguments.seconds, arguments.hash)
    try:
        lines = arguments.problems.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise SystemExit(f"cannot read {arguments.problems}: {error}") from None

    ours, theirs = Score(), Score()
    print(
        "| problem | Hisshi: plies | seconds | clock | peer: plies | seconds | clock |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for line in map(str.strip, lines):
        if line and not line.startswith("#"):
            fields = [field.strip() for field in line.split(";")]
            sfen, name = fields[0], fields[-1]
            hisshi = measure(partial(ask_hisshi, arguments.hisshi), limits, sfen, ours)
            peer = measure(partial(ask_peer, arguments.peer), limits, sfen, theirs)
            print(f"| {name} | {hisshi} | {peer} |", flush=True)
    totals = [
        f"{score.solved} solved | {score.seconds:.2f} | {score.clock_seconds:.2f}"
        for score in (ours, theirs)
    ]
    print(f"| total | {' | '.join(totals)} |")


if __name__ == "__main__":
    main()
