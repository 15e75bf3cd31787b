#!/bin/bash
# Usage: races.sh BUILD_ROOT
# Runs parallel loads, filters and exports, and the window's tests, under ThreadSanitizer.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath -m "${1:?Usage: races.sh BUILD_ROOT}")/races

cmake -S "$here/../.." -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG="-O0 -g1 -fsanitize=thread" -DCMAKE_UNITY_BUILD_BATCH_SIZE=16
cmake --build "$build" --parallel "$(nproc)" --target damage_pass tst_panels tst_opening

export QT_QPA_PLATFORM=offscreen QT_QPA_PLATFORMTHEME='' QT_SCALE_FACTOR=1
export QT_NO_GLIB=1 # GLib is not instrumented either
"$build/tests/fuzz/damage_pass" races
export TSAN_OPTIONS="suppressions=$here/qt.supp"
"$build/tests/views/tst_panels"
# Not the tests that start the command line: ThreadSanitizer gives up after a fork.
"$build/tests/app/tst_opening" cancelKeepsTheOpenTrace aBadFileGetsASentenceAndKeepsTheOpenTrace \
    aChangedFileOffersReload closingOrOpeningDuringWorkIsSafe
