#!/bin/bash
# Usage: sanitize.sh BUILD_ROOT
# Runs the kept inputs, and seeded cuts and byte changes of every format, under ASan and UBSan.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=${1:?Usage: sanitize.sh BUILD_ROOT}/sanitize
flags="-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"

# clang compiles this in half the time that g++ takes.
cmake -S "$here" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS="$flags"
cmake --build "$build" --parallel "$(nproc)" --target damage_pass
"$build/damage_pass" damage 30
