"""Whole arrays give what one call for each position does."""

import random

import hisshi
import numpy as np
import pytest
from hisshi import Board, ShogiError, batch, dlshogi


@pytest.fixture(scope="module")
def boards() -> list[Board]:
    chooser, board = random.Random(1), Board()
    found: list[Board] = []
    while len(found) < 700:
        if board.is_game_over() or board.move_number > 150:
            board.reset()
        found.append(board.copy())
        board.push(chooser.choice(sorted(board.legal_moves)))
    return found


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("is_psv", [False, True])
def test_each_function_agrees_with_the_board(
    boards: list[Board], is_psv: bool, threads: int
) -> None:
    dtype = hisshi.PackedSfenValue if is_psv else hisshi.HuffmanCodedPosAndEval
    data = batch.encode(boards, dtype, threads=threads)
    assert (
        data == batch.encode((board.sfen() for board in boards), dtype, threads=threads)
    ).all()
    moves = [hisshi.move16(min(board.legal_moves)) for board in boards]
    data["move" if is_psv else "bestMove16"] = (
        [hisshi.move16_to_psv(move) for move in moves] if is_psv else moves
    )
    data, boards, moves = data[::-1], boards[::-1], moves[::-1]

    out = (
        np.ones((len(data), 62, 9, 9), np.float32),
        np.ones((len(data), 57, 9, 9), np.float32),
    )
    batch.features(data, out=out, threads=threads)
    assert all(
        (a == b).all()
        for a, b in zip(out, batch.features(data, dtype=np.uint8), strict=True)
    )
    sfens, masks = (
        batch.decode(data, threads=threads),
        batch.legal_masks(data, threads=threads),
    )
    labels, scores = batch.move_labels(data), batch.evaluate(data, threads=threads)
    first, second = np.empty((62, 9, 9), np.float32), np.empty((57, 9, 9), np.float32)
    for index, board in enumerate(boards):
        dlshogi.make_input_features(board, first, second)
        assert (out[0][index] == first).all() and (out[1][index] == second).all()
        assert sfens[index].split()[:3] == board.sfen().split()[:3]
        legal = sorted(
            dlshogi.make_move_label(move, board.turn) for move in board.legal_moves
        )
        assert list(np.flatnonzero(masks[index])) == legal
        assert labels[index] == dlshogi.make_move_label(moves[index], board.turn)
        assert scores[index] == hisshi.evaluate(board)


def test_an_empty_array_gives_empty_results() -> None:
    data = batch.encode([], hisshi.PackedSfenValue)
    results = (
        batch.decode(data),
        *batch.features(data),
        batch.legal_masks(data),
        batch.move_labels(data),
        batch.evaluate(data),
    )
    assert [len(result) for result in results] == [0] * 6


def test_a_fault_is_named_with_its_index(boards: list[Board]) -> None:
    data = batch.encode(boards, hisshi.HuffmanCodedPosAndEval)
    with pytest.raises(ShogiError, match="position 0: 0 is not a move"):
        batch.move_labels(data)
    with pytest.raises(ShogiError, match="shapes"):
        batch.features(data, out=batch.features(data[:5]))
    with pytest.raises(TypeError, match="no field hcp or sfen"):
        batch.decode(data["eval"])
    data["hcp"][500] = 255
    with pytest.raises(ShogiError, match="position 500: its bits are not a position"):
        batch.legal_masks(data)
    with pytest.raises(ShogiError, match="position 1: it lacks a king"):
        batch.encode(["startpos", "4k4/9/9/9/9/9/9/9/9 b G 1"])
