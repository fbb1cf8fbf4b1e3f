#!/usr/bin/env bash
# Unpacks a release archive elsewhere and uses it: the program replays its traces, and the example
# host is linked to each library and run. For Linux and macOS; needs cc, pkg-config and CMake.
set -euo pipefail

if (($# != 1)); then
    echo "usage: $0 ARCHIVE.tar.gz" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$1" -C "$work" --strip-components 1
cd "$work"

for crc in traces/*.crc; do
    bin/sst1 replay "${crc%.crc}.bus.zst" --check "$crc"
done

if [[ $(uname -sm) == 'Linux x86_64' ]]; then
    grep -q 'CARDTEST compares' dos/CARDTEST.EXE
fi

export PKG_CONFIG_LIBDIR=$PWD/lib/pkgconfig PKG_CONFIG_PATH=
read -ra cflags <<<"$(pkg-config --cflags sst1)"
read -ra libs <<<"$(pkg-config --libs sst1)"
read -ra system_libs <<<"$(pkg-config --variable system_libs sst1)"
cc -o host-shared examples/host.c "${cflags[@]}" "${libs[@]}" -Wl,-rpath,"$PWD/lib"
cc -o host-static examples/host.c "${cflags[@]}" lib/libsst1.a "${system_libs[@]}"
cmake -S examples -B build -DCMAKE_PREFIX_PATH="$PWD" >/dev/null
cmake --build build >/dev/null

if [[ $(uname) == Linux ]]; then
    symbols=$(nm --extern-only --defined-only lib/libsst1.a | awk 'NF == 3 { print $3 }')
    if [[ $symbols != sst1_get_api ]]; then
        echo "$1: the static library defines symbols that may be a host's:" "$symbols" >&2
        exit 1
    fi
fi

./host-shared >shared.out
build/host | cmp shared.out -
rm -r lib
build/testbench >/dev/null
./host-static >static.out
cmp shared.out static.out
if (./host-shared) &>/dev/null; then
    echo "$1: the host meant for the shared library runs without it" >&2
    exit 1
fi
echo "$1: the program works, and so does a C host with either library, by pkg-config or CMake"
