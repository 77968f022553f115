package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.FreezableProxy;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.wire.GrpcClient.Message;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GrpcNamingIT extends WireTest {
    @Test
    void aConnectionHoldsOneRegistrationForEachServiceUntilItCloses() throws Exception {
        try (var subscriber = GrpcClient.connect(node.grpcPort())) {
            subscriber.subscribe("replaced");
            try (var provider = GrpcClient.connect(node.grpcPort())) {
                provider.register("replaced", 8001, "metadata", Map.of("methods", "m".repeat(4096)));
                subscriber.awaitPushOf(8001);
                provider.register("replaced", 8002);
                subscriber.awaitPushOf(8002);
            }
            subscriber.awaitPushOf();
        }
    }

    @Test
    void aConnectionCannotDeregisterAnothersInstance() throws Exception {
        try (var owner = GrpcClient.connect(node.grpcPort());
                var other = GrpcClient.connect(node.grpcPort())) {
            owner.register("owned", 8001);

            Object instance = Json.object("ip", "127.0.0.1", "port", 8001);
            other.callOnService("InstanceRequest", "owned", "type", "deregisterInstance", "instance", instance)
                    .succeeded("InstanceResponse");

            assertThat(other.callOnService("ServiceQueryRequest", "owned").ports())
                    .containsExactly(8001);
        }
    }

    @Test
    void aPushIsRepeatedUntilItIsAcknowledged() throws Exception {
        try (var provider = GrpcClient.connect(node.grpcPort());
                var subscriber = GrpcClient.connect(node.grpcPort())) {
            subscriber.subscribe("repeated");
            provider.register("repeated", 8001);
            Message ignored = subscriber.nextPush();
            while (ignored.ports().isEmpty()) {
                subscriber.acknowledge(ignored);
                ignored = subscriber.nextPush();
            }
            assertThat(ignored.type()).isEqualTo("NotifySubscriberRequest");
            assertThat(ignored.body().at("/serviceInfo/name").asText()).isEqualTo("repeated");
            assertThat(ignored.body().at("/serviceInfo/groupName").asText()).isEqualTo(GROUP);

            Message repeated = subscriber.nextPush();
            assertThat(repeated.ports()).containsExactly(8001);
            subscriber.acknowledge(repeated);

            throughout(Duration.ofSeconds(10), subscriber::assertNoPush);
        }
    }

    @Test
    void aSilentClientIsGoneAndPushedWithinThirtySecondsWhileAnIdleOneStays() throws Exception {
        try (var proxy = new FreezableProxy(node, node.grpcPort());
                var idle = GrpcClient.connect(node.grpcPort());
                var silent = GrpcClient.connect(proxy.port());
                var subscriber = GrpcClient.connect(node.grpcPort())) {
            subscriber.subscribe("silent");
            idle.register("silent", 8001);
            silent.register("silent", 8002);
            subscriber.awaitPushOf(8001, 8002);

            proxy.freeze();
            long frozenAt = System.nanoTime();

            subscriber.awaitPushOf(8001);
            assertThat(Duration.ofNanos(System.nanoTime() - frozenAt)).isLessThan(Duration.ofSeconds(30));
            throughout(
                    Duration.ofSeconds(3), () -> assertThat(api.ports("silent")).containsExactly(8001));
        }
    }

    @Test
    void nothingIsPushedAfterUnsubscribing() throws Exception {
        try (var leaver = GrpcClient.connect(node.grpcPort());
                var stayer = GrpcClient.connect(node.grpcPort())) {
            leaver.subscribe("left");
            stayer.subscribe("left");
            stayer.register("left", 8001);
            leaver.awaitPushOf(8001);

            leaver.callOnService("SubscribeServiceRequest", "left", "subscribe", false, "clusters", "")
                    .succeeded("SubscribeServiceResponse");
            stayer.register("left", 8002);

            stayer.awaitPushOf(8002);
            throughout(Duration.ofSeconds(1), leaver::assertNoPush);
        }
    }
}
