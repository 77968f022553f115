package dev.muster.acceptance.cluster;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What every drill has: a sandbox for the class, and SDK clients that end with each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Drill {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    /** A client that knows this node alone. */
    NamingClient clientOf(Node node) throws Exception {
        return new NamingClient(clients.naming(node.address()));
    }

    /** A client that knows every node, and is connected to the given one. */
    NamingClient clientOf(Cluster cluster, Node first) throws Exception {
        var client = new NamingClient(clients.naming(Cluster.addresses(cluster.nodes())));
        client.moveTo(first);
        return client;
    }
}
