#!/usr/bin/env bash
# Packs what `cmake --install` installs into BUILD_DIR/wakeline_VERSION_ARCH.deb, and prints that path.
# BUILD_DIR/wakeline must be built. Needs dpkg-dev, but not root.
#   build_deb.sh BUILD_DIR
set -euo pipefail
umask 022
build=$(realpath "${1:?Usage: build_deb.sh BUILD_DIR}")
if [[ ! -x $build/wakeline ]]; then
    echo "There is no $build/wakeline. Build it first." >&2
    exit 1
fi

# The field is compulsory, and the project has no address.
maintainer='The Wakeline project <wakeline@wakeline.invalid>'
# What the program needs but does not link. Qt's xcb and offscreen plugins come with libqt6gui6.
# The last two keep the caches that a double click goes through.
unlinked='fonts-dejavu-core, shared-mime-info, desktop-file-utils'

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
architecture=$(dpkg --print-architecture)
package=$build/wakeline_${version}_$architecture.deb

# dpkg-shlibdeps expects the layout of a source package.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/wakeline
docs=$tree/usr/share/doc/wakeline
mkdir -p "$tree/DEBIAN"
printf 'Source: wakeline\n\nPackage: wakeline\nArchitecture: any\n' >"$work/debian/control"
DESTDIR=$tree cmake --install "$build" --prefix /usr >/dev/null

# Debian's rules: a stripped program, packed manual pages, a changelog, and one copy of the GPL.
strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/wakeline"
release_date=$(sed -n 's/.*<release .* date="\([^"]*\)".*/\1/p' "$tree"/usr/share/metainfo/*.xml)
gzip -9n "$tree/usr/share/man/man1/wakeline.1"
gzip -9n >"$docs/changelog.gz" <<CHANGELOG
wakeline ($version) unstable; urgency=medium

  * Wakeline $version.

 -- $maintainer  $(date --utc --rfc-email --date "$release_date")
CHANGELOG
ln -sf ../../common-licenses/GPL-3 "$docs/LICENSE"

libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$tree/usr/bin/wakeline")
cat >"$tree/DEBIAN/control" <<CONTROL
Package: wakeline
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, $unlinked
Recommends: qt6-wayland, trace-cmd (>= 2.9), pkexec | sudo, openssh-client
Suggests: linux-perf
Section: devel
Priority: optional
Description: viewer for Linux scheduling traces
 Wakeline shows which thread ran on each CPU, ranks the waits and says why
 each happened. Times are exact to the nanosecond, and lost events are shown.
 .
 It reads trace.dat, ftrace and systrace text, Perfetto traces, perf.data and
 LLDB trace bundles, and records with trace-cmd. Its commands summarise, query
 and export a trace with no display.
CONTROL
(cd "$tree" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "$package"
