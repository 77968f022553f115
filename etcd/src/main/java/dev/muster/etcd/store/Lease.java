package dev.muster.etcd.store;

/**
 * A lease as every node knows it. Only the leader knows how long it has left.
 *
 * @param grantIndex tells it from an earlier lease with the same id
 */
public record Lease(long id, long ttlSeconds, long grantIndex, Keys keys) {
    private static final long MIN_TTL_SECONDS = 2;
    private static final long MAX_TTL_SECONDS = 9_000_000_000L;

    /** What is granted for the TTL that was asked for. */
    static long grantable(long ttlSeconds) {
        if (ttlSeconds > MAX_TTL_SECONDS) throw EtcdError.TTL_TOO_LARGE.exception();
        return Math.max(ttlSeconds, MIN_TTL_SECONDS);
    }

    Lease withKeys(Keys changed) {
        return new Lease(id, ttlSeconds, grantIndex, changed);
    }
}
