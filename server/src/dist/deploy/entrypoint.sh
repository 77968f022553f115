#!/bin/sh
# The image's entry point. With no argument, or only options, it runs the node; anything else is a muster command.
set -eu

muster=$(dirname "$(dirname "$(readlink -f "$0")")")/bin/muster
case ${1:-} in
    server) shift ;;
    '' | -*) ;;
    *) exec "$muster" "$@" ;;
esac

# The server itself reads the other variables of Nacos's image.
export NACOS_SERVERS="${NACOS_SERVERS:-${MEMBER_LIST:-}}"
# Without JVM_XMX the heap is half of the container's memory, where the JVM would take a quarter.
export JAVA_OPTS="-XX:MaxRAMPercentage=50 ${JVM_XMS:+-Xms$JVM_XMS} ${JVM_XMX:+-Xmx$JVM_XMX} ${JAVA_OPTS:-}"
exec "$muster" server "$@"
