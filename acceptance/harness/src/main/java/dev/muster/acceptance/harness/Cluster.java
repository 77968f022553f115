package dev.muster.acceptance.harness;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * Nodes on 127.0.0.2 and up that share their ports, a {@code cluster.conf} and a secret, as on separate machines. Each
 * is killed, paused or skewed through its {@link Node}. One thread changes the cluster; any thread may read it.
 */
public final class Cluster implements AutoCloseable {
    public static final String SECRET_KEY = "nacos.core.auth.server.identity.key";
    public static final String SECRET_VALUE = "nacos.core.auth.server.identity.value";

    private final Sandbox sandbox;
    private final int port;
    private final Firewall firewall;
    private final String secret = UUID.randomUUID().toString();
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private int lastHost = 1;
    private Consensus engine = Consensus.ofThisRun();

    Cluster(Sandbox sandbox, int size) throws IOException {
        this.sandbox = sandbox;
        this.port = sandbox.freePort();
        this.firewall = new Firewall(sandbox, port + 1001);
        for (int i = 0; i < size; i++) {
            grow();
        }
    }

    /** Runs this engine on all nodes, also those added later, whichever the rest of the run is on. */
    public Cluster consensus(Consensus engine) {
        this.engine = engine;
        nodes.forEach(node -> node.consensus(engine));
        return this;
    }

    /** One more node, not yet started. Every {@code cluster.conf} lists it from now on. */
    public Node grow() throws IOException {
        Node node = sandbox.node(port)
                .consensus(engine)
                .environment("JAVA_OPTS", Sandbox.SMALL_JVM)
                .arguments("-m", "cluster");
        nodes.add(node);
        move(node);
        return node;
    }

    /** Gives a node that is not running an address that no node has had, and rewrites every {@code cluster.conf}. */
    public void move(Node node) throws IOException {
        node.on("127.0.0." + ++lastHost);
        Path conf = Files.createDirectories(node.home().resolve("conf"));
        Files.write(
                conf.resolve("application.properties"),
                List.of(
                        "nacos.server.main.port=" + port,
                        "nacos.inetutils.ip-address=" + node.host(),
                        SECRET_KEY + "=drill",
                        SECRET_VALUE + "=" + secret));
        writeLists();
    }

    /** Stops a node that has left the cluster, and takes it out of every {@code cluster.conf}. */
    public void forget(Node node) throws IOException {
        node.close();
        nodes.remove(node);
        writeLists();
    }

    private void writeLists() throws IOException {
        for (Node node : nodes) {
            Files.write(node.clusterConf(), nodes.stream().map(Node::address).toList());
        }
    }

    /** Starts all nodes that are not running, at once, and waits until the cluster is whole. */
    public Cluster start() throws IOException {
        for (Node node : nodes) {
            if (!node.isRunning()) {
                node.launch();
            }
        }
        nodes.forEach(Node::awaitReady);
        awaitWhole();
        return this;
    }

    /** Waits until every node takes writes, and sees exactly these nodes, all of them up and voting. */
    public void awaitWhole() {
        eventually(() -> {
            for (Node node : nodes) {
                JsonNode members = node.status().path("members");
                assertThat(Json.column(members, "address"))
                        .containsExactlyInAnyOrderElementsOf(
                                nodes.stream().map(Node::address).toList());
                assertThat(Json.column(members, "up")).as("%s", members).containsOnly("true");
                assertThat(Json.column(members, "voter")).as("%s", members).containsOnly("true");
            }
        });
        leader();
    }

    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    public Node node(int index) {
        return nodes.get(index);
    }

    public List<Node> except(Node... some) {
        return nodes.stream().filter(node -> !List.of(some).contains(node)).toList();
    }

    /** The leader of the nodes that are running, none of which may be paused or cut off. */
    public Node leader() {
        return leaderOf(nodes.stream().filter(Node::isRunning).toList());
    }

    /** Waits until these nodes take writes and agree that one of them leads. */
    public static Node leaderOf(List<Node> some) {
        return Await.patiently().until(() -> agreedLeader(some), leader -> true);
    }

    private static Node agreedLeader(List<Node> some) {
        List<JsonNode> reports = some.stream().map(Node::status).toList();
        assertThat(reports).allMatch(report -> report.path("obstacle").asText().isEmpty());
        assertThat(reports)
                .map(report -> report.path("epoch"))
                .containsOnly(reports.get(0).path("epoch"));
        List<String> roles =
                reports.stream().map(report -> report.path("role").asText()).toList();
        assertThat(roles).containsOnlyOnce("leader");
        return some.get(roles.indexOf("leader"));
    }

    /** Drops every packet between these nodes and the rest. Clients still reach all. Cuts add up until {@link #heal}. */
    public void partition(Node... side) throws IOException {
        cut(List.of(side), except(side));
    }

    /** Like {@link #partition}, but nodes in neither list still reach both. */
    public void cut(List<Node> some, List<Node> others) throws IOException {
        firewall.cut(some, others);
    }

    /** Silences the connections that the first nodes dial to the others, and leaves those that the others dial. */
    public void cutOneWay(List<Node> from, List<Node> to) throws IOException {
        firewall.cutOneWay(from, to);
    }

    public void heal() throws IOException {
        firewall.clear();
    }

    /** The SDK's {@code serverAddr} for these nodes. */
    public static String addresses(List<Node> some) {
        return some.stream().map(Node::address).collect(Collectors.joining(","));
    }

    @Override
    public void close() throws IOException {
        nodes.forEach(Node::close);
        heal();
    }
}
