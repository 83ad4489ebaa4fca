#!/usr/bin/env python3
"""Runs GPSShogi's gpsusi on one thread, for a fixed time a move.

It takes at least a second for an ordinary `go`, so this uses its `byoyomi_extension`.
It resigns when so short a time runs out with no sound move, and is then asked again.
"""

import argparse
import subprocess
import sys

SECOND_TRY_MS = 2000
ANSWERS = {"usi": "usiok", "isready": "readyok"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpsusi")
    parser.add_argument("milliseconds", type=int)
    args = parser.parse_args()
    pipe = subprocess.PIPE
    engine = subprocess.Popen(
        [args.gpsusi, "-N", "1"], stdin=pipe, stdout=pipe, text=True, bufsize=1
    )

    def ask(command: str, answer: str) -> str:
        """Passes on all that comes before the answer."""
        print(command, file=engine.stdin)
        for line in engine.stdout or ():
            if line.startswith(answer):
                return line.strip()
            print(line, end="")
        sys.exit("gpsusi ended")

    def think(position: str, time: int) -> str:
        go = f"go byoyomi {time} byoyomi_extension {time}"
        return ask(f"{position}\n{go}", "bestmove")

    position = "position startpos"
    for command in map(str.strip, sys.stdin):
        if command.startswith("position"):
            position = command
        elif command.startswith("go"):
            answer = think(position, args.milliseconds)
            if answer == "bestmove resign":
                answer = think(position, SECOND_TRY_MS)
            print(answer, flush=True)
        elif command in ANSWERS:
            print(ask(command, ANSWERS[command]), flush=True)
        else:
            print(command, file=engine.stdin)
        if command == "quit":
            return


if __name__ == "__main__":
    main()
