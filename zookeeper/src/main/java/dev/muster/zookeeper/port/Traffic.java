package dev.muster.zookeeper.port;

import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * The load on this node's ZooKeeper ports. The counts are since the start, or since the word "srst".
 *
 * @param received frames
 * @param sent frames, events among them
 * @param answered requests
 * @param totalNanos that the answered requests have waited for the log; a read that is answered at once counts nothing
 * @param maxNanos the longest such wait
 */
public record Traffic(
        int connections,
        int inProgress,
        int watches,
        long received,
        long sent,
        long answered,
        long totalNanos,
        long maxNanos) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0, 0, 0);

    Traffic plus(Traffic other) {
        return new Traffic(
                connections + other.connections,
                inProgress + other.inProgress,
                watches + other.watches,
                received + other.received,
                sent + other.sent,
                answered + other.answered,
                totalNanos + other.totalNanos,
                Math.max(maxNanos, other.maxNanos));
    }

    String averageMs() {
        return String.format(Locale.ROOT, "%.4f", answered == 0 ? 0 : totalNanos / 1e6 / answered);
    }

    long maxMs() {
        return TimeUnit.NANOSECONDS.toMillis(maxNanos);
    }
}
