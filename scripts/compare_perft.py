#!/usr/bin/env python3
"""Times Hisshi's perft beside its peers in one run, and prints Markdown tables.

The programs take turns in each round, and the best round of each counts. Start-up is left out.
"""

import argparse
import math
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
TWO_THREADS = "Hisshi on two threads"
# A short run is repeated for this long in each round, so that one hiccup does not decide it.
MIN_SECONDS_PER_TURN = 0.5


@dataclass(frozen=True)
class Bench:
    name: str
    sfen: str
    depth: int
    nodes: int


BENCHES = [
    Bench(
        "start",
        "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1",
        6,
        547581517,
    ),
    Bench(
        "middle game",
        "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1",
        4,
        516925165,
    ),
    Bench(
        "593 moves", "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1", 3, 53393368
    ),
]

# Gives milliseconds and nodes, or None if the program lacks the mode.
Runner = Callable[[Bench, str], tuple[float, int] | None]
# Best milliseconds, by position and mode, then by program.
Times = dict[tuple[Bench, str], dict[str, float]]


def run_command(
    command: list[str], bench: Bench, mode: str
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
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)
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
            if name in (HISSHI, TWO_THREADS):
                raise SystemExit(f"{name} failed on {bench.name}")
            return None
        milliseconds, nodes = result
        if nodes != bench.nodes:
            raise SystemExit(
                f"{name} counts {nodes} on {bench.name}, not {bench.nodes}"
            )
        best = min(best, milliseconds)
    return best


def measure(runners: dict[str, Runner], modes: list[str], rounds: int) -> Times:
    times: Times = {(bench, mode): {} for mode in modes for bench in BENCHES}
    for round_number in range(1, rounds + 1):
        for (bench, mode), best in times.items():
            print(
                f"round {round_number} of {rounds}: {bench.name}, {mode}",
                file=sys.stderr,
            )
            for name, run in runners.items():
                if name == TWO_THREADS and mode != modes[0]:
                    continue
                milliseconds = take_turn(name, run, bench, mode)
                if milliseconds is not None:
                    best[name] = min(milliseconds, best.get(name, math.inf))
    return times


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(cells)} |")


def print_tables(times: Times, peers: list[str]) -> None:
    against_peers, against_itself = [], []
    for (bench, mode), best in times.items():
        # A peer that can only list its leaves still counts them, so that time stands for it.
        listed = times.get((bench, "list"), {}) if mode == "count" else {}
        rivals = {name: ms for name, ms in (listed | best).items() if name in peers}
        cells = [
            f"{rivals[name]:.1f}{'' if name in best else ' (list)'}"
            if name in rivals
            else "-"
            for name in peers
        ]
        ours = best[HISSHI]
        lead = f"{min(rivals.values()) / ours:.2f}x" if rivals else "-"
        common = [f"{bench.name}, depth {bench.depth}", mode, f"{ours:.1f}"]
        against_peers.append([*common, *cells, lead])
        if two := best.get(TWO_THREADS):
            against_itself.append([*common, f"{two:.1f}", f"{ours / two:.2f}x"])
    print("Times are in milliseconds.\n")
    print_table(
        ["position", "leaves", HISSHI, *peers, "fastest peer / Hisshi"], against_peers
    )
    print()
    print_table(
        ["position", "leaves", "one thread", "two threads", "speed-up"], against_itself
    )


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
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    peers = [name for name, _ in args.peer + args.usi_peer]
    if args.rounds < 1 or len({HISSHI, TWO_THREADS, *peers}) != len(peers) + 2:
        parser.error("--rounds must be at least 1, and each program needs its own name")

    runners: dict[str, Runner] = {
        HISSHI: partial(run_command, [args.hisshi, "--threads", "1"]),
        TWO_THREADS: partial(run_command, [args.hisshi, "--threads", "2"]),
    }
    with ExitStack() as engines:
        for name, path in args.peer:
            runners[name] = partial(run_command, [path])
        for name, path in args.usi_peer:
            runners[name] = partial(run_usi, engines.enter_context(running(path)))
        try:
            print_tables(measure(runners, args.leaves, args.rounds), peers)
        except OSError as error:
            raise SystemExit(error) from None


if __name__ == "__main__":
    main()
