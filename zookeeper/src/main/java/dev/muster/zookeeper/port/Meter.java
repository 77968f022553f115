package dev.muster.zookeeper.port;

/** Counts the frames of a connection or of a loop. That loop's thread. */
final class Meter {
    private long received;
    private long sent;
    private long answered;
    private long totalNanos;
    private long maxNanos;

    void received() {
        received++;
    }

    void sent() {
        sent++;
    }

    void answered(long latencyNanos) {
        answered++;
        totalNanos += latencyNanos;
        maxNanos = Math.max(maxNanos, latencyNanos);
    }

    void reset() {
        received = 0;
        sent = 0;
        answered = 0;
        totalNanos = 0;
        maxNanos = 0;
    }

    Traffic toTraffic(int connections, int inProgress, int watches) {
        return new Traffic(connections, inProgress, watches, received, sent, answered, totalNanos, maxNanos);
    }
}
