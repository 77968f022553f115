package dev.muster.config.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Publication;
import dev.muster.config.UnsureException;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EmbeddedConfigStoreTest {
    private static final ConfigKey KEY = new ConfigKey("public", "G", "app.yaml");
    private static final Author AUTHOR = new Author("ops", "127.0.0.1");
    private static final Attributes PLAIN = new Attributes("text", "", "", "", "", "", "", "");
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    /** A node whose log applies each command as it is proposed. */
    private static final class Node implements ReplicatedLog {
        final List<ConfigKey> told = new ArrayList<>();
        final ConfigMachine machine = new ConfigMachine(told::add);
        final ConfigStore store;
        long timeMs;
        boolean behind;

        Node(StoreLimits limits) {
            store = new EmbeddedConfigStore(this, machine, limits);
        }

        Node() {
            this(StoreLimits.of(1 << 30, 1 << 30));
        }

        @Override
        public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> target, ByteString command) {
            try {
                return completedFuture(new Outcome.Applied<>(target.apply(command, new Stamp(1, timeMs))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public boolean isBehind() {
            return behind;
        }

        boolean publish(ConfigKey key, String content, Attributes attributes, String expectedMd5) {
            return store.publish(
                            new Publication(key, ByteString.copyFromUtf8(content), attributes, AUTHOR, expectedMd5))
                    .join();
        }

        boolean publish(String content) {
            return publish(KEY, content, PLAIN, "");
        }

        List<Change> history(ConfigKey key) {
            return store.history(key, 0, Integer.MAX_VALUE).join().changes();
        }
    }

    private static String text(Change change) {
        return change.config().content().toStringUtf8();
    }

    @Test
    void theMd5IsThatOfTheUtf8Bytes() {
        Node node = new Node();
        node.publish("你好#%😀");

        assertThat(node.store.get(KEY).md5()).isEqualTo("a133bf7c068fb3e41d8170eaeac8e9a0");
    }

    @Test
    void compareAndSetCreatesAMissingConfigAndReplacesOnlyTheExpectedOne() {
        Node node = new Node();
        assertThat(node.publish(KEY, "one", PLAIN, "anything")).isTrue();
        String first = node.store.get(KEY).md5();
        assertThat(node.publish(KEY, "two", PLAIN, first)).isTrue();

        assertThat(node.publish(KEY, "three", PLAIN, first)).isFalse();
        assertThat(node.store.get(KEY).content().toStringUtf8()).isEqualTo("two");
        assertThat(node.history(KEY)).hasSize(2);
    }

    @Test
    void listenersAreToldOnlyWhenTheContentChanges() {
        Node node = new Node();
        node.store.remove(KEY, AUTHOR).join();
        node.publish("one");
        node.publish("one");
        assertThat(node.told).hasSize(1);

        node.store.remove(KEY, AUTHOR).join();
        assertThat(node.told).containsExactly(KEY, KEY);
    }

    @Test
    void aNodeThatIsBehindNeitherDeniesAConfigNorTakesAListenerBack() {
        Node node = new Node();
        ConfigKey unseen = new ConfigKey("public", "G", "unseen");
        node.publish("one");
        String earlier = node.store.get(KEY).md5();
        node.publish("two");
        assertThat(node.store.isOutdated(KEY, "a later version")).isTrue();

        node.behind = true;

        assertThat(node.store.get(KEY).content().toStringUtf8()).isEqualTo("two");
        assertThatThrownBy(() -> node.store.get(unseen)).isInstanceOf(UnsureException.class);
        assertThat(node.store.isOutdated(KEY, earlier)).isTrue();
        assertThat(node.store.isOutdated(KEY, "")).isTrue();
        assertThat(node.store.isOutdated(KEY, "a later version")).isFalse();
        assertThat(node.store.isOutdated(unseen, "a later version")).isFalse();
    }

    @Test
    void aPlainRepublishKeepsTheIdApplicationAndTagsAndResetsTheRest() {
        Node node = new Node();
        node.publish(KEY, "one", new Attributes("yaml", "shop", "words", "a,b", "", "", "", "key"), "");
        long id = node.store.get(KEY).id();

        node.publish("two");

        assertThat(node.store.get(KEY).id()).isEqualTo(id);
        assertThat(node.store.get(KEY).attributes())
                .isEqualTo(new Attributes("text", "shop", "", "a,b", "", "", "", ""));
    }

    @Test
    void historyIsNewestFirstAndShowsWhatEachChangeReplaced() {
        Node node = new Node();
        node.publish("one");
        node.publish("two");
        node.store.remove(KEY, AUTHOR).join();

        assertThat(node.history(KEY))
                .extracting(Change::id, Change::kind, EmbeddedConfigStoreTest::text)
                .containsExactly(
                        tuple(3L, Change.Kind.DELETE, "two"),
                        tuple(2L, Change.Kind.UPDATE, "one"),
                        tuple(1L, Change.Kind.CREATE, "one"));
        assertThat(node.store.history(KEY, 1, 1).join().changes())
                .extracting(Change::id)
                .containsExactly(2L);
        assertThat(node.store.change(KEY, 3).join().map(EmbeddedConfigStoreTest::text))
                .hasValue("two");
    }

    @Test
    void historyOlderThanThirtyDaysGoesButTheLastTenChangesStay() {
        Node node = new Node();
        ConfigKey other = new ConfigKey("public", "G", "other");
        for (int i = 0; i < 25; i++) node.publish("v" + i);
        node.timeMs = 30 * DAY_MS;
        node.publish(other, "x", PLAIN, "");
        assertThat(node.history(KEY)).hasSize(25);

        node.timeMs++;
        node.publish(other, "y", PLAIN, "");
        assertThat(node.history(KEY))
                .hasSize(10)
                .first()
                .extracting(EmbeddedConfigStoreTest::text)
                .isEqualTo("v23");
    }

    @Test
    void aPublishPastTheQuotaChangesNothingAndARemovalMakesRoom() {
        Node node = new Node(StoreLimits.of(10_000, 1 << 30));
        ConfigKey other = new ConfigKey("public", "G", "other");
        node.publish("x".repeat(6000));

        assertThatThrownBy(() -> node.publish(other, "y".repeat(6000), PLAIN, ""))
                .hasMessageContaining("muster.config.quota-bytes");
        assertThat(node.history(other)).isEmpty();
        node.store.remove(KEY, AUTHOR).join();
        assertThat(node.publish(other, "y".repeat(6000), PLAIN, "")).isTrue();
    }

    @Test
    void historyGivesWayAndNeverBlocksAPublish() {
        Node node = new Node(StoreLimits.of(10_000, 1));
        for (int i = 0; i < 30; i++)
            assertThat(node.publish(i + "x".repeat(4000))).isTrue();

        assertThat(node.history(KEY)).extracting(Change::id).containsExactly(30L, 29L);
    }

    @Property(seed = "1", tries = 100)
    void agreesWithAPlainMapAndSurvivesASnapshot(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StoreLimits limits = new StoreLimits(1 << 30, 3, 5 * DAY_MS, 3000);
        Node node = new Node(limits);
        Map<ConfigKey, String> model = new HashMap<>();
        for (int i = 0; i < 120; i++) {
            ConfigKey key = new ConfigKey("n" + random.nextInt(2), "G", "d" + random.nextInt(3));
            node.timeMs += random.nextInt(2) * DAY_MS;
            if (random.nextInt(5) == 0) {
                node.store.remove(key, AUTHOR).join();
                model.remove(key);
            } else {
                model.put(key, "\uFEFF é\r\n" + random.nextInt(3));
                node.publish(
                        key,
                        model.get(key),
                        new Attributes("json", "a" + random.nextInt(2), "d", "t", "u", "e", "s", "k"),
                        "");
            }
            Config config = node.store.get(key);
            assertThat(config == null ? null : config.content().toStringUtf8()).isEqualTo(model.get(key));
            assertThat(node.machine.state().spareBytes()).isBetween(0L, 3000L);
        }
        ConfigState captured = node.machine.state();
        StateMachine.Image image = node.machine.capture();
        node.publish("after the capture");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        image.writeTo(bytes);
        Node restored = new Node(limits);
        restored.publish("replaced by the snapshot");
        restored.told.clear();

        restored.machine.restore(new ByteArrayInputStream(bytes.toByteArray()));

        assertThat(restored.machine.state()).isEqualTo(captured);
        assertThat(restored.told).containsAll(model.keySet()).contains(KEY).hasSize(model.size() + 1);
    }
}
