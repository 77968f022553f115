package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.wire.GrpcClient.Message;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcHandshakeIT extends WireTest {
    @Test
    void theServerNamesTheConnectionAndItsAbilities() throws Exception {
        try (var client = new GrpcClient(node.grpcPort())) {
            JsonNode check = client.call("ServerCheckRequest").succeeded("ServerCheckResponse");
            assertThat(check.path("connectionId").asText()).matches("\\d+_127\\.0\\.0\\.1_\\d+");
            assertThat(check.path("supportAbilityNegotiation").asBoolean()).isTrue();

            client.setUp("abilityTable", Map.of("fuzzyWatch", true, "fromTheFuture", true));

            Message ack = client.nextPush();
            assertThat(ack.type()).isEqualTo("SetupAckRequest");
            assertThat(ack.body()
                            .at("/abilityTable/supportPersistentInstanceByGrpc")
                            .asBoolean())
                    .isTrue();
            client.call("HealthCheckRequest").succeeded("HealthCheckResponse");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "fuzzyWatch, ConfigFuzzyWatchRequest",
        "fuzzyWatch, NamingFuzzyWatchRequest",
        "lock, LockOperationRequest",
        "mcp, QueryMcpServerRequest"
    })
    void anAbilityIsClaimedExactlyIfItsRequestsAreServed(String ability, String type) throws Exception {
        try (var client = new GrpcClient(node.grpcPort())) {
            client.setUp("abilityTable", Map.of(ability, true));
            boolean claimed =
                    client.nextPush().body().path("abilityTable").path(ability).asBoolean();

            Message reply = client.call(type);

            assertThat(reply.body().path("errorCode").asInt() != 501)
                    .as(reply::toString)
                    .isEqualTo(claimed);
        }
    }

    @Test
    void aClientThatSendsNoAbilitiesGetsNoSetupAck() {
        try (var client = new GrpcClient(node.grpcPort())) {
            client.setUp();

            eventually(() -> client.register("old-client", 8001));

            client.assertNoPush();
        }
    }

    @Test
    void aRequestBeforeSetupIsTurnedAway() {
        try (var client = new GrpcClient(node.grpcPort())) {
            client.tryRegister("premature", 8001).isError(301);

            assertThat(api.ports("premature")).isEmpty();
        }
    }

    @Test
    void theMainPortTakesGrpcToo() throws Exception {
        try (var client = GrpcClient.connect(node.port())) {
            client.register("main-port", 8001);

            assertThat(api.ports("main-port")).containsExactly(8001);
        }
    }
}
