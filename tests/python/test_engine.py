"""The engine in the process, and the `hisshi` program that the wheel installs."""

import _thread
import re
import signal
import sysconfig
import threading
from collections.abc import Callable
from pathlib import Path

import hisshi
import pytest
from hisshi import Board, ShogiError, usi

PROGRAM = next(Path(sysconfig.get_path("scripts")).glob("hisshi*"))
MANUAL = Path(__file__).parents[2] / "docs"
MATE_IN_THREE = "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1"
MICROCOSMOS = "g1+P1k1+P+P+L/1p3P3/+R+p2pp1pl/1NNsg+p2+R/+b+nL+P1+p3/1P3ssP1/2P1+Ps2N/4+P1P1L/+B5G1g b - 1"


def test_analysis_gives_lines_and_repeats_exactly() -> None:
    lines = hisshi.analyse("startpos moves 7g7f", nodes=5000, multipv=3)
    assert [line.rank for line in lines] == [1, 2, 3]
    assert [
        line.pv for line in hisshi.analyse("startpos moves 7g7f", nodes=5000, multipv=3)
    ] == [line.pv for line in lines]
    (mate,) = hisshi.analyse(Board("4k4/9/4P4/9/9/9/9/9/4K4 b G 1"), depth=3)
    assert (hisshi.move_to_usi(mate.move), mate.mate) == ("G*5b", 1)
    assert hisshi.analyse("startpos", nodes=1)[0].move in Board().legal_moves
    assert (
        hisshi.analyse(
            "startpos", on_line=lambda line: line.depth >= 3, options={"PvInterval": 0}
        )[0].depth
        >= 3
    )


def test_options_reach_the_evaluation() -> None:
    sfen = "4k4/9/9/9/9/9/9/9/4K4 b P 1"
    assert 100 <= hisshi.evaluate(sfen, options={"EvalFile": "<material>"}) < 130
    with pytest.raises(ShogiError, match="unknown option"):
        hisshi.Analyser({"Nothing": True})
    with pytest.raises(ShogiError, match="missing"):
        hisshi.evaluate(sfen, options={"EvalFile": "missing.net"})
    with pytest.raises(ShogiError, match="needs nodes"):
        hisshi.analyse(sfen)


def test_mates_perft_and_reviews() -> None:
    mate = hisshi.solve_mate(MATE_IN_THREE)
    assert mate and (len(mate.moves), mate.is_shortest) == (3, True)
    assert hisshi.solve_mate("startpos").verdict == "no mate"
    assert hisshi.solve_mate(MICROCOSMOS, nodes=1000).verdict == "unknown"
    assert hisshi.perft(Board(), 4) == 719_731
    review = hisshi.review(
        "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b 1 moves G*4b", nodes=2000
    )
    assert review.to_dict()["moves"][0]["better"] == ["G*5b"]
    assert (
        "▲５二金" in review.annotated("ja").to_text("kif")
        and "<title>" in review.to_html()
    )


@pytest.mark.parametrize(
    "endless",
    [
        lambda: hisshi.analyse("startpos", depth=200),
        lambda: hisshi.solve_mate(MICROCOSMOS, megabytes=1),
        lambda: hisshi.perft("startpos", 11, threads=1),
        lambda: hisshi.review(
            "startpos moves" + " 5i5h 5a5b 5h5i 5b5a" * 2, nodes=2_000_000, threads=1
        ),
    ],
    ids=["analyse", "solve_mate", "perft", "review"],
)
def test_long_work_lets_other_threads_run_and_stops_at_ctrl_c(
    endless: Callable[[], object],
) -> None:
    # A job in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        endless()
    timer.join()
    assert hisshi.analyse("startpos", nodes=100)


def test_the_installed_program_is_native_and_plays_a_game() -> None:
    assert not PROGRAM.read_bytes().startswith(b"#!")
    board, listener = Board(), usi.InfoListener()
    with usi.Engine(PROGRAM) as engine:
        assert engine.name and engine.name.startswith("Hisshi")
        engine.setoption("USI_OwnBook", False)
        engine.isready()
        engine.usinewgame()
        while not board.is_game_over() and not board.is_draw():
            engine.position([hisshi.move_to_usi(move) for move in board.history])
            best, _ = engine.go(nodes=[3000, 100][board.turn], listener=listener)
            if best in ("resign", "win"):
                break
            assert board.push_usi(best) and listener.pv and listener.pv[0] == best
        assert board.move_number > 20
        engine.position(sfen=MATE_IN_THREE)
        assert len(engine.go_mate(10_000).split()) == 3


def test_an_engine_that_dies_is_an_error() -> None:
    with usi.Engine(PROGRAM) as engine, pytest.raises(EOFError):
        assert engine.proc
        engine.proc.kill()
        engine.isready()


@pytest.mark.parametrize("page", ["python.md", "ja/python.md"])
def test_the_manuals_examples_run(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    hisshi.write_records(
        "game.kif", [hisshi.Record("startpos moves 7g7f 3c3d 8h2b+ 3a2b")]
    )
    Path("train.hcpe").write_bytes(
        (MANUAL.parent / "tests/data/data-v1.hcpe").read_bytes()
    )
    examples = re.findall(
        r"```python\n(.*?)```", (MANUAL / page).read_text("utf-8"), re.DOTALL
    )
    exec("\n".join(examples), {})  # noqa: S102
    assert Path("review.html").exists() and Path("study.kif").exists()
