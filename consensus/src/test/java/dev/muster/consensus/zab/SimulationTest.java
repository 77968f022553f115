package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dzab.seeds=N} sets how many seeds run, and {@code -Dzab.seed=N} the first. Even seeds found three nodes, odd ones five. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("zab.seed", 1);
    private static final int SEEDS = Integer.getInteger("zab.seeds", 600);

    @Test
    void everyPromiseHoldsAfterEveryStepAndTheHealedClusterGoesOn() {
        Map<String, Long> counts = new TreeMap<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try {
                SimCluster cluster = Storm.run(seed, Planted.NONE);
                cluster.counts.forEach((what, count) -> counts.merge(what, count, Long::sum));
                counts.merge("steps", cluster.steps(), Long::sum);
                counts.merge("commits", cluster.invariants.commitIndex(), Long::sum);
            } catch (RuntimeException | Violation e) {
                throw new AssertionError("replay with -Dzab.seed=" + seed + " -Dzab.seeds=1: " + e.getMessage(), e);
            }
        }
        System.out.println(SEEDS + " seeds of ZAB: " + counts);
        if (SEEDS >= 100)
            assertThat(counts)
                    .containsKeys("Truncate", "Fetch", "Trim", "Read", "members")
                    .containsKeys(Stream.of("Append", "Promise", "Truncate", "Fetch", "Adopt")
                            .map(write -> "crash with unsynced " + write)
                            .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({
        "ACKNOWLEDGE_BEFORE_SYNC,  durability: no majority has synced a committed entry",
        "EPOCH_BEFORE_HISTORY,     durability: a disk shows an epoch without what was committed before it",
        "ACKNOWLEDGE_BEFORE_EPOCH, durability: no majority has synced a committed entry",
        "FORGET_PROMISE,           agreement: two leaders of one epoch",
        "SKIP_TRUNCATION,          cannot come after entry",
        "APPLY_STALE_TAIL,         agreement: two entries are applied at one index",
        "IGNORE_ZXID,              durability: a disk shows an epoch without what was committed before it"
    })
    void aPlantedFaultIsCaught(Planted fault, String violation) {
        assertThat(LongStream.rangeClosed(1, 300)
                        .anyMatch(seed -> failure(seed, fault).contains(violation)))
                .isTrue();
    }

    private static String failure(long seed, Planted fault) {
        try {
            Storm.run(seed, fault);
            return "";
        } catch (IllegalStateException | Violation e) {
            return e.getMessage();
        }
    }

    @Test
    void aSeedReplays() {
        assertThat(Storm.run(7, Planted.NONE).invariants.texts())
                .isNotEmpty()
                .isEqualTo(Storm.run(7, Planted.NONE).invariants.texts());
    }
}
