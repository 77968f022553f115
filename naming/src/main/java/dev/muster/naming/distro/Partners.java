package dev.muster.naming.distro;

import dev.muster.cluster.HybridClock;
import dev.muster.naming.format.Gossip;
import dev.muster.naming.format.Gossip.Item;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The peers that are up, and the one ordered stream of items to each. Items gather until the next flush. */
final class Partners {
    /** The size at which a message leaves without waiting for more. */
    static final int MESSAGE_BYTES = 256 << 10;

    private final Map<Long, Partner> byNode = new LinkedHashMap<>();
    private final Effects effects;
    private final LongSupplier monotonicMs;
    private final ClusterTime time;
    private final HybridClock clock;
    private long messagesSent;
    private boolean flushWanted;
    private boolean flushWantedAtOnce;

    Partners(Effects effects, LongSupplier monotonicMs, ClusterTime time, HybridClock clock) {
        this.effects = effects;
        this.monotonicMs = monotonicMs;
        this.time = time;
        this.clock = clock;
    }

    Partner add(long node, long run, long nowMs) {
        var partner = new Partner(node, run, nowMs);
        // Past any earlier conversation with this run, and with a gap, which tells the peer that it missed something.
        partner.sentSequence = ++messagesSent;
        byNode.put(node, partner);
        return partner;
    }

    @Nullable
    Partner remove(long node) {
        return byNode.remove(node);
    }

    @Nullable
    Partner get(long node) {
        return byNode.get(node);
    }

    Collection<Partner> all() {
        return byNode.values();
    }

    boolean any() {
        return !byNode.isEmpty();
    }

    void broadcast(Item item) {
        for (Partner partner : byNode.values()) append(partner, item);
        wantFlush(false);
    }

    void send(Partner partner, Item item) {
        append(partner, item);
        wantFlush(true);
    }

    void flush() {
        flushWanted = false;
        flushWantedAtOnce = false;
        for (Partner partner : byNode.values()) {
            if (partner.waiting.getItemsCount() > 0) flush(partner);
        }
    }

    private void append(Partner partner, Item item) {
        partner.waiting.addItems(item);
        partner.waitingBytes += item.getSerializedSize();
        if (partner.waitingBytes >= MESSAGE_BYTES) flush(partner);
    }

    private void wantFlush(boolean atOnce) {
        if (atOnce ? flushWantedAtOnce : flushWanted) return;
        flushWanted = true;
        flushWantedAtOnce = atOnce;
        effects.flushWanted(atOnce);
    }

    private void flush(Partner partner) {
        long nowMs = monotonicMs.getAsLong();
        partner.lag.describe(partner.waiting, nowMs);
        Gossip.Message message = partner.waiting
                .setSequence(++partner.sentSequence)
                .setSentAt(nowMs)
                .setClusterTimeMs(time.getAsLong())
                .setHybridClock(clock.next())
                .build();
        messagesSent++;
        partner.waiting = Gossip.Message.newBuilder();
        partner.waitingBytes = 0;
        effects.send(partner.node, message);
    }
}
