package dev.muster.nacos.wire;

import dev.muster.cluster.NodeAddress;
import io.vertx.core.net.SocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The connections to this node's client ports, and the gRPC clients among them. Any thread; never blocks. */
public final class Connections {
    /** Clients that move together do not arrive together. */
    private static final long MOVE_GAP_MS = 10;

    /** Sends one gRPC client elsewhere. Its instances stay listed while it moves. */
    public interface Mover {
        /** The SDK takes the next node of its own list if it is given no address, or one that is not in that list. */
        void move(@Nullable NodeAddress to, long delayMs);

        boolean isLeaving();
    }

    /** A gRPC client that has set itself up. */
    public record Connected(
            ClientInfo client, SocketAddress remote, int localPort, boolean tls, long sinceMs, Mover mover) {}

    private final int limit;
    private final AtomicInteger open = new AtomicInteger();
    private final Map<String, Connected> clients = new ConcurrentHashMap<>();
    private final PushCounts pushes = new PushCounts();
    private final LongAdder refused = new LongAdder();
    private final LongAdder failedHandshakes = new LongAdder();
    private volatile boolean serving;

    public Connections(int limit) {
        this.limit = limit;
    }

    public int limit() {
        return limit;
    }

    /** HTTP and gRPC together. */
    public int open() {
        return open.get();
    }

    /** A live view. */
    public Collection<Connected> clients() {
        return Collections.unmodifiableCollection(clients.values());
    }

    public PushCounts pushes() {
        return pushes;
    }

    /** The connections that arrived over the limit. */
    public LongAdder refused() {
        return refused;
    }

    public LongAdder failedHandshakes() {
        return failedHandshakes;
    }

    /** Whether the ports are open and the node is not stopping. */
    public boolean serving() {
        return serving;
    }

    public void serving(boolean now) {
        serving = now;
    }

    /** Whether there is room for one more, which must then be given back by {@link #closed}. */
    public boolean admit() {
        if (open.getAndUpdate(count -> Math.min(limit, count + 1)) < limit) return true;
        refused.increment();
        return false;
    }

    public void closed() {
        open.decrementAndGet();
    }

    public void add(Connected connected) {
        clients.put(connected.client.connectionId(), connected);
    }

    public void remove(String connectionId, Mover owner) {
        clients.computeIfPresent(connectionId, (same, known) -> known.mover.equals(owner) ? null : known);
    }

    /** False if this node has no such client. */
    boolean move(String connectionId, @Nullable NodeAddress to) {
        Connected connected = clients.get(connectionId);
        if (connected != null) connected.mover.move(to, 0);
        return connected != null;
    }

    /** Sends clients away, picked at random, until only {@code keep} have not been told to go. Returns how many. */
    public synchronized int keepOnly(int keep, @Nullable NodeAddress to) {
        List<Connected> staying = staying();
        Collections.shuffle(staying);
        int surplus = Math.max(0, staying.size() - keep);
        for (int i = 0; i < surplus; i++) staying.get(i).mover.move(to, i * MOVE_GAP_MS);
        return surplus;
    }

    /** The clients that have not been told to go. */
    public List<Connected> staying() {
        List<Connected> staying = new ArrayList<>(clients.values());
        staying.removeIf(connected -> connected.mover.isLeaving());
        return staying;
    }
}
