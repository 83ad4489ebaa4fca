#!/usr/bin/env bash
# Builds a release archive in target/dist for each Rust target that is named: by default Linux and,
# through mingw-w64, Windows. The targets must be installed (rustup target add).
set -euo pipefail
cd "$(dirname "$0")/.."

targets=("$@")
[ $# -gt 0 ] || targets=(x86_64-unknown-linux-gnu x86_64-pc-windows-gnu)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
build=${CARGO_TARGET_DIR:-target}
mkdir -p "$build/dist"
stage=$(mktemp -d "$build/dist/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT

# So that hisshi.exe needs no Visual C++ runtime.
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="-C target-feature=+crt-static"
export CARGO_PROFILE_RELEASE_STRIP=true

for target in "${targets[@]}"; do
    cargo build --release --locked --target "$target"
    name=hisshi-$version-$target
    mkdir -p "$stage/$name/book"
    cp -R README.md README.ja.md LICENSE-APACHE LICENSE-MIT docs "$stage/$name"
    cp book/README.md book/seeds.txt "$stage/$name/book"
    if [[ $target == *windows* ]]; then
        cp "$build/$target/release/hisshi.exe" "$stage/$name"
        archive=$name.zip
        (cd "$stage" && "$(command -v python3 || command -v python)" -m zipfile -c "$archive" "$name")
    else
        cp "$build/$target/release/hisshi" "$stage/$name"
        archive=$name.tar.gz
        tar -C "$stage" -czf "$stage/$archive" "$name"
    fi
    mv "$stage/$archive" "$build/dist"
    echo "$build/dist/$archive"
done
