package dev.muster.naming;

import static dev.muster.naming.Change.Cause.REGISTERED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryTest {
    private static final ServiceName ORDERS = new ServiceName("public", "G", "orders");

    private record Holder(int number) implements Registry.Holder {}

    private final AtomicLong clock = new AtomicLong();
    private final List<Integer> toldSizes = new ArrayList<>();
    private final Registry registry =
            new Registry(clock::get, (service, size) -> toldSizes.add(size), () -> Long.MAX_VALUE);

    private static Instance instance(int port, String cluster, boolean healthy, boolean enabled) {
        return new Instance(new Endpoint("127.0.0.1", port), cluster, 1, healthy, enabled, true, Metadata.EMPTY, "");
    }

    private static Instance instance(int port) {
        return instance(port, "DEFAULT", true, true);
    }

    private static StoredService threshold(float value) {
        return StoredService.NONE.with(new ServiceSettings(value, Metadata.EMPTY));
    }

    private List<Integer> ports(Set<String> clusters, boolean healthyOnly) {
        return registry.image(ORDERS).select(clusters, healthyOnly).instances().stream()
                .map(each -> each.endpoint().port())
                .toList();
    }

    @Test
    void identicalInstancesAreListedOnceAndLastUntilBothHoldersLeave() {
        registry.put(ORDERS, new Holder(1), List.of(instance(80)), REGISTERED);
        registry.put(ORDERS, new Holder(2), List.of(instance(80)), REGISTERED);
        assertThat(registry.image(ORDERS).instances()).containsExactly(instance(80));

        registry.put(ORDERS, new Holder(1), List.of(), REGISTERED);
        assertThat(registry.image(ORDERS).instances()).containsExactly(instance(80));
        registry.put(ORDERS, new Holder(2), List.of(), REGISTERED);
        assertThat(registry.image(ORDERS).instances()).isEmpty();
    }

    @Test
    void aWriteThatChangesNothingTellsNobodyAndKeepsTheImage() {
        registry.put(ORDERS, new Holder(1), List.of(instance(80), instance(81)), REGISTERED);
        ServiceImage image = registry.image(ORDERS);

        registry.put(ORDERS, new Holder(1), List.of(instance(80), instance(81)), REGISTERED);
        registry.put(ORDERS, new Holder(2), List.of(), REGISTERED);

        assertThat(toldSizes).containsExactly(2);
        assertThat(registry.image(ORDERS)).isSameAs(image);
    }

    @Test
    void consumersSeeEnabledInstancesOfTheClustersThatTheyAskFor() {
        registry.put(
                ORDERS,
                new Holder(1),
                List.of(
                        instance(1, "a", true, true),
                        instance(2, "a", false, true),
                        instance(3, "a", true, false),
                        instance(4, "b", true, true)),
                REGISTERED);

        assertThat(ports(Set.of(), false)).containsExactly(1, 2, 4);
        assertThat(ports(Set.of(), true)).containsExactly(1, 4);
        assertThat(ports(Set.of("a", "c"), false)).containsExactly(1, 2);
    }

    @ParameterizedTest
    @CsvSource({"0.49, false", "0.5, true", "0.9, true"})
    void atTheProtectionThresholdEveryInstanceIsShownHealthy(float threshold, boolean protecting) {
        registry.put(ORDERS, new Holder(1), List.of(instance(1), instance(2, "DEFAULT", false, true)), REGISTERED);
        registry.putStored(ORDERS, threshold(threshold));

        ServiceImage.Selection selection = registry.image(ORDERS).select(Set.of(), false);

        assertThat(selection.protecting()).isEqualTo(protecting);
        assertThat(selection.instances()).extracting(Instance::healthy).containsExactly(true, protecting);
    }

    @Test
    void aServiceWithNoSettingsIsNeverProtected() {
        registry.put(ORDERS, new Holder(1), List.of(instance(1, "DEFAULT", false, true)), REGISTERED);

        assertThat(registry.image(ORDERS).select(Set.of(), false).instances())
                .extracting(Instance::healthy)
                .containsExactly(false);
    }

    @Test
    void anEmptyServiceGoesAfterAMinuteUnlessItHasSettingsOrIsUsedAgain() {
        for (String name : List.of("gone", "reused", "configured")) {
            ServiceName service = new ServiceName("public", "G", name);
            registry.put(service, new Holder(1), List.of(instance(80)), REGISTERED);
            registry.put(service, new Holder(1), List.of(), REGISTERED);
        }
        registry.put(new ServiceName("public", "G", "reused"), new Holder(1), List.of(instance(80)), REGISTERED);
        registry.putStored(new ServiceName("public", "G", "configured"), threshold(0));

        clock.set(59_999);
        registry.sweep();
        assertThat(registry.services("public", "G"))
                .extracting(ServiceName::name)
                .containsExactly("configured", "gone", "reused");
        clock.set(60_000);
        registry.sweep();
        assertThat(registry.services("public", "G"))
                .extracting(ServiceName::name)
                .containsExactly("configured", "reused");
    }

    @Test
    void instancesPastTheQuotaAreRefusedUntilOthersLeave() {
        Registry small = new Registry(clock::get, (service, size) -> {}, () -> 1400);
        small.put(ORDERS, new Holder(1), List.of(instance(1), instance(2)), REGISTERED);
        assertThatThrownBy(() -> small.admit(ORDERS, List.of(instance(3)), holder -> false))
                .hasMessageContaining("raise the heap");

        small.put(ORDERS, new Holder(1), List.of(instance(1)), REGISTERED);
        small.admit(ORDERS, List.of(instance(3)), holder -> false);
    }

    @Test
    void namesAreListedWithinOneGroupOfOneNamespace() {
        for (ServiceName service :
                List.of(ORDERS, new ServiceName("public", "G2", "b"), new ServiceName("dev", "G", "c"))) {
            registry.put(service, new Holder(1), List.of(instance(80)), REGISTERED);
        }

        assertThat(registry.services("public", "G"))
                .extracting(ServiceName::name)
                .containsExactly("orders");
    }

    @Test
    void aServiceTakesTheOtherKindOfInstanceOnlyOnceItIsEmpty() {
        registry.put(ORDERS, new Holder(1), List.of(instance(80)), REGISTERED);
        assertThatThrownBy(() -> registry.checkKind(ORDERS, false)).hasMessageContaining("has ephemeral instances");

        registry.put(ORDERS, new Holder(1), List.of(), REGISTERED);
        registry.checkKind(ORDERS, false);
        registry.putStored(ORDERS, StoredService.NONE.with(instance(80)));
        assertThatThrownBy(() -> registry.checkKind(ORDERS, true)).hasMessageContaining("has persistent instances");
    }

    @Test
    void servicesCountAgainstTheQuota() {
        Registry small = new Registry(clock::get, (service, size) -> {}, () -> 1400);
        small.put(ORDERS, new Holder(1), List.of(instance(1)), REGISTERED);
        small.put(new ServiceName("public", "G", "stock"), new Holder(1), List.of(instance(1)), REGISTERED);

        assertThatThrownBy(() -> small.admit(ORDERS, List.of(instance(2)), holder -> false))
                .hasMessageContaining("raise the heap");
    }

    @Test
    void everNewNamesLeaveABoundedNumberOfEmptyServices() {
        for (int i = 0; i <= Registry.MAX_EMPTY_SERVICES; i++) {
            ServiceName service = new ServiceName("public", "G", "s" + i);
            registry.put(service, new Holder(1), List.of(instance(80)), REGISTERED);
            registry.put(service, new Holder(1), List.of(), REGISTERED);
        }

        assertThat(registry.census().services()).isEqualTo(Registry.MAX_EMPTY_SERVICES);
        assertThat(registry.exists(new ServiceName("public", "G", "s0"))).isFalse();
    }
}
