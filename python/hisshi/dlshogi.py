"""The inputs and the move labels of dlshogi's networks. `hisshi.batch` makes them for whole arrays."""

from ._core import (
    make_input_features as make_input_features,
    make_move_label as make_move_label,
)

FEATURES1_NUM = 62
FEATURES2_NUM = 57
MOVE_LABELS_NUM = 27 * 81


def use_nyugyoku_features(use: bool) -> None:
    """Sets `FEATURES2_NUM` to 119, which includes what each side lacks for a declaration, or to 57."""
    global FEATURES2_NUM
    FEATURES2_NUM = 119 if use else 57
