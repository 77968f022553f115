package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.NacosApi.GROUP;

import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

final class Heartbeats {
    private Heartbeats() {}

    /** Sends an HTTP instance's heartbeats through every one of these nodes that answers. They never register it. */
    static Loops start(List<Node> through, List<String> services, int port) {
        return Loops.every(Duration.ofSeconds(1), round -> {
            for (Node node : through) {
                try {
                    for (String service : services) beat(node, GROUP + "@@" + service, port);
                } catch (UncheckedIOException down) {
                    // A client would try the next node too.
                }
            }
        });
    }

    private static void beat(Node node, String service, int port) {
        node.http().put("/v1/ns/instance/beat", "serviceName", service, "ip", "127.0.0.1", "port", port);
    }
}
