package dev.muster.naming.distro;

import dev.muster.naming.Endpoint;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.Instance;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import org.jspecify.annotations.Nullable;

/**
 * A heartbeat instance, or the memory of one. To save memory it is its own key: service and endpoint. Times are on
 * this node's monotonic clock. Every node hears every heartbeat and works the phase out alone, so expiry is never a
 * write and cannot beat one.
 */
final class Lease implements Registry.Holder, Comparable<Lease> {
    private static final long MEMORY_MS = 3_600_000;
    /** Times that different nodes measured cannot be told apart more finely than this. */
    private static final long DEREGISTRATION_MARGIN_MS = 500;

    enum Phase {
        BEATING,
        /** Still healthy. It shows in digests, so a heartbeat that only other nodes heard is fetched in time. */
        LATE,
        UNHEALTHY,
        /** Expired or deregistered: not listed, but remembered so that an older write cannot take its place. */
        GONE,
        FORGOTTEN
    }

    /** Only ever replaced by an equal name. */
    ServiceName service;
    /** Only ever replaced by an equal endpoint. */
    Endpoint endpoint;
    /** As registered; null after a deregistration. */
    @Nullable
    Instance instance;

    HeartbeatTiming timing = HeartbeatTiming.DEFAULT;
    Version version = Version.NONE;
    long writtenMs = Long.MIN_VALUE;
    /** The last heartbeat or write. */
    long beatMs = Long.MIN_VALUE;
    /** A heartbeat has followed the write, which makes an instance that was registered as unhealthy healthy. */
    boolean beaten;

    Phase phase = Phase.FORGOTTEN;

    Lease(ServiceName service, Endpoint endpoint) {
        this.service = service;
        this.endpoint = endpoint;
    }

    boolean isListed() {
        return phase.compareTo(Phase.GONE) < 0;
    }

    @Nullable
    Instance listed() {
        return instance != null && isListed()
                ? instance.withHealthy(phase != Phase.UNHEALTHY && (beaten || instance.healthy()))
                : null;
    }

    void write(@Nullable Instance written, Version newVersion, long timeMs) {
        if (written != null) {
            endpoint = written.endpoint();
            if (instance == null || !instance.metadata().equals(written.metadata()))
                timing = HeartbeatTiming.of(written.metadata().toMap());
        }
        instance = written;
        version = newVersion;
        writtenMs = timeMs;
        beatMs = written == null ? timeMs : Math.max(beatMs, timeMs);
        beaten = false;
    }

    /** Takes in another node's copy. However copies are exchanged, all end up with the same write. */
    void merge(Lease copy) {
        boolean same = version.isSameWrite(copy.version);
        long ownBeatMs = beatMs;
        boolean bothRegistered = instance != null && copy.instance != null;
        if (!same && losesTo(copy)) {
            write(copy.instance, copy.version.over(version), copy.writtenMs);
            beatMs = bothRegistered ? Math.max(ownBeatMs, copy.beatMs) : copy.beatMs;
            beaten = copy.beaten;
            return;
        }
        version = version.over(copy.version);
        beaten |= same && copy.beaten;
        // The same heartbeat, measured by another node, must not revive what has expired.
        long marginMs = isListed() ? 0 : timing.intervalMs() / 2;
        if (bothRegistered && copy.beatMs > ownBeatMs + marginMs) beatMs = copy.beatMs;
    }

    private boolean losesTo(Lease copy) {
        boolean replacesCopy = version.hasSeen(copy.version);
        boolean replacedByCopy = copy.version.hasSeen(version);
        // Two nodes settled the same conflict differently, which takes writes too close together to order.
        if (replacesCopy && replacedByCopy) return copy.version.outranks(version);
        if (replacesCopy || replacedByCopy) return replacedByCopy;
        return copy.rankMs() > rankMs();
    }

    /** Of two writes that never met, the later in elapsed time wins, and in a close call a deregistration. */
    private long rankMs() {
        return instance == null ? writtenMs + DEREGISTRATION_MARGIN_MS : writtenMs;
    }

    Phase phaseAt(long nowMs) {
        if (nowMs >= endMs(Phase.GONE)) return Phase.FORGOTTEN;
        if (instance == null || nowMs >= endMs(Phase.UNHEALTHY)) return Phase.GONE;
        if (nowMs >= endMs(Phase.LATE)) return Phase.UNHEALTHY;
        return nowMs >= endMs(Phase.BEATING) ? Phase.LATE : Phase.BEATING;
    }

    /** When the phase ends unless a heartbeat comes. */
    long endMs(Phase of) {
        long healthyMs = Math.min(timing.unhealthyMs(), timing.removeMs());
        return switch (of) {
            case BEATING -> beatMs + (timing.intervalMs() + healthyMs) / 2;
            case LATE -> beatMs + healthyMs;
            case UNHEALTHY -> beatMs + timing.removeMs();
            case GONE -> beatMs + timing.removeMs() + MEMORY_MS;
            case FORGOTTEN -> ScanSchedule.NEVER;
        };
    }

    /** Zero unless listed, so that nodes may forget at different times. */
    long digest() {
        if (instance == null || !isListed()) return 0;
        int look = phase == Phase.UNHEALTHY ? 0 : phase == Phase.LATE ? 1 : beaten || instance.healthy() ? 2 : 3;
        return Shards.mix(version.digest(), look);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Lease that && endpoint.equals(that.endpoint) && service.equals(that.service);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(
                Shards.mix(Shards.mix(service.hashCode(), endpoint.ip().hashCode()), endpoint.port()));
    }

    /** Lets a hash map cope with names that collide. */
    @Override
    public int compareTo(Lease other) {
        int byService = service.compareTo(other.service);
        return byService != 0 ? byService : endpoint.compareTo(other.endpoint);
    }
}
