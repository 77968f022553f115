package dev.muster.naming.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.consensus.StateMachine;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Metadata;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NamingMachineTest {
    private static final ServiceName DB = new ServiceName("public", "G", "db");

    private static Instance instance(int port, double weight) {
        return new Instance(
                new Endpoint("::1", port),
                "a",
                weight,
                true,
                port % 2 == 0,
                false,
                Metadata.of(Map.of("区", "😀")),
                "id" + port);
    }

    private static void randomWrites(LoneNode node, Random random) {
        for (int i = 0; i < 60; i++) {
            ServiceName service = new ServiceName("public", "G", "s" + random.nextInt(4));
            Instance instance = instance(random.nextInt(4), random.nextInt(100));
            int action = node.registry.exists(service) ? random.nextInt(8) : 0;
            CompletableFuture<?> write = switch (action) {
                case 0, 1 -> node.services.register(service, instance);
                case 2 -> node.services.deregister(service, instance.endpoint());
                case 3 -> node.services.setHealth(service, instance.endpoint(), random.nextBoolean());
                case 4 -> node.services.update(service, new ServiceSettings(random.nextFloat(), instance.metadata()));
                case 5, 6 ->
                    node.services.override(
                            service,
                            List.of(instance.key()),
                            new OverrideEdit(
                                    Set.of(List.of(OverrideEdit.Field.values()).get(random.nextInt(3))),
                                    Set.of("区"),
                                    new InstanceOverride(
                                            random.nextBoolean() ? instance.weight() : null,
                                            random.nextBoolean() ? instance.enabled() : null,
                                            random.nextBoolean() ? instance.metadata() : Metadata.EMPTY,
                                            0)));
                default ->
                    node.services.updateCluster(
                            service,
                            "c" + random.nextInt(2),
                            new ClusterSettings(
                                    ClusterSettings.Check.HTTP,
                                    random.nextInt(100),
                                    random.nextBoolean(),
                                    "/up",
                                    Metadata.of(Map.of("A", "b")),
                                    204,
                                    instance.metadata()));
            };
            write.join();
        }
    }

    @Property(seed = "1", tries = 100)
    void aSnapshotReplacesWhateverAnotherNodeHeldWithTheCapturedState(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        LoneNode source = new LoneNode();
        randomWrites(source, random);
        Map<ServiceName, StoredService> captured = source.machine.services();
        StateMachine.Image image = source.machine.capture();
        randomWrites(source, random);
        LoneNode target = new LoneNode();
        randomWrites(target, random);
        target.services.register(DB, instance(1, 1)).join();

        target.machine.restore(new ByteArrayInputStream(LoneNode.bytes(image)));

        assertThat(target.machine.services()).isEqualTo(captured);
        assertThat(target.registry.image(DB).instances()).isEmpty();
        captured.forEach(
                (name, stored) -> assertThat(target.registry.image(name).registered())
                        .containsExactlyElementsOf(stored.instances().values()));
    }

    @Test
    void aLateHealthResultDoesNotBringBackADeregisteredInstance() {
        LoneNode node = new LoneNode();
        Instance instance = instance(2, 1);
        node.services.register(DB, instance).join();
        node.services.deregister(DB, instance.endpoint()).join();

        node.services.setHealth(DB, instance.endpoint(), true).join();

        assertThat(node.registry.image(DB).instances()).isEmpty();
    }

    @Test
    void onlyAServiceWithoutInstancesCanBeDeleted() {
        LoneNode node = new LoneNode();
        node.services.create(DB, new ServiceSettings(0.5f, Metadata.EMPTY)).join();
        node.services.register(DB, instance(2, 1)).join();
        assertThatThrownBy(() -> node.services.delete(DB).join()).hasMessageContaining("has instances");

        node.services.deregister(DB, instance(2, 1).endpoint()).join();
        node.services.delete(DB).join();

        assertThat(node.registry.exists(DB)).isFalse();
        assertThat(node.machine.services()).isEmpty();
    }

    @Test
    void pastTheQuotaOnlyWritesThatTakeNoMoreRoomSucceedAlsoAfterASnapshot() throws IOException {
        LoneNode source = new LoneNode();
        for (int port = 0; port < 100; port++)
            source.services.register(DB, instance(port, 1)).join();
        LoneNode node = new LoneNode();
        node.machine.restore(new ByteArrayInputStream(LoneNode.bytes(source.machine.capture())));
        ServiceSettings large = new ServiceSettings(0, Metadata.of(Map.of("k", "v".repeat(10_000))));

        assertThatThrownBy(() -> node.services.update(DB, large).join())
                .hasMessageContaining("muster.naming.quota-bytes");
        node.services.register(DB, instance(1, 2)).join();
        for (int port = 0; port < 10; port++)
            node.services.deregister(DB, instance(port, 1).endpoint()).join();
        node.services.update(DB, large).join();
        assertThat(node.registry.image(DB).stored().settings()).isEqualTo(large);
    }

    @Test
    void dataOfANewerFormatIsRefused() {
        assertThatThrownBy(() -> new LoneNode().machine.restore(new ByteArrayInputStream(new byte[] {3})))
                .hasMessage("naming data has format 3; this Muster reads up to 2");
    }
}
