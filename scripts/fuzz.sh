#!/bin/sh
# fuzz.sh BUILD SECONDS [TARGET...]: replays each target's seeds and past failures, then fuzzes it for that long.
# What it learns stays in BUILD/fuzz/corpus, and an input that fails is saved in BUILD/fuzz/failed.
set -eu
build=$1
seconds=$2
shift 2

if [ $# != 1 ]; then
    targets=${*:-$(ls tests/fuzz | sed -n 's/^fuzz_\(.*\)\.c$/\1/p')}
    echo "$targets" | xargs -n 1 -P "${JOBS:-2}" sh "$0" "$build" "$seconds"
    exit
fi

target=$1
work=$build/fuzz
log=$work/$target.log
mkdir -p "$work/corpus/$target" "$work/failed"
known=$(ls -d "$work/samples/$target" tests/fuzz/seeds/"$target" tests/fuzz/cases/"$target" 2>/dev/null || true)
# Room for the generated wearable. Other inputs find more when they stay short.
case $target in gltf | vrm) longest=65536 ;; *) longest=8192 ;; esac
# Without FUZZ_SEED, each run picks a seed of its own.
"$work/fuzz_$target" -max_total_time="$seconds" -seed="${FUZZ_SEED:-0}" -max_len=$longest -timeout=60 \
    -malloc_limit_mb=512 -print_funcs=0 -artifact_prefix="$work/failed/$target-" "$work/corpus/$target" $known >"$log" 2>&1 || {
    grep -v '^#[0-9]*	' "$log" | tail -n 60
    echo "fuzz $target FAILED. Once it is fixed, keep the input in tests/fuzz/cases/$target/."
    exit 1
}
echo "fuzz $target: $(grep '^Done' "$log")"
