"""maturin's build backend, with the `hisshi` program added to the wheel.

maturin builds either a module or a program. An entry point would do for a shell, but it would be a
Python script: slow to start, and no engine that a GUI can register.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_sdist as build_sdist,
    get_requires_for_build_editable as get_requires_for_build_editable,
    get_requires_for_build_sdist as get_requires_for_build_sdist,
    get_requires_for_build_wheel as get_requires_for_build_wheel,
    prepare_metadata_for_build_editable as prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel as prepare_metadata_for_build_wheel,
)

Settings = Mapping[str, Any] | None

# maturin packs this folder if it is there.
DATA = Path("hisshi._core.data")


@contextmanager
def _program(settings: Settings) -> Iterator[None]:
    """Builds the program with the `--profile` and the `--target` that maturin is given."""
    if shutil.which("cargo") is None:
        raise SystemExit(
            "Building Hisshi needs Rust: see https://rustup.rs, or install a wheel."
        )
    words = [
        part
        for word in maturin.get_maturin_pep517_args(settings)
        for part in word.split("=", 1)
    ]
    flags = {"--profile": maturin.get_config()["profile"]} | {
        flag: value
        for flag, value in pairwise(words)
        if flag in ("--profile", "--target")
    }
    command = [
        "cargo",
        "build",
        "--locked",
        "--bin",
        "hisshi",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(
        command + [f"{flag}={value}" for flag, value in flags.items()],
        stdout=subprocess.PIPE,
        check=True,
    )
    programs = (
        json.loads(line).get("executable") for line in built.stdout.splitlines()
    )
    os.makedirs(DATA / "scripts", exist_ok=True)
    try:
        shutil.copy(next(filter(None, programs)), DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    with _program(config_settings):
        return str(
            maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
        )


def build_editable(
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    with _program(config_settings):
        return str(
            maturin.build_editable(wheel_directory, config_settings, metadata_directory)
        )
