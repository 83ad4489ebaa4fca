"""Times the Python module side by side with cshogi and rsshogi, as far as those are installed.

    python scripts/compare_python.py games.usi

The file has a game on each line, as `startpos moves ...`. Each figure is the best of several rounds, in
which the libraries take turns, and includes the loop that makes the calls.
"""

import argparse
import importlib
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import hisshi
import numpy as np
from hisshi import CSA, KIF, batch

Work = Callable[[], object]
BATCH = 1024
PARSING = ("parse a KIF game", "parse a CSA game")
DECODING = "decode HCPE to features"


@dataclass
class Sample:
    games: list[list[str]]
    sfens: list[str]
    texts: dict[str, list[str]]
    hcps: Any
    psfens: Any
    many: Any


def sample(lines: list[str], count: int, positions: int, seed: int) -> Sample:
    chooser, board = random.Random(seed), hisshi.Board()
    games = [line.split()[2:] for line in chooser.sample(lines, count)]
    sfens: list[str] = []
    texts: dict[str, list[str]] = {"kif": [], "csa": []}
    with tempfile.TemporaryDirectory() as folder:
        paths = {"kif": Path(folder, "game.kifu"), "csa": Path(folder, "game.csa")}
        for game in games:
            board.reset()
            with KIF.Exporter(paths["kif"]) as kif, CSA.Exporter(paths["csa"]) as csa:
                kif.header(["black", "white"], datetime.now(UTC))
                csa.info(names=["black", "white"])
                for usi in game:
                    move, seconds = board.push_usi(usi), chooser.randrange(60)
                    kif.move(move, seconds)
                    csa.move(move, seconds)
                    sfens.append(board.sfen())
                kif.end("resign")
                csa.endgame("%TORYO")
            for name, path in paths.items():
                texts[name].append(path.read_text("utf-8"))
    chooser.shuffle(sfens)
    many = np.resize(
        batch.encode(sfens, hisshi.HuffmanCodedPosAndEval), positions // BATCH * BATCH
    )
    sfens = sfens[:5000]
    hcps, psfens = (
        batch.encode(sfens)["hcp"],
        batch.encode(sfens, hisshi.PackedSfen)["sfen"],
    )
    return Sample(games, sfens, texts, list(hcps), list(psfens), many)


def loop(statement: str, items: Iterable[object], **names: object) -> tuple[Work, int]:
    """`statement` for each `x` of `items`, with no call of ours around it."""
    scope = {**names, "items": list(items)}
    exec(f"def work():\n for x in items: {statement}", scope)  # noqa: S102
    return scope["work"], len(scope["items"])  # type: ignore[return-value, arg-type]


def replay(board: Any, push: Any, games: list[list[Any]]) -> tuple[Work, int]:
    def work() -> None:
        pop = board.pop
        for game in games:
            for move in game:
                push(move)
            for _ in game:
                pop()

    return work, sum(map(len, games))


def like_cshogi(name: str, data: Sample) -> Iterator[tuple[str, tuple[Work, int]]]:
    top, dlshogi, kif, csa = (
        importlib.import_module(name + part)
        for part in ("", ".dlshogi", ".KIF", ".CSA")
    )
    # Few enough to stay in the cache, as the one board of a program does.
    boards, board = [top.Board(sfen) for sfen in data.sfens[:500]] * 10, top.Board()
    games = []
    for game in data.games:
        games.append([board.push_usi(usi) for usi in game])
        board.reset()
    out = np.zeros(32, np.uint8)
    first, second = (
        np.zeros((BATCH, 62, 9, 9), np.float32),
        np.zeros((BATCH, 57, 9, 9), np.float32),
    )
    yield "list the legal moves", loop("list(x.legal_moves)", boards)
    yield "push and pop", replay(player := top.Board(), player.push, games)
    yield "write SFEN", loop("x.sfen()", boards)
    yield "read SFEN", loop("b.set_sfen(x)", data.sfens, b=board)
    yield "write HCP", loop("x.to_hcp(out)", boards, out=out)
    yield "read HCP", loop("b.set_hcp(x)", data.hcps, b=board)
    yield "write PackedSfen", loop("x.to_psfen(out)", boards, out=out)
    yield "read PackedSfen", loop("b.set_psfen(x)", data.psfens, b=board)
    make = dlshogi.make_input_features
    yield (
        "dlshogi's features",
        loop("make(x, a, b)", boards, make=make, a=first[0], b=second[0]),
    )
    yield (
        PARSING[0],
        loop("parse(x).moves", data.texts["kif"], parse=kif.Parser.parse_str),
    )
    yield (
        PARSING[1],
        loop("parse(x)[0].moves", data.texts["csa"], parse=csa.Parser.parse_str),
    )

    def decode() -> None:
        rows = list(zip(first, second, strict=True))
        for part in data.many.reshape(-1, BATCH):
            if name == "hisshi":
                batch.features(part, out=(first, second), threads=1)
            else:
                for hcp, (a, b) in zip(part["hcp"], rows, strict=True):
                    board.set_hcp(hcp)
                    make(board, a, b)

    yield DECODING, (decode, len(data.many))


def rsshogi(name: str, data: Sample) -> Iterator[tuple[str, tuple[Work, int]]]:
    core, record = (
        importlib.import_module(f"{name}.{part}") for part in ("core", "record")
    )
    boards, board = [core.Board(sfen) for sfen in data.sfens[:500]] * 10, core.Board()
    games = []
    for game in data.games:
        games.append([board.push_usi(usi) for usi in game])
        board.reset()
    yield "list the legal moves", loop("x.legal_moves()", boards)
    yield "push and pop", replay(player := core.Board(), player.apply_move32, games)
    yield "write SFEN", loop("x.to_sfen()", boards)
    yield "read SFEN", loop("b.set_sfen(x)", data.sfens, b=board)
    # It is faster with bytes than with arrays.
    yield "write HCP", loop("x.to_hcp()", boards)
    yield "read HCP", loop("b.set_hcp(x)", map(bytes, data.hcps), b=board)
    yield "write PackedSfen", loop("x.to_packed_sfen()", boards)
    yield (
        "read PackedSfen",
        loop("b.set_packed_sfen(x)", map(bytes, data.psfens), b=board),
    )
    yield (
        PARSING[0],
        loop("parse(x)", data.texts["kif"], parse=record.Record.from_kif_str),
    )
    yield (
        PARSING[1],
        loop("parse(x)", data.texts["csa"], parse=record.Record.from_csa_str),
    )


def nanoseconds(works: dict[str, tuple[Work, int]], rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, (work, count) in works.items():
            start = time.perf_counter_ns()
            work()
            times[name].append((time.perf_counter_ns() - start) / count)
    return {name: min(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--games", type=int, default=200, help="how many to draw from the file"
    )
    parser.add_argument(
        "--positions",
        type=int,
        default=1 << 20,
        help="how many to decode, in one round",
    )
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    data = sample(
        arguments.file.read_text().splitlines(),
        arguments.games,
        arguments.positions,
        arguments.seed,
    )
    libraries = {"hisshi": like_cshogi, "cshogi": like_cshogi, "rsshogi": rsshogi}
    works = {
        name: dict(works_of(name, data))
        for name, works_of in libraries.items()
        if find_spec(name)
    }
    if len(works) < 2:
        raise SystemExit("neither cshogi nor rsshogi is installed")

    print(
        f"| nanoseconds to | {' | '.join(works)} | times the faster |\n|---|{'--:|' * (len(works) + 1)}"
    )
    ratios = []
    for task in works["hisshi"]:
        rivals = {name: each[task] for name, each in works.items() if task in each}
        times = nanoseconds(rivals, 1 if task == DECODING else arguments.rounds)
        peers = [taken for name, taken in times.items() if name != "hisshi"]
        if peers:
            ratio = min(peers) / times["hisshi"]
            ratios += [] if task in (*PARSING, DECODING) else [ratio]
            cells = [f"{times[name]:,.0f}" if name in times else "" for name in works]
            print(f"| {task} | {' | '.join(cells)} | {ratio:.2f} |")
    print(
        f"\nOne call: {statistics.geometric_mean(ratios):.2f} times as fast in the geometric mean."
    )


if __name__ == "__main__":
    main()
