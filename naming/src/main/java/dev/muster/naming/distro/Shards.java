package dev.muster.naming.distro;

import dev.muster.naming.ServiceName;

/** The hashes that all nodes must compute alike. Changing one changes the peer protocol. */
final class Shards {
    /** The unit of digests, repairs and background scans. A service lies in one shard. */
    static final int COUNT = 256;

    private Shards() {}

    static int of(ServiceName service) {
        return (int) (hash(service) & (COUNT - 1));
    }

    /** The node with the highest score is responsible, so a node that comes or goes moves only its own share. */
    static long score(long node, ServiceName service, String cluster) {
        return mix(mix(hash(service), cluster.hashCode()), node);
    }

    static long mix(long hash, long value) {
        long mixed = hash * 0x9E3779B97F4A7C15L + value;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }

    private static long hash(ServiceName service) {
        return mix(
                31L * service.namespace().hashCode() + service.group().hashCode(),
                service.name().hashCode());
    }
}
