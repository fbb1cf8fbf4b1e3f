#!/bin/sh
# Runs SCENE.EXE in a patched DOSBox-X and prints its report. Fails if the client does.
# CORE, CYCLES and OPTIONS set the emulator's core and cycles and the library's options.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 DOSBOX_X LIBRARY OVERLAY [WIDTHxHEIGHT@HZ]... [SETTING=N]..." >&2
    exit 2
fi
emulator=$1
library=$(realpath -e "$2")
drive=$(mktemp -d)
trap 'rm -rf "$drive"' EXIT
cp "$3" "$drive/GLIDE2X.OVL"
shift 3
make -s -C "$(dirname "$0")" OUT="$drive" "$drive/SCENE.EXE"

cat > "$drive/run.conf" <<END
[cpu]
core=${CORE:-dynamic}
cputype=pentium
cycles=${CYCLES:-fixed 150000}
[voodoo]
voodoo_card=plugin
voodoo_plugin=$library
voodoo_plugin_options=${OPTIONS:-}
[autoexec]
mount c "$drive"
c:
SCENE $* > REPORT.TXT
if errorlevel 1 exit
echo ok > PASSED
exit
END
"$emulator" -nopromptfolder -fastlaunch -conf "$drive/run.conf" 2>&1 | grep 'sst1:' >&2 || true
tr -d '\r' < "$drive/REPORT.TXT"
test -e "$drive/PASSED"
