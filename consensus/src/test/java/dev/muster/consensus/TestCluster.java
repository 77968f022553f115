package dev.muster.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TestNetwork;
import dev.muster.consensus.store.FaultyDisk;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** Numbered nodes in one JVM, over loopback sockets that can be cut. */
final class TestCluster implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
    private final TestNetwork network = new TestNetwork();
    private final Map<Integer, Node> running = new ConcurrentSkipListMap<>();
    private final Path home;
    /** For the nodes that are started from now on. */
    LogOptions options;

    record Node(int number, int place, LogNode log, Journal journal, PeerTransport transport, FaultyDisk disk) {
        NodeId id() {
            return transport.self().id();
        }

        CompletableFuture<Outcome<Long>> propose(String text) {
            return log.propose(journal, ByteString.copyFromUtf8(text));
        }

        /** Proposes until the outcome is anything but a refusal, which must then be success. */
        void write(String text) {
            eventually()
                    .until(() -> propose(text).join(), outcome -> !(outcome instanceof Outcome.Refused))
                    .orThrow();
        }

        void awaitObstacle(String... words) {
            eventually()
                    .untilAsserted(() -> assertThat(log.obstacle().orElse("")).contains(words));
        }
    }

    TestCluster(Path home, LogOptions options) {
        this.home = home;
        this.options = options;
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .atMost(Duration.ofSeconds(40));
    }

    Path folder(int number) {
        return home.resolve("node" + number);
    }

    NodeAddress address(int place) {
        return network.address(place);
    }

    Node node(int number) {
        return running.get(number);
    }

    List<Node> nodes() {
        return List.copyOf(running.values());
    }

    /** Starts nodes 1 to {@code size}, and waits until all vote. */
    void startAll(int size) throws IOException {
        int[] places = IntStream.rangeClosed(1, size).toArray();
        for (int place : places) start(place, places);
        awaitVoters(size);
    }

    Node start(int number, int... listed) throws IOException {
        return startAt(number, number, listed);
    }

    /** Starts the node of one folder at another node's address. */
    Node startAt(int number, int place, int... listed) throws IOException {
        Identity identity = Identity.open(folder(number));
        PeerTransport transport = new PeerTransport(vertx, identity, network.plug(place, System::currentTimeMillis));
        Journal journal = new Journal(10);
        FaultyDisk disk = new FaultyDisk();
        ClusterLink link = new ClusterLink(
                identity,
                transport,
                Arrays.stream(listed).mapToObj(network::address).toList());
        Node node = new Node(
                number,
                place,
                LogNode.open(folder(number), List.of(journal), options, link, disk),
                journal,
                transport,
                disk);
        running.put(number, node);
        transport.start();
        return node;
    }

    /** Waits until every running node can write, is in sync, and sees that many voters, all up. */
    void awaitVoters(int voters) {
        eventually()
                .untilAsserted(() -> assertThat(nodes()).allSatisfy(node -> {
                    LogStatus status = node.log().status();
                    assertThat(status.obstacle()).isNull();
                    assertThat(status.behind()).isFalse();
                    assertThat(status.members()).hasSize(voters).allMatch(member -> member.voter() && member.up());
                }));
    }

    Node leader() {
        return eventually()
                .until(
                        () -> nodes().stream()
                                .filter(node -> node.log().status().role() == LogStatus.Role.LEADER)
                                .toList(),
                        leaders -> leaders.size() == 1)
                .get(0);
    }

    List<Node> followers() {
        Node leader = leader();
        return nodes().stream().filter(node -> !node.equals(leader)).toList();
    }

    void awaitJournals(String... texts) {
        eventually()
                .untilAsserted(() -> assertThat(nodes())
                        .allSatisfy(node -> assertThat(node.journal().texts()).containsExactly(texts)));
    }

    /** The others see its connections reset and its port refuse, with no word of parting. */
    void kill(Node node) {
        running.remove(node.number());
        network.unplug(node.place());
        node.transport().close();
        node.log().close();
    }

    void stop(Node node) {
        running.remove(node.number());
        node.log().close();
        network.unplug(node.place());
        node.transport().close();
    }

    void cut(Node one, Node other) {
        network.cut(one.place(), other.place());
    }

    void isolate(Node node) {
        for (Node other : nodes()) {
            if (!other.equals(node)) cut(node, other);
        }
    }

    void heal() {
        network.heal();
    }

    @Override
    public void close() {
        nodes().forEach(node -> node.transport().close());
        nodes().forEach(node -> node.log().close());
        network.close();
        vertx.close().await();
    }
}
