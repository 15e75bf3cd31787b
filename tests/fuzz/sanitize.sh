#!/bin/bash
# Usage: sanitize.sh BUILD_ROOT [threads]
# Runs the kept inputs, and seeded cuts and byte changes of every format, under ASan and UBSan. With `threads`,
# it runs parallel loads, filters and exports under ThreadSanitizer instead.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
root=${1:?Usage: sanitize.sh BUILD_ROOT [threads]}
if [[ ${2:-} == threads ]]; then
    build=$root/sanitize-threads
    flags="-O0 -g1 -fsanitize=thread"
    command=("$build/damage_pass" races)
else
    build=$root/sanitize
    flags="-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"
    command=("$build/damage_pass" damage 30)
fi

cmake -S "$here" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_FLAGS="$flags"
cmake --build "$build" --parallel "$(nproc)" --target damage_pass
"${command[@]}"
