package dev.muster.naming.distro;

import dev.muster.naming.Change.Cause;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.distro.Lease.Phase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All heartbeat instances in the cluster, and those that lately were. */
final class Leases {
    /** Beyond this the leases that went first are forgotten early; a stale copy then lasts until it expires. */
    private static final long MAX_GONE_BYTES = 32 << 20;

    private static final int LEASE_BYTES = 400;
    private static final long RESUME_MARGIN_MS = 1000;

    private final Registry registry;
    private final List<Map<Lease, Lease>> shards =
            Stream.<Map<Lease, Lease>>generate(HashMap::new).limit(Shards.COUNT).toList();
    private final long[] hashes = new long[Shards.COUNT];
    private final ScanSchedule schedule = new ScanSchedule();
    /** Oldest first, with the size of each. */
    private final Map<Lease, Integer> gone = new LinkedHashMap<>();

    private long goneBytes;
    private long maxGoneBytes;
    private long resumedMs = Long.MIN_VALUE;

    Leases(Registry registry) {
        this.registry = registry;
    }

    /** Until this is called there are no other copies to guard against, and what goes is forgotten at once. */
    void expectPeers() {
        maxGoneBytes = MAX_GONE_BYTES;
    }

    /** This process was paused. Each instance gets the time for one more heartbeat before its silence counts. */
    void resume(long nowMs) {
        resumedMs = nowMs;
    }

    long[] hashes() {
        return hashes;
    }

    Collection<Lease> inShard(int shard) {
        return shards.get(shard).keySet();
    }

    /** The lease with this key; a new one is forgotten, and is not kept until it is written. */
    Lease find(ServiceName service, Endpoint endpoint) {
        var key = new Lease(service, endpoint);
        return shards.get(Shards.of(service)).getOrDefault(key, key);
    }

    void write(Lease lease, @Nullable Instance instance, Version version, long timeMs, long nowMs) {
        change(lease, nowMs, () -> lease.write(instance, version, timeMs));
    }

    /** Returns false, and does nothing, unless the instance is listed. */
    boolean beat(Lease lease, long timeMs, long nowMs) {
        if (!lease.isListed()) return false;
        if (lease.phase == Phase.BEATING && lease.beaten) {
            lease.beatMs = Math.max(lease.beatMs, timeMs);
        } else {
            change(lease, nowMs, () -> {
                lease.beatMs = Math.max(lease.beatMs, timeMs);
                lease.beaten = true;
            });
        }
        return true;
    }

    void merge(Lease copy, long nowMs) {
        Lease lease = find(copy.service, copy.endpoint);
        change(lease, nowMs, () -> lease.merge(copy));
    }

    void tick(long nowMs) {
        schedule.tick();
        schedule.run(nowMs, shard -> scan(shard, nowMs));
    }

    private int scan(int shard, long nowMs) {
        List<Lease> due = new ArrayList<>();
        for (Lease lease : inShard(shard)) {
            long dueMs = dueMs(lease);
            if (dueMs <= nowMs) due.add(lease);
            else schedule.dueBy(shard, dueMs);
        }
        for (Lease lease : due) {
            if (lease.phase != Phase.FORGOTTEN) change(lease, nowMs, () -> {});
        }
        return inShard(shard).size() + due.size();
    }

    private long dueMs(Lease lease) {
        return Math.max(lease.endMs(lease.phase), graceEndMs(lease));
    }

    private long graceEndMs(Lease lease) {
        return resumedMs + lease.timing.intervalMs() + RESUME_MARGIN_MS;
    }

    /** The one place where a lease's phase, digest and listing change. */
    private void change(Lease lease, long nowMs, Runnable edit) {
        int shard = Shards.of(lease.service);
        Phase before = lease.phase;
        long writtenBeforeMs = lease.writtenMs;
        hashes[shard] -= lease.digest();
        edit.run();
        Phase phase = lease.phaseAt(nowMs);
        boolean spared = nowMs < graceEndMs(lease) && lease.instance != null && phase.compareTo(before) > 0;
        lease.phase = spared ? before : phase;
        hashes[shard] += lease.digest();
        Instance listed = lease.listed();
        lease.service = registry.put(
                lease.service, lease, listed == null ? List.of() : List.of(listed), cause(lease, writtenBeforeMs));
        if (before == Phase.FORGOTTEN) shards.get(shard).put(lease, lease);
        if (before == Phase.GONE) leaveGone(lease);
        if (lease.phase == Phase.GONE) enterGone(lease);
        if (lease.phase == Phase.FORGOTTEN) shards.get(shard).remove(lease);
        else schedule.dueBy(shard, dueMs(lease));
    }

    private static Cause cause(Lease changed, long writtenBeforeMs) {
        if (changed.instance == null) return Cause.DEREGISTERED;
        if (changed.phase.compareTo(Phase.UNHEALTHY) >= 0) return Cause.HEARTBEAT_MISSED;
        return changed.writtenMs == writtenBeforeMs && changed.beatMs > writtenBeforeMs
                ? Cause.HEARTBEAT_RECEIVED
                : Cause.REGISTERED;
    }

    private void enterGone(Lease lease) {
        int bytes = LEASE_BYTES
                + lease.service.name().length()
                + (lease.instance == null ? 0 : Items.maxBytes(lease.instance));
        gone.put(lease, bytes);
        goneBytes += bytes;
        while (goneBytes > maxGoneBytes) {
            Lease oldest = gone.keySet().iterator().next();
            leaveGone(oldest);
            oldest.phase = Phase.FORGOTTEN;
            shards.get(Shards.of(oldest.service)).remove(oldest);
        }
    }

    private void leaveGone(Lease lease) {
        Integer bytes = gone.remove(lease);
        if (bytes != null) goneBytes -= bytes;
    }
}
