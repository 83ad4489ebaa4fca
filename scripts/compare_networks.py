#!/usr/bin/env python3
"""Gives Hisshi and YaneuraOu the same nn.bin, and compares their evaluations and search speed."""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from usi_perft import Engine, running

START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
TWO_PIECE_HANDICAP = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"
BENCH_POSITIONS = Path(__file__).parent.parent / "src/engine/bench-positions.txt"
GAME_PLIES = 200


def random_positions(hisshi: Engine, count: int) -> Iterator[str]:
    """Positions of seeded random games, as they follow `position sfen`."""
    rng = random.Random(1)
    game: list[str] = []
    for _ in range(count):
        if not game:
            game = [rng.choice([START, START, TWO_PIECE_HANDICAP]), "moves"]
        yield " ".join(game)
        moves, _ = hisshi.perft(" ".join(game), 1)
        game = [*game, rng.choice(moves)] if moves and len(game) < GAME_PLIES else []


def compare_evaluations(hisshi: Engine, peer: Engine, count: int) -> bool:
    values, differences = set(), 0
    for position in random_positions(hisshi, count):
        ours = hisshi.ask(f"position sfen {position}\neval", "eval = ")[-1]
        theirs = peer.ask(f"position sfen {position}\ne", "eval = ")[-1]
        values.add(ours)
        if ours != theirs:
            differences += 1
            print(f"{position}: {ours}, but YaneuraOu's {theirs}")
    print(
        f"{count} positions, {len(values)} different values, {differences} differences"
    )
    return differences == 0


def search(engine: Engine, sfen: str, milliseconds: int) -> tuple[int, int]:
    """The nodes and the milliseconds of a fresh search."""
    lines = engine.fresh_search(f"position sfen {sfen}", f"movetime {milliseconds}")
    nodes, time = re.findall(r" nodes (\d+) .*time (\d+)", "\n".join(lines))[-1]
    return int(nodes), int(time)


def compare_speed(engines: dict[str, Engine], milliseconds: int) -> None:
    """The engines take turns on each position, so that a busy moment costs them alike."""
    results: dict[str, list[tuple[int, int]]] = {name: [] for name in engines}
    for sfen in BENCH_POSITIONS.read_text().splitlines():
        for name, engine in engines.items():
            results[name].append(search(engine, sfen, milliseconds))
    speeds = {
        name: 1000 * sum(nodes for nodes, _ in rows) / sum(time for _, time in rows)
        for name, rows in results.items()
    }
    for name, speed in speeds.items():
        print(f"{name}: {speed:.0f} nodes/s, {speed / speeds['YaneuraOu']:.2f}x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hisshi")
    parser.add_argument("yaneuraou", help="an edition that matches the network")
    parser.add_argument("folder", type=Path, help="holds nn.bin")
    parser.add_argument(
        "--peer-folder", type=Path, help="holds YaneuraOu's twin, if it needs another"
    )
    parser.add_argument("--positions", type=int, default=5000, help="to evaluate")
    parser.add_argument("--movetime", type=int, default=500, help="0 for no search")
    args = parser.parse_args()
    options = {"EvalDir": args.folder.resolve(), "USI_Hash": 64, "PvInterval": 0}
    peer_options = options | {
        "EvalDir": (args.peer_folder or args.folder).resolve(),
        "BookFile": "no_book",
        "NetworkDelay": 0,
        "NetworkDelay2": 0,
    }
    with (
        running(args.hisshi, options | {"USI_OwnBook": "false"}) as hisshi,
        running(args.yaneuraou, peer_options) as peer,
    ):
        agree = compare_evaluations(hisshi, peer, args.positions)
        if args.movetime > 0:
            compare_speed({"Hisshi": hisshi, "YaneuraOu": peer}, args.movetime)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
