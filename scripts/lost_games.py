#!/usr/bin/env python3
"""Finds the move that lost each game of a match, and which pruning rule hid a better one."""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from usi_perft import Engine, running

# A move is suspect if the score was above LEVEL, and two moves later has fallen by FALL.
LEVEL = -300
FALL = 300
# A deep search must find another move better by this much.
GAIN = 150
MATE = 30_000
SCORED_MOVE = re.compile(r"^([+-])\d{4}[A-Z]{2}\nT.*(?:\n'\*\* (-?\d+))?", re.MULTILINE)

# Each rule, eased as far as its options allow. The controls change the tree and ease nothing.
EASED: dict[str, dict[str, int]] = {
    "nothing": {},
    "control: aspiration window 21": {"aspiration_window": 21},
    "control: aspiration window 23": {"aspiration_window": 23},
    "LMP": {"lmp_base": 160, "lmp_growth": 40, "lmp_improving_growth": 40},
    "LMR": {"lmr_base": 0, "lmr_scale": 400, "lmr_improving_scale": 300},
    "LMR at the root": {"lmr_root": 6000},
    "RFP": {"rfp_per_depth": 140, "rfp_improving": 0, "rfp_min_margin": 80},
    "NMP": {"nmp_margin": 600, "nmp_margin_per_depth": 5, "nmp_reduction": 3},
    "futility": {
        "futility_margin": 340,
        "futility_per_depth": 240,
        "futility_all_margin": 300,
        "futility_all_per_depth": 240,
    },
    "SEE pruning": {"see_quiet_per_depth": 70, "see_capture_per_depth": 500},
    "history pruning": {"history_pruning_per_depth": 3000},
    "policy pruning": {"policy_pruning_base": 72, "bad_drop_max_depth": 0},
}


@dataclass
class Mistake:
    position: str
    played: str
    better: str = ""


def search(engine: Engine, position: str, limits: str) -> tuple[str, int]:
    """The move and the score of a fresh search."""
    lines = engine.fresh_search(position, limits)
    unit, score = re.findall(r" score (cp|mate) (-?\d+)", "\n".join(lines))[-1]
    mate = -MATE if score.startswith("-") else MATE
    return lines[-1].split()[1], int(score) if unit == "cp" else mate


def position_command(hisshi: str, record: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.csa"
        path.write_text(record, encoding="utf-8")
        command = [hisshi, "convert", str(path), "--to", "usi"]
        return subprocess.check_output(command, text=True)


def lost_records(state: Path, name: str) -> Iterator[tuple[str, str | None]]:
    """The record of each game that `name` lost, and the sign of its side."""
    try:
        lines = state.read_text(encoding="utf-8").splitlines()
    except (OSError, UnicodeError) as error:
        raise SystemExit(f"cannot read {state}: {error}") from None
    for number, line in enumerate(lines[1:], 2):
        try:
            game = json.loads(line)
            record, loser = (
                game["record"],
                {"black": "-", "white": "+"}.get(game["winner"]),
            )
        except (ValueError, KeyError, TypeError):
            raise SystemExit(f"{state}, line {number}: not a game of a match") from None
        if f"\nN{loser}{name}\n" in record:
            yield record, loser


def suspects(hisshi: str, state: Path, name: str) -> Iterator[Mistake]:
    """From each game that `name` lost, its last move before the score fell."""
    for record, loser in lost_records(state, name):
        # The record's scores are Black's.
        scores = [
            (ply, int(score) if loser == "+" else -int(score))
            for ply, (side, score) in enumerate(SCORED_MOVE.findall(record))
            if side == loser and score
        ]
        plies = [
            ply
            for (ply, score), (_, later) in zip(scores, scores[2:], strict=False)
            if score > LEVEL and later < min(score - FALL, LEVEL)
        ]
        if plies:
            start, moves = position_command(hisshi, record).split(" moves ")
            *before, played = moves.split()[: plies[-1] + 1]
            yield Mistake(" ".join([start, "moves", *before]), played)


def is_confirmed(engine: Engine, mistake: Mistake, nodes: int) -> bool:
    mistake.better, best = search(engine, mistake.position, f"nodes {nodes}")
    if mistake.better == mistake.played:
        return False
    limits = f"nodes {nodes // 2} searchmoves {mistake.played}"
    return search(engine, mistake.position, limits)[1] <= best - GAIN


def report(label: str, engine: Engine, mistakes: list[Mistake], nodes: int) -> None:
    moves = [(it, search(engine, it.position, f"nodes {nodes}")[0]) for it in mistakes]
    found = sum(move == it.better for it, move in moves)
    repeated = sum(move == it.played for it, move in moves)
    print(f"{label}: the better move {found}, the mistake {repeated}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hisshi", help="built with --features tune")
    parser.add_argument("state", type=Path, help="the -state file of the match")
    parser.add_argument("--name", default="hisshi", help="the loser's, in the match")
    parser.add_argument("--nodes", type=int, default=80_000, help="a move in the match")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    options: dict[str, object] = {"USI_OwnBook": "false", "USI_Hash": 32}
    options.update(option.partition("=")[::2] for option in args.option)

    with running(args.hisshi, options) as engine:
        if not any(" lmp_base " in line for line in engine.ask("usi", "usiok")):
            raise SystemExit(f"{args.hisshi} was built without --features tune")
        falls = list(suspects(args.hisshi, args.state, args.name))
        if not falls:
            raise SystemExit(
                f"{args.state} has no game in which {args.name}'s score fell"
            )
        mistakes = [it for it in falls if is_confirmed(engine, it, 16 * args.nodes)]
        print(f"{len(falls)} falls of the score, {len(mistakes)} after a mistake")
        report("twice the nodes", engine, mistakes, 2 * args.nodes)
    for label, eased in EASED.items():
        with running(args.hisshi, {**options, **eased}) as engine:
            report(label, engine, mistakes, args.nodes)


if __name__ == "__main__":
    main()
