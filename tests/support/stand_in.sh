#!/bin/sh
# Stands in for whichever of trace-cmd, sudo, pkexec, ssh, id and uname it is called as, and traces nothing.
# In the folder $STAND_IN it logs each call, keeps a folder for each buffer, and reads what to do:
#   trace     the file that a recording gives
#   password  if there is one, what sudo asks for
#   kernel    its release, if that is not 6.12
#   fault     denied, no-tracefs, full or unreachable
name=${0##*/}
fault=$(cat "$STAND_IN/fault" 2>/dev/null)
[ "$name" = id ] || [ "$name" = uname ] || echo "${AS_ROOT:+root }$name $*" >>"$STAND_IN/log"

fail() {
    echo "$2" >&2
    exit "$1"
}

ask_password() {
    for _ in 1 2 3; do
        printf %s "$1" >&2
        read -r typed || fail 1 "sudo: no password was provided"
        [ "$typed" != "$(cat "$STAND_IN/password")" ] || return 0
    done
    fail 1 "sudo: 3 incorrect password attempts"
}

record() {
    [ "$fault" != no-tracefs ] || fail 255 "trace-cmd: No such device"
    while [ "${1#-}" != "$1" ]; do
        case $1 in
        -B) buffer=$2 && shift ;;
        -o) output=$2 && shift ;;
        --user) user=$2 && shift ;;
        -b | -m | -e | -R) shift ;;
        esac
        shift
    done
    mkdir "$STAND_IN/buffers/$buffer"
    [ -z "$user" ] || unset AS_ROOT
    "$@"
    [ "$fault" != full ] || fail 28 "trace-cmd: No space left on device"
    cat "$STAND_IN/trace" >"$output"
    rm -r "$STAND_IN/buffers/${buffer:?}"
}

case $name in
id) if [ "$1" = -un ]; then echo alice; else echo 1000; fi ;;
uname) cat "$STAND_IN/kernel" 2>/dev/null || echo 6.12.0 ;;
ssh)
    [ "$fault" != unreachable ] || fail 255 "ssh: connect to host $3 port 22: Connection refused"
    [ "$1 $2 $#" = "-T -- 4" ] || fail 255 "ssh: wrong usage"
    echo "Welcome to $3"
    ON_HOST=$3 exec sh -c "$4"
    ;;
sudo | pkexec)
    [ "$name $fault" != "sudo denied" ] || fail 1 "alice is not in the sudoers file."
    [ "$name $fault" != "pkexec denied" ] || fail 126 "Error executing command as another user: Request dismissed"
    if [ "$1" = -S ]; then
        [ ! -e "$STAND_IN/password" ] || ask_password "$3"
        shift 3
    fi
    AS_ROOT=1 exec "$@"
    ;;
trace-cmd)
    [ -n "$AS_ROOT" ] || fail 13 "trace-cmd: Permission denied"
    case "$1 $2 $3" in
    "set -v -B") rm -r "$STAND_IN/buffers/${4:?}" ;;
    "set -i -v") ;;
    record*) shift && record "$@" ;;
    *) fail 255 "trace-cmd: wrong usage" ;;
    esac
    ;;
esac
