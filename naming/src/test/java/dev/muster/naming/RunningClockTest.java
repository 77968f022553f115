package dev.muster.naming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RunningClockTest {
    @Test
    void aLongSuspensionCountsAsOneSecond() {
        AtomicLong real = new AtomicLong(-5000);
        RunningClock clock = new RunningClock(real::get);
        real.addAndGet(200);
        clock.tick();
        real.addAndGet(50);
        assertThat(clock.getAsLong()).isEqualTo(250);

        real.addAndGet(60_000);
        assertThat(clock.getAsLong()).isEqualTo(1200);
        clock.tick();
        real.addAndGet(100);
        assertThat(clock.getAsLong()).isEqualTo(1300);
    }
}
