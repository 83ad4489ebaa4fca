#!/usr/bin/env python3
"""Writes an nn.bin with seeded pseudo-random weights, to test exactness and speed on any shape."""

import argparse
import math
import os
import random
import re
import struct
from array import array
from pathlib import Path

VERSION = 0x7AF32F16
# The hash and the number of rows of each feature set.
FEATURES = {
    "kp": (0x3F5717FF, 1710),
    "halfkp": (0x5D69D5B8, 81 * 1548),
    "halfkpvm": (0x0B6B1D9A, 45 * 1548),
    "halfkpe9": (0x5D69D5B8, 9 * 81 * 1548),
    "halfka1": (0x5F134CB8, 81 * 1710),
    "halfkahm1": (0x7F134CB8, 45 * 1710),
    "halfka2": (0x5F234CB8, 81 * 1629),
    "halfkahm2": (0x7F234CB8, 45 * 1629),
}
# The hashes of an SFNN file, its transformer, its progress model and each stack.
SFNN_HASHES = (0x3C203B32, 0x5F134AB8, 0x6F50524F, 0x6333718A)
DISTINCT_ROWS = 4001
WORD = 0xFFFFFFFF


def layers_hash(width: int, first: int, second: int) -> int:
    def affine(previous: int, outputs: int) -> int:
        return (0xCC03DAE4 + outputs) ^ (previous >> 1 | previous << 31 & WORD)

    value = 0xEC42E90D ^ 2 * width
    for outputs in (first, second):
        value = affine(value, outputs) + 0x538D24C7 & WORD
    return affine(value, 1)


def layer(rng: random.Random, inputs: int, outputs: int, spread: int) -> bytes:
    biases = struct.pack(f"<{outputs}i", *rng.choices(range(2000), k=outputs))
    weights = array("b")
    for _ in range(outputs):
        weights.extend(rng.choices(range(-spread, spread + 1), k=inputs))
        weights.extend([0] * (-inputs % 32))
    return biases + weights.tobytes()


def network(features: str, width: int, first: int, second: int, seed: int) -> bytes:
    rng = random.Random(seed)
    feature_hash, count = FEATURES[features]
    rows_hash, last_hash = feature_hash ^ 2 * width, layers_hash(width, first, second)

    def row(values: range) -> bytes:
        return struct.pack(f"<{width}h", *rng.choices(values, k=width))

    description = f"Random {features} {width}x2-{first}-{second}".encode()
    rows = [row(range(-12, 13)) for _ in range(DISTINCT_ROWS)]
    return b"".join(
        [
            struct.pack("<3I", VERSION, rows_hash ^ last_hash, len(description)),
            description,
            struct.pack("<I", rows_hash),
            # A negative bias leaves most sums at zero, as in a trained network.
            row(range(-70, 10)),
            *rng.choices(rows, k=count),
            struct.pack("<I", last_hash),
            layer(rng, 2 * width, first, 8),
            layer(rng, first, second, 30),
            layer(rng, second, 1, 60),
        ]
    )


def sfnn(name: str, features: str, sizes: list[int], scheme: str, seed: int) -> bytes:
    rng = random.Random(seed)
    width, hidden, second = sizes
    stacks = math.prod(map(int, re.findall(r"\d+", scheme)))

    def row(values: range) -> bytes:
        # In LEB128, a number from -64 to 63 is its low seven bits.
        return bytes(value & 0x7F for value in rng.choices(values, k=width))

    def compressed(numbers: bytes) -> bytes:
        return b"COMPRESSED_LEB128" + struct.pack("<I", len(numbers)) + numbers

    rows = [row(range(-12, 13)) for _ in range(DISTINCT_ROWS)]
    parts = [
        struct.pack("<3I", VERSION, SFNN_HASHES[0], len(name)),
        name.encode(),
        struct.pack("<I", SFNN_HASHES[1]),
        compressed(row(range(-40, 30))),
        compressed(b"".join(rng.choices(rows, k=FEATURES[features][1]))),
    ]
    if "progress" in scheme:
        weights = rng.choices(range(-20_000, 20_000), k=1 + 81 * 1548)
        parts.append(struct.pack(f"<I{len(weights)}i", SFNN_HASHES[2], *weights))
    for _ in range(stacks):
        parts += [
            struct.pack("<I", SFNN_HASHES[3]),
            layer(rng, width, hidden + hidden % 2, 12),
            layer(rng, 2 * hidden, second, 30),
            layer(rng, second, 1, 60),
        ]
    return b"".join(parts)


def contents(shape: str, seed: int) -> bytes | None:
    name, features = shape.lower().replace("-", "_"), "|".join(FEATURES)
    if match := re.fullmatch(rf"({features})_(\d{{1,4}})x2_(\d\d?)_(\d{{1,3}})", name):
        width, first, second = map(int, match.groups()[1:])
        return network(match[1], width, first, second, seed)
    scheme = r"(?:_(?:hand\d{1,4}z?|(?:k\d\d?z?){2}|progress\d\d?))*"
    if match := re.fullmatch(
        rf"sfnn_({features})_(\d{{1,4}})_(\d\d?)_(\d{{1,3}})({scheme})", name
    ):
        return sfnn(name, match[1], list(map(int, match.groups()[1:4])), match[5], seed)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shape", help="such as HalfKP_256x2-32-32 or SFNN_halfka2_1024_7_64_k3k3"
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    weights = contents(args.shape, args.seed)
    if weights is None:
        parser.error(f"{args.shape!r} is not a shape")
    temporary = args.file.with_name(args.file.name + ".part")
    try:
        temporary.write_bytes(weights)
        os.replace(temporary, args.file)
    except OSError as error:
        raise SystemExit(f"cannot write {args.file}: {error.strerror}") from None


if __name__ == "__main__":
    main()
