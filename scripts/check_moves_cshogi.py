#!/usr/bin/env python3
"""Compares a USI engine's legal moves with cshogi's, on positions from seeded random games."""

import argparse
import random
import sys
from collections.abc import Iterator

import cshogi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from usi_perft import running

MAX_PLIES = 400
MAX_DIFFERENCES = 20


def positions(count: int, seed: int) -> Iterator[tuple[str, list[str], bool]]:
    """`count` different positions: the SFEN, cshogi's sorted moves, and whether it is in check."""
    rng = random.Random(seed)
    board = cshogi.Board()
    seen: set[int] = set()
    while len(seen) < count:
        moves = list(board.legal_moves)
        if board.zobrist_hash() not in seen:
            seen.add(board.zobrist_hash())
            yield board.sfen(), sorted(map(cshogi.move_to_usi, moves)), board.is_check()
        if not moves or board.move_number > MAX_PLIES:
            board.reset()
            continue
        # Uniform choice empties the hands at once. Favouring captures keeps drops in play.
        captures = [move for move in moves if cshogi.move_cap(move)]
        board.push(rng.choice(captures if captures and rng.random() < 0.25 else moves))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="an engine that answers `go perft 1`")
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.positions < 1:
        parser.error("--positions must be at least 1")

    compared = moves = checks = differences = 0
    with running(args.engine) as engine:
        for sfen, expected, in_check in positions(args.positions, args.seed):
            listed, total = engine.perft(sfen, 1)
            compared += 1
            moves += len(expected)
            checks += in_check
            if sorted(listed) != expected or total != len(expected):
                differences += 1
                missing = sorted(set(expected) - set(listed))
                extra = sorted(set(listed) - set(expected))
                print(
                    f"{sfen}: {total} moves for {len(expected)}, {missing=}, {extra=}"
                )
                if differences == MAX_DIFFERENCES:
                    break
    print(
        f"{compared} positions ({checks} in check), {moves} moves, {differences} differences"
    )
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
