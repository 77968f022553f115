package dev.muster.cluster;

/** What became of a one-way message. */
public enum SendResult {
    /** It arrives, once and in order, unless the peer is next reported down. */
    QUEUED,
    /** Not sent: the peer is not up. */
    UNREACHABLE,
    /** Not sent: the peer has yet to take too much of what was sent before. */
    FULL
}
