package dev.muster.zookeeper.session;

import java.util.concurrent.TimeUnit;

/**
 * What a node knows of how long the session of one of its connections will last. The leader's timer is known to have restarted
 * no earlier than a confirmed touch was sent, so the node can drop the client before the session could expire. One event loop.
 */
public final class Lease {
    private final long session;
    private final long timeoutNanos;
    private boolean heard;
    private long heardNanos;
    private long renewedNanos;
    private boolean owed;
    private long owedSinceNanos;

    /** The time is from before the session was opened or resumed. */
    public Lease(long session, int timeoutMs, long nowNanos) {
        this.session = session;
        timeoutNanos = TimeUnit.MILLISECONDS.toNanos(timeoutMs);
        heardNanos = nowNanos;
        renewedNanos = nowNanos;
    }

    public long session() {
        return session;
    }

    public long timeoutMs() {
        return TimeUnit.NANOSECONDS.toMillis(timeoutNanos);
    }

    /** The client has shown a sign of life. */
    public void hear() {
        heard = true;
    }

    /** Whether the leader must be told now. It must until it has confirmed. */
    boolean needsTouch(long nowNanos) {
        if (heard) {
            heardNanos = nowNanos;
            if (!owed) owedSinceNanos = nowNanos;
            owed = true;
            heard = false;
        }
        return owed;
    }

    void confirmed(long sentNanos) {
        if (sentNanos - renewedNanos <= 0) return;
        renewedNanos = sentNanos;
        owedSinceNanos = sentNanos;
        owed = heardNanos - sentNanos > 0;
    }

    /**
     * Whether to close the connection: the client is being answered, but the leader may not know of it. Two thirds is when a
     * client gives up on a silent server. One that was silent for that long itself gets a moment for its touch.
     */
    public boolean isLost(long nowNanos) {
        if (!owed) return nowNanos - heardNanos > 2 * timeoutNanos;
        return nowNanos - renewedNanos > timeoutNanos / 3 * 2 && nowNanos - owedSinceNanos > timeoutNanos / 6;
    }
}
