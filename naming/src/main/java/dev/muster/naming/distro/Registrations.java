package dev.muster.naming.distro;

import static dev.muster.naming.distro.ScanSchedule.NEVER;

import dev.muster.naming.Change.Cause;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.format.Gossip;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The instances of all client connections in the cluster. The node that holds a connection is its only writer, and
 * sends its changes in order, so a copy needs neither versions nor tombstones.
 */
final class Registrations {
    /** A node that cannot be reached may still have its clients. */
    static final long UNREACHABLE_HOLD_MS = 180_000;
    /** The connection is known to be gone, through no wish of the client, which will register again. */
    static final long RETURN_HOLD_MS = 30_000;

    private final Origin own;
    private final Map<Long, Origin> origins = new HashMap<>();
    private final ScanSchedule schedule = new ScanSchedule();
    private final List<RegistrationShard> shards;
    private boolean released;

    Registrations(long node, long run, Registry registry) {
        own = origin(node, run);
        own.met = true;
        shards = IntStream.range(0, Shards.COUNT)
                .mapToObj(index -> new RegistrationShard(index, registry, schedule))
                .toList();
    }

    Origin own() {
        return own;
    }

    Collection<Registration> inShard(int shard) {
        return shards.get(shard).all();
    }

    Registration findOwn(long connection, ServiceName service) {
        return shard(service).find(own, connection, service);
    }

    /** Takes the owner's word for what a live connection has. */
    void replace(Registration registration, List<Instance> instances, long stamp, Cause cause, long nowMs) {
        RegistrationShard shard = shard(registration.service);
        // A lone node that has never released a connection holds nothing that could be superseded.
        if (origins.size() > 1 || released) shard.depart(registration, instances, nowMs);
        shard.set(registration, instances, stamp, NEVER, cause, nowMs);
    }

    /** Has the effect of a live connection that registered these instances and gave them up, but never lists them. */
    void withdraw(ServiceName service, List<Instance> instances, long stamp, long nowMs) {
        shard(service).depart(service, instances, stamp, nowMs);
        shard(service).settleSoon(nowMs);
    }

    void release(Registration registration, long nowMs) {
        released = true;
        shard(registration.service)
                .set(
                        registration,
                        registration.instances,
                        registration.stamp,
                        nowMs + RETURN_HOLD_MS,
                        Cause.CONNECTION_CLOSED,
                        nowMs);
    }

    void receive(Origin sender, Gossip.Registration item, long nowMs) {
        ServiceName service = InstanceFormat.decode(item.getService());
        Origin origin = item.hasOrigin() ? inherited(item, nowMs) : sender;
        if (origin == null) return;
        Registration registration = shard(service).find(origin, item.getConnection(), service);
        if (item.hasOrigin() && !registration.instances.isEmpty()) return;
        registration.confirmedIn = origin.repair;
        List<Instance> instances = Items.instances(item);
        Cause cause = item.getClosed() ? Cause.CONNECTION_CLOSED : Cause.REGISTERED;
        if (item.getReleasedMs() > 0) {
            shard(service).set(registration, instances, item.getStamp(), nowMs + item.getReleasedMs(), cause, nowMs);
        } else {
            replace(registration, instances, item.getStamp(), cause, nowMs);
        }
    }

    /** The origin has sent everything that it has in the shard since its repair began; the rest is gone. */
    void sweep(Origin origin, int shard, long nowMs) {
        inShard(shard).stream()
                .filter(copy -> copy.origin.equals(origin) && !copy.isReleased() && copy.confirmedIn != origin.repair)
                .toList()
                .forEach(copy -> replace(copy, List.of(), copy.stamp, Cause.RESYNCHRONIZED, nowMs));
    }

    /** A run is heard from. Its node's other runs have ended, and their connections with them. */
    Origin meet(long node, long run, long nowMs) {
        Origin met = origin(node, run);
        met.met = true;
        // What was held is live again, and may supersede others.
        if (!met.isLive()) shards.forEach(shard -> shard.settleSoon(nowMs));
        met.heldUntilMs = NEVER;
        for (Origin other : origins.values()) {
            if (other.node == node && other.run != run) hold(other, RETURN_HOLD_MS, nowMs);
        }
        return met;
    }

    void hold(Origin origin, long holdMs, long nowMs) {
        if (origin.heldUntilMs <= nowMs + holdMs) return;
        origin.heldUntilMs = nowMs + holdMs;
        shards.forEach(shard -> shard.settleSoon(nowMs));
    }

    void settle(long nowMs) {
        schedule.run(nowMs, shard -> shards.get(shard).settle(nowMs));
    }

    void tick(long nowMs) {
        schedule.tick();
        settle(nowMs);
        origins.values().removeIf(origin -> origin.registrations == 0 && origin.heldUntilMs <= nowMs);
    }

    /** Covers what is live. Nodes may rightly differ on what they hold. */
    long checksum() {
        long sum = 0;
        for (Origin origin : origins.values()) {
            for (long hash : origin.hashes) sum += origin.isLive() ? hash : 0;
        }
        return sum;
    }

    /** The origin of a registration that a third node hands over, or null if this node knows better. */
    private @Nullable Origin inherited(Gossip.Registration item, long nowMs) {
        Gossip.Origin described = item.getOrigin();
        Origin origin = origin(described.getNode(), described.getRun());
        if (origin.met) return item.getReleasedMs() > 0 ? origin : null;
        if (origin.isLive()) {
            boolean restarted = origins.values().stream().anyMatch(other -> other.met && other.node == origin.node);
            hold(origin, Math.min(described.getHeldMs(), restarted ? RETURN_HOLD_MS : UNREACHABLE_HOLD_MS), nowMs);
        }
        return origin;
    }

    private Origin origin(long node, long run) {
        return origins.computeIfAbsent(run, unused -> new Origin(node, run));
    }

    private RegistrationShard shard(ServiceName service) {
        return shards.get(Shards.of(service));
    }
}
