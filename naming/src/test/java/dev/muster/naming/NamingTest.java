package dev.muster.naming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NamingTest {
    private static final ServiceName ORDERS = new ServiceName("public", "G", "orders");
    private static final ServiceName STOCK = new ServiceName("public", "G", "stock");

    @AutoClose
    private final Naming naming = new Naming(true, 3, () -> Long.MAX_VALUE);

    private static List<Instance> instances(int count) {
        return IntStream.range(0, count)
                .mapToObj(port -> Instance.bare(new InstanceKey(new Endpoint("127.0.0.1", port), "DEFAULT")))
                .toList();
    }

    @Test
    void aConnectionAtItsLimitMayReplaceButNotAdd() {
        ConnectionInstances connection = naming.connect();
        connection.register(ORDERS, instances(3));
        connection.register(ORDERS, instances(3));
        assertThatThrownBy(() -> connection.register(STOCK, instances(1)))
                .hasMessage("this connection would hold 4 instances; muster.naming.max-instances-per-client is 3");
        naming.connect().register(STOCK, instances(1));

        connection.deregister(ORDERS, null);
        connection.register(STOCK, instances(3));

        assertThat(naming.registry().census().instances()).isEqualTo(4);
    }

    @Test
    void aFullNodeTakesWhatOnlyReplaces() {
        AtomicLong quota = new AtomicLong(Long.MAX_VALUE);
        try (Naming full = new Naming(false, 10, quota::get)) {
            ConnectionInstances staying = full.connect();
            ConnectionInstances moving = full.connect();
            Instance beating = instances(5).get(4);
            staying.register(ORDERS, instances(3));
            moving.register(STOCK, instances(1));
            full.heartbeats().register(ORDERS, beating).join();
            quota.set(1);

            staying.register(ORDERS, instances(2));
            full.heartbeats().register(ORDERS, beating.withHealthy(false)).join();
            assertThatThrownBy(() -> staying.register(ORDERS, instances(3))).hasMessageContaining("raise the heap");
            assertThatThrownBy(() -> full.connect().register(STOCK, instances(1)))
                    .hasMessageContaining("raise the heap");
            moving.release();
            full.connect().register(STOCK, instances(1));

            assertThat(full.registry().census().instances()).isEqualTo(4);
        }
    }

    @Test
    void whatTheLogHoldsOfAServiceDoesNotShowThatItsProvidersHaveReturned() {
        naming.registry().putStored(ORDERS, StoredService.NONE.with(new ServiceSettings(0, Metadata.EMPTY)));
        assertThat(naming.unsettledMs(ORDERS)).isPositive();

        naming.connect().register(ORDERS, instances(1));

        assertThat(naming.unsettledMs(ORDERS)).isZero();
    }

    @Test
    void theCensusAndTheDirectoryFollowWhatComesAndGoes() {
        List<String> heard = new ArrayList<>();
        Registry registry = naming.registry();
        registry.addListener(new Registry.DirectoryListener() {
            @Override
            public void appeared(ServiceName service) {
                heard.add("+" + service.name());
            }

            @Override
            public void disappeared(ServiceName service) {
                heard.add("-" + service.name());
            }
        });
        Instance sick = instances(3).get(2).withHealthy(false);
        ConnectionInstances connection = naming.connect();
        connection.register(ORDERS, instances(2));
        naming.connect().register(ORDERS, List.of(sick));
        registry.putStored(
                STOCK,
                StoredService.NONE
                        .with(sick)
                        .with(sick.withHealthy(true))
                        .with(instances(1).get(0).withHealthy(false)));
        assertThat(registry.census()).isEqualTo(new Census(2, 2, 1, 1, 1, 0));

        connection.close();
        registry.putStored(STOCK, StoredService.NONE);
        registry.dropIfEmpty(STOCK);

        assertThat(registry.census()).isEqualTo(new Census(1, 0, 1, 0, 0, 0));
        assertThat(heard).containsExactly("+orders", "+stock", "-stock");
    }

    @Test
    void closingEndsWhatIsLeftAfterManyServicesHaveComeAndGone() {
        ConnectionInstances connection = naming.connect();
        connection.register(ORDERS, instances(2));
        for (int i = 0; i < 100; i++) {
            ServiceName passing = new ServiceName("public", "G", "s" + i % 7);
            connection.register(passing, instances(1));
            connection.deregister(passing, null);
        }
        connection.register(new ServiceName("public", "G", "s1"), instances(1));
        assertThat(naming.registry().census().instances()).isEqualTo(3);

        connection.close();

        assertThat(naming.registry().census().instances()).isZero();
        assertThat(naming.registry().ephemeralBytes()).isZero();
    }
}
