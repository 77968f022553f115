package dev.muster.naming.distro;

import dev.muster.cluster.HybridClock;
import dev.muster.naming.Change.Cause;
import dev.muster.naming.Endpoint;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in Distro. It turns inputs into changes of the registry and {@link Effects}, one input at a time, and
 * owns no thread, socket or clock.
 */
final class DistroNode {
    private static final long DIGEST_MS = 1000;
    /** A peer that is up but says nothing for this long cannot reach this node, and counts as unreachable. */
    private static final long SILENCE_MS = 5000;
    /** A longer gap between ticks means that this process was paused. */
    private static final long PAUSE_MS = 1000;

    private static final String USUAL_CLUSTER = "DEFAULT";

    private final long node;
    private final LongSupplier monotonicMs;
    private final Effects effects;
    private final ClusterTime time;
    private final HybridClock clock;
    private final Partners partners;
    private final Registrations registrations;
    private final Leases leases;
    private final LeaseWriter writer;
    private final Repairs repairs;
    private long awakeMs;
    private long digestMs;
    private boolean dialled;
    private boolean ready;

    DistroNode(long node, long run, Registry registry, LongSupplier monotonicMs, LongSupplier wallMs, Effects effects) {
        this.node = node;
        this.monotonicMs = monotonicMs;
        this.effects = effects;
        time = new ClusterTime(wallMs, monotonicMs);
        clock = new HybridClock(time);
        partners = new Partners(effects, monotonicMs, time, clock);
        registrations = new Registrations(node, run, registry);
        leases = new Leases(registry);
        writer = new LeaseWriter(run, leases, partners, clock);
        repairs = new Repairs(partners, registrations, leases);
        awakeMs = monotonicMs.getAsLong();
        digestMs = awakeMs;
    }

    /** What a connection to this node has in the service. It is good until the next input. */
    Registration find(long connection, ServiceName service) {
        return registrations.findOwn(connection, service);
    }

    /** Replaces the instances of what {@link #find} gave. */
    void register(Registration registration, List<Instance> instances) {
        replace(registration, instances, Cause.REGISTERED);
    }

    private void replace(Registration registration, List<Instance> instances, Cause cause) {
        if (!registration.instances.equals(instances)) {
            long now = monotonicMs.getAsLong();
            registrations.replace(registration, instances, clock.next(), cause, now);
            publish(registration, cause == Cause.CONNECTION_CLOSED, now);
        }
    }

    void withdraw(ServiceName service, Instance instance) {
        long now = monotonicMs.getAsLong();
        long stamp = clock.next();
        registrations.withdraw(service, List.of(instance), stamp, now);
        if (partners.any()) partners.broadcast(Items.withdrawal(service, instance, stamp));
        registrations.settle(now);
    }

    /** A connection has ended. If this node ended it, what it had in the service is held for the client to return. */
    void disconnect(long connection, ServiceName service, boolean byThisNode) {
        Registration registration = find(connection, service);
        if (!byThisNode && !isDraining()) {
            replace(registration, List.of(), Cause.CONNECTION_CLOSED);
            return;
        }
        long now = monotonicMs.getAsLong();
        registrations.release(registration, now);
        publish(registration, false, now);
    }

    /**
     * Registers a heartbeat instance, or with null deregisters it. Returns true if that is done; otherwise {@code done}
     * runs during a later input, within about a second.
     */
    boolean write(ServiceName service, Endpoint endpoint, @Nullable Instance instance, Runnable done) {
        Instance known = instance != null ? instance : leases.find(service, endpoint).instance;
        var write = new LeaseWrite(service, endpoint, instance, monotonicMs.getAsLong());
        return writer.submit(write, responsible(service, known != null ? known.cluster() : USUAL_CLUSTER), done);
    }

    /** Any node takes a heartbeat, because heartbeats need no order. Empty if no such instance is listed. */
    Optional<HeartbeatTiming> beat(ServiceName service, Endpoint endpoint) {
        long now = monotonicMs.getAsLong();
        Lease lease = leases.find(service, endpoint);
        if (!leases.beat(lease, now, now)) return Optional.empty();
        if (partners.any()) partners.broadcast(Items.beat(lease));
        return Optional.of(lease.timing);
    }

    /** Every listed peer is now up or has been found unreachable; {@code alone} if none is listed. */
    void dialled(boolean alone) {
        dialled = true;
        if (!alone) leases.expectPeers();
        partners.all().forEach(partner -> sendDigest(partner, true));
        checkReady(monotonicMs.getAsLong());
    }

    void up(long peer, long run) {
        leases.expectPeers();
        sendDigest(partners.add(peer, run, monotonicMs.getAsLong()), true);
    }

    void down(long peer) {
        long now = monotonicMs.getAsLong();
        Partner partner = partners.remove(peer);
        if (partner == null) return;
        lose(partner, now);
        writer.down(partner, now);
        registrations.settle(now);
        checkReady(now);
    }

    /** Throws {@link IllegalArgumentException} for a malformed message, which then counts as lost. */
    void receive(long peer, long run, Gossip.Message message) {
        for (Item item : message.getItemsList()) {
            if (!Items.isWellFormed(item))
                throw new IllegalArgumentException("a Distro item of kind " + item.getKindCase() + " is malformed");
        }
        Partner partner = partners.get(peer);
        if (partner == null || partner.run != run) return; // its being up will start a comparison
        if (message.getSequence() <= partner.receivedSequence) return; // a duplicate, or overtaken on the way
        long now = monotonicMs.getAsLong();
        noticePause(now);
        partner.lag.measure(message, now);
        if (message.getSequence() != partner.receivedSequence + 1 || partner.origin == null) {
            partner.intake.restart();
            sendDigest(partner, true);
        }
        partner.receivedSequence = message.getSequence();
        if (!partner.lag.isTrusted()) return; // its times cannot be read yet; the digest just sent asks for another
        partner.heardMs = now;
        Origin origin = partner.origin != null ? partner.origin : registrations.meet(peer, run, now);
        partner.origin = origin;
        time.observe(message.getClusterTimeMs());
        clock.observe(message.getHybridClock());
        long lagMs = partner.lag.ms(now);
        for (Item item : message.getItemsList()) take(partner, origin, item, lagMs, now);
        registrations.settle(now);
        checkReady(now);
    }

    /** Call about five times a second. */
    void tick() {
        long now = monotonicMs.getAsLong();
        noticePause(now);
        for (Partner partner : partners.all()) {
            if (isSilent(partner, now)) lose(partner, now);
        }
        writer.tick(now);
        leases.tick(now);
        registrations.tick(now);
        checkReady(now);
        if (now - digestMs >= DIGEST_MS) sendDigests(now);
    }

    void flush() {
        partners.flush();
    }

    void drain() {
        registrations.own().draining = true;
        sendDigests(monotonicMs.getAsLong());
    }

    boolean isDraining() {
        return registrations.own().draining;
    }

    boolean owns(ServiceName service, String cluster) {
        return ready && responsible(service, cluster) == null;
    }

    /** Unlike the other methods, safe from any thread. */
    long clusterTimeMs() {
        return time.getAsLong();
    }

    DistroStatus status() {
        long now = monotonicMs.getAsLong();
        long since = partners.all().stream()
                .mapToLong(partner -> partner.intake.differingSinceMs)
                .reduce(now, Math::min);
        return new DistroStatus(
                registrations.checksum() + Arrays.stream(leases.hashes()).sum(), now - since, repairs.count());
    }

    private void take(Partner partner, Origin origin, Item item, long lagMs, long now) {
        switch (item.getKindCase()) {
            case REGISTRATION -> registrations.receive(origin, item.getRegistration(), now);
            case WITHDRAWAL -> {
                Gossip.Registration gone = item.getWithdrawal();
                registrations.withdraw(
                        InstanceFormat.decode(gone.getService()), Items.instances(gone), gone.getStamp(), now);
            }
            case LEASE -> leases.merge(Items.lease(item.getLease(), lagMs), now);
            case BEAT -> {
                Gossip.Beat beat = item.getBeat();
                Lease lease = leases.find(
                        InstanceFormat.decode(beat.getService()), InstanceFormat.decode(beat.getEndpoint()));
                leases.beat(lease, beat.getBeatAt() + lagMs, now);
            }
            case FORWARD -> writer.onForward(partner, item.getForward(), lagMs, now);
            case FORWARDED -> writer.onForwarded(item.getForwarded());
            case DIGEST -> {
                Gossip.Digest digest = item.getDigest();
                partner.serving = digest.getServing();
                partner.draining = digest.getDraining();
                origin.draining = partner.draining;
                if (digest.getWantsDigest()) sendDigest(partner, false);
                if (dialled) repairs.compare(partner, origin, digest, !ready, now);
            }
            case REPAIR_REQUEST -> repairs.onRequest(partner, item.getRepairRequest(), now);
            case NEXT_CHUNK -> repairs.onNextChunk(partner, item.getNextChunk(), now);
            case CHUNK_END -> repairs.onChunkEnd(partner, origin, item.getChunkEnd(), now);
            case KIND_NOT_SET -> {} // from a newer version
        }
    }

    private void noticePause(long now) {
        if (now - awakeMs > PAUSE_MS) {
            leases.resume(now);
            partners.all().forEach(partner -> partner.heardMs = now);
        }
        awakeMs = now;
    }

    private void publish(Registration registration, boolean closed, long now) {
        if (partners.any()) partners.broadcast(Items.registration(registration, registrations.own(), closed, now));
        registrations.settle(now);
    }

    private void lose(Partner partner, long now) {
        if (partner.origin != null) {
            registrations.hold(
                    partner.origin,
                    partner.draining ? Registrations.RETURN_HOLD_MS : Registrations.UNREACHABLE_HOLD_MS,
                    now);
        }
        partner.origin = null;
        partner.feed = null;
        partner.serving = false;
    }

    /** Null for this node, which is also responsible when no node is serving. */
    @Nullable
    Partner responsible(ServiceName service, String cluster) {
        Partner best = null;
        long bestScore = isServing() ? Shards.score(node, service, cluster) : Long.MIN_VALUE;
        for (Partner partner : partners.all()) {
            long score = Shards.score(partner.node, service, cluster);
            if (partner.serving && score > bestScore) {
                best = partner;
                bestScore = score;
            }
        }
        return best;
    }

    private void checkReady(long now) {
        if (ready || !dialled) return;
        ready = partners.all().stream().allMatch(partner -> partner.intake.synced || isSilent(partner, now));
        if (!ready) return;
        effects.ready();
        sendDigests(now);
    }

    private void sendDigests(long now) {
        digestMs = now;
        partners.all().forEach(partner -> sendDigest(partner, false));
    }

    private void sendDigest(Partner partner, boolean wantsDigest) {
        var digest = repairs.digest()
                .setServing(isServing())
                .setDraining(isDraining())
                .setWantsDigest(wantsDigest);
        partners.send(partner, Item.newBuilder().setDigest(digest).build());
    }

    private boolean isServing() {
        return ready && !isDraining();
    }

    private static boolean isSilent(Partner partner, long now) {
        return now - partner.heardMs >= SILENCE_MS;
    }
}
