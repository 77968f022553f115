package dev.muster.naming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Change.Cause;
import dev.muster.naming.Change.Kind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final ServiceName ORDERS = service("orders");

    private final Timeline timeline = new Timeline();

    private static ServiceName service(String name) {
        return new ServiceName("public", "G", name);
    }

    private static Instance instance(int port) {
        return Instance.bare(new InstanceKey(new Endpoint("127.0.0.1", port), "DEFAULT"));
    }

    private void add(ServiceName service, long timeMs) {
        timeline.add(service, List.of(), List.of(instance(1)), Cause.REGISTERED, timeMs);
    }

    @Test
    void aBatchIsToldByWhatChangedInIt() {
        List<Instance> before = List.of(instance(1), instance(2), instance(3));
        List<Instance> after = List.of(instance(1), instance(2).withHealthy(false), instance(4));

        timeline.add(ORDERS, before, after, Cause.REGISTERED, 7);

        assertThat(timeline.of(ORDERS))
                .containsExactly(
                        new Change(
                                7, Kind.UNHEALTHY, Cause.REGISTERED, instance(2).key(), ""),
                        new Change(7, Kind.ADDED, Cause.REGISTERED, instance(4).key(), ""),
                        new Change(
                                7, Kind.REMOVED, Cause.DEREGISTERED, instance(3).key(), ""));
    }

    @Test
    void aNoisyServiceKeepsItsLatestChangesAndTakesNoneFromAnother() {
        add(ORDERS, 0);
        int changes = 2 * Timeline.MAX_IN_ALL;
        for (int i = 0; i < changes; i++) add(service("noisy"), i);

        assertThat(timeline.of(ORDERS)).hasSize(1);
        assertThat(timeline.of(service("noisy")).stream().map(Change::timeMs))
                .containsExactlyElementsOf(LongStream.range(changes - Timeline.MAX_PER_SERVICE, changes)
                        .boxed()
                        .toList());
    }

    @Test
    void whenAllIsFullTheQuietestServiceIsForgottenAndNothingOfItShowsInAnother() {
        timeline.add(ORDERS, new Change(0, Kind.SETTINGS_CHANGED, Cause.OPERATOR, null, "x".repeat(500)));
        assertThat(timeline.of(ORDERS).get(0).detail()).hasSize(123);
        for (int i = 0; i < Timeline.MAX_IN_ALL; i++) add(service("s" + i), i);

        assertThat(timeline.of(ORDERS)).isEmpty();
        List<Change> kept = IntStream.range(0, Timeline.MAX_IN_ALL)
                .boxed()
                .flatMap(i -> timeline.of(service("s" + i)).stream())
                .toList();
        assertThat(kept)
                .hasSizeBetween(9_990, 10_000)
                .allMatch(change -> change.detail().isEmpty());
        assertThat(kept.get(kept.size() - 1).timeMs()).isEqualTo(Timeline.MAX_IN_ALL - 1);
    }
}
