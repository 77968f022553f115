package dev.muster.bench.nacos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.measure.HttpLoad;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.servers.Node;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;

/** The settings and HTTP routes by which both servers are set up, watched and loaded. */
final class NacosHttp {
    private static final String IDENTITY_KEY = "bench-identity";
    private static final String IDENTITY_VALUE = "known-only-inside-the-benchmark-network";

    static final String PASSWORD = "also-known-only-there";
    private static final String ADMINISTRATOR =
            "Basic " + Base64.getEncoder().encodeToString(("nacos:" + PASSWORD).getBytes(UTF_8));

    private NacosHttp() {}

    /** Writes a cluster's member list, and returns the node's lines for application.properties. */
    static List<String> enrol(Node node, List<Node> all) throws IOException {
        if (all.size() > 1) {
            Files.write(
                    node.home().resolve("conf/cluster.conf"),
                    all.stream().map(Node::address).toList());
        }
        return List.of(
                "nacos.server.main.port=" + node.port(),
                "nacos.console.port=" + (node.port() + 2000),
                "nacos.inetutils.ip-address=" + Node.HOST,
                "nacos.core.auth.server.identity.key=" + IDENTITY_KEY,
                "nacos.core.auth.server.identity.value=" + IDENTITY_VALUE);
    }

    /** Readiness says nothing of a leader, so each node of a cluster must also take a persistent write. */
    static void checkServing(List<Node> all) throws IOException {
        for (Node node : all) {
            call(node, "GET", "/nacos/v3/admin/core/state/readiness");
            if (all.size() > 1) {
                String target = Fixtures.instanceTarget("serving", 0) + "&ephemeral=false";
                call(node, "POST", target);
                call(node, "DELETE", target);
            }
        }
    }

    static boolean allFollow(Node node, List<Node> all) throws IOException {
        for (Node asked : all) {
            if (!leader(asked, all).equals(node)) return false;
        }
        return true;
    }

    /** The node that this one takes for the leader of persistent instances. */
    private static Node leader(Node asked, List<Node> all) throws IOException {
        var members = new JsonObject(call(asked, "GET", "/nacos/v3/admin/core/cluster/node/list")).getJsonArray("data");
        for (int i = 0; i < members.size(); i++) {
            JsonObject member = members.getJsonObject(i);
            if (member.getInteger("port") != asked.port()) {
                continue;
            }
            String leader = member.getJsonObject("extendInfo")
                    .getJsonObject("raftMetaData")
                    .getJsonObject("metaDataMap")
                    .getJsonObject("naming_persistent_service_v2")
                    .getString("leader");
            for (Node node : all) {
                // Nacos has a port for Raft alone; Muster has one for all traffic between nodes.
                if (peerPorts(node).stream().anyMatch(port -> leader.equals(Node.HOST + ":" + port))) {
                    return node;
                }
            }
        }
        throw new IOException(asked.address() + " names no leader");
    }

    /** Every port on which either server hears from other nodes. The SDK uses none of them. */
    static List<Integer> peerPorts(Node node) {
        return List.of(node.port() - 1000, node.port(), node.port() + 1001);
    }

    static void measure(Node node, Meter meter, IntFunction<HttpLoad.Call> calls) throws Exception {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port());
        try (var load = new HttpLoad(address, Fixtures.CONNECTIONS, calls, meter.tally())) {
            meter.measure(1, thread -> load.step());
        }
    }

    /** Blocks, and throws unless the status is 200. */
    static String call(Node node, String method, String target) throws IOException {
        var connection = (HttpURLConnection)
                URI.create("http://" + node.address() + target).toURL().openConnection();
        try {
            connection.setRequestMethod(method);
            connection.setRequestProperty(IDENTITY_KEY, IDENTITY_VALUE);
            // Nacos takes the identity for a login, and Muster the password.
            if (!target.startsWith("/nacos/v1/") && !target.endsWith("/readiness"))
                connection.setRequestProperty("Authorization", ADMINISTRATOR);
            connection.setConnectTimeout(10_000);
            connection.setReadTimeout(30_000);
            return new String(connection.getInputStream().readAllBytes(), UTF_8);
        } finally {
            connection.disconnect();
        }
    }
}
