#!/usr/bin/env python3
"""Runs a match on Linux, and says what share of its CPU time went to the runner itself."""

import argparse
import os
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="hisshi match ...")
    command: list[str] = parser.parse_args().command
    if not command:
        parser.error("give the command of a match")

    with subprocess.Popen(command) as runner:
        # Until it is reaped, a process's own time can be told from its children's.
        os.waitid(os.P_PID, runner.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{runner.pid}/stat").read_text().rpartition(")")[2].split()
    user, system, *children = (int(n) / os.sysconf("SC_CLK_TCK") for n in fields[11:15])
    own, engines = user + system, sum(children)
    if runner.returncode == 0 and engines > 0:
        share = own / (own + engines)
        print(f"runner {own:.2f} s, engines {engines:.2f} s: {share:.2%}")
    return runner.returncode


if __name__ == "__main__":
    sys.exit(main())
