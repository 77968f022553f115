#!/bin/sh
# Starts a node in the background, with the options of Nacos's script of this name, and returns once it is ready.
set -eu

package=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=../lib/background.sh
. "$package/lib/background.sh"

usage='usage: startup.sh [-m standalone|cluster] [-c HOST:PORT,...]'
patience_seconds=300
mode=
members=
while getopts :m:c:p:f:d:s:h option; do
    case $option in
        m) mode=$OPTARG ;;
        c) members=$OPTARG ;;
        p | f | d | s) echo "muster: -$option means nothing to Muster and is ignored" >&2 ;;
        h) echo "$usage" && exit ;;
        :) fail "-$OPTARG needs a value; $usage" 2 ;;
        *) fail "unknown option -$OPTARG; $usage" 2 ;;
    esac
done
shift $((OPTIND - 1))
[ $# -eq 0 ] || fail "unexpected argument '$1'; $usage" 2

if is_running; then fail "the node of $home already runs, as process $pid"; fi

# As in Nacos, the default here is a cluster: a node that was meant to be in one must not come up alone.
hint=
if [ -z "$mode${MODE:-}${MUSTER_MODE:-}" ] && ! grep -Eiqs '^[^#!a-z]*muster\.mode *[=:] *[a-z$]' "$home/conf/application.properties"; then
    mode=cluster
    hint='; for a single node, give -m standalone'
fi

mkdir -p "$home/logs"
log=$home/logs/muster.log
output=$home/logs/startup.log
touch "$log"
logged_before=$(wc -c <"$log")

this_run() {
    # The file is shorter than it was if it has been rotated.
    [ "$(wc -c <"$log")" -ge "$logged_before" ] || logged_before=0
    tail -c "+$((logged_before + 1))" "$log"
}

JAVA_OPTS="${CUSTOM_NACOS_MEMORY:-} ${JAVA_OPTS:-}" MUSTER_LOG_FILE=$log nohup "$package/bin/muster" server --home "$home" \
    ${mode:+--mode="$mode"} ${members:+--set=nacos.member.list="$members"} </dev/null >"$output" 2>&1 &
pid=$!
echo "$pid" >"$pid_file"

deadline=$(($(date +%s) + patience_seconds))
until this_run | grep -q '^[^ ]* INFO Muster [^ ]* is ready'; do
    if ! kill -0 "$pid" 2>/dev/null; then
        [ "$(cat "$pid_file" 2>/dev/null)" != "$pid" ] || rm "$pid_file"
        this_run >&2
        cat "$output" >&2
        fail "the node did not start$hint"
    fi
    [ "$(date +%s)" -lt "$deadline" ] || fail "process $pid is not ready after $patience_seconds s, and goes on trying; see $log"
    sleep 0.1
done
# A start that raced with this one, and lost, has written its own id meanwhile.
echo "$pid" >"$pid_file"
this_run
echo "Muster runs as process $pid, and logs to $log"
