package dev.muster.naming.distro;

import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import dev.muster.naming.format.Stored;
import java.util.List;

/** Converts between Distro's state and the items that carry it. {@code lagMs} turns a sender's times into this node's. */
final class Items {
    private static final int FIXED_INSTANCE_BYTES = 48;

    private Items() {}

    /** Whether it has the shape that taking it relies on, which protobuf cannot express. */
    static boolean isWellFormed(Item item) {
        return switch (item.getKindCase()) {
            case REGISTRATION -> isWellFormed(item.getRegistration());
            case WITHDRAWAL -> isWellFormed(item.getWithdrawal());
            case LEASE ->
                item.getLease().getSeenCount() % 2 == 0
                        && isWellFormed(item.getLease().getInstance());
            case FORWARD -> isWellFormed(item.getForward().getInstance());
            case DIGEST ->
                item.getDigest().getRegistrationsCount() == Shards.COUNT
                        && item.getDigest().getLeasesCount() == Shards.COUNT;
            case CHUNK_END ->
                item.getChunkEnd().getFinishedShardsList().stream()
                        .allMatch(shard -> shard >= 0 && shard < Shards.COUNT);
            default -> true;
        };
    }

    private static boolean isWellFormed(Gossip.Registration registration) {
        for (Stored.Instance instance : registration.getInstancesList()) {
            if (!isWellFormed(instance)) return false;
        }
        return true;
    }

    private static boolean isWellFormed(Stored.Instance instance) {
        return instance.getMetadata().isEmpty() || Metadata.isWellFormed(instance.getMetadata());
    }

    /** No less than the instance takes in an item. */
    static int maxBytes(Instance instance) {
        int chars = instance.endpoint().ip().length()
                + instance.cluster().length()
                + instance.id().length();
        return FIXED_INSTANCE_BYTES + 3 * chars + instance.metadata().toBytes().size();
    }

    static Item registration(Registration registration, Origin sender, long nowMs) {
        return registration(registration, sender, false, nowMs);
    }

    static Item registration(Registration registration, Origin sender, boolean closed, long nowMs) {
        var item = Gossip.Registration.newBuilder()
                .setClosed(closed)
                .setService(InstanceFormat.encode(registration.service))
                .setConnection(registration.connection)
                .setStamp(registration.stamp);
        for (Instance instance : registration.instances) item.addInstances(InstanceFormat.encode(instance));
        if (registration.isReleased()) item.setReleasedMs(remainingMs(registration.releasedUntilMs, nowMs));
        Origin origin = registration.origin;
        if (!origin.equals(sender)) {
            item.setOrigin(Gossip.Origin.newBuilder()
                    .setNode(origin.node)
                    .setRun(origin.run)
                    .setHeldMs(remainingMs(origin.heldUntilMs, nowMs)));
        }
        return Item.newBuilder().setRegistration(item).build();
    }

    static Item withdrawal(ServiceName service, Instance instance, long stamp) {
        return Item.newBuilder()
                .setWithdrawal(Gossip.Registration.newBuilder()
                        .setService(InstanceFormat.encode(service))
                        .addInstances(InstanceFormat.encode(instance))
                        .setStamp(stamp))
                .build();
    }

    static List<Instance> instances(Gossip.Registration item) {
        Instance[] instances = new Instance[item.getInstancesCount()];
        for (int i = 0; i < instances.length; i++) instances[i] = InstanceFormat.decode(item.getInstances(i), true);
        return List.of(instances);
    }

    static Item lease(Lease lease) {
        var item = Gossip.Lease.newBuilder()
                .setService(InstanceFormat.encode(lease.service))
                .setEndpoint(InstanceFormat.encode(lease.endpoint))
                .setWriter(lease.version.writer)
                .setStamp(lease.version.stamp)
                .addAllSeen(lease.version.seen())
                .setWrittenAt(lease.writtenMs)
                .setBeatAt(lease.beatMs)
                .setBeaten(lease.beaten);
        if (lease.instance != null) item.setInstance(InstanceFormat.encode(lease.instance));
        return Item.newBuilder().setLease(item).build();
    }

    static Lease lease(Gossip.Lease item, long lagMs) {
        var copy = new Lease(InstanceFormat.decode(item.getService()), InstanceFormat.decode(item.getEndpoint()));
        copy.instance = item.hasInstance() ? InstanceFormat.decode(item.getInstance(), true) : null;
        copy.version = Version.of(item.getWriter(), item.getStamp(), item.getSeenList());
        copy.writtenMs = item.getWrittenAt() + lagMs;
        copy.beatMs = item.getBeatAt() + lagMs;
        copy.beaten = item.getBeaten();
        return copy;
    }

    static Item beat(Lease lease) {
        return Item.newBuilder()
                .setBeat(Gossip.Beat.newBuilder()
                        .setService(InstanceFormat.encode(lease.service))
                        .setEndpoint(InstanceFormat.encode(lease.endpoint))
                        .setBeatAt(lease.beatMs))
                .build();
    }

    static Item forward(long id, LeaseWrite write) {
        var item = Gossip.Forward.newBuilder()
                .setId(id)
                .setService(InstanceFormat.encode(write.service()))
                .setEndpoint(InstanceFormat.encode(write.endpoint()))
                .setAskedAt(write.askedMs());
        if (write.instance() != null) item.setInstance(InstanceFormat.encode(write.instance()));
        return Item.newBuilder().setForward(item).build();
    }

    static LeaseWrite write(Gossip.Forward item, long lagMs) {
        return new LeaseWrite(
                InstanceFormat.decode(item.getService()),
                InstanceFormat.decode(item.getEndpoint()),
                item.hasInstance() ? InstanceFormat.decode(item.getInstance(), true) : null,
                item.getAskedAt() + lagMs);
    }

    private static int remainingMs(long untilMs, long nowMs) {
        return (int) Math.max(1, Math.min(untilMs, nowMs + Registrations.UNREACHABLE_HOLD_MS) - nowMs);
    }
}
