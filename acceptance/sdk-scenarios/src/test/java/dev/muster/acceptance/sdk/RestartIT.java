package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.sdk.Clients.instance;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestartIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void registrationsSubscriptionsAndListenersComeBackAfterTheServerIsKilled() throws Exception {
        Node node = sandbox.node().start();
        var pushes = new Pushes();
        clients.naming(node.address()).subscribe("survivor", pushes);
        clients.naming(node.address()).registerInstance("survivor", instance(8001));
        Contents contents = Contents.listen(clients.config(node.address()), "survivor");
        node.api().publish("survivor", "before");
        pushes.awaitPorts(8001);
        contents.awaitExactly("before");

        node.kill();
        node.start();

        eventually(() -> assertThat(node.api().ports("survivor")).containsExactly(8001));
        clients.naming(node.address()).registerInstance("survivor", instance(8002));
        pushes.awaitPorts(8001, 8002);
        assertThat(node.api().read("survivor")).isEqualTo("before");
        node.api().publish("survivor", "after");
        contents.awaitExactly("before", "after");
    }
}
