package dev.muster.config;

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
import static org.assertj.core.api.Assertions.within;

import dev.muster.config.ConfigStore.Standing;
import dev.muster.config.embedded.LoneNode;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store does. Ids need only rise, and times may be cut to whole seconds. */
public abstract class ConfigStoreContract {
    private static final Attributes FULL =
            new Attributes("yaml", "shop", "words", "b,a", "use", "effect", "schema", "key");
    private static final Capacity.Scope PUBLIC = new Capacity.Scope(Capacity.Kind.NAMESPACE, "public");

    private record Counting(String ip, AtomicInteger told) implements ConfigListeners.Listener {
        @Override
        public void changed() {
            told.incrementAndGet();
        }
    }

    private final ConfigListeners listeners = new ConfigListeners();
    private ConfigStore store;

    /** A store that holds nothing, and that has told {@code listeners} of a write by the time that it completes. */
    protected abstract ConfigStore emptyStore(ConfigListeners listeners) throws Exception;

    @BeforeEach
    protected void openStore() throws Exception {
        store = emptyStore(listeners);
    }

    @Test
    protected void contentComesBackByteForByteWithTheMd5OfItsUtf8() {
        publish(publication(KEY, "你好#%😀"));
        publish(publication(OTHER, "\uFEFF a=1\r\n\r\n "));

        assertThat(store.get(KEY).md5()).isEqualTo("a133bf7c068fb3e41d8170eaeac8e9a0");
        assertThat(text(store.get(OTHER))).isEqualTo("\uFEFF a=1\r\n\r\n ");
        assertThat(store.get(KEY).author()).isEqualTo(AUTHOR);
    }

    @Test
    protected void compareAndSetCreatesAMissingConfigAndReplacesOnlyTheExpectedOne() {
        assertThat(publish(publication(KEY, "one", PLAIN, "anything"))).isTrue();
        assertThat(publish(publication(KEY, "two", PLAIN, md5("one")))).isTrue();

        assertThat(publish(publication(KEY, "three", PLAIN, md5("one")))).isFalse();
        assertThat(text(store.get(KEY))).isEqualTo("two");
        assertThat(history(store, KEY)).hasSize(2);
    }

    @Test
    protected void ofWritersThatExpectOneVersionExactlyOneWins() {
        publish(publication(KEY, "start"));

        List<CompletableFuture<Boolean>> writes = IntStream.range(0, 8)
                .mapToObj(i -> store.publish(publication(KEY, "v" + i, PLAIN, md5("start"))))
                .toList();

        assertThat(writes.stream().filter(CompletableFuture::join)).hasSize(1);
    }

    @Test
    protected void aPlainRepublishKeepsTheIdApplicationAndTagsAndResetsTheRest() {
        publish(publication(KEY, "one", FULL, ""));
        assertThat(store.get(KEY).attributes()).isEqualTo(FULL);
        long id = store.get(KEY).id();

        publish(publication(KEY, "two"));

        assertThat(store.get(KEY).id()).isEqualTo(id);
        assertThat(store.get(KEY).attributes()).isEqualTo(new Attributes("text", "shop", "", "b,a", "", "", "", ""));
    }

    @Test
    protected void anExactPublishClearsTheApplicationAndTags() {
        publish(publication(KEY, "one", FULL, ""));

        publish(publication(KEY, "two").withExactly(PLAIN));

        assertThat(store.get(KEY).attributes()).isEqualTo(PLAIN);
    }

    @Test
    protected void aListenerIsToldOnlyWhenItWouldGetOtherContent() {
        AtomicInteger plain = new AtomicInteger();
        AtomicInteger inBeta = new AtomicInteger();
        List<Change.Kind> observed = new CopyOnWriteArrayList<>();
        listeners.add(KEY, plain::incrementAndGet);
        listeners.add(KEY, new Counting("127.0.0.3", inBeta));
        listeners.observe((key, kind) -> observed.add(kind));

        store.remove(KEY, AUTHOR).join();
        publish(publication(KEY, "one"));
        publish(publication(KEY, "one"));
        publish(publication(KEY, "beta").as(BETA));
        publish(publication(KEY, "beta").as(BETA));
        assertThat(List.of(plain.get(), inBeta.get())).containsExactly(1, 2);
        publish(publication(KEY, "two"));
        assertThat(List.of(plain.get(), inBeta.get())).containsExactly(2, 2);
        publish(publication(KEY, "beta").as(Gray.beta(List.of("127.0.0.9"))));
        store.removeGray(KEY, "beta", AUTHOR).join();
        assertThat(List.of(plain.get(), inBeta.get())).containsExactly(2, 3);
        store.remove(KEY, AUTHOR).join();

        assertThat(List.of(plain.get(), inBeta.get())).containsExactly(3, 4);
        assertThat(observed).containsExactly(Change.Kind.CREATE, Change.Kind.UPDATE, Change.Kind.DELETE);
    }

    @Test
    protected void historyIsNewestFirstAndShowsWhatEachChangeReplaced() {
        publish(publication(KEY, "one", FULL, ""));
        publish(publication(KEY, "two"));
        store.remove(KEY, AUTHOR).join();
        List<Change> history = history(store, KEY);
        long update = history.get(1).id();

        assertThat(story(store, KEY)).containsExactly("DELETE two", "UPDATE one", "CREATE one");
        assertThat(history).extracting(Change::id).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(history).extracting(Change::author).containsOnly(AUTHOR);
        ConfigStore.HistoryPage page = store.history(KEY, 1, 1).join();
        assertThat(page.total()).isEqualTo(3);
        assertThat(page.changes()).extracting(Change::id).containsExactly(update);
        assertThat(store.change(KEY, update).join().orElseThrow().config().attributes())
                .isEqualTo(FULL);
        assertThat(store.change(OTHER, update).join()).isEmpty();
    }

    @Test
    protected void aClientGetsTheBetaBeforeATagAndOtherwiseTheFormalVersion() {
        publish(publication(KEY, "tagged").as(Gray.tag("blue")));
        publish(publication(KEY, "beta", FULL, "").as(BETA));
        assertThat(store.get(KEY)).isNull();
        publish(publication(KEY, "formal"));

        assertThat(text(store.get(KEY, "127.0.0.3", "blue"))).isEqualTo("beta");
        assertThat(text(store.get(KEY, "127.0.0.2", "blue"))).isEqualTo("tagged");
        assertThat(text(store.get(KEY, "127.0.0.2", "green"))).isEqualTo("formal");
        assertThat(store.get(KEY, "127.0.0.21", "").attributes()).isEqualTo(Attributes.ofVariant("shop", "key"));
        assertThat(store.standing(KEY, "127.0.0.3", "", md5("formal"))).isEqualTo(Standing.OUTDATED);
        assertThat(store.standing(KEY, "127.0.0.2", "", md5("formal"))).isEqualTo(Standing.CURRENT);
    }

    @Test
    protected void variantsShareTheHistoryAndGoWithTheirConfig() {
        publish(publication(KEY, "formal"));
        publish(publication(KEY, "b1").as(BETA));
        assertThat(publish(publication(KEY, "lost", PLAIN, md5("formal")).as(BETA)))
                .isFalse();
        assertThat(publish(publication(KEY, "b2", PLAIN, md5("b1")).as(BETA))).isTrue();
        publish(publication(KEY, "t").as(Gray.tag("blue")));
        store.removeGray(KEY, "tag_green", AUTHOR).join();
        store.removeGray(KEY, "tag_blue", AUTHOR).join();
        store.remove(KEY, AUTHOR).join();

        assertThat(store.index().versions(KEY).isEmpty()).isTrue();
        assertThat(story(store, KEY))
                .containsExactly(
                        "DELETE formal",
                        "DELETE beta b2",
                        "DELETE tag_blue t",
                        "CREATE tag_blue t",
                        "UPDATE beta b1",
                        "CREATE beta b1",
                        "CREATE formal");
        assertThat(history(store, KEY).get(1).config().gray()).isEqualTo(BETA);
    }

    @Test
    protected void theEleventhVariantIsRefused() {
        for (int i = 0; i < 10; i++) publish(publication(KEY, "x").as(Gray.tag("t" + i)));

        assertRefused(store.publish(publication(KEY, "x").as(BETA)), "at most 10");
        assertThat(publish(publication(KEY, "y").as(Gray.tag("t0")))).isTrue();
    }

    @Test
    protected void listingIsSortedAndStaysInsideItsNamespace() {
        List<ConfigKey> keys = List.of(
                new ConfigKey("dev", "A", "z"),
                new ConfigKey("dev", "B", "App"),
                new ConfigKey("dev", "B", "app"),
                new ConfigKey("dev-2", "A", "a"));
        for (int i = keys.size() - 1; i >= 0; i--) publish(publication(keys.get(i), "x"));

        assertThat(store.index().in("dev").keySet()).containsExactlyElementsOf(keys.subList(0, 3));
        assertThat(store.index().in("dev", "B").size()).isEqualTo(2);
        assertThat(store.index().in("de").size()).isZero();
        assertThat(store.index().namespacesInUse()).containsExactly("dev", "dev-2");
    }

    @Test
    protected void aBatchAbortsSkipsOrOverwrites() {
        publish(publication(KEY, "old"));
        List<Publication> batch = List.of(publication(OTHER, "first"), publication(KEY, "new"));

        assertThat(store.publishAll(batch, ClashPolicy.ABORT).join()).containsExactly(KEY);
        assertThat(store.get(OTHER)).isNull();
        assertThat(history(store, OTHER)).isEmpty();
        assertThat(store.publishAll(batch, ClashPolicy.SKIP).join()).containsExactly(KEY);
        assertThat(text(store.get(KEY))).isEqualTo("old");
        assertThat(text(store.get(OTHER))).isEqualTo("first");
        assertThat(store.publishAll(batch, ClashPolicy.OVERWRITE).join()).containsExactly(OTHER, KEY);
        assertThat(text(store.get(KEY))).isEqualTo("new");
        assertThat(story(store, KEY)).containsExactly("UPDATE old", "CREATE old");
        assertThat(store.publishAll(List.of(), ClashPolicy.ABORT).join()).isEmpty();
    }

    @Test
    protected void aNamespaceIsCreatedOnceAndItsConfigsOutliveIt() {
        ConfigKey key = new ConfigKey("dev", "G", "d");
        Namespace renamed = new Namespace("dev", "开发", "");
        assertThat(store.updateNamespace(renamed).join()).isFalse();
        assertThat(store.createNamespace(new Namespace("dev", "Development", "words"))
                        .join())
                .isTrue();
        assertThat(store.createNamespace(renamed).join()).isFalse();
        assertThat(store.updateNamespace(renamed).join()).isTrue();
        assertThat(store.index().namespaces().values()).containsExactly(renamed);
        publish(publication(key, "x"));

        store.removeNamespace("dev").join();
        store.removeNamespace("dev").join();

        assertThat(store.index().hasNamespace("dev")).isFalse();
        assertThat(text(store.get(key))).isEqualTo("x");
    }

    @Test
    protected void capacitiesBoundTheNumberAndSizeOfConfigs() {
        store.setCapacity(new Capacity(PUBLIC, 1, 5, 0, 0)).join();

        assertRefused(
                store.publishAll(List.of(publication(KEY, "x"), publication(OTHER, "x")), ClashPolicy.SKIP),
                "quota of namespace");
        assertThat(store.get(KEY)).isNull();
        publish(publication(KEY, "12345"));
        assertRefused(store.publish(publication(KEY, "123456")), "maxSize");
        assertRefused(store.publish(publication(OTHER, "x")), "quota of namespace");
        assertThat(publish(publication(KEY, "again"))).isTrue();

        store.setCapacity(new Capacity(PUBLIC, 0, 0, 0, 0)).join();
        store.setCapacity(new Capacity(new Capacity.Scope(Capacity.Kind.GROUP, "G"), 1, 0, 0, 0))
                .join();
        assertRefused(store.publish(publication(OTHER, "x")), "quota of group");
        assertThat(publish(publication(new ConfigKey("dev", "G", "d"), "123456")))
                .isTrue();
    }

    @Test
    protected void everythingMovesInAndOutAgainHoweverOftenItIsLoaded() {
        ConfigStore source = LoneNode.emptyStore(new ConfigListeners());
        source.createNamespace(new Namespace("dev", "Development", "words")).join();
        source.publish(publication(KEY, "one", FULL, "")).join();
        for (int i = 0; i < 3; i++)
            source.publish(publication(KEY, "two", FULL, "")).join();
        source.publish(publication(KEY, "beta").as(BETA)).join();
        source.publish(publication(OTHER, "gone")).join();
        source.remove(OTHER, AUTHOR).join();
        source.setCapacity(new Capacity(PUBLIC, 1, 1, 2, 3)).join();
        AtomicInteger told = new AtomicInteger();
        listeners.add(KEY, told::incrementAndGet);

        store.load(dump(source)).join();
        store.load(dump(source)).join();
        ConfigStore back = LoneNode.emptyStore(new ConfigListeners());
        back.load(dump(store)).join();

        assertThat(told).hasValue(1);
        for (ConfigStore copy : List.of(store, back)) {
            assertThat(copy.index().namespaces()).isEqualTo(source.index().namespaces());
            assertThat(copy.index().capacities()).isEqualTo(source.index().capacities());
            assertThat(copy.get(KEY).modifiedMs()).isCloseTo(source.get(KEY).modifiedMs(), within(1000L));
            for (ConfigKey key : List.of(KEY, OTHER)) {
                assertThat(copy.index().versions(key).sameAs(source.index().versions(key)))
                        .isTrue();
                assertThat(history(copy, key).stream().map(Change::mark))
                        .isEqualTo(
                                history(source, key).stream().map(Change::mark).toList());
            }
        }
    }

    @Test
    protected void aLaterLoadBringsWhatHasChangedSince() {
        ConfigStore source = LoneNode.emptyStore(new ConfigListeners());
        source.publish(publication(KEY, "one")).join();
        source.publish(publication(KEY, "beta").as(BETA)).join();
        source.publish(publication(OTHER, "x")).join();
        store.load(dump(source)).join();
        source.removeGray(KEY, "beta", AUTHOR).join();
        source.publish(publication(KEY, "two")).join();
        source.remove(OTHER, AUTHOR).join();

        store.load(dump(source)).join();

        assertThat(text(store.get(KEY, "127.0.0.3", ""))).isEqualTo("two");
        assertThat(store.get(OTHER)).isNull();
        assertThat(story(store, KEY)).isEqualTo(story(source, KEY));
    }

    private boolean publish(Publication publication) {
        return store.publish(publication).join();
    }

    private static void assertRefused(CompletableFuture<?> write, String reason) {
        assertThatThrownBy(write::join)
                .cause()
                .isInstanceOf(ConfigRefusedException.class)
                .hasMessageContaining(reason);
    }
}
