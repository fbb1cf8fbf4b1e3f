#!/usr/bin/env bash
# Makes libsst1.a beside the other libraries and prints its path. PROFILE names another Cargo profile.
#
# Rust's static libraries define the symbols of all that they hold, zstd's and some of libm's too,
# and a host's linker would take those for its own. So this joins everything into one object, which
# defines sst1_get_api alone. For another TARGET, LD, OBJCOPY and AR name its tools.
set -euo pipefail

if (($# > 1)) || [[ ${1:-} == -* || ${1:-$(rustc --print host-tuple)} != *-linux-* ]]; then
    echo "usage: $0 [TARGET]    for Linux only; this machine's by default" >&2
    exit 2
fi
cd "$(dirname "$0")/.."

profile=${PROFILE:-release}
target_dir=${CARGO_TARGET_DIR:-target}
built=$target_dir/${1:+$1/}${profile/#dev/debug}
mkdir -p "$built"
built=$(cd "$built" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo rustc --locked --profile "$profile" --target-dir "$target_dir" ${1:+--target "$1"} \
    --package sst1-capi --crate-type staticlib -- --print "native-static-libs=$built/system-libs.txt"
mv "$built/libsst1.a" "$work/open.a"
# Groups go, or the host's linker would drop ours for another Rust library's of the same name.
"${LD:-ld}" --relocatable --force-group-allocation --gc-sections --undefined sst1_get_api \
    -o "$work/sst1.o" "$work/open.a"
"${OBJCOPY:-objcopy}" --keep-global-symbol sst1_get_api \
    --remove-section .llvmbc --remove-section .llvmcmd "$work/sst1.o"
"${AR:-ar}" crsD "$work/libsst1.a" "$work/sst1.o"
mv "$work/libsst1.a" "$built"
echo "$built/libsst1.a"
