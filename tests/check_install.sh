#!/usr/bin/env bash
# Installs into a scratch prefix and checks what a double click depends on.
#   check_install.sh BUILD_DIR SAMPLE
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

cmake --install "$1" --prefix "$prefix" >/dev/null
desktop-file-validate "$prefix/share/applications/wakeline.desktop"
grep -qx "Exec=$prefix/bin/wakeline %f" "$prefix/share/applications/wakeline.desktop"
grep -qx 'application/x-trace-cmd=wakeline.desktop;' "$prefix/share/applications/mimeinfo.cache"
test -s "$prefix/share/icons/hicolor/scalable/apps/wakeline.svg"
"$prefix/bin/wakeline" info "$2" >/dev/null

type_of() {
    XDG_DATA_HOME="$prefix/share" gio info --attributes=standard::content-type "$1" | sed -n 's/.*content-type: //p'
}
cp "$2" "$prefix/trace.dat"
cp "$2" "$prefix/no-extension"
echo 'not a trace' >"$prefix/other.dat"
test "$(type_of "$prefix/trace.dat")" = application/x-trace-cmd
test "$(type_of "$prefix/no-extension")" = application/x-trace-cmd
test "$(type_of "$prefix/other.dat")" != application/x-trace-cmd
