package dev.muster.naming.distro;

import dev.muster.naming.format.Gossip;

/**
 * What to add to a reading of a peer's monotonic clock to get this node's. It comes from the quickest message so far,
 * so one that waited in a queue, or for a paused process, does not make old news look fresh. The two ends' estimates
 * add up to the quickest round trip, which bounds the error of each.
 */
final class ClockLag {
    private static final long MAX_ROUND_TRIP_MS = 500;
    /** Lets the estimate follow a clock that drifts by up to one part in this many. */
    private static final int DRIFT = 2000;

    private boolean measured;
    private boolean trusted;
    private long leastMs;
    private long leastSeenMs;

    void measure(Gossip.Message message, long nowMs) {
        long lagMs = nowMs - message.getSentAt();
        if (!measured || lagMs <= ms(nowMs)) {
            leastMs = lagMs;
            leastSeenMs = nowMs;
        }
        measured = true;
        trusted |= message.hasLagMs() && ms(nowMs) + message.getLagMs() <= MAX_ROUND_TRIP_MS;
    }

    void describe(Gossip.Message.Builder message, long nowMs) {
        if (measured) message.setLagMs(ms(nowMs));
    }

    /** False until a quick round trip has been seen. */
    boolean isTrusted() {
        return trusted;
    }

    long ms(long nowMs) {
        return leastMs + (nowMs - leastSeenMs) / DRIFT;
    }
}
