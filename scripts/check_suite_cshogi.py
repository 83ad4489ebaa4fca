#!/usr/bin/env python3
"""Confirms every count of a perft suite with cshogi, a generator that shares nothing with ours."""

import argparse
import sys
from pathlib import Path

import cshogi  # type: ignore[import-untyped, import-not-found, unused-ignore]


def perft(board: cshogi.Board, depth: int) -> int:
    if depth <= 1:
        return len(board.legal_moves) if depth else 1
    nodes = 0
    for move in list(board.legal_moves):
        board.push(move)
        nodes += perft(board, depth - 1)
        board.pop()
    return nodes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suite", type=Path, help="lines of `SFEN ; D1 count ; D2 count ...`"
    )
    suite: Path = parser.parse_args().suite

    checked = wrong = 0
    for number, line in enumerate(
        suite.read_text(encoding="utf-8-sig").splitlines(), 1
    ):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        sfen, *fields = line.split(";")
        for field in fields:
            depth, expected = map(int, field.strip().removeprefix("D").split())
            counted = perft(cshogi.Board(sfen.strip()), depth)
            checked += 1
            if counted != expected:
                wrong += 1
                print(
                    f"line {number}, depth {depth}: expected {expected}, cshogi counts {counted}"
                )
    print(f"{checked} counts, {wrong} wrong")
    return 1 if wrong or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
