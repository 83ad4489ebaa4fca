"""Agreement with cshogi, which must be installed, but for the differences that the manual lists.

The games are random. With HISSHI_GAMES set to a file of `startpos moves ...` lines, they are those too.
"""

import os
import random
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

import hisshi
import numpy as np
import pytest
from hisshi import CSA, KI2, KIF, batch, dlshogi

cshogi = pytest.importorskip("cshogi")
peer = {
    name: import_module(f"cshogi.{name}") for name in ("CSA", "KIF", "KI2", "dlshogi")
}

RANDOM_GAMES = int(os.environ.get("HISSHI_RANDOM_GAMES", "30"))
# The functions of moves are tried on one position in so many of a file's.
EVERY = int(os.environ.get("HISSHI_EVERY", "1"))
ENTERED = "K1+R+B+P+P+P2/GGSS1+P+P2/9/9/9/9/9/2+p+p1ssgg/2+p+p+p+b+r1k b 4P2N2L4p2n2l 1"
PROMOTED = str.maketrans({"杏": "成香", "圭": "成桂", "全": "成銀"})
ABSENT = {
    "CheckMoveList",
    "DfPn",
    "LegalMoveList",
    "OslDfPn",
    "Parser",
    "PseudoLegalMoveList",
}
MOVE_FUNCTIONS = "move_to move_from move_cap move_from_piece_type move_is_promotion move_is_drop move16 move_rotate move_to_usi move_to_csa to_usi to_csa"


def games() -> Iterator[tuple[str, list[str]]]:
    starts = [hisshi.STARTING_SFEN, ENTERED, KIF.Parser.HANDYCAP_SFENS["二枚落ち"]]
    for seed in range(RANDOM_GAMES):
        chooser, board = random.Random(seed), hisshi.Board(starts[seed % 3])
        while len(board.history) < 200 and not board.is_game_over():
            board.push(chooser.choice(sorted(board.legal_moves)))
        yield starts[seed % 3], [hisshi.move_to_usi(move) for move in board.history]
    if path := os.environ.get("HISSHI_GAMES"):
        for line in Path(path).read_text().splitlines():
            yield hisshi.STARTING_SFEN, line.split()[2:]


def boards() -> Iterator[tuple[hisshi.Board, Any, int]]:
    """Both libraries' boards before each move, but for those that an earlier game had."""
    seen: set[int] = set()
    for start, moves in games():
        ours, theirs = hisshi.Board(start), cshogi.Board(start)
        for usi in moves:
            move = ours.move_from_usi(usi)
            if (key := ours.zobrist_hash() ^ move) not in seen:
                seen.add(key)
                yield ours, theirs, move
            assert ours.push_usi(usi) == theirs.push_usi(usi) == move
        assert ours.history == theirs.history
        assert [ours.pop() for _ in moves] == [theirs.pop() for _ in moves]


def test_the_names_and_constants_are_the_same() -> None:
    for name, value in vars(cshogi).items():
        if name.startswith(("_", "SVG_")) or name in ABSENT or type(value) is type(os):
            continue
        assert (
            callable(getattr(hisshi, name))
            if callable(value)
            else getattr(hisshi, name) == value
        ), name
    missing = set(dir(cshogi.Board)) - set(dir(hisshi.Board))
    assert {name for name in missing if name[0] != "_"} == {"book_key_after"}


def test_positions_agree() -> None:
    a, b = np.zeros((2, 32), np.uint8)
    again = hisshi.Board()
    planes = [
        (np.ones((62, 9, 9), np.float32), np.ones((57, 9, 9), np.float32))
        for _ in range(2)
    ]
    for ours, theirs, _ in boards():
        sfen = theirs.sfen()
        assert sorted(ours.legal_moves) == sorted(theirs.legal_moves), sfen
        for name in ("turn", "move_number", "pieces", "pieces_in_hand"):
            assert getattr(ours, name) == getattr(theirs, name), (name, sfen)
        for name in (
            "sfen",
            "is_check",
            "is_game_over",
            "is_nyugyoku",
            "nyugyoku_result",
            "peek",
            "book_key",
        ):
            assert getattr(ours, name)() == getattr(theirs, name)(), (name, sfen)
        for form in ("hcp", "psfen"):
            getattr(ours, f"to_{form}")(a)
            getattr(theirs, f"to_{form}")(b)
            getattr(again, f"set_{form}")(b)
            assert a.data == b.data and again.zobrist_hash() == ours.zobrist_hash(), (
                sfen
            )
        dlshogi.make_input_features(ours, *planes[0])
        peer["dlshogi"].make_input_features(theirs, *planes[1])
        assert all(x.tobytes() == y.tobytes() for x, y in zip(*planes, strict=True)), (
            sfen
        )


def test_moves_agree() -> None:
    for index, (ours, theirs, move) in enumerate(boards()):
        if index % EVERY:
            continue
        sfen, short = ours.sfen(), hisshi.move16(move)
        for name in MOVE_FUNCTIONS.split():
            assert getattr(hisshi, name)(move) == getattr(cshogi, name)(move), (
                name,
                move,
            )
        psv = cshogi.move16_to_psv(short)
        assert (hisshi.move16_to_psv(short), hisshi.move16_from_psv(psv)) == (
            psv,
            short,
        )
        assert (
            move
            == ours.move_from_psv(psv)
            == ours.move_from_move16(short)
            == ours.move_from_csa(cshogi.move_to_csa(move))
        )
        if hisshi.move_is_drop(move):
            assert hisshi.move_drop_hand_piece(move) == cshogi.move_drop_hand_piece(
                move
            )
        assert dlshogi.make_move_label(move, ours.turn) == peer[
            "dlshogi"
        ].make_move_label(move, ours.turn)
        written = peer["KIF"].move_to_kif(move, ours.peek() or None).translate(PROMOTED)
        assert KIF.move_to_kif(move, ours.peek()) == written, sfen
        words = KI2.move_to_ki2(move, ours), peer["KI2"].move_to_ki2(move, theirs)
        assert (
            len({re.sub("[打左右直上寄引\u3000]", "", text) for text in words}) == 1
        ), sfen
        if all(hand[hisshi.HPAWN] < 10 for hand in ours.pieces_in_hand):
            assert hisshi.rotate_sfen(sfen) == cshogi.rotate_sfen(sfen)
        assert ours.is_draw(occurrences=2) == theirs.is_draw(), sfen
        assert set(ours.check_moves) == set(theirs.check_moves), sfen
        # cshogi misses some mates.
        assert ours.mate_move(3) or not theirs.mate_move(3), sfen
        for name in ("piece_planes", "piece_planes_rotate"):
            a, b = np.zeros((2, 28, 9, 9), np.float32)
            getattr(ours, name)(a)
            getattr(theirs, name)(b)
            assert a.tobytes() == b.tobytes(), sfen


def test_the_features_of_entering_kings_agree() -> None:
    sfens = [
        ours.sfen() for (ours, _, _), _ in zip(boards(), range(3000), strict=False)
    ]
    first, second = np.zeros((62, 9, 9), np.float32), np.zeros((119, 9, 9), np.float32)
    for module in (dlshogi, peer["dlshogi"]):
        module.use_nyugyoku_features(True)
    try:
        for sfen, ours in zip(
            sfens, batch.features(batch.encode(sfens), dtype=np.uint8)[1], strict=True
        ):
            # cshogi leaves these planes as they were.
            second.fill(0)
            peer["dlshogi"].make_input_features(cshogi.Board(sfen), first, second)
            assert (ours == second).all(), sfen
    finally:
        for module in (dlshogi, peer["dlshogi"]):
            module.use_nyugyoku_features(False)


def export(modules: dict[str, Any], folder: Path, moves: list[int]) -> None:
    folder.mkdir(exist_ok=True)
    csa, kif, ki2 = (
        modules[name].Exporter(str(folder / f"game.{name.lower()}"))
        for name in ("CSA", "KIF", "KI2")
    )
    csa.info(
        names=["a", "b"],
        var_info={"EVENT": "cup"},
        comment="black_rate:a+0f:3000.5",
        version="V2.2",
    )
    for exporter in (kif, ki2):
        exporter.header(["甲", "乙"], datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC))
    for index, move in enumerate(moves):
        csa.move(move, time=index + 1, comment=f"** {index - 50}")
        kif.move(move, index, 0)
        ki2.move(move)
    csa.endgame("%TORYO")
    kif.end("resign")
    for exporter in (csa, kif, ki2):
        exporter.close()


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_each_reads_what_either_writes(tmp_path: Path) -> None:
    ours = {"CSA": CSA, "KIF": KIF, "KI2": KI2}
    fields = {
        "CSA": "sfen moves names ratings times scores comments var_info endgame win",
        "KIF": "sfen moves names times starttime var_info endgame win",
    }
    even = (moves for start, moves in games() if start == hisshi.STARTING_SFEN)
    for index, line in enumerate(even):
        if index >= RANDOM_GAMES and index % EVERY:
            continue
        board = hisshi.Board()
        moves = [board.push_usi(usi) for usi in line]
        for writer, modules in (("ours", ours), ("theirs", peer)):
            export(modules, tmp_path / writer, moves)
            for name, names in fields.items():
                path = str(tmp_path / writer / f"game.{name.lower()}")
                a, b = (each[name].Parser.parse_file(path) for each in (ours, peer))
                a, b = (a[0], b[0]) if name == "CSA" else (a, b)
                assert a.moves == moves
                for field in names.split():
                    assert getattr(a, field) == getattr(b, field), (
                        writer,
                        name,
                        field,
                        line,
                    )
        assert KI2.Parser.parse_file(tmp_path / "ours/game.ki2").moves == moves
