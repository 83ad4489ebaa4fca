"""Records, cshogi's parsers and exporters, and books."""

import pickle
from pathlib import Path

import hisshi
import pytest
from hisshi import CSA, KI2, KIF, Board, Ply, Record, ShogiError

GAME = """棋戦：杯
先手：甲
後手：乙
手数----指手---------消費時間--
   1 ７六歩(77) ( 0:03/00:00:03)
**対局 評価値 30
   2 ３四歩(33) ( 0:04/00:00:04)+
&しおり
   3 投了

変化：2手
   2 ８四歩(83)
"""
SEEDS = Path(__file__).parents[1] / "data/fuzz/record"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"]
)
def test_a_record_reads_the_same_however_it_was_saved(
    tmp_path: Path, encoding: str
) -> None:
    path = tmp_path / "game.kif"
    path.write_bytes(GAME.replace("\n", "\r\n").encode(encoding))
    (record,) = hisshi.read_records(path)
    assert (record.names, record.headers) == (["甲", "乙"], {"棋戦": "杯"})
    assert (record.moves, record.ending, record.result) == (
        [73275, 68117],
        "%TORYO",
        hisshi.WHITE_WIN,
    )
    first, second, _ = record.plies
    assert (first.seconds, first.score, second.bookmark) == (3, 30, "しおり")
    assert hisshi.move_to_usi(second.variations[0][0].move) == "8c8d"
    game = pickle.loads(pickle.dumps(KIF.Parser.parse_file(path)))
    assert (game.moves, game.times, game.win) == (
        record.moves,
        [3, 4],
        hisshi.WHITE_WIN,
    )


@pytest.mark.parametrize(
    "path", sorted(SEEDS.glob("seed-*")), ids=lambda path: path.name
)
def test_looking_at_the_plies_loses_nothing(path: Path) -> None:
    for record in hisshi.read_records(path):
        before = record.to_text("kif")
        record.plies = list(record.plies)
        assert record.to_text("kif") == before


def test_a_record_is_changed_in_place_and_checked_when_it_is_written(
    tmp_path: Path,
) -> None:
    record, path = Record("startpos moves 7g7f 3c3d"), tmp_path / "game.kif"
    record.names[0] = "甲"
    record.plies[1].variations.append(
        [
            Ply(
                Board("4k4/9/1p7/9/9/9/9/9/4K4 w - 1").move_from_usi("8c8d"),
                comments=["居飛車"],
            )
        ]
    )
    hisshi.write_records(path, [record])
    record.plies.append(Ply(ending="%TORYO"))
    hisshi.write_records(path, [record])
    text = path.read_text("cp932")
    assert all(part in text for part in ("先手：甲", "投了", "変化：2手", "*居飛車"))

    with pytest.raises(ShogiError, match="would be lost"):
        hisshi.write_records(path, [Record()])
    record.plies.insert(0, Ply(68117))
    with pytest.raises(ShogiError, match=r"3c3d.* the opponent's"):
        hisshi.write_records(path, [record], force=True)
    assert path.read_text("cp932") == text


def test_faults_name_their_place(tmp_path: Path) -> None:
    with pytest.raises(ShogiError, match="line 7: move 2"):
        KIF.Parser.parse_str(GAME.replace("３四歩", "３五歩"))
    with pytest.raises(FileNotFoundError, match=r"missing\.csa"):
        CSA.Parser.parse_file(tmp_path / "missing.csa")
    with pytest.raises(ShogiError, match="not one of kif"):
        Record().to_text("pgn")
    record = Record("startpos moves 7g7f")
    record.plies[0].variations.append(record.plies)
    with pytest.raises(ShogiError, match="nest deeper"):
        record.to_text("kif")


def test_the_parsers_know_diagrams_impasse_and_unfinished_games() -> None:
    problem = Board("4k4/9/4P4/9/9/9/9/9/9 b G 1")
    assert (
        KIF.Parser.parse_str(problem.to_bod() + "\n1 ５二金打").sfen == problem.sfen()
    )
    game = KIF.Parser.parse_str("1 ７六歩(77)\n2 持将棋")
    assert (game.endgame, game.win, game.starttime) == ("%JISHOGI", hisshi.DRAW, None)
    assert CSA.Parser.parse_str("PI\n+\n+7776FU")[0].win is None


def test_the_exporters_lose_no_game(tmp_path: Path) -> None:
    path = tmp_path / "games.csa"
    for _ in range(2):
        exporter = CSA.Exporter(path, append=True)
        exporter.info(names=["a\n%TORYO", "b"])
        exporter.move(73275, 3, "** -12")
        with pytest.raises(ShogiError, match="another position"):
            exporter.move(73275)
        del exporter
    assert [(game.scores, game.endgame) for game in CSA.Parser.parse_file(path)] == [
        ([-12], "")
    ] * 2

    with KIF.Exporter(tmp_path / "game.kif") as kif:
        kif.header(["𠮷", "乙"], handicap="香落ち")
        kif.move(68117, 5)
        kif.info("info depth 3 score cp 20 time 1200 pv 3c3d")
        with pytest.warns(UserWarning, match="is in UTF-8"):
            kif.end("illegal_win")
    (record,) = hisshi.read_records(tmp_path / "game.kif")
    assert (record.names[0], record.plies[0].score, record.result) == (
        "𠮷",
        -20,
        hisshi.BLACK_WIN,
    )

    with KI2.Exporter(tmp_path / "game.ki2") as ki2:
        ki2.move(73275, "角道")
        ki2.end("resign")
    game = KI2.Parser.parse_file(tmp_path / "game.ki2")
    assert (game.comments, game.win) == (["角道"], hisshi.BLACK_WIN)


def test_a_book_gives_its_moves_and_warns_of_damage(tmp_path: Path) -> None:
    assert hisshi.Book().probe(Board())[0].move in Board().legal_moves
    path = tmp_path / "book.db"
    path.write_text(
        f"sfen {hisshi.STARTING_SFEN}\n7g7f 3c3d 30 20 5\n7g7e none 0 0 1\n"
    )
    with pytest.warns(UserWarning, match="7g7e is illegal"):
        (entry,) = hisshi.Book(path).probe("startpos")
    assert (entry.move, entry.reply, entry.score, entry.depth, entry.count) == (
        73275,
        68117,
        30,
        20,
        5,
    )
