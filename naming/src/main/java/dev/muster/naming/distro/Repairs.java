package dev.muster.naming.distro;

import com.google.protobuf.ByteString;
import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import java.util.BitSet;
import java.util.List;

/**
 * Compares peers' digests with this node's copies, and fetches the shards that differ. A digest travels in order with
 * its sender's changes, so for that sender's registrations any difference is a real one, even under load.
 */
final class Repairs {
    private static final long STALLED_MS = 3000;

    private final Partners partners;
    private final Registrations registrations;
    private final Leases leases;
    private int started;

    Repairs(Partners partners, Registrations registrations, Leases leases) {
        this.partners = partners;
        this.registrations = registrations;
        this.leases = leases;
    }

    long count() {
        return started;
    }

    Gossip.Digest.Builder digest() {
        var digest = Gossip.Digest.newBuilder();
        for (long hash : registrations.own().hashes) digest.addRegistrations(hash);
        for (long hash : leases.hashes()) digest.addLeases(hash);
        return digest;
    }

    /** A starting node fetches every shard once, because digests leave out what is held or gone. */
    void compare(Partner partner, Origin origin, Gossip.Digest digest, boolean starting, long nowMs) {
        RepairIntake intake = partner.intake;
        if (intake.id != 0 && nowMs - intake.progressMs < STALLED_MS) return;
        boolean everything = starting && !intake.synced;
        BitSet registrationShards = differing(origin.hashes, digest.getRegistrationsList(), everything);
        BitSet differingLeases = differing(leases.hashes(), digest.getLeasesList(), everything);
        var leaseShards = (BitSet) differingLeases.clone();
        if (!everything) leaseShards.and(intake.suspects);
        intake.suspects.clear();
        intake.suspects.or(differingLeases);
        if (registrationShards.isEmpty() && leaseShards.isEmpty()) {
            intake.id = 0;
            intake.differingSinceMs = RepairIntake.NOT_DIFFERING;
            return;
        }
        intake.id = ++started;
        intake.progressMs = nowMs;
        intake.differingSinceMs = Math.min(intake.differingSinceMs, nowMs);
        origin.repair = intake.id;
        var request = Gossip.RepairRequest.newBuilder()
                .setId(intake.id)
                .setRegistrationShards(ByteString.copyFrom(registrationShards.toByteArray()))
                .setLeaseShards(ByteString.copyFrom(leaseShards.toByteArray()))
                .setStarting(everything);
        partners.all().forEach(connected -> request.addConnectedRuns(connected.run));
        partners.send(partner, Item.newBuilder().setRepairRequest(request).build());
    }

    void onChunkEnd(Partner partner, Origin origin, Gossip.ChunkEnd end, long nowMs) {
        RepairIntake intake = partner.intake;
        if (end.getRepair() != intake.id) return;
        end.getFinishedShardsList().forEach(shard -> registrations.sweep(origin, shard, nowMs));
        intake.progressMs = nowMs;
        if (end.getLast()) {
            intake.id = 0;
            intake.synced = true;
        } else {
            partners.send(partner, Item.newBuilder().setNextChunk(intake.id).build());
        }
    }

    void onRequest(Partner partner, Gossip.RepairRequest request, long nowMs) {
        partner.feed = new RepairFeed(request, registrations, leases);
        onNextChunk(partner, request.getId(), nowMs);
    }

    void onNextChunk(Partner partner, int id, long nowMs) {
        RepairFeed feed = partner.feed;
        if (feed == null || feed.id() != id) return;
        if (feed.sendChunk(item -> partners.send(partner, item), nowMs)) partner.feed = null;
    }

    private static BitSet differing(long[] own, List<Long> theirs, boolean all) {
        var shards = new BitSet(Shards.COUNT);
        for (int shard = 0; shard < Shards.COUNT; shard++) shards.set(shard, all || own[shard] != theirs.get(shard));
        return shards;
    }
}
