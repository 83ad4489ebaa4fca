#!/usr/bin/env python3
"""Times Hisshi's perft beside its peers in one run, and prints Markdown tables.

The programs take turns in each round, and the best round of each counts. Start-up is left out.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import median

from usi_perft import Engine, running

MODES = ["count", "list", "play"]
HISSHI = "Hisshi"
# A short run is repeated for this long in each round, so that one hiccup does not decide it.
MIN_SECONDS_PER_TURN = 0.3


@dataclass(frozen=True)
class Bench:
    name: str
    sfen: str
    depth: int
    nodes: int


START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
MIDDLE = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1"
MOST_MOVES = "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1"
START_5 = Bench("start", START, 5, 19861490)
START_6 = Bench("start", START, 6, 547581517)
MIDDLE_3 = Bench("middle game", MIDDLE, 3, 4809015)
MIDDLE_4 = Bench("middle game", MIDDLE, 4, 516925165)
MOST_MOVES_3 = Bench("593 moves", MOST_MOVES, 3, 53393368)
MOST_MOVES_4 = Bench("593 moves", MOST_MOVES, 4, 9342410965)

# No run takes more than a few seconds, so that all programs meet the same state of the machine.
BENCHES = {
    "count": [START_5, MIDDLE_4, MOST_MOVES_3],
    "list": [START_5, MIDDLE_4, MOST_MOVES_3],
    "play": [START_5, MIDDLE_3, MOST_MOVES_3],
}
THREAD_BENCHES = [START_6, MIDDLE_4, MOST_MOVES_3, MOST_MOVES_4]

# Gives milliseconds and nodes, or None if the program lacks the mode.
Runner = Callable[[Bench, str], tuple[float, int] | None]
# Best milliseconds, by position and mode, then by program.
Times = dict[tuple[Bench, str], dict[str, float]]


def run_command(
    command: list[str], bench: Bench, mode: str, code_path: str | None = None
) -> tuple[float, int] | None:
    path, *flags = command
    arguments = [
        path,
        "perft",
        str(bench.depth),
        "--sfen",
        bench.sfen,
        "--leaves",
        mode,
        *flags,
    ]
    env = os.environ | ({"HISSHI_CODE_PATH": code_path} if code_path else {})
    result = subprocess.run(
        arguments, capture_output=True, text=True, check=False, env=env
    )
    if result.returncode != 0:
        print(
            f"{path} --leaves {mode} failed: {result.stderr.strip()}", file=sys.stderr
        )
        return None
    match = re.search(r"Time: ([\d.]+) ms\s+Nodes searched: (\d+)", result.stdout)
    if not match:
        raise SystemExit(f"{path} printed no `Time:` and `Nodes searched:` lines")
    return float(match[1]), int(match[2])


def run_usi(engine: Engine, bench: Bench, mode: str) -> tuple[float, int] | None:
    if mode != "list":
        return None
    start = time.perf_counter()
    _, nodes = engine.perft(bench.sfen, bench.depth)
    return (time.perf_counter() - start) * 1000, nodes


def run_once(name: str, run: Runner, bench: Bench, mode: str) -> float | None:
    result = run(bench, mode)
    if result is None:
        return None
    milliseconds, nodes = result
    if nodes != bench.nodes:
        raise SystemExit(f"{name} counts {nodes} on {bench.name}, not {bench.nodes}")
    return milliseconds


def take_turn(name: str, run: Runner, bench: Bench, mode: str) -> float | None:
    best = math.inf
    end = time.monotonic() + MIN_SECONDS_PER_TURN
    while time.monotonic() < end:
        milliseconds = run_once(name, run, bench, mode)
        if milliseconds is None:
            if name.startswith(HISSHI):
                raise SystemExit(f"{name} failed on {bench.name}")
            return None
        best = min(best, milliseconds)
    return best


def measure(runners: dict[str, Runner], times: Times) -> None:
    """Gives each program a turn at each entry of `times`, and keeps what is best so far."""
    for (bench, mode), best in times.items():
        for name, run in runners.items():
            milliseconds = take_turn(name, run, bench, mode)
            if milliseconds is not None:
                best[name] = min(milliseconds, best.get(name, math.inf))


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(cells)} |")


def print_peers(times: Times, ours: list[str], peers: list[str]) -> None:
    rows = []
    for (bench, mode), best in times.items():
        # A peer that can only list its leaves still counts them, so that time stands for it.
        listed = times.get((bench, "list"), {}) if mode == "count" else {}
        rivals = {name: ms for name, ms in (listed | best).items() if name in peers}
        row = [f"{bench.name}, depth {bench.depth}", mode]
        for name in ours:
            lead = f" ({min(rivals.values()) / best[name]:.2f}x)" if rivals else ""
            row.append(f"{best[name]:.1f}{lead}")
        for name in peers:
            note = "" if name in best else " (list)"
            row.append(f"{rivals[name]:.1f}{note}" if name in rivals else "-")
        rows.append(row)
    print_table(["position", "leaves", *ours, *peers], rows)


def print_threads(hisshi: str, pairs: int) -> None:
    """Uses medians: best times would compare one core's best moment with that of two at once."""

    def count(bench: Bench, threads: int) -> float:
        run = partial(run_command, [hisshi, "--threads", str(threads)])
        milliseconds = run_once(HISSHI, run, bench, "count")
        if milliseconds is None:
            raise SystemExit(f"{HISSHI} failed on {bench.name}")
        return milliseconds

    rows = []
    for bench in THREAD_BENCHES:
        runs = [(count(bench, 1), count(bench, 2)) for _ in range(pairs)]
        times = [f"{median(column):.1f}" for column in zip(*runs)]
        ratios = [one / two for one, two in runs]
        speed_up = f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
        rows.append([f"{bench.name}, depth {bench.depth}", *times, speed_up])
    print_table(["position", "one thread", "two threads", "speed-up"], rows)


def named_path(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not name or not path:
        raise argparse.ArgumentTypeError(f"expected NAME=PATH, not {text!r}")
    return name, path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hisshi", help="Hisshi's release binary")
    for flag, kind in [
        ("--peer", "a program with the command line and output of `hisshi perft`"),
        ("--usi-peer", "a USI engine, whose `go perft` is taken to list its leaves"),
    ]:
        parser.add_argument(
            flag,
            type=named_path,
            action="append",
            default=[],
            metavar="NAME=PATH",
            help=kind,
        )
    parser.add_argument("--leaves", nargs="+", choices=MODES, default=MODES)
    parser.add_argument(
        "--code-paths",
        nargs="+",
        default=[],
        metavar="NAME",
        help="also time Hisshi on these code paths",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--threads",
        action="store_true",
        help="compare two threads with one instead, in --rounds pairs of runs",
    )
    args = parser.parse_args()
    peers = [name for name, _ in args.peer + args.usi_peer]
    hisshi = partial(run_command, [args.hisshi])
    runners: dict[str, Runner] = {HISSHI: hisshi}
    for code_path in args.code_paths:
        runners[f"{HISSHI}, {code_path}"] = partial(hisshi, code_path=code_path)
    ours = list(runners)
    if args.rounds < 1 or len({*ours, *peers}) != len(ours) + len(peers):
        parser.error("--rounds must be at least 1, and each program needs its own name")

    if args.threads:
        print_threads(args.hisshi, args.rounds)
        return

    times: Times = {
        (bench, mode): {} for mode in args.leaves for bench in BENCHES[mode]
    }
    with ExitStack() as engines:
        for name, path in args.peer:
            runners[name] = partial(run_command, [path])
        for name, path in args.usi_peer:
            runners[name] = partial(run_usi, engines.enter_context(running(path)))
        for round_number in range(1, args.rounds + 1):
            print(f"round {round_number} of {args.rounds}", file=sys.stderr)
            measure(runners, times)
    print(
        "Times are in milliseconds. In brackets: the fastest peer's time over this one.\n"
    )
    print_peers(times, ours, peers)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        raise SystemExit(error) from None
