package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.instance;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Node;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** 30,000 instances of 1 KB are more than one message between nodes may hold, so they must travel in chunks. */
class LargeRegistryIT extends ThreeNodeDrill {
    private static final int SERVICES = 60;
    private static final int INSTANCES_EACH = 500;

    @Test
    void aRestartedNodeIsNotReadyUntilItHasThemAll() throws Exception {
        Node restarted = cluster.node(2);
        List<NamingClient> providers = List.of(clientOf(cluster.node(0)), clientOf(cluster.node(1)));
        for (int i = 0; i < SERVICES; i++) {
            String service = "large-" + i;
            NamingService sdk = providers.get(i % 2).sdk();
            eventually(() -> sdk.batchRegisterInstance(service, GROUP, batch(service)));
        }
        eventually(() -> assertThat(
                        cluster.nodes().stream().map(LargeRegistryIT::checksum).distinct())
                .hasSize(1));
        String whole = checksum(restarted);

        restarted.kill();
        restarted.start();

        // Reading the lists takes long enough for a late sync to finish, so the checksum comes first.
        assertThat(checksum(restarted)).isEqualTo(whole);
        for (int i = 0; i < SERVICES; i++) {
            assertThat(restarted.api().hosts("large-" + i).size()).isEqualTo(INSTANCES_EACH);
        }
    }

    private static List<Instance> batch(String service) {
        return IntStream.rangeClosed(1, INSTANCES_EACH)
                .mapToObj(port -> {
                    Instance instance = instance(port);
                    instance.addMetadata(
                            "filler", (service + ":" + port + " ").repeat(128).substring(0, 1024));
                    return instance;
                })
                .toList();
    }

    private static String checksum(Node node) {
        return node.status().path("checksum").asText();
    }
}
