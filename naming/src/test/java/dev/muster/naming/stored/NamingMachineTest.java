package dev.muster.naming.stored;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NamingMachineTest {
    private static final ServiceName DB = new ServiceName("public", "G", "db");

    /** A node whose log applies each command as it is proposed. */
    private static final class Node implements ReplicatedLog {
        final Registry registry = new Registry(() -> 0, (service, size) -> {});
        final NamingMachine machine = new NamingMachine(registry);
        final StoredServices services = new StoredServices(this, machine, registry, 50_000);

        @Override
        public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> target, ByteString command) {
            try {
                return completedFuture(new Outcome.Applied<>(target.apply(command, new Stamp(1, 0))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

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

    private static byte[] bytes(StateMachine.Image image) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        image.writeTo(out);
        return out.toByteArray();
    }

    private static void randomWrites(Node node, Random random) {
        for (int i = 0; i < 60; i++) {
            ServiceName service = new ServiceName("public", "G", "s" + random.nextInt(4));
            Instance instance = instance(random.nextInt(4), random.nextInt(100));
            int action = node.registry.exists(service) ? random.nextInt(6) : 0;
            CompletableFuture<?> write = switch (action) {
                case 0, 1 -> node.services.register(service, instance);
                case 2 -> node.services.deregister(service, instance.endpoint());
                case 3 -> node.services.setHealth(service, instance.endpoint(), random.nextBoolean());
                case 4 -> node.services.update(service, new ServiceSettings(random.nextFloat(), instance.metadata()));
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
        Node source = new Node();
        randomWrites(source, random);
        Map<ServiceName, StoredService> captured = source.machine.services();
        StateMachine.Image image = source.machine.capture();
        randomWrites(source, random);
        Node target = new Node();
        randomWrites(target, random);
        target.services.register(DB, instance(1, 1)).join();

        target.machine.restore(new ByteArrayInputStream(bytes(image)));

        assertThat(target.machine.services()).isEqualTo(captured);
        assertThat(target.registry.image(DB).instances()).isEmpty();
        captured.forEach(
                (name, stored) -> assertThat(target.registry.image(name).instances())
                        .containsExactlyElementsOf(stored.instances().values()));
    }

    @Test
    void aLateHealthResultDoesNotBringBackADeregisteredInstance() {
        Node node = new Node();
        Instance instance = instance(2, 1);
        node.services.register(DB, instance).join();
        node.services.deregister(DB, instance.endpoint()).join();

        node.services.setHealth(DB, instance.endpoint(), true).join();

        assertThat(node.registry.image(DB).instances()).isEmpty();
    }

    @Test
    void onlyAServiceWithoutInstancesCanBeDeleted() {
        Node node = new Node();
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
        Node source = new Node();
        for (int port = 0; port < 100; port++)
            source.services.register(DB, instance(port, 1)).join();
        Node node = new Node();
        node.machine.restore(new ByteArrayInputStream(bytes(source.machine.capture())));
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
        assertThatThrownBy(() -> new Node().machine.restore(new ByteArrayInputStream(new byte[] {3})))
                .hasMessage("naming data has format 3; this Muster reads up to 2");
    }
}
