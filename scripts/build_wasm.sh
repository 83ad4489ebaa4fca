#!/usr/bin/env bash
# Writes target/dist/wasm: an engine for ShogiHome, an npm package and a page, all in one folder.
# It needs Node and micromamba, with which it installs the rest in target/wasm-tools.
set -euo pipefail
cd "$(dirname "$0")/.."

mkdir -p "${CARGO_TARGET_DIR:-target}"
build=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
tools=$build/wasm-tools
folder=$build/dist/wasm

if [ ! -x "$tools/bin/wasm-opt" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "error: install micromamba first: https://mamba.readthedocs.io" >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
        rust=1.96.0 rust-src=1.96.0 binaryen=121
fi

# Threads need a standard library that is built with atomics, which only an unstable flag asks for.
export PATH=$tools/bin:$PATH RUSTC_BOOTSTRAP=1
# A panic could print nothing here, and its code would make every function one that may pause.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128,+atomics -Z unstable-options -C panic=immediate-abort"
options=(--locked --lib --no-default-features --features wasm --target wasm32-unknown-unknown
    -Z "build-std=std,panic_abort" --release --target-dir "$build/wasm")
[ "${1:-}" != --lint ] || exec cargo clippy "${options[@]}" -- -D warnings

links=(--shared-memory --import-memory --max-memory=$((1 << 31)) -zstack-size=$((8 << 20))
    --export=__stack_pointer --export=__wasm_init_tls)
# A bulk instruction calls out of the module, which takes longer than copying a position.
inlined=(--max-store-mem{cpy,move,set}"=64")
cargo rustc "${options[@]}" --crate-type cdylib -- "${links[@]/#/-Clink-arg=}" "${inlined[@]/#/-Cllvm-args=}"

rm -rf "$folder"
mkdir -p "$folder/page"
# Asyncify slows each function that may pause, and takes any indirect call for one. Neither the
# evaluation nor once_cell, which is in every hot loop, ever does.
wasm-opt "$build/wasm/wasm32-unknown-unknown/release/hisshi.wasm" --output "$folder/hisshi.wasm" \
    --asyncify --pass-arg=asyncify-imports@worker.receive --pass-arg='asyncify-removelist@*once_cell*,*4eval6kernel*' -O1

source=src/bindings/wasm
cp LICENSE-APACHE LICENSE-MIT "$source"/package/hisshi.{js,d.ts,worker.js} "$source/page/index.html" "$folder"
cp docs/browser.md "$folder/README.md"
cp src/tools/review/page/{board.js,dom.js,position.js,page.css,pictures.css} "$source/page/study.css" "$folder/page"
sed 's|"../../../tools/review/page/|"./|; s|"../package/|"../|' "$source/page/study.js" >"$folder/page/study.js"
node scripts/describe_wasm.mjs "$folder"
echo "$folder"
