#!/usr/bin/env bash
# Makes dist/sst1-VERSION-TARGET.tar.gz and prints its path. PROFILE names another Cargo profile.
set -euo pipefail

if (($# > 1)) || [[ ${1:-} == -* ]]; then
    echo "usage: $0 [TARGET]    such as x86_64-pc-windows-gnu; this machine's by default" >&2
    exit 2
fi
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
profile=${PROFILE:-release}
version=$(cargo pkgid sst1 | sed 's/.*[#@]//')
name=sst1-$version-$target
target_dir=${CARGO_TARGET_DIR:-target}
built=$target_dir/${1:+$1/}${profile/#dev/debug}
build_flags=(--locked --profile "$profile" --target-dir "$target_dir" ${1:+--target "$1"})

# Windows looks for a DLL beside the program, and links through an import library.
case $target in
*-windows-msvc) bin=(sst1.exe sst1.dll) lib=(sst1.dll.lib sst1.lib) ;;
*-windows-*) bin=(sst1.exe sst1.dll) lib=(libsst1.dll.a libsst1.a) ;;
*-apple-*) bin=(sst1) lib=(libsst1.dylib libsst1.a) own_name=-install_name,@rpath/libsst1.dylib ;;
*) bin=(sst1) lib=(libsst1.so libsst1.a) own_name=-soname,libsst1.so ;;
esac

mkdir -p dist
work=$(mktemp -d dist/.work.XXXXXX)
trap 'rm -rf "$work"' EXIT
root=$work/$name
mkdir -p "$root"/{bin,include,lib/{pkgconfig,cmake/sst1}}

add_binaries() {
    local file
    cargo build "${build_flags[@]}" --package sst1 --bin sst1
    cargo rustc "${build_flags[@]}" --package sst1-capi --lib -- ${own_name:+"-Clink-arg=-Wl,$own_name"}
    if [[ $target == *-linux-* ]]; then
        packaging/static.sh "$@" >/dev/null
    else
        cargo rustc "${build_flags[@]}" --package sst1-capi --crate-type staticlib -- \
            --print "native-static-libs=$(cd "$built" && pwd)/system-libs.txt"
    fi
    for file in "${bin[@]}"; do cp "$built/$file" "$root/bin"; done
    for file in "${lib[@]}"; do cp "$built/$file" "$root/lib"; done
    cp include/sst1.h "$root/include"
}

# What tells a host's build where the libraries are.
add_packages() {
    local file shared=lib/${lib[0]}
    if [[ ${bin[1]:-} ]]; then shared=bin/${bin[1]}; fi
    for file in pkgconfig/sst1.pc cmake/sst1/sst1-config{,-version}.cmake; do
        sed -e "s|@VERSION@|$version|" -e "s|@SYSTEM_LIBS@|$(<"$built/system-libs.txt")|" \
            -e "s|@SHARED@|$shared|" -e "s|@LINKED@|${lib[0]}|" -e "s|@STATIC@|${lib[1]}|" \
            "packaging/${file##*/}.in" >"$root/lib/$file"
    done
}

# In the repository's layout, so that the manual's links and commands hold.
add_manual() {
    cp -RL README.md CHANGELOG.md LICENSE-* docs examples hosts "$root"
    mkdir "$root/traces"
    cp traces/README.md traces/*.bus.zst traces/*.crc "$root/traces"
}

# It is the same for every target, but its compiler and linker are those of x86-64 Linux.
add_card_test() {
    local out
    mkdir -p "$target_dir/dos" "$root/dos"
    out=$(cd "$target_dir/dos" && pwd)
    if [[ $(uname -sm) == 'Linux x86_64' ]]; then
        make -s -C hw-tests/dos OUT="$out" "$out/CARDTEST.EXE" \
            SST1="cargo run --quiet --locked --profile $profile --target-dir $out/.. --package sst1 --bin sst1 --"
    fi
    cp "$out/CARDTEST.EXE" "$root/dos" || echo "$0: the archive lacks CARDTEST.EXE" >&2
}

# The crates that are linked in ask for their notices to travel with the binaries.
add_licences() {
    local crate release
    cargo vendor --quiet --locked --respect-source-config --versioned-dirs "$work/crates" >/dev/null
    cargo tree --locked --package sst1 --target "$target" --edges normal,no-proc-macro --prefix none \
        --format '{p} {l} {r}' --no-dedupe | sed 1d | sort -u >"$work/crates.txt"
    while read -r crate release _; do
        crate=$crate-${release#v}
        mkdir -p "$root/third-party/$crate"
        find "$work/crates/$crate" -maxdepth 1 \( -iname '*licen[cs]e*' -o -iname 'copy*' \) \
            -exec cp -R {} "$root/third-party/$crate" \;
    done <"$work/crates.txt"
    find "$root/third-party" -type d -empty -delete
    cp "$work/crates.txt" "$root/third-party"
}

add_binaries "$@"
add_packages
add_manual
add_card_test
add_licences
tar -czf "$work/archive" -C "$work" "$name"
mv "$work/archive" "dist/$name.tar.gz"
echo "$PWD/dist/$name.tar.gz"
