#!/bin/bash
# Usage: run.sh BUILD_ROOT [SECONDS] [TARGET...]
# Fuzzes each target for that long (300 s) under ASan and UBSan. An input that finds a fault is left in
# BUILD_ROOT/fuzz/faults. Once the fault is fixed, keep the input as tests/fuzz/kept/WHAT-IT-SHOWS.TARGET.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath -m "${1:?Usage: run.sh BUILD_ROOT [SECONDS] [TARGET...]}")/fuzz
seconds=${2:-300}
targets=("${@:3}")
[[ ${#targets[@]} -gt 0 ]] || targets=(tracedat text archive perfetto perf lldb print_format filter)

cmake -S "$here" -B "$build" -G Ninja --log-level=WARNING -DWAKELINE_LIBFUZZER=ON -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined \
-fno-sanitize=vptr,function -fno-sanitize-recover=all"
cmake --build "$build" --parallel "$(nproc)"
"$build/damage_pass" seeds "$build/corpus"
mkdir -p "$build/faults"

# Recording where each block was allocated slows every run. To see that, run the fuzzer on a fault's input.
export ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32${ASAN_OPTIONS:+:$ASAN_OPTIONS}

status=0
for target in "${targets[@]}"; do
    log=$build/$target.log
    case $target in
    tracedat | perf | archive) options=(-max_len=8192) ;;
    filter) options=(-max_len=256) ;;
    *) options=(-max_len=4096) ;;
    esac
    options+=(-entropic=0) # with so much code, that scheduler takes more time than the runs
    [[ ! -f $here/$target.dict ]] || options+=(-dict="$here/$target.dict")
    if WAKELINE_FUZZ_TARGET=$target nice "$build/fuzzer" "$build/corpus/$target" -max_total_time="$seconds" \
        "${options[@]}" -timeout=20 -rss_limit_mb=3072 -artifact_prefix="$build/faults/$target-" 2> "$log"; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 60 "$log"
        echo "$target: found a fault; see $log"
        status=1
    fi
done
exit $status
