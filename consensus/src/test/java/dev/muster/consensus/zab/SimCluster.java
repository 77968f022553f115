package dev.muster.consensus.zab;

import com.google.protobuf.ByteString;
import dev.muster.consensus.zab.wire.Packet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Simulated nodes, their network and their time. Everything follows from the seed. */
final class SimCluster {
    static final long TIMEOUT_MS = 1000;

    private record Event(long atMs, long number, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return atMs != other.atMs ? Long.compare(atMs, other.atMs) : Long.compare(number, other.number);
        }
    }

    private static final class Link {
        boolean cut;
        long lastArrivalMs;
    }

    final SplittableRandom random;
    final Invariants invariants = new Invariants(this);
    final Map<String, Long> counts = new TreeMap<>();
    /** A few entries each, so that every bound is met often. */
    Limits limits = new Limits(TIMEOUT_MS, 400, 1200, 600, 20_000);

    Planted planted = Planted.NONE;
    int entriesPerSnapshot = Integer.MAX_VALUE;
    int longestDiskMs = 1;
    int longestNetworkMs = 1;
    /** Zero for no limit. */
    int bytesPerMs;
    /** Of packets: half of them are lost, and half come much too late. */
    double mishaps;

    BiConsumer<SimNode, Write> onWrite = (node, write) -> {};
    Consumer<Packet> onSend = packet -> {};
    long nowMs;

    private final Map<String, SimNode> nodes = new TreeMap<>();
    private final Link[][] links = new Link[10][10];
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long eventCount;

    /** Nodes are named "1", "2" and so on, and none is started. The first few are the founders. */
    SimCluster(long seed, int founders, int others) {
        random = new SplittableRandom(seed);
        List<String> ids = IntStream.rangeClosed(1, founders + others)
                .mapToObj(Integer::toString)
                .toList();
        for (String id : ids) nodes.put(id, new SimNode(this, id, ids.subList(0, founders)));
        for (Link[] row : links) Arrays.setAll(row, unused -> new Link());
    }

    SimNode node(String id) {
        return nodes.get(id);
    }

    List<SimNode> nodes() {
        return List.copyOf(nodes.values());
    }

    /** The one of the latest epoch, or null. */
    SimNode leader() {
        return nodes.values().stream()
                .filter(SimNode::leads)
                .max(Comparator.comparingLong(leader -> leader.node.epoch()))
                .orElse(null);
    }

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    long diskDelayMs() {
        return 1L + random.nextInt(longestDiskMs);
    }

    void beganToWrite(SimNode node, Write write) {
        onWrite.accept(node, write);
    }

    void later(long delayMs, Runnable action) {
        events.add(new Event(nowMs + delayMs, eventCount++, action));
    }

    void advance(long ms) {
        advanceUntil(ms, () -> false);
    }

    /** Returns whether the condition came to hold in that time. */
    boolean advanceUntil(long limitMs, BooleanSupplier condition) {
        long endMs = nowMs + limitMs;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.element().atMs() > endMs) {
                nowMs = endMs;
                return false;
            }
            Event event = events.remove();
            nowMs = event.atMs();
            event.action().run();
        }
        return true;
    }

    long steps() {
        return eventCount;
    }

    private Link link(String from, String to) {
        return links[from.charAt(0) - '0'][to.charAt(0) - '0'];
    }

    void cutOneWay(String from, String to) {
        link(from, to).cut = true;
    }

    void cut(String one, String other) {
        cutOneWay(one, other);
        cutOneWay(other, one);
    }

    void isolate(String id) {
        for (String other : nodes.keySet()) cut(id, other);
    }

    void heal() {
        for (Link[] row : links) for (Link link : row) link.cut = false;
    }

    /** Ends the process so that the others notice. */
    void kill(String id) {
        node(id).crash();
        announceDeath(id);
    }

    void announceDeath(String id) {
        for (SimNode other : nodes.values())
            other.later(1L + random.nextInt(longestNetworkMs), () -> other.node.lost(id));
    }

    void send(SimNode from, String to, Packet packet) {
        onSend.accept(packet);
        Link link = link(from.id, to);
        SimNode receiver = node(to);
        boolean mishap = mishaps > 0 && random.nextDouble() < mishaps;
        if (link.cut || (mishap && random.nextBoolean())) return;
        link.lastArrivalMs = Math.max(link.lastArrivalMs, nowMs + 1 + random.nextInt(longestNetworkMs));
        if (bytesPerMs > 0) link.lastArrivalMs += packet.getSerializedSize() / bytesPerMs;
        long delayMs = link.lastArrivalMs - nowMs + (mishap ? random.nextLong(3 * TIMEOUT_MS) : 0);
        // A packet outlives a restart of its receiver, which a connection would not let it.
        later(
                delayMs,
                () -> receiver.later(0, () -> receiver.node.receive(from.id, planted.tamperWith(packet, receiver))));
    }

    /** Returns whether the node took the proposal. */
    boolean propose(SimNode leader, String text) {
        ByteString data = ByteString.copyFromUtf8(text);
        boolean[] taken = {false};
        leader.step(() -> taken[0] = leader.node.propose(data) == null);
        if (taken[0]) invariants.proposed(leader.node.epoch(), data);
        return taken[0];
    }
}
