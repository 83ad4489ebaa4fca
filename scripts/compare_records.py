#!/usr/bin/env python3
"""Checks that tsshogi reads records as Hisshi does, and that it, cshogi and Kifu-for-JS read what Hisshi writes."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import cshogi  # type: ignore[import-untyped, import-not-found, unused-ignore]
from cshogi import CSA, KI2, KIF

FORMATS = {
    ".kif": "kif",
    ".kifu": "kif",
    ".ki2": "ki2",
    ".ki2u": "ki2",
    ".csa": "csa",
    ".jkf": "jkf",
    ".sfen": "usi",
}
WRITTEN = ["kif", "ki2", "csa", "jkf", "usi"]
MAX_PLIES = 250

# Answers each line [peer, format, text] with the main line, and tsshogi's nodes, or with an error.
PEERS = """
const t = require(process.argv[1]), {JKFPlayer} = require(process.argv[2]);
const square = ({x, y}) => x + " abcdefghi"[y];
const letter = {FU: "P", KY: "L", KE: "N", GI: "S", KI: "G", KA: "B", HI: "R"};
const usi = ({from, to, piece, promote}) =>
  (from ? square(from) : letter[piece] + "*") + square(to) + (promote ? "+" : "");
function kifuForJs(format, text) {
  try {
    const name = format.toUpperCase().slice(0, 3);
    const player = JKFPlayer["parse" + name](text), jkf = player.kifu;
    const start = player.shogi.toSFENString();
    return {start, main: jkf.moves.flatMap((node) => node.move ? usi(node.move) : [])};
  } catch (error) {
    return {error: String(error).slice(0, 200)};
  }
}
const read = {kif: t.importKIF, ki2: t.importKI2, csa: t.importCSA, jkf: t.importJKFString,
  usi: (text) => t.Record.newByUSI(text.trim())};
require("readline").createInterface(process.stdin).on("line", (line) => {
  const [peer, format, text] = JSON.parse(line);
  if (peer == "Kifu-for-JS") return console.log(JSON.stringify(kifuForJs(format, text)));
  const record = read[format](text), nodes = [];
  if (record instanceof Error) return console.log(JSON.stringify({error: record.message}));
  const main = record.moves.flatMap((node) => node.move.usi ?? []);
  record.forEach((n) => nodes.push([n.ply, n.move.usi ?? n.move.type, n.elapsedMs, n.comment]));
  console.log(JSON.stringify({start: record.initialPosition.sfen, main, nodes}));
});
"""

Game = tuple[str, list[str]]


def game_of(sfen: str, moves: list[str]) -> Game:
    """A start without its move number, spelt in one way, and the moves."""
    return cshogi.Board(sfen).sfen().rsplit(" ", 1)[0], moves


def parse_usi(line: str) -> Game:
    start, _, moves = line.strip().removeprefix("position ").partition(" moves ")
    sfen = cshogi.STARTING_SFEN if start == "startpos" else start.removeprefix("sfen ")
    return game_of(sfen, moves.split())


def read_with_cshogi(kind: str, text: str) -> Game:
    if kind == "usi":
        board = cshogi.Board()
        board.set_position(text.strip().removeprefix("position "))
        moves = board.history
        for _ in moves:
            board.pop()
        return game_of(board.sfen(), list(map(cshogi.move_to_usi, moves)))
    if kind == "csa":
        parsed = CSA.Parser.parse_str(text)[0]
    else:
        parsed = (KIF if kind == "kif" else KI2).Parser.parse_str(text)
    return game_of(parsed.sfen, list(map(cshogi.move_to_usi, parsed.moves)))


def details(record: dict[str, Any], kind: str) -> list[object]:
    """Without spacing, and without CSA's comments, of which tsshogi drops the plain ones."""
    return [
        (*facts, [] if kind == "csa" else comment.split())
        for *facts, comment in record.get("nodes", [])
    ]


def decode(data: bytes) -> str:
    for encoding in ["utf-8-sig", "cp932"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            pass
    return data.decode("euc_jp")


def random_game(rng: random.Random) -> str:
    board, moves = cshogi.Board(), list[str]()
    while len(moves) < MAX_PLIES and (legal := list(board.legal_moves)):
        board.push(move := rng.choice(legal))
        moves.append(cshogi.move_to_usi(move))
    return f"position startpos moves {' '.join(moves)} resign\n"


class Comparison:
    def __init__(self, hisshi: Path, node: "subprocess.Popen[str]") -> None:
        self.hisshi, self.node = hisshi, node
        self.tried, self.agreed = Counter[str](), Counter[str]()

    def convert(self, path: Path, kind: str) -> "subprocess.CompletedProcess[str]":
        command = [str(self.hisshi), "convert", str(path), "--to", kind]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", check=False
        )

    def read(self, kind: str, text: str, peer: str = "tsshogi") -> dict[str, Any]:
        assert self.node.stdin and self.node.stdout
        print(json.dumps([peer, kind, text]), file=self.node.stdin, flush=True)
        record: dict[str, Any] = json.loads(self.node.stdout.readline())
        if "main" in record:
            record["game"] = game_of(record["start"], record["main"])
        return record

    def count(self, check: str, path: Path, agrees: bool, detail: str = "") -> None:
        self.tried[check] += 1
        self.agreed[check] += agrees
        if not agrees:
            print(f"{path}: {check}: differs {detail.strip()}")

    def check(self, path: Path) -> None:
        kind, usi = FORMATS[path.suffix], self.convert(path, "usi")
        text = decode(path.read_bytes())
        if kind == "usi":
            same = [self.read(kind, line).get("game") for line in text.splitlines()]
            ours = list(map(parse_usi, usi.stdout.splitlines()))
            self.count("read as by tsshogi", path, same == ours, usi.stderr)
            if len(ours) != 1:
                return
        elif usi.returncode:
            self.count("read as by tsshogi", path, False, usi.stderr)
            return
        theirs, game = self.read(kind, text), parse_usi(usi.stdout)
        if kind != "usi":
            self.count("read as by tsshogi", path, theirs.get("game") == game)
        for target in WRITTEN:
            written = self.convert(path, target).stdout
            again = self.read(target, written)
            self.count(
                f"{target} read back by tsshogi", path, again.get("game") == game
            )
            if target == kind != "usi":
                same_nodes = details(again, kind) == details(theirs, kind)
                self.count(
                    "variations, times, comments and endings kept", path, same_nodes
                )
            if target != "jkf":
                self.check_cshogi(path, target, written, game)
            if target == "csa":
                target, written = "csa2.2", self.convert(path, "csa2.2").stdout
            if target != "usi":
                again = self.read(target, written, "Kifu-for-JS")
                check = f"{target} read back by Kifu-for-JS"
                self.count(
                    check, path, again.get("game") == game, again.get("error", "")
                )

    def check_cshogi(self, path: Path, kind: str, written: str, game: Game) -> None:
        # Its readers of KIF and KI2 know no diagrams, and would play the moves on the wrong board.
        if kind in ["kif", "ki2"] and "\n+---" in written:
            return
        try:
            agrees, detail = read_with_cshogi(kind, written) == game, ""
        except (AssertionError, LookupError, RuntimeError, ValueError) as error:
            agrees, detail = False, repr(error)
        self.count(f"{kind} read back by cshogi", path, agrees, detail)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hisshi", type=Path)
    parser.add_argument(
        "tsshogi", type=Path, help="the folder of the installed package"
    )
    parser.add_argument("kifu_for_js", type=Path, help="the same for json-kifu-format")
    parser.add_argument(
        "folders", type=Path, nargs="*", help="where to look for records"
    )
    parser.add_argument(
        "--random", type=int, default=0, help="how many random games to add"
    )
    arguments = parser.parse_args()
    packages = [arguments.tsshogi.resolve(), arguments.kifu_for_js.resolve()]
    command = ["node", "-e", PEERS, *map(str, packages)]
    pipe, rng = subprocess.PIPE, random.Random(1)
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as node,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for number in range(arguments.random):
            Path(scratch, f"random-{number}.sfen").write_text(random_game(rng))
        comparison = Comparison(arguments.hisshi.resolve(), node)
        for folder in [*arguments.folders, Path(scratch)]:
            for path in sorted(folder.rglob("*")):
                if path.suffix in FORMATS:
                    comparison.check(path)
    for check, tried in sorted(comparison.tried.items()):
        print(f"{comparison.agreed[check]} of {tried} {check}")
    return int(comparison.agreed != comparison.tried)


if __name__ == "__main__":
    sys.exit(main())
