# shellcheck shell=sh
# What bin/startup.sh and bin/shutdown.sh share. They set $package first.

fail() {
    printf 'muster: %s\n' "$1" >&2
    exit "${2:-1}"
}

command -v ps >/dev/null || fail "cannot find ps; install procps"
# shellcheck disable=SC2154
home=$(cd "${MUSTER_HOME:-$package}" 2>/dev/null && pwd -P) || fail "MUSTER_HOME is not a folder: $MUSTER_HOME"
pid_file=$home/logs/muster.pid

# Whether process $1 is the node of this home. After a crash or a reboot, the id in the file may be another program's.
is_node() {
    case $(ps -ww -o args= -p "$1" 2>/dev/null) in
        *" server --home $home" | *" server --home $home -"*) return 0 ;;
        *) return 1 ;;
    esac
}

# Sets $pid, and succeeds if that node runs.
is_running() {
    pid=$(cat "$pid_file" 2>/dev/null) && is_node "$pid"
}
