package dev.muster.acceptance.console;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.EPHEMERAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.CreateMode.PERSISTENT_WITH_TTL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

/** The tree browser's route and ZooKeeper's metrics, checked against what a real client did. */
interface ZnodeCalls {
    Node node();

    Http console();

    int zooKeeperPort();

    /** The same for all tests. */
    ZooKeeper client() throws Exception;

    @Test
    default void pagesHoldEveryChildOnceAndEachNameLeadsToItsZnode() throws Exception {
        List<String> names = new ArrayList<>(List.of(" ", "a", "a ", "a\\x41", "aa", "a\u202eb", "b+%2F", "中", "丮"));
        IntStream.range(0, 300).forEach(i -> names.add("n" + i));
        names.sort(null);
        createAll(Stream.concat(Stream.of("/wide"), names.stream().map(name -> "/wide/" + name)));

        List<String> listed = new ArrayList<>();
        String from = "";
        do {
            JsonNode page = visit("path", "/wide", "from", from, "pageSize", listed.size() < 9 ? 1 : 100)
                    .get("children");
            listed.addAll(page.findValuesAsText("name"));
            from = page.get("next").asText();
        } while (!from.isEmpty());

        assertThat(listed).hasSameSizeAs(names).startsWith("\\x20", "a", "a\\x20", "a\\x5cx41");
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).startsWith("n")) assertThat(listed.get(i)).isEqualTo(names.get(i));
            else assertThat(text("/wide/" + listed.get(i))).isEqualTo("/wide/" + names.get(i));
        }
        JsonNode some = visit("path", "wide//", "prefix", "n29", "pageSize", 11).get("children");
        assertThat(some.findValuesAsText("name")).hasSize(11).startsWith("n29", "n290");
        assertThat(some.get("next").asText()).isEmpty();
        assertThat(visit("prefix", "wide/a").at("/children/pageItems")).isEmpty();
        console().get("/v3/console/zookeeper/znode", "pageSize", 101).hasStatus(400);
    }

    @Test
    default void aZnodeShowsItsStatAndAclButNoHash() throws Exception {
        List<ACL> acl = Arrays.asList(
                new ACL(ZooDefs.Perms.ADMIN, new Id("digest", "bob:TheHash=")),
                new ACL(ZooDefs.Perms.WRITE, new Id("ip", "127.0.0.0/8")));
        client().create("/private", new byte[0], acl, PERSISTENT_WITH_TTL, new Stat(), 3_600_000);
        Stat stat = client().setData("/private", "中".repeat(30_000).getBytes(UTF_8), 0);

        JsonNode znode = visit("path", "/private").get("znode");

        assertThat(znode.toString()).doesNotContain("TheHash");
        assertThat(znode.get("acl").findValuesAsText("id")).containsExactly("bob", "127.0.0.0/8");
        assertThat(znode.get("acl").findValuesAsText("permissions")).containsExactly("16", "2");
        assertThat(znode.get("kind").asText()).isEqualTo("ttl");
        assertThat(znode.get("ttlMs").asLong()).isEqualTo(3_600_000);
        assertThat(znode.at("/stat/mZxid").asText()).isEqualTo("0x" + Long.toHexString(stat.getMzxid()));
        assertThat(znode.at("/stat/mtime").asLong()).isEqualTo(stat.getMtime());
        assertThat(znode.at("/stat/dataVersion").asInt()).isEqualTo(1);
        assertThat(znode.at("/stat/dataLength").asInt()).isEqualTo(90_000);
        assertThat(znode.at("/value/text").asText()).isEqualTo("中".repeat(65_536 / 3));
    }

    @Test
    default void aPathThatIsTooLongForALinkIsMarked() throws Exception {
        String parent = "/" + "p".repeat(2000);
        createAll(Stream.of(parent, parent + "/short", parent + "/" + "z".repeat(5000)));

        JsonNode children = visit("path", parent).get("children");

        assertThat(children.findValuesAsText("cut")).containsExactly("false", "true");
        assertThat(children.findValuesAsText("name")).containsExactly("short", "z".repeat(2048));
    }

    @Test
    default void metricsCountWhatClientsDo() throws Exception {
        ZooKeeper client = client();
        client.getChildren("/", false); // waits for the session
        String before = scrape();
        client.create("/counted", new byte[10], OPEN_ACL_UNSAFE, EPHEMERAL);
        client.exists("/counted", true);
        assertThatThrownBy(() -> client.delete("/counted", 7)).isInstanceOf(KeeperException.BadVersionException.class);
        abandonASession();

        eventually(() -> {
            String now = scrape();
            assertThat(Stream.of("znodes", "data_bytes", "ephemerals")
                            .map(name -> gauge(now, name) - gauge(before, name)))
                    .containsExactly(1.0, 10.0, 1.0);
            assertThat(now)
                    .contains(
                            "muster_zookeeper_sessions 1.0",
                            "muster_zookeeper_sessions_expired_total 1.0",
                            "muster_zookeeper_connections 1.0",
                            "muster_zookeeper_watches 1.0",
                            "muster_zookeeper_requests_total{operation=\"exists\",outcome=\"ok\"} 1.0",
                            "muster_zookeeper_requests_total{operation=\"delete\",outcome=\"bad_version\"} 1.0",
                            "muster_quota_limit_bytes{quota=\"zookeeper\"}")
                    .doesNotContain("/counted");
        });
    }

    /** Each holds its own path. */
    default void createAll(Stream<String> paths) throws Exception {
        client().multi(paths.map(path -> Op.create(path, path.getBytes(UTF_8), OPEN_ACL_UNSAFE, PERSISTENT))
                .toList());
    }

    /** The real client would close its session, or resume it. */
    private void abandonASession() throws Exception {
        try (Socket socket = new Socket(InetAddress.getByName(node().host()), zooKeeperPort())) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            // The frame's length, no protocol version or zxid, the least timeout, no session, and an empty password.
            for (int word : new int[] {28, 0, 0, 0, 1, 0, 0, 0}) out.writeInt(word);
            var unused = socket.getInputStream().read();
        }
    }

    private JsonNode visit(Object... parameters) {
        return console().get("/v3/console/zookeeper/znode", parameters).data();
    }

    private String text(String path) {
        return visit("path", path).at("/znode/value/text").asText();
    }

    private String scrape() {
        return node().http().get("/actuator/prometheus").ok().text();
    }

    private static double gauge(String scrape, String name) {
        String start = "muster_zookeeper_" + name + " ";
        return scrape.lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
                .findFirst()
                .orElseThrow();
    }
}
