package dev.muster.config.embedded;

import static dev.muster.config.Samples.AUTHOR;
import static dev.muster.config.Samples.BETA;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.PLAIN;
import static dev.muster.config.Samples.dump;
import static dev.muster.config.Samples.history;
import static dev.muster.config.Samples.md5;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.story;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.ClashPolicy;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.ConfigStore.Standing;
import dev.muster.config.ConfigStoreContract;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.config.UnsureException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedConfigStoreTest extends ConfigStoreContract {
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    private final LoneNode node = new LoneNode(new ConfigListeners());

    @Override
    protected ConfigStore emptyStore(ConfigListeners listeners) {
        return LoneNode.emptyStore(listeners);
    }

    @Test
    void aNodeThatIsBehindNeitherDeniesAConfigNorTakesAListenerBack() {
        node.store.publish(publication(KEY, "one")).join();
        node.store.publish(publication(KEY, "two")).join();
        assertThat(node.store.standing(KEY, "", "", "a later version")).isEqualTo(Standing.OUTDATED);

        node.behind = true;

        assertThat(text(node.store.get(KEY))).isEqualTo("two");
        assertThatThrownBy(() -> node.store.get(OTHER)).isInstanceOf(UnsureException.class);
        assertThat(node.store.standing(KEY, "", "", md5("one"))).isEqualTo(Standing.OUTDATED);
        assertThat(node.store.standing(KEY, "", "", "")).isEqualTo(Standing.OUTDATED);
        assertThat(node.store.standing(KEY, "", "", "a later version")).isEqualTo(Standing.UNKNOWN);
        assertThat(node.store.standing(OTHER, "", "", "a later version")).isEqualTo(Standing.UNKNOWN);
    }

    @Test
    void capacitiesUnderEverNewNamesComeToAnEnd() {
        IntFunction<Capacity> capacity =
                i -> new Capacity(new Capacity.Scope(Capacity.Kind.GROUP, "g" + i), 1, 0, 0, 0);
        node.store
                .load(IntStream.range(0, 50_000).<Item>mapToObj(capacity).toList())
                .join();

        assertThatThrownBy(node.store.setCapacity(capacity.apply(-1))::join).hasMessageContaining("at most 50000");
        node.store.setCapacity(capacity.apply(0)).join();
        assertThat(node.store.index().capacities()).hasSize(50_000);
    }

    @Test
    void historyOlderThanThirtyDaysGoesButTheLastTenChangesStay() {
        for (int i = 0; i < 25; i++)
            node.store.publish(publication(KEY, "v" + i)).join();
        node.timeMs += 30 * DAY_MS;
        node.store.publish(publication(OTHER, "x")).join();
        assertThat(history(node.store, KEY)).hasSize(25);

        node.timeMs++;
        node.store.publish(publication(OTHER, "y")).join();
        assertThat(story(node.store, KEY)).hasSize(10).startsWith("UPDATE v23");
    }

    @Test
    void aPublishPastTheQuotaChangesNothingAndARemovalMakesRoom() {
        ConfigStore small = new LoneNode(new ConfigListeners(), StoreLimits.of(10_000, 1 << 30)).store;
        small.publish(publication(KEY, "x".repeat(6000))).join();

        assertThatThrownBy(() ->
                        small.publish(publication(OTHER, "y".repeat(6000))).join())
                .hasMessageContaining("muster.config.quota-bytes");
        assertThat(history(small, OTHER)).isEmpty();
        small.remove(KEY, AUTHOR).join();
        assertThat(small.publish(publication(OTHER, "y".repeat(6000))).join()).isTrue();
    }

    private static LoneNode withEightChanges() {
        LoneNode node = new LoneNode(new ConfigListeners(), StoreLimits.of(1 << 30, 1));
        rewrite(node, 10, 18);
        assertThat(history(node.store, KEY)).hasSize(8);
        return node;
    }

    private static void rewrite(LoneNode node, int from, int to) {
        for (int i = from; i < to; i++)
            node.store.publish(publication(KEY, i + "x".repeat(4000))).join();
    }

    @Test
    void aRoomSmallerThanTheHistoryCostsNoneOfItWhileSomeIsFree() {
        LoneNode squeezed = withEightChanges();
        squeezed.roomBytes = 10_000;
        squeezed.freeBytes = 5000;

        rewrite(squeezed, 18, 30);

        assertThat(history(squeezed.store, KEY)).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 10_000})
    void inAFullRoomANewChangeTakesThePlaceOfTheOldest(long roomBytes) {
        LoneNode squeezed = withEightChanges();
        squeezed.roomBytes = roomBytes;

        rewrite(squeezed, 18, 30);

        assertThat(history(squeezed.store, KEY))
                .extracting(Change::id)
                .containsExactly(20L, 19L, 18L, 17L, 16L, 15L, 14L);
    }

    @Test
    void aLongHistoryGivesTheConfigsNoMoreRoom() {
        LoneNode squeezed = withEightChanges();
        squeezed.roomBytes = 10_000;

        assertThatThrownBy(squeezed.store.publish(publication(OTHER, "y".repeat(6000)))::join)
                .hasMessageContaining("would exceed 10000 bytes");
        assertThat(squeezed.store.publish(publication(OTHER, "y".repeat(4000))).join())
                .isTrue();
    }

    @Test
    void aBatchThatRunsOutOfRoomSaysHowFarItCame() {
        LoneNode squeezed = new LoneNode(new ConfigListeners());
        squeezed.roomBytes = 10 << 20;
        squeezed.freeBytes = 20 << 20;
        List<Publication> batch = IntStream.range(0, 5)
                .mapToObj(i -> publication(new ConfigKey("public", "G", "d" + i), "x".repeat(3 << 20)))
                .toList();

        assertThatThrownBy(squeezed.store.publishAll(batch, ClashPolicy.OVERWRITE)::join)
                .hasMessageContainingAll("the first 2 configs of the batch are done", "would exceed 10485760 bytes");
        assertThat(squeezed.store.index().configs()).hasSize(2);
    }

    @Test
    void historyGivesWayAndNeverBlocksAPublish() {
        ConfigStore small = new LoneNode(new ConfigListeners(), StoreLimits.of(10_000, 1)).store;
        for (int i = 0; i < 30; i++)
            assertThat(small.publish(publication(KEY, i + "x".repeat(4000))).join())
                    .isTrue();

        assertThat(history(small, KEY)).extracting(Change::id).containsExactly(30L, 29L);
    }

    @Test
    void onlyWhatTheFirstReleaseLacksHasTheSecondFormat() throws IOException {
        node.store.publish(publication(KEY, "one")).join();
        node.store.remove(KEY, AUTHOR).join();
        node.store
                .publishAll(List.of(publication(KEY, "two")), ClashPolicy.SKIP)
                .join();
        assertThat(snapshotFormat()).isEqualTo(1);
        node.store.publish(publication(KEY, "beta").as(BETA)).join();
        node.store.removeGray(KEY, "beta", AUTHOR).join();
        assertThat(snapshotFormat()).isEqualTo(2);
        node.store.createNamespace(new Namespace("dev", "dev", "")).join();
        node.store.publish(publication(KEY, "three").withExactly(PLAIN)).join();

        assertThat(node.commands).map(node.machine::format).containsExactly(1, 1, 2, 2, 2, 2, 2);
    }

    @Test
    void aBatchOrLoadThatIsTooLargeForOneCommandGoesInParts() {
        List<Publication> batch = IntStream.range(0, 5)
                .mapToObj(i -> publication(new ConfigKey("public", "G", "d" + i), i + "x".repeat(3 << 20)))
                .toList();
        ConfigKey last = batch.get(4).key();
        node.store.publish(publication(last, "old")).join();

        assertThat(node.store.publishAll(batch, ClashPolicy.ABORT).join()).containsExactly(last);
        assertThat(node.store.index().configs()).hasSize(1);
        assertThat(node.store.publishAll(batch, ClashPolicy.OVERWRITE).join()).containsExactly(last);
        ConfigStore copy = LoneNode.emptyStore(new ConfigListeners());
        copy.load(dump(node.store)).join();

        assertThat(batch).allMatch(one -> one.md5().equals(copy.get(one.key()).md5()));
        assertThat(story(copy, last)).containsExactly("UPDATE old", "CREATE old");
    }

    @Test
    void aRepeatedLoadBringsBackNoExpiredChangeAndALateCommandAddsNothing() {
        LoneNode source = new LoneNode(new ConfigListeners());
        for (int i = 0; i < 25; i++)
            source.store.publish(publication(KEY, "v" + i)).join();
        node.store.load(dump(source.store)).join();
        node.propose(node.machine, node.commands.get(0)).join();
        assertThat(history(node.store, KEY)).hasSize(25);
        node.timeMs += 31 * DAY_MS;
        node.store.publish(publication(OTHER, "x")).join();

        node.store.load(dump(source.store)).join();

        assertThat(story(node.store, KEY)).isEqualTo(story(source.store, KEY).subList(0, 10));
    }

    private int snapshotFormat() throws IOException {
        ByteString.Output out = ByteString.newOutput();
        node.machine.capture().writeTo(out);
        return out.toByteString().byteAt(0);
    }
}
