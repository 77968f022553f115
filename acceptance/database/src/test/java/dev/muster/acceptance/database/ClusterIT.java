package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.FreezableProxy;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.sdk.Contents;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three nodes on one database. The odd one has a clock that is a minute slow, and reaches it through a proxy. */
class ClusterIT extends DatabaseDrill {
    /** A publish waits this long for a node, and then goes on without it. */
    private static final Duration PATIENCE_WITH_A_NODE = Duration.ofMillis(500);

    private Database database;
    private FreezableProxy proxy;
    private Cluster cluster;
    private Node first;
    private Node odd;

    @BeforeAll
    void createCluster() throws Exception {
        database = Database.emptyOn(server);
        proxy = new FreezableProxy(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
        cluster = sandbox.cluster(3);
        first = cluster.node(0);
        odd = cluster.node(2).skew(Duration.ofMinutes(-1));
        cluster.nodes().forEach(node -> database.give(node).set("muster.database.compare-interval-ms", 3000));
    }

    @BeforeEach
    void makeWhole() throws IOException {
        proxy.thaw();
        cluster.heal();
        database.give(odd).set("db.url.0", server.url(database.name(), proxy.port()));
        cluster.start();
        cluster.nodes().forEach(node -> awaitPublish(node, "whole", "x"));
    }

    @AfterAll
    void closeCluster() throws IOException {
        if (cluster != null) {
            cluster.close();
            proxy.close();
        }
    }

    @Test
    void noNodeServesTheOldContentOnceAPublishIsAcknowledged() throws Exception {
        Contents heard = Contents.listen(clients.config(odd.address()), "fresh");
        int checked = 0;
        for (int i = 0; checked < 100; i++) {
            assertThat(i)
                    .as("publishes needed for 100 that no slow node held up")
                    .isLessThan(1000);
            long start = System.nanoTime();
            cluster.node(i % 3).api().publish("fresh", "v" + i);
            if (System.nanoTime() - start >= PATIENCE_WITH_A_NODE.toNanos()) {
                awaitConfig(cluster.nodes(), "fresh", "v" + i);
                Thread.sleep(1000);
                continue;
            }
            for (Node node : cluster.nodes()) {
                assertThat(node.api().read("fresh")).as("on %s", node).isEqualTo("v" + i);
            }
            checked++;
        }
        first.api().publish("fresh", "last");
        eventually(() -> assertThat(heard.received()).endsWith("last"));
    }

    @Test
    void theRowDecidesBetweenNodesWhateverTheirClocksSay() throws Exception {
        first.api().publish("race", "by the right clock");
        odd.api().publish("race", "later, by the slow clock");
        awaitConfig(cluster.nodes(), "race", "later, by the slow clock");

        for (int round = 0; round < 20; round++) {
            List<CompletableFuture<Reply>> racing =
                    List.of(publish(first, "race", "first " + round, ""), publish(odd, "race", "odd " + round, ""));
            racing.forEach(reply -> reply.join().ok());
            assertThat(database.stored("race")).hasSize(1);
            awaitConfig(cluster.nodes(), "race", database.stored("race").get(0));
        }
    }

    @Test
    void ofNodesThatCompareAndSetAtOnceExactlyOneWins() throws Exception {
        first.api().publish("cas", "start");
        for (int round = 0; round < 10; round++) {
            String prefix = round + " by ";
            String md5 = database.query("SELECT md5 FROM config_info WHERE data_id = 'cas'")
                    .get(0);
            List<CompletableFuture<Reply>> racing = cluster.nodes().stream()
                    .map(node -> publish(node, "cas", prefix + node, md5))
                    .toList();
            List<Node> winners = IntStream.range(0, 3)
                    .filter(i -> racing.get(i).join().status() == 200)
                    .mapToObj(cluster::node)
                    .toList();
            assertThat(winners).hasSize(1);
            awaitConfig(cluster.nodes(), "cas", prefix + winners.get(0));
        }
    }

    @Test
    void aLostNoticeIsMadeUpForAndASideWithNoDatabaseServesWhatItHas() throws Exception {
        first.api().publish("split", "before");
        first.api().publish("split-gone", "before");
        Contents heard = Contents.listen(clients.config(odd.address()), "split");

        cluster.partition(odd);
        first.api().publish("split", "unannounced");
        first.api().remove("split-gone");
        heard.awaitExactly("unannounced");
        eventually(() -> odd.api().tryRead("split-gone").hasStatus(404));
        odd.api().publish("split-minority", "whoever reaches the database writes");
        awaitConfig(cluster.nodes(), "split-minority", "whoever reaches the database writes");

        proxy.freeze();
        awaitCutOff(odd);
        first.api().publish("split", "unseen");
        first.api().publish("split-new", "unseen");
        assertThat(odd.api().read("split")).isEqualTo("unannounced");
        odd.api().tryRead("split-new").hasStatus(503);
        assertThat(awaitFinding(first, "database-unreachable")).startsWith(odd + ": ");

        proxy.thaw();
        heard.awaitExactly("unannounced", "unseen");
        awaitConfig(cluster.nodes(), "split-new", "unseen");
    }

    @Test
    void rowsThatAreEditedDirectlyReachEveryNodeAndListener() throws Exception {
        first.api().publish("edited", "published");
        first.api().publish("deleted", "published");
        Contents heard = Contents.listen(clients.config(first.address()), "edited");

        // As people do it: with no history row, and with the md5 and the time left as they were.
        database.execute(
                "UPDATE config_info SET content = 'edited' WHERE data_id = 'edited'",
                "DELETE FROM config_info WHERE data_id = 'deleted'",
                "INSERT INTO config_info (data_id, group_id, content) VALUES ('inserted', 'DEFAULT_GROUP', 'inserted')");

        awaitConfig(cluster.nodes(), "edited", "edited");
        awaitConfig(cluster.nodes(), "inserted", "inserted");
        eventually(() ->
                cluster.nodes().forEach(node -> node.api().tryRead("deleted").hasStatus(404)));
        heard.awaitExactly("edited");
    }

    @Test
    void oneNodeOfThreePublishesAloneAndTheOthersCatchUpAsTheyStart() throws Exception {
        first.api().publish("alone", "before");
        Contents heard = Contents.listen(clients.config(first.address()), "alone");
        cluster.except(first).forEach(Node::kill);
        eventually(() -> assertThat(first.status().path("obstacle").asText()).contains("1 of the cluster's 3"));

        first.api().publish("alone", "with no quorum");
        heard.awaitExactly("with no quorum");

        cluster.start();
        cluster.nodes().forEach(node -> assertThat(node.api().read("alone")).isEqualTo("with no quorum"));
    }

    @Test
    void aNodeIsRefusedOnAnotherDatabaseThanItsClusterAndOnNone() throws Exception {
        odd.stop();

        Database.emptyOn(server).give(odd);
        assertThat(refusalOf(odd)).contains(database.location());
        Database.takeFrom(odd);
        assertThat(refusalOf(odd)).contains(database.location(), "embedded");

        first.api().publish("undisturbed", "x");
        eventually(() -> assertThat(Json.column(
                        Json.parse(first.command("doctor", "--json").awaitExit(1))
                                .path("findings"),
                        "kind"))
                .containsExactly("unreachable-node"));
    }

    private static CompletableFuture<Reply> publish(Node node, String dataId, String content, String casMd5) {
        return node.http()
                .with("casMd5", casMd5)
                .send("POST", "/v1/cs/configs", "dataId", dataId, "group", NacosApi.GROUP, "content", content);
    }
}
