#!/usr/bin/env bash
# Installs into a scratch prefix, and checks what a double click, a software centre, man and Tab depend on.
#   check_install.sh BUILD_DIR SAMPLE
set -euo pipefail
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
share=$prefix/share
wakeline=$prefix/bin/wakeline
sample=$2

fail() {
    echo "$*" >&2
    exit 1
}

check_files() {
    local file
    for file in icons/hicolor/{scalable/apps/wakeline.svg,128x128/apps/wakeline.png} \
        doc/wakeline/{README.md,LICENSE,copyright,docs/command-line.md}; do
        [[ -s $share/$file ]] || fail "share/$file is not installed."
    done
    cmp "$sample" "$share/wakeline/demo.dat"
    "$wakeline" info "$share/wakeline/demo.dat" >/dev/null
    desktop-file-validate "$share/applications/wakeline.desktop"
    grep -qx "Exec=$wakeline %f" "$share/applications/wakeline.desktop" || fail "The desktop entry's Exec is wrong."
    appstreamcli validate --no-net "$share"/metainfo/*.metainfo.xml
}

# Prints the MIME type of a file with that name and content, which may have backslash escapes.
type_of() {
    printf %b "$2" >"$prefix/$1"
    XDG_DATA_HOME=$share gio info --attributes=standard::content-type "$prefix/$1" | sed -n 's/.*content-type: //p'
}

opens() {
    local type
    type=$(type_of "$2" "$3")
    [[ $type == "$1" ]] || fail "$2 is $type, not $1."
    grep -qx "$type=wakeline.desktop;" "$share/applications/mimeinfo.cache" || fail "The desktop entry lacks $type."
    grep -q "<mediatype>$type<" "$share"/metainfo/*.metainfo.xml || fail "The AppStream data lack $type."
}

leaves() {
    local type
    type=$(type_of "$1" "$2")
    [[ -n $type ]] || fail "$1 has no type."
    ! grep -q "^$type=" "$share/applications/mimeinfo.cache" || fail "$1 is no trace, but is claimed as $type."
}

check_types() {
    local name
    for name in trace.dat trace.dat.1 run.dat.2 trace.dat.12 trace.dat.0001 trace.dat.old no-extension; do
        opens application/x-trace-cmd "$name" '\x17\x08\x44tracing6\0'
    done
    opens application/x-trace-cmd trace.dat.zst '\x28\xb5\x2f\xfd'
    opens application/x-perf-data perf.data 'PERFILE2\x68\0'
    opens application/x-trace-cmd trace.dat.xz '\xfd7zXZ\0'
    opens application/x-perf-data perf.data.old 'PERFILE2\x68\0'
    opens application/x-perf-data big-endian '2ELIFREP\0\0'
    for name in a.pftrace a.perfetto-trace a.perfetto_trace a.perfetto; do
        opens application/x-perfetto-trace "$name" '\n\x02\x32\0'
    done
    opens application/x-compressed-perfetto-trace a.pftrace.gz '\x1f\x8b\x08\0'
    opens application/x-compressed-perfetto-trace a.perfetto-trace.zst '\x28\xb5\x2f\xfd'
    opens text/x-ftrace trace '# tracer: nop\n#\n'
    opens text/x-ftrace after-blank-line '\n# tracer: nop\n#\n'
    opens text/x-ftrace pipe.ftrace 'cat-1 [000] 1.000000: sched_waking: pid=2\n'
    opens application/x-atrace plain 'capturing trace... done\nTRACE:\n# tracer: nop\n'
    opens application/x-atrace packed 'TRACE:\n\x78\x9c\x01\0'
    opens application/x-atrace a.ctrace '\x78\x9c\x01\0'

    leaves other.dat 'not a trace\n'
    leaves other.dat.1 'not a trace\n'
    leaves other.data '\x01\x02\0'
    leaves other.dat.gz '\x1f\x8b\x08\0'
    leaves notes.txt 'The header is\n# tracer: nop\n'
    leaves debug-log 'TRACE:\nentering main\n'
    leaves trace.json '{"traceEvents": []}'
    leaves trace.html '<!DOCTYPE html>\n<html>\n'
}

commands() {
    "$wakeline" --help | sed -n 's/^  wakeline \([a-z][a-z-]*\).*/\1/p'
}

# Prints the long options of a command, or of all.
options() {
    "$wakeline" "$@" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
}

check_manual() {
    local names name entries
    names=$(commands && options)
    [[ $names == *export*--from* ]] || fail "The layout of --help has changed."
    # The first word of each tagged paragraph.
    entries=$(sed -n '/^\.TP/{n;s/\\-/-/g;p}' "$share/man/man1/wakeline.1" | cut -d ' ' -f 2)
    for name in $names; do
        grep -qx -- "$name" <<<"$entries" || fail "The manual page has no entry for $name."
    done
}

# Fails unless Tab after `wakeline WORDS...` offers the first argument.
offers() {
    COMP_WORDS=(wakeline "${@:2}")
    COMP_CWORD=$(($# - 1))
    _wakeline
    [[ " ${COMPREPLY[*]} " == *" $1 "* ]] || fail "Tab after \"${COMP_WORDS[*]}\" does not offer $1."
}

check_completion() {
    local command option
    # shellcheck source=/dev/null
    source "$share/bash-completion/completions/wakeline"
    for command in $(commands); do
        offers "$command" ''
        for option in $(options "$command"); do
            offers "$option" "$command" trace.dat --
        done
    done
    offers --workspace --
    offers waits export --table w
    offers preempt latency --kind = p
    offers "$share/wakeline/demo.dat" info "$share/wakeline/d"
}

cmake --install "$1" --prefix "$prefix" >/dev/null
check_files
check_types
check_manual
check_completion
