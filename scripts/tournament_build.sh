#!/usr/bin/env bash
# Builds target/tournament/hisshi for this processor alone, with profile-guided optimisation (PGO).
# The arguments go to `hisshi bench`, which makes the profile: name the network that will play.
#
#   scripts/tournament_build.sh [--option EvalDir=FOLDER ...]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
host=$(rustc --print host-tuple)
target=${CARGO_TARGET_DIR:-$root/target}
out=$target/tournament
suffix=
flags=(-Ctarget-cpu=native)
case $host in
*-windows-*) suffix=.exe ;;
# Position-independent code must load each table's address before it reads the table.
*-linux-*) flags+=(-Crelocation-model=static) ;;
esac
built=$target/$host/tournament/hisshi$suffix

profdata=$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata$suffix
if [[ ! -x $profdata ]]; then
    echo "error: $profdata is missing: run \`rustup component add llvm-tools\`" >&2
    exit 1
fi

profiles=$(mktemp -d)
trap 'rm -rf "$profiles"' EXIT

# With a target named, the flags do not reach build scripts and macros.
build() {
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}"$'\x1f'"$1") \
        cargo build --manifest-path "$root/Cargo.toml" --locked --profile tournament \
        --target "$host" --target-dir "$target"
}

build "-Cprofile-generate=$profiles"
"$built" bench 64 --option NodesLimit=300000 "$@"
"$profdata" merge --output "$profiles/merged.profdata" "$profiles"/*.profraw
build "-Cprofile-use=$profiles/merged.profdata"

cp "$built" "$out/hisshi.part"
mv "$out/hisshi.part" "$out/hisshi$suffix"
echo "$out/hisshi$suffix"
