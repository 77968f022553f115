package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.instance;
import static dev.muster.acceptance.sdk.Clients.ports;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.SharedNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(SharedNode.class)
@Execution(ExecutionMode.CONCURRENT)
class NamingIT {
    @RegisterExtension
    final Clients clients = new Clients();

    private final Node node;

    NamingIT(Node node) {
        this.node = node;
    }

    @Test
    void anotherClientFindsAnInstanceAsItWasRegistered() throws Exception {
        NamingService provider = clients.naming(node.address());
        NamingService consumer = clients.naming(node.address());
        Instance sent = instance(8001);
        sent.setWeight(2.5);
        sent.setClusterName("east");
        sent.setMetadata(Map.of("zone", "华东 😀", "query", "a=1&b=\"2\",c"));

        provider.registerInstance("orders", sent);

        eventually(() -> assertThat(consumer.getAllInstances("orders", false))
                .singleElement()
                .satisfies(found -> {
                    assertThat(found.getInstanceId()).isEqualTo("127.0.0.1#8001#east#DEFAULT_GROUP@@orders");
                    assertThat(found.getServiceName()).isEqualTo("DEFAULT_GROUP@@orders");
                    assertThat(found.toInetAddr()).isEqualTo("127.0.0.1:8001");
                    assertThat(found.getWeight()).isEqualTo(2.5);
                    assertThat(found.getClusterName()).isEqualTo("east");
                    assertThat(found.getMetadata()).isEqualTo(sent.getMetadata());
                    assertThat(found.isHealthy()).isTrue();
                    assertThat(found.isEnabled()).isTrue();
                    assertThat(found.isEphemeral()).isTrue();
                }));
        provider.deregisterInstance("orders", sent);
        eventually(() -> assertThat(consumer.getAllInstances("orders", false)).isEmpty());
    }

    @Test
    void aSubscriberFollowsAServiceFromBeforeItExistsUntilItIsEmpty() throws Exception {
        NamingService first = clients.naming(node.address());
        NamingService second = clients.naming(node.address());
        var pushes = new Pushes();
        clients.naming(node.address()).subscribe("followed", pushes);

        first.registerInstance("followed", "127.0.0.1", 8001);
        pushes.awaitPorts(8001);
        second.registerInstance("followed", "127.0.0.1", 8002);
        pushes.awaitPorts(8001, 8002);
        first.deregisterInstance("followed", "127.0.0.1", 8001);
        pushes.awaitPorts(8002);
        second.deregisterInstance("followed", "127.0.0.1", 8002);
        pushes.awaitPorts();
    }

    @Test
    void queriesAndSubscriptionsAreFilteredByCluster() throws Exception {
        NamingService consumer = clients.naming(node.address());
        var pushes = new Pushes();
        consumer.subscribe("spread", List.of("east", "north"), pushes);

        node.api().register("spread", 8001, "clusterName", "east");
        node.api().register("spread", 8002, "clusterName", "west");
        node.api().register("spread", 8003, "clusterName", "north");

        pushes.awaitPorts(8001, 8003);
        assertThat(ports(consumer.getAllInstances("spread", List.of("west"), false)))
                .containsExactly(8002);
        assertThat(ports(consumer.getAllInstances("spread", false))).containsExactly(8001, 8002, 8003);
    }

    @Test
    void groupsAndNamespacesKeepServicesOfOneNameApart() throws Exception {
        NamingService standard = clients.naming(node.address());
        NamingService staging = clients.naming(node.address(), "namespace", "staging");

        standard.registerInstance("twin", instance(8001));
        standard.registerInstance("twin", "billing", instance(8002));
        staging.registerInstance("twin", instance(8003));

        eventually(() -> {
            assertThat(ports(standard.getAllInstances("twin", false))).containsExactly(8001);
            assertThat(ports(standard.getAllInstances("twin", "billing", false)))
                    .containsExactly(8002);
            assertThat(ports(staging.getAllInstances("twin", false))).containsExactly(8003);
            assertThat(staging.getAllInstances("twin", "billing", false)).isEmpty();
        });
    }

    @Test
    void aDisabledInstanceIsHiddenAndOneOfWeightZeroIsListedButNeverChosen() throws Exception {
        NamingService consumer = clients.naming(node.address());
        Instance disabled = instance(8001);
        disabled.setEnabled(false);
        Instance weightless = instance(8002);
        weightless.setWeight(0);

        consumer.registerInstance("chosen", disabled);
        clients.naming(node.address()).registerInstance("chosen", weightless);
        clients.naming(node.address()).registerInstance("chosen", instance(8003));

        eventually(() ->
                assertThat(ports(consumer.getAllInstances("chosen", false))).containsExactly(8002, 8003));
        assertThat(consumer.selectOneHealthyInstance("chosen", false).getPort()).isEqualTo(8003);
    }

    @Test
    void servicesAreListedPageByPage() throws Exception {
        NamingService naming = clients.naming(node.address(), "namespace", "listed");
        for (String service : List.of("a", "b", "c")) {
            naming.registerInstance(service, instance(8001));
        }
        naming.registerInstance("d", "other", instance(8001));

        eventually(() -> assertThat(naming.getServicesOfServer(1, 2).getCount()).isEqualTo(3));
        var names = new ArrayList<>(naming.getServicesOfServer(1, 2).getData());
        assertThat(names).hasSize(2);
        names.addAll(naming.getServicesOfServer(2, 2).getData());
        assertThat(names).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(naming.getServicesOfServer(1, 10, "other").getData()).containsExactly("d");
    }

    @Test
    void aPersistentInstanceOutlivesItsClientAndAnotherMayRemoveIt() throws Exception {
        try (var database = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Instance persistent = instance(database.getLocalPort());
            persistent.setEphemeral(false);
            NamingService first = clients.naming(node.address());
            first.registerInstance("database", persistent);
            first.shutDown();

            NamingService second = clients.naming(node.address());
            var pushes = new Pushes();
            second.subscribe("database", pushes);
            pushes.awaitPorts(persistent.getPort());
            assertThat(second.getAllInstances("database", false).get(0).isEphemeral())
                    .isFalse();

            second.deregisterInstance("database", persistent);
            pushes.awaitPorts();
        }
    }

    @Test
    void fourKilobytesOfMetadataAreTakenAndTooMuchIsRefusedWithTheReason() throws Exception {
        NamingService naming = clients.naming(node.address());
        Instance large = instance(8001);
        large.setMetadata(Map.of("methods", "m".repeat(4096)));
        Instance excessive = instance(8002);
        excessive.setMetadata(Map.of("methods", "m".repeat(100_000)));

        naming.registerInstance("described", large);
        assertThatThrownBy(() -> naming.registerInstance("overdescribed", excessive))
                .isInstanceOf(NacosException.class)
                .hasMessageContaining("metadata");

        assertThat(naming.getAllInstances("described", false))
                .extracting(Instance::getMetadata)
                .containsExactly(large.getMetadata());
    }

    @Test
    void aClientWithAPasswordWorksWhileAuthenticationIsOff() throws Exception {
        NamingService naming = clients.naming(node.address(), "username", "app", "password", "secret");

        naming.registerInstance("guarded", instance(8001));

        eventually(() ->
                assertThat(ports(naming.getAllInstances("guarded", false))).containsExactly(8001));
    }

    @Test
    @Tag(Clients.SINCE_2)
    void aBatchIsRegisteredAndShrunkAndLeavesWithItsClient() throws Exception {
        NamingService provider = clients.naming(node.address());
        var pushes = new Pushes();
        clients.naming(node.address()).subscribe("batched", pushes);

        provider.batchRegisterInstance("batched", GROUP, List.of(instance(8001), instance(8002), instance(8003)));
        pushes.awaitPorts(8001, 8002, 8003);
        provider.batchDeregisterInstance("batched", GROUP, List.of(instance(8002)));
        pushes.awaitPorts(8001, 8003);
        provider.shutDown();
        pushes.awaitPorts();
    }
}
