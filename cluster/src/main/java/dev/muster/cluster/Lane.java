package dev.muster.cluster;

/** Each lane to a peer is a connection of its own: messages keep their order within it, and never wait for the other. */
public enum Lane {
    /** Small messages whose delay matters. */
    CONTROL,
    /** Snapshots, full syncs and whatever else is large. */
    BULK
}
