package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import dev.muster.naming.distro.SimulatedCluster.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * A minute of clients and faults, then a healed network. Every write of a client has a higher weight than its last,
 * so an old write that returns is seen by its weight.
 */
final class Simulation {
    private static final long FAULTS_MS = 60_000;
    private static final int SKEW_MS = 600_000;

    private final SimulatedCluster cluster;
    private final Random random;
    private final List<Client> clients = new ArrayList<>();
    private final Map<Node, Long> listTimes = new HashMap<>();
    private long lastConnection;
    private boolean healed;

    private Simulation(long seed) {
        cluster = new SimulatedCluster(2 + (int) (seed % 4), seed);
        random = cluster.random;
    }

    /** Returns a hash of every message's time and size. */
    static long run(long seed) {
        return new Simulation(seed).run();
    }

    private long run() {
        cluster.lossRate = random.nextDouble() * 0.2;
        cluster.duplicateRate = random.nextDouble() * 0.2;
        cluster.lateRate = random.nextDouble() * 0.3;
        for (int port = 0; port < 16; port++) clients.add(port % 2 == 0 ? new Connected(port) : new Beating(port));
        cluster.onChange = (node, service) -> clients.stream()
                .filter(client -> client.service.equals(service))
                .forEach(client -> client.observe(node));
        clients.forEach(Client::live);
        for (long end = cluster.nowMs + FAULTS_MS; cluster.nowMs < end; cluster.advance(random.nextInt(6000))) fault();

        healed = true;
        cluster.lossRate = cluster.duplicateRate = cluster.lateRate = 0;
        cluster.heal();
        for (int index = 0; index < cluster.size(); index++) {
            if (cluster.node(index) == null) cluster.start(index);
            cluster.pause(index, 0);
        }
        // Time for a pause to end, and then for a client to reconnect or to beat.
        cluster.advance(22_000);
        assertThat(cluster.serving()).hasSize(cluster.size());
        for (Client client : clients) cluster.serving().forEach(client::checkNotMissing);

        // Time for what was held or has stopped beating to expire.
        cluster.advance(25_000);
        Node first = cluster.node(0);
        for (Node node : cluster.serving()) {
            assertThat(node.distro.status().checksum())
                    .isEqualTo(first.distro.status().checksum());
            assertThat(node.distro.status().syncDelayMs()).isZero();
            assertThat(node.distro.clusterTimeMs() - first.distro.clusterTimeMs())
                    .isBetween(-5L, 5L);
            for (Client client : clients) {
                assertThat(client.shownBy(node))
                        .as("%s on node %d", client, node.index)
                        .hasSize(client.registered ? 1 : 0)
                        .isEqualTo(client.shownBy(first));
                client.checkNotMissing(node);
            }
        }
        return cluster.trace;
    }

    private void fault() {
        int index = random.nextInt(cluster.size());
        Node node = cluster.node(index);
        for (Node serving : cluster.serving()) {
            long time = serving.distro.clusterTimeMs();
            assertThat(time).isGreaterThanOrEqualTo(listTimes.getOrDefault(serving, 0L));
            listTimes.put(serving, time);
        }
        if (node == null) {
            cluster.start(index);
            return;
        }
        switch (random.nextInt(10)) {
            case 0 -> cluster.kill(index);
            case 1 -> cluster.start(index);
            case 2 ->
                node.after(0, () -> {
                    node.distro.drain();
                    node.after(random.nextInt(4000), () -> {
                        if (!healed) cluster.kill(index);
                        else cluster.start(index);
                    });
                });
            case 3 -> cluster.pause(index, random.nextInt(10_000));
            case 4, 5 -> cluster.isolate(index);
            case 6 -> cluster.cut(index, random.nextInt(cluster.size()));
            case 7 -> cluster.blocked[index][random.nextInt(cluster.size())] = true;
            default -> cluster.heal();
        }
        cluster.skewMs[index] = random.nextInt(-SKEW_MS, SKEW_MS);
    }

    private abstract class Client {
        final int port;
        final ServiceName service;
        boolean registered;
        int weight;

        Client(int port) {
            this.port = port;
            service = SimulatedCluster.service("service" + port % 6);
        }

        /** Clients reach every node that runs, so both sides of a partition take writes. */
        final void live() {
            List<Node> serving = cluster.serving();
            if (!serving.isEmpty()) act(serving.get(random.nextInt(serving.size())), healed ? -1 : random.nextInt(10));
            cluster.after(1500 + random.nextInt(3500), this::live);
        }

        /** A whim below zero only keeps the instance alive. */
        abstract void act(Node node, int whim);

        void observe(Node node) {}

        abstract int leastWeight();

        final Instance instance() {
            return SimulatedCluster.instance(port, weight, Metadata.EMPTY);
        }

        final List<Instance> shownBy(Node node) {
            return node.list(service).stream()
                    .filter(instance -> instance.endpoint().port() == port)
                    .toList();
        }

        final void checkNotMissing(Node node) {
            if (!registered) return;
            assertThat(shownBy(node))
                    .as("%s on node %d", this, node.index)
                    .singleElement()
                    .matches(shown -> shown.healthy() && shown.weight() >= leastWeight());
        }

        @Override
        public String toString() {
            return "client " + port + " with weight " + weight;
        }
    }

    private final class Connected extends Client {
        private Node home;
        private long connection;

        Connected(int port) {
            super(port);
        }

        @Override
        void act(Node node, int whim) {
            if (home == null || !home.isRunning() || whim == 0) {
                Node left = home;
                long ended = connection;
                boolean sentAway = random.nextBoolean();
                if (left != null && registered) left.after(0, () -> left.distro.disconnect(ended, service, sentAway));
                home = node;
                connection = ++lastConnection;
            }
            if (whim >= 7) weight++;
            registered = whim >= 7 || (registered && whim != 1);
            home.register(connection, service, registered ? List.of(instance()) : List.of());
        }

        @Override
        int leastWeight() {
            return weight;
        }
    }

    private final class Beating extends Client {
        /** For each run, the weight below which it must never list this instance again. */
        private final Map<Node, Integer> floors = new HashMap<>();

        private final Set<Node> awaited = new HashSet<>();

        Beating(int port) {
            super(port);
        }

        @Override
        void act(Node node, int whim) {
            // A client has one request open at a time, unless its node has died.
            if (awaited.stream().anyMatch(asked -> asked.equals(cluster.node(asked.index)))) {
                if (registered) node.distro.beat(service, instance().endpoint());
            } else if (whim == 0) {
                registered = false;
            } else if (whim == 1) {
                registered = false;
                write(node, null, weight + 1);
            } else if (whim >= 7
                    || (registered
                            && node.distro.beat(service, instance().endpoint()).isEmpty())) {
                registered = true;
                weight++;
                write(node, instance(), weight);
            }
        }

        private void write(Node node, Instance instance, int floor) {
            Runnable done = () -> {
                awaited.remove(node);
                floors.merge(node, floor, Math::max);
                observe(node);
                assertThat(shownBy(node)).as("%s reads its write", this).hasSize(instance == null ? 0 : 1);
            };
            awaited.add(node);
            if (node.distro.write(service, instance().endpoint(), instance, done)) done.run();
        }

        @Override
        void observe(Node node) {
            for (Instance shown : shownBy(node)) {
                assertThat((int) shown.weight())
                        .as("%s on node %d at %d ms", this, node.index, cluster.nowMs)
                        .isGreaterThanOrEqualTo(floors.getOrDefault(node, 0));
                floors.put(node, (int) shown.weight());
            }
        }

        /** A write is lost only with every run that had it. */
        @Override
        int leastWeight() {
            return cluster.serving().stream()
                    .mapToInt(node -> floors.getOrDefault(node, 0))
                    .max()
                    .orElseThrow();
        }
    }
}
