package dev.muster.naming;

import org.jspecify.annotations.Nullable;

/**
 * One line of a service's timeline.
 *
 * @param instance null for a change to the service itself
 * @param detail for people; may be empty
 */
public record Change(
        long timeMs, Kind kind, Cause cause, @Nullable InstanceKey instance, String detail) {
    /** The names travel between nodes, and are shown to users. */
    public enum Kind {
        ADDED,
        REMOVED,
        UPDATED,
        /** A registration has given way to the one that its client made on a new connection. */
        MOVED,
        HEALTHY,
        UNHEALTHY,
        OVERRIDDEN,
        OVERRIDE_CLEARED,
        SETTINGS_CHANGED,
        SERVICE_DELETED
    }

    /** The names travel between nodes, and are shown to users. */
    public enum Cause {
        REGISTERED,
        DEREGISTERED,
        CONNECTION_CLOSED,
        HEARTBEAT_MISSED,
        HEARTBEAT_RECEIVED,
        OWNER_NODE_UNREACHABLE,
        CLIENT_MOVED,
        /** Its node sent the client elsewhere, where it never registered. */
        CLIENT_DID_NOT_RETURN,
        HEALTH_CHECK_FAILED,
        HEALTH_CHECK_PASSED,
        OPERATOR,
        OVERRIDE_EXPIRED,
        /** This node missed the change itself, and found its result when it compared with the owner. */
        RESYNCHRONIZED
    }
}
