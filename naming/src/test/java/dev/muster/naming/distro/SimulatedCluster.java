package dev.muster.naming.distro;

import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.format.Gossip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.BiConsumer;

/** Production nodes on simulated time, with a network and a failure detector that one random source decides. */
final class SimulatedCluster {
    private static final long NOON = 1_800_000_000_000L;
    private static final long DETECTION_MS = 3000;
    private static final long STEP_MS = 100;

    private record Event(long timeMs, long order, Runnable action) {}

    /** One run of a node. */
    final class Node implements Effects {
        final int index;
        final long run = random.nextLong();
        final Registry registry;
        final DistroNode distro;
        boolean ready;

        private final long startedMs = nowMs;
        private final Node[] up = new Node[nodes.length];
        private final long[] reachedMs = new long[nodes.length];
        private long pausedUntilMs;
        private boolean dialled;

        Node(int index) {
            this.index = index;
            long origin = random.nextInt();
            registry =
                    new Registry(() -> nowMs, (service, count) -> onChange.accept(this, service), () -> Long.MAX_VALUE);
            distro = new DistroNode(
                    index, run, registry, () -> origin + nowMs, () -> NOON + nowMs + skewMs[index], this);
        }

        boolean isRunning() {
            return equals(nodes[index]) && nowMs >= pausedUntilMs;
        }

        void register(long connection, ServiceName service, List<Instance> instances) {
            distro.register(distro.find(connection, service), instances);
        }

        List<Instance> list(ServiceName service) {
            return registry.image(service).instances();
        }

        /** Runs the action unless this run has ended by then; a pause delays it. */
        void after(long delayMs, Runnable action) {
            SimulatedCluster.this.after(delayMs, () -> {
                if (isRunning()) action.run();
                else if (equals(nodes[index])) after(pausedUntilMs - nowMs, action);
            });
        }

        @Override
        public void send(long to, Gossip.Message message) {
            Node target = up[(int) to];
            largestMessageBytes = Math.max(largestMessageBytes, message.getSerializedSize());
            bytesSent += message.getSerializedSize();
            trace = Shards.mix(trace, nowMs + message.getSerializedSize() + message.getHybridClock());
            if (blocked[index][target.index] || random.nextDouble() < lossRate) return;
            do {
                long delayMs = 1L + (random.nextDouble() < lateRate ? random.nextInt(400) : 0);
                target.after(delayMs, () -> target.distro.receive(index, run, message));
            } while (random.nextDouble() < duplicateRate);
        }

        @Override
        public void flushWanted(boolean atOnce) {
            after(atOnce ? 0 : 5, distro::flush);
        }

        @Override
        public void ready() {
            ready = true;
        }

        private void tick() {
            distro.tick();
            after(2 * STEP_MS, this::tick);
        }

        private void watchPeers() {
            boolean outcomes = true;
            for (int peer = 0; peer < nodes.length; peer++) {
                if (peer != index) outcomes &= watch(peer);
            }
            if (outcomes && !dialled) {
                dialled = true;
                distro.dialled(false);
            }
            after(STEP_MS, this::watchPeers);
        }

        /** Returns whether dialling the peer has an outcome. */
        private boolean watch(int peer) {
            Node there = nodes[peer];
            boolean open = !cut[index][peer];
            boolean answers = open && there != null && there.isRunning();
            if (answers && there.equals(up[peer])) reachedMs[peer] = nowMs;
            if (up[peer] != null && ((open && !up[peer].equals(there)) || nowMs - reachedMs[peer] > DETECTION_MS)) {
                up[peer] = null;
                distro.down(peer);
            } else if (up[peer] == null && answers && (nowMs / STEP_MS + index) % 2 == 0) {
                up[peer] = there;
                reachedMs[peer] = nowMs;
                distro.up(peer, there.run);
            }
            return up[peer] != null || (open && there == null) || nowMs - startedMs > 2000;
        }
    }

    final Random random;
    final long[] skewMs;
    /** Messages from the first node to the second vanish, though each still sees the other up. */
    final boolean[][] blocked;

    BiConsumer<Node, ServiceName> onChange = (node, service) -> {};
    double lossRate;
    double duplicateRate;
    double lateRate;
    long nowMs;
    long trace;
    long bytesSent;
    int largestMessageBytes;

    private final Node[] nodes;
    private final boolean[][] cut;
    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::timeMs).thenComparingLong(Event::order));
    private long lastEvent;

    SimulatedCluster(int size, long seed) {
        random = new Random(Shards.mix(0, seed));
        nodes = new Node[size];
        skewMs = new long[size];
        cut = new boolean[size][size];
        blocked = new boolean[size][size];
        for (int index = 0; index < size; index++) start(index);
        advance(1000);
    }

    static ServiceName service(String name) {
        return new ServiceName("public", "DEFAULT_GROUP", name);
    }

    static Instance instance(int port, double weight, Metadata metadata) {
        return new Instance(new Endpoint("127.0.0.1", port), "DEFAULT", weight, true, true, true, metadata, "");
    }

    int size() {
        return nodes.length;
    }

    /** Null while the node is stopped. */
    Node node(int index) {
        return nodes[index];
    }

    List<Node> serving() {
        return new ArrayList<>(Arrays.stream(nodes)
                .filter(Objects::nonNull)
                .filter(node -> node.ready && node.isRunning())
                .toList());
    }

    void start(int index) {
        Node node = new Node(index);
        nodes[index] = node;
        node.after(random.nextInt(100), node::tick);
        node.after(random.nextInt(100), node::watchPeers);
    }

    void kill(int index) {
        nodes[index] = null;
    }

    void pause(int index, long durationMs) {
        nodes[index].pausedUntilMs = nowMs + durationMs;
    }

    void cut(int one, int other) {
        cut[one][other] = cut[other][one] = true;
        blocked[one][other] = blocked[other][one] = true;
    }

    void isolate(int index) {
        for (int other = 0; other < nodes.length; other++) cut(index, other);
    }

    void heal() {
        for (boolean[] row : cut) Arrays.fill(row, false);
        for (boolean[] row : blocked) Arrays.fill(row, false);
    }

    void after(long delayMs, Runnable action) {
        events.add(new Event(nowMs + delayMs, ++lastEvent, action));
    }

    void advance(long durationMs) {
        long endMs = nowMs + durationMs;
        while (!events.isEmpty() && events.peek().timeMs <= endMs) {
            Event event = events.remove();
            nowMs = event.timeMs;
            event.action.run();
        }
        nowMs = endMs;
    }
}
