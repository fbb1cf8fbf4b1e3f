#!/usr/bin/env bash
# Prints the figures of docs/performance.md: beside the yardstick if ../shared is there, and for the
# traces in traces/ alone if it is not. Needs cc and zstd.    Usage: benches/compare.sh [ROUNDS]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${1:-3}
built=${CARGO_TARGET_DIR:-target}/release
cargo build --release --locked --quiet
cc -O2 -Wall -Wextra -Iinclude benches/paced.c -L"$built" -lsst1 -o "$built/paced"

yardstick=
traces=(traces/{desert,gem,tunnel}.bus.zst)
if [[ -x ../shared/yardstick/build ]]; then
    yardstick=$(../shared/yardstick/build)
    traces=(../shared/traces/{ovl-splash,glquake-dm9,mesa-tunnel,scene-{island,arena,dual,crowd}}.bus.zst)
fi

# A label, a thread count and further arguments for each column.
native=("1 thread|1|" "2 threads|2|")
enhanced=("Scale 2|2|scale=2 color=24" "Scale 4|2|scale=4 color=24")
if "$built/sst1" replay traces/test-card.bus.zst --backend avx512 &> /dev/null; then
    native+=("2 threads, AVX2|2|backend=avx2")
    enhanced+=("Scale 2, AVX2|2|scale=2 color=24 backend=avx2" "Scale 4, AVX2|2|scale=4 color=24 backend=avx2")
fi

fps() { sed -E 's/.*"fps": ?([0-9.]+).*/\1/'; }

# Both take turns, so that a busy spell on the machine cannot fall on one alone.
measure() {
    local trace setting label threads arguments
    for ((round = 0; round < rounds; round++)); do
        for trace in "${traces[@]}"; do
            for setting; do
                IFS='|' read -r label threads arguments <<< "$setting"
                read -ra arguments <<< "$arguments"
                printf '%s|%s|%s|%s\n' "$(basename "$trace" .bus.zst)" "$label" \
                    "$("$built/sst1" bench "$trace" --threads "$threads" "${arguments[@]}" --runs 2 --json | fps)" \
                    "$(if [[ $yardstick ]]; then "$yardstick" "$trace" "$threads" 2 | fps; fi)"
            done
        done
    done
}

tabulate() {
    awk -F'|' '
        !($1 in row) { row[$1]; traces[++rows] = $1 }
        !($2 in column) { column[$2]; labels[++columns] = $2 }
        $3 + 0 > ours[$1, $2] { ours[$1, $2] = $3 + 0 }
        $4 + 0 > theirs[$1, $2] { theirs[$1, $2] = $4 + 0; beside = 1 }
        END {
            printf "\n| Trace |"
            for (c = 1; c <= columns; c++) printf " %s |", labels[c]
            printf "\n|---|"
            for (c = 1; c <= columns; c++) printf "---|"
            for (r = 1; r <= rows; r++) {
                printf "\n| `%s` |", t = traces[r]
                for (c = 1; c <= columns; c++) {
                    printf " %.0f", a = ours[t, labels[c]]
                    if (beside) printf " / %.0f = %.2f×", b = theirs[t, labels[c]], a / b
                    logs[c] += log(beside ? a / b : a)
                    printf " |"
                }
            }
            printf "\n| Geometric mean |"
            for (c = 1; c <= columns; c++) printf beside ? " %.2f× |" : " %.0f |", exp(logs[c] / rows)
            print "\n"
        }'
}

echo "Frames a second, best of $((2 * rounds)) runs${yardstick:+: sst1 / yardstick = ratio}"
measure "${native[@]}" | tabulate
if [[ $yardstick ]]; then
    usual=("${traces[@]}") traces=(../shared/traces/scene-spans.bus.zst)
    measure "${native[0]}" | tabulate
    traces=("${usual[@]}")
fi
echo "With color=24 and the monitor's picture, on 2 threads${yardstick:+. The yardstick stays at 640×480}"
measure "${enhanced[@]}" | tabulate

cat << 'END'
Through the C ABI at 60 frames a second, 2 threads

| Trace | Access, ns | With `vsync=off` | Status poll, ns | Scan-out, ms | CPU a frame, ms | 99th-percentile frame, ms | Idle CPU, % |
|---|---|---|---|---|---|---|---|
END
for trace in "${traces[@]}"; do
    figures=$(zstd -dc "$trace" | LD_LIBRARY_PATH=$built "$built/paced" threads=2)
    echo "| \`$(basename "$trace" .bus.zst)\` | $figures |"
done
