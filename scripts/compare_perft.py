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

from usi_perft import Engine, running

MODES = ["count", "list", "play"]
HISSHI = "Hisshi"
TWO_THREADS = "two threads"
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

# No run takes more than a few seconds, so that all programs meet the same state of the machine.
BENCHES = {
    "count": [START_5, MIDDLE_4, MOST_MOVES_3],
    "list": [START_5, MIDDLE_4, MOST_MOVES_3],
    "play": [START_5, MIDDLE_3, MOST_MOVES_3],
}
THREAD_BENCHES = [START_6, MIDDLE_4, MOST_MOVES_3]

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


def take_turn(name: str, run: Runner, bench: Bench, mode: str) -> float | None:
    best = math.inf
    end = time.monotonic() + MIN_SECONDS_PER_TURN
    while time.monotonic() < end:
        result = run(bench, mode)
        if result is None:
            if name.startswith(HISSHI) or name == TWO_THREADS:
                raise SystemExit(f"{name} failed on {bench.name}")
            return None
        milliseconds, nodes = result
        if nodes != bench.nodes:
            raise SystemExit(
                f"{name} counts {nodes} on {bench.name}, not {bench.nodes}"
            )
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


def print_threads(times: Times) -> None:
    rows = []
    for (bench, _), best in times.items():
        one, two = best[HISSHI], best[TWO_THREADS]
        rows.append(
            [
                f"{bench.name}, depth {bench.depth}",
                f"{one:.2f}",
                f"{two:.2f}",
                f"{one / two:.2f}x",
            ]
        )
    print_table(["position", "one thread", TWO_THREADS, "speed-up"], rows)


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
    args = parser.parse_args()
    peers = [name for name, _ in args.peer + args.usi_peer]
    hisshi = partial(run_command, [args.hisshi])
    runners: dict[str, Runner] = {HISSHI: hisshi}
    for code_path in args.code_paths:
        runners[f"{HISSHI}, {code_path}"] = partial(hisshi, code_path=code_path)
    ours = list(runners)
    if args.rounds < 1 or len({*ours, *peers}) != len(ours) + len(peers):
        parser.error("--rounds must be at least 1, and each program needs its own name")

    two_threads = partial(run_command, [args.hisshi, "--threads", "2"])
    times: Times = {
        (bench, mode): {} for mode in args.leaves for bench in BENCHES[mode]
    }
    thread_times: Times = {(bench, "count"): {} for bench in THREAD_BENCHES}
    with ExitStack() as engines:
        for name, path in args.peer:
            runners[name] = partial(run_command, [path])
        for name, path in args.usi_peer:
            runners[name] = partial(run_usi, engines.enter_context(running(path)))
        try:
            for round_number in range(1, args.rounds + 1):
                print(f"round {round_number} of {args.rounds}", file=sys.stderr)
                measure(runners, times)
                measure({HISSHI: hisshi, TWO_THREADS: two_threads}, thread_times)
        except OSError as error:
            raise SystemExit(error) from None
    print(
        "Times are in milliseconds. In brackets: the fastest peer's time over this one.\n"
    )
    print_peers(times, ours, peers)
    print()
    print_threads(thread_times)


if __name__ == "__main__":
    main()
