package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitConfig;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;
import static dev.muster.acceptance.cluster.Checks.awaitWeights;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.instance;
import static dev.muster.acceptance.sdk.Clients.ports;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.listener.AbstractListener;
import com.alibaba.nacos.api.naming.pojo.ServiceInfo;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.FreezableProxy;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A whole cluster whose clocks disagree: one is a minute fast and one a minute slow. */
class ReplicationIT extends ThreeNodeDrill {
    private Node fast;
    private Node slow;

    @Override
    void configure() throws IOException {
        fast = cluster.node(0).skew(Duration.ofMinutes(1));
        slow = cluster.node(1).skew(Duration.ofMinutes(-1));
    }

    @Test
    void instancesOfEveryKindWrittenThroughAnyNodeAreReadOnAll() throws Exception {
        fast.api().createUnprobed("persistent");
        for (int i = 0; i < 3; i++) {
            NamingClient client = clientOf(cluster.node(i));
            client.register("connected", 8001 + i);
            client.registerPersistent("persistent", 8001 + i);
            cluster.node(i).api().register("beating", 8001 + i);
        }

        for (String service : List.of("beating", "connected", "persistent")) {
            awaitPorts(cluster.nodes(), service, 8001, 8002, 8003);
        }
    }

    @ParameterizedTest(name = "ephemeral: {0}")
    @ValueSource(booleans = {true, false})
    void theLaterWriteToAnInstanceWinsWhateverTheClocksSay(boolean ephemeral) {
        // Several services, so that each node is responsible for some.
        for (int i = 0; i < 12; i++) {
            String service = "rewritten-" + ephemeral + i;
            fast.api().register(service, 8001, "ephemeral", ephemeral, "weight", 1);
            fast.api().register(service, 8002, "ephemeral", ephemeral);

            slow.api().register(service, 8001, "ephemeral", ephemeral, "weight", 2);
            slow.api().deregister(service, 8002, "ephemeral", ephemeral);

            awaitWeights(cluster.nodes(), service, Map.of(8001, 2.0));
        }
    }

    /** A node that a busy machine holds up may say that it is behind, but never that the config does not exist. */
    @Test
    void aPublishedConfigIsServedByEveryNodeOnceAcknowledged() {
        var count = new AtomicInteger();
        var denied = new ArrayList<Reply>();
        eventually(() -> {
            for (int inARow = 0; inARow < 60; inARow++) {
                String dataId = "fresh-" + count.incrementAndGet();
                cluster.node(inARow % 3).api().publish(dataId, dataId);
                List<Reply> reads = cluster.nodes().stream()
                        .map(node -> node.http().send("GET", "/v1/cs/configs", "dataId", dataId, "group", GROUP))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();
                reads.stream().filter(read -> read.status() == 404).forEach(denied::add);
                reads.forEach(read -> assertThat(read.ok().text()).isEqualTo(dataId));
            }
        });
        assertThat(denied).isEmpty();
    }

    @Test
    void twoNodesThatPublishOneKeyAtOnceEndEqual() throws Exception {
        var heard = new CopyOnWriteArrayList<String>();
        clients.config(cluster.node(2).address()).addListener("contested", GROUP, new AbstractListener() {
            @Override
            public void receiveConfigInfo(String content) {
                heard.add(content);
            }
        });
        for (int round = 0; round < 20; round++) {
            List<String> contents = List.of("fast " + round, "slow " + round);
            var first = CompletableFuture.runAsync(() -> fast.api().publish("contested", contents.get(0)));
            slow.api().publish("contested", contents.get(1));
            first.get();

            eventually(() -> assertThat(cluster.nodes().stream()
                            .map(node -> node.api().read("contested"))
                            .distinct())
                    .singleElement()
                    .isIn(contents));
        }

        assertThat(clients.config(fast.address()).publishConfig("contested", GROUP, "earlier"))
                .isTrue();
        assertThat(clients.config(slow.address()).publishConfig("contested", GROUP, "later"))
                .isTrue();

        awaitConfig(cluster.nodes(), "contested", "later");
        eventually(() -> assertThat(heard).last().isEqualTo("later"));
    }

    @Test
    void aClientIsToldOfAChangeOnce() throws Exception {
        NamingClient provider = clientOf(fast);
        provider.register("told-once", 8001);
        awaitPorts(cluster.nodes(), "told-once", 8001);
        var subscribers = new ArrayList<NamingClient>();
        for (Node node : cluster.nodes()) {
            subscribers.add(clientOf(node).subscribe("told-once"));
        }

        slow.api()
                .register(
                        "told-once",
                        8002,
                        "metadata",
                        "preserved.heart.beat.timeout=600000,preserved.ip.delete.timeout=600000");
        subscribers.forEach(subscriber -> subscriber.awaitEvent(8001, 8002));
        provider.deregister("told-once", 8001);
        subscribers.forEach(subscriber -> subscriber.awaitEvent(8002));

        // Long enough for the nodes to compare checksums several times.
        throughout(
                Duration.ofSeconds(5),
                () -> subscribers.forEach(subscriber -> assertThat(subscriber.pushes())
                        .map(push -> ports(push.getHosts()))
                        .containsOnlyOnce(List.of(8001, 8002), List.of(8002))));
    }

    @Test
    void aSubscriberThatMovesToASlowerClockStillHearsOfChanges() throws Exception {
        NamingClient provider = clientOf(cluster.node(2));
        var subscriber = new NamingClient(clients.naming(Cluster.addresses(List.of(fast, slow))));
        subscriber.moveTo(fast);
        subscriber.subscribe("followed");
        provider.register("followed", 8001);
        subscriber.awaitEvent(8001);

        fast.kill();
        provider.register("followed", 8002);

        subscriber.awaitEvent(8002);
        provider.register("followed", 8003);
        subscriber.awaitEvent(8003);
        assertThat(subscriber.pushes()).map(ServiceInfo::getLastRefTime).isSorted();
    }

    @Test
    void theInstancesOfASilentClientLeaveEveryNode() throws Exception {
        try (var cable = new FreezableProxy(fast, fast.grpcPort())) {
            clients.naming("127.0.0.1:" + (cable.port() - 1000)).registerInstance("silent", instance(8001));
            NamingClient subscriber = clientOf(slow).subscribe("silent");
            subscriber.awaitEvent(8001);

            cable.freeze();

            subscriber.awaitEvent();
            awaitPorts(cluster.nodes(), "silent");
        }
    }
}
