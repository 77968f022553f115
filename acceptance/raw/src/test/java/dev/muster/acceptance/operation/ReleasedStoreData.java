package dev.muster.acceptance.operation;

import static dev.muster.acceptance.operation.ReleasedNacosData.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import java.util.Base64;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/**
 * What one set of data in a fixture shows to clients of etcd and ZooKeeper.
 *
 * @param fromBackup a restore compacts etcd's history and ends ZooKeeper's sessions
 */
record ReleasedStoreData(Node node, String name, boolean fromBackup) {
    /** The history is compacted at revision 3. From 4 on, each set put two keys, and then changed one and deleted the other. */
    void assertKeys(int port, int set) {
        Http anybody = new Http("http://127.0.0.1:" + port + "/v3/");
        String token = call(anybody, "auth/authenticate", "name", name, "password", Node.ADMIN_PASSWORD)
                .ok()
                .json()
                .path("token")
                .asText();
        Http user = anybody.with("Authorization", token);
        int first = 4 + 3 * set;
        String lease = String.valueOf(1 + set);

        assertThat(texts(
                        range(user, 0).ok().json(),
                        "count",
                        "kvs/0/value",
                        "kvs/0/create_revision",
                        "kvs/0/version",
                        "kvs/0/lease"))
                .containsExactly("1", base64("two"), String.valueOf(first), "2", lease);
        assertThat(texts(
                        call(user, "lease/timetolive", "ID", lease, "keys", true)
                                .ok()
                                .json(),
                        "grantedTTL",
                        "keys/0"))
                .containsExactly("86400", base64(name + "/key"));
        assertThat(range(user, fromBackup ? first : 2).hasStatus(400).text()).contains("compacted");
        if (!fromBackup) {
            assertThat(range(user, first + 1).ok().json().findValuesAsText("value"))
                    .containsExactly(base64("gone"), base64("one"));
        }

        assertThat(range(anybody, 0).text()).contains("user name is empty");
        call(user, "kv/put", "key", base64(name + "/key")).hasStatus(403);
        call(user, "kv/range", "key", base64("old")).hasStatus(403);
    }

    void assertZnodes(int port) throws Exception {
        assertThat(texts(znode(""), "kind", "value/text", "stat/dataVersion"))
                .containsExactly("persistent", "two", "1");
        assertThat(texts(znode("/ttl"), "kind", "ttlMs")).containsExactly("ttl", "1000000000000");
        assertThat(texts(znode("/container"), "kind", "descendants")).containsExactly("container", "1");
        assertThat(texts(znode("/guarded"), "stat/aclVersion", "acl/1/id", "acl/1/permissions"))
                .containsExactly("1", "127.0.0.0/8", "16");
        if (fromBackup) assertThat(znode("/ephemeral").isMissingNode()).isTrue();
        else
            assertThat(texts(znode("/ephemeral"), "kind", "session/timeoutMs")).containsExactly("ephemeral", "3600000");

        String top = "/" + name;
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + port, 40_000, event -> {});
        try {
            assertThatThrownBy(() -> client.getData(top + "/guarded", false, null))
                    .isInstanceOf(KeeperException.NoAuthException.class);
            client.addAuthInfo("digest", (name + ":" + Node.ADMIN_PASSWORD).getBytes(UTF_8));
            assertThat(client.getData(top + "/guarded", false, null))
                    .asString(UTF_8)
                    .isEqualTo("secret");
            assertThat(client.create(
                            top + "/container/item-",
                            null,
                            ZooDefs.Ids.OPEN_ACL_UNSAFE,
                            CreateMode.PERSISTENT_SEQUENTIAL))
                    .endsWith("item-0000000002");
        } finally {
            client.close();
        }
    }

    /** The console's route shows what the protocol does not, such as a TTL. */
    private JsonNode znode(String below) {
        return new Http("http://127.0.0.1:" + node.consolePort())
                .with("accessToken", node.token())
                .get("/v3/console/zookeeper/znode", "path", "/" + name + below)
                .data()
                .path("znode");
    }

    private Reply range(Http etcd, int revision) {
        return call(etcd, "kv/range", "key", base64(name + "/"), "range_end", base64(name + "0"), "revision", revision);
    }

    private static Reply call(Http etcd, String route, Object... fields) {
        return etcd.postBody(
                route, "application/json", Json.write(Json.object(fields)).getBytes(UTF_8));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
