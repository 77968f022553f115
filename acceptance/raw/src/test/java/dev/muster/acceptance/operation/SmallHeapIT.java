package dev.muster.acceptance.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.Base64;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With the heap that a 1 GB container gives by default, too much is refused and the server lives on. */
class SmallHeapIT {
    @RegisterExtension
    static final Sandbox sandbox = Sandbox.asShipped();

    private static String firstRefusal(IntFunction<Reply> write) {
        return IntStream.rangeClosed(1, 5000)
                .mapToObj(write)
                .filter(reply -> reply.status() != 200)
                .findFirst()
                .orElseThrow()
                .hasStatus(503)
                .text();
    }

    @Test
    void durableDataStopsAtItsQuota() throws IOException {
        try (Node node = sandbox.node().environment("JAVA_OPTS", "-Xmx256m").start()) {
            String metadata = "k=" + "v".repeat(60_000);
            node.api().tryPublish("huge", "x".repeat(30_000_000)).hasStatus(413);
            node.api().createUnprobed("stored");

            assertThat(firstRefusal(
                            port -> node.api().tryRegister("stored", port, "ephemeral", false, "metadata", metadata)))
                    .contains("muster.naming.quota-bytes");
            assertThat(firstRefusal(n -> node.api().tryPublish("c" + n, "x".repeat(1_000_000))))
                    .contains("muster.config.quota-bytes");

            node.api().publish("c1", "smaller");
            assertThat(node.api().read("c1")).isEqualTo("smaller");
        }
    }

    @Test
    void allKindsOfDataTogetherStopShortOfTheHeap() throws Exception {
        int etcdPort = sandbox.freePort();
        int zooKeeperPort = sandbox.freePort();
        try (Node node = sandbox.node()
                .environment("JAVA_OPTS", "-Xmx256m")
                .set("muster.etcd.port", etcdPort)
                .set("muster.zookeeper.port", zooKeeperPort)
                .start()) {
            Http etcd = new Http("http://127.0.0.1:" + etcdPort + "/v3/kv/");
            String metadata = "k=" + "v".repeat(60_000);
            node.api().createUnprobed("stored");

            firstRefusal(port -> node.api().tryRegister("stored", port, "ephemeral", false, "metadata", metadata));
            firstRefusal(n -> node.api().tryPublish("c" + n, "x".repeat(100_000)));
            fillZnodes(zooKeeperPort);
            int keys = 0;
            while (put(etcd, keys, 100_000).status() == 200) keys++;
            assertThat(put(etcd, keys, 100_000).text()).contains("database space exceeded");
            assertThat(keys).as("of the 580 that etcd's own quota holds").isBetween(200, 400);
            assertThat(firstRefusal(port -> node.api().tryRegister("beating", port, "metadata", metadata)))
                    .contains("raise the heap");
            for (int n = 1; n <= 500; n++) node.api().publish("c" + n, "y".repeat(100_000));

            node.stop();
            node.start();
            assertThat(node.api().read("c500")).isEqualTo("y".repeat(100_000));
            for (int n = 1; n <= 500; n++) node.api().remove("c" + n);
            put(etcd, keys, 100_000).ok();
        }
    }

    @Test
    void aLongHistoryOfConfigsNeitherAddsRoomNorIsLostWhenTheHeapFills() throws Exception {
        int zooKeeperPort = sandbox.freePort();
        try (Node node = sandbox.node()
                .environment("JAVA_OPTS", "-Xmx256m")
                .set("muster.zookeeper.port", zooKeeperPort)
                .set("muster.zookeeper.quota-bytes", "150m")
                .set("muster.config.history-bytes", 1)
                .start()) {
            for (int version = 0; version < 10; version++) {
                for (int n = 1; n <= 50; n++) node.api().publish("c" + n, version + "x".repeat(100_000));
            }
            fillZnodes(zooKeeperPort);

            node.api().tryPublish("new", "x".repeat(1_000_000)).hasStatus(503);
            node.api().publish("c1", "y".repeat(100_001));
            assertThat(node.http()
                            .get("/v3/admin/cs/history/list", "dataId", "c1", "groupName", NacosApi.GROUP)
                            .data()
                            .path("totalCount")
                            .asInt())
                    .isGreaterThanOrEqualTo(9);
        }
    }

    private static Reply put(Http etcd, int key, int bytes) {
        Base64.Encoder base64 = Base64.getEncoder();
        String body = Json.write(Json.object(
                "key", base64.encodeToString(("k" + key).getBytes(UTF_8)),
                "value", base64.encodeToString(new byte[bytes])));
        return etcd.postBody("put", "application/json", body.getBytes(UTF_8));
    }

    private static void fillZnodes(int port) throws Exception {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + port, 40_000, event -> {});
        try {
            assertThatThrownBy(() -> {
                        for (int n = 0; n < 5000; n++)
                            client.create(
                                    "/z" + n, new byte[100_000], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                    })
                    .isInstanceOf(KeeperException.QuotaExceededException.class);
        } finally {
            client.close();
        }
    }
}
