"""The board, where it is right and cshogi is not, and what cshogi lacks."""

import copy
import pickle
from collections.abc import Callable
from xml.etree import ElementTree

import hisshi
import numpy as np
import pytest
from hisshi import KI2, Board, ShogiError, dlshogi

OPENING = "startpos moves 7g7f 3c3d 8h2b+ 3a2b B*4e"


def played(line: str) -> Board:
    board = Board()
    board.set_position(line)
    return board


def test_moves_are_cshogis_integers() -> None:
    board = played(OPENING)
    assert board.history == [73275, 68117, 5595914, 13895946, 10911]
    assert [hisshi.move_to_csa(move) for move in board.history[2:]] == [
        "8822UM",
        "3122GI",
        "0045KA",
    ]
    assert board.pop() == 10911
    board.push(np.int16(10911))
    assert KI2.move_to_ki2(board.move_from_usi("6a5b"), board) == "△５二金右"


def test_rotation_keeps_a_large_hand() -> None:
    assert (
        hisshi.rotate_sfen("k8/9/9/9/9/9/9/9/K8 w 10Pn 7")
        == "8k/9/9/9/9/9/9/9/8K b N10p 7"
    )


def test_legal_moves_can_be_used_again() -> None:
    moves = Board().legal_moves
    assert len(moves) == len(list(moves)) == len(set(moves)) == 30
    assert 73275 in moves
    assert [next(moves), next(moves), moves[-1]] == [moves[0], moves[1], moves[29]]


def test_only_legal_moves_are_legal() -> None:
    board = Board()
    assert board.is_legal(73275) and board.is_legal(7739)
    assert not any(
        board.is_legal(move) for move in (0, 129, 73275 | 1 << 14, 7739 | 2 << 16)
    )
    assert [
        board.push_usi(text) for text in ("7g7f+", "6i5h+", "7g7e", "resign", "")
    ] == [0] * 5
    assert board.history == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda board: board.push(0), "0 is not a move"),
        (lambda board: board.push(68117), "3c3d is illegal in .* the opponent's"),
        (lambda board: board.push(7739 | 2 << 16), "from another position"),
        (lambda board: board.pop_pass(), "not a pass"),
        (lambda board: board.piece(81), "not a square"),
        (lambda board: board.king_square(2), "not BLACK or WHITE"),
        (lambda board: board.drop_move(0, hisshi.KING), "no hand holds"),
        (lambda board: board.set_sfen("9/9 b - 1"), "2 ranks"),
        (
            lambda board: board.set_position("startpos moves 7g7e"),
            "move 1, 7g7e, is illegal",
        ),
        (lambda board: board.set_pieces([1] * 81, ([0] * 7, [0] * 7)), "81 pawns"),
        (lambda board: board.set_hcp(np.zeros(32, np.uint8)), "not a position"),
        (lambda board: board.set_psfen(bytes(31)), "there are 31"),
        (lambda board: board.to_hcp(np.zeros(31, np.uint8)), "there are 31"),
        (lambda board: board.to_hcp(np.zeros(64, np.uint8)[::2]), "one block"),
        (lambda board: board.to_hcp(np.zeros(32, object)), "one block"),
        (lambda board: board.to_hcp(np.frombuffer(bytes(32), np.uint8)), "read-only"),
        (
            lambda board: board.piece_planes(np.zeros((27, 9, 9), np.float32)),
            "at least 28",
        ),
        (
            lambda board: dlshogi.make_input_features(
                board, *np.zeros((2, 62, 9, 9), np.float32)
            ),
            "57 or 119",
        ),
        (lambda board: hisshi.move_to_csa(7739), "does not name its piece"),
    ],
)
def test_bad_input_raises_and_changes_nothing(
    call: Callable[[Board], object], cause: str
) -> None:
    board = Board()
    with pytest.raises(ShogiError, match=cause):
        call(board)
    assert board.sfen() == hisshi.STARTING_SFEN


def test_other_faults_have_pythons_exceptions() -> None:
    with pytest.raises(IndexError):
        Board().pop()
    with pytest.raises(TypeError, match="float32"):
        Board().piece_planes(np.zeros((28, 9, 9)))  # type: ignore[arg-type]


def test_a_packed_position_is_read_from_any_buffer() -> None:
    board, data = played(OPENING), np.zeros(2, hisshi.HuffmanCodedPosAndEval)
    board.to_hcp(data[1]["hcp"])
    row = data[1]["hcp"]
    for source in (
        row,
        data[1],
        data[1:],
        np.asarray(data[1]),
        bytes(row),
        bytearray(row),
        row.repeat(2)[::2],
    ):
        again = Board()
        again.set_hcp(source)
        assert again.zobrist_hash() == board.zobrist_hash()


def test_repetition_needs_four_occurrences() -> None:
    board, seen = Board(), []
    for usi in ["5i5h", "5a5b", "5h5i", "5b5a"] * 3:
        board.push_usi(usi)
        seen.append((board.is_draw(), board.is_draw(occurrences=2)))
    assert seen == [(0, 0)] * 3 + [(0, 1)] * 8 + [(1, 1)]

    board = played(
        "sfen 8k/9/9/9/9/9/9/9/K6R1 b - 1 moves 2i1i" + " 1a2a 1i2i 2a1a 2i1i" * 3
    )
    assert board.is_draw() == hisshi.REPETITION_WIN
    assert board.move_is_draw(board.pop()) == hisshi.REPETITION_LOSE
    board = played("sfen 8k/9/9/9/9/9/9/9/K8 b P 1 moves P*1b 1a1b 9i9h 1b2a 9h9i 2a1a")
    assert board.is_draw() == hisshi.REPETITION_INFERIOR


def test_short_mates_are_exact() -> None:
    board = Board("3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1")
    assert board.mate_move_in_1ply() == 0
    board.push(board.mate_move(3))
    assert board.is_mate(2) and not board.is_mate(0)
    # From a distance, which cshogi misses.
    assert hisshi.move_to_usi(
        Board("7nk/7p1/7G1/9/9/9/9/9/K8 b L 1").mate_move_in_1ply()
    ) in ("L*1b", "L*1c")


def test_a_board_is_copied_pickled_and_drawn() -> None:
    board = played(OPENING)
    board.push_pass()
    for twin in (
        board.copy(),
        copy.deepcopy(board),
        pickle.loads(pickle.dumps(board)),
        Board(board=board),
    ):
        assert (twin.sfen(), twin.history) == (board.sfen(), board.history)
        twin.pop_pass()
    assert board.peek() == hisshi.MOVE_PASS
    texts = [element.text for element in ElementTree.fromstring(board._repr_svg_())]
    assert (texts.count("歩"), texts.count("角")) == (18, 2)
    assert board.to_svg(board.history[0], scale=2)._repr_svg_().count("<rect") == 3
