package dev.muster.consensus.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.consensus.proto.Lease;
import dev.muster.consensus.proto.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LeasesTest {
    private static final List<String> VOTERS = List.of("a", "b", "c");
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private record Held(String node, long expiresNanos, long requiredIndex) {}

    private static Report report(long index, long sentNanos) {
        return Report.newBuilder()
                .setAppliedIndex(index)
                .setCanLead(true)
                .setSentNanos(sentNanos)
                .build();
    }

    @Property(tries = 200, seed = "1")
    void noNodeInSyncLacksWhatWasReleasedAndNothingWaitsLongerThanALease(@ForAll long seed) {
        Random random = new Random(seed);
        Leases leases = new Leases(List.of(), 0, 0);
        Map<String, Long> applied = new HashMap<>(Map.of("a", 0L, "b", 0L, "c", 0L));
        NavigableMap<Long, Long> leaderAppliedAt = new TreeMap<>(Map.of(-Leases.LEASE_NANOS, 0L));
        List<Held> held = new ArrayList<>();
        int slowness = 1 + random.nextInt(60);
        long released = 0;
        for (long now = 0; now < 300 * STEP_NANOS; now += STEP_NANOS) {
            long committed = applied.merge("a", (long) random.nextInt(3), Long::sum);
            leases.applied("a", report(committed, now), now);
            leaderAppliedAt.put(now, committed);
            String node = VOTERS.get(random.nextInt(3));
            if (random.nextInt(node.equals("c") ? slowness : 1) == 0) applied.put(node, committed);
            leases.applied(node, report(applied.get(node), now), now);
            Lease lease = leases.grant(node, VOTERS, now);
            if (lease.getGranted()) held.add(new Held(node, now + Leases.LEASE_NANOS, lease.getRequiredIndex()));

            released = Math.max(released, leases.everywhereIndex(now));
            assertThat(released)
                    .isGreaterThanOrEqualTo(
                            leaderAppliedAt.floorEntry(now - Leases.LEASE_NANOS).getValue());
            for (Held one : held) {
                long has = applied.get(one.node());
                if (now < one.expiresNanos() && has >= one.requiredIndex())
                    assertThat(has).isGreaterThanOrEqualTo(released);
            }
        }
    }

    @Test
    void aNodeThatLagsByALeaseGetsNoneUntilItCatchesUp() {
        Leases leases = new Leases(List.of(), 0, 0);
        leases.applied("a", report(9, 0), 0);
        leases.grant("a", VOTERS, 0);
        long later = Leases.LEASE_NANOS;
        leases.applied("a", report(10, later), later);
        leases.applied("b", report(8, later), later);
        assertThat(leases.grant("b", VOTERS, later).getGranted()).isFalse();
        assertThat(leases.everywhereIndex(later)).isEqualTo(10);
        leases.applied("b", report(9, later), later);
        assertThat(leases.grant("b", VOTERS, later).getRequiredIndex()).isEqualTo(10);
    }

    @Test
    void aLeaderThatNoMajorityReportsToGrantsNothing() {
        Leases leases = new Leases(List.of(), 0, 0);
        leases.applied("b", report(1, 0), 0);
        leases.applied("a", report(1, Leases.LEASE_NANOS), Leases.LEASE_NANOS);
        assertThat(leases.grant("a", VOTERS, Leases.LEASE_NANOS).getGranted()).isFalse();
    }

    @Test
    void aLeaderThatWakesFromAPauseGrantsNothingOnReportsThatWaitedForIt() {
        Leases leases = new Leases(List.of(), 0, 0);
        long awake = 10 * Leases.LEASE_NANOS;
        leases.applied("b", report(1, STEP_NANOS), awake);
        leases.applied("c", report(1, 0).toBuilder().clearSentNanos().build(), awake);
        leases.applied("a", report(1, awake), awake);
        assertThat(leases.grant("a", VOTERS, awake).getGranted()).isFalse();

        leases.applied("b", report(1, awake), awake);
        assertThat(leases.grant("a", VOTERS, awake).getGranted()).isTrue();
    }

    @Test
    void aNewLeaderRequiresWhatItHasAppliedBeforeItReportsToItself() {
        Leases leases = new Leases(VOTERS, 9, 0);
        leases.applied("b", report(3, 0), 0);
        leases.applied("c", report(4, 0), 0);
        assertThat(leases.grant("b", VOTERS, 0).getRequiredIndex()).isEqualTo(9);
    }

    @Test
    void aNewLeaderWaitsOutTheLeasesOfItsPredecessor() {
        Leases leases = new Leases(VOTERS, 0, 0);
        leases.applied("a", report(5, 0), 0);
        leases.applied("b", report(5, 0), 0);
        assertThat(leases.everywhereIndex(Leases.INHERITED_NANOS - 1)).isZero();
        assertThat(leases.everywhereIndex(Leases.INHERITED_NANOS)).isEqualTo(5);
    }
}
