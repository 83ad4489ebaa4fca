#!/usr/bin/env python3
"""Writes an nn.bin with seeded pseudo-random weights, to test exactness and speed on any shape."""

import argparse
import os
import random
import re
import struct
from array import array
from pathlib import Path

VERSION = 0x7AF32F16
# The hash and the number of rows of each kind of feature.
FEATURES = {"KP": (0x3F5717FF, 1710), "HalfKP": (0x5D69D5B8, 125388)}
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", help="such as HalfKP_256x2-32-32 or KP_256x2-32-32")
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    match = re.fullmatch(r"(KP|HalfKP)_(\d{1,4})x2-(\d{1,3})-(\d{1,3})", args.shape)
    if not match:
        parser.error(f"{args.shape!r} is not a shape")
    width, first, second = map(int, match.groups()[1:])
    temporary = args.file.with_name(args.file.name + ".part")
    try:
        temporary.write_bytes(network(match[1], width, first, second, args.seed))
        os.replace(temporary, args.file)
    except OSError as error:
        raise SystemExit(f"cannot write {args.file}: {error.strerror}") from None


if __name__ == "__main__":
    main()
