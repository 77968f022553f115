package dev.muster.naming.stored;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.naming.Change;
import dev.muster.naming.Change.Cause;
import dev.muster.naming.Change.Kind;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Metadata;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OverridesTest {
    private static final ServiceName ORDERS = new ServiceName("public", "G", "orders");
    private static final InstanceKey KEY = key(80);
    private static final long EXPIRY_MS = 1000;

    private final LoneNode node = new LoneNode();
    private final Registry.Holder client = new Registry.Holder() {};
    private final AtomicLong clock = new AtomicLong();
    private final OrphanedOverrides orphans =
            new OrphanedOverrides(node.services, node.registry, service -> true, clock::get, EXPIRY_MS);

    private static InstanceKey key(int port) {
        return new InstanceKey(new Endpoint("127.0.0.1", port), "DEFAULT");
    }

    private static Instance instance(double weight, boolean enabled, Map<String, String> metadata) {
        return new Instance(KEY.endpoint(), KEY.cluster(), weight, true, enabled, true, Metadata.of(metadata), "");
    }

    private static OverrideEdit keys(Map<String, String> metadata) {
        return new OverrideEdit(Set.of(), Set.of(), new InstanceOverride(null, null, Metadata.of(metadata), 0));
    }

    private void register(Instance... instances) {
        node.registry.put(ORDERS, client, List.of(instances), Cause.REGISTERED);
    }

    private void edit(OverrideEdit edit) {
        node.services.override(ORDERS, List.of(KEY), edit).join();
    }

    private void restate(Instance wanted) {
        edit(OverrideEdit.restating(
                wanted, image().find(KEY).orElseThrow(), image().stored().override(KEY)));
    }

    private ServiceImage image() {
        return node.registry.image(ORDERS);
    }

    private int overridesAt(long timeMs) {
        clock.set(timeMs);
        orphans.sweep().join();
        return node.registry.census().overrides();
    }

    @Test
    void aWholeInstanceSentBackOverridesOnlyWhatWasChanged() {
        register(instance(1, true, Map.of("version", "1", "zone", "a")));
        restate(instance(5, true, Map.of("version", "1", "zone", "b")));

        register(instance(2, false, Map.of("version", "2", "zone", "c")));

        assertThat(image().instances()).containsExactly(instance(5, false, Map.of("version", "2", "zone", "b")));
    }

    @Test
    void settingAValueBackToTheRegisteredOneClearsItButRepeatingAnOverrideKeepsIt() {
        register(instance(1, true, Map.of()));
        restate(instance(5, false, Map.of()));
        register(instance(1, false, Map.of()));

        restate(instance(1, false, Map.of()));

        register(instance(3, true, Map.of()));
        assertThat(image().instances()).containsExactly(instance(3, false, Map.of()));
    }

    @Test
    void clearingAKeyShowsTheRegisteredValueAgain() {
        register(instance(1, true, Map.of("a", "registered")));
        edit(keys(Map.of("a", "1", "b", "2")));
        edit(keys(Map.of("c", "3")));

        edit(new OverrideEdit(Set.of(), Set.of("a", "c"), InstanceOverride.NONE));

        assertThat(image().instances()).containsExactly(instance(1, true, Map.of("a", "registered", "b", "2")));
    }

    @Test
    void anOverrideExpiresOnlyOnceItsInstanceHasStayedAwayAndItHasNotBeenEdited() {
        register(Instance.bare(KEY));
        edit(keys(Map.of("a", "1")));
        assertThat(List.of(overridesAt(0), overridesAt(5000))).containsOnly(1);
        register();
        assertThat(List.of(overridesAt(5000), overridesAt(5999))).containsOnly(1);
        register(Instance.bare(KEY));
        assertThat(overridesAt(6000)).isEqualTo(1);
        register();
        assertThat(overridesAt(6500)).isEqualTo(1);
        edit(keys(Map.of("a", "1")));

        assertThat(List.of(overridesAt(7500), overridesAt(8499), overridesAt(8500)))
                .containsExactly(1, 1, 0);
        assertThat(node.services.usedBytes()).isZero();
        assertThat(node.registry.timeline(ORDERS))
                .last()
                .isEqualTo(new Change(0, Kind.OVERRIDE_CLEARED, Cause.OVERRIDE_EXPIRED, KEY, ""));
    }

    @Test
    void anExpiryThatAnEditOvertookIsVoid() {
        register(Instance.bare(KEY));
        edit(keys(Map.of("a", "1")));
        long version = image().stored().override(KEY).version();
        edit(keys(Map.of("a", "2")));

        node.services.expire(ORDERS, Map.of(KEY, version)).join();

        assertThat(image().instances()).containsExactly(instance(1, true, Map.of("a", "2")));
    }

    @Test
    void aBatchPastTheQuotaChangesNoInstance() {
        register(Instance.bare(KEY));
        List<InstanceKey> many =
                IntStream.range(0, 1000).mapToObj(OverridesTest::key).toList();

        assertThatThrownBy(() -> node.services
                        .override(ORDERS, many, keys(Map.of("a", "1")))
                        .join())
                .hasMessageContaining("muster.naming.quota-bytes");

        assertThat(image().stored()).isEqualTo(StoredService.NONE);
    }

    @Test
    void overriddenKeysCannotPileUpPastTheLimitOnMetadata() {
        StoredServices roomy = new StoredServices(node, node.machine, node.registry, () -> 0);
        register(Instance.bare(KEY));
        roomy.override(ORDERS, List.of(KEY), keys(Map.of("a", "x".repeat(40_000))))
                .join();

        assertThatThrownBy(() -> roomy.override(ORDERS, List.of(KEY), keys(Map.of("b", "x".repeat(40_000))))
                        .join())
                .hasMessageContaining("would exceed 65536 bytes");

        assertThat(image().instances().get(0).metadata().toMap()).containsOnlyKeys("a");
    }

    @Test
    void onlyOverridesNeedTheSecondFormat() throws IOException {
        node.services.create(ORDERS, new ServiceSettings(0, Metadata.EMPTY)).join();
        assertThat(LoneNode.bytes(node.machine.capture())).startsWith(1);

        edit(keys(Map.of("a", "1")));

        assertThat(node.formats).containsExactly(1, 2);
        assertThat(LoneNode.bytes(node.machine.capture())).startsWith(2);
    }
}
