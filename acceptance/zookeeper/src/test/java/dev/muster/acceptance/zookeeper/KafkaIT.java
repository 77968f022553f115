package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.zookeeper.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Kafka is on the classpath only in the long set, so it is used through its command-line tools. */
@Tag("long")
@Isolated("on two cores, its servers are too slow beside the other projects' suites")
class KafkaIT {
    private static final int BATCH = 100;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final Map<Integer, Program> brokers = new HashMap<>();
    private final Map<Integer, Path> settings = new HashMap<>();
    private final List<String> listeners = new ArrayList<>();
    private final List<String> sent = new ArrayList<>();

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void twoBrokersLoseNoMessageWhenTheControllerAndMustersLeaderAreKilled() throws Exception {
        Prerequisites.requireOwnNetwork();
        int port = sandbox.freePort();
        try (Cluster cluster = sandbox.cluster(3)) {
            cluster.nodes().forEach(node -> Servers.serve(node, port));
            cluster.start();
            String connectString = Sessions.connectString(cluster.nodes(), port);
            try (ZooKeeper client = Clients.connect(connectString)) {
                for (int id = 1; id <= 2; id++) configure(id, connectString + "/kafka");
                for (int id = 1; id <= 2; id++) launch(id);
                awaitBrokers(client, "1", "2");
                createTopic("before");
                produce("before");

                int first = controller(client);
                int second = 3 - first;
                brokers.get(first).kill();
                eventually(() -> assertThat(controller(client)).isEqualTo(second));
                awaitLeader(client, "before", second);
                produce("before");
                launch(first);
                awaitBrokers(client, "1", "2");

                Stat reign = client.exists("/kafka/controller", false);
                cluster.leader().kill();
                cluster.leader();
                createTopic("after");
                produce("after");
                eventually(() -> assertThat(client.exists("/kafka/controller", false))
                        .as("the controller's session has outlived the leader")
                        .isEqualTo(reign));
            }
            String read = tool(
                    "consumer.ConsoleConsumer",
                    "--include before|after --from-beginning --max-messages " + sent.size());
            assertThat(read.lines().filter(line -> line.matches("\\d+\\.\\d+")))
                    .containsExactlyInAnyOrderElementsOf(sent);
        }
    }

    private void configure(int id, String connectString) throws IOException {
        String listener = "127.0.0.1:" + sandbox.freePort();
        listeners.add(listener);
        Path folder = sandbox.folder("kafka");
        settings.put(
                id,
                Files.write(
                        folder.resolve("server.properties"),
                        List.of(
                                "broker.id=" + id,
                                "listeners=PLAINTEXT://" + listener,
                                "log.dirs=" + folder.resolve("logs"),
                                "zookeeper.connect=" + connectString,
                                "offsets.topic.num.partitions=1",
                                "offsets.topic.replication.factor=2",
                                "log.cleaner.enable=false")));
    }

    private void launch(int id) throws IOException {
        brokers.put(
                id, Jvm.start(sandbox, Map.of(), "kafka.Kafka", settings.get(id).toString()));
    }

    private static void awaitBrokers(ZooKeeper client, String... ids) {
        eventually(() ->
                assertThat(client.getChildren("/kafka/brokers/ids", false)).containsExactlyInAnyOrder(ids));
    }

    /** The producer does not retry. */
    private static void awaitLeader(ZooKeeper client, String topic, int broker) {
        for (int partition = 0; partition < 2; partition++) {
            String state = "/kafka/brokers/topics/" + topic + "/partitions/" + partition + "/state";
            eventually(() -> assertThat(Clients.read(client, state)).contains("\"leader\":" + broker));
        }
    }

    private static int controller(ZooKeeper client) throws Exception {
        return Integer.parseInt(
                Clients.read(client, "/kafka/controller").replaceFirst(".*\"brokerid\":(\\d+).*", "$1"));
    }

    private void createTopic(String topic) throws IOException {
        tool("TopicCommand", "--create --replica-assignment 1:2,2:1 --topic " + topic);
    }

    private void produce(String topic) throws IOException {
        int prefix = sent.size();
        String report = tool(
                "VerifiableProducer", "--topic %s --max-messages %d --value-prefix %d".formatted(topic, BATCH, prefix));
        Pattern.compile("producer_send_success.*\"value\":\"([\\d.]+)\"")
                .matcher(report)
                .results()
                .forEach(found -> sent.add(found.group(1)));
        assertThat(sent).hasSize(prefix + BATCH);
    }

    private String tool(String name, String arguments) throws IOException {
        String all = "--bootstrap-server " + String.join(",", listeners) + " " + arguments;
        return Jvm.start(
                        sandbox,
                        Map.of("org.slf4j.simpleLogger.defaultLogLevel", "error"),
                        "org.apache.kafka.tools." + name,
                        all.split(" ", -1))
                .awaitExit(0);
    }
}
