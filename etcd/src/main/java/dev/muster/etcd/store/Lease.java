package dev.muster.etcd.store;

import org.pcollections.TreePSet;

/**
 * A lease as every node knows it. Only the leader knows how long it has left.
 *
 * @param grantIndex tells it from an earlier lease with the same id
 */
public record Lease(long id, long ttlSeconds, long grantIndex, TreePSet<byte[]> keys) {
    Lease withKeys(TreePSet<byte[]> changed) {
        return new Lease(id, ttlSeconds, grantIndex, changed);
    }
}
