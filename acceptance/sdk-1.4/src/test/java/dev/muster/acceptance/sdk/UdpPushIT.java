package dev.muster.acceptance.sdk;

import dev.muster.acceptance.harness.FreezableProxy;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UdpPushIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    /** This SDK also polls, so its HTTP is cut off: whatever it learns after that came by UDP. */
    @Test
    void plainAndCompressedPushesReachTheListener() throws Exception {
        Node node = sandbox.node().start();
        try (var proxy = new FreezableProxy(node, node.port())) {
            var pushes = new Pushes();
            clients.naming("127.0.0.1:" + proxy.port()).subscribe("pushed", pushes);
            proxy.freeze();

            node.api().register("pushed", 8001);
            pushes.awaitPorts(8001);
            node.api().register("pushed", 8002, "metadata", "padding=" + "x".repeat(1000));
            pushes.awaitPorts(8001, 8002);
        }
    }
}
