package dev.muster.cluster;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Measures the other end's wall clock from heartbeats. Each carries the sender's wall clock, its monotonic clock, and
 * the receiver's last monotonic reading advanced by the time it was held, which gives the round trip.
 */
final class SkewMeter {
    /** A slower round trip was queued or paused on one leg, and half of it would count as skew. */
    private static final long MAX_ROUND_TRIP_MS = 200;

    private final LongSupplier wallClockMs;
    private boolean heard;
    private long theirLeadNanos;
    private volatile long skewMs;

    SkewMeter(LongSupplier wallClockMs) {
        this.wallClockMs = wallClockMs;
    }

    ByteString heartbeat() {
        long now = System.nanoTime();
        return ByteString.copyFrom(ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(wallClockMs.getAsLong())
                .putLong(now)
                .putLong(heard ? now + theirLeadNanos : 0)
                .flip());
    }

    void onHello(long theirWallMs) {
        skewMs = theirWallMs - wallClockMs.getAsLong();
    }

    void onHeartbeat(ByteString heartbeat) {
        ByteBuffer fields = heartbeat.asReadOnlyByteBuffer();
        long now = System.nanoTime();
        long theirWallMs = fields.getLong();
        theirLeadNanos = fields.getLong() - now;
        heard = true;
        long echo = fields.getLong();
        long roundTripMs = TimeUnit.NANOSECONDS.toMillis(now - echo);
        if (echo != 0 && roundTripMs <= MAX_ROUND_TRIP_MS) {
            skewMs = theirWallMs + roundTripMs / 2 - wallClockMs.getAsLong();
        }
    }

    /** Any thread. */
    long skewMs() {
        return skewMs;
    }
}
