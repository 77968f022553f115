package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConnectionLimitIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aFullNodeNamesItsLimitStillAnswersProbesAndTakesClientsAgainWhenThereIsRoom() throws Exception {
        Node node = sandbox.node().set("muster.connections.max", 1);
        node.launch().awaitOutput("is ready on");
        var http = new Http("http://" + node.address() + "/nacos");

        try (var first = GrpcClient.connect(node.grpcPort());
                var second = new GrpcClient(node.grpcPort())) {
            assertThatThrownBy(() -> second.call("ServerCheckRequest")).hasMessageContaining("muster.connections.max");
            eventually(() -> assertThat(
                            http.get("/v1/ns/operator/servers").hasStatus(503).text())
                    .contains("muster.connections.max"));
            eventually(() -> http.get("/v3/admin/core/state/liveness").ok());
            first.register("still-served", 8001);
        }

        eventually(() -> http.get("/v1/ns/operator/servers").ok());
    }
}
