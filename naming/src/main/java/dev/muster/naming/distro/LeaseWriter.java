package dev.muster.naming.distro;

import dev.muster.cluster.HybridClock;
import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes writes to heartbeat instances. The responsible node puts them in one order; if it does not answer, the write is
 * made here, so none fails. Its change comes back ahead of its answer, so the node that was asked shows the write.
 */
final class LeaseWriter {
    private static final long FORWARD_TIMEOUT_MS = 1000;
    private static final int MAX_FORWARDS = 10_000;
    /** Allows for the error in times that other nodes measured. */
    private static final long OVERTAKEN_MS = 100;

    private record Forward(Partner to, LeaseWrite write, Runnable done) {}

    private final long run;
    private final Leases leases;
    private final Partners partners;
    private final HybridClock clock;
    private final Map<Long, Forward> forwards = new LinkedHashMap<>();
    private long lastForward;

    LeaseWriter(long run, Leases leases, Partners partners, HybridClock clock) {
        this.run = run;
        this.leases = leases;
        this.partners = partners;
        this.clock = clock;
    }

    /** Returns true if the write is made; otherwise {@code done} runs when it is. A null partner means this node. */
    boolean submit(LeaseWrite write, @Nullable Partner responsible, Runnable done) {
        if (responsible == null || forwards.size() >= MAX_FORWARDS) {
            make(write, write.askedMs());
            return true;
        }
        forwards.put(++lastForward, new Forward(responsible, write, done));
        partners.send(responsible, Items.forward(lastForward, write));
        return false;
    }

    void onForward(Partner from, Gossip.Forward forward, long lagMs, long nowMs) {
        make(Items.write(forward, lagMs), nowMs);
        partners.send(from, Item.newBuilder().setForwarded(forward.getId()).build());
    }

    void onForwarded(long id) {
        Forward forward = forwards.remove(id);
        if (forward != null) forward.done.run();
    }

    void tick(long nowMs) {
        takeBack(forward -> nowMs - forward.write.askedMs() >= FORWARD_TIMEOUT_MS, nowMs);
    }

    void down(Partner partner, long nowMs) {
        takeBack(forward -> forward.to.equals(partner), nowMs);
    }

    private void takeBack(Predicate<Forward> unanswered, long nowMs) {
        for (var waiting = forwards.values().iterator(); waiting.hasNext(); ) {
            Forward forward = waiting.next();
            if (!unanswered.test(forward)) continue;
            waiting.remove();
            make(forward.write, nowMs);
            forward.done.run();
        }
    }

    private void make(LeaseWrite write, long nowMs) {
        Lease lease = leases.find(write.service(), write.endpoint());
        if (lease.writtenMs > write.askedMs() + OVERTAKEN_MS) return; // it was delayed, and a later write came first
        leases.write(lease, write.instance(), lease.version.next(run, clock.next()), write.askedMs(), nowMs);
        if (partners.any()) partners.broadcast(Items.lease(lease));
    }
}
