#!/bin/bash
# Usage: races.sh BUILD_ROOT [window]
# Runs parallel loads, findings, filters and exports under ThreadSanitizer. With "window" it runs the window's
# tests, which take several times as long to build.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath -m "${1:?Usage: races.sh BUILD_ROOT [window]}")/races
options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug
    -DCMAKE_CXX_FLAGS_DEBUG="-O0 -g1 -fsanitize=thread")

if [[ ${2:-} != window ]]; then
    cmake -S "$here" -B "$build" "${options[@]}" -DCMAKE_CXX_COMPILER=clang++
    cmake --build "$build" --parallel "$(nproc)" --target damage_pass
    exec "$build/damage_pass" races
fi

build+=-window
cmake -S "$here/../.." -B "$build" "${options[@]}" -DCMAKE_CXX_COMPILER=g++
cmake --build "$build" --parallel "$(nproc)" --target test_views test_app

export QT_QPA_PLATFORM=offscreen QT_QPA_PLATFORMTHEME='' QT_SCALE_FACTOR=1
export QT_NO_GLIB=1 # GLib is not instrumented either
export TSAN_OPTIONS="suppressions=$here/qt.supp"
"$build/tests/views/test_views" panels
# Not the tests that start the command line: ThreadSanitizer gives up after a fork.
"$build/tests/app/test_app" opening cancelKeepsTheOpenTrace aBadFileGetsASentenceAndKeepsTheOpenTrace \
    aChangedFileOffersReload closingOrOpeningDuringWorkIsSafe
