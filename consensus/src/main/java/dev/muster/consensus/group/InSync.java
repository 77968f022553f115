package dev.muster.consensus.group;

import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.proto.Lease;
import dev.muster.consensus.proto.Report;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a write wait until every node shows it or knows that it is behind. Each node, the leader too, keeps renewing a
 * lease with the leader, and counts itself behind without one; see {@link Leases}. Any thread; never blocks.
 */
public final class InSync {
    private static final Duration LEASE = Duration.ofNanos(Leases.LEASE_NANOS);
    /** By then every lease that was granted before the entry applied has run out, so no leader need confirm it. */
    private static final Duration LONGEST_WAIT = Duration.ofNanos(Leases.INHERITED_NANOS + Leases.LEASE_NANOS);

    private record Grant(long expiresNanos, long requiredIndex) {}

    /** The monotonic clock of the epoch's leader is at least that far ahead of this node's. */
    private record LeaderClock(long epoch, long leadNanos) {}

    private static final class Wait {
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
        final long deadlineNanos = System.nanoTime() + LONGEST_WAIT.toNanos();
        final AtomicBoolean asking = new AtomicBoolean();
    }

    private final Network network;
    private final View view;
    private final LongSupplier appliedIndex;
    private final LeaseKeeper keeper;
    private final Map<Long, Wait> waits = new ConcurrentHashMap<>();
    /** Leases whose required index is not applied yet. Guarded by this. */
    private final Deque<Grant> grants = new ArrayDeque<>();

    private volatile long inSyncUntilNanos = System.nanoTime();
    private volatile @Nullable LeaderClock leaderClock;

    public InSync(Network network, View view, LongSupplier appliedIndex) {
        this.network = network;
        this.view = view;
        this.appliedIndex = appliedIndex;
        keeper = new LeaseKeeper(network, view, appliedIndex);
    }

    public boolean isBehind() {
        if (network.isStandalone()) return false;
        // A new leader honours the leases of its members only.
        if (view.isRemoved()) return true;
        if (System.nanoTime() - inSyncUntilNanos < 0) return false;
        takeUpGrants();
        return System.nanoTime() - inSyncUntilNanos >= 0;
    }

    private synchronized void takeUpGrants() {
        long now = System.nanoTime();
        while (!grants.isEmpty()) {
            Grant grant = grants.element();
            boolean met = grant.requiredIndex() <= appliedIndex.getAsLong();
            if (!met && now - grant.expiresNanos() < 0) return;
            if (met && grant.expiresNanos() - inSyncUntilNanos > 0) inSyncUntilNanos = grant.expiresNanos();
            grants.remove();
        }
    }

    /** Completes once every node in sync has applied an index that this node has. */
    public CompletableFuture<Boolean> everywhere(long index) {
        Wait wait = waits.computeIfAbsent(index, unused -> new Wait());
        ask(index, wait);
        return wait.done;
    }

    /** Blocks until every node in sync has applied all that this one has. */
    void awaitEverywhere() {
        Threads.waitFor(LONGEST_WAIT, everywhere(appliedIndex.getAsLong())::isDone);
    }

    private void ask(long index, Wait wait) {
        Supervisor.Leadership now = view.leadership();
        if (now.leader() == null || !wait.asking.compareAndSet(false, true)) return;
        var unused = network.request(
                        now.leader(),
                        Channel.AWAIT_EVERYWHERE,
                        report(now, index).toByteString(),
                        LONGEST_WAIT)
                .whenComplete((reply, failure) -> {
                    if (failure == null) end(index, wait);
                    else wait.asking.set(false);
                });
    }

    private void end(long index, Wait wait) {
        wait.done.complete(true);
        waits.remove(index, wait);
    }

    /** Tells the leader at once how far this node has applied the log. */
    public void report() {
        Supervisor.Leadership now = view.leadership();
        if (now.leader() != null) network.send(now.leader(), Channel.APPLIED, report(now, appliedIndex.getAsLong()));
    }

    private Report report(Supervisor.Leadership now, long index) {
        Report.Builder report =
                Report.newBuilder().setEpoch(now.epoch()).setAppliedIndex(index).setCanLead(view.canLead());
        LeaderClock clock = leaderClock;
        if (clock != null && clock.epoch() == now.epoch()) report.setSentNanos(System.nanoTime() + clock.leadNanos());
        return report.build();
    }

    public void tick() {
        if (network.isStandalone()) return;
        renew();
        keeper.answerWaiting();
        waits.forEach((index, wait) -> {
            if (System.nanoTime() - wait.deadlineNanos >= 0) end(index, wait);
            else ask(index, wait);
        });
    }

    private void renew() {
        Supervisor.Leadership now = view.leadership();
        if (now.leader() == null) return;
        // Counted from before the request, so that the lease ends here no later than at the leader.
        long expiresNanos = System.nanoTime() + Leases.LEASE_NANOS;
        var unused = network.request(
                        now.leader(),
                        Channel.RENEW_LEASE,
                        report(now, appliedIndex.getAsLong()).toByteString(),
                        LEASE)
                .thenAccept(reply -> answered(Network.parse(Lease.parser(), reply), now.epoch(), expiresNanos));
    }

    private void answered(Lease lease, long epoch, long expiresNanos) {
        granted(lease, expiresNanos);
        if (!lease.hasLeaderNanos()) return;
        LeaderClock before = leaderClock;
        leaderClock = new LeaderClock(epoch, lease.getLeaderNanos() - System.nanoTime());
        // A new leader grants nothing until reports carry the time.
        if (before == null || before.epoch() < epoch) renew();
    }

    private synchronized void granted(Lease lease, long expiresNanos) {
        if (lease.getGranted()) grants.add(new Grant(expiresNanos, lease.getRequiredIndex()));
        takeUpGrants();
    }

    public void setDead(String id, boolean dead) {
        keeper.setDead(id, dead);
    }

    /** On the leader: whether the node keeps up with the log and its disk works. */
    boolean isFit(String id) {
        return keeper.isFit(id);
    }

    /** Blocks until no write waits any more. */
    public void drain() {
        Threads.waitFor(LONGEST_WAIT, waits::isEmpty);
        waits.forEach(this::end);
    }
}
