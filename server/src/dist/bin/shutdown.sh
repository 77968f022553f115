#!/bin/sh
# Stops the node that startup.sh started, and returns once it has gone. With no node running, it succeeds.
set -eu

package=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=../lib/background.sh
. "$package/lib/background.sh"

[ $# -eq 0 ] || fail "usage: shutdown.sh" 2
if ! is_running; then
    rm -f "$pid_file"
    echo "No node that startup.sh started runs in $home"
    exit
fi

kill "$pid"
# The node gives itself 25 s.
deadline=$(($(date +%s) + 40))
while is_node "$pid"; do
    [ "$(date +%s)" -lt "$deadline" ] || fail "process $pid has not stopped; kill -9 $pid loses nothing that was acknowledged"
    sleep 0.1
done
rm -f "$pid_file"
echo "Muster has stopped"
