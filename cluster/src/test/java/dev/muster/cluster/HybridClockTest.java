package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HybridClockTest {
    private static final long NOON = 1_800_000_000_000L;

    @Property(seed = "1", tries = 200)
    void whatHappensAfterIsLaterWhateverTheWallClocksSay(
            @ForAll List<@IntRange(min = -600_000, max = 600_000) Integer> skews) {
        var wall = new AtomicLong();
        List<HybridClock> clocks = List.of(new HybridClock(wall::get), new HybridClock(() -> NOON));
        long last = 0;
        long fastest = NOON;
        for (int skew : skews) {
            wall.set(NOON + skew);
            fastest = Math.max(fastest, wall.get());
            HybridClock clock = clocks.get(skew & 1);
            clock.observe(last);
            long next = clock.next();

            assertThat(next).isGreaterThan(last);
            assertThat(HybridClock.millis(next)).isBetween((skew & 1) == 0 ? wall.get() : NOON, fastest);
            last = next;
        }
    }
}
