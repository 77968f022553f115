package dev.muster.naming.distro;

import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Sends a peer the shards that it asked for, a chunk at a time. Chunks share the stream with the changes made meanwhile
 * and carry each record as it is when sent, so neither can undo the other.
 */
final class RepairFeed {
    private final Gossip.RepairRequest request;
    private final Registrations registrations;
    private final Leases leases;
    private final BitSet registrationShards;
    private final BitSet leaseShards;
    private final Deque<Registration> unsentRegistrations = new ArrayDeque<>();
    private final Deque<Lease> unsentLeases = new ArrayDeque<>();
    private int shard = -1;

    RepairFeed(Gossip.RepairRequest request, Registrations registrations, Leases leases) {
        this.request = request;
        this.registrations = registrations;
        this.leases = leases;
        registrationShards = BitSet.valueOf(request.getRegistrationShards().asReadOnlyByteBuffer());
        leaseShards = BitSet.valueOf(request.getLeaseShards().asReadOnlyByteBuffer());
    }

    int id() {
        return request.getId();
    }

    /** Returns whether this chunk was the last. */
    boolean sendChunk(Consumer<Item> out, long nowMs) {
        var end = Gossip.ChunkEnd.newBuilder().setRepair(id());
        int bytes = 0;
        while (bytes < Partners.MESSAGE_BYTES && shard < Shards.COUNT) {
            if (!unsentRegistrations.isEmpty()) {
                Registration registration = unsentRegistrations.remove();
                if (!registration.instances.isEmpty())
                    bytes += send(Items.registration(registration, registrations.own(), nowMs), out);
            } else if (!unsentLeases.isEmpty()) {
                Lease lease = unsentLeases.remove();
                if (lease.phase != Lease.Phase.FORGOTTEN) bytes += send(Items.lease(lease), out);
            } else {
                if (shard >= 0 && registrationShards.get(shard)) end.addFinishedShards(shard);
                // Looking through a shard is work too, even if little of it is sent.
                if (++shard < Shards.COUNT) bytes += loadShard();
            }
        }
        out.accept(Item.newBuilder()
                .setChunkEnd(end.setLast(shard == Shards.COUNT))
                .build());
        return end.getLast();
    }

    private int loadShard() {
        if (leaseShards.get(shard)) unsentLeases.addAll(leases.inShard(shard));
        if (!registrationShards.get(shard)) return 0;
        registrations.inShard(shard).stream().filter(this::isWanted).forEach(unsentRegistrations::add);
        return registrations.inShard(shard).size();
    }

    private boolean isWanted(Registration registration) {
        if (registration.isReleased()) return request.getStarting();
        return registration.origin.equals(registrations.own())
                || (request.getStarting() && !request.getConnectedRunsList().contains(registration.origin.run));
    }

    private static int send(Item item, Consumer<Item> out) {
        out.accept(item);
        return item.getSerializedSize();
    }
}
