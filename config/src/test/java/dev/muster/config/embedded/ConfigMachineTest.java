package dev.muster.config.embedded;

import static dev.muster.config.Samples.AUTHOR;
import static dev.muster.config.Samples.BETA;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.dump;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Capacity;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ConfigMachineTest {
    private static final long DAY_MS = Duration.ofDays(1).toMillis();
    private static final StoreLimits LIMITS = new StoreLimits(1 << 30, 3, 5 * DAY_MS, 3000);

    private final Map<ConfigKey, String> formal = new HashMap<>();
    private final Map<ConfigKey, String> beta = new HashMap<>();

    @Property(seed = "1", tries = 100)
    void agreesWithPlainMapsAndSurvivesASnapshot(@ForAll long seed) throws IOException {
        LoneNode node = afterRandomWrites(new Random(seed));
        ConfigState captured = node.machine.state();
        StateMachine.Image image = node.machine.capture();
        node.store.publish(publication(KEY, "after the capture")).join();
        ByteString.Output bytes = ByteString.newOutput();
        image.writeTo(bytes);
        ConfigListeners listeners = new ConfigListeners();
        LoneNode restored = new LoneNode(listeners, LIMITS);
        restored.store.publish(publication(KEY, "replaced by the snapshot")).join();
        List<ConfigKey> told = new ArrayList<>();
        listeners.observe((key, kind) -> told.add(key));

        restored.machine.restore(bytes.toByteString().newInput());

        assertThat(restored.machine.state()).isEqualTo(captured);
        assertThat(told).containsAll(formal.keySet()).contains(KEY).hasSize(formal.size() + 1);
    }

    @Property(seed = "2", tries = 30)
    void itemsSurviveAStream(@ForAll long seed) throws IOException {
        List<Item> items = dump(afterRandomWrites(new Random(seed)).store);
        ByteString.Output bytes = ByteString.newOutput();
        for (Item item : items) ItemFormat.write(item, bytes);

        InputStream in = bytes.toByteString().newInput();
        for (Item item : items) assertThat(ItemFormat.read(in)).isEqualTo(item);
        assertThat(ItemFormat.read(in)).isNull();
    }

    private LoneNode afterRandomWrites(Random random) {
        formal.clear();
        beta.clear();
        LoneNode node = new LoneNode(new ConfigListeners(), LIMITS);
        for (int i = 0; i < 120; i++) {
            ConfigKey key = new ConfigKey("n" + random.nextInt(2), "G", "d" + random.nextInt(3));
            String content = "\uFEFF é\r\n" + random.nextInt(3);
            Publication publication = publication(
                    key, content, new Attributes("json", "a" + random.nextInt(2), "d", "t", "u", "e", "s", "k"), "");
            node.timeMs += random.nextInt(2) * DAY_MS;
            switch (random.nextInt(10)) {
                case 0, 1 -> {
                    node.store.remove(key, AUTHOR).join();
                    formal.remove(key);
                    beta.remove(key);
                }
                case 2 -> {
                    node.store.publish(publication.as(BETA)).join();
                    beta.put(key, content);
                }
                case 3 -> {
                    node.store.removeGray(key, BETA.name(), AUTHOR).join();
                    beta.remove(key);
                }
                case 4 -> {
                    node.store
                            .createNamespace(new Namespace(key.namespace(), content, "d"))
                            .join();
                    node.store
                            .setCapacity(new Capacity(Capacity.Scope.EVERYTHING, 100 + i, 200, 3, 4))
                            .join();
                }
                default -> {
                    node.store.publish(publication).join();
                    formal.put(key, content);
                }
            }
            assertThat(text(node.store.get(key))).isEqualTo(formal.get(key));
            assertThat(text(node.store.get(key, "127.0.0.3", ""))).isEqualTo(beta.getOrDefault(key, formal.get(key)));
            assertThat(node.machine.state().spareBytes()).isBetween(0L, 3000L);
        }
        return node;
    }
}
