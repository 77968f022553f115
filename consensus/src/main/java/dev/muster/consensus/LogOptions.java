package dev.muster.consensus;

import java.time.Duration;

/**
 * The limits and timeouts of a log.
 *
 * @param snapshotThresholdBytes how much log is written before the next snapshot, unless the last snapshot is larger,
 *     when its size counts instead. Lower restarts sooner and takes less disk; higher rewrites the state less often.
 * @param maxPendingBytes the commands that may wait on one node; beyond it they are refused
 * @param writeTimeout how long a command waits for its outcome
 * @param electionTimeout lower replaces a frozen leader sooner; higher rides out longer pauses
 */
public record LogOptions(
        long snapshotThresholdBytes,
        long maxPendingBytes,
        Duration writeTimeout,
        Duration electionTimeout,
        EngineKind engine) {
    /** The largest command. */
    public static final int MAX_COMMAND_BYTES = 12 << 20;

    public LogOptions {
        if (snapshotThresholdBytes < 1) throw new IllegalArgumentException("the snapshot threshold must be positive");
        if (maxPendingBytes < 1) throw new IllegalArgumentException("the limit on pending writes must be positive");
        if (writeTimeout.toMillis() < 1) throw new IllegalArgumentException("the write timeout must be positive");
        if (electionTimeout.toMillis() < 100 || electionTimeout.toMillis() > 60_000) {
            throw new IllegalArgumentException("the election timeout must be from 100 ms to 60 s");
        }
    }

    public static LogOptions defaults() {
        return new LogOptions(32 << 20, 64 << 20, Duration.ofSeconds(10), Duration.ofSeconds(1), EngineKind.RAFT);
    }

    public LogOptions withSnapshotThresholdBytes(long bytes) {
        return new LogOptions(bytes, maxPendingBytes, writeTimeout, electionTimeout, engine);
    }

    public LogOptions withMaxPendingBytes(long bytes) {
        return new LogOptions(snapshotThresholdBytes, bytes, writeTimeout, electionTimeout, engine);
    }

    public LogOptions withWriteTimeout(Duration timeout) {
        return new LogOptions(snapshotThresholdBytes, maxPendingBytes, timeout, electionTimeout, engine);
    }

    public LogOptions withElectionTimeout(Duration timeout) {
        return new LogOptions(snapshotThresholdBytes, maxPendingBytes, writeTimeout, timeout, engine);
    }

    public LogOptions withEngine(EngineKind kind) {
        return new LogOptions(snapshotThresholdBytes, maxPendingBytes, writeTimeout, electionTimeout, kind);
    }

    /** The log is trimmed by whole segments, so they are a fraction of what a snapshot frees. */
    int segmentBytes() {
        return (int) Math.max(64 << 10, Math.min(8 << 20, snapshotThresholdBytes / 4));
    }
}
