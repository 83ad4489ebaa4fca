#!/usr/bin/env python3
"""Writes an nn.bin with seeded pseudo-random weights, to test exactness and speed on any shape.

Its first units count material, so that a search has a normal shape, and the others add noise.
"""

import argparse
import math
import os
import random
import re
import struct
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

VERSION = 0x7AF32F16
NON_KING_INDICES = 1548
# The hash of each feature set, its king buckets, and the rows of each.
FEATURES = {
    "kp": (0x3F5717FF, 1, 1710),
    "ka2": (0x97D5765E, 1, 1791),
    "halfkp": (0x5D69D5B8, 81, 1548),
    "halfkpvm": (0x0B6B1D9A, 45, 1548),
    "halfkpe9": (0x5D69D5B8, 9 * 81, 1548),
    "halfka1": (0x5F134CB8, 81, 1710),
    "halfkahm1": (0x7F134CB8, 45, 1710),
    "halfka2": (0x5F234CB8, 81, 1629),
    "halfkahm2": (0x7F234CB8, 45, 1629),
}
# The hashes of an SFNN file, its transformer, its progress model and each stack.
SFNN_HASHES = (0x3C203B32, 0x5F134AB8, 0x6F50524F, 0x6333718A)
WORD = 0xFFFFFFFF

# Worths in thirds of a pawn. In hand, each kind has so many indices for a friend, and then an enemy.
IN_HAND = [(3, 19), (10, 5), (12, 5), (17, 5), (19, 5), (27, 3), (32, 3)]
ON_BOARD = [3, 10, 12, 17, 19, 27, 34, 32, 43]
MATERIAL = [0] + [
    sign * worth
    for worth, count in IN_HAND + [(worth, 81) for worth in ON_BOARD]
    for sign in [1] * count + [-1] * count
]
# The last hand has no spare index.
del MATERIAL[90]
# The first unit is the lead in material, and the second the deficit.
MATERIAL_UNITS = 2
# Four units of the second layer pass on each, so that a pawn is 90 with FV_SCALE 16.
COPIES, MATERIAL_WEIGHT = 4, 120
# The output for an even position.
TEMPO = 16 * 20
# Rows are stretches of one list of so many weights.
POOL = 1 << 20


@dataclass
class Shape:
    name: str
    features: str
    width: int
    first: int
    second: int
    is_sfnn: bool
    scheme: str


def parse_shape(text: str) -> Shape | None:
    name, features = text.lower().replace("-", "_"), "|".join(FEATURES)
    scheme = r"(?:_(?:hand\d{1,4}z?|(?:k\d\d?z?){2}|progress\d\d?))*"
    sizes = r"_(\d{2,4})(x2)?_(\d\d?)_(\d{2,3})"
    match = re.fullmatch(rf"(sfnn_)?({features}){sizes}({scheme})", name)
    if not match or bool(match[1]) == bool(match[4]) or (match[4] and match[7]):
        return None
    width, first, second = (int(match[group]) for group in (3, 5, 6))
    if first < MATERIAL_UNITS or second < MATERIAL_UNITS * COPIES:
        return None
    return Shape(name, match[2], width, first, second, bool(match[1]), match[7])


def leb128(number: int) -> bytes:
    if -64 <= number < 64:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + leb128(number >> 7)


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *(number & WORD for number in numbers))


def transformer(rng: random.Random, shape: Shape) -> list[bytes]:
    """The biases and the weights. A third of the sums are positive, as in Suisho Petite.

    As in TuyouraOu 11, 1.2% of the weights are beyond 63. One in 2,000 does not fit a byte.
    """
    encode: Callable[[int], bytes] = (
        leb128 if shape.is_sfnn else struct.Struct("<h").pack
    )

    def encoded(numbers: Iterable[int]) -> bytes:
        return b"".join(map(encode, numbers))

    spreads = rng.choices([8, 36, 90], [876, 122, 2], k=POOL)
    pool = [encode(round(rng.gauss(0, spread))) for spread in spreads]
    starts, joined = [0, *accumulate(map(len, pool))], b"".join(pool)
    # An SFNN multiplies the halves, so there the second factors of the material are constant.
    halves = 2 if shape.is_sfnn else 1
    count = shape.width // halves - MATERIAL_UNITS

    def noise() -> bytes:
        start = rng.randrange(POOL - count)
        return joined[starts[start] : starts[start + count]]

    _, buckets, rows = FEATURES[shape.features]
    worths = MATERIAL + [0] * (rows - NON_KING_INDICES)
    heads = [(encoded([worth, -worth]), encoded([0, 0]))[:halves] for worth in worths]
    biases = (
        encoded([bias, bias, *rng.choices(range(-110, 10), k=count)])
        for bias in [halves - 1, 127][:halves]
    )
    weights = (head + noise() for row in heads * buckets for head in row)
    return [b"".join(biases), b"".join(weights)]


def layer(biases: list[int], rows: list[list[int]]) -> bytes:
    padded = (array("b", row + [0] * (-len(row) % 32)).tobytes() for row in rows)
    return words(*biases) + b"".join(padded)


def stack(rng: random.Random, shape: Shape) -> bytes:
    def noise(inputs: int, spread: int) -> list[int]:
        return rng.choices(range(-spread, spread + 1), k=inputs)

    def copy(inputs: int, source: int) -> list[int]:
        return [64 * (index == source) for index in range(inputs)]

    def clipped(sums: Iterable[int]) -> list[int]:
        return [min(max(total >> 6, 0), 127) for total in sums]

    def dot(weights: list[int], inputs: list[int]) -> int:
        return sum(weight * value for weight, value in zip(weights, inputs))

    # What one side gains, the other loses.
    side = shape.width // 2 if shape.is_sfnn else shape.width
    shortcut = shape.first % 2 if shape.is_sfnn else 0
    count = shape.first - MATERIAL_UNITS
    ours = [noise(side, round(80 / math.sqrt(side))) for _ in range(count + shortcut)]
    first = [copy(2 * side, 0), copy(2 * side, 1)]
    first += [row + [-weight for weight in row] for row in ours]
    sums = [0] * MATERIAL_UNITS + rng.choices(range(1000, 5000), k=count)

    squares = [total * total >> 19 for total in sums if shape.is_sfnn]
    hidden = squares + clipped(sums)
    second = [copy(len(hidden), len(squares) + unit) for unit in (0, 1)] * COPIES
    count = shape.second - len(second)
    biases = [0] * len(second) + rng.choices(range(3000), k=count)
    second += [noise(len(hidden), 20) for _ in range(count)]

    last = [MATERIAL_WEIGHT, -MATERIAL_WEIGHT] * COPIES + noise(count, 10)
    even = dot(last, clipped(b + dot(row, hidden) for b, row in zip(biases, second)))
    return (
        layer(sums + [0] * shortcut, first)
        + layer(biases, second)
        + layer([TEMPO - even], [last])
    )


def progress(rng: random.Random) -> list[int]:
    """A game goes on as pieces come into the hands. 1.0 is 65,536."""
    means = [12_000 if 0 < index < 90 else -1500 for index in range(NON_KING_INDICES)]
    return [mean + rng.randint(-3000, 3000) for mean in means * 81]


def layers_hash(shape: Shape) -> int:
    def affine(previous: int, outputs: int) -> int:
        return (0xCC03DAE4 + outputs) ^ (previous >> 1 | previous << 31 & WORD)

    value = 0xEC42E90D ^ 2 * shape.width
    for outputs in (shape.first, shape.second):
        value = affine(value, outputs) + 0x538D24C7 & WORD
    return affine(value, 1)


def files(shape: Shape, seed: int, has_progress_bin: bool) -> tuple[bytes, bytes]:
    """The nn.bin, and the progress.bin, which may be empty."""
    rng, outer = random.Random(seed), b""
    parts = transformer(rng, shape)
    if shape.is_sfnn:
        file_hash, rows_hash, progress_hash, stack_hash = SFNN_HASHES
        parts = [b"COMPRESSED_LEB128" + words(len(part)) + part for part in parts]
        if "progress" in shape.scheme:
            weights = progress(rng)
            if has_progress_bin:
                outer = struct.pack(f"<{len(weights)}d", *(x / 65536 for x in weights))
            else:
                parts.append(words(progress_hash, 0, *weights))
    else:
        rows_hash = FEATURES[shape.features][0] ^ 2 * shape.width
        stack_hash = layers_hash(shape)
        file_hash = rows_hash ^ stack_hash
    for _ in range(math.prod(map(int, re.findall(r"\d+", shape.scheme)))):
        parts += [words(stack_hash), stack(rng, shape)]
    # The trainers that write a progress.bin do not name the scheme.
    description = (f"SFNN-{shape.width}" if outer else shape.name).encode()
    header = (
        words(VERSION, file_hash, len(description)) + description + words(rows_hash)
    )
    return b"".join([header, *parts]), outer


def write(path: Path, contents: bytes) -> None:
    temporary = path.with_name(path.name + ".part")
    try:
        temporary.write_bytes(contents)
        os.replace(temporary, path)
    except OSError as error:
        raise SystemExit(f"cannot write {path}: {error.strerror}") from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shape", help="such as HalfKP_256x2-32-32 or SFNN_ka2_2048_8_64_progress8"
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--progress-bin",
        action="store_true",
        help="write the progress weights beside the file, not inside as YaneuraOu 9.70 has them",
    )
    args = parser.parse_args()
    shape = parse_shape(args.shape)
    if shape is None:
        parser.error(f"{args.shape!r} is not a shape")
    if args.progress_bin and "progress" not in shape.scheme:
        parser.error(f"{args.shape!r} has no progress buckets")
    network, outer = files(shape, args.seed, args.progress_bin)
    write(args.file, network)
    if outer:
        write(args.file.with_name("progress.bin"), outer)


if __name__ == "__main__":
    main()
