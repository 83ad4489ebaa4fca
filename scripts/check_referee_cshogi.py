#!/usr/bin/env python3
"""Plays the same fixed-node games under `hisshi match` and cshogi.cli, and compares them."""

import argparse
import contextlib
import io
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cshogi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from cshogi import CSA, cli  # type: ignore[import-untyped, unused-ignore]

PLIES = {"plain": 10, "repetition": 30, "checks": 50}
HASH_MB = 4
# What cshogi.cli writes for the move limit and for Black's perpetual check, and what we write.
CSHOGI_ENDINGS = {"%JISHOGI": "%MAX_MOVES", "ILLEGAL_MOVE": "%+ILLEGAL_ACTION"}


class Game(NamedTuple):
    moves: list[int]
    ending: str
    winner: int


class FixedNodeEngine(cli.Engine):  # type: ignore[misc]
    """cshogi.cli has no node limit, so each engine takes one from its name."""

    def go(self, **limits: Any) -> Any:
        return super().go(nodes=int(self.name), **limits)


def random_board(rng: random.Random, plies: int) -> cshogi.Board:
    board = cshogi.Board()
    while board.move_number <= plies:
        if board.is_game_over():
            board.reset()
        board.push(rng.choice(sorted(board.legal_moves)))
    return board


def cycle(board: cshogi.Board, checks: bool) -> list[str] | None:
    """Two moves and their reverses. With `checks`, both of Black's give check."""

    def steps(board: cshogi.Board, moves: list[str]) -> Iterator[list[str]]:
        if len(moves) == 4:
            yield moves
            return
        for move in sorted(map(cshogi.move_to_usi, board.legal_moves)):
            if len(moves) < 2 or move == moves[-2][2:] + moves[-2][:2]:
                after = board.copy()
                is_capture = cshogi.move_cap(after.push_usi(move))
                is_wanted = after.is_check() == (checks and len(moves) % 2 == 0)
                if move.isalnum() and is_wanted and not is_capture:
                    yield from steps(after, [*moves, move])

    return next(steps(board, []), None)


def goes_on(moves: list[str]) -> bool:
    board, seen = cshogi.Board(), Counter[int]()
    for move in moves:
        board.push_usi(move)
        seen[board.zobrist_hash()] += 1
    return max(seen.values()) < 4 and not board.is_game_over()


def opening(rng: random.Random, index: int) -> str:
    """Random moves. Of four openings, two go on until White can end the game by repeating."""
    kind = ["repetition", "checks", "plain", "plain"][index % 4]
    while True:
        board = random_board(rng, PLIES[kind])
        moves = list(map(cshogi.move_to_usi, board.history))
        black, white = map(sum, board.pieces_in_hand)
        # White takes a draw only if it is behind.
        if kind == "repetition" and black < white + 2:
            continue
        repeated = [] if kind == "plain" else cycle(board, kind == "checks")
        if repeated is not None and goes_on(moves := moves + (repeated * 3)[:-1]):
            return " ".join(["startpos moves", *moves])


def our_games(args: argparse.Namespace, book: Path) -> list[Game]:
    """The records are read by cshogi, so their endings must mean the same to it."""
    records = book.with_name("hisshi.csa")
    command = [args.hisshi, "match", "-each", f"cmd={args.engine}", "restart=on"]
    command += [f"option.USI_Hash={HASH_MB}", "option.USI_OwnBook=false"]
    command += ["-openings", f"file={book}"]
    command += ["-rounds", args.rounds, "-maxmoves", args.maxmoves, "-csaout", records]
    for nodes in args.nodes:
        command += ["-engine", f"name={nodes}", f"nodes={nodes}"]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return [
        Game(g.moves, g.endgame, g.win) for g in CSA.Parser.parse_file(str(records))
    ]


def their_game(args: argparse.Namespace, book: Path, number: int) -> Game:
    record = book.with_name(f"cshogi-{number}.csa")
    options = {"USI_Hash": HASH_MB, "MaxMovesToDraw": args.maxmoves}
    options["USI_OwnBook"] = "false"
    with contextlib.redirect_stdout(io.StringIO()):
        tally = cli.main(
            *[str(args.engine)] * 2,
            options1=options,
            options2=options,
            names=list(map(str, args.nodes[::-1] if number % 2 else args.nodes)),
            draw=args.maxmoves,
            opening=str(book),
            opening_index=number // 2,
            opening_moves=args.maxmoves,
            csa=str(record),
            multi_csa=True,
        )
    winner = (
        tally["black_won"] * cshogi.BLACK_WIN + tally["white_won"] * cshogi.WHITE_WIN
    )
    *lines, ending = record.read_text().splitlines()
    [game] = CSA.Parser.parse_str("\n".join(lines))
    return Game(game.moves, CSHOGI_ENDINGS.get(ending, ending), winner)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hisshi", type=Path, help="the runner")
    parser.add_argument("engine", type=Path, help="an engine that repeats its games")
    parser.add_argument("--rounds", type=int, default=20, help="pairs of games")
    parser.add_argument("--nodes", type=int, nargs=2, default=[2000, 3000])
    parser.add_argument("--maxmoves", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.hisshi, args.engine = args.hisshi.resolve(), args.engine.resolve()
    cli.Engine = FixedNodeEngine

    rng = random.Random(args.seed)
    agreed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "openings.sfen")
        lines = [opening(rng, index) for index in range(args.rounds)]
        book.write_text("\n".join(lines) + "\n")
        for number, ours in enumerate(our_games(args, book)):
            theirs = their_game(args, book, number)
            if ours == theirs:
                agreed[ours.ending] += 1
            else:
                views = [(len(g.moves), g.ending, g.winner) for g in (ours, theirs)]
                print(
                    f"game {number + 1} (moves, ending, winner): {views[0]}, not {views[1]}"
                )
    print(f"{agreed.total()} of {2 * args.rounds} games agree: {dict(agreed)}")
    return 0 if agreed.total() == 2 * args.rounds else 1


if __name__ == "__main__":
    sys.exit(main())
