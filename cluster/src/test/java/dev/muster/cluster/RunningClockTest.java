package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RunningClockTest {
    @Test
    void aLongSuspensionCountsAsOneStep() {
        AtomicLong real = new AtomicLong(-5000);
        RunningClock clock = new RunningClock(real::get, 1000);
        real.addAndGet(200);
        clock.tick();
        real.addAndGet(50);
        assertThat(clock.getAsLong()).isEqualTo(250);

        real.addAndGet(60_000);
        assertThat(clock.getAsLong()).isEqualTo(1200);
        assertThat(clock.tick()).isEqualTo(1200);
        real.addAndGet(100);
        assertThat(clock.getAsLong()).isEqualTo(1300);
    }
}
